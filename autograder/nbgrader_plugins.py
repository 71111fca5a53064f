"""What nbgrader_config.py plugs in, so that nbgrader's commands use the same judge and totals."""

import weakref
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbgrader.plugins import ExportPlugin

from autograder.grader import Grader, stored_hand_in
from autograder.handins import intake
from autograder.handins.archives import Entry
from autograder.marks import tables
from autograder.marks.course import Course
from autograder.marks.gradebook import COURSE_ID
from autograder.marks.totals import Standing, standings
from autograder.reports import feedback
from autograder.running.engine import start_engine
from trainlab import files
from trainlab.errors import UserError
from trainlab.language import pick


def configure(config: Any, root: Path, out: Path, sandbox: bool = True) -> None:
    course = Course(root, out)
    for name in course.sheets:
        course.register(name)
    config.CourseDirectory.root = str(course.out)
    config.CourseDirectory.course_id = COURSE_ID
    config.Trainlab.course = str(course.root)
    config.Trainlab.sandbox = sandbox
    # source/ already is what students get. nbgrader would blank the given function heads too.
    config.GenerateAssignment.preprocessors = []
    # An exporter, unlike a preprocessor, sees the file before nbgrader tries to parse it.
    config.Autograde.exporter_class = f"{__name__}.Judge"
    config.Autograde.sanitize_preprocessors = []
    config.Autograde.autograde_preprocessors = []
    config.GenerateFeedback.exporter_class = f"{__name__}.Feedback"
    config.GenerateFeedback.preprocessors = []
    config.ExportApp.plugin_class = f"{__name__}.Export"


def _course(config: Any) -> Course:
    return Course(Path(config.Trainlab.course), Path(config.CourseDirectory.root))


class Judge(NotebookExporter):
    @cached_property
    def grader(self) -> Grader:
        engine = start_engine(self.config.Trainlab.sandbox, self.config.Trainlab.course)
        weakref.finalize(self, engine.close)
        return Grader(_course(self.config), engine)

    def from_filename(self, filename: str, resources: Any = None, **_: Any) -> tuple[Any, Any]:
        student, sheet = resources["nbgrader"]["student"], resources["nbgrader"]["assignment"]
        course = self.grader.course
        marking_copy = course.folder("autograded", student, sheet) / f"{sheet}.ipynb"
        # nbgrader makes a second pass, over what the first one wrote.
        if Path(filename).resolve() != marking_copy:
            with course.lock:
                result = self.grader.grade(_hand_in(course, student, sheet, Path(filename)))
                if result.reason:
                    raise UserError(pick(result.reason))
                standings(course, sheet)  # assigns the late penalty
        return marking_copy.read_text("utf-8"), resources | {"output_extension": ".ipynb"}


class Feedback(NotebookExporter):
    file_extension = ".html"

    @cached_property
    def course(self) -> Course:
        return _course(self.config)

    @cached_property
    def known(self) -> dict[str, dict[str, Standing]]:
        return {}

    def from_filename(self, filename: str, resources: Any = None, **_: Any) -> tuple[Any, Any]:
        student, sheet = resources["nbgrader"]["student"], resources["nbgrader"]["assignment"]
        if sheet not in self.known:
            self.known[sheet] = {it.student: it for it in standings(self.course, sheet)}
        page = feedback.page(self.course, self.known[sheet][student])
        return page, resources | {"output_extension": ".html"}


class Export(ExportPlugin):  # type: ignore[misc]
    """The columns of grades.csv. nbgrader's own export writes 0 for whatever is missing."""

    def export(self, gradebook: Any) -> None:
        course = _course(self.config)
        graded = sorted({sheet for _, sheet in course.gradebook.digests()})
        rows = [
            standing
            for sheet in graded
            if not self.assignment or sheet in self.assignment
            for standing in standings(course, sheet)
            if not self.student or standing.student in self.student
        ]
        files.write(Path(self.to or "grades.csv").resolve(), tables.grades(rows))


def _hand_in(course: Course, student: str, sheet: str, path: Path) -> intake.HandIn:
    load = bytes if path.is_symlink() else path.read_bytes
    sender = intake.Sender(student, [Entry((path.name,), path.lstat().st_size, load)])
    found = intake.survey(sender.files, course.sheets)
    (hand_in,) = intake.hand_ins(sender, found, course.sheets, sheet, only_main=True)
    # What `trainlab grade` found out about the other files and the team still holds.
    for earlier in list(course.gradebook.results(student=student, sheet=sheet)):
        if earlier.checksum == hand_in.checksum:
            return replace(stored_hand_in(course, earlier), file=hand_in.file)
    return hand_in
