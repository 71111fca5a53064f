"""Figures of the chapter on batch normalization."""

from collections.abc import Callable, Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from trainlab import drawing, plots
from trainlab.data import Array
from trainlab.drawing import BLUE, GREY, INK, ORANGE, Shown
from trainlab.language import number, tr
from trainlab.runs import Runs


def stuck(runs: Runs) -> Shown:
    return drawing.show(
        _accuracy_and_spread(runs),
        caption=tr(
            "Das Sigmoid-Netz lernt nichts. Rechts: Standardabweichung einer Aktivierung über die "
            "Validierungsbilder nach dem Training, gemittelt über die Neuronen der Schicht "
            "(logarithmische Achse). Linien zeigen das Mittel über fünf Seeds, Bänder die Spanne.",
            "The sigmoid network learns nothing. Right: standard deviation of an activation over "
            "the validation images after training, averaged over the layer's neurons (logarithmic "
            "axis). Lines show the mean of five seeds, bands their range.",
        ),
        alt=tr(
            "Die Genauigkeit bleibt nahe 10 %. Die Streuung fällt von Schicht zu Schicht.",
            "Accuracy stays near 10 %. The spread falls from layer to layer.",
        ),
    )


def rescued(runs: Runs) -> Shown:
    return drawing.show(
        _accuracy_and_spread(runs),
        caption=tr(
            "Dasselbe Sigmoid-Netz ohne und mit Batch Normalization (fünf Seeds).",
            "The same sigmoid network without and with batch normalization (five seeds).",
        ),
        alt=tr(
            "Mit Batch Normalization steigt die Genauigkeit sofort, und die Streuung ist in allen "
            "Schichten ähnlich groß.",
            "With batch normalization accuracy rises at once, and the spread is similar in all "
            "layers.",
        ),
    )


def two_steps() -> Shown:
    z = np.random.RandomState(0).multivariate_normal([3, -2], [[2, 0.3], [0.3, 0.12]], 32)
    standard = (z - z.mean(axis=0)) / z.std(axis=0)
    stages = {
        tr("Eingabe z", "input z"): z,
        tr("standardisiert: ẑ", "standardised: ẑ"): standard,
        tr("γ = (0,5; 1,5), β = (−3; 1)", "γ = (0.5, 1.5), β = (−3, 1)"): (
            standard * [0.5, 1.5] + [-3, 1]
        ),
    }
    figure, panels = drawing.canvas(1, 3, height=2.7, sharex=True, sharey=True)
    for axes, (title, points) in zip(panels, stages.items(), strict=True):
        axes.axhline(0, color=GREY, linewidth=0.7)
        axes.axvline(0, color=GREY, linewidth=0.7)
        axes.plot(*points.T, "o", color=BLUE, markersize=4, alpha=0.7)
        axes.set(title=title, xlabel=tr("Merkmal 1", "Feature 1"), xlim=(-7, 7), ylim=(-7, 7))
    panels[0].set_ylabel(tr("Merkmal 2", "Feature 2"))
    return drawing.show(
        figure,
        caption=tr(
            "Ein Batch aus 32 Beispielen mit zwei Merkmalen. Jedes Merkmal wird für sich "
            "verschoben und gestreckt. Die Wolke bleibt schräg: Korrelationen verschwinden nicht.",
            "A batch of 32 examples with two features. Each feature is shifted and stretched on "
            "its own. The cloud stays slanted: correlations do not go away.",
        ),
        alt=tr(
            "Eine flache Punktwolke rückt in den Ursprung und wird dann schmal und hoch.",
            "A flat cloud of points moves to the origin and then becomes narrow and tall.",
        ),
    )


def pooled_axes() -> Shown:
    figure, panels = drawing.canvas(1, 3, height=2.6)
    features, channels = tr("Merkmale", "Features"), tr("Kanäle", "Channels")
    _blocks(panels[0], 1, lambda example, feature: feature == 1)
    _blocks(panels[1], 3, lambda example, channel: channel == 1)
    _blocks(panels[2], 1, lambda example, feature: example == 1)
    panels[0].set(title="Batch Normalization\nDense", xlabel=features)
    panels[1].set(title="Batch Normalization\nConv2D", xlabel=channels)
    panels[2].set(title="Layer Normalization\nDense", xlabel=features)
    return drawing.show(
        figure,
        caption=tr(
            "Die gefüllten Werte gehen in einen gemeinsamen Mittelwert und eine gemeinsame "
            "Varianz ein. In der Mitte ist jeder Block eine Merkmalskarte aus 3 × 3 Positionen. "
            "Auf das rechte Raster kommen wir bei den kleinen Batches zurück.",
            "The filled values go into one shared mean and one shared variance. In the middle, "
            "each block is a feature map of 3 × 3 positions. We shall return to the right-hand "
            "grid when we come to small batches.",
        ),
        alt=tr(
            "Drei Raster mit einer Zeile je Beispiel. Für Batch Normalization ist eine Spalte "
            "markiert, für Layer Normalization eine Zeile.",
            "Three grids with one row per example. For batch normalization a column is marked, "
            "for layer normalization a row.",
        ),
    )


