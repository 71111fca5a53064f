"""One page of the book in one language: run its code, then fill its prose with the results."""

import copy
import json
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from trainlab import editions
from trainlab.errors import UserError
from trainlab.language import speaking, tr
from trainlab.publishing import markup

_ONLY_DRAWS = re.compile(r"(figures|plots)\.\w+\(.*\)", re.DOTALL)


@dataclass
class Page:
    path: Path
    language: str

    def __post_init__(self) -> None:
        source = editions.read_source(self.path)
        self.minutes: int | None = source.metadata.get("minutes")
        self.cells: list[NotebookNode] = editions.edition(source, self.language).cells
        self.values: list[float] = []
        self.results_used: set[str] = set()

    @property
    def results(self) -> Path:
        return self.path.parent / "results" / self.path.stem

    def run(self) -> None:
        """Execute the code. Experiments are replayed from the store, or trained if they changed."""
        if all(cell.cell_type != "code" for cell in self.cells):
            return
        probes = [new_code_cell(editions.loading_code(self.language) + "\n_quoted = []")]
        places = {}
        for index, cell in enumerate(self.cells):
            if cell.cell_type == "code":
                places[index] = len(probes)
                probes.append(cell)
            elif quoted := [f"float({match[1]})" for match in markup.VALUE.finditer(cell.source)]:
                probes.append(new_code_cell(f"_quoted += [{', '.join(quoted)}]"))
        report = "print(json.dumps([_quoted, list(trainlab.store.used)]))"
        probes.append(new_code_cell(f"import json, trainlab.store\n{report}"))
        notebook = editions.notebook_of(probes, self.language)
        client = NotebookClient(
            notebook,
            record_timing=False,
            coalesce_streams=True,
            extra_arguments=["--IPKernelApp.log_level=ERROR"],
        )
        try:
            client.execute(env={**os.environ, "TRAINLAB_RESULTS": str(self.results.resolve())})
        except CellExecutionError as error:
            raise UserError(f"{self.path} ({self.language}): {error}") from None
        for index, place in places.items():
            self.cells[index] = notebook.cells[place]
        self.values, used = json.loads(notebook.cells[-1].outputs[-1].text)
        self.results_used = set(used)

    def for_site(self) -> NotebookNode:
        with speaking(self.language):
            cells = self._filled(self.values)
            for cell in cells:
                if cell.cell_type == "markdown":
                    cell.source = markup.for_site(cell.source)
                elif _ONLY_DRAWS.fullmatch(cell.source):
                    cell.metadata.tags = ["remove-input"]
                elif "claims" in cell.metadata.get("tags", []):
                    cell.metadata.tags = ["hide-input"]
                    cell.metadata.mystnb = {
                        "code_prompt_show": tr("Aussagen als Prüfcode", "Claims as test code"),
                        "code_prompt_hide": tr("Prüfcode ausblenden", "Hide the test code"),
                    }
                if cell.cell_type == "code":
                    cell.outputs = [out for out in cell.outputs if out.get("name") != "stderr"]
        return editions.notebook_of(cells, self.language)

    def for_download(self, values: Sequence[float]) -> NotebookNode:
        """A plain notebook without outputs. It keeps the quoted values, for the sync test."""
        with speaking(self.language):
            cells = self._filled(values)
            for cell in cells:
                cell.metadata.clear()
                if cell.cell_type == "markdown":
                    cell.source = markup.for_notebook(cell.source)
                else:
                    cell.outputs, cell.execution_count = [], None
        if any(cell.cell_type == "code" for cell in cells):
            cells.insert(1, new_code_cell(editions.loading_code(self.language)))
        notebook = editions.notebook_of(cells, self.language)
        notebook.metadata.trainlab["quoted"] = list(values)
        notebook.metadata.trainlab["generated_from"] = f"book/{self.path.name}"
        return notebook

    def _filled(self, values: Sequence[float]) -> list[NotebookNode]:
        cells = copy.deepcopy(self.cells)
        prose = [cell for cell in cells if cell.cell_type == "markdown"]
        remaining = iter(values)
        texts = [markup.fill_values(cell.source, remaining) for cell in prose]
        for cell, text in zip(prose, markup.fill_references(texts, self.path.parent), strict=True):
            cell.source = text
        if self.minutes:
            time = tr(
                f"Als Notebook rechnet diese Seite auf zwei CPU-Kernen bis zu {self.minutes} "
                "Minuten. Die Zahlen im Text stammen aus unserem Lauf; Ihre können leicht "
                "abweichen.",
                f"As a notebook, this page computes for up to {self.minutes} minutes on two CPU "
                "cores. The numbers in the text are from our run; yours may differ a little.",
            )
            prose[0].source += f"\n\n*{time}*"
        return cells
