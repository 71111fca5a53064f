"""Install the course into .venv, then run a command there. Needs only Python.

python run.py start    any trainlab command: start, check, book, release, grade
python run.py test     all tests, every notebook included; `test --quick` for the quick selection
"""

import hashlib
import os
import platform
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
SCRIPTS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = SCRIPTS / ("python.exe" if os.name == "nt" else "python")
STAMP = ENVIRONMENT / "installed"
WITH_TENSORFLOW = {"Linux x86_64", "Linux aarch64", "Darwin arm64", "Windows AMD64"}


def both(de: str, en: str) -> str:
    """The language is not known before the course is installed."""
    return f"{en}\n{de}"


def wanted() -> str:
    """Changes whenever .venv has to be installed again."""
    files = b"".join((ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml"))
    return hashlib.sha256(files + os.fsencode(ROOT)).hexdigest()


def install() -> None:
    if STAMP.exists() and STAMP.read_text() == wanted():
        return
    if not (3, 11) <= sys.version_info[:2] <= (3, 13):
        version = platform.python_version()
        sys.exit(
            both(
                f"trainlab braucht Python 3.11, 3.12 oder 3.13, nicht {version}.",
                f"trainlab needs Python 3.11, 3.12 or 3.13, not {version}.",
            )
        )
    if (machine := f"{platform.system()} {platform.machine()}") not in WITH_TENSORFLOW:
        sys.exit(
            both(
                f"TensorFlow gibt es nicht für {machine}. Auswege nennt docs/students.de.md.",
                f"TensorFlow has no build for {machine}. docs/students.md names other ways.",
            )
        )
    notice = both(
        "Die Pakete werden in .venv installiert (etwa 3 GB, einige Minuten) ...",
        "Installing the packages into .venv (about 3 GB, some minutes) ...",
    )
    print(notice, flush=True)
    steps = [
        [sys.executable, "-m", "venv", str(ENVIRONMENT)],
        [str(PYTHON), "-m", "pip", "install", "--quiet", "-r", "requirements.txt"],
    ]
    if any(subprocess.run(step, cwd=ROOT).returncode for step in steps):
        sys.exit(
            both(
                "Die Installation ist gescheitert; den Grund nennt die Meldung darüber.",
                "The installation failed; the message above says why.",
            )
        )
    STAMP.write_text(wanted())


def main() -> int:
    command, *rest = sys.argv[1:] or ["--help"]
    install()
    os.environ["PATH"] = str(SCRIPTS) + os.pathsep + os.environ.get("PATH", "")
    target = (
        [str(ROOT / "scripts" / "test.py")] if command == "test" else ["-m", "trainlab", command]
    )
    arguments = [str(PYTHON), *target, *rest]
    if os.name != "nt":
        os.execv(PYTHON, arguments)
    process = subprocess.Popen(arguments)
    while True:
        try:
            return process.wait()
        except KeyboardInterrupt:
            continue  # The command got it too, and is shutting down.


if __name__ == "__main__":
    sys.exit(main())
