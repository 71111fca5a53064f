"""Write the tables and pages that follow from the gradebook."""

from dataclasses import astuple

from autograder.handins import intake
from autograder.marks import tables
from autograder.marks.course import Course
from autograder.marks.totals import Standing, standings
from autograder.reports import feedback, overview
from trainlab import files


def write_reports(course: Course) -> dict[str, list[Standing]]:
    names = sorted({sheet for _, sheet in course.gradebook.digests()})
    sheets = {name: standings(course, name) for name in names}
    # A file of no known sheet stops mattering once that student has handed in something readable.
    readable = {it.student for found in sheets.values() for it in found if it.parts}
    if unknown := [it for it in sheets.pop(intake.UNKNOWN_SHEET, []) if it.student not in readable]:
        sheets[intake.UNKNOWN_SHEET] = unknown
    everyone = [standing for found in sheets.values() for standing in found]
    for standing in everyone:
        if standing.result:
            folder = course.folder("feedback", standing.student, standing.sheet)
            files.write(folder / f"{standing.sheet}.html", feedback.page(course, standing))
            _copy_exchange_files(course, standing)
    files.write(course.out / "grades.csv", tables.grades(everyone))
    semester = tables.semester(everyone, course.settings.pass_threshold)
    header = ["student", "name", "points", "max_points", "verdict"]
    files.write(course.out / "semester.csv", tables.as_csv(header, map(astuple, semester)))
    files.write(course.out / "class.html", overview.class_page(course, sheets))
    return sheets


def _copy_exchange_files(course: Course, standing: Standing) -> None:
    """`nbgrader release_feedback` finds the student's submission by these."""
    where = standing.student, standing.sheet
    for name in ("timestamp.txt", "submission_secret.txt"):
        source = course.folder("submitted", *where) / name
        if source.is_file() and not source.is_symlink():
            for step in ("autograded", "feedback"):
                files.write(course.folder(step, *where) / name, source.read_bytes())
