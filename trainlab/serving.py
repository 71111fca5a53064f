"""Serve the book and JupyterLab on loopback, until Ctrl+C."""

import json
import os
import secrets
import signal
import sys
import sysconfig
import threading
import webbrowser
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from traitlets.config import Config

from trainlab import files
from trainlab.contents import course_folder
from trainlab.errors import UserError
from trainlab.language import current, tr

# In a clone, the tools of instructors and authors are installed too.
_OTHERS_LAB_EXTENSIONS = ["@jupyter/nbgrader", "jupyterlab-jupytext"]
_OTHERS_SERVER_EXTENSIONS = ["jupyterlab_jupytext", "nbgrader"] + [
    f"nbgrader.server_extensions.{name}"
    for name in ("formgrader", "assignment_list", "course_list", "validate_assignment")
]


class QuietFiles(SimpleHTTPRequestHandler):
    def handle(self) -> None:
        with suppress(ConnectionError):  # the reader has moved on to another page
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        pass


def serve(welcome: Path, open_browser: bool) -> int:
    from jupyterlab.labapp import LabApp

    folder, token = welcome.parent.resolve(), secrets.token_hex(24)
    book = _serve_book()
    # The workspace has settings of its own, so that other JupyterLabs keep their language.
    settings = folder / ".jupyter"
    _write_settings(settings)
    os.environ["JUPYTER_CONFIG_PATH"] = str(settings)
    os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ.get("PATH", "")
    os.chdir(folder)
    server = LabApp.initialize_server(argv=[], config=_configuration(settings, token))
    # On Windows and without a terminal, Jupyter's own handling leaves the kernels running.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: server.stop(from_signal=True))
    lab = f"{server.connection_url}lab/tree/{welcome.name}?token={token}"
    # The server begins to listen only once its loop runs.
    server.io_loop.add_callback(_announce, lab, book, open_browser)
    server.start()
    return 0


def _announce(lab: str, book: str, open_browser: bool) -> None:
    print(f"JupyterLab: {lab}")
    if book:
        print(f"{tr('Buch', 'Book')}: {book}")
    print(tr("Beenden mit Strg+C.", "Stop with Ctrl+C."), flush=True)
    for address in filter(None, [book, lab]) if open_browser else ():
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()


def _configuration(settings: Path, token: str) -> Config:
    config = Config()
    config.IdentityProvider.token = token
    config.MappingKernelManager.transport_encryption = "auto"
    config.ServerApp.update(
        ip="127.0.0.1",
        root_dir=str(settings.parent),
        open_browser=False,
        allow_root=True,
        log_level="ERROR",
        jpserver_extensions=dict.fromkeys(_OTHERS_SERVER_EXTENSIONS, False),
    )
    if os.name != "nt":
        # A login shell would reset PATH, and lose `trainlab`.
        config.ServerApp.terminado_settings = {"shell_command": [os.environ.get("SHELL", "sh")]}
    config.LabApp.update(
        user_settings_dir=str(settings),
        workspaces_dir=str(settings / "workspaces"),
        open_browser=False,
        log_level="ERROR",
        news_url=None,
        check_for_updates_class="jupyterlab.NeverCheckForUpdate",
        extension_manager="readonly",
    )
    return config


def _write_settings(folder: Path) -> None:
    plugins = {
        "translation-extension/plugin": {"locale": tr("de_DE", "en")},
        "docmanager-extension/plugin": {"defaultViewers": {"markdown": "Markdown Preview"}},
        "apputils-extension/notification": {"fetchNews": "false"},
    }
    for plugin, values in plugins.items():
        files.write(folder / "@jupyterlab" / f"{plugin}.jupyterlab-settings", json.dumps(values))
    hidden = {"disabledExtensions": dict.fromkeys(_OTHERS_LAB_EXTENSIONS, True)}
    files.write(folder / "labconfig" / "page_config.json", json.dumps(hidden))


def _serve_book() -> str:
    """The book's address. An installed wheel has no site, only the chapter notebooks."""
    course = course_folder()
    if not ((course / "book").is_dir() and find_spec("jupyter_book")):
        return ""
    from trainlab.publishing import site

    print(
        tr(
            "Das Buch wird gebaut; beim ersten Mal dauert das wenige Minuten …",
            "Building the book; the first time, this takes a few minutes …",
        ),
        flush=True,
    )
    try:
        handler = partial(QuietFiles, directory=str(site.build(course)))
    except UserError as error:
        print(error, file=sys.stderr)
        return ""
    server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}/{current()}/book/index.html"
