"""Figures of the chapter that puts all techniques together."""

import math
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from trainlab import drawing, plots
from trainlab.data import Array, Split
from trainlab.drawing import BLUE, GREEN, GREY, INK, ORANGE, Shown
from trainlab.language import number, tr
from trainlab.runs import Runs, estimate


def examples(split: Split, classes: list[str]) -> Shown:
    return drawing.show(
        plots.examples(split, classes[:10]),
        caption=tr(
            "Drei Trainingsbilder je Klasse, so wie das Netz sie erhält.",
            "Three training images per class, as the network receives them.",
        ),
        alt=tr(
            "Ein Raster kleiner Bilder mit einer beschrifteten Spalte je Klasse.",
            "A grid of small images with one labelled column per class.",
        ),
    )


def smoke_table(runs: Runs) -> Shown:
    (losses,) = runs.values()
    rows = {
        "before": tr("vor dem Training", "before training"),
        "after": tr("nach 100 Schritten", "after 100 steps"),
    }
    return drawing.grid(
        [tr("Zeitpunkt", "Moment"), tr("Verlust auf den 32 Bildern", "Loss on the 32 images")],
        [[text, plots.spread(losses[name])] for name, text in rows.items()],
        caption=plots.spread_note(runs.seeds),
    )


def stage_slider(runs: Runs) -> Shown:
    highest = max(np.nanmax(runs[stage]["val_loss"].mean(axis=0)) for stage in list(runs)[:-1])
    lowest = min(np.nanmin(runs[stage]["val_accuracy"]) for stage in runs)

    def draw(stage: str) -> Figure:
        figure, (loss, accuracy) = _learning_curves(runs[stage], runs["plain"], _stage("plain"))
        loss.set_ylim(0, 1.2 * highest)
        accuracy.set_ylim(lowest - 0.03, 1.01)
        return figure

    return drawing.slider(
        draw,
        list(runs),
        label=_stage,
        caption=tr(
            "Schalten Sie mit dem Regler eine Technik nach der anderen dazu. Achten Sie darauf, "
            "welche die Kurven glättet und welche die Lücke zwischen ihnen verkleinert. Linien "
            "sind Mittel über drei Seeds, Bänder reichen vom kleinsten bis zum größten Wert.",
            "Use the slider to add one technique after another. Watch which of them smooths the "
            "curves and which narrows the gap between them. Lines are means of three seeds, and "
            "bands reach from the lowest value to the highest.",
        ),
        alt=tr(
            "Verlust und Genauigkeit auf Trainings- und Validierungsdaten über die Epochen",
            "Loss and accuracy on training and validation data over the epochs",
        ),
    )


def stage_table(runs: Runs) -> Shown:
    rows = []
    for before, stage in pairwise(["", *runs]):
        cost = runs.mean(stage, "seconds") / runs.mean("plain", "seconds")
        gain = "–"
        if before:
            gain = _interval(100 * _gain(runs, stage, runs, before, "final_accuracy"), "+.1f")
        rows.append(
            [
                _stage(stage),
                plots.spread(runs.final(stage, "final_loss")),
                plots.spread(runs.final(stage, "final_accuracy"), "accuracy"),
                gain,
                number(cost, ".1f") + "\u00a0×",
            ]
        )
    return drawing.grid(
        [
            tr("Stufe", "Stage"),
            tr("Verlust", "Loss"),
            tr("Genauigkeit", "Accuracy"),
            tr("Gewinn in Punkten", "Gain in points"),
            tr("Kosten", "Cost"),
        ],
        rows,
        caption=plots.spread_note(runs.seeds)
        + tr(
            " Validierungsdaten. Gewinn: Prozentpunkte gegenüber der Zeile darüber, mit gepaartem "
            "95-%-Intervall. Kosten: CPU-Zeit des Trainings im Verhältnis zur ersten Zeile.",
            " Validation data. Gain: percentage points over the row above, with the paired 95 % "
            "interval. Cost: CPU time of training, relative to the first row.",
        ),
    )


