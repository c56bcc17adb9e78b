"""The table of links that every method returns, and the simplest method: each action causes the next."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

KINDS = ("event-event", "event-state", "state-event")
RELATION_TYPES = {
    "doc_id": "str",
    "kind": "str",
    "method": "str",
    "cause": "str",
    "effect": "str",
    "cause_start": "int64",
    "cause_end": "int64",
    "effect_start": "int64",
    "effect_end": "int64",
    "confidence": "float64",
    "reason": "str",
    "basis": "str",
    "thing": "str",
}
RELATION_COLUMNS = list(RELATION_TYPES)
LINK = ["doc_id", "cause_start", "effect_start", "kind"]  # what makes two rows the same link


def link_table(
    causes: pd.DataFrame,
    effects: pd.DataFrame,
    *,
    kind: ArrayLike,
    method: str,
    confidence: ArrayLike,
    reason: ArrayLike,
    basis: str,
) -> pd.DataFrame:
    """Link row i of `causes` to row i of `effects`; both have doc_id, lemma, start and end.

    The links come in the order of the text, and of a repeated link the first is kept.
    """
    columns = {"doc_id": causes["doc_id"].array, "kind": kind, "method": method}
    for role, words in (("cause", causes), ("effect", effects)):
        columns[role] = words["lemma"].array
        columns |= {f"{role}_{edge}": words[edge].to_numpy() for edge in ("start", "end")}
    columns |= {"confidence": confidence, "reason": reason, "basis": basis, "thing": ""}
    links = pd.DataFrame(columns, columns=RELATION_COLUMNS)
    return links.astype(RELATION_TYPES).drop_duplicates(LINK).sort_values(LINK, ignore_index=True)


def concat_links(tables: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """Several methods' links in one table, document by document."""
    links = pd.concat([table[RELATION_COLUMNS] for table in tables], ignore_index=True)
    return links.astype(RELATION_TYPES).sort_values("doc_id", kind="stable", ignore_index=True)


def next_links(events: pd.DataFrame) -> pd.DataFrame:
    """The `next` baseline: each action causes the one that follows it in its document."""
    events = events.sort_values(["doc_id", "start"])
    documents = events["doc_id"].to_numpy()
    rows = np.flatnonzero(documents[:-1] == documents[1:])
    return link_table(
        events.iloc[rows],
        events.iloc[rows + 1],
        kind="event-event",
        method="next",
        confidence=1.0,
        reason="it is the next action in the text",
        basis="order",
    )
