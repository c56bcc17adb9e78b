"""Find the copies of one wire story, so that they count once as evidence."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from implicata.schema.values.lexicon import NAME_TYPES

SHINGLE = 4  # words in a row
COPIED = 0.75  # the share of the shorter report's shingles that the longer must repeat
MIXER = np.uint64(0x9E3779B97F4A7C15)  # odd, so multiplying by it loses no bits
LONG_SENTENCE = 12  # words: more than most headlines, bylines and links have
IDENTIFYING = ("date", "code")  # an update may change a count or an amount, but not these


def find_stories(incidents: pd.DataFrame, tokens: pd.DataFrame) -> list[str]:
    """Name each report's story: the first `doc_id` among the copies of it within its incident."""
    doc_ids = incidents["doc_id"].to_numpy(dtype=object)
    incident = pd.factorize(incidents["incident_id"])[0]
    report = pd.Index(incidents["doc_id"]).get_indexer(pd.Index(tokens["doc_id"]))
    has_company = np.bincount(incident)[incident] > 1
    keep = has_company[report] & (tokens["upos"] != "PUNCT").to_numpy()
    report = report[keep]
    words = pd.factorize(tokens["form"][keep].str.lower())[0].astype(np.uint64)

    # The incident is part of the hash, so the product below only ever meets reports of one incident.
    starts = max(len(words) - SHINGLE + 1, 0)
    hashes = incident[report[:starts]].astype(np.uint64)
    for offset in range(SHINGLE):
        hashes = hashes * MIXER + words[offset : offset + starts]
    whole = report[:starts] == report[SHINGLE - 1 :]
    shingle, distinct = pd.factorize(hashes[whole])
    holds = sparse.csr_array(
        (np.ones(len(shingle), bool), (report[:starts][whole], shingle)), shape=(len(doc_ids), len(distinct))
    ).astype(np.int32)

    shared = (holds @ holds.T).tocoo()
    size = np.diff(holds.indptr)
    shared.data = shared.data >= COPIED * np.minimum(size[shared.row], size[shared.col])
    shared.eliminate_zeros()
    story = connected_components(shared, directed=False)[1] if len(doc_ids) else incident
    return pd.Series(doc_ids, dtype="str").groupby(story).transform("min").tolist()


def reprints(doc_ids: list[str], tokens: pd.DataFrame, mentions: pd.DataFrame) -> NDArray[np.int64]:
    """Number the reports, giving one number to the reprints of a story, whatever their headlines.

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
    story = pd.concat(sums, axis=1, join="inner").groupby([0, 1]).ngroup().reindex(doc_ids, fill_value=-1)
    return pd.factorize(np.where(story < 0, -1 - np.arange(len(doc_ids)), story))[0]
