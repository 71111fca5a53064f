"""Rebuild a hand-in from the released sheet plus what the student wrote.

Set-up and tests always come from the course. Answers are found by the names that they define, so
it does not matter which cell they are in or what became of its metadata.
"""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache

from autograder.handins.documents import Cell, Document
from autograder.handins.statements import Statement, needed, split
from autograder.sheets.released import WRITTEN_STUB, Released, ReleasedTask, grade_id
from trainlab.language import both

MAX_WRITTEN = 20_000
_COURSE_CALLS = {"run_check", "needs_answers"}
_FENCE = re.compile(r"(?m)^\s*```.*$")


@dataclass
class Answer:
    task: ReleasedTask
    definitions: list[Statement] = field(default_factory=list)  # the last of each name
    depends_on: list[Statement] = field(default_factory=list)
    cells: list[int] = field(default_factory=list)
    versions: int = 0
    syntax_error: str = ""
    test_after: int = -1  # the cell after which its test runs


@dataclass
class Rebuilt:
    sheet: Released
    cells: list[Cell]
    is_model: bool  # a worked notebook, as `trainlab release --solved` writes it
    statements: list[Statement] = field(default_factory=list)
    answers: list[Answer] = field(default_factory=list)
    written: dict[str, str] = field(default_factory=dict)
    repairs: list[str] = field(default_factory=list)

    def code(self, indices: list[int]) -> str:
        return "\n\n".join(self.cells[index].source for index in indices)

    @property
    def own_cells(self) -> list[int]:
        taken = {index for answer in self.answers for index in answer.cells}
        return sorted({statement.cell for statement in self.statements} - taken)

    @property
    def text_definitions(self) -> list[str]:
        """Names that would be bound if the text cells were code."""
        text = "\n".join(cell.source for cell in self.cells if cell.kind != "code")
        return re.findall(r"(?m)^(?:def |class |(?:from .* )?import (?:.* as )?)?(\w+)", text)

    @property
    def work(self) -> tuple[str, ...]:
        """Equal for two copies of the same work, and empty for an untouched sheet."""
        stubs = _course_parts((self.sheet,)).stubs
        code = [it.source for it in self.statements if it.source not in stubs]
        errors = [answer.syntax_error for answer in self.answers]
        return tuple(filter(None, [*code, *errors, *self.written.values()]))


@dataclass
class _CourseParts:
    fixed_cells: set[str]
    fixed_statements: set[str]
    setup_names: set[str]
    stubs: set[str]


def rebuild(document: Document, editions: dict[str, Released]) -> Rebuilt:
    course = _course_parts(tuple(editions.values()))
    rebuilt = Rebuilt(_edition(document, editions), document.cells, "solved" in document.about)
    broken = _collect_code(rebuilt, course)
    for task in rebuilt.sheet.tasks:
        rebuilt.answers.append(_find_answer(rebuilt, task, course, broken))
    rebuilt.statements.sort(key=lambda statement: statement.cell)
    for answer in rebuilt.answers:
        _place_test(rebuilt, answer)
    claimed = {index for answer in rebuilt.answers for index in answer.cells}
    for index in sorted(broken.keys() - claimed):
        rebuilt.repairs.append(
            both(
                f"Zelle {index + 1} wurde übersprungen. {broken[index]}",
                f"Cell {index + 1} was skipped. {broken[index]}",
            )
        )
    _collect_written(rebuilt, course, claimed)
    _note_changed_course_cells(rebuilt)
    return rebuilt


@cache
def _course_parts(editions: tuple[Released, ...]) -> _CourseParts:
    parts = _CourseParts(set(), set(), set(), set())
    for sheet in editions:
        answers = {task.name for task in sheet.tasks}
        for cell in sheet.cells:
            if grade_id(cell) in answers:
                parts.stubs |= {statement.source for statement in split(cell["source"])}
            elif grade_id(cell) not in sheet.written:
                parts.fixed_cells.add(cell["source"].strip())
                if cell["cell_type"] == "code":
                    parts.fixed_statements |= {it.source for it in split(cell["source"])}
        parts.setup_names |= {n for code in sheet.setup for it in split(code) for n in it.binds}
    return parts


def _edition(document: Document, editions: dict[str, Released]) -> Released:
    sources = {cell.source for cell in document.cells}
    return max(
        reversed(editions.values()),
        key=lambda sheet: (
            sum(cell["source"] in sources for cell in sheet.cells),
            document.about.get("language") == sheet.language,
        ),
    )


def _collect_code(rebuilt: Rebuilt, course: _CourseParts) -> dict[int, str]:
    """Fills in the student's statements, and returns the syntax errors by cell."""
    tests = {f"test_{task.name}" for task in rebuilt.sheet.tasks}
    setup = {statement.source for code in rebuilt.sheet.setup for statement in _split_once(code)}
    broken = {}
    for index, cell in enumerate(rebuilt.cells):
        if cell.kind != "code" or cell.source.strip() in course.fixed_cells:
            continue
        try:
            statements = split(cell.source, index)
        except SyntaxError as error:
            broken[index] = f"SyntaxError: {error.msg}\n{(error.text or '').strip()[:200]}".strip()
            continue
        # An edited test or experiment cell: only what the student added is theirs.
        from_course = any(it.uses & _COURSE_CALLS for it in statements)
        for it in statements:
            fixed = it.source in setup or (from_course and it.source in course.fixed_statements)
            checking = it.binds & (tests | {"run_check"}) or it.uses & _COURSE_CALLS
            in_setup = cell.grade_id.startswith(("setup_", "loading"))
            overrides = in_setup and not it.is_import and it.binds & course.setup_names
            if not (fixed or checking or overrides):
                rebuilt.statements.append(it)
    return broken


