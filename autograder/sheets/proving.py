"""Prove that a task's checks are fair, and that they can fail."""

from autograder.judging import wording
from autograder.judging.judge import judge
from autograder.judging.records import Key
from autograder.running.steps import Run
from autograder.sheets import keys
from autograder.sheets.source import Sheet, Task
from trainlab.errors import UserError
from trainlab.language import tr


def faults(run: Run, sheet: Sheet, task: Task, key: Key) -> list[str]:
    """Where the task's checks are unfair or too lenient under this key's seed."""
    found = []
    right = [task.reference, *(variant.code for variant in task.alternatives)]
    for index, outcome in enumerate(keys.observe_answers(run, sheet, task, right, key.seed)):
        if key.rules[0].kind == "score" and not outcome.observations[0].error:
            continue  # A valid set-up. What it scores is measured by training it.
        if (verdict := judge(key, outcome.observations)).status != "passed":
            who = tr("die Referenz", "the reference")
            if index:
                who = tr(f"Alternative {index}", f"alternative {index}")
            fault = tr(f"{who} verfehlt Punkte", f"{who} misses points")
            found.append(f"{fault}:\n{wording.as_text(verdict)}")
    # Run again: a mistake whose record is down to chance would never get its hint.
    wrong = [variant.code for variant in task.mistakes]
    for index, outcome in enumerate(keys.observe_answers(run, sheet, task, wrong, key.seed)):
        verdict = judge(key, outcome.observations)
        who = tr(f"Fehler {index + 1}", f"mistake {index + 1}")
        if verdict.status == "passed":
            found.append(tr(f"{who} besteht", f"{who} passes"))
        elif verdict.mistake is None:
            found.append(tr(f"{who} erhält keinen Hinweis", f"{who} gets no hint"))
        elif verdict.mistake != index:
            hint = verdict.mistake + 1
            found.append(tr(f"{who} erhält Hinweis {hint}", f"{who} gets hint {hint}"))
    empty = [keys.stub(task.reference), *keys.trivial_answers(task)]
    outcomes = keys.observe_answers(run, sheet, task, empty, key.seed)
    for code, outcome in zip(empty, outcomes, strict=True):
        if judge(key, outcome.observations).points:
            fault = tr(
                "diese Vorlage oder triviale Antwort erhält Punkte",
                "this stub or trivial answer earns points",
            )
            found.append(f"{fault}:\n{code}")
    return found


def proven_key(run: Run, sheet: Sheet, task: Task) -> Key:
    key = keys.public_key(run, sheet, task)
    if found := faults(run, sheet, task, key):
        raise UserError("\n".join(f"{sheet.name}/{task.name}: {fault}" for fault in found))
    return key
