"""A result, the manual marks, the weights and the deadline, put together."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from nbgrader.plugins import LateSubmissionPlugin
from traitlets.utils.importstring import import_item

from autograder.judging.results import Result
from autograder.marks.course import Course
from autograder.marks.gradebook import Mark, Marking
from trainlab.errors import UserError
from trainlab.language import both


@dataclass
class Part:
    """A task or a written question, weighted. `points` is None until someone has marked it."""

    name: str
    points: float | None
    max_points: float
    automatic: float | None = None  # None for a written question
    by_hand: bool = False
    comment: str = ""
    doubts: list[str] = field(default_factory=list)


@dataclass
class Standing:
    student: str
    name: str
    sheet: str
    status: str  # graded, needs_review, ungradable or missing
    max_automatic: float
    max_total: float
    result: Result | None = None  # in brief
    parts: list[Part] = field(default_factory=list)
    seconds_late: float = 0.0
    penalty: float = 0.0

    @property
    def automatic(self) -> float | None:
        return _sum([part.automatic or 0 for part in self.parts]) if self.parts else None

    @property
    def so_far(self) -> float:
        return _sum([*(part.points or 0 for part in self.parts), -self.penalty])

    @property
    def total(self) -> float | None:
        """The final mark. There is none while anything waits for a human."""
        done = self.status == "graded" and all(part.points is not None for part in self.parts)
        return self.so_far if done else None

    @property
    def reasons(self) -> list[str]:
        doubts = [doubt for part in self.parts for doubt in part.doubts]
        return list(
            filter(None, [self.result.reason if self.result else "", *dict.fromkeys(doubts)])
        )


def standings(course: Course, sheet: str) -> list[Standing]:
    """One for every student of the course. Also brings the gradebook's penalties up to date."""
    gradebook = course.gradebook
    results = {result.student: result.brief() for result in gradebook.results(sheet=sheet)}
    names = gradebook.roster().names
    if sheet not in course.sheets:
        return [
            Standing(it, names.get(it, it), sheet, "ungradable", 0, 0, result)
            for it, result in results.items()
            if result.reason
        ]
    released, weights = course.edition(sheet), course.settings.sheets[sheet].points
    tasks = {task.name: task.key.points for task in released.tasks}
    max_automatic = _sum([weights.get(name, points) for name, points in tasks.items()])
    max_total = max_automatic + _sum([weights.get(*it) for it in released.written.items()])
    markings, deadline = gradebook.markings(sheet), gradebook.deadline(sheet)
    _share_team_marks(results, markings)
    plugin = _late_plugin(course.settings.late_penalty)
    found = []
    for student in sorted(names.keys() | results.keys()):
        result = results.get(student)
        status = "missing" if result is None else "ungradable" if result.reason else "graded"
        standing = Standing(
            student, names.get(student, student), sheet, status, max_automatic, max_total, result
        )
        if result and not result.reason:
            marking = markings.get(student, Marking())
            standing.parts = _parts(result, marking, tasks | released.written, weights)
            if any(part.doubts for part in standing.parts):
                standing.status = "needs_review"
            if deadline and marking.time:
                late = marking.time - deadline - (marking.extension or timedelta())
                standing.seconds_late = max(0, late.total_seconds())
            if standing.seconds_late:
                penalty = plugin.late_submission_penalty(
                    student, standing.so_far, standing.seconds_late
                )
                standing.penalty = min(max(penalty or 0, 0), standing.so_far)
        found.append(standing)
    gradebook.set_penalties(sheet, {standing.student: standing.penalty for standing in found})
    return found


def _parts(
    result: Result, marking: Marking, maxima: dict[str, float], weights: dict[str, float]
) -> list[Part]:
    tasks = {task.name: task for task in result.tasks}
    parts = []
    for name, maximum in maxima.items():
        task = tasks.get(name)
        mark = marking.marks.get(f"test_{name}" if task else name, Mark(open=True))
        factor = weights.get(name, maximum) / maximum if maximum else 0
        automatic = task.verdict.points if task else None if result.written.get(name) else 0
        score = automatic if mark.manual is None else mark.manual
        part = Part(name, None, maximum * factor, by_hand=mark.manual is not None)
        part.comment = marking.comments.get(name, "")
        if task:
            part.automatic = task.verdict.points * factor
        if not factor:
            part.points = 0
        elif score is not None:
            part.points = round((score + mark.extra) * factor, 2)
            if mark.open:
                part.doubts = (result.doubts + task.doubts if task else []) or [_changed(name)]
            elif not 0 <= score <= maximum:
                part.doubts = [_out_of_range(name)]
        parts.append(part)
    return parts


def _share_team_marks(results: dict[str, Result], markings: dict[str, Marking]) -> None:
    """A team's notebook is marked once: a member without a manual mark takes a teammate's."""
    teams = defaultdict(list)
    for student, result in results.items():
        if result.team and student in markings:
            teams[result.team, result.checksum].append(markings[student])
    for members in teams.values():
        given = {
            cell: mark
            for member in members
            for cell, mark in member.marks.items()
            if not mark.open and mark.manual is not None
        }
        comments = {cell: text for member in members for cell, text in member.comments.items()}
        for member in members:
            own = {cell: mark for cell, mark in member.marks.items() if mark.manual is not None}
            member.marks |= given | own
            member.comments = comments | member.comments


def _late_plugin(name: str) -> Any:
    if "." not in name:
        return LateSubmissionPlugin(penalty_method=name)
    try:
        return import_item(name)()
    except ImportError as error:
        raise UserError(f"grading.toml: late_penalty: {error}") from error


def _changed(name: str) -> str:
    return both(
        f"{name} hat sich geändert, seit es von Hand bewertet wurde.",
        f"{name} has changed since it was marked by hand.",
    )


def _out_of_range(name: str) -> str:
    return both(
        f"Die Punkte von Hand für {name} liegen außerhalb des möglichen Bereichs.",
        f"The manual points for {name} are outside the possible range.",
    )


def _sum(values: list[float]) -> float:
    return round(float(sum(values)), 2)
