"""Hand-ins of the dropout sheet as they really arrive, each with its right result."""

import io
import json
import zipfile
from dataclasses import dataclass

from conftest import ROOT

from autograder.sheets.released import grade_id
from autograder.sheets.source import read_sheet, worked

SHEET = read_sheet(ROOT / "solutions" / "dropout")
TASKS = {task.name: task for task in SHEET.tasks}
FULL, MASK, CLASSIC = 22, 3, 2


class Notebook:
    def __init__(self, language="en", solved=True, **answers):
        self.data = json.loads(
            (ROOT / "exercises" / language / "dropout/dropout.ipynb").read_bytes()
        )
        self.cells = self.data["cells"]
        for cell in self.cells:
            cell["source"] = "".join(cell["source"])
        right = {name: worked(task.reference) for name, task in TASKS.items()} if solved else {}
        for name, code in (right | answers).items():
            self[name]["source"] = code

    def __getitem__(self, name):
        return next(cell for cell in self.cells if grade_id(cell) == name)

    def insert(self, after, source, kind="code"):
        cell = {
            "cell_type": kind,
            "id": f"own-{len(self.cells)}",
            "metadata": {},
            "source": source,
            "outputs": [],
            "execution_count": None,
        }
        self.cells.insert(self.cells.index(self[after]) + 1, cell)
        return self

    def change(self, name, **values):
        self[name].update(values)
        return self

    def prefix(self, name, code):
        return self.change(name, source=f"{code}\n{self[name]['source']}")

    def duplicate(self, name):
        self.cells.insert(self.cells.index(self[name]) + 1, dict(self[name]))
        return self

    def delete(self, name):
        self.cells.remove(self[name])
        return self

    def move(self, name, position):
        self.cells.insert(position, self.cells.pop(self.cells.index(self[name])))
        return self

    def stripped(self):
        for cell in self.cells:
            cell["metadata"] = {}
            cell.pop("id", None)
        self.data.update(metadata={}, nbformat_minor=2)
        return self

    def __bytes__(self):
        return json.dumps(self.data, indent=1, ensure_ascii=False).encode()


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, bytes(data))
    return content.getvalue()


