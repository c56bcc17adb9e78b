"""Linear models over hashed words: the lexical half of `combined`."""

import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

SLOT_BITS = 20
SIZE = 1 << SLOT_BITS  # weights in a table
MIXER = np.uint64(0x9E3779B97F4A7C15)
STYLE_STRIDE = 7919
SMALLEST_WEIGHT = 0.004  # smaller ones would only fill the file


@lru_cache(maxsize=1 << 17)
def code(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace")) + 1


def codes(texts: Iterable[str]) -> np.ndarray:
    return np.fromiter(map(code, texts), np.uint64)


def slots(templates: str, values: Mapping[str, np.ndarray]) -> np.ndarray:
    """One row an example, one column a template: the slot of the weight for that combination of values.

    Commas separate the templates, each of which names some of the columns in `values`.
    """
    table = []
    for names in map(str.split, templates.split(",")):
        mixed = np.array([code(" ".join(names))], np.uint64) * MIXER
        for name in names:
            mixed = (mixed ^ mixed >> np.uint64(29) ^ values[name].astype(np.uint64)) * MIXER
        table.append((mixed >> np.uint64(64 - SLOT_BITS)).astype(np.int32))
    return np.stack(table, axis=1)


def sigmoid(scores: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-np.clip(scores, -30, 30)))


def logit(probabilities: np.ndarray) -> np.ndarray:
    clipped = np.clip(probabilities, 1e-6, 1 - 1e-6)
    return np.log(clipped / (1 - clipped))


def softmax(scores: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Each example's share within its group, where choosing none of the group has score 0."""
    odds = np.exp(np.clip(scores, -30, 30))
    return odds / (1 + np.bincount(groups, odds))[groups]


@dataclass(frozen=True)
class Linear:
    """Each feature has one weight for all texts and one more for each style that the model has met."""

    weights: np.ndarray = field(default_factory=lambda: np.zeros(SIZE, np.float16))

    def __add__(self, other: Linear) -> Linear:
        return Linear(self.weights + other.weights)

    def scores(self, features: np.ndarray, styles: np.ndarray | None = None) -> np.ndarray:
        total = self.weights[features].sum(axis=1, dtype=np.float64)
        for number, share in enumerate(() if styles is None else styles.T, start=1):
            rows = np.flatnonzero(share)
            own = self.weights[(features[rows] + number * STYLE_STRIDE) % SIZE]
            total[rows] += share[rows] * own.sum(axis=1, dtype=np.float64)
        return total


def fit_linear(
    features: np.ndarray,
    styles: np.ndarray,
    labels: np.ndarray,
    *,
    penalty: float,
    groups: np.ndarray | None = None,
    offset: np.ndarray | float = 0.0,
    iterations: int = 60,
) -> Linear:
    """Penalised logistic regression on top of `offset`; with `groups`, a choice of one example from each.

    scikit-learn has neither offsets nor choice sets of varying size.
    """
    from scipy.optimize import minimize
    from scipy.sparse import csr_array

    counts = np.bincount(features.ravel(), minlength=SIZE)
    used = np.flatnonzero(counts)
    column = np.cumsum(counts > 0, dtype=np.int32) - 1
    pointers = np.arange(len(features) + 1, dtype=np.int32) * features.shape[1]
    design = csr_array(
        (np.ones(features.size, np.float32), column[features].ravel(), pointers), (len(features), len(used))
    )
    parts: list[tuple] = [(slice(None), design, np.float32(1))]
    for share in styles.T:
        rows = np.flatnonzero(share)
        parts.append((rows, design[rows], share[rows].astype(np.float32)))
    groups = np.arange(len(labels)) if groups is None else groups
    target = labels / np.maximum(np.bincount(groups, labels), 1)[groups]
    # Scaling each weight by its curvature lets rare and common features converge together.
    scale = np.tile(1 / np.sqrt(penalty + 0.02 * counts[used]), len(parts))

    def loss(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        weights = scaled * scale
        scores = np.zeros(len(labels)) + offset
        for (rows, matrix, share), own in zip(parts, weights.reshape(len(parts), -1), strict=True):
            scores[rows] += share * (matrix @ own.astype(np.float32))
        odds = np.exp(np.clip(scores, -30, 30))
        totals = 1 + np.bincount(groups, odds)
        error = (odds / totals[groups] - target).astype(np.float32)
        slope = np.concatenate([matrix.T @ (share * error[rows]) for rows, matrix, share in parts])
        value = np.log(totals).sum() - target @ scores + penalty / 2 * weights @ weights
        return value, (slope + penalty * weights) * scale

    options = {"maxiter": iterations, "maxcor": 4}
    found = minimize(loss, np.zeros(len(scale)), jac=True, method="L-BFGS-B", options=options).x * scale
    table = np.zeros(SIZE, np.float32)
    for number, own in enumerate(found.reshape(len(parts), -1)):
        table[(used + number * STYLE_STRIDE) % SIZE] += own
    return Linear(np.where(np.abs(table) < SMALLEST_WEIGHT, 0, table).astype(np.float16))


def cross_fit_linear(
    features: np.ndarray,
    styles: np.ndarray,
    labels: np.ndarray,
    folds: np.ndarray,
    *,
    penalty: float,
    groups: np.ndarray | None = None,
) -> tuple[Linear, np.ndarray]:
    """A model fitted on everything, and each example's score from a model fitted on the other folds."""
    groups = np.arange(len(labels)) if groups is None else groups
    held_out = np.zeros(len(labels))
    for fold in np.unique(folds):
        rest, out = folds != fold, folds == fold
        model = fit_linear(features[rest], styles[rest], labels[rest], penalty=penalty, groups=groups[rest])
        held_out[out] = model.scores(features[out], styles[out])
    return fit_linear(features, styles, labels, penalty=penalty, groups=groups), held_out


def fit_correction(
    features: np.ndarray, labels: np.ndarray, probabilities: np.ndarray, *, penalty: float
) -> Linear:
    """What to add to the log odds of a model's probabilities so that they fit these labels better.

    An example whose label is NaN is open, and is held where the model has it. Otherwise labels that are all
    of one sort would move everything their way.
    """
    is_open = np.isnan(labels)
    if is_open.all():
        return Linear()
    targets, styles = np.where(is_open, probabilities, labels), np.zeros((len(labels), 0))
    return fit_linear(features, styles, targets, penalty=penalty, offset=logit(probabilities))
