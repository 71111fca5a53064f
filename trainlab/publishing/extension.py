"""The Sphinx extension that turns a two-language source into the page of one edition."""

import re
import shutil
from pathlib import Path
from typing import Any

import nbformat
from sphinx.application import Sphinx

import trainlab
from trainlab import files
from trainlab.contents import page_names
from trainlab.publishing.pages import Page

_FIGURE = re.compile(r"<svg .*?</svg>")


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_config_value("other_edition", "", "html")
    app.connect("config-inited", _only_the_contents)
    app.connect("env-get-outdated", _without_download)
    app.connect("source-read", _derive_page)
    app.connect("html-page-context", _page_context)
    app.connect("builder-inited", _drop_thebe)
    app.connect("build-finished", _copy_sheets)
    return {"parallel_read_safe": True}


def _only_the_contents(app: Sphinx, config: Any) -> None:
    """`only_build_toc_files` misses hidden folders, and rebuilds everything if a file appears."""
    config.include_patterns = [f"book/{name}.md" for name in page_names(Path(app.srcdir))]


def _without_download(app: Sphinx, env: Any, *_: object) -> list[str]:
    folder = Path(app.outdir, "chapters")
    return [it for it in env.found_docs if not (folder / f"{Path(it).name}.ipynb").exists()]


def _derive_page(app: Sphinx, docname: str, source: list[str]) -> None:
    page = Page(Path(app.env.doc2path(docname)), app.config.language)
    page.run()
    name, out = page.path.stem, Path(app.outdir)
    package = Path(trainlab.__file__).parent
    for dependency in [
        *(package / module for module in ("drawing.py", "plots.py")),
        *package.glob(f"figures/{name}*.py"),
        *(page.results / result for result in page.results_used),
        page.path.with_name("references.yml"),
    ]:
        app.env.note_dependency(str(dependency))
    notebook = page.for_site()
    files.write(out / "chapters" / f"{name}.ipynb", nbformat.writes(page.for_download(page.values)))
    _save_figures(notebook, out / "figures" / name)
    source[0] = nbformat.writes(notebook)


def _save_figures(notebook: nbformat.NotebookNode, folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    figures = [_FIGURE.findall(output.get("data", {}).get("text/html", "")) for output in outputs]
    for position, frames in enumerate(filter(None, figures), 1):
        for frame, svg in enumerate(frames, 1):
            suffix = f"-{frame:02}" if len(frames) > 1 else ""
            files.write(folder / f"{position:02}{suffix}.svg", svg)


def _page_context(app: Sphinx, name: str, _: str, context: dict[str, Any], tree: Any) -> None:
    context["other_edition"] = app.config.other_edition
    context["notebook_name"] = Path(name).name if tree else ""


def _drop_thebe(app: Sphinx) -> None:
    """Jupyter Book always loads Thebe, whose scripts name another host even when it is off."""
    for listeners in app.events.listeners.values():
        listeners[:] = [it for it in listeners if "sphinx_thebe" not in it.handler.__module__]
    app.registry.js_files[:] = [it for it in app.registry.js_files if "thebe" not in (it[0] or "")]
    app.registry.css_files[:] = [it for it in app.registry.css_files if "thebe" not in it[0]]


def _copy_sheets(app: Sphinx, _: Exception | None) -> None:
    for sheet in Path(app.srcdir, "exercises", app.config.language).glob("*/*.ipynb"):
        files.write(Path(app.outdir, "exercises", sheet.name), sheet.read_bytes())
