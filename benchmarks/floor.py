"""`trainlab grade` on two cores against its floor: the same cells in a process that is warm."""

import statistics
import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

from autograder.running.engine import Engine
from autograder.running.steps import Step
from benchmarks.classes import SHEETS, Class, grade
from benchmarks.grading import OURS

SAMPLE, CORES, ROUNDS = 20, 2, 3


def cells(students: Class) -> tuple[float, float]:
    """Mean CPU seconds of a hand-in's cells: in a fresh worker, and when they run there again."""
    with Engine(sandboxed=True) as engine, ThreadPoolExecutor(CORES) as pool:

        def twice(answers: dict[str, str]) -> tuple[float, float]:
            steps = [Step("code", students.sheet.setup)]
            for task in students.tasks:
                steps += [Step("code", answers[task.name]), Step("test", task.test, seed=1)]
            seconds = [outcome.seconds for outcome in engine.run(steps * 2)]
            return sum(seconds[: len(steps)]), sum(seconds[len(steps) :])

        runs = pool.map(twice, (answers for _, answers in islice(students.answers(), SAMPLE)))
        first, again = map(statistics.mean, zip(*runs, strict=True))
    return first, again


def measure(students: Class) -> tuple[float, float, float]:
    fresh, floor = cells(students)
    with tempfile.TemporaryDirectory() as scratch:
        hand_ins = students.write(Path(scratch, "class"), OURS)
        whole = CORES * grade(hand_ins, Path(scratch, "out"), CORES).seconds / OURS
    return floor, fresh, whole


def main() -> None:
    print("| Sheet | Floor | Fresh worker | Whole command | Twice the floor + 0.15 |")
    for name in SHEETS:
        rounds = [measure(Class(name)) for _ in range(ROUNDS)]
        floor, fresh, whole = map(statistics.median, zip(*rounds, strict=True))
        figures = (floor, fresh, whole, 2 * floor + 0.15)
        print(f"| {name} |", *(f"{figure:.3f} |" for figure in figures), flush=True)


if __name__ == "__main__":
    main()
