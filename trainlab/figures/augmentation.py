"""Figures of the chapter on augmentation."""

from collections.abc import Callable, Sequence
from typing import Any

import keras
import numpy as np
from matplotlib.figure import Figure

from trainlab import data, drawing, plots
from trainlab.data import Array, Split
from trainlab.drawing import GREY, ORANGE, Shown
from trainlab.language import number, tr
from trainlab.runs import Runs

TROUSERS, BOOT = 1, 9
STEPS_PER_EPOCH = 125


def two_data_sets(catalogue: Split, snapshots: Split) -> Shown:
    figure, panels = drawing.canvas(2, 10, height=1.8)
    for label, name in enumerate(data.class_names()):
        _picture(panels[0, label], _first(catalogue, label), name, size=8)
        _picture(panels[1, label], _first(snapshots, label))
    return drawing.show(
        figure,
        caption=tr(
            "Oben Katalogbilder, unten die daraus nachgestellten Schnappschüsse.",
            "Catalogue pictures above, and below the casual photos simulated from them.",
        ),
        alt=tr(
            "Zehn Kleidungsstücke, oben mittig und gerade, unten schief und verschoben.",
            "Ten items of clothing, centred and straight above, tilted and shifted below.",
        ),
    )


def brittle(runs: Runs) -> Shown:
    rows = {
        "known_accuracy": tr("Trainingsbilder", "training images"),
        "moved_accuracy": tr("dieselben, um 2 Pixel verschoben", "the same, moved by 2 pixels"),
        "val_accuracy": tr("Validierungsbilder", "validation images"),
    }
    return drawing.grid(
        [tr("Bilder", "Images"), tr("Genauigkeit", "Accuracy")],
        [[text, plots.spread(runs.final(0, name), name)] for name, text in rows.items()],
        caption=plots.spread_note(runs.seeds),
    )


def gallery(warp: Callable[..., Array], image: Array) -> Shown:
    alone = {
        tr("Original", "original"): (np.eye(2), (0, 0)),
        tr("verschoben", "shifted"): (np.eye(2), (4, -3)),
        tr("gedreht", "rotated"): (_rotation(30), (0, 0)),
        tr("skaliert", "scaled"): (np.diag([0.7, 0.7]), (0, 0)),
        tr("Breite × 0,6", "width × 0.6"): (np.diag([0.6, 1]), (0, 0)),
        tr("geschert", "sheared"): (np.array([[1, 0.5], [0, 1]]), (0, 0)),
        tr("gespiegelt", "mirrored"): (np.diag([-1, 1]), (0, 0)),
    }
    figure, panels = drawing.canvas(3, len(alone), height=3.4)
    for axes, (title, (matrix, shift)) in zip(panels[0], alone.items(), strict=True):
        _picture(axes, warp(image, matrix, shift), title)
    random = np.random.RandomState(0)
    for axes in panels[1:].flat:
        scaling = np.diag(random.uniform(0.75, 1.1, 2) * [random.choice([-1, 1]), 1])
        shear = np.array([[1, random.uniform(-0.2, 0.2)], [0, 1]])
        matrix = _rotation(random.uniform(-25, 25)) @ shear @ scaling
        _picture(axes, warp(image, matrix, random.uniform(-3, 3, 2)))
    return drawing.show(
        figure,
        caption=tr(
            "Oben jede Transformation für sich. Darunter 14 Varianten, die alle Transformationen "
            "mit zufälligen Parametern kombinieren.",
            "At the top, each transformation alone. Below, 14 variants that combine all the "
            "transformations with random parameters.",
        ),
        alt=tr(
            "21 Bilder derselben Stiefelette in verschiedenen Lagen, Größen und Richtungen.",
            "21 pictures of the same ankle boot in various positions, sizes and directions.",
        ),
    )