def lagging(runs: Runs) -> Shown:
    figure, panels = drawing.canvas(1, 2, height=2.8, sharey=True)
    for axes, name in zip(panels, ("accuracy", "val_accuracy"), strict=True):
        plots.bands(axes, runs, name)
        axes.set(title=plots.title(name), xlabel=tr("Epoche", "Epoch"), ylim=(0, 1))
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.grid()
    drawing.percent_axis(panels[0].yaxis)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return drawing.show(
        figure,
        caption=tr(
            "Das Sigmoid-Netz mit zwei Werten für momentum (fünf Seeds). Links liegen die Kurven "
            "genau aufeinander. Eine Epoche hat 50 Schritte.",
            "The sigmoid network with two values of momentum (five seeds). On the left the curves "
            "coincide. An epoch has 50 steps.",
        ),
        alt=tr(
            "Die Trainingskurven sind gleich. Mit 0,99 folgt die Validierung erst Epochen später.",
            "The training curves are equal. With 0.99, validation follows only epochs later.",
        ),
    )


def learning_rates(runs: Runs, rates: Sequence[float]) -> Shown:
    return drawing.show(
        _sweep(runs, rates, tr("Lernrate", "Learning rate")),
        caption=tr(
            "Das ReLU-Netz nach drei Epochen: Mittel und Spanne über fünf Seeds.",
            "The ReLU network after three epochs: mean and range of five seeds.",
        ),
        alt=tr(
            "Ohne Normierung gelingt das Training nur bei mittleren Lernraten. Mit Batch "
            "Normalization vor oder hinter der Aktivierung gelingt es bei allen.",
            "Without normalization, training works only at middling learning rates. With batch "
            "normalization before or after the activation it works at all of them.",
        ),
    )


def batch_noise(outputs: Mapping[int, Array], settled: float) -> Shown:
    def draw(size: int) -> Figure:
        figure, axes = drawing.canvas(height=2.3)
        counts, edges = np.histogram(outputs[size], bins=45, range=(-1.55, 2.95))
        axes.stairs(counts / counts.max(), edges, fill=True, color=BLUE)
        label = tr("mit der Statistik aller Bilder", "with the statistics of all images")
        axes.axvline(settled, color=INK, linestyle="--", linewidth=1, label=label)
        axes.set(
            xlabel=tr("ẑ für ein und dasselbe Bild", "ẑ for one and the same image"),
            ylabel=tr("Häufigkeit", "Frequency"),
            ylim=(0, 1.1),
            yticks=[],
        )
        figure.legend(loc="outside upper right")
        return figure

    return drawing.slider(
        draw,
        list(outputs),
        start=2,
        label=lambda size: tr("Batchgröße ", "Batch size ") + str(size),
        caption=tr(
            "Ändern Sie die Batchgröße und achten Sie auf die Breite der Verteilung. Bei "
            "großen Batches sammelt sie sich an der gestrichelten Linie, bei zwei Beispielen "
            "zerfällt sie in die Werte −1 und +1.",
            "Vary the batch size and watch the width of the distribution. With large batches it "
            "gathers at the dashed line; with two examples it splits into the values −1 and +1.",
        ),
        alt=tr(
            "Histogramm des standardisierten Werts eines Bildes in 2000 zufälligen Batches",
            "Histogram of one image's standardised value in 2,000 random batches",
        ),
    )


def batch_sizes(runs: Runs, sizes: Sequence[int]) -> Shown:
    return drawing.show(
        _sweep(runs, sizes, tr("Batchgröße", "Batch size")),
        caption=tr(
            "Zwei verdeckte Schichten nach einer Epoche: Mittel und Spanne über fünf Seeds.",
            "Two hidden layers after one epoch: mean and range of five seeds.",
        ),
        alt=tr(
            "Batch Normalization bricht bei der Batchgröße 2 ein, Layer Normalization nicht.",
            "Batch normalization collapses at batch size 2; layer normalization does not.",
        ),
    )


