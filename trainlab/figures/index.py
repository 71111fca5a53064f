"""Figures of the opening page."""

import numpy as np
from matplotlib.figure import Figure

from trainlab import data, drawing, plots
from trainlab.data import Array, Split
from trainlab.drawing import BLUE, GREY, Shown
from trainlab.language import number, tr
from trainlab.runs import Runs


def examples(split: Split) -> Shown:
    titles = [f"{label}\n{name}" for label, name in enumerate(data.class_names())]
    return drawing.show(
        plots.examples(split, titles),
        caption=tr(
            "Die ersten drei Trainingsbilder jeder Klasse, darüber Label und Name.",
            "The first three training images of each class, under its label and name.",
        ),
        alt=tr(
            "Dreißig kleine Graustufenbilder von Kleidung, Schuhen und Taschen in zehn Spalten.",
            "Thirty small greyscale pictures of clothes, shoes and bags in ten columns.",
        ),
    )


def predictions(split: Split, probabilities: Array) -> Shown:
    """Seven images, from the one with the lowest loss to the one with the highest."""
    losses = -np.log(probabilities[np.arange(len(split.labels)), split.labels])
    ranks = np.array([0, 0.3, 0.55, 0.7, 0.85, 0.95, 1]) * (len(losses) - 1)
    return drawing.slider(
        lambda index: _prediction(split.images[index], split.labels[index], probabilities[index]),
        list(np.argsort(losses)[ranks.astype(int)]),
        start=2,
        label=lambda index: tr("Verlust ", "Loss ") + number(losses[index], ".2f"),
        caption=tr(
            "Sieben Validierungsbilder, vom kleinsten bis zum größten Verlust. Schieben Sie den "
            "Regler nach rechts und achten Sie auf den blauen Balken der richtigen Klasse: Seine "
            "Länge allein bestimmt den Verlust. Für die Genauigkeit zählt nur, ob er der längste "
            "ist.",
            "Seven validation images, from the lowest loss to the highest. Move the slider to the "
            "right and watch the blue bar of the correct class: its length alone sets the loss. "
            "For accuracy, all that counts is whether it is the longest.",
        ),
        alt=tr(
            "Ein Bild und daneben die zehn vorhergesagten Wahrscheinlichkeiten als Balken.",
            "An image, and beside it the ten predicted probabilities as bars.",
        ),
    )


def scaling(runs: Runs) -> Shown:
    return plots.curves(
        runs,
        ["accuracy", "val_accuracy"],
        caption=tr(
            "Dasselbe Netz mit drei Skalierungen der Eingabe. Linien zeigen das Mittel über fünf "
            "Seeds, Bänder reichen vom kleinsten bis zum größten Wert. Hier sind sie schmal.",
            "The same network with three scalings of its input. Lines show the mean of five "
            "seeds, and bands reach from the lowest value to the highest. Here they are narrow.",
        ),
        alt=tr(
            "Mit rohen Pixeln bleibt die Genauigkeit nahe 10 %. Mit skalierten steigt sie rasch, "
            "mit standardisierten noch etwas rascher.",
            "With raw pixels accuracy stays near 10 %. With scaled ones it rises quickly, and "
            "with standardised ones a little more quickly still.",
        ),
    )


def _prediction(image: Array, label: int, probabilities: Array) -> Figure:
    figure, (picture, bars) = drawing.canvas(1, 2, height=2.5, width_ratios=[1, 2])
    names = data.class_names()
    picture.imshow(image[:, :, 0], vmin=0, vmax=1)
    picture.set_title(f"Label: {names[label]}")
    picture.set_axis_off()
    drawn = bars.barh(names, probabilities, color=[BLUE if k == label else GREY for k in range(10)])
    share = number(probabilities[label], ".1%")
    bars.bar_label(drawn, [share * int(k == label) for k in range(10)], padding=3)
    bars.set(xlim=(0, 1.17), xlabel=tr("Wahrscheinlichkeit", "Probability"))
    bars.invert_yaxis()
    drawing.percent_axis(bars.xaxis)
    return figure
