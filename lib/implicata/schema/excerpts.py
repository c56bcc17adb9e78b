"""Some of a corpus's reports, with all that it takes to read them as the whole corpus would be read."""

from collections.abc import Collection
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from implicata.base.cache import digest
from implicata.schema.attributes import Schema
from implicata.schema.values.published import Days
from implicata.schema.values.usage import Usage
from implicata.text.corpus import Corpus
from implicata.text.ids import DocumentIds


@dataclass(frozen=True)
class Excerpt(Corpus):
    """It names no file, so it can travel to a worker. What is None is learned from the excerpt itself."""

    published: Days
    incidents: pd.DataFrame | None = None
    usage: Usage | None = None
    schema: Schema | None = None
    is_share: bool = False  # one of many, whose stages are not worth storing

    @classmethod
    def of(cls, corpus: Corpus, published: Days, doc_ids: Collection[str], **known: Any) -> Excerpt:
        part, rows = corpus.only(doc_ids), corpus.documents["doc_id"].isin(doc_ids).to_numpy()
        tables = {field.name: getattr(part, field.name) for field in fields(Corpus)}
        tables |= {
            "ids": DocumentIds([]),
            "inputs": {},
            "skipped": part.skipped[:0],
            "given": part.given.iloc[:0, :0],
        }
        if isinstance(incidents := known.get("incidents"), pd.DataFrame):
            known["incidents"] = incidents[rows].reset_index(drop=True)
        return cls(**tables | known, published=published[rows])

    @cached_property
    def key(self) -> str:
        usage = self.usage and self.usage.key
        return digest(self.keys, self.published, self.incidents, usage, self.schema, self.is_share)


def first_of(owners: pd.Series, order: pd.Series, sizes: pd.Series, size: float) -> np.ndarray:
    """Which reports belong to the first owners, up to this size. An owner comes with its first report."""
    turns = order.groupby(owners).transform("min") + owners
    own = sizes.groupby(turns).sum()
    return turns.isin(own.index[own.cumsum() - own < size]).to_numpy()
