"""What a word means, how rare it is and whether it is a person, from a small table.

benchmarks/word_vectors.py makes it.
"""

import warnings
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

TABLE = Path(__file__).with_name("meanings.npz")
DIMENSIONS = 64
AFFIXES = range(2, 7)  # letters, with the mark of the word's edge


def affixes(word: str) -> list[str]:
    """A word's beginnings and endings: "<me", "<met", "ate>"."""
    marked = f"<{word}>"
    return [part for size in AFFIXES if size <= len(word) for part in (marked[:size], marked[-size:])]


class _Table(NamedTuple):
    rows: dict[str, int]
    vectors: NDArray[np.int8]
    rarity: NDArray[np.uint8]
    human: NDArray[np.int8]


@cache
def _table() -> _Table:
    with np.load(TABLE) as table:
        rows = {key: row for row, key in enumerate(table["keys"].tobytes().decode().split())}
        return _Table(rows, *(table[name] for name in _Table._fields[1:]))


def vectors(words: Iterable[str]) -> NDArray[np.float64]:
    """One row a word, of length 1. One that the table lacks is the sum of its beginnings and endings."""
    rows, table = _table()[:2]
    parts = ([word] if word in rows else affixes(word) for word in words)
    found = [table[[rows[part] for part in each if part in rows]].sum(0, dtype=float) for each in parts]
    result = np.reshape(found, (len(found), DIMENSIONS))
    return np.asarray(result / np.linalg.norm(result, axis=1, keepdims=True).clip(1))


def rarity(words: Iterable[str]) -> NDArray[np.float64]:
    """From 0, for the commonest words of English, to 1."""
    rows, table = _table().rows, _table().rarity
    return np.array([table[rows[word]] / 255 if word in rows else 1.0 for word in words])


def human(words: Iterable[str]) -> NDArray[np.int64]:
    """1 for a noun that usually means a person, 0 for one that seldom does, and -1 for other words."""
    rows, table = _table().rows, _table().human
    return np.array([table[rows[word]] if word in rows else -1 for word in words], dtype=np.int64)


def word_classes(words: Collection[str], sizes: Iterable[int]) -> Iterator[dict[str, int]]:
    """Sort the words into classes of like meaning by k-means, once for each number of classes."""
    from scipy.cluster.vq import kmeans2

    points, codes = np.unique(vectors(words), axis=0, return_inverse=True)
    for size in sizes:
        if size <= len(points):
            with warnings.catch_warnings(action="ignore"):  # a class may end up empty
                classes = kmeans2(points, size, minit="++", rng=0)[1]
            yield dict(zip(words, classes[codes.ravel()].tolist(), strict=True))
