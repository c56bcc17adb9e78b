"""The token table, which every rule reads whichever parser made it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

# A document's rows as they are cached. docs/parsing.md says what each column holds.
SCHEMA = pa.schema(
    [(name, pa.int32()) for name in ("token", "sentence", "block")]
    + [(name, pa.large_string()) for name in ("marker", "kind")]
    + [(name, pa.int32()) for name in ("level", "start", "end")]
    + [(name, pa.large_string()) for name in ("form", "lemma", "upos", "xpos")]
    + [("head", pa.int32()), ("deprel", pa.large_string())]
    + [("entity", pa.large_string()), ("entity_id", pa.int32())]
)
COLUMNS = ["doc_id", *SCHEMA.names]


@dataclass(slots=True)
class Word:
    """One word as a parser gives it. Offsets, `head` and `entity_id` count within the parsed passage."""

    start: int
    end: int
    form: str
    lemma: str
    upos: str
    xpos: str
    head: int
    deprel: str
    entity: str = ""
    entity_id: int = -1


def empty_tokens() -> pd.DataFrame:
    return SCHEMA.insert(0, pa.field("doc_id", pa.large_string())).empty_table().to_pandas()


def head_rows(tokens: pd.DataFrame) -> np.ndarray:
    """The row position of each token's head, or -1 for a root. The table must hold whole documents."""
    head = tokens["head"].to_numpy()
    return np.where(head < 0, -1, np.arange(len(tokens)) - tokens["token"].to_numpy() + head)
