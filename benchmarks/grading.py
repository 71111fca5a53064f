"""`trainlab grade` against stock `nbgrader autograde`, on the same notebooks in the same run.

python -m benchmarks.grading [SHEET ...]

Both graders skip the experiment, and the challenge is left blank. Each run starts from an empty
folder.
"""

import argparse
import statistics
import tempfile
from pathlib import Path

from benchmarks.classes import SHEETS, Class, column, grade
from benchmarks.timing import timed
from trainlab import files

OURS, THEIRS = 100, 10  # hand-ins


def stock(folder: Path, students: Class, size: int) -> tuple[float, dict[str, float]]:
    """Seconds per hand-in, and the points."""
    name = students.name
    sheet = students.editions["en"].path.read_bytes()
    files.write(folder / "source" / name / f"{name}.ipynb", sheet)
    students.write(folder / "submitted", size)
    timed(folder, "nbgrader", "generate_assignment", name)
    seconds = timed(folder, "nbgrader", "autograde", name).seconds
    timed(folder, "nbgrader", "export")
    return seconds / size, column(folder, "score", "student_id")


def measure(folder: Path, students: Class) -> tuple[float, float]:
    """Prints a row, and returns the ratios with two jobs and with one."""
    baseline, theirs = stock(folder / "stock", students, THEIRS)
    hand_ins = students.write(folder / "class", OURS)
    two, one = (grade(hand_ins, folder / str(jobs), jobs).seconds / OURS for jobs in (2, 1))
    ours = column(folder / "2")
    if differing := [student for student in theirs if ours[student] != theirs[student]]:
        print(f"nbgrader gives other points to {differing}")
    their_single, _ = stock(folder / "single", students, 1)
    our_single = grade(folder / "single" / "submitted", folder / "single-out").seconds
    print(
        f"| {students.name} | {baseline:.2f} | {two:.3f} | {baseline / two:.1f} "
        f"| {one:.3f} | {baseline / one:.1f} "
        f"| {their_single:.1f} | {our_single:.1f} |",
        flush=True,
    )
    return baseline / two, baseline / one


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sheets", nargs="*", default=SHEETS)
    print(
        "| Sheet | nbgrader | 2 jobs | Ratio | 1 job | Ratio | One hand-in, nbgrader | trainlab |"
    )
    ratios = []
    for name in parser.parse_args().sheets:
        with tempfile.TemporaryDirectory() as scratch:
            ratios.append(measure(Path(scratch), Class(name)))
    two, one = map(statistics.geometric_mean, zip(*ratios, strict=True))
    print(f"Geometric mean: {two:.1f} with two jobs, {one:.1f} with one")


if __name__ == "__main__":
    main()
