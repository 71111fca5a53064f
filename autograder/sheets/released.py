"""A sheet as students get it. It needs nothing from solutions/."""

import ast
import json
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from autograder.judging.records import Key
from trainlab import syntax

Cell = dict[str, Any]
# One stub for both languages, because nbgrader knows an untouched answer by its checksum.
WRITTEN_STUB = "*Ihre Antwort hier / Your answer here*"


@dataclass
class ReleasedTask:
    name: str
    title: str
    forbidden: list[str]
    stub: str
    test: str
    packed_key: str
    names: list[str]  # what the test takes from the student's code

    @cached_property
    def key(self) -> Key:
        return Key.unpack(self.packed_key)


class Released:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.notebook: dict[str, Any] = json.loads(path.read_bytes())
        self.cells: list[Cell] = self.notebook["cells"]
        for cell in self.cells:
            cell["source"] = "".join(cell["source"])
        about = self.notebook["metadata"]["trainlab"]
        self.name: str = about["sheet"]
        self.language: str = about["language"]
        self.digest: str = about["digest"]
        self.title: str = self.cells[0]["source"].partition("\n")[0].lstrip("# ")
        self._tasks = about["tasks"]

    @cached_property
    def tasks(self) -> list[ReleasedTask]:
        sources = {grade_id(cell): cell["source"] for cell in self.cells}
        tasks = []
        for about in self._tasks:
            text = sources[f"test_{about['name']}"]
            (test,) = (
                node for node in syntax.parse(text).body if isinstance(node, ast.FunctionDef)
            )
            tasks.append(
                ReleasedTask(
                    **about,
                    stub=sources[about["name"]],
                    test=ast.get_source_segment(text, test) or "",
                    packed_key=re.findall(r'"([\w+/=]+)"\)$', text)[0],
                    names=[argument.arg for argument in test.args.args[1:]],
                )
            )
        return tasks

    @cached_property
    def written(self) -> dict[str, float]:
        """The points of each written question."""
        return {
            grade_id(cell): cell["metadata"]["nbgrader"]["points"]
            for cell in self.cells
            if cell["cell_type"] == "markdown" and grade_id(cell)
        }

    @property
    def setup(self) -> list[str]:
        return [c["source"] for c in self.cells if re.fullmatch(r"loading|setup_\d+", grade_id(c))]


Catalogue = dict[str, dict[str, Released]]


def catalogue(exercises: Path) -> Catalogue:
    """Sheet name → language → sheet."""
    sheets: Catalogue = {}
    for path in sorted(exercises.glob("*/*/*.ipynb")):
        if path.stem == path.parent.name:
            sheets.setdefault(path.stem, {})[path.parent.parent.name] = Released(path)
    return sheets


def grade_id(cell: Cell) -> str:
    """Empty if the cell has none, whatever became of its metadata."""
    try:
        return str(cell["metadata"]["nbgrader"]["grade_id"])
    except (KeyError, TypeError):
        return ""
