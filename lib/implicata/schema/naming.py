"""Readable column names, taken from the words of the contexts."""

from collections import Counter
from collections.abc import Sequence

from implicata.schema.columns import Column


def column_names(columns: Sequence[Column], words: dict[str, str], incidents: dict[str, int]) -> list[str]:
    names: list[str] = []
    for column in columns:
        counts: Counter[str] = Counter()
        for context in column.contexts:
            for word in words[context].split():
                counts[word.strip("<>").replace("-", "_")] += incidents[context]
        name = "_".join([column.attribute.type, *(word for word, _ in counts.most_common(2))])
        names.append(name if name not in names else f"{name}_{len(names) + 1}")
    return names