def fill_modes(catalogue: Split) -> Shown:
    rows, columns = np.mgrid[:28, :28]
    scene = np.where(rows > 17 + 3 * np.sin(columns / 3), 0.3, 0.85 - rows / 60)
    scene[np.hypot(rows - 6, columns - 6) < 4] = 1
    images = np.stack([_first(catalogue, BOOT), scene])[..., None].astype("float32")

    def draw(mode: str) -> Figure:
        layer = keras.layers.RandomTranslation((0.25, 0.25), (10 / 28, 10 / 28), fill_mode=mode)
        moved = np.asarray(layer(images, training=True))
        figure, panels = drawing.canvas(1, 4, height=2.0)
        for (left, right), before, after in zip(panels.reshape(2, 2), images, moved, strict=True):
            _picture(left, before, tr("Original", "original"))
            _picture(right, after, mode)
            right.plot([9.5, 9.5, 27.5], [27.5, 6.5, 6.5], "--", color=ORANGE, scalex=False)
            right.set_ylim(27.5, -0.5)
        return figure

    return drawing.slider(
        draw,
        ["constant", "nearest", "reflect", "wrap"],
        label=lambda mode: f'fill_mode="{mode}"',
        caption=tr(
            "Wechseln Sie den Füllmodus und achten Sie auf den Bereich links und oberhalb der "
            "gestrichelten Linie: Er ist erfunden. Was zum Schuh passt, passt nicht zur "
            "Landschaft.",
            "Change the fill mode and watch the area to the left of and above the dashed line: it "
            "is made up. What suits the shoe does not suit the landscape.",
        ),
        alt=tr(
            "Ein Schuh und eine gezeichnete Landschaft, nach rechts unten verschoben",
            "A shoe and a drawn landscape, shifted down and to the right",
        ),
    )


def old_style(images: Array) -> Shown:
    figure, panels = drawing.canvas(1, len(images), height=0.85)
    for axes, image in zip(panels, images, strict=True):
        _picture(axes, image)
    return drawing.show(
        figure,
        caption=tr("Ein Batch aus dem alten Generator.", "A batch from the old generator."),
        alt=tr(
            "Zehn leicht gedrehte und verschobene Kleidungsstücke.",
            "Ten items of clothing, slightly rotated and shifted.",
        ),
    )


def strength_slider(runs: Runs, geometric: Callable[[int], Sequence[Any]], known: Split) -> Shown:
    def draw(strength: int) -> Figure:
        keras.utils.set_random_seed(0)
        images = np.repeat(_first(known, BOOT)[None, ..., None], 9, axis=0)
        for layer in geometric(strength) if strength else []:
            images = np.asarray(layer(images, training=True))
        figure, (sample, left, right) = drawing.canvas(1, 3, height=2.9, width_ratios=[4, 5, 5])
        framed = np.pad(images[..., 0], [(0, 0), (1, 1), (1, 1)], constant_values=np.nan)
        tiles = framed.reshape(3, 3, 30, 30).swapaxes(1, 2).reshape(90, 90)
        _picture(sample, tiles, tr("ein Bild, neunmal", "one image, nine times"), size=10)
        _learning_curves(left, runs, strength, "accuracy")
        _learning_curves(right, runs, strength, "loss")
        left.set(title=tr("Genauigkeit", "Accuracy"), ylim=(0.1, 1.02))
        right.set(title=tr("Verlust", "Loss"), ylim=(0, 3))
        drawing.percent_axis(left.yaxis)
        figure.legend(handles=left.get_lines(), loc="outside lower center", ncols=3)
        return figure

    return drawing.slider(
        draw,
        list(runs),
        start=1,
        label=lambda strength: tr("Stärke ", "Strength ") + number(strength),
        caption=tr(
            "Ändern Sie die Stärke und achten Sie auf die Lücke zwischen Training und "
            "Validierung: Erst schließt sie sich, dann werden beide schlechter. Die Trainingskurve "
            "gilt für die veränderten Bilder. Linien zeigen das Mittel über fünf Seeds, Bänder "
            "den kleinsten bis größten Wert.",
            "Vary the strength and watch the gap between training and validation: first it closes, "
            "then both get worse. The training curve is for the changed images. Lines show the "
            "mean of five seeds, bands the lowest to the highest value.",
        ),
        alt=tr(
            "Neun Varianten eines Schuhs, daneben Genauigkeit und Verlust über die Schritte",
            "Nine variants of a shoe, beside accuracy and loss over the steps",
        ),
    )


def strength_table(runs: Runs) -> Shown:
    names = {
        "known_accuracy": "Training",
        "moved_accuracy": tr("Verschoben", "Moved"),
        "val_accuracy": tr("Validierung", "Validation"),
        "val_loss": plots.title("val_loss"),
    }
    return plots.table(
        runs,
        names,
        first_column=tr("Stärke", "Strength"),
        caption=tr(
            "Genauigkeit auf den unveränderten und den um zwei Pixel verschobenen Trainingsbildern "
            "sowie auf den Validierungsbildern, daneben deren Verlust.",
            "Accuracy on the training images, unchanged and moved by two pixels, and on the "
            "validation images, beside the loss on these.",
        ),
    )


