"""What two groups of reports have in common, and where they contradict each other."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from implicata.schema.incidents.terms import SPACES, Ints, Terms

Floats = NDArray[np.float64]

SLOTS = ("slot", "filled_slot", "figure_slot", "filled_figure_slot")
SAME_FORM = 0.5  # the share of their slots that two reports on one form have in common
SLACK = {"figure": 1.0, "count": 1.0, "name": 0.5, "person": 0.5}  # in units of a term seen nowhere else
RARITY_PRIOR = 20  # as if this many more reports had been seen, so that a handful can still be grouped
POINTS_TO = 60  # a word in more groups than this proposes no pairs, which keeps the work linear
NEIGHBOURS = 6
ROWS_AT_ONCE, PAIRS_AT_ONCE = 2000, 20_000
MANY_GROUPS = 1000  # the weights were fitted on corpora up to this size


def likely_pairs(terms: dict[str, Terms], group: Ints) -> pd.DataFrame:
    """Pairs of groups (`a`, `b`) that share rare words, each with the features of `grouping.WEIGHTS`."""
    sizes = np.bincount(group)
    stated = _counts(terms, group)
    counts = {kind: _damped(t) for kind, t in stated.items() if kind not in ("phrase", "wording", *SLOTS)}
    holds = {kind: _held(t, sizes) for kind, t in stated.items() if kind not in ("wording", *SLOTS)}
    rarity = {
        kind: np.log((len(sizes) + RARITY_PRIOR) / np.maximum(_holders(t), 1)) for kind, t in counts.items()
    }
    rarity["lead"] = rarity["opening"] = rarity["word"]
    rarest = np.log(len(sizes) + RARITY_PRIOR)
    unit = {
        kind: _unit(_scaled(table, rarity[kind]), slack=SLACK.get(kind, 0) * rarest)
        for kind, table in counts.items()
    }
    a, b = _neighbours(sparse.hstack([unit["word"], unit["name"]], format="csr"))

    def shared(left: sparse.csr_array, right: sparse.csr_array) -> Floats:
        cuts = range(PAIRS_AT_ONCE, len(a), PAIRS_AT_ONCE)
        some = zip(np.split(a, cuts), np.split(b, cuts), strict=True)
        return np.concatenate([left[i].multiply(right[j]).sum(axis=1) for i, j in some])

    def repeated(kind: str, among: sparse.csr_array) -> Floats:
        """The share of each side's terms that the other has: the smaller share, then the larger."""
        own = unit[kind].power(2)
        return np.sort([shared(own, among), shared(among, own)], axis=0)

    features: dict[str, NDArray[Any]] = {"a": a, "b": b}
    for kind in ("name", "age", "count", "figure"):
        features[f"same_{kind}s"] = np.sqrt(shared(unit[kind], unit[kind]))
    for kind in ("place", "person"):
        features[f"repeated_{kind}s"] = repeated(kind, holds[kind])[1]
    for kind in ("lead", "opening"):
        features[f"{kind}_both_ways"], features[f"{kind}_one_way"] = repeated(kind, holds["word"])
    features |= _shortfalls(features["same_names"] / 2 + np.sqrt(shared(unit["word"], unit["word"])), a, b)
    for kind in ("word", "name", "phrase"):
        exclusive = _scaled(holds[kind], 1 / np.maximum(_holders(holds[kind]) - 1, 1))
        features[f"rare_{kind}s"] = np.log1p(shared(holds[kind], exclusive))
    # In a handful of reports every shared word looks rare, so the words count as the corpus grows.
    scale = np.log(min(len(sizes), MANY_GROUPS)) / np.log(MANY_GROUPS)
    features["rare_words"] *= scale
    for kind in ("age", "time", "weekday", "opening_age", "opening_date", "opening_count"):
        has = np.minimum(counts[kind].sum(axis=1), 1)
        features[f"other_{kind}"] = (shared(holds[kind], holds[kind]) == 0) * has[a] * has[b]
    # Whole sentences in common are a reprint or, under different headlines, one site's boilerplate.
    text, has_text = stated["wording"], stated["wording"].sign()
    words = np.maximum(text.sum(axis=1), 1)
    features["copied"] = np.maximum(shared(text, has_text) / words[a], shared(has_text, text) / words[b])
    features["copied_under_other_lead"] = features["copied"] * (1 - features["lead_both_ways"])
    features |= _contradictions([shared(*[stated[kind].sign()] * 2) for kind in SLOTS], stated["slot"], a, b)
    length = np.log1p(counts["word"].sum(axis=1))
    features["unequal_length"] = abs(length[a] - length[b])
    features["both_grouped"] = np.minimum(sizes[a], sizes[b]) > 1
    features["corpus_joined"] = np.full(len(a), np.sqrt(1 - len(sizes) / len(group)))
    features["corpus_size"] = np.full(len(a), scale)
    features["long_and_few"] = np.minimum(length[a], length[b]) * (1 - scale)
    return pd.DataFrame(features)


