"""Tell the input's own columns from the attributes, in a workbook that comes back."""

from collections.abc import Iterable

import pandas as pd

from implicata.schema.editing.corrections import UNREAD, Correction
from implicata.text.ids import text_key

DIVIDER = "(columns of the input)"  # stands before them in the hidden copy of the records
COMPARED = 1000  # characters of a cell: a spreadsheet cuts a very long one


def not_ours(name: str) -> str:
    return f"{name!r} is a column of your input, and is only copied; change it there"


def own_marks(records: pd.DataFrame, names: Iterable[str]) -> list[str]:
    """Hashes of each column's header and cells, which show a change even if the hidden copy is lost."""

    def mark(name: str) -> str:
        filled = records[["incident_id", name]].dropna().to_numpy().tolist()
        cells = sorted(_plain(incident) + _plain(cell) for incident, cell in filled if cell)
        return f"{text_key(_plain(name))}={text_key(' '.join(cells))}"

    return list(map(mark, names))


def without_own(now: pd.DataFrame, written: pd.DataFrame, pins: str) -> tuple[pd.DataFrame, list[Correction]]:
    """The records without the columns that are marked among the `pins`, and what has changed in those."""
    marks = {mark for mark in pins.split() if "=" in mark}
    parts = {part for mark in marks for part in mark.split("=")}
    titles = [title for title in now if title not in written] if "incident_id" in now else []
    found = zip(titles, own_marks(now, titles), strict=True)
    own = {title: mark for title, mark in found if parts.intersection(mark.split("="))}
    reasons = {title: not_ours(title) for title, mark in own.items() if mark not in marks}
    if len(own) < len(marks):
        reasons[""] = "a column of your input is gone, but it is only copied; change it there"
    changes = [Correction(UNREAD, attribute=title, row=1, reason=why) for title, why in reasons.items()]
    return now.drop(columns=list(own)), changes


def _plain(text: str) -> str:
    """Without what a spreadsheet or our reader may change."""
    return "".join(filter(str.isprintable, "".join(text.split()).lstrip("'")[:COMPARED]))