def against_dropout(runs: Runs) -> Shown:
    titles = {
        "accuracy": tr("getroffene Trainingslabels", "Training labels matched"),
        "val_accuracy": plots.title("val_accuracy"),
        "val_loss": plots.title("val_loss"),
    }
    caption = tr(
        "20 % falsche Trainingslabels; alles im Vorhersagemodus gemessen.",
        "20 % wrong training labels; everything measured in prediction mode.",
    )
    return plots.table(runs, titles, caption=caption)


def variance_shift(runs: Runs) -> Shown:
    figure, panels = drawing.canvas(1, 2, height=2.6, sharey=True)
    for layer, axes in enumerate(panels):
        for label, colour, line in zip(runs, (BLUE, ORANGE), drawing.LINES, strict=False):
            ratios = runs[label]["ratios"][:, layer].ravel()
            counts, edges = np.histogram(ratios, bins=45, range=(0, 1.8))
            axes.stairs(counts, edges, color=colour, linestyle=line, linewidth=1.6, label=label)
        axes.axvline(1, color=INK, linestyle=":", linewidth=1)
        axes.set_xlabel(tr("tatsächliche / gespeicherte Varianz", "actual / stored variance"))
        axes.set_xticks([0, 0.5, 1, 1.5])
    panels[0].set(title=tr("erste Normierung", "first normalization"))
    panels[0].set(ylabel=tr("Neuronen", "Neurons"))
    panels[1].set(title=tr("zweite Normierung", "second normalization"))
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return drawing.show(
        figure,
        caption=tr(
            "Das normierte Netz ohne Dropout und mit Dropout („beides“): "
            "je 128 Neuronen aus fünf Seeds, im Vorhersagemodus. Beim Wert 1 stimmt die "
            "gespeicherte Varianz. Nur die zweite Normierung kann hinter einem Dropout liegen.",
            "The normalised network without dropout and with it (“both”): "
            "128 neurons from each of five seeds, in prediction mode. At the value 1 the stored "
            "variance is right. Only the second normalization can lie behind a dropout layer.",
        ),
        alt=tr(
            "Drei der vier Histogramme liegen bei 1. Das der zweiten Normierung im Netz mit "
            "Dropout liegt deutlich darunter.",
            "Three of the four histograms lie at 1. That of the second normalization in the "
            "network with dropout lies well below.",
        ),
    )


def _accuracy_and_spread(runs: Runs) -> Figure:
    figure, (left, right) = drawing.canvas(1, 2, height=2.8)
    plots.bands(left, runs, "val_accuracy")
    plots.bands(right, runs, "spread", marker="o")
    left.set(title=plots.title("val_accuracy"), xlabel=tr("Epoche", "Epoch"), ylim=(0, 1))
    right.set(
        title=tr("Streuung der Aktivierungen", "Spread of the activations"),
        xlabel=tr("verdeckte Schicht", "Hidden layer"),
        yscale="log",
        ylim=(1e-4, 1),
    )
    right.yaxis.set_major_formatter(lambda value, _: number(value))
    drawing.percent_axis(left.yaxis)
    for axes in (left, right):
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.grid()
    if len(runs) > 1:
        figure.legend(handles=left.get_lines(), loc="outside lower center", ncols=len(runs))
    return figure


def _sweep(runs: Runs, settings: Sequence[float], name: str) -> Figure:
    figure, axes = drawing.canvas(height=2.9)
    plots.bands(axes, runs, "val_accuracy", settings, marker="o")
    axes.set(xscale="log", xlabel=name, ylabel=plots.title("val_accuracy"), ylim=(0, 0.9))
    axes.set_xticks(settings, [number(setting) for setting in settings])
    axes.minorticks_off()
    axes.grid()
    drawing.percent_axis(axes.yaxis)
    figure.legend(loc="outside lower center", ncols=len(runs))
    return figure


def _blocks(axes: Any, side: int, pooled: Callable[[int, int], bool]) -> None:
    """Four examples by five features, each a block of `side` by `side` values."""
    step = 0.84 / side
    for row, column, down, across in product(range(4), range(5), range(side), range(side)):
        corner = (column + across * step, row + down * step)
        fill = ORANGE if pooled(row, column) else "none"
        axes.add_patch(Rectangle(corner, step, step, facecolor=fill, edgecolor=GREY, linewidth=0.6))
    axes.set(xlim=(-0.1, 5), ylim=(4, -0.1), xticks=[], yticks=[], aspect="equal")
    axes.set_ylabel(tr("Beispiele", "Examples"))
    axes.spines[:].set_visible(False)
