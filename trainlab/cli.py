"""The command line. Each command imports what it needs, so that help and errors come at once."""

import argparse
import io
import sys
from importlib.util import find_spec
from pathlib import Path

from trainlab import workspace
from trainlab.arguments import parse
from trainlab.errors import UserError
from trainlab.language import tr


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a legacy code page lacks some characters
    arguments = parse(sys.argv[1:])
    # nbformat would import this optional checker of IRIs, which compiles grammars for two seconds.
    sys.modules["rfc3987_syntax"] = None  # type: ignore[assignment]
    commands = {run.__name__: run for run in (start, check, book, release, grade)}
    try:
        sys.exit(commands[arguments.command](arguments))
    except (UserError, OSError) as error:
        print(f"trainlab: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)


def start(arguments: argparse.Namespace) -> int:
    if arguments.fresh:
        print(workspace.fresh_copy(arguments.folder, arguments.fresh))
        return 0
    from trainlab import serving

    welcome = workspace.fill(arguments.folder)
    for sheet in workspace.outdated(arguments.folder):
        print(workspace.update_advice(sheet))
    return serving.serve(welcome, open_browser=not arguments.no_browser)


def check(arguments: argparse.Namespace) -> int:
    from autograder.checking import check_notebooks

    default = workspace.default() if workspace.default().is_dir() else Path()
    return 0 if check_notebooks(arguments.paths or [default], arguments.json) else 1


def book(arguments: argparse.Namespace) -> int:
    _require("jupyter_book", extra="book")
    from trainlab.publishing import site

    if not Path("_toc.yml").exists():
        raise UserError(tr("Dieser Befehl läuft im Kursordner.", "Run this in the course folder."))
    if arguments.update is not None:
        site.update(Path.cwd(), arguments.update)
        return 0
    print(site.build(Path.cwd()) / "index.html")
    if arguments.pdf:
        from trainlab.publishing import pdf

        print(*pdf.print_books(Path.cwd()), sep="\n")
    return 0


def release(arguments: argparse.Namespace) -> int:
    _require("nbgrader", extra="instructor")
    from autograder.sheets import release as releasing

    names = releasing.release(Path.cwd(), arguments.sheets, arguments.check, arguments.solved)
    print(tr("Geprüft und aktuell:", "Proven and up to date:"), ", ".join(names))
    return 0


def grade(arguments: argparse.Namespace) -> int:
    _require("nbgrader", extra="instructor")
    from autograder.running.engine import cores, start_engine

    # Started first: it loads TensorFlow while this process loads nbgrader and reads the files.
    with start_engine(
        not arguments.no_sandbox, Path.cwd(), arguments.out, arguments.handins
    ) as engine:
        from autograder import grading
        from autograder.marks.course import Course

        course = Course(Path.cwd(), arguments.out)
        jobs = arguments.jobs or cores()
        request = grading.Request(arguments.handins, jobs, arguments.worksheet, arguments.sheet)
        grading.grade(course, engine, request)
    return 0


def _require(module: str, extra: str) -> None:
    if not find_spec(module):
        command = f'pip install ".[{extra}]"'
        raise UserError(
            tr(
                f"{module} fehlt. Führen Sie im Kursordner aus: {command}",
                f"{module} is missing. In the course folder, run: {command}",
            )
        )
