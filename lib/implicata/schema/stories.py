"""Find the copies of one wire story, so that they count once as evidence."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

SHINGLE = 4  # words in a row
COPIED = 0.75  # the share of the shorter report's shingles that the longer must repeat
MIXER = np.uint64(0x9E3779B97F4A7C15)  # odd, so multiplying by it loses no bits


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