def mixing(catalogue: Split) -> Shown:
    first, second = _first(catalogue, TROUSERS), _first(catalogue, BOOT)
    box = np.zeros((28, 28), bool)
    box[11:25, 2:16] = True
    cases = [
        (tr("Bild a", "image a"), first, 1.0),
        (tr("Bild b", "image b"), second, 0.0),
        ("Cutout", np.where(box, 0, first), 1.0),
        ("mixup", 0.6 * first + 0.4 * second, 0.6),
        ("CutMix", np.where(box, second, first), float(1 - box.mean())),
    ]
    names = data.class_names()
    figure, panels = drawing.canvas(1, len(cases), height=2.1)
    for axes, (title, image, share) in zip(panels, cases, strict=True):
        _picture(axes, image, title, size=10)
        axes.set_xlabel(f"{names[TROUSERS]} {number(share)}\n{names[BOOT]} {number(1 - share)}")
    return drawing.show(
        figure,
        caption=tr(
            "Die drei Verfahren, mit dem Label unter jedem Bild.",
            "The three methods, with the label below each image.",
        ),
        alt=tr(
            "Eine Hose und eine Stiefelette; dann die Hose mit einem schwarzen Quadrat, mit der "
            "Stiefelette überblendet und mit einem eingeklebten Stück der Stiefelette.",
            "Trousers and a boot; then the trousers with a black square, blended with the boot, "
            "and with a piece of the boot pasted in.",
        ),
    )


def on_the_catalogue(runs: Runs) -> Shown:
    return plots.dots(
        runs,
        ["val_accuracy", "val_loss"],
        caption=tr(
            "Training und Validierung auf Katalogbildern. Jeder Punkt ist ein Seed, der Strich ihr "
            "Mittel.",
            "Training and validation on catalogue pictures. Each dot is a seed, and the stroke is "
            "their mean.",
        ),
        alt=tr(
            "Nur die geometrische Augmentierung fällt in der Genauigkeit deutlich ab. Der Verlust "
            "ist ohne Augmentierung am höchsten.",
            "Only the geometric augmentation falls clearly behind in accuracy. The loss is highest "
            "without augmentation.",
        ),
    )


def views_table(accuracies: dict[str, Array]) -> Shown:
    rows = {"one": tr("eine Ansicht", "one view"), "ten": tr("zehn Ansichten", "ten views")}
    return drawing.grid(
        [tr("Vorhersage", "Prediction"), plots.title("val_accuracy")],
        [[text, plots.spread(accuracies[name], "accuracy")] for name, text in rows.items()],
        caption=tr("Schnappschüsse, Stärke 2. ", "Casual photos, strength 2. ")
        + plots.spread_note(len(accuracies["one"])),
    )


def leakage_table(runs: Runs) -> Shown:
    names = {
        "val_accuracy": plots.title("val_accuracy"),
        "new_accuracy": tr("Genauigkeit der Gegenprobe", "Accuracy in the cross-check"),
    }
    return plots.table(runs, names, first_column=tr("Aufteilung", "Split"))


def _learning_curves(axes: Any, runs: Runs, strength: int, name: str) -> None:
    steps = STEPS_PER_EPOCH * np.arange(1, runs[strength][name].shape[1] + 1)
    plots.training_and_validation(axes, runs[strength], name, steps)
    unaided = tr("Validierung ohne Augmentierung", "Validation without augmentation")
    axes.plot(steps, runs[0][f"val_{name}"].mean(axis=0), ":", color=GREY, label=unaided)
    axes.set_xlabel(tr("Schritt", "Step"))
    axes.grid()


def _rotation(degrees: float) -> Array:
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([[cos, sin], [-sin, cos]])


def _first(split: Split, label: int) -> Array:
    return np.asarray(split.images[split.labels == label][0, ..., 0])


def _picture(axes: Any, image: Array, title: str = "", size: float = 9) -> None:
    axes.imshow(np.squeeze(image), vmin=0, vmax=1)
    axes.set(xticks=[], yticks=[])
    axes.set_title(title, fontsize=size)
    # A frame, since the black background would vanish in the dark theme.
    axes.spines[:].set(visible=True, linewidth=0.5)