def _shortfalls(likeness: Floats, a: Ints, b: Ints) -> dict[str, Floats]:
    """How far a pair falls short of each side's likest partner: the smaller shortfall, then the larger."""
    best = np.zeros(b.max(initial=0) + 1)
    for side in (a, b):
        np.maximum.at(best, side, likeness)
    smaller, larger = np.sort([best[a] - likeness, best[b] - likeness], axis=0)
    return {"both_have_better": smaller, "one_has_better": larger}


def _contradictions(shared: list[Floats], has: sparse.csr_array, a: Ints, b: Ints) -> dict[str, NDArray[Any]]:
    """Reports written to one form have the same slots, filled differently.

    So has a story that was updated, but there a few counts change, and the dates and codes stay.
    """
    slots, filled, figures, same_figures = shared
    differing, held = np.maximum(slots - filled, 0), np.diff(has.indptr)
    same_form = slots >= SAME_FORM * np.maximum(held[a], held[b])
    other_facts = ((figures > same_figures) & (differing >= 3)) | (differing >= np.maximum(2, slots / 2))
    return {"contradictions": np.log1p(differing), "look_alike": same_form & other_facts}


def _counts(terms: dict[str, Terms], group: Ints) -> dict[str, sparse.csr_array]:
    """Groups by terms. A sentence that several groups repeat is boilerplate, and counts that much less."""

    def table(kind: str, weight: Floats) -> sparse.csr_array:
        seen, width = terms[kind], int(terms[SPACES.get(kind, kind)].term.max(initial=0)) + 1
        rows = group.astype(np.int32)[seen.report]
        return sparse.csr_array((weight, (rows, seen.term)), (int(group.max()) + 1, width), np.float32)

    wordings = table("wording", np.ones(len(terms["wording"].term)))
    share = np.append(1 / np.maximum(_holders(wordings), 1), 1)  # -1 is a sentence without a telling word
    return {
        kind: wordings if kind == "wording" else table(kind, share[seen.wording])
        for kind, seen in terms.items()
    }


def _damped(table: sparse.csr_array) -> sparse.csr_array:
    return _like(table, np.minimum(table.data, 1) + np.log(np.maximum(table.data, 1)))


def _held(table: sparse.csr_array, sizes: Ints) -> sparse.csr_array:
    """How firmly each group holds each term, up to 1.

    A term counts for less if few of the group's reports have it. Otherwise a large group, which has
    seen every word, would match every report and swallow the corpus.
    """
    share = np.maximum(table.data, 1) / np.repeat(sizes, np.diff(table.indptr))
    return _like(table, np.minimum(table.data, 1) * np.minimum(share, 1))


def _like(table: sparse.csr_array, data: Floats) -> sparse.csr_array:
    return sparse.csr_array((data, table.indices, table.indptr), table.shape, np.float32)


def _holders(table: sparse.csr_array) -> Ints:
    return np.bincount(table.indices, minlength=table.shape[1])


def _scaled(table: sparse.csr_array, by_term: NDArray[Any]) -> sparse.csr_array:
    return _like(table, table.data * by_term[table.indices])


def _unit(table: sparse.csr_array, *, slack: float) -> sparse.csr_array:
    """Scale rows to length 1. `slack` is one more term in each, so a common name is no perfect match."""
    table.data /= np.repeat(np.sqrt(table.power(2).sum(axis=1) + slack**2), np.diff(table.indptr))
    return table


def _neighbours(table: sparse.csr_array) -> tuple[Ints, Ints]:
    """Each group with the few that share most of its rare terms, found through an inverted index."""
    holders = _holders(table)
    table = table[:, (holders > 1) & (holders <= POINTS_TO)]
    index, size, found = table.T.tocsr(), table.shape[0], []
    for start in range(0, size, ROWS_AT_ONCE):
        scores = table[start : start + ROWS_AT_ONCE] @ index
        for row, (low, high) in enumerate(zip(scores.indptr, scores.indptr[1:], strict=False), start):
            best = np.argsort(-scores.data[low:high], kind="stable")[: NEIGHBOURS + 1]
            others = scores.indices[low:high][best].astype(np.int64)
            found.append(np.minimum(row, others) * size + np.maximum(row, others))
    a, b = np.divmod(np.unique(np.concatenate(found)), size)
    return a[a != b], b[a != b]