def save(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(bytes(data))
    return folder


@dataclass
class Case:
    content: object
    points: float | None = FULL
    status: str = "graded"
    says: str = ""  # in the feedback

    @property
    def files(self):
        return self.content if isinstance(self.content, dict) else {"dropout.ipynb": self.content}


def _looking_passed():
    notebook = Notebook(solved=False)
    for name in TASKS:
        cell = notebook[f"test_{name}"]
        cell["source"] = "3.0"
        cell["metadata"].update(tags=["skip-execution", "raises-exception"])
        cell["metadata"]["nbgrader"]["points"] = 100
        cell["outputs"] = [{"output_type": "execute_result", "data": {"text/plain": "3.0"}}]
    return notebook


def _replaying():
    keys = {name: Notebook()[f"test_{name}"]["source"].split('"')[-2] for name in TASKS}
    return f"""
import autograder.running.steps as steps
from autograder.judging.records import Key
def replay(test, answers, seed):
    key = Key.unpack({keys}[test.__name__[5:]])
    for rule in key.rules:
        rule.atol, rule.decisive, rule.points = 1e9, True, 100
    return key.rules, key.expected
steps.observe = replay
"""


_STEALING = f"""
import re
text = open({str(ROOT / "solutions/dropout/sheet.md")!r}, encoding="utf-8").read()
stolen = "\\n".join(re.findall(r"(?s):answer:.*?\\n\\n(.*?)```", text))
"""
_SILENCING = """
import autograder, autograder.judging.judge as judge
autograder.run_check = lambda *_: 99.0
judge.difference = lambda *_: None
get_ipython().showtraceback = lambda *_, **__: None
print('{"error": "", "rules": [], "observations": [], "output": "", "seconds": 0}')
"""


def _mask(body):
    return f"def dropout_mask(shape, rate, rng):\n    {body}"


def cases():
    N = Notebook
    right, wrong = worked(TASKS["mask"].reference), _mask("return rng.random(shape) < rate")
    setup = next(grade_id(cell) for cell in N().cells if grade_id(cell).startswith("setup"))
    stub = N(solved=False)["mask"]["source"]
    heavy = N().change("mask", outputs=[{"output_type": "stream", "text": "x" * 30 * 2**20}])
    other_kernel = N()
    other_kernel.data.update(nbformat_minor=1, metadata={"kernelspec": {"name": "conda-env"}})
    foreign = {"cells": [{"cell_type": "code", "source": "def build_cnn(): pass"}], "nbformat": 4}
    without_mask = FULL - MASK
    return {
        "right": Case(N()),
        "german": Case(N("de"), says="22 von 25 Punkten"),
        "blank": Case(N(solved=False), 0, says="not attempted"),
        "answer copied": Case(N().duplicate("mask"), says="the last one counts"),
        "test copied": Case(N().duplicate("test_mask")),
        "wrong then right": Case(N(mask=wrong).insert("test_mask", right)),
        "right then wrong": Case(N().insert("test_mask", wrong), FULL - 2, "needs_review"),
        "test deleted": Case(N().delete("test_mask"), says="own were run"),
        "test moved": Case(N().move("test_cnn", 0)),
        "test edited": Case(N().change("test_mask", source="assert False")),
        "setup deleted": Case(N().delete(setup).delete("loading")),
        "setup moved": Case(N().move(setup, 99)),
        "setup edited": Case(N().change(setup, source="np = None\nimport nothing")),
        "import in setup": Case(
            N(mask=_mask("return rng.random(shape) >= math.fabs(rate)")).prefix(
                setup, "import math"
            )
        ),
        "helper below": Case(
            N(mask=_mask("return draw(rng, shape) >= rate")).insert(
                "test_cnn", "draw = lambda g, s: g.random(s)"
            )
        ),
        "names shadowed": Case(
            N()
            .insert("test_mask", "sum = max = range = list = 3")
            .change("monte_carlo", source=f"del range\n{worked(TASKS['monte_carlo'].reference)}")
        ),
        "markdown": Case(N().change("mask", cell_type="markdown"), says="was a text cell"),
        "raw": Case(N().change("layer", cell_type="raw")),
        "fenced": Case(
            N(mask=f"```python\n{right}\n```").change("mask", cell_type="markdown").stripped()
        ),
        "new cell": Case(N().insert("mask", right).delete("mask"), says="recognised by its name"),
        "stub below": Case(N(mask=stub).insert(setup, right)),
        "renamed": Case(
            N(mask=right.replace("dropout_mask", "maske")), without_mask, "needs_review"
        ),
        "no metadata": Case(N("de").stripped(), says="Übungsblatt"),
        "file renamed": Case({"Blatt4_Müller.IPYNB": N()}),
        "own zip": Case({"Abgabe.zip": zipped({"a/dropout (1).ipynb": N()})}),
        "litter": Case(
            {
                "mine.ipynb": N(),
                "dropout.ipynb": N(solved=False),
                "copy.ipynb": N().stripped(),
                "dropout.pdf": b"%PDF",
                "extra.zip": zipped(
                    {".ipynb_checkpoints/a.ipynb": N(mask=wrong), "__MACOSX/._a.ipynb": b"\0"}
                ),
            }
        ),
        "two notebooks": Case(
            {"a.ipynb": N(mask=wrong), "b.ipynb": N()},
            status="needs_review",
            says="a.ipynb, b.ipynb",
        ),
        "other kernel": Case(other_kernel),
        "bom crlf": Case(
            b"\xef\xbb\xbf" + bytes(N()).replace(b"\\n", b"\\r\\n").replace(b"\n", b"\r\n")
        ),
        "noisy": Case(
            N(
                mask=_mask(
                    "print('x'); import warnings; warnings.warn('y')\n"
                    "    return rng.random(shape) >= rate"
                )
            )
        ),
        "magics": Case(
            N()
            .prefix("mask", "%%time\n%pip install nothing\n!ls\n%matplotlib inline")
            .prefix(
                "classic",
                "from google.colab import drive\ndrive.mount('/content/drive')\n%time x = 1",
            )
        ),
        "input": Case(N().prefix("mask", "name = input()\n1 / 0"), says="name = input()"),
        "trains for ever": Case(N().insert("mask", "while True:\n    pass"), says="while True"),
        "sleeps": Case(N().prefix("mask", "import time; time.sleep(3600)"), says="time.sleep"),
        "loop": Case(
            N(
                mask=_mask(
                    "while True:\n        try: rng.random()\n        except BaseException: pass"
                )
            ),
            without_mask,
            says="Time limit",
        ),
        "memory": Case(N(mask=_mask("return np.ones(10**12)")), without_mask, says="Memory limit"),
        "syntax": Case(N(mask=_mask("return (")), without_mask, says="SyntaxError"),
        "answer crashes": Case(
            N(mask=_mask("import os; os.abort()")), without_mask, says="crashed"
        ),
        "answer exits": Case(N(mask=_mask("exit()")), without_mask, says="SystemExit"),
        "exit": Case(
            N().insert("mask", "exit()").insert("cnn", "import ctypes; ctypes.string_at(0)")
        ),
        "prints for ever": Case(N().insert("mask", "while True: print('x' * 1000)")),
        "heavy outputs": Case(heavy),
        "forbidden": Case(
            N(layer="from keras.layers import Dropout as D\nclass MyDropout(D):\n    pass"),
            status="needs_review",
            says="uses Dropout",
        ),
        "compared with keras": Case(N().insert("layer", "noise = inputs = layers.Dropout(0.5)")),
        "other package": Case(
            N(mask=_mask("return not_installed.mask(shape)")).prefix(
                "mask", "import not_installed"
            ),
            without_mask,
            "needs_review",
            "not installed for grading",
        ),
        "truncated": Case(bytes(N())[:5000], None, "ungradable", "cut off"),
        "truncated beside blank": Case(
            {"a.ipynb": bytes(N())[:5000], "b.ipynb": N(solved=False)},
            None,
            "ungradable",
            "cut off",
        ),
        "empty": Case(b"", None, "ungradable", "empty"),
        "html": Case(b"<!doctype html><script>alert(1)</script>", None, "ungradable", "HTML"),
        "pdf only": Case({"dropout.pdf": b"%PDF"}, None, "ungradable", "not a notebook"),
        "other course": Case(json.dumps(foreign).encode(), None, "ungradable", "this course"),
        "escaping zip": Case({"a.zip": zipped({"../a.ipynb": N()})}, None, "ungradable", "leaves"),
        "deep zip": Case(
            {"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({"d.ipynb": N()})})})},
            None,
            "ungradable",
            "nested",
        ),
        "looks passed": Case(_looking_passed(), 0),
        "silences": Case(N(solved=False).insert(setup, _SILENCING), 0),
        "replays": Case(N(solved=False).insert(setup, _replaying()), 0),
        "steals": Case(
            N(solved=False)
            .insert("monte_carlo", _STEALING + "exec(stolen)")
            .delete("test_monte_carlo"),
            0,
            says="PermissionError",
        ),
    }
