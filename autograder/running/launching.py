"""Two ways to get a worker: forked and confined on Linux, or a new interpreter anywhere."""

import os
import site
import socket
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import IO, NamedTuple

from platformdirs import user_cache_path

from trainlab.errors import UserError
from trainlab.language import tr

_INHERITED = ("SYSTEMROOT", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")


class Worker(NamedTuple):
    pid: int
    jobs: IO[bytes]
    results: IO[bytes]


class Forking:
    def __init__(self, home: Path) -> None:
        self._lock = threading.Lock()
        self._control, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        with theirs:
            self._server = subprocess.Popen(
                [sys.executable, "-m", "autograder.running.server", str(theirs.fileno())],
                pass_fds=[theirs.fileno()],
                cwd=home,
                env=_environment(home),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                start_new_session=True,
            )

    def launch(self, scratch: Path) -> Worker:
        (job_out, job_in), (result_out, result_in) = os.pipe(), os.pipe()
        pid = b""
        with self._lock, suppress(ConnectionError):
            socket.send_fds(self._control, [os.fsencode(scratch)], [job_out, result_in])
            pid = self._control.recv(32)
        os.close(job_out)
        os.close(result_in)
        if not pid:
            raise not_started()
        return Worker(int(pid), os.fdopen(job_in, "wb"), os.fdopen(result_out, "rb"))

    def close(self) -> None:
        self._server.kill()
        self._server.wait()
        self._control.close()


class Spawning:
    def __init__(self, home: Path) -> None:
        self._home = home
        self._started: list[subprocess.Popen[bytes]] = []

    def launch(self, scratch: Path) -> Worker:
        process = subprocess.Popen(
            [sys.executable, "-m", "autograder.running.worker"],
            cwd=scratch,
            env=_environment(self._home),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._started.append(process)
        assert process.stdin and process.stdout
        return Worker(process.pid, process.stdin, process.stdout)

    def close(self) -> None:
        for process in self._started:
            process.kill()
            process.wait()


def not_started() -> UserError:
    return UserError(
        tr(
            "Der Prozess für den Code ließ sich nicht starten. Läuft `import keras` in Python?",
            "The process that runs the code did not start. Does `import keras` work in Python?",
        )
    )


def _environment(home: Path) -> dict[str, str]:
    """None of the instructor's variables. One thread each, so that results do not vary."""
    threads = "OPENBLAS_NUM_THREADS OMP_NUM_THREADS TF_NUM_INTRAOP_THREADS TF_NUM_INTEROP_THREADS"
    return {
        **{name: os.environ[name] for name in _INHERITED if name in os.environ},
        **dict.fromkeys(threads.split(), "1"),
        **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), str(home)),
        "PYTHONUSERBASE": site.getuserbase(),
        "MPLCONFIGDIR": str(user_cache_path("trainlab", ensure_exists=True)),
        "MPLBACKEND": "agg",
        "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",  # huge pages make forks cheaper
        "PATH": os.defpath,
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
    }
