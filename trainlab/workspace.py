"""A student's working folder. Notebooks are only ever added to it."""

import json
import os
import re
from itertools import count
from pathlib import Path

from trainlab import files, welcome
from trainlab.contents import course_folder, in_book_order
from trainlab.errors import UserError
from trainlab.language import LANGUAGES, current, tr

_LANGUAGE_FILE = ".trainlab-language"
_DIGEST = re.compile(rb'"digest": ?"(\w+)"')  # a student's copy need not be valid JSON


def default() -> Path:
    """The workspace that the command is typed in, as in JupyterLab's terminal, or ./workspace."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        if language(folder):
            return Path(os.path.relpath(folder))
    return Path("workspace")


def language(folder: Path) -> str:
    """The language that the workspace was last started in. Empty for any other folder."""
    path = folder / _LANGUAGE_FILE
    stored = path.read_text("utf-8").strip() if os.path.isfile(path) else ""
    return stored if stored in LANGUAGES else ""


def fill(folder: Path) -> Path:
    """Copy the notebooks that are missing, and return the page that says what to do first."""
    _refuse_course_folder(folder)
    course = course_folder()
    for source in [*course.glob(f"chapters/{current()}/*.ipynb"), *_sheets().values()]:
        if not (target := folder / source.relative_to(course)).exists():
            files.write(target, source.read_bytes())
    files.write(folder / _LANGUAGE_FILE, current())
    page = folder / tr("Anfang.md", "Start.md")
    if not page.exists():
        files.write(page, welcome.page(list(_sheets())))
    return page


def fresh_copy(folder: Path, sheet: str) -> Path:
    _refuse_course_folder(folder)
    if sheet not in (offered := _sheets()):
        names = ", ".join(offered)
        raise UserError(tr(f"Es gibt diese Blätter: {names}", f"These are the sheets: {names}"))
    copies = (folder / "exercises" / current() / sheet / f"{sheet}-{it}.ipynb" for it in count(2))
    target = next(path for path in copies if not path.exists())
    files.write(target, offered[sheet].read_bytes())
    return target


def outdated(folder: Path) -> list[str]:
    """The sheets whose tasks the course has changed since all of the student's copies were made."""
    found = []
    for name, source in _sheets().items():
        digest = json.loads(source.read_bytes())["metadata"]["trainlab"]["digest"]
        copies = (folder / "exercises" / current() / name).glob("*.ipynb")
        digests = {it for copy in copies for it in _DIGEST.findall(copy.read_bytes())}
        if digests and digest.encode() not in digests:
            found.append(name)
    return found


def update_advice(sheet: str) -> str:
    return tr(
        f"Ihr Blatt {sheet} weicht von dem des installierten Kurses ab. Falls Sie es nicht so "
        "ausgeteilt bekamen, übertragen Sie Ihre Antworten in ein neues: "
        f"trainlab start --fresh {sheet}",
        f"Your sheet {sheet} differs from that of the installed course. Unless it was handed out "
        f"like this, copy your answers into a new one: trainlab start --fresh {sheet}",
    )


def _sheets() -> dict[str, Path]:
    found = course_folder().glob(f"exercises/{current()}/*/*.ipynb")
    paths = {path.stem: path for path in found if path.stem == path.parent.name}
    return {name: paths[name] for name in in_book_order(set(paths))}


def _refuse_course_folder(folder: Path) -> None:
    if (folder / "_toc.yml").exists() and (folder / "exercises").is_dir():
        raise UserError(
            tr(
                f"{folder.resolve()} ist der Kursordner; ein Update würde Ihre Arbeit dort "
                "überschreiben. Lassen Sie den Ordner weg oder nennen Sie einen anderen.",
                f"{folder.resolve()} is the course folder, where an update would overwrite your "
                "work. Leave the folder out, or name another one.",
            )
        )
