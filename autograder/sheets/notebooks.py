"""The student's notebook and the worked notebook of a sheet, as nbgrader notebooks."""

import re
from collections.abc import Mapping

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell
from nbgrader.utils import compute_checksum

from autograder.judging.records import Key
from autograder.sheets.keys import stub
from autograder.sheets.released import WRITTEN_STUB
from autograder.sheets.source import Sheet, hint_items, worked
from trainlab import editions
from trainlab.language import number, pick, speaking, tr
from trainlab.publishing.markup import folded


def notebook(sheet: Sheet, keys: Mapping[str, Key], language: str, solved: bool) -> NotebookNode:
    cells: list[NotebookNode] = []
    tests = {task.name: task.test for task in sheet.tasks}
    with speaking(language):
        for cell in editions.edition(sheet.source, language).cells:
            marks, cell.metadata = cell.metadata, NotebookNode()
            role = marks.get("role")
            if "mistake" in marks or "alternative" in marks:
                continue
            if role == ("hints" if solved else "explanation"):
                continue
            if role == "hints":
                cell.source = _unfolding(hint_items(cell.source))
            elif "answer" in marks:
                _add_points(cells, keys[marks.answer].points)
                cell.source = (worked if solved else stub)(cell.source)
                _mark(cell, marks.answer, solution=True)
            elif "test" in marks:
                _test_cell(cell, tests[marks.test], marks.test, keys[marks.test])
            elif "written" in marks:
                _add_points(cells, marks.points)
                cell.source = cell.source if solved else WRITTEN_STUB
                _mark(cell, marks.written, solution=True, points=marks.points)
            elif "experiment" in marks.get("tags", []):
                cell.metadata.tags = ["experiment", "skip-execution"]
            elif cell.cell_type == "code":
                _mark(cell, f"setup_{len(cells)}")
            cells.append(cell)
        first_code = next(i for i, cell in enumerate(cells) if cell.cell_type == "code")
        cells.insert(first_code, _mark(new_code_cell(editions.loading_code(language)), "loading"))
        tasks = [
            {"name": task.name, "title": pick(task.title), "forbidden": task.forbidden}
            for task in sheet.tasks
        ]
    result = editions.notebook_of(cells, language)
    result.metadata.trainlab.update(
        sheet=sheet.name,
        digest=sheet.digest,
        tasks=tasks,
        generated_from=f"solutions/{sheet.name}/sheet.md",
    )
    if solved:
        result.metadata.trainlab.solved = True
    return result


def _test_cell(cell: NotebookNode, test: str, task: str, key: Key) -> None:
    headline = tr("Test: Führen Sie diese Zelle aus.", "Test: run this cell.")
    # The test keeps its tr(…): what it records must not depend on the language.
    cell.source = (
        f"# {headline}\nfrom autograder import run_check\n\n\n{test}\n\n\n"
        f'run_check(test_{task}, "{key.pack()}")'
    )
    cell.metadata.jupyter = {"source_hidden": True}
    cell.metadata.cellView = "form"
    _mark(cell, f"test_{task}", points=key.points)


def _mark(
    cell: NotebookNode, grade_id: str, solution: bool = False, points: float | None = None
) -> NotebookNode:
    cell.metadata.deletable = False
    cell.metadata.nbgrader = NotebookNode(
        grade=points is not None,
        grade_id=grade_id,
        locked=not solution,
        solution=solution,
        task=False,
        schema_version=3,
        cell_type=cell.cell_type,
    )
    if points is not None:
        cell.metadata.nbgrader.points = points
    if not solution:
        cell.metadata.editable = False
    cell.metadata.nbgrader.checksum = compute_checksum(cell)
    return cell


def _add_points(cells: list[NotebookNode], points: float) -> None:
    """Append the points to the heading above."""
    unit = tr("Punkt", "point") if points == 1 else tr("Punkte", "points")
    for cell in reversed(cells):
        if cell.cell_type == "markdown" and (
            found := list(re.finditer(r"(?m)^## .+", cell.source))
        ):
            end = found[-1].end()
            cell.source = f"{cell.source[:end]} ({number(points)} {unit}){cell.source[end:]}"
            return


def _unfolding(hints: list[str], position: int = 1) -> str:
    """Each hint holds the next one, so that they open one at a time."""
    further = "\n\n" + _unfolding(hints[1:], position + 1) if hints[1:] else ""
    return folded(f"{tr('Hinweis', 'Hint')} {position}", hints[0] + further)
