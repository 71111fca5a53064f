import csv
import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

import hypothesis
import pytest

from autograder.running import sandbox
from autograder.running.engine import Engine

ROOT = Path(__file__).resolve().parent.parent
SCRIPTS = sysconfig.get_path("scripts")

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(scope="session")
def engine():
    if obstacle := sandbox.obstacle():
        pytest.skip(f"no sandbox here: {obstacle}")
    with Engine(sandboxed=True) as started:
        yield started


def make_course(folder, settings=""):
    """A course with the dropout sheet alone, and short time limits."""
    for part in ("solutions/dropout", "exercises/de/dropout", "exercises/en/dropout"):
        shutil.copytree(ROOT / part, folder / part)
    (folder / "book").mkdir()
    for file in ("book/dropout.md", "nbgrader_config.py"):
        shutil.copy(ROOT / file, folder / file)
    configure(folder, settings)
    fix_seed(folder / "grading")
    return folder


def fix_seed(out):
    out.mkdir()
    (out / "secret_seed").write_text("the tests' seed")
    return out


def configure(course, settings):
    text = f'seconds = 1.5\ntime_zone = "Europe/Berlin"\n{settings}'
    (course / "grading.toml").write_text(text, "utf-8")


@pytest.fixture
def course(tmp_path):
    return make_course(tmp_path / "Kurs Größe")


@pytest.fixture(scope="session")
def clone(tmp_path_factory):
    """A copy of the course with its book built, and with the answers of one sheet only."""
    folder = tmp_path_factory.mktemp("clone") / "Kurs für alle"
    generated = shutil.ignore_patterns(".*", "_build", "__pycache__")
    for part in ("autograder", "benchmarks", "book", "chapters", "exercises", "tests", "trainlab"):
        shutil.copytree(ROOT / part, folder / part, ignore=generated)
    shutil.copytree(ROOT / "solutions/dropout", folder / "solutions/dropout")
    for file in filter(Path.is_file, ROOT.iterdir()):
        shutil.copy(file, folder)
    command(folder, "trainlab", "book", PYTHONPATH=str(folder))
    return folder


def environment(**variables):
    path = SCRIPTS + os.pathsep + os.environ["PATH"]
    return os.environ | {"PATH": path, "LC_ALL": "C.UTF-8"} | variables


def command(folder, *arguments, status=0, **variables):
    """Run one of the environment's programs as a user would."""
    result = subprocess.run(
        list(map(str, arguments)),
        cwd=folder,
        env=environment(**variables),
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    assert result.returncode == status, result.stdout + result.stderr
    return result.stdout + result.stderr


def rows(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def grades(course):
    return {row["student"]: row for row in rows(course / "grading" / "grades.csv")}


@pytest.fixture
def page():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is missing")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield browser.new_page(viewport={"width": 1400, "height": 1000})
        browser.close()