def contributions(added: Runs, left_out: Runs) -> Shown:
    figure, panels = drawing.canvas(1, 2, height=3.6, sharey=True)
    measures = {
        "final_loss": (-1, tr("Verlust gesenkt um", "Loss lowered by")),
        "final_accuracy": (
            100,
            tr("Genauigkeit erhöht um (Punkte)", "Accuracy raised by (points)"),
        ),
    }
    for axes, (name, (factor, title)) in zip(panels, measures.items(), strict=True):
        for row, (before, technique) in enumerate(pairwise(added)):
            on_adding = factor * _gain(added, technique, added, before, name)
            in_recipe = factor * _worth(added, left_out, technique, name)
            handles = [
                _seed_dots(axes, on_adding, row - 0.17, "o", BLUE),
                _seed_dots(axes, in_recipe, row + 0.17, "s", ORANGE),
            ]
        axes.axvline(0, color=INK, linewidth=0.8)
        axes.set_xlabel(title)
        axes.grid(axis="x")
    names = [_technique(technique) for technique in list(added)[1:]]
    panels[0].set_yticks(range(len(names)), names)
    panels[0].invert_yaxis()
    labels = [tr("beim Hinzufügen", "when added"), tr("im vollen Rezept", "in the full recipe")]
    figure.legend(handles, labels, loc="outside lower center", ncols=2)
    return drawing.show(
        figure,
        caption=tr(
            "Der Beitrag jeder Technik, auf zwei Arten gemessen. Jeder Punkt ist die gepaarte "
            "Differenz eines Seeds, der Strich ihr Mittel. Rechts der Null hilft die Technik.",
            "Each technique's contribution, measured in two ways. A dot is one seed's paired "
            "difference, and the stroke is their mean. To the right of zero the technique helps.",
        ),
        alt=tr(
            "Punktdiagramm für sechs Techniken. Beim Verlust sind die frühen Beiträge beim "
            "Hinzufügen viel größer als im vollen Rezept. Early Stopping liegt nahe null.",
            "Dot plot for six techniques. In the loss, the early contributions are much larger "
            "when added than in the full recipe. Early stopping lies near zero.",
        ),
    )


def ablation_table(added: Runs, left_out: Runs) -> Shown:
    *_, full = added
    rows = []
    for technique in list(added)[1:]:
        runs, label = _without(added, left_out, technique)
        cost = runs.mean(label, "seconds") / added.mean(full, "seconds")
        rows.append(
            [
                _technique(technique),
                _interval(-_worth(added, left_out, technique, "final_loss"), "+.3f"),
                _interval(-100 * _worth(added, left_out, technique, "final_accuracy"), "+.1f"),
                number(cost, ".1f") + "\u00a0×",
            ]
        )
    return drawing.grid(
        [
            tr("Rezept ohne", "Recipe without"),
            tr("Verlust", "Loss"),
            tr("Genauigkeit in Punkten", "Accuracy in points"),
            tr("Kosten", "Cost"),
        ],
        rows,
        caption=tr(
            "Änderung gegenüber dem vollen Rezept auf den Validierungsdaten, mit gepaartem "
            "95-%-Intervall über 3 Seeds. Kosten: CPU-Zeit im Verhältnis zum vollen Rezept.",
            "Change from the full recipe on the validation data, with the paired 95 % interval "
            "over 3 seeds. Cost: CPU time relative to the full recipe.",
        ),
    )


