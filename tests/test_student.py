"""A student's way: from the wheel, in a folder with spaces and umlauts, through JupyterLab."""

import os
import re
import signal
import socket
import subprocess
import sys
import urllib.error
import urllib.request
import zipfile
from contextlib import suppress

import psutil
import pytest
from conftest import ROOT, command
from hand_ins import TASKS, Notebook, save

from trainlab import workspace
from trainlab.language import speaking


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    command(ROOT, "hatchling", "build", "--target", "wheel", "--directory", folder)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as archive:
        archive.extractall(folder / "installed")
    return folder / "installed"


def test_the_wheel_holds_the_notebooks_and_no_answers(wheel):
    assert len(list(wheel.glob("trainlab/course/exercises/*/*/*.ipynb"))) == 18
    assert (wheel / "trainlab/course/chapters/de/dropout.ipynb").exists()
    assert (wheel / "trainlab/fashion_mnist/NOTICE").exists()
    assert not [*wheel.rglob("sheet.md"), *wheel.rglob("held_out.npz")]


def fill(folder, language):
    with speaking(language):
        return workspace.fill(folder)


def test_starting_again_touches_nothing(tmp_path):
    fill(tmp_path, "de")
    sheet = tmp_path / "exercises/de/dropout/dropout.ipynb"
    blank = sheet.read_bytes()
    sheet.write_text("mine")
    welcome = fill(tmp_path, "de")
    # As typed in JupyterLab's terminal, on a system that speaks English.
    for folder in (tmp_path, sheet.parent):
        command(folder, "trainlab", "start", "--fresh", "dropout")
    assert sheet.read_text() == "mine" and not list(tmp_path.rglob("workspace"))
    assert [sheet.with_stem(f"dropout-{it}").read_bytes() for it in (2, 3)] == [blank, blank]
    links = re.findall(r"\]\((.*?)\)", welcome.read_text("utf-8"))
    assert len(links) == 19 and all((tmp_path / link).exists() for link in links)


def test_the_course_folder_is_no_workspace(tmp_path):
    assert "is the course folder" in command(tmp_path, "trainlab", "start", ROOT, status=2)


def test_a_changed_sheet_is_pointed_out_until_there_is_a_fresh_copy(tmp_path):
    fill(tmp_path, "en")
    assert workspace.outdated(tmp_path) == []
    old = Notebook()
    old.data["metadata"]["trainlab"]["digest"] = "0123"
    save(tmp_path, {"exercises/en/dropout/dropout.ipynb": old})
    assert workspace.outdated(tmp_path) == ["dropout"]
    assert "--fresh dropout" in command(tmp_path, "trainlab", "check", "exercises/en/dropout")
    workspace.fresh_copy(tmp_path, "dropout")
    assert workspace.outdated(tmp_path) == []


@pytest.mark.slow
def test_check_shows_progress_under_a_legacy_code_page(tmp_path):
    """Blank copies, the other language and a model solution all lie beside the student's work."""
    folder = tmp_path / "Übung 1" / "workspace"
    for language in ("en", "de"):
        fill(folder, language)
    model = Notebook("de")
    model.data["metadata"]["trainlab"]["solved"] = True
    mine = Notebook("de", classic=TASKS["classic"].mistakes[0].code)
    save(folder, {"exercises/de/dropout/dropout-2.ipynb": mine, "worked/dropout.ipynb": model})
    output = command(folder.parent, "trainlab", "check", status=1, PYTHONIOENCODING="cp850")
    assert output.count("dropout.") == 0 and "dropout-2.ipynb: 21 von 22 Punkten" in output
    assert output.count(": 0 von ") == 8 and len(output.splitlines()) == 10
    assert re.search(r"chstes: Aufgabe 1.*overfitting", output)


def test_check_notices_a_deleted_helper(tmp_path):
    save(tmp_path, {"a.ipynb": Notebook(mask="def dropout_mask(*args):\n    return helper(*args)")})
    assert "'helper' is not defined" in command(tmp_path, "trainlab", "check", "a.ipynb", status=1)


