"""The book's few additions to Markdown, resolved for the site or for a plain notebook."""

import functools
import re
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path

import yaml

from trainlab.errors import UserError
from trainlab.language import current, number, tr, unbroken

VALUE = re.compile(r"\{value\}`([^`]+):([^`:]*)`")
CITATION = re.compile(r"\{cite(:p)?\}`([^`]+)`")
LABEL = re.compile(r"^\(([\w-]+)\)=\n", re.MULTILINE)
_QUESTION = re.compile(r"^:::\{question\} (.+?)\n\n(.+?)\n:::$", re.MULTILINE | re.DOTALL)
_BOX = re.compile(r"^:::\{(myth|trap|note)\} ([^\n]+)\n(.+?)\n:::$", re.MULTILINE | re.DOTALL)
_SHEET = re.compile(r"\[([^\]]+)\]\(sheet:(\w+)\)")


@functools.cache
def references(book: Path) -> dict[str, dict[str, str]]:
    entries: dict[str, dict[str, str]] = yaml.safe_load(
        (book / "references.yml").read_text("utf-8")
    )
    return entries


def fill_values(text: str, values: Iterator[float]) -> str:
    return unbroken(VALUE.sub(lambda match: number(next(values), match[2]), text))


def fill_references(texts: list[str], book: Path) -> list[str]:
    """Citations become links, `{references}` the page's list and `{bibliography}` the book's."""
    known = references(book)
    cited = {match[2] for text in texts for match in CITATION.finditer(text)}
    if unknown := cited - set(known):
        keys = ", ".join(sorted(unknown))
        raise UserError(tr(f"Nicht in references.yml: {keys}", f"Not in references.yml: {keys}"))

    def citation(match: re.Match[str]) -> str:
        entry = known[match[2]]
        who, year = entry["short"].replace("&", tr("und", "and")), entry["year"]
        if match[1]:
            return f"([{who} {year}]({entry['url']}))"
        return f"[{who} ({year})]({entry['url']})"

    def listed(keys: Iterable[str]) -> str:
        line = "- {authors} ({year}): [*{title}*]({url}). {venue}."
        lines = "\n".join(sorted(line.format(**known[key]) for key in keys))
        return re.sub(r"(\?\*\]\(\S+\))\.", r"\1", lines)

    return [
        CITATION.sub(citation, text)
        .replace("{references}", listed(cited))
        .replace("{bibliography}", listed(known))
        for text in texts
    ]


def folded(summary: str, content: str) -> str:
    return f"<details><summary>{summary}</summary>\n\n{content}\n\n</details>"


def for_site(text: str) -> str:
    text = _BOX.sub(lambda m: f":::{{admonition}} {_title(m)}\n:class: {m[1]}\n\n{m[3]}\n:::", text)
    text = _SHEET.sub(r'<a href="../exercises/\2.ipynb" download>\1</a>', text)
    return _questions(text)


def for_notebook(text: str) -> str:
    text = _BOX.sub(lambda m: re.sub(r"(?m)^", "> ", f"**{_title(m)}**\n\n{m[3]}"), text)
    text = _SHEET.sub(rf"[\1](../../exercises/{current()}/\2/\2.ipynb)", text)
    text = re.sub(r"\]\((\w+)\.md\)", r"](\1.ipynb)", LABEL.sub("", text))
    text = re.sub(r"\[([^\]]+)\]\(#[\w-]+\)", r"\1", text)
    return _questions(text)


def _title(box: re.Match[str]) -> str:
    kinds = {"myth": tr("Mythos: ", "Myth: "), "trap": tr("Falle: ", "Trap: "), "note": ""}
    return kinds[box[1]] + box[2]


def _questions(text: str) -> str:
    numbers = count(1)
    return _QUESTION.sub(
        lambda m: (
            f"**{tr('Frage', 'Question')} {next(numbers)}.** {m[1]}\n\n"
            + folded(tr("Antwort", "Answer"), m[2])
        ),
        text,
    )
