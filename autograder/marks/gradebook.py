"""nbgrader's gradebook.db, with two tables of our own beside nbgrader's.

A hand-in's result and its grades are written in one transaction, so a killed run leaves no half.
Rows are written directly: nbgrader's objects recompute every total on each access.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import sqlalchemy as sql
from nbgrader import api, dbutil
from sqlalchemy.dialects.sqlite import insert

from autograder.handins.people import Roster
from autograder.judging.results import Result
from trainlab.errors import UserError
from trainlab.language import tr

FORMAT = "1"
COURSE_ID = "trainlab"

_OURS = sql.MetaData()
FACTS = sql.Table(
    "trainlab_fact",
    _OURS,
    sql.Column("name", sql.Text, primary_key=True),
    sql.Column("value", sql.Text),
)
RESULTS = sql.Table(
    "trainlab_result",
    _OURS,
    sql.Column("sheet", sql.Text, primary_key=True),
    sql.Column("student", sql.Text, primary_key=True),
    sql.Column("input", sql.Text),  # digest of the hand-in
    sql.Column("version", sql.Text),  # digest of the sheet and the limits
    sql.Column("moved_from", sql.Float),  # earlier points, until the change has been reported
    sql.Column("result", sql.Text),
)
STUDENTS, ASSIGNMENTS, NOTEBOOKS, CELLS, SUBMISSIONS, SUBMITTED, GRADES, COMMENTS = (
    api.Base.metadata.tables[name]
    for name in """student assignment notebook base_cell submitted_assignment submitted_notebook
    grade comment""".split()  # noqa: SIM905
)


@dataclass
class Mark:
    manual: float | None = None
    extra: float = 0.0
    open: bool = False  # nbgrader's needs_manual_grade


@dataclass
class Marking:
    """What people and the clock have added to a result. Keys are nbgrader's grade ids."""

    time: datetime | None = None
    extension: timedelta | None = None
    marks: dict[str, Mark] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)


