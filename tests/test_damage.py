"""However a right notebook's cells are mangled, no point is lost in silence."""

import copy
import gc
import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from conftest import ROOT
from hand_ins import FULL, TASKS, Notebook
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.assessing import assess
from autograder.handins import documents
from autograder.handins.archives import Unreadable
from autograder.handins.rebuilding import rebuild
from autograder.handins.statements import split
from autograder.judging.judge import judge
from autograder.judging.records import Observation
from autograder.judging.wording import as_html
from autograder.sheets.keyrings import PublicKeyring
from autograder.sheets.released import catalogue

SHEETS = catalogue(ROOT / "exercises")
KINDS = ["copy", "move", "delete", "markdown", "raw", "forget", "swap ids", "junk", "stub", "merge"]
DAMAGE = st.lists(
    st.tuples(st.sampled_from(KINDS), st.integers(0, 99), st.integers(0, 99)),
    min_size=3,
    max_size=25,
)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.dictionaries(
            st.sampled_from(["cells", "source", "cell_type", "metadata", "nbgrader"]), inner
        )
    ),
)


def damaged(language, damage):
    notebook = Notebook(language, question="Because of the masks.")
    blank, cells = Notebook(language, solved=False), notebook.cells
    precious = [notebook[name]["source"] for name in [*TASKS, "question"]]
    for kind, first, second in damage:
        cell, place = cells[first % len(cells)], second % len(cells)
        is_precious = any(text in cell["source"] for text in precious)
        if kind == "copy":
            cells.insert(place, copy.deepcopy(cell))
        elif kind == "move":
            cells.insert(place, cells.pop(first % len(cells)))
        elif kind == "delete" and not is_precious:
            cells.pop(first % len(cells))
        elif kind in ("markdown", "raw"):
            cell["cell_type"] = kind
        elif kind == "forget":
            cell["metadata"] = {}
        elif kind == "swap ids":
            cell["metadata"], cells[place]["metadata"] = cells[place]["metadata"], cell["metadata"]
        elif kind == "junk":
            source = ["1 / 0", "def (", "!ls", "exit()", "x = input()"][first % 5]
            cells.insert(place, {"cell_type": "code", "metadata": {}, "source": source})
        elif kind == "stub":
            cells.insert(place, copy.deepcopy(blank[list(TASKS)[first % len(TASKS)]]))
        elif kind == "merge" and all(
            it["cell_type"] == "code" and it["source"] != "def (" for it in (cell, cells[place])
        ):
            cell["source"] += "\n\n" + cells[place]["source"]
    document = documents.parse(bytes(notebook))
    return rebuild(document, SHEETS[documents.identify(document, SHEETS)])


@settings(max_examples=300)
@given(st.sampled_from(["de", "en"]), DAMAGE)
def test_every_answer_is_found_again(language, damage):
    rebuilt, clean = damaged(language, damage), damaged(language, [])
    for answer, expected in zip(rebuilt.answers, clean.answers, strict=True):
        assert [it.source for it in answer.definitions] == [
            it.source for it in expected.definitions
        ]
    assert "Because of the masks." in rebuilt.written["question"]


@settings(max_examples=25)
@given(st.sampled_from(["de", "en"]), DAMAGE)
def test_damage_costs_no_points(engine, language, damage):
    assert assess("", damaged(language, damage), PublicKeyring(engine.run)).points == FULL


@given(JSON)
def test_any_json_is_read_or_refused_with_a_reason(value):
    with suppress(Unreadable):
        assert isinstance(documents.parse(json.dumps(value).encode()).cells, list)


@given(JSON)
def test_a_forged_value_earns_nothing_and_breaks_nothing(value):
    for task in SHEETS["dropout"]["en"].tasks:
        verdict = judge(task.key, [Observation(value, calls=["<i>"] * 2)] * len(task.key.rules))
        assert verdict.points == 0 and "<i>" not in as_html(verdict)


def test_hand_ins_are_parsed_in_several_threads_at_once():
    def other_threads_turn(*_):
        time.sleep(0)

    def at_depth(depth):
        return at_depth(depth - 1) if depth else len(split("x = [[1, 2], f(3)]\n" * 300))

    gc.callbacks.append(other_threads_turn)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(at_depth, range(12))) == [300] * 12
    finally:
        gc.callbacks.pop()
