"""What grouping knows of a report: hashes of its words, values and wordings, which need no other report."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from implicata.schema.incidents.stories import MIXER, hashed, reprint_marks
from implicata.schema.values.counts import IMPLIED, SUM

Ints = NDArray[np.int64]

CONTENT = ("NOUN", "PROPN", "VERB", "ADJ", "NUM", "X")
FIGURES = ("time", "code", "money", "percent", "measure")
DASHES = ("-", "--", "|", "\u2013", "\u2014")
SPACES = {"lead": "word", "opening": "word"}  # these are numbered as another kind is
OPENING = 3  # sentences in which a report speaks of its own incident; later it may recall others


class Terms(NamedTuple):
    """Terms of one kind: which report states which, and in what wording (equal for equal sentences)."""

    report: NDArray[np.int32]
    term: NDArray[np.int32]
    wording: NDArray[np.int32]


class Traces(NamedTuple):
    terms: dict[str, Terms]
    reprints: Ints  # one number for the reprints of a story
    naming: Terms  # full names, codes and complete dates
    valued: Terms  # the words of all its values


def read_traces(table: pd.DataFrame) -> Traces:
    """Number the hashes of a `trace_table`, which is used up."""

    def unpacked(kind: str) -> tuple[NDArray[np.int32], NDArray[np.uint32]]:
        cells = table.pop(kind).tolist()
        reports = np.repeat(np.arange(len(cells), dtype=np.int32), [len(cell) // 8 for cell in cells])
        return reports, np.frombuffer(b"".join(cells), "<u4").reshape(-1, 2).T

    marks, spaces, terms = table.pop("reprint").to_numpy(), dict[str, pd.Index](), {}
    for kind in table.columns.drop("doc_id"):
        reports, (term, wording) = unpacked(kind)
        space = spaces[SPACES[kind]] if kind in SPACES else spaces.setdefault(kind, pd.Index(pd.unique(term)))
        codes = space.get_indexer(term), spaces["wording"].get_indexer(wording)
        terms[kind] = Terms(reports, *(each.astype(np.int32) for each in codes))
    reprints = pd.factorize(np.where(marks == 0, np.arange(len(marks), dtype=np.uint64), marks))[0]
    naming, valued = terms.pop("naming"), terms.pop("valued")
    return Traces(terms, reprints, naming, valued)


def trace_table(doc_ids: list[str], tokens: pd.DataFrame, mentions: pd.DataFrame) -> pd.DataFrame:
    """One row a report. Each kind of term has a column, with the bytes of its pairs of term and wording."""
    report = pd.Index(doc_ids).get_indexer(pd.Index(tokens["doc_id"]))
    word = hashed(tokens["lemma"].str.lower())
    opens = (np.diff(report, prepend=-1) != 0) | (np.diff(tokens["sentence"].to_numpy(), prepend=-1) != 0)
    # A site's name after a dash is boilerplate, although the headline before it is not.
    spaced = tokens["start"].to_numpy() > np.roll(tokens["end"].to_numpy(), 1)
    opens |= tokens["form"].isin(DASHES).to_numpy() & spaced
    starts, sentence = np.flatnonzero(opens), np.cumsum(opens) - 1
    placed = word * MIXER + (np.arange(len(word)) - starts[sentence]).astype(np.uint64)
    wording = np.add.reduceat(pd.util.hash_array(placed), starts)

    def seen(rows: NDArray[Any], terms: NDArray[np.uint64]) -> list[bytes]:
        order = np.argsort(report[rows], kind="stable")
        pairs = np.stack([terms, wording[sentence[rows]]], axis=1)[order].astype("<u4")
        bounds = np.searchsorted(report[rows][order], np.arange(1, len(doc_ids)))
        return [part.tobytes() for part in np.split(pairs, bounds)]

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
    value = hashed(mentions["value"].str.lower())
    # A slot is a gap in a wording: the two words before a value and the one after it.
    slot = np.zeros(len(first), np.uint64)
    for rows in (first - 2, first - 1, last + 1):
        at = rows % max(len(word), 1)
        slot = slot * MIXER + np.where(sentence[at] == sentence[first], word[at], np.uint64(0))
    slots, filled = slot, slot * MIXER + value
    exact = (kind.isin((*FIGURES, "date")) & ~values["weekday"]).to_numpy()
    telling = np.flatnonzero(content)
    follows = np.flatnonzero(np.diff(sentence[telling]) == 0) + 1
    phrase = word[telling[follows - 1]] * MIXER + word[telling[follows]]
    stated = mentions["value"]
    naming = ((kind == "person") & stated.str.contains(" ")) | ((kind == "code") & (stated.str.len() > 2))
    naming |= (kind == "date") & stated.str.contains(r"\d{4}-\d\d-\d\d")
    parts = stated.set_axis(first)[~mentions["shape"].isin([IMPLIED, SUM]).to_numpy()]
    parts = parts.str.lower().str.split().explode()
    columns = {
        "doc_id": pd.array(doc_ids, "str"),
        "reprint": reprint_marks(doc_ids, tokens, mentions),
        "wording": seen(telling, wording[sentence[telling]]),
        "phrase": seen(telling[follows], phrase),
        **{name: seen(chosen, word[chosen]) for name, chosen in words.items()},
        **{name: seen(first[chosen], value[chosen]) for name, chosen in values.items()},
        "slot": seen(first, slots),
        "filled_slot": seen(first, filled),
        "figure_slot": seen(first[exact], slots[exact]),
        "filled_figure_slot": seen(first[exact], filled[exact]),
        "naming": seen(first[naming], hashed(stated[naming])),
        "valued": seen(parts.index.to_numpy(), hashed(parts)),
    }
    return pd.DataFrame(columns)
