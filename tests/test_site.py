"""Both editions, built and then read in Chromium from a sub-path."""

import threading
from functools import partial
from http.server import ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup
from conftest import ROOT
from spelling import needs_hunspell, unknown_words

from trainlab.contents import page_names
from trainlab.language import LANGUAGES
from trainlab.serving import QuietFiles

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("site")]
PAGES = page_names(ROOT)
each_language = pytest.mark.parametrize("language", LANGUAGES)


@pytest.fixture(scope="module")
def site(clone):
    return clone / "_build" / "site"


@pytest.fixture(scope="module")
def address(site):
    handler = partial(QuietFiles, directory=site.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/site"
        server.shutdown()


def test_the_build_trains_nothing(clone):
    built, stored = ({it.name for it in top.glob("book/results/*/*")} for top in (clone, ROOT))
    assert built == stored, "run: trainlab book --update"


@needs_hunspell
@each_language
def test_spelling_of_text_and_figure_labels(site, language):
    pages = {name: (site / language / "book" / f"{name}.html").read_text("utf-8") for name in PAGES}
    unknown = {name: unknown_words(html, language) for name, html in pages.items()}
    assert {name: words for name, words in unknown.items() if words} == {}


def test_links_and_anchors(site):
    paths = [site / "index.html", *site.glob("*/book/*.html")]
    pages = {path: BeautifulSoup(path.read_text("utf-8"), "html.parser") for path in paths}
    anchors = {path: {tag["id"] for tag in soup.select("[id]")} for path, soup in pages.items()}
    for path, soup in pages.items():
        for link in soup.select("a[href]"):
            url = urlsplit(link["href"])
            if not url.scheme:
                target = (path.parent / unquote(url.path)).resolve() if url.path else path
                assert target.exists(), (path, link["href"])
                assert not url.fragment or unquote(url.fragment) in anchors[target], (path, url)


@each_language
@pytest.mark.parametrize("name", PAGES)
def test_the_download_quotes_the_same_numbers(site, language, name):
    built, committed = (
        nbformat.read(folder / f"{name}.ipynb", 4).metadata.trainlab.quoted
        for folder in (site / language / "chapters", ROOT / "chapters" / language)
    )
    assert built == pytest.approx(committed, rel=0.01, abs=1e-4), "run: trainlab book --update"


@each_language
def test_every_page_works_offline_and_by_keyboard(address, page, language):
    problems = []
    page.route(
        lambda url: not url.startswith(address),
        lambda route: (problems.append(route.request.url), route.abort()),
    )
    page.on("pageerror", lambda error: problems.append(f"{page.url}: {error}"))
    page.on("response", lambda it: it.status < 400 or problems.append(it.url))
    for name in PAGES:
        page.goto(f"{address}/{language}/book/{name}.html")
        page.evaluate("window.MathJax?.startup?.promise")
        assert page.get_attribute("html", "lang") == language
        assert page.locator(".math:not(:has(mjx-container)), mjx-merror").count() == 0, name
        for slider in page.locator("article input[type=range]").all():
            for key, frame in (("Home", ".frame >> nth=0"), ("End", ".frame >> nth=-1")):
                slider.press(key)
                figure = slider.locator("xpath=ancestor::figure")
                assert figure.locator(frame).is_visible(), name
                assert figure.locator(".frame:visible").count() == 1, name
        for answer in page.locator("article details:not(.hide)").all()[:1]:
            answer.locator("summary").press("Enter")
            assert answer.locator("p").first.is_visible(), name
        for violation in (
            Axe()
            .run(page, options={"preload": False, "resultTypes": ["violations"]})
            .response["violations"]
        ):
            if violation["impact"] in ("serious", "critical"):
                problems.append((name, violation["id"], violation["nodes"][0]["html"][:150]))
    assert problems == []


@pytest.mark.parametrize(("language", "term"), [("de", "Koadaptation"), ("en", "thinned")])
def test_search(address, page, language, term):
    page.goto(f"{address}/{language}/search.html?q={term}")
    page.wait_for_selector("#search-results a[href*='dropout.html']")


def test_the_switch_keeps_the_page(address, page):
    page.goto(f"{address}/")
    page.click("a[lang=de]")
    page.click(".bd-links a[href='dropout.html']")
    page.click(".language-switch")
    assert page.url == f"{address}/en/book/dropout.html"


def test_the_menu_opens_on_a_phone(address, page):
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(f"{address}/de/book/dropout.html")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    page.locator(".primary-toggle:visible").click()
    page.click(".bd-links a[href='ensembles.html']")
    assert page.url.endswith("ensembles.html")
