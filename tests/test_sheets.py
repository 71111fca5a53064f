"""Every task's checks, proven both ways under seeds other than the public one."""

import itertools
import os
import re

import pytest
from conftest import ROOT
from markdown_it import MarkdownIt
from spelling import needs_hunspell, unknown_words

from autograder.judging.judge import judge
from autograder.running.steps import run_here
from autograder.sheets import keys, proving
from autograder.sheets.released import catalogue
from autograder.sheets.source import read_sheet, sheet_folders
from trainlab.language import LANGUAGES, pick, speaking
from trainlab.startup import load_keras

FOLDERS = {folder.name: folder for folder in sheet_folders(ROOT)}
SEEDS = int(os.environ.get("TRAINLAB_PROOF_SEEDS", "2"))
pytestmark = pytest.mark.parametrize("name", FOLDERS)


def points_of_mistakes(key):
    return [judge(key, mistake.observations).points for mistake in key.mistakes]


def test_sheet_is_complete(name):
    sheet = read_sheet(FOLDERS[name])
    released = catalogue(ROOT / "exercises")[name]
    assert list(released) == list(LANGUAGES)
    assert released["en"].digest == sheet.digest, f"run: trainlab release {name}"
    assert len(released["en"].written) == 1
    assert any("experiment" in cell.metadata.get("tags", []) for cell in sheet.source.cells)
    for task, public in zip(sheet.tasks, released["en"].tasks, strict=True):
        assert len(task.mistakes) >= 3 and len(task.alternatives) >= 2, task.name
        assert len(public.key.rules) >= 2 or public.key.rules[0].kind == "score", task.name
        assert task.section and task.hint, task.name
        assert len({mistake.hint for mistake in task.mistakes}) == len(task.mistakes), task.name


@pytest.mark.slow
def test_checks_hold_under_other_seeds(name):
    load_keras()
    sheet = read_sheet(FOLDERS[name])
    public = {task.name: task.key for task in catalogue(ROOT / "exercises")[name]["en"].tasks}
    found = []
    for task, start in itertools.product(sheet.tasks, range(100, 100 * (SEEDS + 1), 100)):
        key, _ = keys.unseen_key(run_here, sheet, task, public[task.name], range(start, start + 30))
        key = keys.with_mistakes(run_here, sheet, task, key)
        faults = proving.faults(run_here, sheet, task, key)
        found += [f"{task.name}, seed {key.seed}: {fault}" for fault in faults]
        assert judge(key, public[task.name].expected).points == 0, task.name
        assert points_of_mistakes(key) == points_of_mistakes(public[task.name]), task.name
    assert not found, "\n".join(found)


@needs_hunspell
@pytest.mark.parametrize("language", LANGUAGES)
def test_spelling(name, language):
    sheet = read_sheet(FOLDERS[name])
    texts = [c.source for c in sheet.source.cells if c.metadata.get("lang") in (language, "both")]
    with speaking(language):
        texts += [pick(mistake.hint) for task in sheet.tasks for mistake in task.mistakes]
    without_formulas = re.sub(r"\$\$?[^$]+\$\$?", "", "\n\n".join(texts))
    assert unknown_words(MarkdownIt().render(without_formulas), language) == []