def gallery(runs: Runs) -> Shown:
    figure, panels = drawing.canvas(2, 3, height=4.8, sharex=True)
    cases = [case for case in runs if case != "healthy"]
    top = 1.03 * max(runs[case]["loss"].max() for case in cases)
    for axes, case in zip(panels.flat, cases, strict=True):
        _curves(axes, runs[case], runs["healthy"], "loss", tr("gesund", "healthy"))
        for curve in runs[case]["val_loss"]:
            axes.plot(np.arange(1, len(curve) + 1), curve, color=ORANGE, linewidth=0.6)
        accuracy = number(runs.mean(case, "val_accuracy"), ".0%")
        axes.set_title(tr(f"Fall {case} ({accuracy})", f"Case {case} ({accuracy})"))
        highest = runs[case]["val_loss"].max()
        axes.set_ylim((-0.04 * highest, 1.1 * highest) if highest > 10 else (-0.1, top))
        axes.axhline(math.log(10), color=INK, linewidth=0.6, visible=highest <= 10)
    for axes in panels[1]:
        axes.set_xlabel(tr("Epoche", "Epoch"))
    for axes in panels[:, 0]:
        axes.set_ylabel(tr("Verlust", "Loss"))
    figure.legend(handles=panels[0, 0].get_lines()[:3], loc="outside lower center", ncols=3)
    return drawing.show(
        figure,
        caption=tr(
            "Sechs kranke Trainingsläufe: Mittel und Spanne über fünf Seeds, dünn die Validierung "
            "der einzelnen Seeds. In Klammern steht die Validierungsgenauigkeit am Ende. Die "
            "waagerechte Linie liegt bei ln 10; Fall F hat eine eigene Skala.",
            "Six sick training runs: mean and range over five seeds, with thin lines for each "
            "seed's validation. The final validation accuracy is in brackets. The horizontal "
            "line lies at ln 10; case F has a scale of its own.",
        ),
        alt=tr(
            "A: Die Kurven laufen auseinander. B: Beide sinken langsam und gerade. C: Beide liegen "
            "hoch und flach aufeinander. D: Beide liegen hoch und streuen stark. E: Beide bleiben "
            "nahe ln 10. F: Nur der Validierungsverlust ist riesig.",
            "A: the curves move apart. B: both fall slowly in a straight line. C: both lie high, "
            "flat and together. D: both lie high and scatter widely. E: both stay near ln 10. "
            "F: only the validation loss is huge.",
        ),
    )


def decision_guide() -> Shown:
    steps = [
        (
            tr("Bestehen beide\nFunktionsproben?", "Do both sanity\nchecks pass?"),
            tr(
                "Fehler suchen: Skalierung, Ausgabeschicht,\n"
                "Verlustfunktion, Lernrate, Startgewichte",
                "Find the bug: scaling, output layer,\n"
                "loss function, learning rate, starting weights",
            ),
        ),
        (
            tr(
                "Wird der Trainingsverlust\nklein genug?", "Does the training loss\nget low enough?"
            ),
            tr(
                "Lernrate, Batch Normalization, Plan;\ngrößeres Netz, weniger Regularisierung",
                "Learning rate, batch norm, schedule;\nlarger network, less regularization",
            ),
        ),
        (
            tr("Hält die Validierung\ndamit Schritt?", "Does the validation\nloss keep up?"),
            tr(
                "Mehr Daten, Augmentierung,\nWeight Decay, Dropout, Early Stopping",
                "More data, augmentation,\nweight decay, dropout, early stopping",
            ),
        ),
        (
            tr("Genügt das Ergebnis?", "Is the result\ngood enough?"),
            tr(
                "Falsch erkannte Bilder ansehen;\nlänger trainieren, Ensemble",
                "Look at the misclassified images;\ntrain for longer, ensemble",
            ),
        ),
    ]
    figure, axes = drawing.canvas(height=3.2)
    for row, (question, remedy) in enumerate(steps):
        _box(axes, 0, row, 3.2, question, BLUE)
        _box(axes, 4.3, row, 5.2, remedy, ORANGE)
        _arrow(axes, (3.2, row), (4.3, row))
        _arrow(axes, (1.6, row + 0.34), (1.6, row + 0.66))
        axes.text(3.75, row - 0.08, tr("nein", "no"), ha="center")
        axes.text(1.75, row + 0.5, tr("ja", "yes"), va="center")
    _box(axes, 0, len(steps), 3.2, tr("Einmal testen, berichten", "Test once, report"), GREEN)
    axes.set(xlim=(-0.1, 9.6), ylim=(len(steps) + 0.4, -0.4))
    axes.set_axis_off()
    return drawing.show(
        figure,
        caption=tr(
            "Gehen Sie bis zum ersten Nein, ändern Sie eine Sache und beginnen Sie wieder oben.",
            "Go down to the first no, change one thing and start again at the top.",
        ),
        alt=tr("Ablaufdiagramm. ", "Flow chart. ")
        + " ".join(
            f"{question} {tr('Nein', 'No')}: {remedy}." for question, remedy in steps
        ).replace("\n", " "),
    )


