"""The chapters' sources: complete in both languages, and in step with chapters/."""

import re

import nbformat
import pytest
from conftest import ROOT

from trainlab import editions
from trainlab.contents import page_names
from trainlab.errors import UserError
from trainlab.language import LANGUAGES
from trainlab.publishing import markup
from trainlab.publishing.pages import Page

PAGES = page_names(ROOT)
CHAPTERS = PAGES[1:10]


def outline(text):
    """What a passage and its translation must have in common."""
    return {
        "paragraphs": len(re.split(r"\n\s*\n", text)),
        "headings": re.findall(r"(?m)^#+ ", text),
        "items": len(re.findall(r"(?m)^(- |\d+\. |\|)", text)),
        "boxes": re.findall(r"(?m)^:::\{(\w+)", text),
        "formulas": text.count("$$"),
        "labels": markup.LABEL.findall(text),
        "values": sorted(markup.VALUE.findall(text)),
        "citations": sorted(key for _, key in markup.CITATION.findall(text)),
        "links": sorted(re.findall(r"\]\(([^)]+)\)", text)),
    }


def assert_same_in_both_languages(source):
    cells = [cell for cell in source.cells if cell.metadata.get("lang") != "both"]
    while cells:
        german = cells.pop(0)
        if german.cell_type == "markdown":
            found = [german.metadata.lang, cells[0].metadata.get("lang") if cells else None]
            assert found == ["de", "en"], f"no translation: {german.source[:80]}"
            assert outline(german.source) == outline(cells.pop(0).source), german.source[:80]
        else:
            comments = re.findall(r"(?m)^\s*# (de|en):", german.source)
            assert ("de" in comments) == ("en" in comments), german.source[:80]


@pytest.mark.parametrize(
    "path",
    [ROOT / "book" / f"{name}.md" for name in PAGES] + sorted(ROOT.glob("solutions/*/sheet.md")),
    ids=lambda path: f"{path.parent.name}-{path.stem}",
)
def test_both_languages_say_the_same(path):
    assert_same_in_both_languages(editions.read_source(path))


@pytest.mark.parametrize("english", ["", '+++ {"lang": "en"}\nOne.\n'])
def test_a_missing_passage_is_noticed(tmp_path, english):
    (tmp_path / "page.md").write_text('+++ {"lang": "de"}\nEins.\n\nZwei.\n' + english)
    with pytest.raises(AssertionError):
        assert_same_in_both_languages(editions.read_source(tmp_path / "page.md"))


def test_unmarked_prose_is_refused(tmp_path):
    (tmp_path / "page.md").write_text("```{code-cell}\n1\n```\n\nDeutscher Text\n")
    with pytest.raises(UserError, match="start this prose"):
        editions.read_source(tmp_path / "page.md")


def test_code_is_translated():
    code = '# de: grün\n# en: green\nprint("ä", tr("größer", f"{x} more"), tr("a", "b"))'
    assert editions.translate_code(code, "de") == '# grün\nprint("ä", "größer", "a")'
    assert editions.translate_code(code, "en") == '# green\nprint("ä", f"{x} more", "b")'


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("name", PAGES)
def test_committed_notebook_is_current_and_plain(name, language):
    committed = nbformat.read(ROOT / "chapters" / language / f"{name}.ipynb", 4)
    derived = Page(ROOT / "book" / f"{name}.md", language).for_download(
        committed.metadata.trainlab.quoted
    )
    assert derived == committed, f"run: trainlab book --update {name}"
    for cell in committed.cells:
        assert not re.search(r"\{\w+(:\w)?\}`|:::|```\{|\btr\(|# (de|en):", cell.source)


@pytest.mark.parametrize("name", CHAPTERS)
def test_chapter_has_every_part(name):
    text = (ROOT / "book" / f"{name}.md").read_text("utf-8")
    assert text.count(":::{question}") >= 2 * 5
    for part in (
        ":::{myth}",
        f"(sheet:{name})",
        "{references}",
        "keras.io",
        "minutes:",
        "[claims]",
    ):
        assert part in text
    assert "drawing.slider(" in (ROOT / "trainlab" / "figures" / f"{name}.py").read_text("utf-8")
