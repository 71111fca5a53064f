"""Read solutions/<sheet>/sheet.md. docs/authors.md describes the format."""

import hashlib
import re
from dataclasses import dataclass, field
from pathlib import Path

from nbformat import NotebookNode

from trainlab import editions, syntax
from trainlab.errors import UserError
from trainlab.language import LANGUAGES, both, speaking, tr

SOLUTION = re.compile(
    r"^([ \t]*)### BEGIN SOLUTION\n(.*?)^[ \t]*### END SOLUTION$", re.MULTILINE | re.DOTALL
)
_REPLACEMENT = re.compile(r"^# replace: (.+)\n# with:(.*)$", re.MULTILINE)
_NAME = re.compile(r"[a-z][a-z0-9_]*")


@dataclass
class Variant:
    code: str
    hint: str = ""


@dataclass
class Task:
    name: str
    title: str
    reference: str
    section: str
    forbidden: list[str]
    hint: str = ""
    test: str = ""
    mistakes: list[Variant] = field(default_factory=list)
    alternatives: list[Variant] = field(default_factory=list)


@dataclass
class Sheet:
    """Titles and hints hold both languages, as `trainlab.language.both` joins them."""

    name: str
    folder: Path
    source: NotebookNode
    languages: list[str]
    setup: str = ""
    tasks: list[Task] = field(default_factory=list)

    @property
    def digest(self) -> str:
        """Changes with whatever can change a mark or a hint."""
        return hashlib.sha256(repr((self.setup, self.tasks)).encode()).hexdigest()[:16]

    def error(self, part: str, de: str, en: str) -> UserError:
        return UserError(f"{self.name}/{part}: {tr(de, en)}")


def sheet_folders(root: Path) -> list[Path]:
    return sorted(path.parent for path in root.glob("solutions/*/sheet.md"))


def read_sheet(folder: Path) -> Sheet:
    if not _NAME.fullmatch(folder.name):
        rule = tr(
            "der Name eines Blatts besteht aus Kleinbuchstaben, Ziffern und _",
            "name a sheet with lower-case letters, digits and _",
        )
        raise UserError(f"{folder}: {rule}")
    source = editions.read_source(folder / "sheet.md")
    used = {cell.metadata.get("lang") for cell in source.cells}
    sheet = Sheet(folder.name, folder, source, [it for it in LANGUAGES if it in used] or ["en"])
    chapter = folder.parent.parent / "book" / f"{folder.name}.md"
    sections = _sections(chapter) if chapter.exists() else {}
    headings: dict[str, str] = {}
    hints: dict[str, str] = {}
    tasks: dict[str, Task] = {}
    for cell in source.cells:
        marks = cell.metadata
        if cell.cell_type == "markdown":
            if marks.get("role") == "hints":
                hints[marks.lang] = hint_items(cell.source)[0]
            elif "role" not in marks and (found := re.findall(r"(?m)^## (.+)", cell.source)):
                headings[marks.lang] = found[-1]
            continue
        role = next((it for it in ("answer", "test", "mistake", "alternative") if it in marks), "")
        name = marks.get(role, "")
        try:
            code = editions.translate_code(cell.source, sheet.languages[-1])
            if role == "answer":
                if name in tasks or not _NAME.fullmatch(str(name)):
                    raise ValueError(
                        tr(
                            "jede Aufgabe braucht einen eigenen Namen in Kleinbuchstaben",
                            "each task needs a lower-case name of its own",
                        )
                    )
                if not SOLUTION.search(code):
                    raise ValueError(
                        tr(
                            "ohne ### BEGIN SOLUTION käme die Referenz nach exercises/",
                            "without ### BEGIN SOLUTION the reference reaches exercises/",
                        )
                    )
                section = marks.get("section", "")
                task = Task(name, _joined(headings) or name, code, section, marks.get("forbid", []))
                task.hint = _joined(hints, sections, section)
                tasks[name], hints, headings = task, {}, {}
            elif role and name not in tasks:
                raise ValueError(
                    tr(
                        f"{role} steht vor der Antwortzelle der Aufgabe",
                        f"this {role} comes before the task's answer cell",
                    )
                )
            elif role == "test":
                tasks[name].test = _test(name, cell.source)
            elif role:
                _add_variant(tasks[name], role, cell, code, sections)
            elif "experiment" not in marks.get("tags", []):
                sheet.setup += code + "\n"
        except (ValueError, SyntaxError) as error:
            raise UserError(f"{folder.name}/{name or 'set-up'}: {error}") from error
    sheet.tasks = list(tasks.values())
    if untested := [task.name for task in sheet.tasks if not task.test]:
        raise sheet.error(
            untested[0], "die Aufgabe hat keine Testzelle", "the task has no test cell"
        )
    return sheet


def worked(code: str) -> str:
    """A reference without its solution markers."""
    return SOLUTION.sub(lambda gap: gap[2][:-1], code)


def hint_items(text: str) -> list[str]:
    return [item.strip() for item in re.split(r"(?m)^\d+\. ", text) if item.strip()]


def _test(name: str, code: str) -> str:
    body = syntax.parse(code).body
    if [getattr(node, "name", "") for node in body] != [f"test_{name}"]:
        raise ValueError(
            tr(
                f"die Testzelle darf nur `def test_{name}(check, …)` enthalten",
                f"the test cell must hold just `def test_{name}(check, …)`",
            )
        )
    return code


def _add_variant(
    task: Task, role: str, cell: NotebookNode, code: str, sections: dict[str, dict[str, str]]
) -> None:
    if replacements := _REPLACEMENT.findall(code):
        code = task.reference
        for old, new in replacements:
            if code.count(old.strip()) != 1:
                raise ValueError(
                    tr(
                        f"`{old}` muss in der Referenz genau einmal vorkommen",
                        f"`{old}` must occur exactly once in the reference",
                    )
                )
            code = code.replace(old.strip(), new.strip())
    syntax.parse(code)
    if role == "alternative":
        task.alternatives.append(Variant(code))
        return
    lines = {it: re.findall(rf"(?m)^# {it}: (.+)", cell.source) for it in LANGUAGES}
    texts = {language: " ".join(found) for language, found in lines.items() if found}
    if not texts:
        raise ValueError(
            tr(
                "ein Fehler beginnt mit seinem Hinweis: # de: … oder # en: …",
                "a mistake starts with its hint: # de: … or # en: …",
            )
        )
    hint = _joined(texts, sections, cell.metadata.get("section", task.section))
    task.mistakes.append(Variant(code, hint))


def _joined(
    texts: dict[str, str], sections: dict[str, dict[str, str]] | None = None, section: str = ""
) -> str:
    """One text for both languages, pointing to the chapter's section if there is one."""
    if section and section not in (sections or {}):
        raise ValueError(
            tr(
                f"das Kapitel hat keinen Abschnitt ({section})=",
                f"the chapter has no section ({section})=",
            )
        )
    joined = []
    for language in LANGUAGES:
        text = texts.get(language, next(iter(texts.values()), ""))
        if sections and section:
            title = sections[section].get(language, section)
            with speaking(language):
                text += tr(f" Siehe „{title}“ im Kapitel.", f" See “{title}” in the chapter.")
        joined.append(text.strip())
    return both(*joined) if any(joined) else ""


def _sections(chapter: Path) -> dict[str, dict[str, str]]:
    titles: dict[str, dict[str, str]] = {}
    for cell in editions.read_source(chapter).cells:
        for label, title in re.findall(r"(?m)^\(([\w-]+)\)=\n#+ (.+)", cell.source):
            titles.setdefault(label, {})[cell.metadata.lang] = title
    return titles
