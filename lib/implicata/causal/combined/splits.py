"""Folds for cross-validation that keep near copies together, since a copy in training flatters a score."""

import zlib

import numpy as np

FOLDS = 5
SHARED_TRIGRAMS = 0.3  # of the shorter text, above which two texts count as copies


def assign_folds(
    doc_ids: list[str], texts: list[str], *, even: bool = False, folds: int = FOLDS
) -> np.ndarray:
    """Each document's fold, which follows from the first doc_id among its near copies.

    A few documents may all fall into one fold, unless `even` deals them out in turn.
    """
    from scipy.sparse.csgraph import connected_components
    from sklearn.feature_extraction.text import CountVectorizer

    vectorizer = CountVectorizer(ngram_range=(3, 3), binary=True)
    if not any(map(vectorizer.build_analyzer(), texts)):
        return np.arange(len(texts)) % folds
    trigrams = vectorizer.fit_transform(texts)
    shared = (trigrams @ trigrams.T).tocoo()
    sizes = shared.diagonal()
    shared.data = shared.data / np.minimum(sizes[shared.row], sizes[shared.col]) > SHARED_TRIGRAMS
    shared.eliminate_zeros()
    groups = connected_components(shared, directed=False)[1].tolist()
    first = dict(sorted(zip(groups, doc_ids, strict=True), reverse=True))
    number = {group: zlib.crc32(doc_id.encode(errors="replace")) for group, doc_id in first.items()}
    if even:
        number = {group: rank for rank, group in enumerate(sorted(number, key=number.__getitem__))}
    return np.array([number[group] % folds for group in groups])
