"""The results of an experiment: one array per variant and measurement, with a row per seed."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from trainlab.data import Array


class Estimate(NamedTuple):
    """A mean over seeds and its 95 % confidence interval (Student's t)."""

    mean: float
    low: float
    high: float


def estimate(samples: Array) -> Estimate:
    mean, count = float(np.mean(samples)), len(samples)
    half = float(special.stdtrit(count - 1, 0.975) * np.std(samples, ddof=1) / np.sqrt(count))
    return Estimate(mean, mean - half, mean + half)


class Runs(Mapping[Any, dict[str, Array]]):
    """`runs[label]["val_loss"]` has the shape (seeds, epochs). Short runs are padded with NaN."""

    def __init__(self, measured: Mapping[Any, Sequence[Mapping[str, Any]]]) -> None:
        self._measured = dict(measured)
        self._arrays = {
            label: {name: _stack([run[name] for run in runs]) for name in runs[0]}
            for label, runs in measured.items()
        }

    def __getitem__(self, label: Any) -> dict[str, Array]:
        return self._arrays[label]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._arrays)

    def __len__(self) -> int:
        return len(self._arrays)

    def __or__(self, other: "Runs") -> "Runs":
        return Runs(self._measured | other._measured)

    @property
    def seeds(self) -> int:
        return len(next(iter(self._measured.values())))

    def only(self, *labels: Any) -> "Runs":
        return Runs({label: self._measured[label] for label in labels})

    def final(self, label: Any, name: str) -> Array:
        """One number per seed: the last value of a curve, or the measurement itself."""
        return np.array([np.ravel(run[name])[-1] for run in self._measured[label]])

    def mean(self, label: Any, name: str) -> float:
        return float(self.final(label, name).mean())

    def difference(self, label: Any, baseline: Any, name: str) -> Estimate:
        """`label` minus `baseline`, paired by seed."""
        return estimate(self.final(label, name) - self.final(baseline, name))


def _stack(values: Sequence[Any]) -> Array:
    arrays = [np.asarray(value) for value in values]
    if len({array.shape for array in arrays}) == 1:
        return np.stack(arrays)
    padded = np.full((len(arrays), max(map(len, arrays))), np.nan)
    for row, array in zip(padded, arrays, strict=True):
        row[: len(array)] = array
    return padded
