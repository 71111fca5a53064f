"""Build both editions side by side, and bring the committed chapter notebooks up to date."""

import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbformat

from trainlab import files
from trainlab.contents import page_names
from trainlab.errors import UserError
from trainlab.language import LANGUAGES, speaking, tr
from trainlab.publishing.pages import Page


def title() -> str:
    return tr("Neuronale Netze gut trainieren", "Training neural networks well")


def build(root: Path) -> Path:
    """Sphinx keeps global state, so each edition gets a process."""
    site = root / "_build" / "site"

    def build_in_process(language: str) -> int:
        arguments = [str(root), language, str(site / language)]
        return subprocess.run([sys.executable, "-m", __name__, *arguments]).returncode

    with ThreadPoolExecutor() as pool:
        if any(list(pool.map(build_in_process, LANGUAGES))):
            raise UserError(tr("Das Buch ließ sich nicht bauen.", "The book did not build."))
    files.write(site / "index.html", (root / "book" / "_templates" / "landing.html").read_bytes())
    files.write(site / ".nojekyll", "")
    return site


def update(root: Path, names: Sequence[str]) -> None:
    """Train what changed, drop unused results and regenerate chapters/."""
    for name in names or page_names(root):
        if not (path := root / "book" / f"{name}.md").exists():
            raise UserError(tr(f"{path} gibt es nicht.", f"There is no {path}."))
        pages = [Page(path, language) for language in LANGUAGES]
        with ThreadPoolExecutor() as pool:
            list(pool.map(Page.run, pages))
        for page in pages:
            text = nbformat.writes(page.for_download(page.values)) + "\n"
            files.write(root / "chapters" / page.language / f"{name}.ipynb", text)
        if pages[0].results_used != pages[1].results_used:
            raise UserError(
                tr(
                    f"{path}: Ein Experiment nutzt übersetzten Text und wird zweimal trainiert.",
                    f"{path}: an experiment uses translated text, so it is trained twice.",
                )
            )
        for stored in pages[0].results.glob("*"):
            if stored.name not in pages[0].results_used:
                stored.unlink()


def build_edition(root: Path, language: str, out: Path) -> bool:
    from jupyter_book.sphinx import build_sphinx

    with speaking(language):
        settings = {
            "language": language,
            "other_edition": tr("en", "de"),
            "html_title": title(),
            "external_toc_path": str(root / "_toc.yml"),
            "latex_individualpages": False,
        }
    status = build_sphinx(
        root,
        out,
        noconfig=True,
        path_config=str(root / "_config.yml"),
        confoverrides=settings,
        doctreedir=root / "_build" / "doctrees" / language,
        quiet=True,
        warningiserror=True,
        keep_going=True,
    )
    return bool(status == 0)


if __name__ == "__main__":
    sys.exit(not build_edition(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3])))
