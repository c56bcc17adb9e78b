"""Doubts about a text's order, for its author. Each rule prefers silence to a false alarm."""

import pandas as pd

from implicata.causal.actions.document import typed_table
from implicata.causal.checks.late import late_prerequisites
from implicata.causal.checks.unmet import state_doubts
from implicata.causal.checks.unused import unused_items
from implicata.causal.states import World

CHECKS = {
    "still_fastened": "Moved while fastened",
    "isolated_late": "Isolated too late",
    "new_before_old": "New part before the old is out",
    "false_condition": "False condition",
    "not_restored": "Never restored",
    "late_prerequisite": "Stated too late",
    "never_used": "Never used",
}
# The checks whose doubted step should change places with its other step, by which of the two it is.
TOO_EARLY, TOO_LATE = {"still_fastened", "new_before_old"}, {"isolated_late", "late_prerequisite"}
COLUMNS = {"doc_id": str, "check": str, "start": int, "end": int, "message": str}
COLUMNS |= {"other_start": int, "other_end": int}


def order_checks(worlds: list[World]) -> pd.DataFrame:
    """One row a doubt. `other_start` and `other_end` mark the other step that it concerns, or are -1."""
    rows = []
    for world in worlds:
        reading, doc = world.reading, world.reading.doc
        # Two checks may doubt one sentence, such as "Unplug it before you start", for the same reason.
        doubts = [*late_prerequisites(reading), *unused_items(reading), *state_doubts(world)]
        for doubt in sorted({(doubt.first, doubt.last): doubt for doubt in doubts}.values()):
            other = doc.span(doubt.other) if doubt.other >= 0 else (-1, -1)
            span = doc.start[doubt.first], doc.end[doubt.last]
            rows.append((doc.doc_id, doubt.check, *span, doubt.message, *other))
    return typed_table(rows, COLUMNS)
