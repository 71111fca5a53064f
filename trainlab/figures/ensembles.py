"""Figures of the chapter on ensembles."""

import numpy as np
from matplotlib.figure import Figure

from trainlab import drawing, plots
from trainlab.data import Array
from trainlab.drawing import BLUE, GREEN, GREY, INK, ORANGE, Shown
from trainlab.language import number, tr
from trainlab.runs import Runs

SIZES = ("single", "first 2", "first 3", "first 4", "first 5", "independent")
TOY_CYCLE = 40


def by_ensemble(runs: Runs) -> Runs:
    """Turn measurements named "ensemble/score" into one variant per ensemble."""
    regrouped: dict[str, list[dict[str, Array]]] = {}
    for measured in runs.values():
        for name, values in measured.items():
            ensemble, score = name.split("/")
            seeds = regrouped.setdefault(ensemble, [{} for _ in values])
            for seed, value in zip(seeds, values, strict=True):
                seed[score] = value
    return Runs(regrouped)


def toy_slider(x: Array, y: Array, grid: Array, curves: Array) -> Shown:
    truth = np.sin(3 * grid)

    def draw(size: int) -> Figure:
        figure, (left, right) = drawing.canvas(1, 2, width_ratios=[2, 1])
        members, mean = curves[:size], curves[:size].mean(axis=0)
        lines = left.plot(grid, members.T, color=BLUE, linewidth=0.9, alpha=0.8)
        lines[0].set_label(tr("einzelne Netze", "single networks"))
        left.plot(grid, mean, color=ORANGE, linewidth=2.5, label=tr("ihr Mittel", "their mean"))
        left.plot(grid, truth, ":", color=INK, label=tr("wahre Funktion", "true function"))
        left.plot(x, y, "o", color=INK, markersize=4, label=tr("Daten", "data"))
        left.set(xlabel="x", ylabel="y", ylim=(-1.4, 1.4), xticks=[-1, 0, 1])
        errors = [((members - truth) ** 2).mean(), ((mean - truth) ** 2).mean()]
        names = [tr("einzeln, im\nSchnitt", "single, on\naverage"), tr("ihr Mittel", "their mean")]
        bars = right.bar(names, errors, color=[BLUE, ORANGE], width=0.6)
        right.bar_label(bars, [number(error, ".3f") for error in errors])
        highest = np.cumsum(((curves - truth) ** 2).mean(axis=1)) / (np.arange(len(curves)) + 1)
        right.set(title=tr("Quadratischer Fehler", "Squared error"), ylim=(0, 1.15 * highest.max()))
        figure.legend(loc="outside lower center", ncols=4)
        return figure

    return drawing.slider(
        draw,
        [1, 2, 3, 6, 12, 24],
        start=3,
        label=lambda size: f"M = {size}",
        caption=tr(
            "Verändern Sie die Zahl M der Netze und vergleichen Sie die beiden Balken, die den "
            "Abstand zur wahren Funktion messen. Die ersten Netze bringen viel, die letzten wenig.",
            "Change the number M of networks and compare the two bars, which measure the distance "
            "from the true function. The first networks bring a lot, the last ones little.",
        ),
        alt=tr(
            "Kurven durch dieselben Punkte laufen dazwischen auseinander; ihr Mittel liegt näher "
            "an der wahren Funktion",
            "Curves through the same points diverge in between; their mean lies closer to the "
            "true function",
        ),
    )


def sizes(runs: Runs) -> Shown:
    figure, panels = drawing.canvas(1, 2, height=2.7)
    for axes, name in zip(panels, ("val_accuracy", "val_loss"), strict=True):
        values = np.stack([runs.final(size, name) for size in SIZES], axis=1)
        plots.band(axes, values, color=BLUE, marker="o")
        axes.set(title=plots.title(name), xlabel=tr("Zahl der Mitglieder", "Number of members"))
        axes.grid()
    drawing.percent_axis(panels[0].yaxis)
    return drawing.show(
        figure,
        caption=tr(
            "Ensembles aus unabhängig trainierten Netzen. Linien zeigen das Mittel über fünf Seeds "
            "mit je sechs eigenen Netzen, Bänder reichen vom kleinsten bis zum größten Wert.",
            "Ensembles of independently trained networks. Lines show the mean of five seeds, each "
            "with six networks of its own, and bands reach from the lowest value to the highest.",
        ),
        alt=tr(
            "Mit der Zahl der Mitglieder steigt die Genauigkeit und fällt der Verlust, erst "
            "schnell, dann langsam.",
            "As members are added, accuracy rises and the loss falls, first fast and then slowly.",
        ),
    )


