"""From tests to links: the correction for multiple tests, and the `granger` method."""

import numpy as np
import pandas as pd

from implicata.causal.paper.series import ranges
from implicata.causal.relations import link_table

MOST_WRITTEN = 100_000  # rows of granger_tests.csv, which are about 14 MB


def adjust(tests: pd.DataFrame, *, correction: str = "bonferroni") -> pd.DataFrame:
    """Add p_adjusted and family_size. A family is the testable tests of one `doc_id` and `family`."""
    p = tests["p"]
    families = tests.groupby(["doc_id", "family"], observed=True, sort=False).ngroup().to_numpy()
    size = np.bincount(families, p.notna().to_numpy())[families]
    if correction == "none":
        adjusted = p
    elif correction == "bonferroni":
        adjusted = p * size
    else:
        ascending = p.dropna().sort_values(kind="stable")
        rows = tests.index.get_indexer(ascending.index)
        family, rank = families[rows], ascending.groupby(families[rows]).cumcount().to_numpy()
        if correction == "holm":
            adjusted = (ascending * (size[rows] - rank)).groupby(family).cummax()
        else:
            adjusted = (ascending * size[rows] / (rank + 1)).iloc[::-1].groupby(family[::-1]).cummin()
    tests = tests.copy(deep=False)
    tests.insert(list(tests).index("p") + 1, "p_adjusted", adjusted.clip(upper=1))
    return tests.assign(family_size=size.astype(np.int32))


def telling(tests: pd.DataFrame, *, most: int = MOST_WRITTEN) -> pd.DataFrame:
    """All tests if they are few. Else those that the text supports, and of too many the likeliest links."""
    if len(tests) <= most:
        return tests
    supported = tests[(tests["support"] > 0) & tests["p"].notna()]
    lowest = supported.assign(against=supported["sign"] <= 0).sort_values(
        ["against", "p_adjusted", "p"], kind="stable"
    )
    return supported.loc[lowest.index[:most].sort_values()]


def detected(tests: pd.DataFrame, *, alpha: float = 0.05) -> pd.DataFrame:
    """The tests that give a link: the cause makes the effect more likely, and the text shows it."""
    return tests[(tests["p_adjusted"] <= alpha) & (tests["sign"] > 0) & (tests["support"] > 0)]


def family_counts(tests: pd.DataFrame, *, alpha: float = 0.05) -> pd.DataFrame:
    """For each family over all documents: its tests by status, and how many give a link."""
    counts = tests.groupby(["family", "status"], observed=False).size().unstack().rename_axis(columns=None)
    counts = counts.set_axis(list(counts), axis=1)
    return counts.assign(detected=detected(tests, alpha=alpha)["family"].value_counts())


def supporting_pairs(tests: pd.DataFrame, series: pd.DataFrame) -> pd.DataFrame:
    """Repeat each test for each pair of occurrences that supports it.

    Adds cause_row and effect_row, positions in `series`, with cause_start and effect_start.
    """
    tests = tests[tests["support"] > 0]
    number, step = series["series"].to_numpy(), series["step"].to_numpy()
    wanted = tests["cause_series"].to_numpy()
    test, causes = ranges(np.searchsorted(number, wanted), np.searchsorted(number, wanted, "right"))
    # One sorted key for series and step finds the effect's occurrences within the lag.
    lags = tests["lag"].to_numpy(dtype=int)
    stride = step.max(initial=0) + lags.max(initial=0) + 1
    keys = number * stride + step
    at_cause = tests["effect_series"].to_numpy(dtype=int)[test] * stride + step[causes]
    pair, effects = ranges(*(np.searchsorted(keys, at_cause + ahead, "right") for ahead in (0, lags[test])))
    starts = series["start"].to_numpy()
    pairs = tests.iloc[test[pair]].reset_index(drop=True)
    return pairs.assign(
        cause_row=causes[pair],
        effect_row=effects,
        cause_start=starts[causes[pair]],
        effect_start=starts[effects],
    )


def granger_links(tests: pd.DataFrame, series: pd.DataFrame, *, alpha: float = 0.05) -> pd.DataFrame:
    """The `granger` method. Its confidence, 1 - p_adjusted, ranks links but is no probability."""
    pairs = supporting_pairs(detected(tests, alpha=alpha), series).sort_values("p_adjusted", kind="stable")
    reasons = map(
        _reason, *(pairs[name].tolist() for name in ("object", "lag", "status", "p_adjusted")), strict=True
    )
    return link_table(
        series.iloc[pairs["cause_row"]],
        series.iloc[pairs["effect_row"]],
        kind=pairs["kind"].to_numpy(),
        method="granger",
        confidence=1 - pairs["p_adjusted"].to_numpy(),
        reason=list(reasons),
        basis="order",
    )


def _reason(thing: str, lag: int, status: str, p_adjusted: float) -> str:
    given = f", given the {thing}" if thing else ""
    fit = "perfect fit" if status == "perfect_fit" else f"adjusted p = {p_adjusted:.2g}"
    return f"Granger test at lag {lag}{given}: {fit}"
