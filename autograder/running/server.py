"""Imports TensorFlow once, then forks a confined worker for each pair of pipes that it is sent.

It never reads a job itself, so no worker inherits a reference answer or another student's work.
"""

import ctypes
import gc
import importlib
import os
import shutil
import signal
import socket
import sys
import traceback
from contextlib import suppress
from pathlib import Path

import psutil

from autograder.running import sandbox, worker
from trainlab.startup import load_keras

_WARM = """landlock pyseccomp numpy.random trainlab.data trainlab.experiments trainlab.plots
autograder.checks.challenge"""


def main(control: socket.socket) -> None:
    gc.disable()
    _warm_up()
    gc.freeze()
    gc.enable()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while True:
        scratch, pipes, _, _ = socket.recv_fds(control, 4096, 2)
        if not scratch:
            return
        if psutil.Process().num_threads() != 1:
            raise RuntimeError("the server has threads and cannot fork safely")
        if (pid := os.fork()) == 0:
            control.close()
            _become_worker(pipes, Path(os.fsdecode(scratch)))
        for pipe in pipes:
            os.close(pipe)
        control.send(str(pid).encode())


def _warm_up() -> None:
    """Nothing is computed: after its first operation TensorFlow has threads, and a fork hangs."""
    load_keras()
    for module in _WARM.split():
        importlib.import_module(module)
    _build_kernel_table()


def _build_kernel_table() -> None:
    """A worker's first operation would add XLA's kernels and build the table again."""
    import tensorflow as tf
    from tensorflow.python.framework import kernels

    # Python has no call for XlaOpRegistry::RegisterCompilationKernels. It only saves time.
    with suppress(OSError, AttributeError):
        library = ctypes.CDLL(str(Path(tf.sysconfig.get_lib(), "libtensorflow_cc.so.2")))
        library["_ZN10tensorflow13XlaOpRegistry26RegisterCompilationKernelsEv"]()
    kernels.get_registered_kernels_for_op("Add")


def _become_worker(pipes: list[int], scratch: Path) -> None:
    try:
        nowhere = os.open(os.devnull, os.O_RDWR)
        sandbox.confine(scratch)
        for descriptor in (0, 1, 2):
            os.dup2(nowhere, descriptor)
        worker.serve(pipes[0], pipes[1], scratch)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


if __name__ == "__main__":
    try:
        main(socket.socket(fileno=int(sys.argv[1])))
    except ConnectionError:
        pass  # The grader was killed.
    except Exception:
        traceback.print_exc()
    finally:
        shutil.rmtree(Path.cwd(), ignore_errors=True)
        os._exit(0)
