"""The commands that the README and docs/ show, typed as they stand into a copy of the course."""

import re
import runpy
import shlex
import shutil
import signal
import subprocess
import sys
import unicodedata
import urllib.request
import zipfile
from pathlib import Path

import pytest
from conftest import ROOT, command, environment, rows
from hand_ins import Notebook, zipped
from pypdf import PdfReader

from trainlab.contents import page_names

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PROGRAMS = r"(?:\w+=\w+ )?(?:python |trainlab |jupyter-book |pytest |git archive )"
# These run the tests themselves.
NOT_AGAIN = ("python run.py test", "pytest -m")
WORKSHEET = """Identifier,Full name,Email address,Grade,Maximum Grade
Participant 7,Ada Example,ada@example.org,,100
"""


def shown(page):
    text = re.sub(r"(?s)````.*?````", "", page.read_text("utf-8"))
    blocks = re.findall(rf"(?m)^    ({PROGRAMS}.*?)(?: +#.*)?$", text)
    # In a sentence, a command's bare name refers to it and is not meant to be typed.
    inline = re.findall(rf"`({PROGRAMS}[^`…<]*(?:--|/)[^`…<]*)`", text)
    return [line for line in [*blocks, *inline] if not line.startswith(NOT_AGAIN)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`+[^`]*`+", "", page.read_text("utf-8"))
    for target in re.findall(r"\]\((?!http)([^)#]+)", prose):
        assert (page.parent / target).exists(), target


@pytest.fixture(scope="module")
def typed(clone):
    """Types each command once, and keeps what it printed."""
    if not shutil.which("chromium") or sys.prefix == sys.base_prefix:
        pytest.skip("needs Chromium and a virtual environment")
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for words in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "The course"]):
        command(clone, "git", *words)
    (clone / ".venv").mkdir()
    for part in Path(sys.prefix).iterdir():
        if part.name != "installed":
            (clone / ".venv" / part.name).symlink_to(part)
    (clone / ".venv/installed").write_text(runpy.run_path(str(clone / "run.py"))["wanted"]())
    (clone / "grades.csv").write_text(WORKSHEET)
    hand_in = {"Ada Example_7_assignsubmission_file/dropout.ipynb": Notebook()}
    (clone / "download.zip").write_bytes(zipped(hand_in))
    lines = dict.fromkeys(line for page in PAGES for line in shown(page))
    # The workspace comes before the commands that look into it, and a grade before its folder.
    order = sorted(lines, key=lambda it: (" start" not in it, "grading/" in it or "pytest" in it))
    return {line: run(clone, shlex.split(line)) for line in order}


def run(clone, words):
    variables = {"PYTHONPATH": str(clone), "BROWSER": "true"}
    if "=" in words[0]:
        variables.update([words.pop(0).split("=")])
    if words[0] == "pytest":  # The test command's other stages run what these select.
        words += ["--collect-only", "-q"]
    if words[:2] == ["python", "-m"]:  # a benchmark; timings are no part of the tests
        words = ["python", "-c", f"from {words[2]} import main"]
    if "start" in words and "--fresh" not in words:
        return serve(clone, words, variables)
    return command(clone, *words, status=int("check" in words), **variables)  # all sheets are blank


def serve(clone, words, variables):
    with subprocess.Popen(
        words, cwd=clone, env=environment(**variables), stdout=subprocess.PIPE, encoding="utf-8"
    ) as server:
        try:
            output = ""
            while "+C" not in output and (line := server.stdout.readline()):
                output += line
            lab, book = re.findall(r"http://127\.0\.0\.1:\S+", output)
            assert b"jupyter-config-data" in urllib.request.urlopen(lab).read()
            assert b"trainlab-figure" in urllib.request.urlopen(book).read()
        finally:
            server.send_signal(signal.SIGINT)
    assert server.returncode == 0
    return output


@pytest.mark.slow
@pytest.mark.xdist_group("site")
class TestWhatTheCommandsLeave:
    def test_students(self, typed, clone):
        assert "Beenden mit Strg+C" in typed["python run.py start --lang de"]
        assert "overfitting.ipynb)" in typed["python run.py check"].splitlines()[-1]
        assert list(clone.glob("workspace/exercises/*/dropout/dropout-2.ipynb"))
        assert (clone / "workspace/worked/de/dropout/dropout.ipynb").exists()

    def test_instructors(self, typed, clone):
        (row,) = rows(clone / "grading/upload/dropout/worksheet.csv")
        assert 80 < float(row["Grade"]) < 100  # all but the written answer
        assert len(list(clone.glob("_build/site/de/figures/dropout/*.svg"))) > 5

    def test_the_hand_out_holds_the_course_and_nothing_private(self, typed, clone):
        with zipfile.ZipFile(clone / "course.zip") as archive:
            top = {name.partition("/")[0] for name in archive.namelist()}
        assert {"run.py", "book", "exercises"} <= top
        assert not top & {"solutions", "tests", "grading", "worked", "workspace", "download.zip"}

    def test_plain_jupyter_book_builds_the_english_edition(self, typed, clone):
        assert "WARNING" not in typed["jupyter-book build ."]
        built = clone / "_build/html/book"
        assert sorted(path.stem for path in built.glob("*.html")) == sorted(page_names(ROOT))
        assert "Learning goals" in (built / "dropout.html").read_text("utf-8")

    @pytest.mark.parametrize("language", ["de", "en"])
    def test_the_pdfs_contents_lead_to_its_chapters(self, typed, clone, language):
        book = PdfReader(clone / f"_build/trainlab-{language}.pdf")
        entries = re.findall(r"(?m)^.+ (\d+)$", book.pages[0].extract_text())
        assert len(entries) == len(book.outline) == len(page_names(ROOT))
        for number, bookmark in zip(entries, book.outline, strict=True):
            assert book.get_destination_page_number(bookmark) == int(number) - 1
            text = unicodedata.normalize("NFKC", book.pages[int(number) - 1].extract_text())
            assert text.startswith(bookmark.title) and text.rstrip().endswith(number)
            assert "\\(" not in text