class Gradebook:
    def __init__(self, path: Path) -> None:
        self.url = f"sqlite:///{path}"
        if not path.exists():
            _create(path)
        self.engine = sql.create_engine(self.url, connect_args={"timeout": 60})
        if not sql.inspect(self.engine).has_table(FACTS.name) or self.fact("format") != FORMAT:
            raise UserError(
                tr(
                    f"{path} stammt nicht von dieser Version von trainlab und bleibt unverändert.",
                    f"{path} is not from this version of trainlab, and is left unchanged.",
                )
            )

    def fact(self, name: str) -> str | None:
        with self.engine.connect() as db:
            value: str | None = db.scalar(sql.select(FACTS.c.value).filter_by(name=name))
        return value

    def set_fact(self, name: str, value: str) -> None:
        with self.engine.begin() as db:
            _upsert(db, FACTS, {"name": name}, value=value)

    def roster(self) -> Roster:
        roster = Roster(**json.loads(self.fact("roster") or "{}"))
        with self.engine.connect() as db:
            for student in db.scalars(sql.select(STUDENTS.c.id)):
                roster.names.setdefault(student, student)
        return roster

    def save_roster(self, roster: Roster) -> None:
        # The formgrader does not escape every name that it shows.
        harmless = str.maketrans("<>", "‹›")
        rows = [
            {"id": it, "last_name": name.translate(harmless)} for it, name in roster.names.items()
        ]
        with self.engine.begin() as db:
            _upsert(db, FACTS, {"name": "roster"}, value=json.dumps(vars(roster)))
            if rows:
                db.execute(insert(STUDENTS).on_conflict_do_nothing(), rows)

    def digests(self) -> dict[tuple[str, str], tuple[str, str]]:
        """(student, sheet) → (input, version)"""
        query = sql.select(*RESULTS.c["student", "sheet", "input", "version"])
        with self.engine.connect() as db:
            return {(row[0], row[1]): (row[2], row[3]) for row in db.execute(query)}

    def results(self, **where: str) -> Iterator[Result]:
        query = sql.select(RESULTS.c.result).filter_by(**where).order_by(RESULTS.c.student)
        with self.engine.connect() as db:
            yield from map(Result.from_json, db.scalars(query))

    def record(self, result: Result, input_digest: str, version: str) -> None:
        where = {"sheet": result.sheet, "student": result.student}
        with self.engine.begin() as db:
            row = db.execute(RESULTS.select().filter_by(**where)).first()
            earlier = Result.from_json(row.result) if row else None
            moved_from = row.moved_from if row else None
            if earlier and moved_from is None and earlier.points != result.points:
                moved_from = earlier.points
            values = {"input": input_digest, "version": version, "moved_from": moved_from}
            _upsert(db, RESULTS, where, result=result.to_json(), **values)
            if not result.reason:
                _write_grades(db, result, earlier)

    def moves(self) -> list[tuple[str, str, float]]:
        query = sql.select(*RESULTS.c["student", "sheet", "moved_from"])
        with self.engine.connect() as db:
            return [
                tuple(row) for row in db.execute(query.where(RESULTS.c.moved_from.is_not(None)))
            ]

    def forget_moves(self) -> None:
        with self.engine.begin() as db:
            db.execute(
                RESULTS.update().where(RESULTS.c.moved_from.is_not(None)).values(moved_from=None)
            )

    def set_times(self, sheet: str, times: dict[str, datetime]) -> None:
        with self.engine.begin() as db:
            assignment = db.scalar(sql.select(ASSIGNMENTS.c.id).filter_by(name=sheet))
            for student, time in times.items():
                which = SUBMISSIONS.update().filter_by(assignment_id=assignment, student_id=student)
                db.execute(which.values(timestamp=time))

    def deadline(self, sheet: str) -> datetime | None:
        with self.engine.connect() as db:
            due: datetime | None = db.scalar(
                sql.select(ASSIGNMENTS.c.duedate).filter_by(name=sheet)
            )
        return due

    def markings(self, sheet: str) -> dict[str, Marking]:
        submitted = SUBMITTED.join(SUBMISSIONS).join(ASSIGNMENTS)
        who = SUBMISSIONS.c.student_id
        with self.engine.connect() as db:

            def rows(source: Any, *columns: Any) -> Any:
                query = sql.select(who, *columns).select_from(source)
                return db.execute(query.where(ASSIGNMENTS.c.name == sheet))

            timing = SUBMISSIONS.c["timestamp", "extension"]
            found = {student: Marking(*rest) for student, *rest in rows(submitted, *timing)}
            graded = submitted.join(GRADES).join(CELLS, GRADES.c.cell_id == CELLS.c.id)
            scores = GRADES.c["manual_score", "extra_credit", "needs_manual_grade"]
            for student, cell, manual, extra, is_open in rows(graded, CELLS.c.name, *scores):
                found[student].marks[cell] = Mark(manual, extra or 0.0, is_open)
            commented = submitted.join(COMMENTS).join(CELLS, COMMENTS.c.cell_id == CELLS.c.id)
            for student, cell, text in rows(commented, CELLS.c.name, COMMENTS.c.manual_comment):
                if text:
                    found[student].comments[cell] = text
        return found

    def set_penalties(self, sheet: str, penalties: dict[str, float]) -> None:
        query = sql.select(SUBMISSIONS.c.student_id, *SUBMITTED.c["id", "late_submission_penalty"])
        query = query.select_from(SUBMITTED.join(SUBMISSIONS).join(ASSIGNMENTS))
        with self.engine.begin() as db:
            for student, notebook, old in db.execute(
                query.where(ASSIGNMENTS.c.name == sheet)
            ).all():
                if (new := penalties.get(student) or None) != old:
                    db.execute(
                        SUBMITTED.update()
                        .filter_by(id=notebook)
                        .values(late_submission_penalty=new)
                    )


