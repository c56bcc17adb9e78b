"""What two groups of reports have in common, and where they contradict each other."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from implicata.schema.stories import MIXER

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]

CONTENT = ("NOUN", "PROPN", "VERB", "ADJ", "NUM", "X")
FIGURES = ("time", "code", "money", "percent", "measure")
OPENING = 3  # sentences in which a report speaks of its own incident; later it may recall others
RARITY_PRIOR = 20  # as if this many more reports had been seen, so that a handful can still be grouped
POINTS_TO = 60  # a word in more groups than this proposes no pairs, which keeps the work linear
NEIGHBOURS = 6
ROWS_AT_ONCE = 2000
MANY_GROUPS = 1000  # the weights were fitted on corpora up to this size


class Sightings(NamedTuple):
    """Terms of one kind: which report states which, and in what wording (equal for equal sentences)."""

    report: Ints
    term: Ints
    wording: Ints


def read_terms(doc_ids: list[str], tokens: pd.DataFrame, mentions: pd.DataFrame) -> dict[str, Sightings]:
    """The sentences, words and values of each report, by kind."""
    report = pd.Index(doc_ids).get_indexer(pd.Index(tokens["doc_id"]))
    word = pd.factorize(tokens["lemma"].str.lower())[0]
    opens = (np.diff(report, prepend=-1) != 0) | (np.diff(tokens["sentence"].to_numpy(), prepend=-1) != 0)
    starts, sentence = np.flatnonzero(opens), np.cumsum(opens) - 1
    placed = word.astype(np.uint64) * MIXER + (np.arange(len(word)) - starts[sentence]).astype(np.uint64)
    wording = pd.factorize(np.add.reduceat(pd.util.hash_array(placed), starts))[0]

    def seen(rows: NDArray[Any], terms: Ints) -> Sightings:
        return Sightings(report[rows], terms, wording[sentence[rows]])

    content, proper = tokens["upos"].isin(CONTENT).to_numpy(), (tokens["upos"] == "PROPN").to_numpy()
    words = {
        "word": content,
        "lead": content & (tokens["sentence"] == 0).to_numpy(),
        "name": proper,
        "person": proper & tokens["entity"].isin(("PERSON", "PER")).to_numpy(),  # surnames often stand alone
    }
    kind, early = mentions["type"], mentions["sentence"] < OPENING
    values = {name: kind == name for name in ("place", "age", "count")} | {
        "figure": kind.isin(FIGURES),
        "weekday": (kind == "date") & mentions["value"].str.endswith("day"),
        "opening_date": (kind == "date") & early,
        "opening_count": (kind == "count") & early,
    }
    first, last = mentions["first"].to_numpy(), mentions["last"].to_numpy()
    value = pd.factorize(mentions["value"].str.lower())[0]
    # A slot is a gap in a wording: the two words before a value and the one after it.
    slot = np.zeros(len(first), np.uint64)
    for rows in (first - 2, first - 1, last + 1):
        at = rows % max(len(word), 1)
        slot = slot * MIXER + np.where(sentence[at] == sentence[first], word[at] + 1, 0).astype(np.uint64)
    telling = np.flatnonzero(content)
    follows = np.flatnonzero(np.diff(sentence[telling]) == 0) + 1
    phrase = pd.factorize(word[telling[follows - 1]] * len(word) + word[telling[follows]])[0]
    return {
        "phrase": seen(telling[follows], phrase),
        "sentence": seen(starts, wording),
        **{name: seen(chosen, word[chosen]) for name, chosen in words.items()},
        **{name: seen(first[chosen], value[chosen]) for name, chosen in values.items()},
        "slot": seen(first, pd.factorize(slot)[0]),
        "filled_slot": seen(first, pd.factorize(slot * MIXER + value.astype(np.uint64))[0]),
    }


def likely_pairs(terms: dict[str, Sightings], group: Ints) -> pd.DataFrame:
    """Pairs of groups (`a`, `b`) that share rare words, each with the features of `grouping.WEIGHTS`."""
    sizes = np.bincount(group)
    stated = _counts(terms, group)
    counts = {kind: _damped(table) for kind, table in stated.items()}
    holds = {kind: _held(table, sizes) for kind, table in stated.items()}
    rarity = {
        kind: np.log((len(sizes) + RARITY_PRIOR) / np.maximum(_holders(t), 1)) for kind, t in counts.items()
    }
    unit = {kind: _unit(_scaled(t, rarity["word" if kind == "lead" else kind])) for kind, t in counts.items()}
    a, b = _neighbours(sparse.hstack([unit["word"], unit["name"]], format="csr"))

    def shared(left: sparse.csr_array, right: sparse.csr_array) -> Floats:
        return np.asarray(left[a].multiply(right[b]).sum(axis=1))

    def repeated(kind: str, among: str) -> Floats:
        """The share of each side's terms that the other has: the smaller share, then the larger."""
        own = unit[kind].power(2)
        return np.sort([shared(own, holds[among]), shared(holds[among], own)], axis=0)

    features: dict[str, NDArray[Any]] = {"a": a, "b": b}
    for kind in ("name", "age", "count", "figure"):
        features[f"same_{kind}s"] = np.sqrt(shared(unit[kind], unit[kind]))
    for kind in ("place", "person"):
        features[f"repeated_{kind}s"] = repeated(kind, kind)[1]
    features["lead_both_ways"], features["lead_one_way"] = repeated("lead", "word")
    for kind in ("word", "name", "phrase"):
        exclusive = _scaled(holds[kind], 1 / np.maximum(_holders(holds[kind]) - 1, 1))
        features[f"rare_{kind}s"] = np.log1p(shared(holds[kind], exclusive))
    # In a handful of reports every shared word looks rare, so the words count as the corpus grows.
    scale = np.log(min(len(sizes), MANY_GROUPS)) / np.log(MANY_GROUPS)
    features["rare_words"] *= scale
    for kind in ("age", "weekday", "opening_date", "opening_count"):
        has = np.minimum(counts[kind].sum(axis=1), 1)
        features[f"other_{kind}"] = (shared(holds[kind], holds[kind]) == 0) * has[a] * has[b]
    # Reports written to one form have the same slots, filled differently.
    slots, alike = (shared(counts[kind].sign(), counts[kind].sign()) for kind in ("slot", "filled_slot"))
    features["contradictions"] = np.log1p(np.maximum(slots - alike, 0))
    length = np.log1p(counts["word"].sum(axis=1))
    features["unequal_length"] = abs(length[a] - length[b])
    features["both_grouped"] = np.minimum(sizes[a], sizes[b]) > 1
    features["corpus_joined"] = np.full(len(a), np.sqrt(1 - len(sizes) / len(group)))
    features["corpus_size"] = np.full(len(a), scale)
    features["long_and_few"] = np.minimum(length[a], length[b]) * (1 - scale)
    return pd.DataFrame(features)


def _counts(terms: dict[str, Sightings], group: Ints) -> dict[str, sparse.csr_array]:
    """Groups by terms. A sentence that several groups repeat is boilerplate, and counts that much less."""
    shape = int(group.max()) + 1, max(int(seen.term.max(initial=0)) for seen in terms.values()) + 1

    def table(seen: Sightings, weight: Floats) -> sparse.csr_array:
        return sparse.csr_array((weight, (group[seen.report], seen.term)), shape=shape)

    repeats = _holders(table(terms["sentence"], np.ones(len(terms["sentence"].term))))
    return {
        kind: table(seen, 1 / repeats[seen.wording]) for kind, seen in terms.items() if kind != "sentence"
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
    return sparse.csr_array((data, table.indices, table.indptr), shape=table.shape)


def _holders(table: sparse.csr_array) -> Ints:
    return np.bincount(table.indices, minlength=table.shape[1])


def _scaled(table: sparse.csr_array, by_term: NDArray[Any]) -> sparse.csr_array:
    return _like(table, table.data * by_term[table.indices])


def _unit(table: sparse.csr_array) -> sparse.csr_array:
    table.data /= np.repeat(np.sqrt(table.power(2).sum(axis=1)), np.diff(table.indptr))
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
