"""What set-ups score in the challenge of the recipe sheet, and whether its scale still fits.

python -m benchmarks.challenge_scores --seeds 5

One training takes about five CPU seconds. The exit status is 1 if a set-up leaves its range.
"""

import argparse
import sys
import time
from pathlib import Path

import numpy as np

from autograder.running.steps import run_here
from autograder.sheets import keys
from autograder.sheets.source import read_sheet
from trainlab import data
from trainlab.startup import load_keras

FOLDER = Path(__file__).resolve().parent.parent / "solutions" / "recipe"
PLAIN = """
def challenge_set_up():
    stack = [layers.Flatten(), layers.Dense(64, "relu"), layers.Dense(10, "softmax")]
    return keras.Sequential(stack), keras.optimizers.Adam()
"""
# `network(RECIPE)` and the optimizer of `trained(RECIPE)` in book/recipe.md.
CHAPTER = """
def challenge_set_up():
    stack = [layers.RandomTranslation(0.05, 0.05, "constant", interpolation="nearest")]
    for layer in layers.Conv2D(16, 5, strides=2), layers.Conv2D(32, 3, strides=2):
        stack += [layer, layers.BatchNormalization(momentum=0.9), layers.ReLU()]
    stack += [layers.Flatten(), layers.Dense(128), layers.BatchNormalization(momentum=0.9)]
    stack += [layers.ReLU(), layers.Dropout(0.4), layers.Dense(10, "softmax")]
    rate = keras.optimizers.schedules.CosineDecay(0.01, {steps})
    optimizer = keras.optimizers.AdamW(rate, weight_decay=0.5)
    optimizer.exclude_from_weight_decay(var_names=["bias", "gamma", "beta"])
    return keras.Sequential(stack), optimizer
"""


def accuracies(set_up: str, seeds: range) -> data.Array:
    """One row per seed: the accuracy on the validation images, and on the held-out ones."""
    from autograder.checks import challenge

    validation, held_out = data.validation(), data.read(FOLDER / "held_out.npz")
    images, labels = map(np.concatenate, zip(validation, held_out, strict=True))
    hits = np.array([challenge.predict(set_up, seed, images) == labels for seed in seeds])
    parts = np.split(hits, [len(validation.labels)], axis=1)
    return np.stack([part.mean(axis=1) for part in parts], axis=1)


def main() -> int:
    parser = argparse.ArgumentParser(description="Train set-ups for the challenge.")
    parser.add_argument("--seeds", type=int, default=5, help="how many seeds per set-up")
    parser.add_argument("--first-seed", type=int, default=0)
    arguments = parser.parse_args()
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.seeds)

    load_keras()
    sheet = read_sheet(FOLDER)
    task = next(task for task in sheet.tasks if task.name == "challenge")
    low, high = keys.reference_key(run_here, sheet, task, 0)[0].rules[0].scale
    # Each set-up with the range in which all its accuracies have to lie.
    entries = [
        ("plain network", PLAIN, 0.0, low + (high - low) / 5),
        ("chapter, pasted", CHAPTER.format(steps=480), 0.0, high),
        ("chapter, 600 steps", CHAPTER.format(steps=600), 0.0, high),
        ("reference", task.reference, high, 1.0),
        *((f"alternative {i}", it.code, high, 1.0) for i, it in enumerate(task.alternatives, 1)),
    ]
    print(f"Points rise from {low:.1%} to {high:.1%}. Mean (range) over {len(seeds)} seeds:\n")
    print("| Set-up | Validation, % | Held out, % | CPU seconds | Fits |\n|---|---|---|---|---|")
    all_fit = True
    for name, code, least, most in entries:
        (outcome,) = keys.observe_answers(run_here, sheet, task, [code], 0)
        (seen,) = outcome.observations
        if seen.error:
            sys.exit(f"{name}: {seen.error}: {seen.message}")
        start = time.process_time()
        scores = accuracies(seen.value, seeds)
        seconds = (time.process_time() - start) / len(seeds)
        fits = least < scores.min() and scores.max() < most
        all_fit &= fits
        cells = [f"{it.mean():.1f} ({it.min():.1f} to {it.max():.1f})" for it in 100 * scores.T]
        row = [name, *cells, f"{seconds:.1f}", "yes" if fits else "NO"]
        print(f"| {' | '.join(row)} |", flush=True)
    return 0 if all_fit else 1


if __name__ == "__main__":
    sys.exit(main())
