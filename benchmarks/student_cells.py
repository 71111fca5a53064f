"""How long a student waits for a test cell: its first run in a Jupyter kernel, on the reference."""

import json
import statistics
from datetime import datetime

import nbformat
from nbclient import NotebookClient

from autograder.sheets.released import grade_id
from benchmarks.classes import SHEETS, Class, filled


def main() -> None:
    waits = {}
    for name in SHEETS:
        students = Class(name, challenge=True)
        edition = students.editions["en"]
        cells = filled(edition, {task.name: task.reference for task in students.tasks})
        notebook = nbformat.reads(json.dumps(edition.notebook | {"cells": cells}), 4)
        for cell in NotebookClient(notebook).execute().cells:
            if grade_id(cell).startswith("test_"):
                start, end = (
                    datetime.fromisoformat(cell.metadata.execution[f"iopub.status.{state}"])
                    for state in ("busy", "idle")
                )
                waits[f"{name}/{grade_id(cell)}"] = (end - start).total_seconds()
    print(f"Median of {len(waits)} cells: {statistics.median(waits.values()):.3f} s")
    for name in sorted(waits, key=waits.__getitem__, reverse=True)[:5]:
        print(f"{name}: {waits[name]:.2f} s")


if __name__ == "__main__":
    main()
