"""Find the copies of one wire story, so that they count once as evidence."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from implicata.schema.lexicon import NAME_TYPES

SHINGLE = 4  # words in a row
COPIED = 0.75  # the share of the shorter report's shingles that the longer must repeat
MIXER = np.uint64(0x9E3779B97F4A7C15)  # odd, so multiplying by it loses no bits
LONG_SENTENCE = 12  # words: more than most headlines, bylines and links have
MANY_REPRINTS = 20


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


def mass_reprints(doc_ids: list[str], tokens: pd.DataFrame, mentions: pd.DataFrame) -> NDArray[np.int64]:
    """Number the reports, giving one number to a story that is printed very many times.

    Such a story has no rare word, and looks like boilerplate. Its reprints have the same long sentences
    and, unlike reports written to one form, the same figures and dates throughout.
    """
    sentence = tokens.groupby(["doc_id", "sentence"], sort=False).ngroup().to_numpy()
    body = tokens[np.bincount(sentence)[sentence] >= LONG_SENTENCE]
    figures = mentions[~mentions["type"].isin(NAME_TYPES)].drop_duplicates(["doc_id", "value"])
    sums = [
        pd.util.hash_pandas_object(table[column], index=False).groupby(table["doc_id"]).sum()
        for table, column in ((body, "form"), (figures, "value"))
    ]
    keys = pd.concat(sums, axis=1, join="inner").groupby([0, 1]).ngroup()
    story = keys[keys.map(keys.value_counts()) >= MANY_REPRINTS].reindex(doc_ids, fill_value=-1).to_numpy()
    return pd.factorize(np.where(story < 0, -1 - np.arange(len(doc_ids)), story))[0]
