"""Gradient-boosted trees, kept in LightGBM's text format."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

Features = dict[str, np.ndarray]
SETTINGS = {
    "objective": "binary",
    "learning_rate": 0.075,
    "num_leaves": 31,
    "extra_trees": True,
    "min_data_in_leaf": 30,
    "feature_fraction": 0.5,
    "lambda_l2": 10.0,
    "max_bin": 63,
    "num_threads": 1,
    "deterministic": True,
    "force_col_wise": True,
    "verbose": -1,
}


@dataclass(frozen=True)
class Trees:
    text: str

    def probabilities(self, features: Features) -> np.ndarray:
        booster = _booster(self.text)
        table = matrix(features, booster.feature_name())
        return booster.predict(table, num_threads=1) if len(table) else np.zeros(0)


@lru_cache(maxsize=8)
def _booster(text: str) -> Any:
    from lightgbm import Booster

    return Booster(model_str=text)


def matrix(features: Features, names: list[str]) -> np.ndarray:
    return np.array([features[name] for name in names], np.float32).T


def fit_trees(features: Features, labels: np.ndarray, *, rounds: int, seed: int, **settings: Any) -> Trees:
    import lightgbm

    data = lightgbm.Dataset(matrix(features, list(features)), labels, feature_name=list(features))
    return Trees(lightgbm.train(SETTINGS | settings | {"seed": seed}, data, rounds).model_to_string())


def columns(rows: list[dict[str, float]]) -> Features:
    """Rows that all have the same keys, as columns."""
    table = np.array([list(row.values()) for row in rows], np.float32)
    return dict(zip(rows[0], np.ascontiguousarray(table.T), strict=True))


def rows_of(features: Features, rows: np.ndarray) -> Features:
    return {name: values[rows] for name, values in features.items()}


def cross_fit(
    features: Features, labels: np.ndarray, folds: np.ndarray, **options: Any
) -> tuple[Trees, np.ndarray]:
    """Trees fitted on everything, and each example's probability from trees fitted on the other folds."""
    held_out = np.zeros(len(labels))
    for fold in np.unique(folds):
        rest, out = folds != fold, folds == fold
        held_out[out] = fit_trees(rows_of(features, rest), labels[rest], **options).probabilities(
            rows_of(features, out)
        )
    return fit_trees(features, labels, **options), held_out
