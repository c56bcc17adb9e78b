"""Doubts about a text's order, for its author. Each rule prefers silence to a false alarm."""

import pandas as pd

from implicata.causal.actions.document import split_documents, typed_table
from implicata.causal.actions.events import commanded
from implicata.causal.actions.reading import Reading
from implicata.causal.checks.late import late_prerequisites
from implicata.causal.checks.unrestored import restoring_verbs, unrestored_things
from implicata.causal.checks.unused import unused_items

CHECKS = {
    "late_prerequisite": late_prerequisites,
    "not_restored": unrestored_things,
    "never_used": unused_items,
}
COLUMNS = {"doc_id": str, "check": str, "start": int, "end": int, "message": str}
COLUMNS |= {"other_start": int, "other_end": int}


def order_checks(tokens: pd.DataFrame) -> pd.DataFrame:
    """One row a doubt. `other_start` and `other_end` mark the earlier step that it concerns, or are -1."""
    rows = []
    for doc in split_documents(tokens):
        # The actions come from grammar alone, so that a refitted model raises the same doubts.
        bare = Reading.of(doc)
        reading = bare.with_actions(dict.fromkeys([*commanded(bare), *restoring_verbs(bare)], 1.0))
        for doubt, name in sorted(
            (doubt, name) for name, check in CHECKS.items() for doubt in check(reading)
        ):
            other = doc.span(doubt.other) if doubt.other >= 0 else (-1, -1)
            rows.append(
                (doc.doc_id, name, doc.start[doubt.first], doc.end[doubt.last], doubt.message, *other)
            )
    return typed_table(rows, COLUMNS)
