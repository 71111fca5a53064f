"""Figures of the chapter on regularization."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from trainlab import drawing, plots
from trainlab.data import Array
from trainlab.drawing import BLUE, GREEN, GREY, INK, ORANGE, Shown
from trainlab.language import number, tr
from trainlab.runs import Runs


def growing_weights(runs: Runs) -> Shown:
    return drawing.show(
        _training(runs, 0),
        caption=tr(
            "Das Netz ohne Regularisierung. Linien zeigen das Mittel über fünf Seeds, Bänder "
            "reichen vom kleinsten bis zum größten Wert. Steigt die Trainingskurve über die "
            "gepunktete Linie, trifft das Netz zwangsläufig auch falsche Labels.",
            "The network without regularization. Lines show the mean of five seeds, and bands "
            "reach from the lowest value to the highest. Once the training curve passes the "
            "dotted line, the network must be matching wrong labels too.",
        ),
        alt=tr(
            "Die Trainingsgenauigkeit und die Norm der Gewichte steigen stetig, die "
            "Validierungsgenauigkeit fällt nach einem frühen Höchstwert.",
            "Training accuracy and the norm of the weights keep rising, while validation accuracy "
            "falls after an early peak.",
        ),
    )


def geometry() -> Shown:
    figure, panels = drawing.canvas(1, 2, height=3.1, sharey=True)
    angles = np.linspace(0, 2 * np.pi, 1441)
    circle = np.stack([np.cos(angles), np.sin(angles)], axis=-1)
    diamond = circle / np.abs(circle).sum(axis=-1, keepdims=True)
    centre = np.array([2.0, 0.8])

    def data_loss(weights: Array) -> Array:
        first, second = np.moveaxis(weights - centre, -1, 0)
        return np.asarray(first**2 + second**2 - first * second / 2)

    plane = np.stack(np.meshgrid(np.linspace(-1.4, 3.6, 80), np.linspace(-1.3, 2.4, 80)), axis=-1)
    for axes, border, title, colour in zip(
        panels, (circle, diamond), ("L2", "L1"), (BLUE, ORANGE), strict=True
    ):
        best = border[data_loss(border).argmin()]
        levels = data_loss(best) * np.array([0.1, 0.45, 1])
        axes.contour(
            plane[..., 0], plane[..., 1], data_loss(plane), levels, colors=GREY, linewidths=1
        )
        axes.fill(*border[::10].T, facecolor=(colour, 0.25), edgecolor=colour)
        axes.axhline(0, color=GREY, linewidth=0.5)
        axes.axvline(0, color=GREY, linewidth=0.5)
        axes.plot(*centre, "x", color=INK)
        axes.plot(*best, "o", color=INK)
        axes.set(title=title, xlabel="w₁", aspect="equal", yticks=[-1, 0, 1, 2])
    panels[0].set_ylabel("w₂")
    return drawing.show(
        figure,
        caption=tr(
            "Zwei Gewichte. Die Ellipsen sind Höhenlinien des Datenverlusts, das Kreuz ist sein "
            "Minimum. In der farbigen Fläche beträgt die Strafe höchstens λ; der Punkt ist dort "
            "die beste Wahl. Bei L1 liegt er auf einer Ecke, also bei w₂ = 0.",
            "Two weights. The ellipses are contours of the data loss, and the cross is its "
            "minimum. Within the coloured area the penalty is at most λ; the dot is the best "
            "choice there. For L1 it lies on a corner, that is, at w₂ = 0.",
        ),
        alt=tr(
            "Eine Ellipse berührt links einen Kreis abseits der Achsen und rechts eine Raute an "
            "ihrer Ecke auf der waagerechten Achse.",
            "On the left an ellipse touches a circle away from the axes; on the right it touches "
            "a diamond at its corner on the horizontal axis.",
        ),
    )


def curve_slider(
    points: tuple[Array, Array],
    truth: tuple[Array, Array],
    features: Array,
    fits: Mapping[float, Mapping[str, Array]],
) -> Shown:
    """`features` holds the bumps at the places of `truth`; `fits[λ]["L1"]` are fitted weights."""
    reach = 1.1 * max(np.abs(w).max() for fit in fits.values() for w in fit.values())

    def draw(strength: float) -> Figure:
        figure, panels = drawing.canvas(2, 2, height=4.2, sharex=True, sharey="row")
        for (top, bottom), name, colour in zip(panels.T, ("L2", "L1"), (BLUE, ORANGE), strict=True):
            weights = fits[strength][name]
            centres, zero = np.linspace(0, 1, len(weights)), weights == 0
            top.plot(*truth, color=GREY, linestyle="--", linewidth=1)
            top.plot(*points, "o", color=INK, markersize=2.5)
            top.plot(truth[0], features @ weights, color=colour)
            top.set(title=name, ylim=(-1.5, 1.6))
            bottom.vlines(centres, 0, weights, color=colour, linewidth=4)
            bottom.plot(centres[zero], weights[zero], "x", color=GREY, markersize=4)
            count = f"{zero.sum()} {tr('von', 'of')} {len(weights)}"
            bottom.set(title=count + tr(" Gewichten sind null", " weights are zero"), xlabel="x")
            bottom.set_ylim(-reach, reach)
        panels[0, 0].set_ylabel("y")
        panels[1, 0].set_ylabel(tr("Gewicht", "Weight"))
        return figure

    return drawing.slider(
        draw,
        list(fits),
        label=_strength,
        caption=tr(
            "Oben die Messpunkte, die wahre Kurve (gestrichelt) und die Anpassung, unten das "
            "Gewicht jeder Glocke. Erhöhen Sie λ: Unter L2 schrumpfen die Gewichte, unter L1 "
            "verschwindet eines nach dem anderen (Kreuze).",
            "Above, the measured points, the true curve (dashed) and the fit; below, the weight "
            "of each bump. Raise λ: under L2 the weights shrink, under L1 they vanish one after "
            "another (crosses).",
        ),
        alt=tr(
            "Eine angepasste Kurve und ihre Gewichte, links mit L2, rechts mit L1",
            "A fitted curve and its weights, with L2 on the left and L1 on the right",
        ),
    )


def strength_slider(runs: Runs) -> Shown:
    return drawing.slider(
        lambda strength: _training(runs, strength),
        list(runs),
        start=2,
        label=_strength,
        caption=tr(
            "Verschieben Sie λ und achten Sie darauf, ab wann die Norm nicht mehr wächst und was "
            "dann aus der Validierungsgenauigkeit wird.",
            "Move λ and watch when the norm stops growing, and what then becomes of validation "
            "accuracy.",
        ),
        alt=tr(
            "Genauigkeit und Norm der Gewichte über die Epochen",
            "Accuracy and norm of the weights over the epochs",
        ),
    )


def strength_table(runs: Runs) -> Shown:
    names = ["accuracy", "val_accuracy", "val_loss", "val_cross_entropy"]
    return plots.table(runs, {name: name for name in names}, first_column="λ")


def methods(runs: Runs) -> Shown:
    return plots.dots(
        _named(runs),
        {"final_accuracy": plots.title("val_accuracy")},
        caption=tr(
            "30 % falsche Labels, nach 30 Epochen. Jeder Punkt ist ein Seed, der Strich ihr "
            "Mittel.",
            "30 % wrong labels, after 30 epochs. Each dot is a seed, and the stroke is their mean.",
        ),
        alt=tr(
            "Alle vier Verfahren liegen deutlich vor dem Netz ohne Regularisierung.",
            "All four methods lie well ahead of the network without regularization.",
        ),
    )


def weight_sizes(runs: Runs, thresholds: Array) -> Shown:
    figure, axes = drawing.canvas()
    plots.bands(axes, _named(runs), "below", thresholds)
    axes.set(xscale="log", xlabel=tr("Schwelle", "Threshold"), ylim=(0, 1.02))
    axes.set_ylabel(tr("Gewichte unter der Schwelle", "Weights below the threshold"))
    axes.xaxis.set_major_formatter(lambda value, _: number(value, "f").rstrip("0").rstrip(".,"))
    axes.minorticks_off()
    axes.grid()
    drawing.percent_axis(axes.yaxis)
    figure.legend(loc="outside lower center", ncols=3)
    return drawing.show(
        figure,
        caption=tr(
            "Welcher Anteil der Gewichte der verdeckten Schicht dem Betrag nach unter einer "
            "Schwelle liegt (fünf Seeds). Je weiter links eine Kurve steigt, desto kleiner sind "
            "die Gewichte.",
            "The share of the hidden layer's weights whose magnitude lies below a threshold (five "
            "seeds). The further left a curve rises, the smaller the weights.",
        ),
        alt=tr(
            "Die L1-Kurve steigt zwischen 0,0001 und 0,001 steil an. Die L2-Kurve beginnt schon "
            "weit über null. Ohne Regularisierung sind die Gewichte am größten.",
            "The L1 curve rises steeply between 0.0001 and 0.001. The L2 curve starts well above "
            "zero. The weights are largest without regularization.",
        ),
    )


def smoothed_loss() -> Shown:
    figure, axes = drawing.canvas(height=2.6, width=5.6)
    lead = np.linspace(0, 10, 201)
    for smoothing, colour, line in zip(
        (0, 0.1, 0.3), (BLUE, ORANGE, GREEN), drawing.LINES, strict=False
    ):
        loss = np.log(np.exp(lead) + 9) - (1 - 0.9 * smoothing) * lead
        axes.plot(lead, loss, color=colour, linestyle=line, label=f"α = {number(smoothing)}")
        if smoothing:
            axes.plot(lead[loss.argmin()], loss.min(), "o", color=colour)
    axes.set_xlabel(tr("Vorsprung des richtigen Logits", "Lead of the correct logit"))
    axes.set(ylabel=tr("Verlust", "Loss"), ylim=(0, 3))
    axes.grid()
    figure.legend(loc="outside right center")
    return drawing.show(
        figure,
        caption=tr(
            "Der Verlust eines Beispiels bei zehn Klassen, wenn die neun falschen Logits gleich "
            "sind. Erst mit Label Smoothing hat er ein Minimum (Punkte).",
            "The loss of one example with ten classes, when the nine wrong logits are equal. Only "
            "with label smoothing does it have a minimum (dots).",
        ),
        alt=tr(
            "Ohne Glättung fällt der Verlust immer weiter, mit Glättung steigt er wieder an.",
            "Without smoothing the loss keeps falling; with smoothing it rises again.",
        ),
    )


def correct_labels_table(runs: Runs) -> Shown:
    return drawing.grid(
        tr(
            "Variante,Genauigkeit,Konfidenz,Kreuzentropie",
            "Variant,Accuracy,Confidence,Cross-entropy",
        ).split(","),
        [
            [
                _name(label),
                plots.spread(runs.final(label, "final_accuracy"), "accuracy"),
                plots.spread(runs.final(label, "confidence"), "accuracy"),
                plots.spread(runs.final(label, "final_cross_entropy")),
            ]
            for label in runs
        ],
        caption=tr(
            "Korrekte Labels, nach 60 Epochen, auf den Validierungsdaten. ",
            "Correct labels, after 60 epochs, on the validation data. ",
        )
        + plots.spread_note(runs.seeds),
    )


def _training(runs: Runs, strength: float) -> Figure:
    figure, (left, right) = drawing.canvas(1, 2)
    measured = runs[strength]
    plots.training_and_validation(left, measured, "accuracy")
    left.axhline(0.7, color=INK, linestyle=":", linewidth=1)
    left.set(title=tr("Genauigkeit", "Accuracy"), ylim=(0, 1))
    left.legend(loc="lower right")
    drawing.percent_axis(left.yaxis)
    plots.band(right, measured["norm"], color=GREEN)
    right.set_title(
        tr("Norm der Gewichte (verdeckte Schicht)", "Norm of the weights (hidden layer)")
    )
    right.set_ylim(0, 32)
    for axes in (left, right):
        axes.set_xlabel(tr("Epoche", "Epoch"))
        axes.grid()
    return figure


def _strength(value: float) -> str:
    return f"λ = {number(value)}"


def _name(label: Any) -> str:
    unregularized = tr("ohne Regularisierung", "no regularization")
    return {
        0: unregularized,
        "plain": unregularized,
        0.01: f"L2 ({number(0.01)})",
        "l1": f"L1 ({number(0.001)})",
        "decay": tr("Weight Decay (2)", "weight decay (2)"),
        "max_norm": tr("Max-Norm (0,8)", "max-norm (0.8)"),
        "smoothing": tr("Label Smoothing (0,1)", "label smoothing (0.1)"),
    }[label]


def _named(runs: Runs) -> Runs:
    """The final measurements, under the variants' names in the reader's language."""
    return Runs(
        {
            _name(label): [
                {"final_accuracy": accuracy, "below": below}
                for accuracy, below in zip(
                    runs[label]["final_accuracy"], runs[label]["below"], strict=True
                )
            ]
            for label in runs
        }
    )
