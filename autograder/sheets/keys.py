"""Answer keys: what a task's test observes on the reference and on the known mistakes."""

import ast
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from autograder.judging.comparing import difference
from autograder.judging.records import Key, Mistake, Observation
from autograder.running.steps import Outcome, Run, Step
from autograder.sheets.source import SOLUTION, Sheet, Task
from trainlab import syntax
from trainlab.language import pick, tr

PUBLIC_SEED = 2027
_PROBE_SEEDS = (1, 2, 3)


def stub(code: str) -> str:
    note = tr("Ihr Code hier", "Your code here")
    return SOLUTION.sub(rf"\1# {note}\n\1raise NotImplementedError", code)


def trivial_answers(task: Task) -> list[str]:
    """The stub with each gap filled by a constant, or by one of the function's arguments."""
    answers = []
    for choice in ("None", "0", "1.0", 0, 1, 2):
        tree = syntax.parse(stub(task.reference))
        for parent in ast.walk(tree):
            if isinstance(parent, ast.FunctionDef):
                names = [arg.arg for arg in parent.args.args if arg.arg != "self"] or ["None"]
                value = choice if isinstance(choice, str) else names[min(choice, len(names) - 1)]
                filling = "pass" if parent.name == "__init__" else f"return {value}"
                text = re.sub(r"raise NotImplementedError\b", filling, ast.unparse(parent))
                filled = syntax.parse(text).body[0]
                assert isinstance(filled, ast.FunctionDef)
                parent.body = filled.body
        answers.append(ast.unparse(tree))
    return list(dict.fromkeys(answers))


def observe_answers(
    run: Run, sheet: Sheet, task: Task, answers: Sequence[str], seed: int
) -> list[Outcome]:
    """Each answer runs with the set-up alone, so that no task can lean on another."""
    steps = []
    for code in answers:
        steps += [Step("reset"), Step("code", sheet.setup, seconds=120)]
        steps += [Step("code", code, seconds=120), Step("test", task.test, seed, seconds=120)]
    outcomes = run(steps)
    if problem := next((it.error or it.stopped for it in outcomes if it.error or it.stopped), ""):
        raise sheet.error(task.name, problem, problem)
    return outcomes[3::4]


def reference_key(run: Run, sheet: Sheet, task: Task, seed: int) -> tuple[Key, float]:
    """A key without mistakes and decisive flags, and the CPU seconds that its test took."""
    (outcome,) = observe_answers(run, sheet, task, [task.reference], seed)
    if not outcome.rules:
        raise sheet.error(task.name, "der Test prüft nichts", "the test checks nothing")
    for rule, seen in zip(outcome.rules, outcome.observations, strict=True):
        if seen.error:
            label, cause = pick(rule.label), f"{seen.error}: {seen.message} {seen.line}"
            raise sheet.error(
                task.name,
                f"die Referenz verfehlt Punkte in „{label}“ (Seed {seed}): {cause}",
                f"the reference misses points in “{label}” (seed {seed}): {cause}",
            )
        if rule.kind == "score":
            seen.value = None  # The reference's set-up is the answer itself.
    return Key(seed, outcome.rules, outcome.observations, task.hint), outcome.seconds


def with_mistakes(run: Run, sheet: Sheet, task: Task, key: Key) -> Key:
    outcomes = observe_answers(run, sheet, task, [it.code for it in task.mistakes], key.seed)
    mistakes = zip(task.mistakes, outcomes, strict=True)
    return replace(key, mistakes=[Mistake(it.hint, seen.observations) for it, seen in mistakes])


def public_key(run: Run, sheet: Sheet, task: Task) -> Key:
    """Finds the decisive properties: those that change with the seed and need a real answer."""
    key, *others = (reference_key(run, sheet, task, it)[0] for it in (PUBLIC_SEED, *_PROBE_SEEDS))
    replayed = [_passed(other, key.expected) for other in others]
    guessed = [
        _passed(each, outcome.observations)
        for each in (key, others[0])
        for outcome in observe_answers(run, sheet, task, trivial_answers(task), each.seed)
    ]
    for index, rule in enumerate(key.rules):
        varies = sum(passed[index] for passed in replayed) <= 1
        rule.decisive = rule.kind == "score" or (varies and not any(it[index] for it in guessed))
    if not any(rule.decisive for rule in key.rules):
        raise sheet.error(
            task.name,
            "abgeschriebene Ergebnisse, die Vorlage oder eine triviale Antwort erhielten Punkte; "
            "ergänzen Sie eine Eigenschaft, die von `rng` abhängt und eine echte Antwort braucht",
            "a replay, the stub or a trivial answer would earn points; "
            "add a property that depends on `rng` and needs a real answer",
        )
    return with_mistakes(run, sheet, task, key)


def unseen_key(
    run: Run, sheet: Sheet, task: Task, public: Key, seeds: Iterable[int]
) -> tuple[Key, float]:
    """The key of the first seed under which the public records earn nothing."""
    for seed in seeds:
        key, seconds = reference_key(run, sheet, task, seed)
        for rule, known in zip(key.rules, public.rules, strict=True):
            rule.decisive = known.decisive
        replay = zip(key.rules, _passed(key, public.expected), strict=True)
        if not any(rule.decisive and passed for rule, passed in replay):
            return key, seconds
    raise sheet.error(
        task.name, "die Ergebnisse hängen kaum vom Seed ab", "the results hardly depend on the seed"
    )


def _passed(key: Key, observations: list[Observation]) -> list[bool]:
    return [
        not seen.error and difference(rule, seen.value, expected.value) is None
        for rule, seen, expected in zip(key.rules, observations, key.expected, strict=True)
    ]
