"""`trainlab release`: write the notebooks of sheets whose checks are proven."""

import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import nbformat
from nbgrader.utils import compute_checksum

from autograder.judging.comparing import agree
from autograder.judging.records import Key, Observation
from autograder.running import sandbox
from autograder.running.engine import Engine, cores
from autograder.running.steps import Run, run_here
from autograder.sheets import notebooks
from autograder.sheets.proving import proven_key
from autograder.sheets.released import Released
from autograder.sheets.source import SOLUTION, Sheet, read_sheet, sheet_folders
from trainlab import files
from trainlab.errors import UserError
from trainlab.language import tr
from trainlab.startup import load_keras


def release(
    root: Path, names: Sequence[str], check: bool = False, solved: Path | None = None
) -> list[str]:
    """With `check`, exercises/ is only compared. Nothing is written unless every sheet holds."""
    folders = {folder.name: folder for folder in sheet_folders(root)}
    if not folders:
        raise UserError(
            tr(
                f"In {root} fehlt solutions/. Der Befehl braucht den vollständigen Kursordner.",
                f"{root} has no solutions/. This command needs the whole course folder.",
            )
        )
    if set(names) - set(folders):
        known = ", ".join(folders)
        raise UserError(tr(f"Es gibt diese Blätter: {known}", f"These are the sheets: {known}"))
    if solved and solved.resolve().is_relative_to((root / "exercises").resolve()):
        raise UserError(
            tr(
                "Die Musterlösungen gehören nicht nach exercises/, das Studierende erhalten.",
                "Worked solutions do not belong in exercises/, which students get.",
            )
        )
    for folder in filter(None, [None if check else root / "exercises", solved]):
        for name in names or folders:
            for path in folder.glob(f"*/{name}/{name}.ipynb"):
                _refuse_to_overwrite_work(path)
    # In the grader's own engine where there is one, so that the proof holds for it.
    with ExitStack() as stack:
        run: Run = run_here
        jobs = 1
        if not sandbox.obstacle():
            run, jobs = stack.enter_context(Engine(sandboxed=True)).run, cores()
        else:
            load_keras()
        pool = ThreadPoolExecutor(jobs)
        stack.callback(pool.shutdown, wait=False, cancel_futures=True)
        sheets = [read_sheet(folders[name]) for name in names or folders]
        proofs = [{t.name: pool.submit(proven_key, run, it, t) for t in it.tasks} for it in sheets]
        texts: dict[Path, str] = {}
        for sheet, proof in zip(sheets, proofs, strict=True):
            proven = {name: future.result() for name, future in proof.items()}
            texts |= _notebooks(root, sheet, proven, check, solved)
    for path, text in texts.items():
        files.write(path, text)
    return [sheet.name for sheet in sheets]


def _notebooks(
    root: Path, sheet: Sheet, fresh: dict[str, Key], check: bool, solved: Path | None
) -> dict[Path, str]:
    texts = {}
    for language in sheet.languages:
        path = Path(language, sheet.name, f"{sheet.name}.ipynb")
        target = root / "exercises" / path
        stored = {t.name: t.key for t in Released(target).tasks} if target.exists() else {}
        # Float bits differ between processors: keep a stored key that still agrees.
        chosen = fresh | {t: k for t, k in stored.items() if t in fresh and _same(k, fresh[t])}
        notebook = notebooks.notebook(sheet, chosen, language, solved=False)
        _refuse_leak(sheet, "\n".join(cell.source for cell in notebook.cells))
        text = nbformat.writes(notebook) + "\n"
        if not check:
            texts[target] = text
        elif not target.exists() or target.read_text("utf-8") != text:
            problem = tr("ist veraltet. Führen Sie aus", "is out of date. Run")
            raise UserError(f"{target} {problem}: trainlab release {sheet.name}")
        if solved:
            worked = notebooks.notebook(sheet, chosen, language, solved=True)
            texts[solved / path] = nbformat.writes(worked) + "\n"
    return texts


def _same(stored: Key, fresh: Key) -> bool:
    def frame(key: Key) -> object:
        return replace(key, expected=[], mistakes=[]), [mistake.hint for mistake in key.mistakes]

    def records(key: Key) -> list[list[Observation]]:
        return [key.expected, *(mistake.observations for mistake in key.mistakes)]

    return frame(stored) == frame(fresh) and all(
        agree(rule, new, old) or (rule.kind == "score" and not (old.error or new.error))
        for olds, news in zip(records(stored), records(fresh), strict=True)
        for rule, old, new in zip(fresh.rules, olds, news, strict=True)
    )


def _refuse_leak(sheet: Sheet, released: str) -> None:
    def bare(code: str) -> str:
        return re.sub(r"\s+", "", re.sub(r"(?m)^\s*#.*", "", code))

    if "### BEGIN SOLUTION" in released or "### END SOLUTION" in released:
        problem = tr(
            "eine Lösungsmarke steht allein oder außerhalb einer Antwortzelle",
            "a solution marker is unpaired or outside an answer cell",
        )
        raise UserError(f"{sheet.name}: {problem}")
    for task in sheet.tasks:
        gaps = [bare(gap[2]) for gap in SOLUTION.finditer(task.reference)]
        if (longest := max(gaps, key=len)) in bare(released) and len(longest) > 15:
            raise sheet.error(
                task.name,
                "Code der Referenz käme nach exercises/",
                "reference code would reach exercises/",
            )


def _refuse_to_overwrite_work(path: Path) -> None:
    """Somebody may have solved the sheet right where it lies."""
    try:
        cells = nbformat.read(path, 4).cells
    except (ValueError, nbformat.ValidationError):
        cells = None
    if cells is None or not all(map(_is_as_generated, cells)):
        raise UserError(
            tr(
                f"{path} wurde bearbeitet und würde überschrieben. Verschieben Sie die Datei.",
                f"{path} has been edited and would be overwritten. Move the file elsewhere.",
            )
        )


def _is_as_generated(cell: nbformat.NotebookNode) -> bool:
    if about := cell.metadata.get("nbgrader"):
        return bool(about.get("checksum") == compute_checksum(cell))
    return not cell.source or cell.get("id", "").startswith("cell-")
