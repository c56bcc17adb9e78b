"""Find which reports tell of the same incident from the words and values that they share."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

COMMON = 50  # a word in more reports than this points to no one incident
SIMILAR = 0.3


def similar_reports(doc_ids: list[str], tokens: pd.DataFrame) -> list[str]:
    """Label each report with the first `doc_id` among the reports on its incident."""
    report = pd.Index(doc_ids).get_indexer(pd.Index(tokens["doc_id"]))
    word, words = pd.factorize(tokens["form"].str.lower())
    holds = sparse.csr_array((np.ones(len(word), bool), (report, word)), shape=(len(doc_ids), len(words)))
    reports = np.maximum(holds.sum(axis=0), 1)
    weights = sparse.csr_array(holds * (np.log((len(doc_ids) + 1) / reports) * (reports <= COMMON)))
    unit = weights / np.maximum(np.sqrt((weights**2).sum(axis=1)), 1e-9)[:, None]
    group = connected_components(unit @ unit.T > SIMILAR, directed=False)[1]
    return pd.Series(doc_ids, dtype="str").groupby(group).transform("min").tolist()