def descend(peak: float) -> tuple[Array, Array]:
    """Gradient descent on `_valleys` in six cosine cycles: each step's rate and new weight."""
    rates = np.tile(peak / 2 * (1 + np.cos(np.pi * np.arange(TOY_CYCLE) / TOY_CYCLE)), 6)
    weight, path = 3.5, []
    for rate in rates:
        # The path is chaotic. Rounding keeps it the same on processors whose last bits differ.
        weight = round(float(weight - rate * (0.1 * weight + np.sin(3 * weight))), 6)
        path.append(weight)
    return rates, np.array(path)


def restarts() -> Shown:
    return drawing.slider(
        _restarts,
        [0.5, 1.3, 2.0],
        start=2,
        label=lambda peak: tr("Lernrate beim Neustart: ", "Rate at a restart: ") + number(peak),
        caption=tr(
            "Gradientenabstieg auf einer Verlustfunktion mit vielen Tälern (links, auf die Seite "
            "gelegt). Über der gepunkteten Linie ist die Lernrate zu groß für eine Talsohle. "
            "Verkleinern Sie die Rate und achten Sie darauf, wo die Snapshots (Rauten) landen.",
            "Gradient descent on a loss function with many valleys (left, turned on its side). "
            "Above the dotted line the learning rate is too large for a valley floor. Lower the "
            "rate and watch where the snapshots (diamonds) land.",
        ),
        alt=tr(
            "Lernrate und Gewicht über sechs Zyklen; nur bei der größten Rate liegen die Snapshots "
            "in verschiedenen Tälern",
            "Learning rate and weight over six cycles; only at the largest rate do the snapshots "
            "lie in different valleys",
        ),
    )


def paths(runs: Runs) -> Shown:
    figure, axes = drawing.canvas()
    cosine, cyclic = runs["cosine path"]["accuracies"], runs["cyclic path"]["accuracies"]
    steps = 50 * np.arange(1, cosine.shape[1] + 1)
    plots.band(axes, cosine, steps, color=GREEN, linestyle="--", label=tr("1 Zyklus", "1 cycle"))
    plots.band(axes, cyclic, steps, color=BLUE, label=tr("6 Zyklen", "6 cycles"))
    axes.plot(steps[5::6], cyclic.mean(axis=0)[5::6], "D", color=ORANGE, label="Snapshots")
    axes.set(xlabel=tr("Schritt", "Step"), ylabel=plots.title("val_accuracy"), xticks=steps[5::6])
    axes.grid()
    figure.legend(loc="outside lower center", ncols=3)
    drawing.percent_axis(axes.yaxis)
    return drawing.show(
        figure,
        caption=tr(
            "Die Genauigkeit eines Netzes alle 50 Schritte. Linien zeigen das Mittel über fünf "
            "Seeds, Bänder reichen vom kleinsten bis zum größten Wert.",
            "The accuracy of one network every 50 steps. Lines show the mean of five seeds, and "
            "bands reach from the lowest value to the highest.",
        ),
        alt=tr(
            "Mit sechs Zyklen bricht die Genauigkeit nach jedem Neustart ein und erholt sich bis "
            "zum Snapshot. Mit einem Zyklus erreicht sie diese Höhe erst spät.",
            "With six cycles accuracy drops after each restart and recovers by the snapshot. "
            "With one cycle it reaches that level only late.",
        ),
    )


