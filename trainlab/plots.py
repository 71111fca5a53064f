"""Curves with their spread, dots per seed, and tables, for the results of any experiment."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from trainlab import drawing
from trainlab.data import Array, Split
from trainlab.drawing import Shown
from trainlab.language import number, tr
from trainlab.runs import Runs

# Measurements by name, or a mapping from name to title. A name with "accuracy" is a share.
Names = Sequence[str] | Mapping[str, str]


def title(name: str) -> str:
    return {
        "loss": tr("Trainingsverlust", "Training loss"),
        "accuracy": tr("Trainingsgenauigkeit", "Training accuracy"),
        "val_loss": tr("Validierungsverlust", "Validation loss"),
        "val_accuracy": tr("Validierungsgenauigkeit", "Validation accuracy"),
        "learning_rate": tr("Lernrate", "Learning rate"),
    }.get(name, name)


def band(axes: Any, values: Array, x: Any = None, **style: Any) -> None:
    """Draw the mean of (seeds, steps) values, and a band from the lowest seed to the highest."""
    x = np.arange(1, values.shape[1] + 1) if x is None else x
    (line,) = axes.plot(x, np.nanmean(values, axis=0), **style)
    low, high = np.nanmin(values, axis=0), np.nanmax(values, axis=0)
    axes.fill_between(x, low, high, color=line.get_color(), alpha=0.22, linewidth=0)


def bands(axes: Any, runs: Runs, name: str, x: Any = None, **style: Any) -> None:
    """A labelled band per variant."""
    for label, colour, line in zip(runs, cycle(drawing.COLOURS), cycle(drawing.LINES)):
        band(axes, runs[label][name], x, label=_text(label), color=colour, linestyle=line, **style)


def training_and_validation(
    axes: Any, measured: Mapping[str, Array], name: str, x: Any = None
) -> None:
    """The bands of `name` and of its validation twin, in the colours that the whole book uses."""
    band(axes, measured[name], x, label="Training", color=drawing.BLUE, linestyle="--", zorder=3)
    label = tr("Validierung", "Validation")
    band(axes, measured[f"val_{name}"], x, label=label, color=drawing.ORANGE)


def learning_curves(measured: Mapping[str, Array]) -> tuple[Figure, Any]:
    """Accuracy on the left and loss on the right, over the epochs."""
    figure, (left, right) = drawing.canvas(1, 2)
    for axes, name in ((left, "accuracy"), (right, "loss")):
        training_and_validation(axes, measured, name)
        axes.set_xlabel(tr("Epoche", "Epoch"))
        axes.grid()
    left.set_title(tr("Genauigkeit", "Accuracy"))
    right.set_title(tr("Verlust", "Loss"))
    right.legend(loc="upper right")
    drawing.percent_axis(left.yaxis)
    return figure, (left, right)


def curves(runs: Runs, names: Names = ("loss", "val_loss"), *, caption: str, alt: str) -> Shown:
    """A panel per measurement and a band per variant, over the epochs."""
    titles = _titles(names)
    figure, panels = drawing.canvas(1, len(titles), squeeze=False)
    for axes, (name, text) in zip(panels[0], titles.items(), strict=True):
        bands(axes, runs, name)
        axes.set(title=text, xlabel=tr("Epoche", "Epoch"))
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
        axes.grid()
        if "accuracy" in name:
            drawing.percent_axis(axes.yaxis)
    handles = panels[0, 0].get_lines()
    figure.legend(handles=handles, loc="outside lower center", ncols=min(len(runs), 3))
    return drawing.show(figure, caption=caption, alt=alt)


def dots(runs: Runs, names: Names = ("val_accuracy",), *, caption: str, alt: str) -> Shown:
    """A row per variant, with a dot for each seed's final value and a stroke for their mean."""
    titles = _titles(names)
    height = 0.8 + 0.38 * len(runs)
    figure, panels = drawing.canvas(1, len(titles), height=height, squeeze=False, sharey=True)
    for axes, (name, text) in zip(panels[0], titles.items(), strict=True):
        for row, (label, colour) in enumerate(zip(runs, cycle(drawing.COLOURS))):
            values = runs.final(label, name)
            axes.plot(values, np.full(len(values), row), "o", color=colour, alpha=0.7)
            axes.plot(values.mean(), row, "|", color=drawing.INK, markersize=16)
        axes.set(xlabel=text, ylim=(len(runs) - 0.5, -0.5))
        axes.set_yticks(range(len(runs)), [_text(label) for label in runs])
        axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        axes.grid(axis="x")
        if "accuracy" in name:
            drawing.percent_axis(axes.xaxis)
    return drawing.show(figure, caption=caption, alt=alt)


def table(
    runs: Runs,
    names: Names = ("val_accuracy", "val_loss"),
    *,
    caption: str = "",
    first_column: str = "",
) -> Shown:
    """Final values as mean ± standard deviation over the seeds."""
    titles = _titles(names)
    rows = [[_text(label), *(spread(runs.final(label, n), n) for n in titles)] for label in runs]
    header = [first_column or tr("Variante", "Variant"), *titles.values()]
    return drawing.grid(header, rows, caption=f"{caption} {spread_note(runs.seeds)}".strip())


def examples(split: Split, titles: Sequence[str]) -> Figure:
    """Three images of each class, in a column under its title."""
    figure, panels = drawing.canvas(3, len(titles), height=2.5, width=max(0.72 * len(titles), 3))
    for label, (text, column) in enumerate(zip(titles, panels.T, strict=True)):
        for axes, image in zip(column, split.images[split.labels == label], strict=False):
            axes.imshow(image.squeeze(), vmin=0, vmax=1)
        for axes in column:
            axes.set_axis_off()
        column[0].set_title(text, fontsize=8.5, parse_math=False)
    return figure


def spread(values: Array, name: str = "") -> str:
    mean, deviation = float(values.mean()), float(values.std(ddof=1))
    if "accuracy" in name:
        return f"{number(100 * mean, '.1f')}\u00a0±\u00a0{number(deviation, '.1%')}"
    spec = ".1f" if values.dtype.kind == "i" or abs(mean) >= 10 else ".3f"
    return f"{number(mean, spec)}\u00a0±\u00a0{number(deviation, spec)}"


def spread_note(seeds: int) -> str:
    return tr(
        f"Mittelwert ± Standardabweichung über {seeds} Seeds.",
        f"Mean ± standard deviation over {seeds} seeds.",
    )


def _titles(names: Names) -> dict[str, str]:
    return dict(names) if isinstance(names, Mapping) else {name: title(name) for name in names}


def _text(label: object) -> str:
    return number(label) if isinstance(label, float) else str(label)
