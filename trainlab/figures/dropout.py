"""Figures of the chapter on dropout."""

from itertools import pairwise, product
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from trainlab import drawing, plots
from trainlab.data import Array
from trainlab.drawing import BLUE, GREY, ORANGE, Shown
from trainlab.language import number, tr
from trainlab.runs import Runs


def memorising(runs: Runs) -> Shown:
    return drawing.show(
        _learning_curves(runs, 0),
        caption=tr(
            "Das Netz ohne Dropout. Linien zeigen das Mittel über fünf Seeds, Bänder reichen vom "
            "kleinsten bis zum größten Wert. Oberhalb der gepunkteten Linie trifft das Netz "
            "zwangsläufig auch falsche Labels.",
            "The network without dropout. Lines show the mean of five seeds, and bands reach from "
            "the lowest value to the highest. Above the dotted line the network must be matching "
            "wrong labels too.",
        ),
        alt=tr(
            "Die Trainingsgenauigkeit steigt stetig, die Validierungsgenauigkeit sinkt nach einem "
            "frühen Höchstwert. Der Validierungsverlust steigt wieder an.",
            "Training accuracy keeps rising, while validation accuracy falls after an early peak. "
            "The validation loss turns upwards again.",
        ),
    )


def thinned_networks() -> Shown:
    figure, panels = drawing.canvas(1, 3, height=2.4)
    cases: list[tuple[str, set[tuple[int, int]]]] = [
        (tr("volles Netz", "full network"), set()),
        (tr("Beispiel 1", "example 1"), {(1, 0), (1, 3), (2, 1), (2, 2), (2, 4)}),
        (tr("Beispiel 2", "example 2"), {(1, 1), (1, 2), (1, 4), (2, 0)}),
    ]
    for axes, (title, dropped) in zip(panels, cases, strict=True):
        _network(axes, dropped)
        axes.set_title(title)
    return drawing.show(
        figure,
        caption=tr(
            "Ein Netz und zwei seiner ausgedünnten Fassungen. Kreuze sind ausgefallene Neuronen. "
            "Die verbliebenen Verbindungen tragen in allen drei Bildern dieselben Gewichte.",
            "A network and two of its thinned versions. Crosses are dropped neurons. The "
            "remaining connections carry the same weights in all three pictures.",
        ),
        alt=tr(
            "Dreimal dasselbe Netz mit zwei verdeckten Schichten; zweimal fehlen darin Neuronen.",
            "The same network of two hidden layers three times; twice, neurons are missing.",
        ),
    )


def three_neurons(runs: Runs) -> Shown:
    figure, panels = drawing.canvas(1, 2, height=2.7, sharey=True)
    titles = [tr("ohne Dropout", "no dropout"), tr("Rate 0,5", "rate 0.5")]
    for axes, rate, title in zip(panels, runs, titles, strict=True):
        plots.band(axes, runs[rate]["first"], label="Neuron 1", color=BLUE)
        plots.band(axes, runs[rate]["second"], label="Neuron 2", color=ORANGE, linestyle="--")
        axes.set(title=title, xlabel=tr("Schritt", "Step"))
        axes.grid()
    panels[0].set_ylabel(tr("Genauigkeit allein", "Accuracy alone"))
    panels[1].legend(loc="lower right")
    drawing.percent_axis(panels[0].yaxis)
    return drawing.show(
        figure,
        caption=tr(
            "Wie oft jedes verdeckte Neuron allein richtig läge (fünf Seeds). Dafür zählt nur die "
            "Richtung seiner Gewichte, daher der Sprung im ersten Schritt.",
            "How often each hidden neuron would be right on its own (five seeds). Only the "
            "direction of its weights counts for this, hence the jump in the first step.",
        ),
        alt=tr(
            "Ohne Dropout bleibt Neuron 2 weit hinter Neuron 1 zurück, mit Dropout holt es auf.",
            "Without dropout neuron 2 stays far behind neuron 1; with dropout it catches up.",
        ),
    )


def rate_slider(runs: Runs) -> Shown:
    return drawing.slider(
        lambda rate: _learning_curves(runs, rate),
        list(runs),
        start=2,
        label=lambda rate: tr("Dropout-Rate ", "Drop rate ") + number(rate),
        caption=tr(
            "Verschieben Sie die Rate und achten Sie auf die Validierungskurven: Erst verschwindet "
            "der späte Verfall, dann wird das Lernen zu langsam.",
            "Move the rate and watch the validation curves: first the late decline disappears, "
            "then learning becomes too slow.",
        ),
        alt=tr(
            "Genauigkeit und Verlust auf Trainings- und Validierungsdaten über die Epochen",
            "Accuracy and loss on training and validation data over the epochs",
        ),
    )


def rate_table(runs: Runs) -> Shown:
    names = ["accuracy", "val_accuracy", "val_loss"]
    return plots.table(runs, names, first_column=tr("Rate", "Rate"))


def convolutional(runs: Runs) -> Shown:
    return plots.curves(
        runs,
        ["val_loss", "val_accuracy"],
        caption=tr(
            "Das CNN auf 1000 korrekt beschrifteten Bildern (drei Seeds).",
            "The CNN on 1,000 correctly labelled images (three seeds).",
        ),
        alt=tr(
            "Nur ohne Dropout steigt der Verlust stark wieder an. Die Genauigkeiten ähneln sich.",
            "Only without dropout does the loss rise steeply again. The accuracies are similar.",
        ),
    )


def monte_carlo_table(shares: dict[str, Array]) -> Shown:
    rows = {
        "single_accuracy": tr("ein Durchlauf ohne Maske", "one pass without a mask"),
        "mean_accuracy": tr("Mittel aus 30 Durchläufen", "mean of 30 passes"),
        "agreed_accuracy": tr("Hälfte mit kleiner Streuung", "half with little spread"),
        "disputed_accuracy": tr("Hälfte mit großer Streuung", "half with much spread"),
        "confident_accuracy": tr(
            "ohne Maske: Hälfte mit der höchsten Wahrscheinlichkeit",
            "no mask: half with the highest probability",
        ),
    }
    return drawing.grid(
        [tr("Vorhersage", "Prediction"), plots.title("val_accuracy")],
        [[text, plots.spread(shares[name], name)] for name, text in rows.items()],
        caption=plots.spread_note(len(shares["mean_accuracy"])),
    )


def _learning_curves(runs: Runs, rate: float) -> Figure:
    figure, (left, right) = plots.learning_curves(runs[rate])
    left.axhline(0.8, color=drawing.INK, linestyle=":", linewidth=1)
    left.set_ylim(0, 1)
    right.set_ylim(0, 3)
    return figure


def _network(axes: Any, dropped: set[tuple[int, int]]) -> None:
    heights = [np.arange(size) - (size - 1) / 2 for size in (3, 5, 5, 2)]
    active = [
        [(layer, y) for unit, y in enumerate(column) if (layer, unit) not in dropped]
        for layer, column in enumerate(heights)
    ]
    for before, after in pairwise(active):
        for start, end in product(before, after):
            axes.plot(*zip(start, end, strict=True), color=GREY, linewidth=0.7)
    for column in active:
        axes.plot(*zip(*column, strict=True), "o", color=BLUE, markersize=12)
    for layer, unit in sorted(dropped):
        axes.plot(layer, heights[layer][unit], "x", color=ORANGE, markersize=9, markeredgewidth=2)
    axes.margins(0.12)
    axes.set_axis_off()
