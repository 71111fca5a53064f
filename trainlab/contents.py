"""Where the course's files are, and the order of its pages."""

from pathlib import Path

import yaml


def course_folder() -> Path:
    """Where chapters/ and exercises/ are: inside an installed wheel, or else in the clone."""
    package = Path(__file__).parent
    return package / "course" if (package / "course").is_dir() else package.parent


def page_names(root: Path) -> list[str]:
    contents = yaml.safe_load((root / "_toc.yml").read_text("utf-8"))
    entries = [contents["root"], *(chapter["file"] for chapter in contents["chapters"])]
    return [Path(entry).name for entry in entries]


def in_book_order(sheets: set[str]) -> list[str]:
    """Sheets without a chapter come last."""
    pages = page_names(course_folder())
    return [name for name in pages if name in sheets] + sorted(sheets.difference(pages))
