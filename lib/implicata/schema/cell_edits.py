"""Apply a user's corrections to cells: set, clear and confirm."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from implicata.schema.attributes import NUMERIC, Schema
from implicata.schema.corrections import Correction, Faults, about
from implicata.schema.dates import read_date
from implicata.schema.edits import find_incident, follow, no_such_attribute
from implicata.schema.quantities import read_number

Row = dict[str, Any]
KEY = ["incident_id", "attribute"]
EVIDENCE = ("doc_id", "start", "end", "text", "value", "number", "type", "value_id", "mention")
STATUS = {"set": "set", "confirm": "confirmed"}


class _DoesNotApply(Exception):
    """Why a correction is passed over."""


def correct_cells(
    cells: pd.DataFrame,
    corrections: Sequence[Correction],
    *,
    schema: Schema,
    incidents: pd.DataFrame,
    values: pd.DataFrame,
) -> tuple[pd.DataFrame, Faults]:
    """Apply the corrections in order. A value that is set or confirmed gets rank 1 and confidence 1.

    It points at its words if one of the incident's reports holds it, and otherwise has no evidence.
    """
    edits = about("cell", corrections)
    if not edits:
        return cells, {}
    types = {attribute.name: attribute.type for attribute in schema.attributes}
    incident_of = dict(zip(incidents["doc_id"], incidents["incident_id"], strict=True))
    known = set(incident_of.values())
    renames, merges = about("attribute", corrections), about("incident", corrections)
    meant = {edit: find_incident(edit.incident_id, known, incident_of, merges) for edit in edits}
    touched = cells["incident_id"].isin(meant.values())
    stacks = _rows_by(cells[touched].sort_values("rank"), KEY)
    stated = _rows_by(values[values["incident_id"].isin(meant.values())], ["incident_id"])
    faults = {}
    position = {edit: at for at, edit in enumerate(corrections)}
    for edit in edits:
        # A name means what it meant when the correction was made, so later renames carry it along.
        attribute = follow(edit.attribute, [later for later in renames if position[later] > position[edit]])
        if attribute not in types:
            attribute = edit.attribute if edit.attribute in types else follow(edit.attribute, renames)
        incident = meant[edit]
        try:
            if not incident:
                raise _DoesNotApply(f"there is no incident {edit.incident_id!r}")
            if attribute not in types:
                raise _DoesNotApply(no_such_attribute(edit.attribute, list(types)))
            stack = stacks.get((incident, attribute), [])
            stacks[incident, attribute] = _edited(stack, edit, types[attribute], stated.get((incident,), []))
        except _DoesNotApply as fault:
            faults[edit] = str(fault)
    rows = [
        row | {"incident_id": incident, "attribute": attribute, "rank": rank}
        for (incident, attribute), stack in stacks.items()
        for rank, row in enumerate(stack, start=1)
    ]
    nullable = {name: "Int64" for name in cells.select_dtypes("integer") if name != "rank"}
    edited = pd.DataFrame(rows, columns=cells.columns).astype(cells.dtypes.to_dict() | nullable)
    place = {name: at for at, name in enumerate(types)}
    corrected = pd.concat([cells[~touched], edited]).sort_values(
        [*KEY, "rank"], key=lambda column: column.map(place) if column.name == "attribute" else column
    )
    return corrected.reset_index(drop=True), faults


def _rows_by(table: pd.DataFrame, key: list[str]) -> dict[tuple[str, ...], list[Row]]:
    groups: dict[tuple[str, ...], list[Row]] = {}
    for row in table.to_dict("records"):
        groups.setdefault(tuple(row[name] for name in key), []).append({str(k): v for k, v in row.items()})
    return groups


def _edited(stack: list[Row], edit: Correction, kind: str, stated: list[Row]) -> list[Row]:
    """One cell's values, best first, after one correction."""
    typed = _typed(edit.value, kind)
    chosen = _find(typed, edit.value, stack) if edit.value else next(iter(stack), None)
    others = [row for row in stack if row is not chosen]
    if chosen is None and edit.action != "set":
        if not stack and edit.action == "clear":
            return []
        now = f"it holds {stack[0]['value']!r}" if stack else "it is empty"
        wanted = f"no longer has the value {edit.value!r}" if edit.value else "has nothing to confirm"
        raise _DoesNotApply(f"the cell {wanted}: {now}; use set to insist on a value")
    if edit.action == "clear":
        if not edit.value:
            return []
        return [others[0] | {"status": "best"}, *others[1:]] if others and chosen is stack[0] else others
    if chosen is None:
        mention = _find(typed, edit.value, stated)
        found = {name: mention[name] for name in EVIDENCE} | {"reports": 1} if mention else typed
        chosen = {"doc_id": "", "text": "", "reports": 0} | found
    if others and others[0] is stack[0]:
        # Putting one of several true values first does not make the former first one false.
        others[0] = others[0] | {"status": "also" if chosen.get("status") == "also" else "rival"}
    return [chosen | {"confidence": 1.0, "status": STATUS[edit.action]}, *others]


def _typed(text: str, kind: str) -> Row:
    """Normalise a typed-in value as a report's would be: "forty-nine" is 49."""
    number = read_number(text) if kind in NUMERIC and text else None
    if number is not None:
        return {"value": f"{number:.15g}", "number": number, "type": kind}
    return {
        "value": (kind == "date" and text and read_date(text)) or text,
        "number": float("nan"),
        "type": kind,
    }


def _find(typed: Row, text: str, rows: list[Row]) -> Row | None:
    wanted = {typed["value"].casefold(), text.casefold()}
    return next((row for row in rows if row["value"].casefold() in wanted), None)
