"""Serve the book and JupyterLab on loopback, until Ctrl+C."""

import json
import os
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

from trainlab import files
from trainlab.contents import course_folder
from trainlab.errors import UserError
from trainlab.language import current, tr

_INSTRUCTORS_EXTENSIONS = ["nbgrader"] + [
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
    from traitlets.config import Config

    folder = welcome.parent.resolve()
    book = _serve_book()
    # The workspace has settings of its own, so that other JupyterLabs keep their language.
    settings = folder / ".jupyter"
    _set(settings, "translation-extension/plugin", locale=tr("de_DE", "en"))
    _set(settings, "docmanager-extension/plugin", defaultViewers={"markdown": "Markdown Preview"})
    _set(settings, "apputils-extension/notification", fetchNews="false")
    # nbgrader's menus are for instructors, and for students on a JupyterHub.
    hidden = {"disabledExtensions": {"@jupyter/nbgrader": True}}
    files.write(settings / "labconfig" / "page_config.json", json.dumps(hidden))
    os.environ["JUPYTER_CONFIG_PATH"] = str(settings)
    os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ.get("PATH", "")
    os.chdir(folder)
    config = Config()
    config.ServerApp.update(
        ip="127.0.0.1",
        root_dir=str(folder),
        open_browser=False,
        answer_yes=True,
        allow_root=True,
        log_level="ERROR",
        jpserver_extensions=dict.fromkeys(_INSTRUCTORS_EXTENSIONS, False),
    )
    config.LabApp.update(
        user_settings_dir=str(settings),
        workspaces_dir=str(settings / "workspaces"),
        open_browser=False,
        log_level="ERROR",
        news_url=None,
        check_for_updates_class="jupyterlab.NeverCheckForUpdate",
        extension_manager="readonly",
    )
    server = LabApp.initialize_server(argv=[], config=config)
    lab = f"{server.connection_url}lab/tree/{welcome.name}?token={server.identity_provider.token}"
    print(f"JupyterLab: {lab}")
    if book:
        print(f"{tr('Buch', 'Book')}: {book}")
    print(tr("Beenden mit Strg+C.", "Stop with Ctrl+C."), flush=True)
    for address in filter(None, [book, lab]) if open_browser else ():
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    server.start()
    return 0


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


def _set(settings: Path, plugin: str, **values: object) -> None:
    files.write(settings / "@jupyterlab" / f"{plugin}.jupyterlab-settings", json.dumps(values))
