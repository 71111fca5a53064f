"""Read a worker's outcomes, and stop the step that passes a limit."""

import json
import os
import queue
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO

import psutil

from autograder.judging.records import Observation, Rule, clean_text
from autograder.running.launching import Worker
from autograder.running.steps import Outcome, Step
from autograder.running.worker import MAX_OUTPUT

MAX_MEMORY = 2 * 2**30
MAX_DISK = 200 * 2**20
MAX_FILES = 2000
MAX_THREADS = 64
_MAX_LINE = 2**21
_POLL_SECONDS = 0.05


class Watch:
    def __init__(self, worker: Worker, scratch: Path) -> None:
        self._root = psutil.Process(worker.pid)
        # On Windows, a virtual environment's python.exe only starts the real interpreter.
        self._process = (
            (self._root.children() or [self._root])[0] if os.name == "nt" else self._root
        )
        self._scratch = scratch
        self._results = worker.results
        self._lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def outcomes(self, steps: list[Step]) -> Iterator[Outcome]:
        threading.Thread(target=self._read, args=(self._results, len(steps)), daemon=True).start()
        # Many optional steps, each within its limit, must not add up to hours either.
        optional_seconds = 0.0
        for step in steps:
            start = self._cpu()
            limit = step.seconds
            if step.optional:
                limit = max(min(limit, 6 * limit - optional_seconds), limit / 20)
            yield (outcome := self._await(limit, start))
            if outcome.stopped:
                return
            optional_seconds += max(0, self._cpu() - start) * step.optional

    def kill(self) -> None:
        for process in {self._process, self._root}:
            with suppress(psutil.Error):
                process.kill()

    def _read(self, results: IO[bytes], count: int) -> None:
        try:
            for _ in range(count):
                self._lines.put(results.readline(_MAX_LINE))
        except (OSError, ValueError):
            self._lines.put(b"")

    def _await(self, limit: float, start: float) -> Outcome:
        """Waiting for a core costs nothing, so a busy machine changes no mark. Sleeping does."""
        asleep, used = 0.0, start
        while True:
            before, began = used, time.monotonic()
            with suppress(queue.Empty):
                return self._parse(self._lines.get(timeout=_POLL_SECONDS))
            # A process that has just ended is noticed through its pipe.
            with suppress(psutil.Error), self._process.oneshot():
                used = self._cpu()
                if used == before and (
                    sys.platform != "linux" or self._process.status() != "running"
                ):
                    asleep += min(time.monotonic() - began, 2 * _POLL_SECONDS)
                if used - start + asleep > limit:
                    return Outcome(stopped="time")
                if self._process.memory_info().rss > MAX_MEMORY:
                    return Outcome(stopped="memory")
                if self._process.num_threads() > MAX_THREADS:
                    return Outcome(stopped="threads")
                if self._disk_is_full():
                    return Outcome(stopped="disk")

    def _cpu(self) -> float:
        with suppress(psutil.Error):
            return float(sum(self._process.cpu_times()[:2]))
        return 0.0

    def _disk_is_full(self) -> bool:
        size = count = 0
        with suppress(OSError):
            for path in self._scratch.rglob("*"):
                size, count = size + path.lstat().st_size, count + 1
                if size > MAX_DISK or count > MAX_FILES:
                    return True
        return False

    def _parse(self, line: bytes) -> Outcome:
        try:
            raw = json.loads(line)
            outcome = Outcome(
                error=clean_text(raw["error"]),
                rules=[Rule(**rule | {"scale": tuple(rule["scale"])}) for rule in raw["rules"]],
                observations=[Observation.from_untrusted(seen) for seen in raw["observations"]],
                output=clean_text(raw["output"], MAX_OUTPUT),
                seconds=float(raw["seconds"]),
            )
        except (ValueError, TypeError, KeyError, RecursionError, OverflowError):
            return Outcome(stopped="crash")
        # What it has hoarded so far would starve the steps that follow.
        errors = [outcome.error, *(seen.error for seen in outcome.observations)]
        if any(error.startswith("MemoryError") for error in errors):
            return Outcome(stopped="memory")
        return outcome