def averages(runs: Runs) -> Shown:
    names = {
        "last": tr("letzte Gewichte", "last weights"),
        "ema as is": tr("EMA, letzte Statistik", "EMA, last statistics"),
        "ema": tr("EMA, neue Statistik", "EMA, new statistics"),
        "swa as is": tr("SWA, gemittelte Statistik", "SWA, averaged statistics"),
        "swa": tr("SWA, neue Statistik", "SWA, new statistics"),
    }
    shown = ("val_accuracy", "val_loss")
    renamed = {
        text: [dict(zip(shown, seed, strict=True)) for seed in _finals(runs, key, *shown)]
        for key, text in names.items()
    }
    return plots.dots(
        Runs(renamed),
        shown,
        caption=tr(
            "Fünf Modelle aus demselben Lauf mit konstanter Lernrate. Punkte sind Seeds, Striche "
            "ihre Mittelwerte.",
            "Five models from the same run at a constant learning rate. Dots are seeds, and "
            "strokes their means.",
        ),
        alt=tr(
            "Gemittelte Gewichte sind besser als die letzten; EMA braucht dafür neue Statistiken.",
            "Averaged weights beat the last ones; EMA needs new statistics for its full gain.",
        ),
    )


def lines(runs: Runs) -> Shown:
    figure, axes = drawing.canvas(height=3.0)
    for key, colour, style, text in (
        ("same run", BLUE, "-", tr("B: voriger Snapshot", "B: previous snapshot")),
        ("other run", ORANGE, "--", tr("B: aus einem anderen Lauf", "B: from another run")),
    ):
        values = runs[key]["accuracies"]
        shares = np.linspace(0, 1, values.shape[1])
        plots.band(axes, values, shares, color=colour, linestyle=style, marker="o", label=text)
    axes.set_xticks([0, 0.5, 1], ["A", "(A + B) / 2", "B"])
    axes.set(xlabel=tr("Gewichte", "Weights"), ylabel=plots.title("val_accuracy"))
    axes.grid()
    figure.legend(loc="outside lower center", ncols=2)
    drawing.percent_axis(axes.yaxis)
    return drawing.show(
        figure,
        caption=tr(
            "Netze auf der Strecke zwischen dem letzten Snapshot A und einem Netz B, jeweils mit "
            "neu berechneter Statistik (fünf Seeds).",
            "Networks on the straight line from the last snapshot A to a network B, each with "
            "recomputed statistics (five seeds).",
        ),
        alt=tr(
            "Zwischen zwei Snapshots bleibt die Genauigkeit hoch, zwischen zwei Läufen bricht sie "
            "in der Mitte ein.",
            "Between two snapshots accuracy stays high; between two runs it collapses midway.",
        ),
    )


def overview(runs: Runs) -> Shown:
    costs = {
        "single": "1 / 1",
        "independent": "6 / 6",
        "cross-validation": "6 / 6",
        "late": "1 / 6",
        "spread": "1 / 6",
        "snapshots": "1 / 6",
        "short": "1 / 6",
        "ema": "1 / 1",
        "swa": "1 / 1",
    }
    rows = [
        [
            _name(key),
            cost,
            number(runs[key]["accuracies"].mean(), ".1%"),
            number(runs.mean(key, "ambiguity"), ".3f") if cost.endswith("6") else "–",
            *(plots.spread(runs.final(key, name), name) for name in ("val_accuracy", "val_loss")),
        ]
        for key, cost in costs.items()
    ]
    header = tr(
        "Verfahren,Kosten,Mitglieder,Ambiguität,Genauigkeit,Verlust",
        "Method,Cost,Members,Ambiguity,Accuracy,Loss",
    )
    return drawing.grid(
        header.split(","),
        rows,
        caption=tr(
            "Kosten: Training / Vorhersage, als Vielfache des Einzelnetzes. Mitglieder: ihre "
            "mittlere Genauigkeit. Validierungsdaten. ",
            "Cost: training / prediction, in multiples of the single network. Members: their mean "
            "accuracy. Validation data. ",
        )
        + plots.spread_note(runs.seeds),
    )


def calibration_error(runs: Runs, key: str) -> float:
    """The expected calibration error over ten bins, averaged over the seeds."""
    count, confidence, hits = runs[key]["bins"].swapaxes(0, 1)
    return float(np.abs(confidence - hits).sum() / count.sum())


