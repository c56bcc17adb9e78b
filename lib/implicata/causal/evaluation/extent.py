"""Which texts are labelled in full, so that whatever their labels leave out is wrong rather than open."""

from collections import Counter
from collections.abc import Mapping

import pandas as pd

from implicata.text.gold import HASH

ACTION, BETWEEN_ACTIONS = "event", "event-event"  # kinds of label, beside the two kinds of state link
# Published corpora have about one link an action, and 95% of their texts have more than this share.
DENSE = 0.7
CORPUS_TEXTS, CORPUS_DENSE = 20, 0.9  # among so many texts, this share of dense ones speaks for the rest


def fully_labelled(
    events: pd.DataFrame | None,
    relations: pd.DataFrame | None,
    rejected: pd.DataFrame | None,
    found: Mapping[str, int] | None = None,
) -> set[tuple[str, str]]:
    """Each (doc_id, kind) whose labels are all that there are.

    The column `complete` says so. Where it is silent, a text's links are complete if none was rejected and
    there are enough for its actions. `found` counts the actions that a model sees in each text, by which
    a few labelled actions are told from a full list too.
    """
    actions, links, refusals = (_rows(table) for table in (events, relations, rejected))
    found = found or {}
    listed = Counter(doc_id for doc_id, _, _ in actions)
    said = _marks(actions)
    acted = _dense({doc_id: (listed[doc_id], found.get(doc_id, 0)) for doc_id in listed.keys() - said.keys()})
    acted |= {doc_id for doc_id, complete in said.items() if complete}

    said = _marks(refusals) | _marks(links)
    silent = {doc_id for doc_id, _, _ in actions + links} - said.keys() - {row[0] for row in refusals}
    counts = Counter(doc_id for doc_id, kind, _ in links if kind == BETWEEN_ACTIONS)
    sizes = {doc_id: listed[doc_id] if doc_id in acted else found.get(doc_id, 0) for doc_id in silent}
    unmarked = _dense({doc_id: (counts[doc_id], size) for doc_id, size in sizes.items()})
    kinds = {kind for doc_id, kind, _ in links if doc_id in unmarked}
    # The explorer, whose rows have a hash, marks a text as a whole: it may be finished without any link.
    hashed = [
        t[t[HASH].fillna("") != ""] for t in (events, relations, rejected) if t is not None and HASH in t
    ]
    finished = [doc_id for doc_id, mark in _marks([row for t in hashed for row in _rows(t)]).items() if mark]
    return (
        {(doc_id, ACTION) for doc_id in acted}
        | {(doc_id, kind) for doc_id in finished for kind in (ACTION, BETWEEN_ACTIONS)}
        | {(doc_id, kind) for doc_id in unmarked for kind in kinds}
        | {(doc_id, kind) for doc_id, kind, _ in links + refusals if said.get(doc_id) and kind != ACTION}
    )


def _rows(table: pd.DataFrame | None) -> list[tuple]:
    if table is None:
        return []
    cells = table.reindex(columns=["doc_id", "kind", "complete"], fill_value="")
    return list(cells.itertuples(index=False, name=None))


def _marks(rows: list[tuple]) -> dict[str, bool]:
    """What the rows of each text say of it. Where they disagree, it is not complete."""
    return {doc_id: mark == "1" for mark in "10" for doc_id, _, given in rows if given == mark}


def _dense(texts: dict[str, tuple[int, int]]) -> set[str]:
    """The texts whose number of labels is enough for their number of actions."""
    dense = {doc_id for doc_id, (labels, actions) in texts.items() if labels >= DENSE * (actions - 1)}
    is_corpus = len(texts) >= CORPUS_TEXTS and len(dense) >= CORPUS_DENSE * len(texts)
    return set(texts) if is_corpus else dense
