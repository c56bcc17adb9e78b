"""Find the copies of one wire story, so that they count once as evidence."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from implicata.schema.values.lexicon import NAME_TYPES

AT_ONCE = 2_000_000  # characters
SHINGLE = 4  # words in a row
COPIED = 0.75  # the share of the shorter report's shingles that the longer must repeat
MIXER = np.uint64(0x9E3779B97F4A7C15)  # odd, so multiplying by it loses no bits
LONG_SENTENCE = 12  # words: more than most headlines, bylines and links have
IDENTIFYING = ("date", "code")  # an update may change a count or an amount, but not these


def hashed(strings: pd.Series) -> NDArray[np.uint64]:
    codes, distinct = pd.factorize(strings)
    return pd.util.hash_array(distinct.to_numpy(dtype=object))[codes]


def find_stories(incidents: pd.DataFrame, texts: pd.Series, known: pd.DataFrame | None = None) -> pd.Series:
    """Name each report's story: the first `doc_id` among the copies of it within its incident.

    An incident that has the same reports as one among those `known` keeps its stories.
    """
    stories = incidents["doc_id"].to_numpy(dtype=object, copy=True)
    incident = pd.factorize(incidents["incident_id"])[0]
    is_due = np.bincount(incident)[incident] > 1
    if known is not None:
        before = known.assign(members=_members(known)).set_index("doc_id")
        is_same = before["members"].reindex(stories, fill_value=0).to_numpy() == _members(incidents)
        stories[is_same], is_due = before["story"][stories[is_same]], is_due & ~is_same
    rows = np.flatnonzero(is_due)
    passed = np.bincount(incident[rows], texts.str.len().to_numpy()[rows]).cumsum() // AT_ONCE
    for _, some in pd.Series(rows).groupby(passed[incident[rows]]):
        story = _copies(incident[some], texts.iloc[some])
        stories[some] = pd.Series(stories[some], dtype="str").groupby(story).transform("min")
    return pd.Series(stories, dtype="str")


def _members(incidents: pd.DataFrame) -> NDArray[np.uint64]:
    """For each report, a hash of all the reports on its incident."""
    return (
        pd.Series(hashed(incidents["doc_id"])).groupby(incidents["incident_id"]).transform("sum").to_numpy()
    )


def _copies(incident: NDArray[np.int64], texts: pd.Series) -> NDArray[np.int64]:
    lists = pc.utf8_split_whitespace(pa.chunked_array(pa.array(texts)).combine_chunks())
    spelt = pc.list_flatten(lists).dictionary_encode()
    plain = spelt.dictionary.to_pandas().str.lower().str.replace(r"[^\pL\pN]", "", regex=True)
    keep = (plain != "").to_numpy()[spelt.indices]
    report, words = pc.list_parent_indices(lists).to_numpy()[keep], hashed(plain)[spelt.indices][keep]

    # The incident is part of the hash, so the product below only ever meets reports of one incident.
    starts = max(len(words) - SHINGLE + 1, 0)
    hashes = incident[report[:starts]].astype(np.uint64)
    for offset in range(SHINGLE):
        hashes = hashes * MIXER + words[offset : offset + starts]
    whole = report[:starts] == report[SHINGLE - 1 :]
    shingle, distinct = pd.factorize(hashes[whole])
    holds = sparse.csr_array(
        (np.ones(len(shingle), bool), (report[:starts][whole], shingle)), shape=(len(texts), len(distinct))
    ).astype(np.int32)

    shared = (holds @ holds.T).tocoo()
    size = np.diff(holds.indptr)
    shared.data = shared.data >= COPIED * np.minimum(size[shared.row], size[shared.col])
    shared.eliminate_zeros()
    return np.asarray(connected_components(shared, directed=False)[1])


def reprint_marks(doc_ids: list[str], tokens: pd.DataFrame, mentions: pd.DataFrame) -> NDArray[np.uint64]:
    """A hash that the reprints of a story have in common, whatever their headlines, or 0.

    Their shared sentences would pass for boilerplate. But reprints open with the same sentence, which
    names a day, and unlike reports written to one form they have the same names, dates and codes.
    """
    sentence = tokens.groupby(["doc_id", "sentence"], sort=False).ngroup().to_numpy()
    is_long = np.bincount(sentence)[sentence] >= LONG_SENTENCE
    first_long = np.flatnonzero(is_long)[~tokens["doc_id"][is_long].duplicated().to_numpy()]
    at, kind = mentions["first"].to_numpy(), mentions["type"]
    days = ((kind == "date") & mentions["value"].str.contains(r"\D")).to_numpy()
    openings = tokens[np.isin(sentence, np.intersect1d(sentence[first_long], sentence[at[days]]))]
    facts = mentions[kind.isin(IDENTIFYING) | (kind.isin(NAME_TYPES) & is_long[at])]
    sums = [
        pd.util.hash_pandas_object(table[column], index=False).groupby(table["doc_id"]).sum()
        for table, column in ((openings, "form"), (facts.drop_duplicates(["doc_id", "value"]), "value"))
    ]
    both = pd.concat(sums, axis=1, join="inner")
    return (both.iloc[:, 0] * MIXER + both.iloc[:, 1]).reindex(doc_ids, fill_value=0).to_numpy(np.uint64)
