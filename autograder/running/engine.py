"""Run programs in workers, and carry on after a step that had to be stopped."""

import json
import os
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from autograder.running import sandbox
from autograder.running.launching import Forking, Spawning, not_started
from autograder.running.steps import Outcome, Step
from autograder.running.watching import Watch
from autograder.running.worker import READY
from trainlab.errors import UserError
from trainlab.language import tr

MAX_STOPS = 4  # of optional steps; further ones are skipped


class Engine:
    """`run` may be called from several threads. Each call gets fresh processes."""

    def __init__(self, sandboxed: bool) -> None:
        self._home = tempfile.TemporaryDirectory(prefix="trainlab-", ignore_cleanup_errors=True)
        self._launcher = (Forking if sandboxed else Spawning)(Path(self._home.name))
        self._closed = False

    def __enter__(self) -> "Engine":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._closed = True
        self._launcher.close()
        self._home.cleanup()

    def run(self, steps: Sequence[Step]) -> list[Outcome]:
        """After a stop, the program starts again without that step and the tests already done."""
        outcomes: dict[int, Outcome] = {}
        while len(outcomes) < len(steps):
            stops = sum(bool(it.stopped) and steps[i].optional for i, it in outcomes.items())
            pending = []
            for index, step in enumerate(steps):
                if index in outcomes:
                    if step.kind != "test" and not outcomes[index].stopped:
                        pending.append(index)
                elif step.optional and stops >= MAX_STOPS:
                    outcomes[index] = Outcome(stopped="skipped")
                else:
                    pending.append(index)
            outcomes.update(zip(pending, self._attempt([steps[i] for i in pending]), strict=False))
        return [outcomes[index] for index in range(len(steps))]

    def _attempt(self, steps: list[Step]) -> list[Outcome]:
        """The outcomes up to and including the first stop."""
        with tempfile.TemporaryDirectory(
            dir=self._home.name, ignore_cleanup_errors=True
        ) as scratch:
            worker = self._launcher.launch(Path(scratch))
            with worker.jobs, worker.results:
                if worker.results.readline() != READY:
                    raise not_started()
                watch = Watch(worker, Path(scratch))
                try:
                    worker.jobs.write(json.dumps([asdict(step) for step in steps]).encode() + b"\n")
                    worker.jobs.flush()
                    outcomes = list(watch.outcomes(steps))
                finally:
                    watch.kill()
        if self._closed:
            raise RuntimeError("the engine was closed")  # so the last stop is not the student's
        return outcomes


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def start_engine(sandboxed: bool, *private: Path | str) -> Engine:
    """Refuses to run hand-ins where the sandbox could not keep them from the private folders."""
    if sandboxed and (obstacle := sandbox.obstacle()):
        raise UserError(
            tr(
                f"Hier lässt sich fremder Code nicht abschotten ({obstacle}). Bewerten Sie unter "
                "Linux ab 5.13, etwa in WSL2 oder einem Linux-Container. Mit --no-sandbox laufen "
                "die Abgaben ungeschützt, mit allen Ihren Rechten.",
                f"Other people's code cannot be confined here ({obstacle}). Grade on Linux 5.13 or "
                "later, such as WSL2 or a Linux container. With --no-sandbox the hand-ins run "
                "unprotected, with all your rights.",
            )
        )
    for folder in private if sandboxed else ():
        for readable in sandbox.readable_paths():
            if Path(folder).resolve().is_relative_to(readable.resolve()):
                raise UserError(
                    tr(
                        f"{folder} liegt in {readable}, das Abgaben lesen dürfen.",
                        f"{folder} lies in {readable}, which hand-ins may read.",
                    )
                )
    return Engine(sandboxed)
