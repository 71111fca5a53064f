"""A made-up class. All hand-ins differ, and every third has a known mistake."""

import csv
import json
import random
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path

from autograder.sheets.released import Cell, Released, catalogue, grade_id
from autograder.sheets.source import read_sheet, sheet_folders, worked
from benchmarks.timing import ROOT, Timing, timed
from trainlab import files

SHEETS = [folder.name for folder in sheet_folders(ROOT)]


class Class:
    def __init__(self, name: str, challenge: bool = False) -> None:
        self.name, self.sheet = name, read_sheet(ROOT / "solutions" / name)
        self.editions = catalogue(ROOT / "exercises")[name]
        pairs = zip(self.sheet.tasks, self.editions["en"].tasks, strict=True)
        self.tasks = [
            task for task, public in pairs if challenge or public.key.rules[0].kind != "score"
        ]

    def answers(self) -> Iterator[tuple[Released, dict[str, str]]]:
        """Each student's edition, and their code for each task."""
        rng = random.Random(self.name)
        for index in count():
            edition = rng.choice(list(self.editions.values()))
            chosen = {
                task.name: rng.choice([task.reference, *(it.code for it in task.alternatives)])
                for task in self.tasks
            }
            if index % 3 == 2:
                task = rng.choice(self.tasks)
                chosen[task.name] = rng.choice(task.mistakes).code
            yield edition, {name: f"student = {index}\n{worked(it)}" for name, it in chosen.items()}

    def write(self, folder: Path, size: int) -> Path:
        for index, (edition, answers) in enumerate(islice(self.answers(), size)):
            notebook = json.dumps(edition.notebook | {"cells": filled(edition, answers)})
            files.write(folder / f"s{index:04}" / self.name / f"{self.name}.ipynb", notebook)
        return folder


def filled(edition: Released, answers: dict[str, str]) -> list[Cell]:
    return [it | {"source": answers.get(grade_id(it), it["source"])} for it in edition.cells]


def grade(hand_ins: Path, out: Path, jobs: int = 2) -> Timing:
    return timed(ROOT, "trainlab", "grade", hand_ins, "--out", out, "--jobs", jobs)


def column(folder: Path, value: str = "points", student: str = "student") -> dict[str, float]:
    with (folder / "grades.csv").open(encoding="utf-8", newline="") as file:
        return {row[student]: float(row[value]) for row in csv.DictReader(file)}
