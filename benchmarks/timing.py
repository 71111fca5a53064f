"""Time a command as a user runs it."""

import os
import subprocess
import sysconfig
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

ROOT = Path(__file__).resolve().parent.parent


class Timing(NamedTuple):
    seconds: float
    own_megabytes: float
    child_megabytes: float  # the most that any one process below it held


def timed(folder: Path, *command: object, status: int = 0) -> Timing:
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    start, own, child = time.perf_counter(), 0, 0
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(
            list(map(str, command)),
            cwd=folder,
            env=os.environ | {"PATH": path},
            stdout=log,
            stderr=log,
        )
        while True:
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.25)
                break
            with suppress(psutil.Error):
                root = psutil.Process(process.pid)
                own = max(own, root.memory_info().rss)
                child = max([child, *(it.memory_info().rss for it in root.children(True))])
        if process.returncode != status:
            log.seek(0)
            raise RuntimeError(log.read().decode())
    return Timing(time.perf_counter() - start, own / 2**20, child / 2**20)
