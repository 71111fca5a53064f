"""The example of docs/authors.md, and what `trainlab release` refuses."""

import json
import re

import pytest
from conftest import ROOT, command, grades
from hand_ins import TASKS, Notebook, save

from autograder.assessing import assess
from autograder.handins import documents
from autograder.handins.rebuilding import rebuild
from autograder.judging.wording import as_text
from autograder.sheets import release
from autograder.sheets.keyrings import PublicKeyring
from autograder.sheets.released import catalogue
from trainlab.errors import UserError

EXAMPLE = re.search(r"(?s)````markdown\n(.*?)````", (ROOT / "docs/authors.md").read_text("utf-8"))[
    1
]


@pytest.mark.slow
def test_the_documented_sheet_is_released_checked_and_graded(tmp_path):
    course = save(tmp_path / "course", {"solutions/scaling/sheet.md": EXAMPLE.encode()})
    command(course, "trainlab", "release", "--check", status=2)
    command(course, "trainlab", "release", "scaling", "--solved", "worked")
    solved = (course / "worked/en/scaling/scaling.ipynb").read_bytes()
    wrong = solved.replace(b"mean(axis=0)", b"mean()")
    assert b"axis=0" not in (course / "exercises/en/scaling/scaling.ipynb").read_bytes()

    student = save(tmp_path / "student", {"mine.ipynb": wrong})
    (report,) = json.loads(command(student, "trainlab", "check", "mine.ipynb", "--json", status=1))
    assert report["tasks"][0]["hint"].startswith("You subtract one mean")

    save(course / "in", {"a/x.ipynb": solved, "b/x.ipynb": wrong})
    command(course, "trainlab", "grade", "in")
    assert [row["points"] for row in grades(course).values()] == ["2", "0"]


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("return x - x.mean(axis=0)", "return x - x.mean(axis=0) + y", "reference misses points"),
        ("rng.uniform(1, 9, (3, 2)).round(1)", "np.eye(2)", "a replay"),
        ("(3, 2)).round(1))", "(3, 2)).round(1)).shape", "a replay"),
        ("rng.uniform(1, 9, (3, 2)).round(1)", "np.outer([1, -1], rng.rand(2))", "trivial answer"),
        ("# with: mean()", "# with: mean(0)", "mistake 1 passes"),
        ("    ### BEGIN SOLUTION\n", "", "reaches exercises/"),
        ("`mean` takes an `axis`.", "`return x - x.mean(axis=0)`", "would reach exercises/"),
        ("def test_centre", "def test_other", "must hold just"),
    ],
)
def test_release_refuses_and_names_the_task(tmp_path, engine, old, new, reason):
    assert old in EXAMPLE
    save(tmp_path, {"solutions/scaling/sheet.md": EXAMPLE.replace(old, new).encode()})
    with pytest.raises(UserError, match=f"scaling/centre: .*{reason}"):
        release.release(tmp_path, [])
    assert not (tmp_path / "exercises").exists()


@pytest.mark.parametrize("folder", ["exercises", "worked"])
@pytest.mark.parametrize(
    "notebook", [Notebook(), Notebook(solved=False).insert("mask", "mine = 1"), b"{cut off"]
)
def test_release_never_overwrites_work(course, folder, notebook):
    path = f"{folder}/en/dropout/dropout.ipynb"
    save(course, {path: notebook})
    with pytest.raises(UserError, match="has been edited"):
        release.release(course, [], solved=course / "worked")
    assert (course / path).read_bytes() == bytes(notebook)


def test_worked_sheets_stay_out_of_exercises(course):
    with pytest.raises(UserError, match="students get"):
        release.release(course, [], solved=course / "exercises")


def test_strict_mode_fails_a_worked_sheet_that_misses_a_point(monkeypatch):
    namespace = {}
    notebook = Notebook(classic=TASKS["classic"].mistakes[0].code)
    exec(notebook["classic"]["source"], namespace)
    call = notebook["test_classic"]["source"].replace("\nrun_check(", "\nreport = run_check(")
    exec(call, namespace)
    assert repr(namespace["report"]) == "1.0"
    html = namespace["report"]._repr_html_()
    assert all(part in html for part in ("classic_dropout(h=[[", "Got:", "Expected:", "Hint:"))
    monkeypatch.setenv("TRAINLAB_STRICT", "1")
    with pytest.raises(AssertionError, match="At prediction"):
        exec(call, namespace)


@pytest.mark.parametrize(
    ("body", "told"),
    [
        ("return h * np.nan", "NaN"),
        ("return h.T", "wrong shape"),
        ("h * mask", "None came back"),
        ("h[:] = h * (mask if training else 1 - rate); return h", "changed the argument h"),
        ("return h * maske", "return h * maske"),
    ],
)
def test_the_report_names_the_kind_of_fault(engine, body, told):
    code = f"def classic_dropout(h, mask, rate, training):\n    {body}"
    sheets = catalogue(ROOT / "exercises")["dropout"]
    rebuilt = rebuild(documents.parse(bytes(Notebook(solved=False, classic=code))), sheets)
    result = assess("", rebuilt, PublicKeyring(engine.run))
    assert result.points == 0 and told in as_text(result.tasks[1].verdict)