def _create(path: Path) -> None:
    draft = path.with_suffix(".part")
    draft.unlink(missing_ok=True)
    # nbgrader would ask for its schema's version in a subprocess, which takes seconds.
    from alembic.migration import MigrationContext
    from alembic.script import ScriptDirectory

    url = f"sqlite:///{draft}"
    with sql.create_engine(url, poolclass=sql.NullPool).begin() as db:
        MigrationContext.configure(db).stamp(ScriptDirectory(dbutil.ALEMBIC_DIR), "head")
        _OURS.create_all(db)
        _upsert(db, FACTS, {"name": "format"}, value=FORMAT)
    api.Gradebook(url, COURSE_ID).close()  # adds its tables
    draft.replace(path)


def _write_grades(db: sql.Connection, result: Result, earlier: Result | None) -> None:
    """Manual scores and comments are never touched. They are reopened if the work has changed."""
    notebook, assignment = db.execute(
        sql.select(*NOTEBOOKS.c["id", "assignment_id"]).filter_by(name=result.sheet)
    ).one()
    db.execute(insert(STUDENTS).on_conflict_do_nothing(), {"id": result.student})
    submission = _row_id(db, SUBMISSIONS, assignment_id=assignment, student_id=result.student)
    submitted = _row_id(db, SUBMITTED, assignment_id=submission, notebook_id=notebook)
    now, before = _graded_parts(result), _graded_parts(earlier) if earlier else {}
    cells = db.execute(
        sql.select(*CELLS.c["id", "name", "type"]).filter_by(notebook_id=notebook)
    ).all()
    comments = [
        {"cell_id": c.id, "notebook_id": submitted} for c in cells if c.type == "SolutionCell"
    ]
    db.execute(insert(COMMENTS).on_conflict_do_nothing(), comments)
    same_file = earlier is not None and earlier.checksum == result.checksum
    grades = []
    for cell in cells:
        if cell.type == "GradeCell":
            score, work, doubts = now[cell.name]
            old_score, old_work, old_doubts = before.get(cell.name, (0, None, None))
            unchanged = (
                (same_file or work == old_work)
                and doubts == old_doubts
                and (score is None) == (old_score is None)
            )
            grades.append(
                {
                    "cell_id": cell.id,
                    "notebook_id": submitted,
                    "auto_score": score,
                    "needs_manual_grade": score is None or bool(doubts),
                    "unchanged": unchanged,
                }
            )
    db.execute(_SET_GRADE, grades)


_NEW = insert(GRADES).excluded
_SET_GRADE = insert(GRADES).on_conflict_do_update(
    index_elements=["cell_id", "notebook_id"],
    set_={
        "auto_score": _NEW.auto_score,
        "needs_manual_grade": sql.case(
            (sql.bindparam("unchanged", type_=sql.Boolean), GRADES.c.needs_manual_grade),
            else_=_NEW.needs_manual_grade | GRADES.c.manual_score.is_not(None),
        ),
    },
)


def _graded_parts(result: Result) -> dict[str, tuple[float | None, str, list[str]]]:
    """Grade id → automatic score, the student's work, and the doubts about it."""
    parts: dict[str, tuple[float | None, str, list[str]]] = {
        f"test_{task.name}": (task.verdict.points, task.code, result.doubts + task.doubts)
        for task in result.tasks
    }
    return parts | {name: (None if text else 0, text, []) for name, text in result.written.items()}


def _row_id(db: sql.Connection, table: sql.Table, **unique: str) -> str:
    db.execute(insert(table).on_conflict_do_nothing(), unique)
    return str(db.scalar(sql.select(table.c.id).filter_by(**unique)))


def _upsert(db: sql.Connection, table: sql.Table, key: dict[str, str], **values: object) -> None:
    db.execute(table.insert().prefix_with("OR REPLACE"), {**key, **values})
