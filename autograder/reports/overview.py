"""The instructor's class page, and the summary at the end of a run."""

import re
from array import array
from collections import Counter
from collections.abc import Iterator
from typing import Any

from autograder.marks import tables
from autograder.marks.course import Course
from autograder.marks.totals import Standing
from autograder.reports import similarity
from autograder.reports.rendering import render
from trainlab import syntax
from trainlab.language import number, pick, tr

_LISTED = 25


def class_page(course: Course, sheets: dict[str, list[Standing]]) -> str:
    everyone = [standing for standings in sheets.values() for standing in standings]
    return render(
        "class.html",
        title=tr("Kursübersicht", "Class overview"),
        sheets=[_section(course, name, standings) for name, standings in sheets.items()],
        semester=tables.semester(everyone, course.settings.pass_threshold),
        threshold=course.settings.pass_threshold,
    )


def summary(sheets: dict[str, list[Standing]], moves: list[tuple[str, str, float]]) -> str:
    lines = []
    for name, standings in sheets.items():
        lines.append(f"{name}: {_counts(standings)}")
        attention = [it for it in standings if it.reasons]
        lines += [
            f"  {it.student} ({it.status}): {' '.join(map(pick, it.reasons))}"
            for it in attention[:_LISTED]
        ]
        if attention[_LISTED:]:
            lines.append(
                tr("  … alle weiteren stehen in class.html", "  … class.html lists the rest")
            )
        now = {it.student: it.result.points for it in standings if it.result}
        moved = tr("Punkte geändert", "points moved")
        lines += [
            f"  {student}: {moved} {number(old)} -> {number(now[student])}"
            for student, sheet, old in moves
            if sheet == name and student in now
        ]
    # A file's name must not steer the terminal.
    return "\n".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", line) for line in lines)


def _counts(standings: list[Standing]) -> str:
    counts = Counter(standing.status for standing in standings)
    unmarked = sum(any(part.points is None for part in it.parts) for it in standings)
    labels = [
        (counts["graded"], tr("bewertet", "graded")),
        (counts["needs_review"], tr("zu prüfen", "to review")),
        (counts["ungradable"], tr("nicht bewertbar", "ungradable")),
        (counts["missing"], tr("nicht abgegeben", "missing")),
        (sum(it.seconds_late > 0 for it in standings), tr("verspätet", "late")),
        (unmarked, tr("mit unbewerteter schriftlicher Antwort", "with a written answer to mark")),
    ]
    return ", ".join(f"{count} {label}" for count, label in labels if count)


def _section(course: Course, name: str, standings: list[Standing]) -> dict[str, Any]:
    section: dict[str, Any] = {
        "title": name,
        "counts": _counts(standings),
        "attention": [it for it in standings if it.reasons],
        "repaired": [
            it for it in standings if it.result and (it.result.notes or it.result.repairs)
        ],
        **{empty: [] for empty in ("hardest", "mistakes", "alike")},
    }
    results = [it.result for it in standings if it.result and it.parts]
    if not results:
        return section
    tasks = {task.name: task for task in course.source(name).tasks}
    earned: Counter[str] = Counter()
    mistakes: Counter[tuple[str, int]] = Counter()
    tenths = [0] * 10
    for result in results:
        maximum = sum(task.verdict.max_points for task in result.tasks)
        tenths[min(9, int(10 * result.points / maximum))] += 1
        for task in result.tasks:
            earned.update({task.name: task.verdict.points / task.verdict.max_points})
            if task.verdict.mistake is not None:
                mistakes[task.name, task.verdict.mistake] += 1
    return section | {
        "title": course.edition(name, tr("de", "en")).title,
        "tenths": tenths,
        "hardest": sorted(
            (earned[it] / len(results), pick(task.title)) for it, task in tasks.items()
        ),
        "mistakes": [
            (count, pick(tasks[task].title), pick(tasks[task].mistakes[index].hint))
            for (task, index), count in mistakes.most_common(10)
        ],
        "alike": list(_near_copies(course, name, standings)),
    }


def _near_copies(course: Course, name: str, standings: list[Standing]) -> Iterator[list[str]]:
    given = similarity.shingles(
        n for t in course.edition(name).tasks for n in syntax.parse(t.stub).body
    )
    reference = [n for task in course.source(name).tasks for n in syntax.parse(task.reference).body]
    work = {tr("(Musterlösung)", "(reference)"): array("I", similarity.shingles(reference) - given)}
    for it in standings:
        if it.result:
            who = f"Team {it.result.team}" if it.result.team else it.student
            work[who] = array("I", set(it.result.shingles) - given)
    yield from similarity.groups(work)
