"""The course's figure style, and figures and tables as HTML for notebooks and the book.

Figures are inline SVG. Whatever is drawn in INK takes the page's text colour, so one figure
serves the light and the dark theme. The palette is Okabe and Ito's, for colour-blind readers.
"""

import io
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any, TypeVar

import matplotlib as mpl
from cycler import cycler
from matplotlib import ticker
from matplotlib.figure import Figure

from trainlab.language import current, number, tr, unbroken

Setting = TypeVar("Setting")

INK = "#010203"
GREY = "#8a8a8a"
BLUE, ORANGE, GREEN, RED = "#1f83c4", "#e69f00", "#009e73", "#d55e00"
PURPLE, SKY = "#cc79a7", "#56b4e9"
COLOURS = (BLUE, ORANGE, GREEN, PURPLE, RED, SKY, GREY)
LINES = ("-", "--", "-.", ":", (0, (6, 1, 1, 1, 1, 1)), (0, (1, 2)), (0, (8, 3)))

_STYLE: dict[Any, Any] = {
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.facecolor": "none",
    "axes.labelcolor": INK,
    "axes.titlesize": 10,
    "figure.facecolor": "none",
    "font.size": 9.5,
    "grid.alpha": 0.25,
    "grid.color": GREY,
    "image.cmap": "gray",
    "image.interpolation": "none",
    "legend.frameon": False,
    "svg.fonttype": "none",
    "text.color": INK,
    "xtick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.color": GREY,
    "ytick.labelcolor": INK,
}


@dataclass(frozen=True)
class Shown:
    """HTML that a notebook displays, and the text that stands in for it elsewhere."""

    html: str
    text: str

    def _repr_html_(self) -> str:
        return self.html

    def __repr__(self) -> str:
        return self.text


def canvas(
    rows: int = 1, columns: int = 1, *, height: float = 3.0, width: float = 7.2, **options: Any
) -> tuple[Figure, Any]:
    """Like `pyplot.subplots`, in the course's style and at the page's width."""
    mpl.rcParams.update(_STYLE)
    figure = Figure(figsize=(width, height), layout="constrained")
    return figure, figure.subplots(rows, columns, **options)


def show(figure: Figure, *, caption: str, alt: str) -> Shown:
    """The caption says what to see; `alt` describes the picture to those who cannot."""
    return _captioned(_svg(figure, alt), caption, alt)


def slider(
    draw: Callable[[Setting], Figure],
    settings: Sequence[Setting],
    *,
    label: Callable[[Setting], str],
    caption: str,
    alt: str,
    start: int = 0,
) -> Shown:
    """One frame per setting and a control that needs no kernel. Print shows up to five frames."""
    count = len(settings)
    stills = set(range(count)) if count <= 5 else {0, count // 2, count - 1}
    note = tr(
        f"Gedruckt: {len(stills)} von {count} Stellungen des Reglers.",
        f"Printed: {len(stills)} of the slider's {count} positions.",
    )
    frames = "".join(
        f'<div class="frame{" still" * (index in stills)}" data-label="{escape(label(setting))}"'
        f"{' hidden' * (index != start)}>{_svg(draw(setting), f'{alt} ({label(setting)})')}</div>"
        for index, setting in enumerate(settings)
    )
    script = (
        "this.closest('figure').querySelectorAll('.frame').forEach((frame, index) => {"
        "frame.hidden = index != this.value;"
        "if (!frame.hidden) this.nextSibling.textContent = frame.dataset.label})"
    )
    control = (
        '<label class="control" style="display:flex;gap:1em;align-items:center;margin:.5em 0">'
        f'<input type="range" min="0" max="{count - 1}" value="{start}" autocomplete="off"'
        f' style="width:45%;accent-color:{BLUE}" oninput="{script}">'
        f"<b>{escape(label(settings[start]))}</b></label>"
    )
    return _captioned(f'{control}{frames}<p class="in-print" hidden>{note}</p>', caption, alt)


def grid(header: Sequence[str], rows: Iterable[Sequence[str]], *, caption: str = "") -> Shown:
    """A table of ready-made text. Each row starts with its name."""
    body = [list(map(unbroken, row)) for row in rows]
    head = "".join(f'<th scope="col">{escape(text)}</th>' for text in header)
    lines = "".join(
        f'<tr><th scope="row">{escape(name)}</th>'
        + "".join(f"<td>{escape(text)}</td>" for text in cells)
        + "</tr>"
        for name, *cells in body
    )
    return Shown(
        f'<table class="trainlab-table"><caption style="caption-side:bottom">{escape(caption)}'
        f"</caption><thead><tr>{head}</tr></thead><tbody>{lines}</tbody></table>",
        "\n".join(" | ".join(row) for row in [header, *body]),
    )


def percent_axis(axis: Any) -> None:
    """Label an axis of shares, such as `axes.yaxis`, in percent."""
    axis.set_major_formatter(lambda share, _: number(round(100 * share, 6)) + "\u00a0%")


def _captioned(content: str, caption: str, alt: str) -> Shown:
    return Shown(
        f'<figure class="trainlab-figure" style="max-width:52em;margin:0">{content}'
        f"<figcaption>{escape(unbroken(caption))}</figcaption></figure>",
        f"{alt}\n{caption}",
    )


def _svg(figure: Figure, alt: str) -> str:
    for axes in figure.axes:
        for axis in (axes.xaxis, axes.yaxis):
            if current() == "de" and type(axis.get_major_formatter()) is ticker.ScalarFormatter:
                axis.set_major_formatter(lambda value, _: number(round(value, 10) + 0.0))
    text = io.StringIO()
    # Ids must differ between figures: a clip path inside a hidden frame clips nothing.
    with mpl.rc_context({"svg.hashsalt": alt}):
        no_metadata = dict.fromkeys(["Date", "Creator", "Format", "Type"])
        figure.savefig(text, format="svg", metadata=no_metadata)
    svg = text.getvalue()
    svg = svg[svg.index("<svg") :].replace(INK, "currentColor")
    # Several figures share a page: drop the ids that nothing refers to, and the global rule.
    svg = re.sub(r'<g id="[^"]*"|<style.*?</style>', lambda m: "<g" * (m[0][1] == "g"), svg)
    svg = re.sub(
        r"font-family: 'DejaVu Sans'[^;\"]*", "font-family: 'DejaVu Sans', sans-serif", svg
    )
    attributes = (
        f'role="img" aria-label="{escape(alt)}" stroke-linejoin="round" '
        f'style="width:100%;max-width:{figure.get_figwidth() * 108:.0f}px;height:auto"'
    )
    return re.sub(r"\s*\n\s*", " ", f"<svg {attributes}{svg[4:]}")
