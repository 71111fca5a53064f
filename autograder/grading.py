"""`trainlab grade`: a whole delivery, from the download to the files for upload."""

import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from filelock import Timeout
from tqdm import tqdm

from autograder.grader import Grader, input_digest, stored_hand_in
from autograder.handins import archives, intake, lms, people, times
from autograder.handins.intake import HandIn, Sender
from autograder.handins.worksheet import read_worksheet
from autograder.marks import uploads
from autograder.marks.course import Course
from autograder.reports import overview
from autograder.reports.writing import write_reports
from autograder.running.engine import Engine
from trainlab import files
from trainlab.errors import UserError
from trainlab.language import both, tr


@dataclass
class Request:
    path: Path
    jobs: int
    worksheet: Path | None = None
    sheet: str = ""  # grade this sheet only


def grade(course: Course, engine: Engine, request: Request) -> None:
    path = request.path
    if request.sheet and request.sheet not in course.sheets:
        names = ", ".join(course.sheets)
        raise UserError(tr(f"Es gibt diese Blätter: {names}", f"These are the sheets: {names}"))
    delivery = lms.recognise(archives.entries(path), is_zip=not path.is_dir())
    if not delivery.bundles:
        raise UserError(
            tr(
                f"In {path} liegen keine Abgaben. Erwartet wird ein Ordner je Person oder ein "
                "Download aus Moodle, ILIAS oder Canvas.",
                f"{path} holds no hand-ins. Expected a folder per student, or a download from "
                "Moodle, ILIAS or Canvas.",
            )
        )
    course.gradebook  # noqa: B018  (creates the folder)
    try:
        course.lock.acquire(timeout=0)
    except Timeout:
        print(tr("Warte auf einen anderen Lauf …", "Waiting for another run …"), flush=True)
        course.lock.acquire()
    try:
        _grade_delivery(course, engine, request, delivery)
    finally:
        course.lock.release()


def _grade_delivery(
    course: Course, engine: Engine, request: Request, delivery: lms.Delivery
) -> None:
    path, jobs, worksheet_path = request.path, request.jobs, request.worksheet
    settings, system, gradebook = course.settings, delivery.system, course.gradebook
    worksheet = read_worksheet(worksheet_path, system, settings.columns) if worksheet_path else None
    surveys = {id(it.files): intake.survey(it.files, course.sheets) for it in delivery.bundles}
    is_lms = system != "folder"
    main = request.sheet or intake.main_sheet(list(surveys.values()), must_be_clear=is_lms)
    only_main = is_lms or bool(request.sheet)
    timed = False
    if is_lms and main in course.sheets:
        course.register(main)
        timed = gradebook.deadline(main) is not None
        if worksheet:
            uploads.prepare(worksheet, system, main, settings.sheets[main].column)
    roster = gradebook.roster()
    senders = people.senders(delivery, worksheet, roster, settings.time_zone if timed else None)
    hand_ins = [
        hand_in
        for sender in senders
        for hand_in in intake.hand_ins(
            sender, surveys.get(id(sender.files), intake.Survey()), course.sheets, main, only_main
        )
    ]
    by_student = {sender.student: sender for sender in senders}
    arrivals: dict[str, dict[str, datetime]] = defaultdict(dict)
    for hand_in in hand_ins:
        sender = by_student[hand_in.student]
        if time := _arrival(course, sender, hand_in, trust_file=not is_lms and path.is_dir()):
            arrivals[hand_in.sheet][hand_in.student] = time
    gradebook.save_roster(roster)
    count = _grade_changed(Grader(course, engine), _with_corrections(course, hand_ins), jobs, path)
    for sheet, by_sender in arrivals.items():
        gradebook.set_times(sheet, by_sender)

    sheets = write_reports(course)
    print(tr(f"Neu bewertet: {count}", f"Newly graded: {count}"))
    print(overview.summary(sheets, gradebook.moves()))
    for stray in delivery.strays[:10]:
        print(tr(f"Niemandem zugeordnet: {stray!r}", f"Belongs to nobody: {stray!r}"))
    print(
        tr("Ergebnisse", "Results") + f": {course.out / 'grades.csv'}, {course.out / 'class.html'}"
    )
    if is_lms and main in sheets and main in course.sheets:
        folder = uploads.write(course, delivery, worksheet, senders, sheets[main])
        print(
            tr(
                f"Zum Hochladen (nur Endgültiges): {folder}",
                f"To upload (final marks only): {folder}",
            )
        )
    if system == "moodle" and not worksheet:
        print(
            tr(
                "Für Abgabezeiten, Teams und die Dateien zum Hochladen fehlt --worksheet.",
                "Submission times, teams and the files to upload need --worksheet.",
            )
        )
    gradebook.forget_moves()


