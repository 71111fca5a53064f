"""Figures of the chapter on early stopping."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from trainlab import drawing, plots
from trainlab.data import Array
from trainlab.drawing import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, Shown
from trainlab.language import NO_BREAK_SPACE, number, tr
from trainlab.runs import Runs

Curves = Mapping[str, Array]
Rule = tuple[str, float]


def rise_again(runs: Runs) -> Shown:
    figure, panels = drawing.canvas(2, 2, height=4.8, sharex=True, sharey="row")
    for (upper, lower), name in zip(panels.T, runs, strict=True):
        for axes, measure in ((upper, "loss"), (lower, "accuracy")):
            plots.training_and_validation(axes, runs[name], measure)
            axes.grid()
        best = runs[name]["val_loss"]
        label = tr("Minimum eines Laufs", "Minimum of one run")
        upper.plot(best.argmin(axis=1) + 1, best.min(axis=1), ".", color=INK, label=label)
        upper.set(title=_setting(name), ylim=(0, 1.5))
        lower.set(xlabel=tr("Epoche", "Epoch"), ylim=(0.6, 1.01))
        drawing.percent_axis(lower.yaxis)
    panels[0, 0].set_ylabel(tr("Verlust", "Loss"))
    panels[1, 0].set_ylabel(tr("Genauigkeit", "Accuracy"))
    figure.legend(handles=panels[0, 0].get_lines(), loc="outside lower center", ncols=3)
    return drawing.show(
        figure,
        caption=tr(
            "100 Epochen ohne Abbruch. Linien zeigen das Mittel über zehn Seeds, Bänder reichen "
            "vom kleinsten bis zum größten Wert.",
            "100 epochs without stopping. Lines show the mean of ten seeds, and bands reach from "
            "the lowest value to the highest.",
        ),
        alt=tr(
            "Der Trainingsverlust fällt, der Validierungsverlust steigt nach einem Minimum wieder. "
            "Die Validierungsgenauigkeit sinkt nur bei falschen Labels deutlich.",
            "The training loss falls, while the validation loss rises again after a minimum. "
            "Validation accuracy drops markedly only with wrong labels.",
        ),
    )


def two_brakes(curvature: Array, optimum: Array, rate: float, steps: int) -> Shown:
    figure, (left, right) = drawing.canvas(1, 2, height=3.3)
    penalty = 1 / (2 * rate * steps)
    grid = np.stack(np.meshgrid(np.linspace(-0.1, 1.5, 60), np.linspace(-0.1, 1.3, 60)), axis=-1)
    loss = (curvature * (grid - optimum) ** 2).sum(axis=-1) / 2
    levels = np.array([0.07, 0.15, 0.25, 0.4, 0.55, 0.7]) ** 2
    left.contour(*grid.T, loss.T, levels, colors=GREY, linewidths=0.5)

    def stopped(h: Array, n: Any) -> Any:
        return 1 - (1 - rate * h) ** n

    def penalised(h: Array, strength: Any) -> Any:
        return h / (h + 2 * strength)

    by_steps: dict[str, Any] = {"color": BLUE}
    by_penalty: dict[str, Any] = {"color": ORANGE, "linestyle": "--"}
    left.plot(*(optimum * stopped(curvature, np.arange(600)[:, None])).T, **by_steps)
    strengths = np.geomspace(1e-4, 1e3, 100)[:, None]
    left.plot(*(optimum * penalised(curvature, strengths)).T, **by_penalty)
    left.plot(*optimum * stopped(curvature, steps), "o", color=BLUE)
    left.plot(*optimum * penalised(curvature, penalty), "s", color=ORANGE)
    for point, text in (((0, 0), "Start"), (tuple(optimum), "w*")):
        left.plot(*point, "o", color=INK, markersize=4)
        left.annotate(text, point, xytext=(-4, 8), textcoords="offset points")
    left.set(xlabel=tr("w₁ (steil)", "w₁ (steep)"), ylabel=tr("w₂ (flach)", "w₂ (flat)"))

    h = np.geomspace(0.003, 5, 100)
    label = tr(f"Gradientenabstieg, {steps} Schritte", f"Gradient descent, {steps} steps")
    right.semilogx(h, stopped(h, steps), label=label, **by_steps)
    label = tr("L2-Strafe, λ = ", "L2 penalty, λ = ") + number(penalty)
    right.semilogx(h, penalised(h, penalty), label=label, **by_penalty)
    right.plot(curvature, stopped(curvature, steps), "o", color=BLUE)
    right.plot(curvature, penalised(curvature, penalty), "s", color=ORANGE)
    right.set_xticks([0.01, 0.1, 1], [number(tick) for tick in (0.01, 0.1, 1)])
    right.set_xlabel(tr("Krümmung h", "Curvature h"))
    right.set_ylabel(tr("erreichter Anteil von w*", "Share of w* reached"))
    drawing.percent_axis(right.yaxis)
    right.grid()
    figure.legend(loc="outside lower center", ncols=2)
    return drawing.show(
        figure,
        caption=tr(
            "Links: Höhenlinien des Trainingsverlusts, der Weg des Gradientenabstiegs und die "
            "L2-Lösungen für immer kleineres λ. Kreis und Quadrat markieren die Werte aus der "
            "Legende. Rechts: Beide Verfahren bremsen vor allem die flachen Richtungen.",
            "Left: contours of the training loss, the path of gradient descent, and the L2 "
            "solutions for ever smaller λ. Circle and square mark the values in the legend. "
            "Right: both methods mainly hold back the flat directions.",
        ),
        alt=tr(
            "Zwei ähnlich gebogene Wege vom Ursprung zum Minimum, und zwei ähnliche S-Kurven.",
            "Two similarly bent paths from the origin to the minimum, and two similar S-curves.",
        ),
    )


def patience_slider(curves: Curves, stop_after: Callable[[Array, int], int]) -> Shown:
    values = curves["val_loss"][0]

    def draw(patience: int) -> Figure:
        figure, axes = drawing.canvas()
        stop = stop_after(values, patience)
        kept = int(values[:stop].argmin()) + 1
        _until(axes, np.arange(1, len(values) + 1), values, stop, ORANGE)
        axes.axvspan(kept, stop, color=BLUE, alpha=0.15, linewidth=0)
        axes.plot(kept, values[kept - 1], "o", color=BLUE, markersize=8)
        loss = number(values[kept - 1], ".3f")
        axes.set_title(
            tr(
                f"Abbruch nach Epoche {stop}; beste bis dahin: Epoche {kept}, Verlust {loss}",
                f"Stop after epoch {stop}; best until then: epoch {kept}, loss {loss}",
            )
        )
        axes.set(xlabel=tr("Epoche", "Epoch"), ylabel=plots.title("val_loss"))
        return figure

    return drawing.slider(
        draw,
        [1, 2, 3, 5, 10, 20, 40],
        label=lambda patience: tr("Geduld ", "Patience ") + str(patience),
        caption=tr(
            "Ein einzelner Lauf mit falschen Labels. Den grauen Teil bekommt die Regel nie zu "
            "sehen. Erhöhen Sie die Geduld und achten Sie auf den blauen Punkt: Ab wann wächst "
            "nur noch die blau hinterlegte Wartezeit?",
            "A single run with wrong labels. The rule never gets to see the grey part. Raise the "
            "patience and watch the blue dot: beyond which value does only the shaded wait grow?",
        ),
        alt=tr(
            "Eine gezackte Validierungskurve mit dem Abbruch und der besten Epoche davor",
            "A jagged validation curve with the stop and the best epoch before it",
        ),
    )


def criteria_slider(
    curves: Curves,
    signals: Callable[[Array, Array], tuple[Array, Array, Array]],
    stop_epoch: Callable[[str, float, Array, Array], int],
) -> Shown:
    loss, values = curves["loss"][0], curves["val_loss"][0]
    gl, quotient, rose = signals(loss, values)
    epochs = np.arange(1, len(values) + 1)
    ends = epochs[4::5]

    def draw(rules: Sequence[Rule]) -> Figure:
        figure, panels = drawing.canvas(3, 1, height=5.2, sharex=True)
        series = [(epochs, gl), (ends, quotient), (ends, values[4::5])]
        for axes, rule, (x, y) in zip(panels, rules, series, strict=True):
            stop = stop_epoch(*rule, loss, values)
            _until(axes, x, y, stop, _style(rule[0])["color"], marker="." if x is ends else "")
            if rule[0] != "UP":
                axes.axhline(rule[1], color=INK, linestyle=":", linewidth=1)
            ending = tr(f"Ende nach Epoche {stop}", f"ends after epoch {stop}")
            axes.set_title(f"{_rule(rule)}: {ending}", loc="left")
        panels[2].plot(ends[rose], values[4::5][rose], "^", color=INK, markersize=5)
        panels[0].set_ylabel("GL in %")
        panels[1].set_ylabel("GL / P₅")
        panels[2].set(ylabel=plots.title("val_loss"), xlabel=tr("Epoche", "Epoch"))
        figure.align_ylabels()
        return figure

    levels = zip((2, 5, 10, 20), (0.05, 0.1, 0.2, 0.5), (1, 2, 3, 4), strict=True)
    return drawing.slider(
        draw,
        [list(zip(("GL", "PQ", "UP"), level, strict=True)) for level in levels],
        start=2,
        label=lambda rules: " · ".join(map(_rule, rules)),
        caption=tr(
            "Derselbe Lauf aus Sicht der drei Kriterien. Gepunktet: die Schwelle α; Dreiecke: "
            "Anstiege gegenüber dem vorigen Streifenende. Verschieben Sie die Schwellen und achten "
            "Sie darauf, dass bei GL und PQ schon eine einzige Spitze den Abbruch auslöst.",
            "The same run as the three criteria see it. Dotted: the threshold α; triangles: rises "
            "over the previous strip end. Move the thresholds and note that for GL and PQ a "
            "single spike is enough to trigger the stop.",
        ),
        alt=tr(
            "Generalisierungsverlust, Quotient und Validierungsverlust mit dem jeweiligen Abbruch",
            "Generalisation loss, quotient and validation loss, each with its stop",
        ),
    )


def choice_table(chosen: Mapping[str, Runs]) -> Shown:
    names = {
        "last": tr("die letzte", "the last"),
        "loss": tr("kleinster Validierungsverlust", "lowest validation loss"),
        "accuracy": tr("höchste Validierungsgenauigkeit", "highest validation accuracy"),
    }
    columns = {"kept": tr("Epoche", "Epoch"), **_control_titles()}
    return drawing.grid(
        [tr("Daten: gewählte Epoche", "Data: chosen epoch"), *columns.values()],
        [
            [f"{_setting(setting)}: {text}"] + [_spread(runs, choice, column) for column in columns]
            for setting, runs in chosen.items()
            for choice, text in names.items()
        ],
        caption=plots.spread_note(next(iter(chosen.values())).seeds),
    )


def trade_off(judged: Mapping[str, Runs]) -> Shown:
    figure, panels = drawing.canvas(1, 2, height=3.4, sharex=True)
    for axes, (setting, runs) in zip(panels, judged.items(), strict=True):
        for family in dict.fromkeys(family for family, _ in runs):
            rules = [rule for rule in runs if rule[0] == family]
            stops = [runs.mean(rule, "stop") for rule in rules]
            losses = np.array([runs.final(rule, "control_loss") for rule in rules])
            mean = losses.mean(axis=1)
            style = _style(family)
            deviation = losses.std(axis=1, ddof=1)
            axes.errorbar(stops, mean, deviation, fmt="none", ecolor=style["color"], alpha=0.45)
            axes.plot(stops, mean, label=_family(family), markersize=5, linewidth=1.2, **style)
        axes.set(title=_setting(setting), xlabel=tr("trainierte Epochen", "Epochs trained"))
        axes.grid()
    panels[0].set_xlim(left=0)
    panels[0].set_ylabel(_control_titles()["control_loss"])
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    return drawing.show(
        figure,
        caption=tr(
            "Jeder Punkt ist eine Regel mit einer Schwelle, gemittelt über zehn Seeds; die Striche "
            "zeigen ± eine Standardabweichung des Verlusts. Links unten ist es am besten.",
            "Each point is one rule with one threshold, averaged over ten seeds; the bars show "
            "± one standard deviation of the loss. Bottom left is best.",
        ),
        alt=tr(
            "Für alle vier Familien fällt der Verlust mit der Trainingsdauer erst steil und bleibt "
            "dann gleich.",
            "For all four families the loss first falls steeply with the training time and then "
            "stays level.",
        ),
    )


def rule_table(runs: Runs, rules: Sequence[Rule]) -> Shown:
    columns = {"stop": tr("trainierte Epochen", "Epochs trained"), **_control_titles()}
    return drawing.grid(
        [tr("Regel", "Rule"), *columns.values()],
        [[_rule(rule), *(_spread(runs, rule, name) for name in columns)] for rule in rules],
        caption=tr("Eine Auswahl, bei falschen Labels. ", "A selection, with wrong labels. ")
        + plots.spread_note(runs.seeds),
    )


def _until(axes: Any, x: Array, y: Array, stop: int, colour: str, marker: str = "") -> None:
    """A curve in colour up to the stop, and in grey beyond it."""
    axes.plot(x[x >= stop], y[x >= stop], color=GREY, linewidth=0.9, marker=marker)
    axes.plot(x[x <= stop], y[x <= stop], color=colour, linewidth=1.8, marker=marker)
    axes.axvline(stop, color=INK, linewidth=1)
    axes.grid()


def _spread(runs: Runs, label: object, name: str) -> str:
    return plots.spread(runs.final(label, name), name).replace(" ", NO_BREAK_SPACE)


def _setting(name: str) -> str:
    return {
        "noisy": tr("falsche Labels", "wrong labels"),
        "clean": tr("korrekte Labels", "correct labels"),
    }[name]


def _family(name: str) -> str:
    return tr("Geduld", "Patience") if name == "patience" else name


def _rule(rule: Rule) -> str:
    return f"{_family(rule[0])}{NO_BREAK_SPACE}{number(rule[1])}"


def _style(family: str) -> dict[str, Any]:
    colour, marker, line = {
        "patience": (BLUE, "o", "-"),
        "GL": (ORANGE, "s", "--"),
        "PQ": (GREEN, "D", "-."),
        "UP": (PURPLE, "^", ":"),
    }[family]
    return {"color": colour, "marker": marker, "linestyle": line}


def _control_titles() -> dict[str, str]:
    return {
        "control_loss": tr("Verlust (Kontrolldaten)", "Loss (control data)"),
        "control_accuracy": tr("Genauigkeit (Kontrolldaten)", "Accuracy (control data)"),
    }
