"""`trainlab grade` against stock `nbgrader autograde`, on the same notebooks in the same run.

python -m benchmarks.grading [SHEET ...]

Both graders skip the experiment, and the challenge is left blank. Each run starts from an empty
folder. The floor is the CPU time of the hand-ins' cells in a process that has run them before.
"""

import argparse
import statistics
import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

from autograder.running.engine import Engine
from autograder.running.steps import Step
from benchmarks.classes import SHEETS, Class, column, grade
from benchmarks.timing import timed
from trainlab import files

OURS, THEIRS, FLOOR = 100, 10, 20  # hand-ins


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


def cells(students: Class, jobs: int) -> tuple[float, float]:
    """Mean CPU seconds of a hand-in's cells: in a fresh worker, and when they run there again."""
    with Engine(sandboxed=True) as engine, ThreadPoolExecutor(jobs) as pool:

        def twice(answers: dict[str, str]) -> tuple[float, float]:
            steps = [Step("code", students.sheet.setup)]
            for task in students.tasks:
                steps += [Step("code", answers[task.name]), Step("test", task.test, seed=1)]
            seconds = [outcome.seconds for outcome in engine.run(steps * 2)]
            return sum(seconds[: len(steps)]), sum(seconds[len(steps) :])

        runs = pool.map(twice, (answers for _, answers in islice(students.answers(), FLOOR)))
        first, again = map(statistics.mean, zip(*runs, strict=True))
    return first, again


def measure(folder: Path, students: Class) -> tuple[float, float]:
    """Prints a row, and returns the ratios with two jobs and with one."""
    (_, alone), (fresh, floor) = cells(students, 1), cells(students, 2)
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
        f"| {one:.3f} | {baseline / one:.1f} | {alone:.3f} | {floor:.3f} | {fresh:.3f} "
        f"| {their_single:.1f} | {our_single:.1f} |",
        flush=True,
    )
    return baseline / two, baseline / one


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sheets", nargs="*", default=SHEETS)
    print(
        "| Sheet | nbgrader | 2 jobs | Ratio | 1 job | Ratio | Floor, 1 job | Floor, 2 jobs "
        "| Fresh worker, 2 jobs | One hand-in, nbgrader | trainlab |"
    )
    ratios = []
    for name in parser.parse_args().sheets:
        with tempfile.TemporaryDirectory() as scratch:
            ratios.append(measure(Path(scratch), Class(name)))
    two, one = map(statistics.geometric_mean, zip(*ratios, strict=True))
    print(f"Geometric mean: {two:.1f} with two jobs, {one:.1f} with one")


if __name__ == "__main__":
    main()
