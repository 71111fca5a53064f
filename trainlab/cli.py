"""The command line. Each command imports what it needs, so that help and errors come at once."""

import argparse
import io
import locale
import os
import sys
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

from trainlab.errors import UserError
from trainlab.language import LANGUAGES, set_language, tr


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a legacy code page lacks some characters
    arguments = parse(sys.argv[1:])
    # nbformat would import this optional checker of IRIs, which compiles grammars for two seconds.
    sys.modules["rfc3987_syntax"] = None  # type: ignore[assignment]
    try:
        sys.exit(arguments.command(arguments))
    except (UserError, OSError) as error:
        print(f"trainlab: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)


def parse(words: list[str]) -> argparse.Namespace:
    """Also sets the language, which the help needs."""
    common = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    common.add_argument(
        "--lang", choices=LANGUAGES, default=_system_language(), help="Sprache / language"
    )
    set_language(common.parse_known_args(words)[0].lang)
    return _parser(common).parse_args(words)


def _parser(common: argparse.ArgumentParser) -> argparse.ArgumentParser:
    about = tr(
        "Neuronale Netze gut trainieren: der Kurs", "Training neural networks well: the course"
    )
    parser = argparse.ArgumentParser(prog="trainlab", description=about)
    commands = parser.add_subparsers(required=True, metavar=tr("BEFEHL", "COMMAND"))

    def command(
        run: Callable[[argparse.Namespace], int], de: str, en: str
    ) -> Callable[..., object]:
        added = commands.add_parser(
            run.__name__, help=tr(de, en), description=tr(de, en), parents=[common]
        )
        added.set_defaults(command=run)
        return lambda name, de, en, **options: added.add_argument(name, help=tr(de, en), **options)

    add = command(start, "Buch und JupyterLab öffnen", "open the book and JupyterLab")
    add(
        "folder",
        "Ihr Arbeitsordner (workspace)",
        "your working folder (workspace)",
        nargs="?",
        type=Path,
        default="workspace",
        metavar="DIR",
    )
    add(
        "--fresh",
        "ein leeres Blatt neben das alte legen",
        "put a blank sheet beside the old one",
        metavar="SHEET",
    )
    add(
        "--no-browser", "nur die Adressen ausgeben", "only print the addresses", action="store_true"
    )

    add = command(check, "eigene Übungsblätter prüfen", "check your own sheets")
    add(
        "paths",
        "Notebooks oder Ordner (workspace)",
        "notebooks or folders (workspace)",
        nargs="*",
        type=_existing,
        metavar="NOTEBOOK",
    )
    add("--json", "Ausgabe für Programme", "output for programs", action="store_true")

    add = command(
        book, "beide Ausgaben nach _build/site bauen", "build both editions in _build/site"
    )
    add(
        "--pdf",
        "auch ein PDF je Sprache drucken",
        "also print a PDF per language",
        action="store_true",
    )
    add(
        "--update",
        "stattdessen chapters/ neu erzeugen",
        "regenerate chapters/ instead",
        nargs="*",
        metavar="PAGE",
    )

    add = command(
        release, "exercises/ aus solutions/ erzeugen", "generate exercises/ from solutions/"
    )
    add("sheets", "nur diese Blätter", "only these sheets", nargs="*", metavar="SHEET")
    add("--check", "nur vergleichen", "only compare", action="store_true")
    add(
        "--solved",
        "gelöste Notebooks hierhin schreiben",
        "write worked notebooks here",
        type=Path,
        metavar="DIR",
    )

    add = command(grade, "Abgaben bewerten", "grade hand-ins")
    add(
        "handins",
        "ein Ordner oder ein Zip aus dem LMS",
        "a folder, or a zip from the LMS",
        type=_existing,
        metavar="HANDINS",
    )
    add(
        "--out",
        "Ordner für den Stand (grading)",
        "folder for the state (grading)",
        type=Path,
        default="grading",
        metavar="DIR",
    )
    add(
        "--jobs",
        "Abgaben zugleich (eine je Kern)",
        "hand-ins at once (one per core)",
        type=_positive,
        metavar="N",
    )
    add(
        "--worksheet",
        "Bewertungstabelle des LMS",
        "the LMS's grading table",
        type=_existing,
        metavar="CSV",
    )
    add("--sheet", "nur dieses Blatt bewerten", "grade this sheet only", default="")
    add(
        "--no-sandbox",
        "Abgaben ungeschützt ausführen",
        "run hand-ins unprotected",
        action="store_true",
    )
    return parser


def start(arguments: argparse.Namespace) -> int:
    from trainlab import serving, workspace

    welcome = workspace.fill(arguments.folder, arguments.lang)
    if arguments.fresh:
        print(workspace.fresh_copy(arguments.folder, arguments.lang, arguments.fresh))
        return 0
    return serving.serve(welcome, arguments.lang, open_browser=not arguments.no_browser)


def check(arguments: argparse.Namespace) -> int:
    from autograder.checking import check_notebooks

    default = Path("workspace") if Path("workspace").is_dir() else Path()
    return 0 if check_notebooks(arguments.paths or [default], arguments.json) else 1


def book(arguments: argparse.Namespace) -> int:
    _require("jupyter_book", extra="book")
    from trainlab.publishing import site

    if not Path("_toc.yml").exists():
        raise UserError(tr("Dieser Befehl läuft im Kursordner.", "Run this in the course folder."))
    if arguments.update is not None:
        site.update(Path.cwd(), arguments.update)
        return 0
    print(site.build(Path.cwd()) / "index.html")
    if arguments.pdf:
        from trainlab.publishing import pdf

        print(*pdf.print_books(Path.cwd()), sep="\n")
    return 0


def release(arguments: argparse.Namespace) -> int:
    _require("nbgrader", extra="instructor")
    from autograder.sheets import release as releasing

    names = releasing.release(Path.cwd(), arguments.sheets, arguments.check, arguments.solved)
    print(tr("Geprüft und aktuell:", "Proven and up to date:"), ", ".join(names))
    return 0


def grade(arguments: argparse.Namespace) -> int:
    _require("nbgrader", extra="instructor")
    from autograder.running.engine import cores, start_engine

    # Started first: it loads TensorFlow while this process loads nbgrader and reads the files.
    with start_engine(
        not arguments.no_sandbox, Path.cwd(), arguments.out, arguments.handins
    ) as engine:
        from autograder import grading
        from autograder.marks.course import Course

        course = Course(Path.cwd(), arguments.out)
        jobs = arguments.jobs or cores()
        request = grading.Request(arguments.handins, jobs, arguments.worksheet, arguments.sheet)
        grading.grade(course, engine, request)
    return 0


def _require(module: str, extra: str) -> None:
    if not find_spec(module):
        command = f'pip install ".[{extra}]"'
        raise UserError(
            tr(
                f"{module} fehlt. Führen Sie im Kursordner aus: {command}",
                f"{module} is missing. In the course folder, run: {command}",
            )
        )


def _system_language() -> str:
    names = [*map(os.environ.get, ("TRAINLAB_LANG", "LC_ALL", "LANG")), locale.getlocale()[0]]
    name = next(filter(None, names), "")
    return "de" if name.lower().startswith(("de", "german")) else "en"


def _existing(text: str) -> Path:
    if not Path(text).exists():
        raise argparse.ArgumentTypeError(tr(f"{text} gibt es nicht", f"there is no {text}"))
    return Path(text)


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(tr("erwartet eine Zahl ab 1", "expects a number from 1"))
    return int(text)
