"""The augmented Dickey-Fuller test, as statsmodels' `adfuller` runs it by default, in batches."""

import numpy as np
import pandas as pd

from implicata.causal.paper.series import SERIES_KINDS, series_names

MIN_STEPS = 20
MIN_NONZERO = 3
LEVEL = 0.05  # fixed, so that `alpha` does not change the series that are tested
VERDICTS = STATIONARY, UNIT_ROOT, UNTESTABLE, TOO_SPARSE = (
    "stationary",
    "unit root",
    "untestable",
    "too sparse",
)
SERIES_PER_BATCH = 256


def adf_tests(series: pd.DataFrame, steps: pd.DataFrame) -> pd.DataFrame:
    """One row a series: its number and name, steps, nonzero (steps in which it occurs), adf, p, verdict.

    The verdict "unit root" says only that the test could not reject one. "untestable" is a series
    that is dense enough, but constant or fitted perfectly.
    """
    table = series_names(series, steps)
    table.insert(0, "series", np.arange(len(table)))
    table["nonzero"] = np.bincount(series.drop_duplicates(["series", "step"])["series"], minlength=len(table))
    dense = ((table["steps"] >= MIN_STEPS) & (table["nonzero"] >= MIN_NONZERO)).to_numpy()
    bounds = np.searchsorted(series["series"].to_numpy(), np.arange(len(table) + 1))
    occurrences, lengths = series["step"].to_numpy(), table["steps"].to_numpy()
    longest = np.minimum(
        np.ceil(12 * (lengths / 100) ** 0.25).astype(int), lengths // 2 - 2
    )  # Schwert's rule

    statistics = np.full(len(table), np.nan)
    for lags in np.unique(longest[dense]):
        alike = np.flatnonzero(dense & (longest == lags))
        for batch in np.split(alike, range(SERIES_PER_BATCH, len(alike), SERIES_PER_BATCH)):
            counts = [_squeezed(occurrences[bounds[i] : bounds[i + 1]], lengths[i], lags) for i in batch]
            statistics[batch] = _statistics(counts, lengths[batch], lags)
    p = _p_values(statistics)
    verdicts = np.select([~dense, np.isnan(p), p <= LEVEL], [TOO_SPARSE, UNTESTABLE, STATIONARY], UNIT_ROOT)
    return table.assign(adf=statistics, p=p, verdict=pd.array(verdicts, dtype="str"))


def verdict_counts(stationarity: pd.DataFrame) -> pd.DataFrame:
    """The number of series of each kind with each verdict."""
    counts = stationarity.groupby(["kind", "verdict"]).size().unstack(fill_value=0)
    return counts.reindex(index=SERIES_KINDS, columns=VERDICTS, fill_value=0).rename_axis(columns=None)


def with_unit_root(series: pd.DataFrame, steps: pd.DataFrame) -> list[int]:
    """The numbers of the series to difference. Never a sparse one: differencing a lone spike invents a -1."""
    return np.flatnonzero(adf_tests(series, steps)["verdict"] == UNIT_ROOT).tolist()


def _squeezed(occurrences: np.ndarray, length: int, lags: int) -> np.ndarray:
    """The series with its long runs of zeros cut short: rows of zeros add nothing to an inner product."""
    places = np.cumsum(np.minimum(np.diff(occurrences, prepend=0, append=length), lags + 2))
    return np.bincount(places[:-1], minlength=places[-1]).astype(float)


def _design(counts: np.ndarray, lags: int) -> np.ndarray:
    """The columns of the test's regression: the last level, the last `lags` changes, and this change."""
    changes = np.diff(counts)
    windows = changes[np.arange(lags, len(changes))[:, None] - np.arange(lags + 1)]
    return np.column_stack([counts[lags:-1], windows[:, 1:], windows[:, 0]])


def _regress(designs: list[np.ndarray], rows: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """`eliminate` with an intercept. Narrower designs are padded with leading columns of zeros."""
    from implicata.causal.paper.elimination import eliminate

    width = max(design.shape[1] for design in designs)
    products, sums = np.zeros((width, width, len(designs))), np.zeros((width, len(designs)))
    for i, design in enumerate(designs):
        own = slice(width - design.shape[1], width)
        products[own, own, i], sums[own, i] = design.T @ design, design.sum(axis=0)
    squares = np.ascontiguousarray(rows * np.einsum("iik->ik", products))
    products = products * rows - sums[:, None] * sums[None]
    residuals, inverses = np.empty_like(squares), np.empty_like(squares)
    eliminate(products, squares, residuals, inverses)
    return residuals, inverses[:-1], products


def _statistics(series: list[np.ndarray], lengths: np.ndarray, lags: int) -> np.ndarray:
    """Choose the number of lagged changes by AIC, then refit with it and take the level's t statistic."""
    rows = lengths - 1 - lags
    residuals, inverses, _ = _regress([_design(counts, lags) for counts in series], rows)
    with np.errstate(divide="ignore", invalid="ignore"):
        best = (rows * np.log(residuals[1:]) + 2 * np.cumsum(inverses > 0, axis=0)).argmin(axis=0)
        rows = lengths - 1 - best
        # With the level as the last regressor, its t statistic is what its elimination removes.
        designs = [_design(c, k)[:, [*range(1, k + 1), 0, -1]] for c, k in zip(series, best, strict=True)]
        residuals, inverses, products = _regress(designs, rows)
        variance = residuals[-1] / (rows - 1 - np.count_nonzero(inverses, axis=0))
        statistics = products[-2, -1] * np.sqrt(inverses[-1] / variance)
    return np.where((inverses[-1] > 0) & (residuals[-1] > 0), statistics, np.nan)


def _p_values(statistics: np.ndarray) -> np.ndarray:
    p = np.full(len(statistics), np.nan)
    tested = ~np.isnan(statistics)
    if tested.any():
        from statsmodels.tsa.adfvalues import mackinnonp

        p[tested] = [mackinnonp(statistic) for statistic in statistics[tested]]
    return p