@pytest.mark.parametrize(
    "words",
    ["grade", "grade nowhere", "grade . --jobs", "grade . --fast", "learn", "release x", "book"],
)
def test_errors_come_in_german(tmp_path, words):
    german, english = (
        set(command(tmp_path, "trainlab", *words.split(), status=2, LC_ALL=name).splitlines())
        for name in ("de_DE.UTF-8", "C.UTF-8")
    )
    assert not re.search(r"\b(usage|error|the|is|has|invalid|expected)\b", "\n".join(german))
    assert german != english


@pytest.mark.slow
def test_start_opens_jupyterlab_and_a_test_cell_reports(wheel, tmp_path, page):
    folder = tmp_path / "Mein Übungsordner"
    sheet = "exercises/de/dropout/dropout.ipynb"
    save(folder, {sheet: Notebook("de", solved=False, classic=TASKS["classic"].mistakes[0].code)})
    # Otherwise only the cells in view exist in the page.
    tracker = ".jupyter/@jupyterlab/notebook-extension/tracker.jupyterlab-settings"
    save(folder, {tracker: b'{"windowingMode": "none"}'})
    with socket.socket() as busy:
        with suppress(OSError):
            busy.bind(("127.0.0.1", 8888))
            busy.listen()
        server = subprocess.Popen(
            [sys.executable, "-m", "trainlab", "start", folder, "--lang", "de", "--no-browser"],
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": str(wheel)},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        try:
            url, site = re.search(r"((http://127.0.0.1:\d+)\S+)", server.stdout.readline()).groups()
            page.set_default_timeout(120_000)
            page.route(lambda it: not it.startswith(site), lambda route: route.abort())
            page.goto(url)
            page.wait_for_selector("h1:has-text('Willkommen')")
            page.screenshot(path=tmp_path / "welcome.png")
            assert not page.locator(".lm-MenuBar-itemLabel:text-is('Nbgrader')").count()
            with pytest.raises(urllib.error.HTTPError, match="403"):
                urllib.request.urlopen(f"{site}/api/contents")
            page.click("a:text-is('dropout.ipynb')")
            page.wait_for_selector("#jp-main-statusbar :text('(ipykernel) | Leerlauf')")
            page.click(".lm-MenuBar-itemLabel:text-is('Ausführen')")
            page.click(".lm-Menu-item[data-command='runmenu:run-all']")
            page.wait_for_selector(".jp-OutputArea :text('Lösen Sie zuerst die Aufgaben oben')")
            report = page.locator(".verdict:has-text('1 von 2 Punkten')")
            report.scroll_into_view_if_needed()
            assert "Sie skalieren mit dem Anteil, der ausfällt" in report.inner_text()
            assert not page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count()
            page.screenshot(path=tmp_path / "failed-check.png")
            for label in ("Datei", "Neu", "Terminal"):
                page.click(f":is(.lm-MenuBar-itemLabel, .lm-Menu-itemLabel):text-is('{label}')")
            page.wait_for_selector(".xterm-helper-textarea:focus", state="attached")
            page.wait_for_timeout(2000)  # the shell starts
            page.keyboard.type("trainlab start --fresh dropout\n")
            for _ in range(120):
                if not (folder / sheet).with_stem("dropout-2").exists():
                    page.wait_for_timeout(500)
            assert (folder / sheet).with_stem("dropout-2").exists()
            started = psutil.Process(server.pid).children(recursive=True)
        finally:
            page.screenshot(path=tmp_path / "last.png")
            server.send_signal(signal.SIGINT)
            status = server.wait(60)
    left = psutil.wait_procs(started, 1)[1]
    assert status == 0 and all(it.status() == psutil.STATUS_ZOMBIE for it in left)
    assert server.stderr.read() == ""
