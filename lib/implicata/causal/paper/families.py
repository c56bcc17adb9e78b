"""The paper's Granger tests on the series of a corpus (Algorithm 3), family by family."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from implicata.causal.paper.ftest import STATUSES, entries, f_tests, fit_pairs, fits_lag
from implicata.causal.paper.series import (
    EVENT,
    EVENT_GIVEN_OBJECT,
    FREE_STATE,
    STATE_GIVEN_OBJECT,
    corpus_steps,
    ranges,
    series_names,
)
from implicata.causal.relations import KINDS

MAX_TESTS = 10_000_000  # per document; a manual of 300 pages has about 2,000,000
TEST_COLUMNS = [
    *["doc_id", "family", "object", "cause", "effect", "lag", "status"],
    *["support", "sign", "f", "p", "p_adjusted", "kind", "family_size"],
]


class Comparison(NamedTuple):
    """Series of the kind `cause` are tested against those of the kind `effect` that have the same object."""

    family: str
    kind: str
    cause: str
    effect: str


COMPARISONS = (
    Comparison("events", "event-event", EVENT, EVENT),
    Comparison("events given object", "event-event", EVENT_GIVEN_OBJECT, EVENT_GIVEN_OBJECT),
    Comparison("states given object", "event-state", EVENT_GIVEN_OBJECT, STATE_GIVEN_OBJECT),
    Comparison("states given object", "state-event", STATE_GIVEN_OBJECT, EVENT_GIVEN_OBJECT),
    Comparison("free states", "event-state", EVENT, FREE_STATE),
    Comparison("free states", "state-event", FREE_STATE, EVENT),
)
FAMILIES = tuple(dict.fromkeys(comparison.family for comparison in COMPARISONS))
EVENT_FAMILIES = FAMILIES[:2]


def family_tests(
    series: pd.DataFrame,
    steps: pd.DataFrame,
    *,
    lag: int = 1,
    object_lag: int = 5,
    state_lag: int = 1,
    families: Iterable[str] = FAMILIES,
    differenced: Iterable[int] = (),
) -> pd.DataFrame:
    """One row a test, for every pair of a family at every lag up to its longest that the text allows.

    The columns are `TEST_COLUMNS` without the adjustment, and the numbers of the two series, cause_series
    and effect_series. `support` counts the pairs of occurrences in which the effect follows the cause
    within the lag. `differenced` numbers the series to be replaced by their changes from step to step.
    A document that would need more than `MAX_TESTS` gets none; `untested_documents` names it.
    """
    names = series_names(series, steps)
    reach = _reach(lag, object_lag, state_lag, families)
    pairs = _pairs(names, reach)
    counts = _Counts(series, steps, names["steps"].to_numpy(), differenced)
    lengths = counts.lengths[pairs["cause_series"]]

    parts: list[dict[str, np.ndarray]] = []
    for delay in range(1, max(lag, object_lag, state_lag) + 1):
        due = (reach[pairs["comparison"]] >= delay) & fits_lag(lengths, delay)
        if due.any() or not parts:
            part = {name: column[due] for name, column in pairs.items()}
            parts.append(part | counts.test(part["cause_series"], part["effect_series"], delay))
    columns = {name: np.concatenate([part.pop(name) for part in parts]) for name in list(parts[0])}
    return _test_table(columns, names)


def untested_documents(
    series: pd.DataFrame, steps: pd.DataFrame, *, lag: int = 1, object_lag: int = 5, state_lag: int = 1
) -> list[str]:
    """A sentence for each document that `family_tests` leaves out."""
    names = series_names(series, steps)
    _, tests = _plans(names, _reach(lag, object_lag, state_lag, FAMILIES))
    over = tests > MAX_TESTS
    return [
        f"No Granger tests for {doc_id!r}: it would need about {count:,.0f}, and the limit is {MAX_TESTS:,}. "
        "Split it or shorten the lags; the other methods do cover it."
        for doc_id, count in dict(zip(names["doc_id"][over], tests[over], strict=True)).items()
    ]


def _reach(lag: int, object_lag: int, state_lag: int, families: Iterable[str]) -> np.ndarray:
    """The longest lag of each comparison, or 0 if it is not made."""
    longest = dict(zip(FAMILIES, (lag, object_lag, state_lag, state_lag), strict=True))
    return np.array([longest[c.family] if c.family in families else 0 for c in COMPARISONS])


def _plans(names: pd.DataFrame, reach: np.ndarray) -> tuple[list[tuple[np.ndarray, ...]], np.ndarray]:
    """Each comparison's causes with their ranges of effects, and the tests of each series' document."""
    groups = names.groupby(["doc_id", "object"]).ngroup().to_numpy()
    documents, doc_ids = pd.factorize(names["doc_id"])
    plans: list[tuple[np.ndarray, ...]] = []
    tests = np.zeros(len(doc_ids))
    for comparison, lags in zip(COMPARISONS, reach, strict=True):
        causes = np.flatnonzero(names["kind"].eq(comparison.cause).to_numpy() & (lags > 0))
        effects = np.flatnonzero(names["kind"].eq(comparison.effect))
        starts = np.searchsorted(groups[effects], groups[causes])
        stops = np.searchsorted(groups[effects], groups[causes], "right")
        tests += np.bincount(documents[causes], (stops - starts) * lags, len(doc_ids))
        plans.append((causes, effects, starts, stops))
    return plans, tests[documents]


def _pairs(names: pd.DataFrame, reach: np.ndarray) -> dict[str, np.ndarray]:
    """The ordered pairs of series that are compared."""
    plans, tests = _plans(names, reach)
    parts = []
    for number, (causes, effects, starts, stops) in enumerate(plans):
        left, right = ranges(starts, np.where(tests[causes] > MAX_TESTS, starts, stops))
        part = np.array([causes[left], effects[right], np.full(len(left), number)], dtype=np.int32)
        parts.append(part[:, part[0] != part[1]])
    return dict(zip(("cause_series", "effect_series", "comparison"), np.hstack(parts), strict=True))


class _Counts:
    """All series as the columns of one sparse matrix, whose rows are all steps of all documents."""

    def __init__(
        self, series: pd.DataFrame, steps: pd.DataFrame, lengths: np.ndarray, differenced: Iterable[int]
    ) -> None:
        self.lengths = lengths
        self.step = steps["step"].to_numpy()
        cells = corpus_steps(series, steps), series["series"].to_numpy()
        self.counts = sparse.csc_array((np.ones(len(series)), cells), shape=(len(steps), len(lengths)))
        self.values = self.counts
        if chosen := list(differenced):
            columns = np.isin(np.arange(len(lengths)), chosen)
            # A document's first step has no change, so it is cancelled against itself.
            previous = self._delayed(self.counts, 1, 1) + self.counts * (self.step == 0)[:, None]
            self.values = sparse.csc_array(self.counts - previous * columns)

    def _delayed(self, matrix: sparse.csc_array, delay: int, first: int) -> sparse.csc_array:
        """The series `delay` steps ago, and zero before step `first`: no lag crosses two documents."""
        rows = matrix.indices + delay
        inside = rows < len(self.step)
        rows[~inside] = 0
        data = matrix.data * (inside & (self.step[rows] >= first))
        return sparse.csc_array((data, rows, matrix.indptr), shape=matrix.shape)

    def test(self, causes: np.ndarray, effects: np.ndarray, lag: int) -> dict[str, np.ndarray]:
        """Test these pairs at one lag."""
        used = np.zeros(len(self.lengths), dtype=bool)
        used[causes] = used[effects] = True
        position = np.cumsum(used) - 1
        x, y = position[causes], position[effects]
        counts, values, rows = self.counts[:, used], self.values[:, used], self.lengths[used] - lag
        lagged = sparse.hstack([self._delayed(values, delay, lag) for delay in range(lag + 1)], format="csc")
        recent = sum(self._delayed(counts, delay, delay) for delay in range(1, lag + 1))
        return {
            "lag": np.full(len(x), lag, dtype=np.int8),
            "support": entries(counts.T @ recent, y, x).astype(np.int32),
            **f_tests(fit_pairs(lagged, x, y, rows, lag), rows[y], lag),
        }


def _test_table(columns: dict[str, np.ndarray], names: pd.DataFrame) -> pd.DataFrame:
    """Name the tests. The names are categories, since a large corpus repeats them millions of times."""
    doc_ids, objects, lemmas = (pd.Categorical(names[name]) for name in ("doc_id", "object", "lemma"))
    block = doc_ids.codes[columns["cause_series"]].astype(np.int64) * len(COMPARISONS) + columns["comparison"]
    order = np.argsort(block, kind="stable")
    columns = {name: columns.pop(name)[order] for name in list(columns)}
    causes, effects, comparisons = columns["cause_series"], columns["effect_series"], columns["comparison"]
    named = columns | {
        "doc_id": doc_ids.take(causes),
        "family": pd.Categorical([c.family for c in COMPARISONS], FAMILIES).take(comparisons),
        "kind": pd.Categorical([c.kind for c in COMPARISONS], KINDS).take(comparisons),
        "object": objects.take(causes),
        "cause": lemmas.take(causes),
        "effect": lemmas.take(effects),
        "status": pd.Categorical.from_codes(columns["status"], pd.Index(STATUSES)),
    }
    wanted = [*TEST_COLUMNS, "cause_series", "effect_series"]
    return pd.DataFrame({name: named[name] for name in wanted if name in named}, copy=False)
