"""Derive the notebook of one language from a source that holds both.

Prose cells carry `"lang": "de"`, `"en"` or `"both"`. Code is written once: `tr("…", "…")` becomes
the string of the edition, and of the comment lines `# de: …` and `# en: …` one is kept.
"""

import ast
import copy
import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from trainlab import syntax
from trainlab.errors import UserError
from trainlab.language import LANGUAGES, speaking, tr

_COMMENT = re.compile(r"^([ \t]*)# (de|en): ?(.*\n?)", re.MULTILINE)
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def read_source(path: Path) -> NotebookNode:
    """A MyST notebook. The keys of its front matter become the notebook's metadata."""
    from jupytext.myst import MystMetadataParsingError, myst_to_notebook

    try:
        source: NotebookNode = myst_to_notebook(path.read_text("utf-8-sig"), add_source_map=True)
    except MystMetadataParsingError as error:
        raise UserError(f"{path}: {error}") from error
    for cell, line in zip(source.cells, source.metadata.pop("source_map"), strict=True):
        if cell.cell_type == "markdown" and cell.metadata.get("lang") not in (*LANGUAGES, "both"):
            mark = '+++ {"lang": "de"}'
            raise UserError(
                tr(
                    f'{path}, Zeile {line}: Beginnen Sie den Text mit {mark}, "en" oder "both"',
                    f'{path}, line {line}: start this prose with {mark}, "en" or "both"',
                )
            )
    return source


def edition(source: NotebookNode, language: str) -> NotebookNode:
    cells = []
    for cell in copy.deepcopy(source.cells):
        if cell.metadata.pop("lang", "both") in (language, "both"):
            if cell.cell_type == "code":
                cell.source = translate_code(cell.source, language)
            cells.append(cell)
    return notebook_of(cells, language)


def notebook_of(cells: list[NotebookNode], language: str) -> NotebookNode:
    for position, cell in enumerate(cells):
        cell["id"] = cell.metadata.get("nbgrader", {}).get("grade_id", f"cell-{position}")
    metadata = {
        "kernelspec": _KERNEL,
        "language_info": {"name": "python", "pygments_lexer": "ipython3"},
        "trainlab": {"language": language},
    }
    notebook: NotebookNode = nbformat.from_dict(
        {"nbformat": 4, "nbformat_minor": 5, "metadata": metadata, "cells": cells}
    )
    return notebook


def translate_code(code: str, language: str) -> str:
    code = _COMMENT.sub(lambda m: f"{m[1]}# {m[3]}" if m[2] == language else "", code)
    if "tr(" not in code:
        return code
    # The parser counts columns in bytes.
    data = code.encode()
    starts = [0, *(match.end() for match in re.finditer(b"\n", data))]

    def span(node: ast.expr) -> slice:
        assert node.end_lineno is not None and node.end_col_offset is not None
        return slice(
            starts[node.lineno - 1] + node.col_offset,
            starts[node.end_lineno - 1] + node.end_col_offset,
        )

    calls = [
        node
        for node in ast.walk(syntax.parse(code))
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == "tr"
    ]
    result = bytearray(data)
    for call in sorted(calls, key=lambda node: -span(node).start):
        text = data[span(call.args[LANGUAGES.index(language)])]
        result[span(call)] = b"(" + text + b")" if b"\n" in text else text
    return result.decode()


def loading_code(language: str) -> str:
    """How every notebook begins."""
    with speaking(language):
        advice = tr(
            "trainlab fehlt. Installieren Sie es: %pip install <Ordner oder git+URL des Kurses>",
            "trainlab is missing. Install it: %pip install <folder or git+URL of the course>",
        )
    return (
        "try:\n    import trainlab\nexcept ModuleNotFoundError:\n"
        f'    raise SystemExit(\n        "{advice}"\n    ) from None\n'
        f'trainlab.setup("{language}")'
    )
