"""Read the review sheet of a workbook, whose `value` is ours and whose `correction` is the user's."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import pandas as pd

from implicata.schema.editing.corrections import UNREAD, Correction, from_table

ANSWERS = ["action", "correction"]
CELL = ["incident_id", "attribute", "value"]
REVIEW = [*ANSWERS, "confidence", *CELL, "sentence", "other_values", "reports"]
WRITTEN = "value as written"  # a hidden column


def answers(
    sheet: pd.DataFrame, name: str, path: Path | str, ours: dict[tuple[str, ...], str] | None
) -> Iterator[Correction]:
    """`ours` are the cells as they were written, if that is known."""
    if lost := [title for title in (*ANSWERS, *CELL[:2]) if title not in sheet]:
        reason = f"the header {lost[0]!r} is gone, so nothing that needs it is read; put it back"
        yield Correction(UNREAD, row=1, sheet=name, reason=reason)
        if lost[-1] in CELL:
            return
    review = sheet.reindex(columns=REVIEW, fill_value="")
    given, typed = review["action"].str.lower(), review["correction"] != ""
    actions = given.mask(typed & given.isin(["", "confirm"]), "set")
    actions = actions.mask((actions == "confirm") & (review["value"] == "") & ("value" in sheet), "clear")
    values = review["correction"].mask(actions.isin(["confirm", "set"]) & ~typed, review["value"])
    yield from from_table(review.assign(action=actions, value=values)[actions != ""], path, name)
    for number, incident, attribute, value in review.loc[actions == "", CELL].itertuples(name=None):
        if ours is not None and "value" in sheet and ours.get((incident, attribute), "") != value:
            reason = "its incident, attribute or value is typed over; type the value under correction"
            yield Correction(UNREAD, incident, attribute, value, row=number, sheet=name, reason=reason)


def cells_as_written(sheet: pd.DataFrame) -> pd.DataFrame:
    """The filled cells that the review lists."""
    cells = sheet.assign(value=sheet.get(WRITTEN, sheet.get("value"))).reindex(columns=CELL).fillna("")
    return cells[cells["value"] != ""].drop_duplicates(CELL[:2])


def witnessed(rows: list[Correction], sheet: pd.DataFrame) -> list[Correction]:
    """Give each correction a sentence of its incident, which tells whether an id still means that one."""
    quoted = sheet.reindex(columns=["incident_id", "doc_id", "sentence"], fill_value="")
    quoted = quoted[quoted["sentence"] != ""].sort_values("sentence", key=lambda column: column.str.len())
    longest = {incident: (doc_id, sentence) for incident, doc_id, sentence in quoted.to_numpy().tolist()}
    return [replace(row, witness=longest.get(row.incident_id)) for row in rows]
