"""`trainlab grade` against `otter run` on the dropout sheet. Needs `pip install otter-grader`.

Otter runs the same answers, and the sheet's test cells as its test files. It gives no partial
points, so the two are compared on who has full marks.
"""

import json
import tempfile
from itertools import islice
from pathlib import Path

from autograder.sheets.released import grade_id
from benchmarks.classes import Class, column, filled, grade
from benchmarks.grading import OURS, THEIRS
from benchmarks.timing import timed
from trainlab import files

TEST_FILE = """from otter.test_files import test_case
OK_FORMAT = False
name = {task.name!r}

@test_case(points=1)
def test(env):
    from autograder import run_check
    exec({task.test!r}, env)
    assert run_check(env["test_" + {task.name!r}], {task.packed_key!r}).verdict.status == "passed"
"""


def otter(folder: Path, students: Class) -> tuple[float, list[bool]]:
    """Seconds per hand-in, and who has full marks."""
    for task in students.editions["en"].tasks:
        files.write(folder / "tests" / f"{task.name}.py", TEST_FILE.format(task=task))
    timed(folder, "otter", "generate")
    seconds, full = 0.0, []
    for edition, answers in islice(students.answers(), THEIRS):
        cells = [
            cell
            for cell in filled(edition, answers)
            if not grade_id(cell).startswith("test_") and "tags" not in cell["metadata"]
        ]
        files.write(folder / "sheet.ipynb", json.dumps(edition.notebook | {"cells": cells}))
        seconds += timed(folder, "otter", "run", "sheet.ipynb").seconds
        tests = json.loads((folder / "results.json").read_bytes())["tests"]
        full.append(sum(test.get("score", 0) for test in tests) == len(edition.tasks))
    return seconds / THEIRS, full


def main() -> None:
    students = Class("dropout")
    with tempfile.TemporaryDirectory() as scratch:
        theirs, full = otter(Path(scratch, "otter"), students)
        out = Path(scratch, "out")
        ours = grade(students.write(Path(scratch, "class"), OURS), out).seconds / OURS
        pairs = zip(column(out).values(), column(out, "max_points").values(), full, strict=False)
    same = sum((points == maximum) == passed for points, maximum, passed in pairs)
    print(f"otter {theirs:.2f} s, trainlab {ours:.3f} s, ratio {theirs / ours:.1f}")
    print(f"Same verdict for {same} of {THEIRS}; {sum(full)} of them have full marks")


if __name__ == "__main__":
    main()
