"""What users stored with an earlier release opens whole. Never regenerate tests/stored/."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from conftest import ROOT, command, environment, grades
from hand_ins import save
from nbgrader.api import get_alembic_version

from autograder.marks.gradebook import Gradebook


@pytest.fixture(params=sorted(ROOT.glob("tests/stored/*")), ids=lambda path: path.name)
def stored(request, tmp_path):
    course = shutil.copytree(request.param, tmp_path / "course")
    with closing(sqlite3.connect(course / "grading/gradebook.db")) as db:
        db.executescript((course / "gradebook.sql").read_text("utf-8"))
    return course


def test_a_new_gradebook_has_the_schema_version_that_nbgrader_expects(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", environment()["PATH"])  # nbgrader calls alembic by name
    Gradebook(tmp_path / "gradebook.db")
    with closing(sqlite3.connect(tmp_path / "gradebook.db")) as db:
        assert list(db.execute("SELECT * FROM alembic_version")) == [(get_alembic_version(),)]


def test_a_worked_notebook_is_checked(stored):
    notebook = "grading/graded_files/ada/scaling/scaling.ipynb"
    assert "2 of 2 points" in command(stored, "trainlab", "check", notebook)


def test_marks_and_comments_survive_the_next_delivery(stored):
    notebook = (stored / "grading/graded_files/ada/scaling/scaling.ipynb").read_bytes()
    command(stored, "trainlab", "grade", save(stored / "in", {"cleo/scaling.ipynb": notebook}))
    marks = {student: (row["points"], row["total"]) for student, row in grades(stored).items()}
    assert marks == {"ada": ("2", "4.5"), "ben": ("0", ""), "cleo": ("2", "")}
    feedback = {it.parts[-3]: it.read_text("utf-8") for it in stored.rglob("feedback/*/*/*.html")}
    assert "Name the gradient too." in feedback["ada"]
    assert "You subtract one mean" in feedback["ben"]