def _technique(name: str) -> str:
    return {
        "batch_norm": tr("Batch Normalization", "batch normalization"),
        "schedule": tr("Lernratenplan", "schedule"),
        "augmentation": tr("Augmentierung", "augmentation"),
        "decay": tr("Weight Decay", "weight decay"),
        "dropout": tr("Dropout", "dropout"),
        "stopping": tr("Early Stopping", "early stopping"),
        "ensemble": tr("Ensemble aus drei", "ensemble of three"),
    }.get(name, name)


def _stage(name: str) -> str:
    return tr("Basismodell", "baseline") if name == "plain" else f"+\u00a0{_technique(name)}"


def _gain(runs: Runs, label: str, others: Runs, other: str, name: str) -> Array:
    return np.asarray(runs.final(label, name) - others.final(other, name))


def _without(added: Runs, left_out: Runs, technique: str) -> tuple[Runs, str]:
    """Where the recipe without a technique is. For the last one, that is the stage before it."""
    return (left_out, technique) if technique in left_out else (added, list(added)[-2])


def _worth(added: Runs, left_out: Runs, technique: str, name: str) -> Array:
    """The full recipe minus the recipe without this technique, per seed."""
    return _gain(added, list(added)[-1], *_without(added, left_out, technique), name)


def _interval(differences: Array, spec: str) -> str:
    mean, low, high = (number(value, spec.replace("+", "+z")) for value in estimate(differences))
    return tr(f"{mean} ({low} bis {high})", f"{mean} ({low} to {high})")


def _seed_dots(axes: Any, values: Array, row: float, marker: str, colour: str) -> Any:
    (dots,) = axes.plot(values, np.full(len(values), row), marker, color=colour, alpha=0.7)
    axes.plot(values.mean(), row, "|", color=INK, markersize=11)
    return dots


def _learning_curves(
    run: dict[str, Array], reference: dict[str, Array], name: str
) -> tuple[Figure, Any]:
    figure, (left, right) = drawing.canvas(1, 2)
    for axes, measure in ((left, "loss"), (right, "accuracy")):
        _curves(axes, run, reference, measure, name)
        axes.set_xlabel(tr("Epoche", "Epoch"))
    left.set_title(tr("Verlust", "Loss"))
    right.set_title(tr("Genauigkeit", "Accuracy"))
    drawing.percent_axis(right.yaxis)
    figure.legend(handles=left.get_lines(), loc="outside lower center", ncols=3)
    return figure, (left, right)


def _curves(
    axes: Any, run: dict[str, Array], reference: dict[str, Array], measure: str, name: str
) -> None:
    validation = tr("Validierung", "Validation")
    plots.training_and_validation(axes, run, measure)
    mean = reference[f"val_{measure}"].mean(axis=0)
    epochs = np.arange(1, len(mean) + 1)
    axes.plot(epochs, mean, ":", color=GREY, label=f"{validation}, {name}", zorder=1)
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    axes.grid()


def _box(axes: Any, left: float, row: int, width: float, text: str, colour: str) -> None:
    axes.barh(row, width, 0.68, left, facecolor=(colour, 0.12), edgecolor=colour)
    axes.text(left + width / 2, row, text, ha="center", va="center")


def _arrow(axes: Any, start: tuple[float, float], end: tuple[float, float]) -> None:
    axes.annotate(
        "", end, start, arrowprops={"arrowstyle": "->", "color": INK, "shrinkA": 0, "shrinkB": 0}
    )
