"""`trainlab check`: whole sheets, run from the top as the grader will, on the public seed."""

import json
import textwrap
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from autograder.assessing import assess
from autograder.handins import documents
from autograder.handins.archives import Entry, Unreadable
from autograder.handins.rebuilding import Rebuilt, rebuild
from autograder.judging import wording
from autograder.judging.results import Result
from autograder.running import sandbox
from autograder.running.engine import Engine, cores
from autograder.sheets.keyrings import PublicKeyring
from autograder.sheets.released import Catalogue, Released, catalogue
from trainlab import workspace
from trainlab.contents import course_folder, in_book_order
from trainlab.errors import UserError
from trainlab.language import current, pick, speaking, tr


def check_notebooks(paths: list[Path], as_json: bool) -> bool:
    """Whether every sheet has all its automatic points."""
    sheets = catalogue(course_folder() / "exercises")
    found = {path: _read(path, sheets) for path in paths if not path.is_dir()}
    for folder in filter(Path.is_dir, paths):
        found |= _in_folder(folder, sheets)
    with Engine(sandboxed=not sandbox.obstacle()) as engine, ThreadPoolExecutor(cores()) as pool:
        keyring = PublicKeyring(engine.run)
        results = dict(
            zip(found, pool.map(lambda it: assess("", it, keyring), found.values()), strict=True)
        )
    if as_json:
        print(json.dumps([_plain(path, result) for path, result in results.items()], indent=2))
    else:
        for sheet in (it.sheet for it in found.values()):
            if sheets.get(sheet.name, {}).get(sheet.language, sheet) is not sheet:
                print(workspace.update_advice(sheet.name))
        _print(results, details=not any(path.is_dir() for path in paths))
    return all(task.verdict.status == "passed" for it in results.values() for task in it.tasks)


def _in_folder(folder: Path, sheets: Catalogue) -> dict[Path, Rebuilt]:
    """Every copy of a sheet that was worked on, and one copy of each other sheet."""
    copies: dict[str, dict[Path, Rebuilt]] = defaultdict(dict)
    for path in sorted(folder.rglob("*.ipynb")):
        if not any(part.startswith((".", "_")) for part in path.relative_to(folder).parts):
            try:
                rebuilt = _read(path, sheets)
                copies[rebuilt.sheet.name][path] = rebuilt
            except UserError:
                if path.stem in sheets and path.parent.name == path.stem:
                    raise
    if not copies:
        raise UserError(tr(f"In {folder} liegt kein Übungsblatt.", f"{folder} holds no sheet."))
    found: dict[Path, Rebuilt] = {}
    for name in in_book_order(set(copies)):
        own = {path: it for path, it in copies[name].items() if not it.is_model} or copies[name]
        blank = min(own, key=lambda path: own[path].sheet.language != current())
        found |= {path: it for path, it in own.items() if it.work} or {blank: own[blank]}
    return found


def _read(path: Path, sheets: Catalogue) -> Rebuilt:
    try:
        document = documents.parse(Entry((path.name,), path.stat().st_size, path.read_bytes).read())
        # An instructor's own or changed sheet carries all that is needed to check it.
        with suppress(KeyError, ValueError, TypeError, IndexError, SyntaxError):
            own = Released(path)
            known = sheets.get(own.name, {}).get(own.language)
            if (not known or known.digest != own.digest) and all(task.key for task in own.tasks):
                return rebuild(document, {own.language: own})
        return rebuild(document, sheets[documents.identify(document, sheets)])
    except Unreadable as error:
        raise UserError(f"{path}: {pick(str(error))}") from error


def _maximum(result: Result) -> float:
    return sum(task.verdict.max_points for task in result.tasks)


def _plain(path: Path, result: Result) -> dict[str, object]:
    return {
        "notebook": str(path),
        "sheet": result.sheet,
        "points": result.points,
        "max_points": _maximum(result),
        "notes": list(map(pick, result.repairs)),
        "tasks": [
            {"name": task.name, "points": task.verdict.points, **asdict(task.verdict)}
            | {"doubts": list(map(pick, task.doubts))}
            for task in result.tasks
        ],
    }


def _print(results: dict[Path, Result], details: bool) -> None:
    for path, result in results.items():
        # A sheet's titles and hints are in its own language, so its whole report is.
        with speaking(result.language):
            _print_sheet(path, result, details)
    still_open = (
        f"{tr('Als Nächstes', 'Next')}: {task.title} ({path})"
        for path, result in results.items()
        for task in result.tasks
        if task.verdict.status != "passed"
    )
    print(
        next(still_open, tr("Alle automatischen Punkte erreicht.", "All automatic points earned."))
    )


def _print_sheet(path: Path, result: Result, details: bool) -> None:
    print(f"{path}: {wording.points_text(result.points, _maximum(result))}")
    for task in result.tasks:
        verdict = task.verdict
        if details:
            print(f"  {task.title}: {wording.points_text(verdict.points, verdict.max_points)}")
        for text in [wording.as_text(verdict) if details else "", *map(pick, task.doubts)]:
            if text:
                print(textwrap.indent(text, "      "))
    for repair in result.repairs if details else []:
        print(f"  {pick(repair)}")