def calibration(runs: Runs) -> Shown:
    figure, panels = drawing.canvas(1, 3, height=2.9, sharey=True)
    for axes, key in zip(panels, ("single", "independent", "tempered"), strict=True):
        for count, confidence, hits in runs[key]["bins"]:
            full = count >= 30
            x, y = confidence[full] / count[full], hits[full] / count[full]
            axes.plot(x, y, "o-", color=BLUE, alpha=0.6, linewidth=1, markersize=3)
        axes.plot([0.2, 1], [0.2, 1], ":", color=INK, linewidth=1)
        axes.set(
            title=f"{_name(key)}\nECE {number(calibration_error(runs, key), '.3f')}",
            xlabel=tr("Konfidenz", "Confidence"),
            xticks=[0.25, 0.5, 0.75, 1],
            yticks=[0.25, 0.5, 0.75, 1],
        )
        axes.grid()
        drawing.percent_axis(axes.xaxis)
    panels[0].set_ylabel(tr("Genauigkeit", "Accuracy"))
    drawing.percent_axis(panels[0].yaxis)
    return drawing.show(
        figure,
        caption=tr(
            "Eine Linie je Seed, ein Punkt je Gruppe mit mindestens 30 Bildern. Unterhalb der "
            "Diagonalen ist ein Modell zu selbstsicher.",
            "One line per seed, and one dot per group of at least 30 images. Below the diagonal "
            "a model is overconfident.",
        ),
        alt=tr(
            "Das Einzelnetz liegt weit unter der Diagonalen, das Ensemble näher an ihr und das "
            "Netz mit Temperatur am nächsten.",
            "The single network lies far below the diagonal, the ensemble closer to it, and the "
            "network with a temperature closest.",
        ),
    )


def _name(key: str) -> str:
    return {
        "single": tr("Einzelnetz", "single network"),
        "independent": tr("unabhängige Läufe", "independent runs"),
        "cross-validation": tr("Kreuzvalidierung", "cross-validation"),
        "late": tr("späte Checkpoints", "late checkpoints"),
        "spread": tr("verteilte Checkpoints", "spaced checkpoints"),
        "snapshots": tr("Snapshots", "snapshots"),
        "short": tr("kurze Läufe", "short runs"),
        "ema": "EMA",
        "swa": "SWA",
        "tempered": tr("Einzelnetz mit Temperatur", "single, with temperature"),
    }[key]


def _finals(runs: Runs, key: str, *names: str) -> Array:
    return np.stack([runs.final(key, name) for name in names], axis=1)


def _restarts(peak: float) -> Figure:
    rates, path = descend(peak)
    steps, ends = np.arange(1, len(path) + 1), slice(TOY_CYCLE - 1, None, TOY_CYCLE)
    figure, ((corner, top), (left, right)) = drawing.canvas(
        2, 2, height=3.8, width_ratios=[1, 3], height_ratios=[1, 2.4], sharex="col"
    )
    corner.set_axis_off()
    top.plot(steps, rates, color=BLUE)
    top.axhline(2 / 3.1, color=INK, linestyle=":", linewidth=1)
    top.set(ylabel=tr("Lernrate", "Learning rate"), ylim=(0, 2.1))
    weights = np.linspace(-5, 5, 200)
    left.plot(_valleys(weights), weights, color=GREY)
    left.plot(_valleys(path[ends]), path[ends], "D", color=ORANGE)
    left.set(xlabel=tr("Verlust", "Loss"), ylabel=tr("Gewicht", "Weight"), ylim=(-5, 5))
    right.plot(steps, path, color=BLUE, linewidth=1)
    right.plot(steps[ends], path[ends], "D", color=ORANGE)
    right.set(xlabel=tr("Schritt", "Step"), ylim=(-5, 5), xticks=steps[ends])
    right.grid()
    return figure


def _valleys(weight: Array) -> Array:
    loss: Array = 0.05 * weight**2 + (1 - np.cos(3 * weight)) / 3
    return loss
