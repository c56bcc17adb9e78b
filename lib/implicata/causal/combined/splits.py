"""Folds for cross-validation that keep near copies together, since a copy in training flatters a score."""

import zlib

import numpy as np

FOLDS = 5
SHARED_TRIGRAMS = 0.3  # of the shorter text, above which two texts count as copies


def assign_folds(doc_ids: list[str], texts: list[str]) -> np.ndarray:
    """Each document's fold, which follows from the first doc_id among its near copies."""
    from scipy.sparse.csgraph import connected_components
    from sklearn.feature_extraction.text import CountVectorizer

    vectorizer = CountVectorizer(ngram_range=(3, 3), binary=True)
    trigrams = vectorizer.fit_transform(texts)
    shared = (trigrams @ trigrams.T).tocoo()
    sizes = shared.diagonal()
    shared.data = shared.data / np.minimum(sizes[shared.row], sizes[shared.col]) > SHARED_TRIGRAMS
    shared.eliminate_zeros()
    groups = connected_components(shared, directed=False)[1].tolist()
    first = dict(sorted(zip(groups, doc_ids, strict=True), reverse=True))
    return np.array([zlib.crc32(first[group].encode()) % FOLDS for group in groups])