def _grade_changed(grader: Grader, hand_ins: list[HandIn], jobs: int, origin: Path) -> int:
    course = grader.course
    stored = course.gradebook.digests()
    versions = {sheet: course.version(sheet) for sheet in [*course.sheets, intake.UNKNOWN_SHEET]}
    delivered = {(it.student, it.sheet): it for it in hand_ins}
    waiting = [
        it
        for key, it in delivered.items()
        if stored.get(key) != (input_digest(it), versions[it.sheet])
    ]
    if not origin.resolve().is_relative_to(course.out / "submitted"):
        for it in waiting:
            if it.file:
                folder = course.folder("submitted", it.student, it.sheet)
                files.write(folder / f"{it.sheet}.ipynb", it.file.read())
    for (student, sheet), (_, version) in stored.items():
        if (
            (student, sheet) not in delivered
            and sheet in course.sheets
            and version != versions[sheet]
        ):
            (result,) = course.gradebook.results(student=student, sheet=sheet)
            waiting.append(stored_hand_in(course, result))
    for sheet in {sheet for _, sheet in [*stored, *delivered]} & course.sheets.keys():
        course.source(sheet)  # refuses a source that has changed since its release
        course.register(sheet)
    pool = ThreadPoolExecutor(jobs)
    try:
        for sheet in {hand_in.sheet for hand_in in waiting if hand_in.file}:
            list(pool.map(grader.keyring(sheet).key, course.edition(sheet).tasks))
        futures = [pool.submit(lambda it: bool(grader.grade(it)), hand_in) for hand_in in waiting]
        bar = tqdm(
            as_completed(futures), total=len(futures), unit="", file=sys.stderr, disable=None
        )
        for future in bar:
            future.result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    return len(waiting)


def _with_corrections(course: Course, hand_ins: list[HandIn]) -> list[HandIn]:
    """A notebook that the instructor puts in corrections/<student>/ wins over any delivery."""
    folder = course.out / "corrections"
    chosen = {(hand_in.student, hand_in.sheet): hand_in for hand_in in hand_ins}
    known = course.gradebook.roster().names
    for bundle in lms.plain_folder(archives.entries(folder)).bundles if folder.is_dir() else []:
        found = intake.survey(bundle.files, course.sheets)
        if bundle.name not in known or found.unreadable or not found.notebooks:
            raise UserError(
                tr(
                    f"{folder / bundle.name}: Der Ordner muss wie eine Person in grades.csv heißen "
                    "und ein lesbares Übungsblatt enthalten.",
                    f"{folder / bundle.name}: the folder must be named like a student in "
                    "grades.csv and hold a readable sheet.",
                )
            )
        sender = Sender(bundle.name, bundle.files)
        for hand_in in intake.hand_ins(sender, found, course.sheets, "", only_main=False):
            chosen[hand_in.student, hand_in.sheet] = hand_in
    return list(chosen.values())


def _arrival(course: Course, sender: Sender, hand_in: HandIn, trust_file: bool) -> datetime | None:
    """The exchange writes <student>/<sheet>/timestamp.txt. An upload's own is not believed."""
    if sender.late and (deadline := course.gradebook.deadline(hand_in.sheet)):
        return deadline + timedelta(seconds=1)  # ILIAS and Canvas say that, but not when
    for file in sender.files if trust_file else []:
        if file.parts == (hand_in.sheet, "timestamp.txt"):
            try:
                return times.from_timestamp_file(file.read().decode("utf-8-sig"))
            except (ValueError, OverflowError, OSError, archives.Unreadable):
                hand_in.doubts.append(
                    both("timestamp.txt ist nicht lesbar.", "timestamp.txt cannot be read.")
                )
    return sender.time
