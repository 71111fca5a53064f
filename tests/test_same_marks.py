"""Speed changes no mark: every known answer, with one job, with three, and in a Jupyter kernel."""

import json
from itertools import zip_longest

import nbformat
import pytest
from conftest import ROOT, fix_seed
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from autograder import grading
from autograder.marks.course import Course
from autograder.sheets.keyrings import SecretKeyring
from benchmarks.classes import SHEETS, Class, filled
from trainlab import files


@pytest.mark.slow
@pytest.mark.parametrize("name", SHEETS)
def test_every_variant_scores_the_same(name, engine, tmp_path):
    """The challenge is left out: a notebook scores it on other images than the grader does."""
    students = Class(name)
    sheet = students.editions["en"]
    variants = [
        [(task.name, task.reference)]
        + [(task.name, it.code) for it in task.alternatives + task.mistakes]
        for task in students.tasks
    ]
    hand_ins = {
        f"s{index:02}": dict(filter(None, row)) for index, row in enumerate(zip_longest(*variants))
    }
    for student, answers in hand_ins.items():
        notebook = json.dumps(sheet.notebook | {"cells": filled(sheet, answers)})
        files.write(tmp_path / "in" / student / f"{name}.ipynb", notebook)

    marks = []
    for jobs in (1, 3):
        course = Course(ROOT, fix_seed(tmp_path / f"out-{jobs}"))
        grading.grade(course, engine, grading.Request(tmp_path / "in", jobs))
        marks.append(
            {
                f"{result.student}-{task.name}": task.verdict.points
                for result in course.gradebook.results()
                for task in result.tasks
                if task.name in hand_ins[result.student]
            }
        )

    keyring = SecretKeyring(engine.run, students.sheet, course.secret)
    cells = []
    for student, answers in hand_ins.items():
        cells += map(new_code_cell, ["%reset -f", *sheet.setup, "from autograder import run_check"])
        for task in (task for task in sheet.tasks if task.name in answers):
            test = f"{task.test}\nrun_check(test_{task.name}, {keyring.key(task).pack()!r})"
            mark = {"mark": f"{student}-{task.name}"}
            cells += [new_code_cell(answers[task.name]), new_code_cell(test, metadata=mark)]
    executed = NotebookClient(nbformat.from_dict(new_notebook(cells=cells))).execute()
    in_kernel = {
        cell.metadata.mark: float(cell.outputs[-1].data["text/plain"])
        for cell in executed.cells
        if "mark" in cell.metadata
    }
    assert len(in_kernel) == sum(map(len, variants))
    assert marks[0] == marks[1] == in_kernel
