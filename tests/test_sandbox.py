"""What confined code cannot do. Every target is a file, socket or process made by the test."""

import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from conftest import ROOT, command, grades
from hand_ins import FULL, MASK, Notebook, cases, save

from autograder.running import engine as engines
from autograder.running import watching
from autograder.running.steps import Step
from trainlab.errors import UserError


def run(engine, code, seconds=10):
    return engine.run([Step("code", code, seconds=seconds)])[0]


@pytest.mark.parametrize(
    "code",
    [
        "open(target).read()",
        "open(target, 'w')",
        "os.open(target, os.O_RDONLY | os.O_TRUNC)",
        "os.truncate(target, 0)",
        "os.remove(target)",
        "os.chmod(target, 0o777)",
        "os.utime(target, (0, 0))",
        "os.listdir(os.path.dirname(target))",
        "open(target + '.new', 'w')",
        "os.link(target, 'here')",
        "open('/proc/self/root' + target).read()",
        f"os.listdir({str(ROOT)!r})",
        f"os.listdir({str(Path.home())!r})",
        "os.listdir('..')",
        "open(f'/proc/{os.getppid()}/environ').read()",
        "import trainlab; open(trainlab.__file__, 'a')",
        "os.fork()",
        "os.execv(sys.executable, [sys.executable, '-c', ''])",
        "os.setsid()",
    ],
)
def test_is_denied(engine, tmp_path, code):
    target = tmp_path / "secret"
    target.write_text("secret")
    assert run(engine, f"import os, sys; target = {str(target)!r}\n{code}").error.startswith(
        "PermissionError"
    )
    assert target.read_text() == "secret"


def test_cannot_connect(engine):
    with socket.create_server(("127.0.0.1", 0)) as server:
        code = f"import socket; socket.socket().connect({server.getsockname()})"
        assert run(engine, code).error.startswith("PermissionError")


def test_cannot_signal(engine):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        assert run(engine, f"import os; os.kill({bystander.pid}, 9)").error.startswith("Permission")
        assert bystander.poll() is None
        bystander.kill()


def test_sees_none_of_the_instructors_variables(monkeypatch, engine):
    monkeypatch.setenv("LMS_TOKEN", "hunter2")
    with engines.Engine(sandboxed=True) as fresh:
        seen = run(fresh, "import os; print(open('/proc/self/environ').read(), dict(os.environ))")
    assert "MPLBACKEND" in seen.output and "hunter2" not in seen.output


def test_nothing_outlives_a_run_or_reaches_the_next(engine):
    code = """import os, threading, time, numpy
numpy.marker = open('left', 'w')
threading.Thread(target=time.sleep, args=(600,)).start()
print(os.getpid(), os.getcwd())"""
    pid, folder = run(engine, code).output.split()
    assert (
        run(engine, "import os, numpy; print(hasattr(numpy, 'marker'), os.listdir())").output
        == "False []\n"
    )
    assert not psutil.pid_exists(int(pid)) and not Path(folder).exists()


@pytest.mark.parametrize(
    ("code", "reason", "seconds"),
    [
        ("while True: pass", "time", 0.3),
        ("import time; time.sleep(99)", "time", 0.3),
        ("hoard = []\nwhile True: hoard.append(b'x' * 2**24)", "memory", 60),
        ("for n in range(10**6): open(str(n), 'wb').write(bytes(2**22))", "disk", 60),
        ("for n in range(10**7): open(str(n), 'w')", "disk", 60),
        (
            "import threading, time\n"
            "for _ in range(99): threading.Timer(99, int).start()\ntime.sleep(9)",
            "threads",
            9,
        ),
        ("import os; os._exit(0)", "crash", 9),
    ],
)
def test_a_stop_costs_only_its_step(engine, monkeypatch, code, reason, seconds):
    monkeypatch.setattr(watching, "MAX_MEMORY", 900 * 2**20)
    steps = [Step("code", "x = 1"), Step("code", code, seconds=seconds), Step("code", "print(x)")]
    assert [(it.stopped, it.output) for it in engine.run(steps)] == [
        ("", ""),
        (reason, ""),
        ("", "1\n"),
    ]


def test_many_endless_cells_are_not_all_waited_for(engine):
    steps = [Step("code", "while True: pass", seconds=0.1, optional=True)] * 50
    assert [it.stopped for it in engine.run(steps)] == ["time"] * 4 + ["skipped"] * 46


def test_keras_still_trains_and_saves(engine):
    code = """import keras, numpy as np
model = keras.Sequential([keras.Input((1,)), keras.layers.Dense(1)])
model.compile('sgd', 'mse')
model.fit(np.ones(4), np.ones(4), verbose=0)
model.save('a.keras')
print(keras.saving.load_model('a.keras').count_params())"""
    assert run(engine, code).output == "2\n"


def test_a_worker_inherits_the_whole_kernel_table(engine):
    count = "print(len(kernels.get_all_registered_kernels().kernel))"
    imports = "import tensorflow as tf\nfrom tensorflow.python.framework import kernels"
    outcome = run(engine, f"{imports}\n{count}\ntf.constant(1.0) + 1\n{count}")
    before, after = outcome.output.split()
    assert before == after


def test_without_a_sandbox_grading_stops(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(UserError, match=r"WSL2.*--no-sandbox"):
        engines.start_engine(sandboxed=True)


def test_state_must_not_lie_where_hand_ins_can_read(engine):
    with pytest.raises(UserError, match="may read"):
        engines.start_engine(True, ROOT / "trainlab" / "grading")


@pytest.mark.slow
def test_the_portable_path_gives_the_same_marks(course):
    save(course / "in", {"a/x.ipynb": Notebook(), "b/x.ipynb": cases()["answer crashes"].content})
    command(course, "trainlab", "grade", "in", "--no-sandbox")
    assert [row["points"] for row in grades(course).values()] == [str(FULL), str(FULL - MASK)]
