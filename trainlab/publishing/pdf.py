"""A printable book per language: the pages of the site, printed by Chromium and bound together."""

import io
import os
import shutil
from html import escape
from pathlib import Path
from typing import Any

from playwright.sync_api import sync_playwright
from pypdf import PdfReader, PdfWriter

from trainlab.contents import page_names
from trainlab.errors import UserError
from trainlab.language import LANGUAGES, speaking, tr
from trainlab.publishing.site import title

_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome", "msedge")
_MARGINS = {"top": "18mm", "bottom": "22mm", "left": "18mm", "right": "18mm"}
# Links to other pages would point into the builder's disk.
_PREPARE = """async () => {
  await window.MathJax?.startup?.promise;
  await document.fonts.ready;
  dispatchEvent(new Event('beforeprint'));
  document.querySelectorAll('a[href]:not([href^=http])').forEach(a => a.removeAttribute('href'));
  return document.querySelector('article h1').firstChild.textContent;
}"""


def print_books(root: Path) -> list[Path]:
    browser = os.environ.get("TRAINLAB_BROWSER") or next(
        filter(None, map(shutil.which, _BROWSERS)), ""
    )
    if not browser:
        raise UserError(
            tr(
                "Für das PDF fehlt Chromium oder Chrome. TRAINLAB_BROWSER kann den Pfad nennen.",
                "The PDF needs Chromium or Chrome. TRAINLAB_BROWSER can give its path.",
            )
        )
    targets = []
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=browser).new_page()
        for language in LANGUAGES:
            folder = root / "_build" / "site" / language / "book"
            targets.append(root / "_build" / f"trainlab-{language}.pdf")
            with speaking(language):
                _bind(tab, [folder / f"{name}.html" for name in page_names(root)]).write(
                    targets[-1]
                )
    return targets


def _bind(tab: Any, pages: list[Path]) -> PdfWriter:
    book, contents = PdfWriter(), ""
    for path in pages:
        tab.goto(path.as_uri())
        heading = tab.evaluate(_PREPARE)
        contents += f"<tr><td>{escape(heading)}<td align=right>{len(book.pages) + 2}"
        book.append(_print(tab, scale=0.7), outline_item=heading)
    tab.goto("about:blank")
    tab.set_content(
        f'<body style="font:13pt/2 sans-serif"><h1 style="margin:3cm 0 2cm">{title()}</h1>'
        f'<h2>{tr("Inhalt", "Contents")}</h2><table width="100%">{contents}</table>'
    )
    book.merge(0, _print(tab))
    # Each chapter is printed on its own, so the running numbers are stamped on afterwards.
    tab.set_content('<p style="break-after:page">&nbsp;</p>' * len(book.pages))
    footer = '<div style="font:9pt sans-serif;margin:auto" class="pageNumber"></div>'
    numbers = _print(
        tab, display_header_footer=True, header_template="<i></i>", footer_template=footer
    )
    for page, number in zip(book.pages[1:], numbers.pages[1:], strict=False):
        page.merge_page(number)
        page.compress_content_streams()
    return book


def _print(tab: Any, **options: Any) -> PdfReader:
    return PdfReader(io.BytesIO(tab.pdf(format="A4", margin=_MARGINS, **options)))