_split_once = cache(split)


def _find_answer(
    rebuilt: Rebuilt, task: ReleasedTask, course: _CourseParts, broken: dict[int, str]
) -> Answer:
    answer = Answer(task)
    for name in task.names:
        defines = re.compile(rf"(?m)^\s*(def|class) +{name}\b")
        found = [it for it in rebuilt.statements if name in it.binds]
        worked = [it for it in found if it.source not in course.stubs]
        worked = worked or _from_text_cells(rebuilt, name, defines, course)
        if worked:
            # A stub that was left behind must not replace the answer.
            for stub in set(found) - set(worked):
                rebuilt.statements.remove(stub)
            answer.versions = max(answer.versions, len({it.source for it in worked}))
        else:
            for index, error in broken.items():
                cell = rebuilt.cells[index]
                if cell.grade_id == task.name or defines.search(cell.source):
                    answer.syntax_error = error
                    answer.cells.append(index)
        answer.definitions += (worked or found)[-1:]
        answer.cells += [it.cell for it in worked or found]
    answer.cells = sorted(set(answer.cells))
    if answer.versions and {rebuilt.cells[index].grade_id for index in answer.cells} != {task.name}:
        where = ", ".join(str(index + 1) for index in answer.cells)
        rebuilt.repairs.append(
            both(
                f"{task.names[0]} wurde am Namen erkannt, in Zelle {where}.",
                f"{task.names[0]} was recognised by its name, in cell {where}.",
            )
        )
    elif len(answer.cells) > 1:
        rebuilt.repairs.append(
            both(
                f"{task.names[0]} steht in mehreren Zellen; die letzte zählt.",
                f"{task.names[0]} is in several cells; the last one counts.",
            )
        )
    return answer


def _from_text_cells(
    rebuilt: Rebuilt, name: str, defines: re.Pattern[str], course: _CourseParts
) -> list[Statement]:
    found = []
    for index, cell in enumerate(rebuilt.cells):
        if cell.kind == "code" or cell.source.strip() in course.fixed_cells:
            continue
        if defines.search(cell.source):
            with suppress(SyntaxError):
                statements = split(_FENCE.sub("", cell.source), index)
                if worked := [
                    s for s in statements if name in s.binds and s.source not in course.stubs
                ]:
                    found += worked
                    rebuilt.statements += statements
                    rebuilt.repairs.append(
                        both(
                            f"Zelle {index + 1} war eine Textzelle und wurde als Code ausgeführt.",
                            f"Cell {index + 1} was a text cell and was run as code.",
                        )
                    )
    return found


def _place_test(rebuilt: Rebuilt, answer: Answer) -> None:
    """Where the student had it, but never before the answer or something that the answer needs."""
    answer.depends_on = needed(answer.definitions, rebuilt.statements)
    first_binding: dict[str, int] = {}
    for statement in sorted(answer.depends_on, key=lambda it: it.cell):
        for name in statement.binds:
            first_binding.setdefault(name, statement.cell)
    call = f"run_check(test_{answer.task.name},"
    own_place = [index for index, cell in enumerate(rebuilt.cells) if call in cell.source]
    answer.test_after = max([*answer.cells, *first_binding.values(), *own_place[:1]], default=-1)


def _collect_written(rebuilt: Rebuilt, course: _CourseParts, claimed: set[int]) -> None:
    """The answer's cell and all below the question first, then any other text of the student's."""
    ids = [grade_id(cell) for cell in rebuilt.sheet.cells]
    own = {
        index: cell
        for index, cell in enumerate(rebuilt.cells)
        if index not in claimed and cell.source.strip() not in course.fixed_cells
    }
    sources = [cell.source for cell in rebuilt.cells]
    for name in rebuilt.sheet.written:
        question = rebuilt.sheet.cells[ids.index(name) - 1]["source"]
        start = sources.index(question) if question in sources else len(sources)
        others = set(rebuilt.sheet.written) - {name}
        free = {index: cell for index, cell in own.items() if cell.grade_id not in others}
        below = [cell for index, cell in free.items() if index > start or cell.grade_id == name]
        # Prose of an earlier release of the sheet is known by its first line.
        prose = (cell["source"] for cell in rebuilt.sheet.cells if cell["source"] != question)
        openings = set(map(_opening, prose)) - {WRITTEN_STUB}
        elsewhere = [
            cell
            for cell in free.values()
            if cell.kind != "code" and _opening(cell.source) not in openings
        ]
        rebuilt.written[name] = _written_text(below + elsewhere)


def _opening(text: str) -> str:
    return re.sub(r" \([\d.,]+ \w+\)", "", text.partition("\n")[0])  # without its points


def _written_text(cells: list[Cell]) -> str:
    texts = [cell.source.replace(WRITTEN_STUB, "").strip() for cell in cells]
    text = "\n\n".join(dict.fromkeys(filter(None, texts)))
    return text[:MAX_WRITTEN] + " […]" * (len(text) > MAX_WRITTEN)


def _note_changed_course_cells(rebuilt: Rebuilt) -> None:
    locked = [cell for cell in rebuilt.sheet.cells if cell["metadata"].get("editable") is False]
    expected = [cell["source"] for cell in locked]
    if [c.source for c in rebuilt.cells if c.kind == "code" and c.source in expected] != expected:
        rebuilt.repairs.append(
            both(
                "Test- oder Vorbereitungszellen wichen vom Blatt ab. Es liefen die des Kurses.",
                "Test or set-up cells differed from the current sheet. The course's own were run.",
            )
        )
