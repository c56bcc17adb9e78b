"""The words, values and wordings of each report, coded as integers for comparing reports."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from implicata.schema.incidents.stories import MIXER

Ints = NDArray[np.int64]

CONTENT = ("NOUN", "PROPN", "VERB", "ADJ", "NUM", "X")
FIGURES = ("time", "code", "money", "percent", "measure")
DASHES = ("-", "--", "|", "\u2013", "\u2014")
OPENING = 3  # sentences in which a report speaks of its own incident; later it may recall others


class Terms(NamedTuple):
    """Terms of one kind: which report states which, and in what wording (equal for equal sentences)."""

    report: NDArray[np.int32]
    term: NDArray[np.int32]
    wording: NDArray[np.int32]


def read_terms(doc_ids: list[str], tokens: pd.DataFrame, mentions: pd.DataFrame) -> dict[str, Terms]:
    """The sentences, words and values of each report, by kind."""
    report = pd.Index(doc_ids).get_indexer(pd.Index(tokens["doc_id"]))
    word = pd.factorize(tokens["lemma"].str.lower())[0]
    opens = (np.diff(report, prepend=-1) != 0) | (np.diff(tokens["sentence"].to_numpy(), prepend=-1) != 0)
    # A site's name after a dash is boilerplate, although the headline before it is not.
    spaced = tokens["start"].to_numpy() > np.roll(tokens["end"].to_numpy(), 1)
    opens |= tokens["form"].isin(DASHES).to_numpy() & spaced
    starts, sentence = np.flatnonzero(opens), np.cumsum(opens) - 1
    placed = word.astype(np.uint64) * MIXER + (np.arange(len(word)) - starts[sentence]).astype(np.uint64)
    wording = pd.factorize(np.add.reduceat(pd.util.hash_array(placed), starts))[0]

    def seen(rows: NDArray[Any], terms: Ints) -> Terms:
        return Terms(*(part.astype(np.int32) for part in (report[rows], terms, wording[sentence[rows]])))

    content, proper = tokens["upos"].isin(CONTENT).to_numpy(), (tokens["upos"] == "PROPN").to_numpy()
    words = {
        "word": content,
        "lead": content & (tokens["sentence"] == 0).to_numpy(),
        "opening": content & (tokens["sentence"] <= OPENING).to_numpy(),  # with the headline
        "name": proper,
        "person": proper & tokens["entity"].isin(("PERSON", "PER")).to_numpy(),  # surnames often stand alone
    }
    kind, early = mentions["type"], mentions["sentence"] < OPENING
    values = {name: kind == name for name in ("place", "age", "count", "time")} | {
        "figure": kind.isin(FIGURES),
        "weekday": (kind == "date") & mentions["value"].str.endswith("day"),
        "opening_date": (kind == "date") & early,
        "opening_age": (kind == "age") & early,
        "opening_count": (kind == "count") & early,
    }
    first, last = mentions["first"].to_numpy(), mentions["last"].to_numpy()
    value = pd.factorize(mentions["value"].str.lower())[0]
    # A slot is a gap in a wording: the two words before a value and the one after it.
    slot = np.zeros(len(first), np.uint64)
    for rows in (first - 2, first - 1, last + 1):
        at = rows % max(len(word), 1)
        slot = slot * MIXER + np.where(sentence[at] == sentence[first], word[at] + 1, 0).astype(np.uint64)
    slots, filled = pd.factorize(slot)[0], pd.factorize(slot * MIXER + value.astype(np.uint64))[0]
    exact = (kind.isin((*FIGURES, "date")) & ~values["weekday"]).to_numpy()
    telling = np.flatnonzero(content)
    follows = np.flatnonzero(np.diff(sentence[telling]) == 0) + 1
    phrase = pd.factorize(word[telling[follows - 1]] * len(word) + word[telling[follows]])[0]
    return {
        "wording": seen(telling, wording[sentence[telling]]),
        "phrase": seen(telling[follows], phrase),
        **{name: seen(chosen, word[chosen]) for name, chosen in words.items()},
        **{name: seen(first[chosen], value[chosen]) for name, chosen in values.items()},
        "slot": seen(first, slots),
        "filled_slot": seen(first, filled),
        "figure_slot": seen(first[exact], slots[exact]),
        "filled_figure_slot": seen(first[exact], filled[exact]),
    }
