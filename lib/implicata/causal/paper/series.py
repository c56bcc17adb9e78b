"""Time series: how often an event or a state occurs in each step (Algorithms 1 and 2)."""

import numpy as np
import pandas as pd

EVENT = "event"
EVENT_GIVEN_OBJECT = "event given object"
STATE_GIVEN_OBJECT = "state given object"
FREE_STATE = "free state"
SERIES_KINDS = (EVENT, EVENT_GIVEN_OBJECT, STATE_GIVEN_OBJECT, FREE_STATE)
SERIES_NAME = ["doc_id", "kind", "object", "lemma"]


def word_series(mentions: pd.DataFrame) -> pd.DataFrame:
    """All series of a corpus in sparse form: one row for each count of one, with the word behind it.

    Columns: series (numbered from 0 across the corpus), doc_id, kind, object, lemma, step, start, end.
    An event with an object is counted in two series, with that object and regardless of it.
    """
    is_event, has_object = mentions["kind"].eq("event"), mentions["object"].ne("")
    parts = [
        mentions[is_event].assign(kind=EVENT, object=""),
        mentions[is_event & has_object].assign(kind=EVENT_GIVEN_OBJECT),
        mentions[~is_event & has_object].assign(kind=STATE_GIVEN_OBJECT),
        mentions[~is_event & ~has_object].assign(kind=FREE_STATE),
    ]
    series = pd.concat(parts)[[*SERIES_NAME, "step", "start", "end"]]
    series = series.sort_values([*SERIES_NAME, "step", "start"], ignore_index=True)
    series.insert(0, "series", np.cumsum(~series.duplicated(SERIES_NAME).to_numpy()) - 1)
    return series


def series_names(series: pd.DataFrame, steps: pd.DataFrame) -> pd.DataFrame:
    """One row a series, at the position of its number: its name, and the steps of its document."""
    names = series.drop_duplicates("series")[SERIES_NAME].reset_index(drop=True)
    return names.assign(steps=steps["doc_id"].value_counts().reindex(names["doc_id"]).to_numpy())


def series_label(lemma: str, thing: str) -> str:
    """How a series is named in tables and figures: "fry", or "fry (onion)" given an object."""
    return f"{lemma} ({thing})" if thing else lemma


def series_counts(
    series: pd.DataFrame, steps: pd.DataFrame, doc_id: str, *, kind: str = EVENT
) -> pd.DataFrame:
    """One document's series of one kind: one row a step, one column a series, in order of appearance."""
    chosen = series[series["doc_id"].eq(doc_id) & series["kind"].eq(kind)].sort_values("start")
    labels = pd.Series(map(series_label, chosen["lemma"], chosen["object"], strict=True), dtype="str")
    columns, names = pd.factorize(labels)
    counts = np.zeros((steps["doc_id"].eq(doc_id).sum(), len(names)), dtype=np.int32)
    np.add.at(counts, (chosen["step"].to_numpy(), columns), 1)
    return pd.DataFrame(counts, pd.RangeIndex(len(counts), name="step"), names, copy=False)


def corpus_steps(table: pd.DataFrame, steps: pd.DataFrame) -> np.ndarray:
    """For each row of a table with doc_id and step, the row of `steps` that it lies in."""
    firsts = np.flatnonzero(steps["step"].to_numpy() == 0)
    documents = pd.Index(steps["doc_id"].iloc[firsts]).get_indexer(pd.Index(table["doc_id"]))
    return firsts[documents] + table["step"].to_numpy()


def ranges(starts: np.ndarray, stops: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every pair (i, j) with starts[i] <= j < stops[i], as two arrays."""
    sizes = stops - starts
    owners = np.repeat(np.arange(len(sizes)), sizes)
    return owners, np.arange(len(owners)) + (stops - np.cumsum(sizes))[owners]
