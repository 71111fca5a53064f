"""Figures of the chapter on overfitting."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from trainlab import drawing, plots
from trainlab.data import Array
from trainlab.drawing import BLUE, GREEN, GREY, INK, ORANGE, Shown
from trainlab.language import number, tr
from trainlab.runs import Runs

Measured = Mapping[str, Array]
# The chapter's `polynomial_fits`: a degree, and optionally size and noise, to the fitted curves.
Fits = Callable[..., Mapping[str, Any]]
DEGREES = range(13)


def first_curves(measured: Measured) -> Shown:
    return drawing.show(
        _learning_curves(measured, lowest_accuracy=0.4, highest_loss=1.6),
        caption=tr(
            "Lernkurven des Netzes auf 500 Bildern. Wie überall im Kurs zeigen Linien das Mittel "
            "über die Seeds, und Bänder reichen vom kleinsten bis zum größten Wert.",
            "Learning curves of the network on 500 images. As everywhere in the course, lines "
            "show the mean over the seeds, and bands reach from the lowest value to the highest.",
        ),
        alt=tr(
            "Die Trainingsgenauigkeit erreicht 100 %, die Validierungsgenauigkeit bleibt bei etwa "
            "80 %. Der Validierungsverlust fällt zuerst und steigt dann wieder.",
            "Training accuracy reaches 100 %, while validation accuracy stays at about 80 %. The "
            "validation loss falls at first and then rises again.",
        ),
    )


def degree_slider(fits: Fits) -> Shown:
    results = [fits(degree) for degree in DEGREES]

    def draw(degree: int) -> Figure:
        figure, (left, right) = drawing.canvas(1, 2)
        _polynomials(left, results[degree])
        for name, label, colour, line in (
            ("training", tr("Trainingspunkte", "training points"), BLUE, "--"),
            ("new", tr("neue Punkte", "new points"), ORANGE, "-"),
        ):
            errors = [result[name] for result in results]
            right.plot(DEGREES, errors, color=colour, linestyle=line, label=label)
            right.plot(degree, errors[degree], "o", color=colour)
        right.set(title=_squared_error(), xlabel=tr("Grad", "Degree"), ylim=(0, 0.7))
        right.legend(loc="upper center")
        right.grid()
        return figure

    return drawing.slider(
        draw,
        [0, 1, 2, 3, 6, 9, 12],
        start=3,
        label=lambda degree: tr("Grad ", "Degree ") + str(degree),
        caption=tr(
            "Links eine Messreihe mit ihrem Polynom (blau), die Polynome zu zwölf weiteren "
            "Messreihen (grau) und die wahre Funktion (gestrichelt). Erhöhen Sie den Grad: Erst "
            "nähern sich die Kurven der Wahrheit, dann laufen sie auseinander.",
            "On the left, one series of measurements with its polynomial (blue), the polynomials "
            "of twelve other series (grey) and the true function (dashed). Raise the degree: "
            "first the curves approach the truth, then they drift apart.",
        ),
        alt=tr(
            "Polynome durch verrauschte Punkte einer Sinuskurve, daneben ihr Fehler über dem Grad",
            "Polynomials through noisy points of a sine curve, and their error against the degree",
        ),
    )


def error_parts(curves: Array) -> tuple[float, float]:
    """Squared bias and variance of fits to the sine, one per row, averaged over the positions."""
    truth = np.sin(np.pi * np.linspace(-1, 1, curves.shape[1]))
    return float(np.mean((curves.mean(axis=0) - truth) ** 2)), float(curves.var(axis=0).mean())


def bias_and_variance(fits: Fits) -> Shown:
    figure, panels = drawing.canvas(1, 3, sharey=True)
    for axes, (size, noise) in zip(panels, [(15, 0.3), (150, 0.3), (15, 0.1)], strict=True):
        results = [fits(degree, size, noise) for degree in DEGREES]
        bias, variance = np.transpose([error_parts(result["curves"]) for result in results])
        total = np.array([result["new"] for result in results])
        axes.plot(bias, "--", color=BLUE, label=tr("Verzerrung²", "bias²"))
        axes.plot(variance, "-.", color=GREEN, label=tr("Varianz", "variance"))
        axes.axhline(noise**2, linestyle=":", color=GREY, label=tr("Rauschen", "noise"))
        axes.plot(total, color=ORANGE, label=tr("Fehler auf neuen Punkten", "error on new points"))
        axes.plot(total.argmin(), total.min(), "o", color=ORANGE)
        title = f"{size} {tr('Punkte', 'points')}, \N{GREEK SMALL LETTER SIGMA} = {number(noise)}"
        axes.set(title=title, xlabel=tr("Grad", "Degree"), xticks=DEGREES[::3])
    ticks = [0.001, 0.01, 0.1, 1]
    panels[0].set(yscale="log", ylim=(ticks[0], ticks[-1]))
    panels[0].set_yticks(ticks, [number(tick) for tick in ticks])
    panels[0].minorticks_off()
    panels[0].set_ylabel(_squared_error())
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    return drawing.show(
        figure,
        caption=tr(
            "Der Fehler auf neuen Punkten ist die Summe der drei Anteile; die senkrechte Achse ist "
            "logarithmisch. Der Punkt zeigt den besten Grad.",
            "The error on new points is the sum of the three parts; the vertical axis is "
            "logarithmic. The dot marks the best degree.",
        ),
        alt=tr(
            "Mit dem Grad fällt die Verzerrung und steigt die Varianz. Bei mehr Punkten oder "
            "weniger Rauschen ist die Varianz viel kleiner.",
            "With the degree, bias falls and variance rises. With more points or less noise the "
            "variance is much smaller.",
        ),
    )


def random_labels(true: Measured, shuffled: Measured) -> Shown:
    figure, axes = drawing.canvas(height=2.6, width=5.4)
    plots.band(axes, true["accuracy"], label=tr("richtige Labels", "true labels"), color=BLUE)
    label = tr("gemischte Labels", "shuffled labels")
    plots.band(axes, shuffled["accuracy"], label=label, color=GREEN, linestyle="--")
    axes.set(xlabel=tr("Epoche", "Epoch"), ylabel=plots.title("accuracy"), ylim=(0, 1.03))
    axes.legend(loc="lower right")
    axes.grid()
    drawing.percent_axis(axes.yaxis)
    return drawing.show(
        figure,
        caption=tr(
            "Dasselbe Netz, dieselben 500 Bilder (fünf Seeds).",
            "The same network and the same 500 images (five seeds).",
        ),
        alt=tr(
            "Beide Kurven nähern sich 100 %, die mit gemischten Labels deutlich später.",
            "Both curves approach 100 %, the one with shuffled labels much later.",
        ),
    )


def case_slider(runs: Runs) -> Shown:
    return drawing.slider(
        lambda case: _learning_curves(runs[case], lowest_accuracy=0, highest_loss=2.8),
        list(runs),
        label=str,
        caption=tr(
            "Gehen Sie die fünf Fälle durch. Wie hoch kommt die Trainingsgenauigkeit, wie weit "
            "öffnet sich die Lücke, und kehrt der Validierungsverlust um?",
            "Go through the five cases. How high does training accuracy get, how wide does the "
            "gap open, and does the validation loss turn round?",
        ),
        alt=tr(
            "Genauigkeit und Verlust auf Trainings- und Validierungsdaten über die Epochen",
            "Accuracy and loss on training and validation data over the epochs",
        ),
    )


def case_table(runs: Runs) -> Shown:
    caption = tr("Nach 40 Epochen.", "After 40 epochs.")
    titles = {
        "accuracy": tr("Genauigkeit (Training)", "Training accuracy"),
        "val_accuracy": tr("Genauigkeit (Validierung)", "Validation accuracy"),
        "val_loss": tr("Verlust (Validierung)", "Validation loss"),
    }
    return plots.table(runs, titles, caption=caption)


def same_data_table(measured: Measured) -> Shown:
    epochs = range(1, measured["loss"].shape[1] + 1)
    return drawing.grid(
        [tr("Epoche", "Epoch"), *map(str, epochs)],
        [[name, *map(plots.spread, measured[name].T)] for name in ("loss", "val_loss")],
        caption=tr(
            "Beide Zeilen messen dieselben 500 Bilder. ", "Both rows measure the same 500 images. "
        )
        + plots.spread_note(len(measured["loss"])),
    )


def pairs(runs: Runs, name: str) -> Shown:
    baseline, variant = runs
    values = np.array([runs.final(label, name) for label in runs])
    effect = runs.difference(variant, baseline, name)
    figure, (left, right) = drawing.canvas(1, 2)
    left.plot(values, color=GREY, linewidth=1)
    for column, colour in enumerate((BLUE, ORANGE)):
        left.plot(np.full(values.shape[1], column), values[column], "o", color=colour)
    left.set_xticks([0, 1], [number(label) for label in runs])
    left.set(title=plots.title(name), xlabel=plots.title("learning_rate"), xlim=(-0.4, 1.4))
    right.axhline(0, color=INK, linestyle=":", linewidth=1)
    right.plot(np.linspace(-0.15, 0.15, values.shape[1]), values[1] - values[0], "o", color=GREEN)
    right.errorbar(1, effect.mean, effect.high - effect.mean, fmt="s", color=INK, capsize=5)
    right.set_xticks([0, 1], [tr("je Seed", "per seed"), tr("Mittel", "mean")])
    right.set(title=tr("Differenz", "Difference"), xlim=(-0.6, 1.6))
    return drawing.show(
        figure,
        caption=tr(
            "Links verbindet je eine Linie die Läufe mit gleichem Seed. Rechts stehen ihre "
            "Differenzen und deren Mittel mit dem 95-%-Intervall.",
            "On the left, a line joins the runs with the same seed. On the right are their "
            "differences, and the mean of those with its 95 % interval.",
        ),
        alt=tr(
            "Fünf fast parallele, fallende Linien auf verschiedener Höhe. Alle Differenzen und "
            "das Intervall liegen unter null.",
            "Five nearly parallel falling lines at different heights. All differences and the "
            "interval lie below zero.",
        ),
    )


def peeking(measured: Measured) -> Shown:
    figure, axes = drawing.canvas(height=2.8, width=5.4)
    seen = tr("auf den 200 Bildern der Auswahl", "on the 200 images that chose it")
    plots.band(axes, measured["reported"], label=seen, color=BLUE, linestyle="--")
    others = tr("auf 1800 anderen", "on 1,800 others")
    plots.band(axes, measured["actual"], label=others, color=ORANGE)
    axes.set(
        xscale="log",
        xlabel=tr("Zahl der Kandidaten", "Number of candidates"),
        ylabel=tr("Genauigkeit des Siegers", "Accuracy of the winner"),
    )
    axes.set_xticks([1, 3, 10, 30, 100], ["1", "3", "10", "30", "100"])
    axes.minorticks_off()
    axes.grid()
    drawing.percent_axis(axes.yaxis)
    figure.legend(loc="outside lower center", ncols=2)
    return drawing.show(
        figure,
        caption=tr(
            "Je mehr Kandidaten, desto stärker schmeichelt die Zahl, nach der ausgewählt wurde "
            "(fünf Seeds).",
            "The more candidates, the more flattering the figure by which the choice was made "
            "(five seeds).",
        ),
        alt=tr(
            "Zwei Kurven beginnen im selben Punkt; die auf den Bildern der Auswahl steigt stärker.",
            "Two curves start at the same point; the one on the choosing images rises further.",
        ),
    )


def folds(count: int = 5) -> Shown:
    figure, axes = drawing.canvas(height=2.1)
    for row, fold in np.ndindex(count, count):
        held_out = row == fold
        colour, alpha = (ORANGE, 0.6) if held_out else (BLUE, 0.22)
        axes.barh(row, 0.96, 0.84, left=fold - 0.48, color=colour, alpha=alpha)
        text = tr("Validierung", "validation") if held_out else tr("Training", "training")
        axes.text(fold, row, text, ha="center", va="center")
    middle = (count - 1) / 2
    axes.barh(middle, 0.96, count - 0.16, left=count - 0.3, color=GREY, alpha=0.3)
    axes.text(count + 0.18, middle, tr("Testdaten", "test data"), ha="center", va="center")
    axes.set_xticks(range(count), [f"Fold {fold + 1}" for fold in range(count)])
    axes.set_yticks(range(count), [f"{tr('Modell', 'Model')} {row + 1}" for row in range(count)])
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.spines[:].set_visible(False)
    axes.set(xlim=(-0.55, count + 0.7), ylim=(count - 0.5, -0.5))
    return drawing.show(
        figure,
        caption=tr(
            "Fünffache Kreuzvalidierung. Die Testdaten bleiben auch hier außen vor.",
            "Five-fold cross-validation. Here too the test data stay out of it.",
        ),
        alt=tr(
            "Fünf Zeilen aus fünf Blöcken; in jeder Zeile dient ein anderer Block zur Validierung.",
            "Five rows of five blocks; in each row a different block serves for validation.",
        ),
    )


def fold_table(errors: Mapping[int, Sequence[float]]) -> Shown:
    count = len(next(iter(errors.values())))
    names = [f"Fold {fold + 1}" for fold in range(count)]
    return drawing.grid(
        [tr("Grad", "Degree"), *names, tr("Mittel", "Mean")],
        [
            [str(degree), *(number(error, ".3f") for error in [*row, float(np.mean(row))])]
            for degree, row in errors.items()
        ],
        caption=tr(
            "Mittlerer quadratischer Fehler auf dem jeweils zurückgehaltenen Fold.",
            "Mean squared error on the fold that was held out.",
        ),
    )


def _squared_error() -> str:
    return tr("Mittlerer quadratischer Fehler", "Mean squared error")


def _polynomials(axes: Any, result: Mapping[str, Any]) -> None:
    curves, measurements = result["curves"], result["y"][0]
    grid = np.linspace(-1, 1, curves.shape[1])
    axes.plot(grid, curves[1:13].T, color=GREY, linewidth=0.7, alpha=0.6)
    axes.plot(grid, np.sin(np.pi * grid), "--", color=INK, linewidth=1.2)
    axes.plot(grid, curves[0], color=BLUE, linewidth=2)
    axes.plot(np.linspace(-1, 1, len(measurements)), measurements, "o", color=BLUE, markersize=4)
    axes.set(title=tr("Angepasste Polynome", "Fitted polynomials"), xlabel="x", ylim=(-2.5, 2.5))


def _learning_curves(measured: Measured, *, lowest_accuracy: float, highest_loss: float) -> Figure:
    figure, (left, right) = plots.learning_curves(measured)
    left.set_ylim(lowest_accuracy, 1.02)
    right.set_ylim(0, highest_loss)
    return figure
