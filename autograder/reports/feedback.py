"""A student's page."""

from autograder.marks.course import Course
from autograder.marks.totals import Standing
from autograder.reports.rendering import render
from autograder.sheets.source import Sheet, worked
from trainlab import editions
from trainlab.language import speaking, tr


def page(course: Course, standing: Standing) -> str:
    (result,) = course.gradebook.results(student=standing.student, sheet=standing.sheet)
    with speaking(result.language):
        title, titles, solutions = result.sheet, {}, {}
        if result.sheet in course.sheets:
            sheet = course.edition(result.sheet, result.language)
            title, titles = sheet.title, {task.name: task.title for task in sheet.tasks}
            titles |= dict.fromkeys(sheet.written, tr("Schriftliche Frage", "Written question"))
            # Expected values would let a second hand-in replay them, so they wait for this too.
            if course.settings.sheets[result.sheet].show_solutions:
                solutions = _solutions(course.source(result.sheet), sheet.language)
        return render(
            "feedback.html",
            title=title,
            standing=standing,
            result=result,
            titles=titles,
            tasks={task.name: task for task in result.tasks},
            solutions=solutions,
        )


def _solutions(sheet: Sheet, language: str) -> dict[str, str]:
    cells = editions.edition(sheet.source, language).cells
    answers = {it.metadata.answer: worked(it.source) for it in cells if "answer" in it.metadata}
    written = {it.metadata.written: it.source for it in cells if "written" in it.metadata}
    return answers | {name: text.replace("**", "") for name, text in written.items()}
