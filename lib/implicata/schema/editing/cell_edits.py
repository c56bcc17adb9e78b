"""Apply a user's corrections to cells: set, clear and confirm."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import pandas as pd

from implicata.schema.attributes import Schema
from implicata.schema.editing.corrections import BY_USER, Correction, Faults, about
from implicata.schema.editing.edits import find_incident, follow, no_such_attribute
from implicata.schema.editing.typed_values import Row, find_respelt, find_value, read_typed

KEY = ["incident_id", "attribute"]
EVIDENCE = ("doc_id", "start", "end", "text", "value", "number", "type", "value_id", "mention")


class CorrectedCells(NamedTuple):
    cells: pd.DataFrame
    faults: Faults
    displaced: pd.DataFrame  # true values that left the table, since its row is now about someone else

    @property
    def with_displaced(self) -> pd.DataFrame:
        return pd.concat([self.cells, self.displaced])


class _DoesNotApply(Exception):
    """Why a correction is passed over."""


def correct_cells(
    cells: pd.DataFrame,
    corrections: Sequence[Correction],
    *,
    schema: Schema,
    incidents: pd.DataFrame,
    values: pd.DataFrame,
) -> CorrectedCells:
    """Apply the corrections in order. A value that is set or confirmed gets rank 1 and confidence 1.

    It points at its words if one of the incident's reports holds it, and otherwise has no evidence.
    """
    edits = about("cell", corrections)
    if not edits:
        return CorrectedCells(cells, {}, cells[:0])
    attributes = {attribute.name: attribute for attribute in schema.attributes}
    incident_of = dict(zip(incidents["doc_id"], incidents["incident_id"], strict=True))
    known = set(incident_of.values())
    renames, merges = about("attribute", corrections), about("incident", corrections)
    meant = {edit: find_incident(edit.incident_id, known, incident_of, merges) for edit in edits}
    touched = cells["incident_id"].isin(meant.values())
    stacks = _rows_by(cells[touched].sort_values("rank"), KEY)
    stated = _rows_by(values[values["incident_id"].isin(meant.values())], ["incident_id"])
    faults, displaced = {}, dict[tuple[str, ...], list[Row]]()
    position = {edit: at for at, edit in enumerate(corrections)}
    for edit in edits:
        # A name means what it meant when the correction was made, so later renames carry it along.
        name = follow(edit.attribute, [later for later in renames if position[later] > position[edit]])
        if name not in attributes:
            name = edit.attribute if edit.attribute in attributes else follow(edit.attribute, renames)
        incident = meant[edit]
        try:
            if not incident:
                raise _DoesNotApply(f"there is no incident {edit.incident_id!r}")
            if name not in attributes:
                raise _DoesNotApply(no_such_attribute(edit.attribute, list(attributes)))
            stack, mentions = stacks.get((incident, name), []), stated.get((incident,), [])
            stacks[incident, name] = _edited(stack, edit, attributes[name].type, mentions)
        except _DoesNotApply as fault:
            faults[edit] = str(fault)
            continue
        if (group := attributes[name].group) and (
            attributes[name].type == "person" or edit.action == "clear"
        ):
            members = [attribute for attribute in schema.attributes if attribute.group == group]
            names = next((stacks.get((incident, a.name)) for a in members if a.type == "person"), None)
            for key in ((incident, a.name) for a in members if a.type != "person"):
                if names:
                    guests = stacks.get(key, []) + displaced.get(key, [])
                    stacks[key], displaced[key] = _realigned(guests, names[0], mentions)
    rows = [
        row | {"incident_id": incident, "attribute": name, "rank": rank}
        for (incident, name), stack in stacks.items()
        for rank, row in enumerate(stack, start=1)
    ]
    place = {name: at for at, name in enumerate(attributes)}
    corrected = pd.concat([cells[~touched], _like(cells, rows)]).sort_values(
        [*KEY, "rank"], key=lambda column: column.map(place) if column.name == "attribute" else column
    )
    return CorrectedCells(
        corrected.reset_index(drop=True), faults, _like(cells, [*chain(*displaced.values())])
    )


def _like(cells: pd.DataFrame, rows: list[Row]) -> pd.DataFrame:
    nullable = {name: "Int64" for name in cells.select_dtypes("integer") if name != "rank"}
    return pd.DataFrame(rows, columns=cells.columns).astype(cells.dtypes.to_dict() | nullable)


def _rows_by(table: pd.DataFrame, key: list[str]) -> dict[tuple[str, ...], list[Row]]:
    groups: dict[tuple[str, ...], list[Row]] = {}
    for row in table.to_dict("records"):
        groups.setdefault(tuple(row[name] for name in key), []).append({str(k): v for k, v in row.items()})
    return groups


def _edited(stack: list[Row], edit: Correction, kind: str, stated: list[Row]) -> list[Row]:
    """One cell's values, best first, after one correction."""
    typed = read_typed(edit.value, kind, replacing=stack[0]["value"] if stack else "")
    chosen = find_value(typed, edit.value, stack) if edit.value else next(iter(stack), None)
    if chosen is None and edit.action != "set":
        if not stack and edit.action == "clear":
            return []
        now = f"it holds {stack[0]['value']!r}" if stack else "it is empty"
        wanted = f"no longer has the value {edit.value!r}" if edit.value else "has nothing to confirm"
        raise _DoesNotApply(f"the cell {wanted}: {now}; use set to insist on a value")
    mention = find_value(typed, edit.value, stated)
    if chosen is None and kind == "person" and not mention:
        chosen = find_respelt(edit.value, stack)
    others = [row for row in stack if row is not chosen]
    if edit.action == "clear":
        if not edit.value:
            return []
        return [others[0] | {"status": "best"}, *others[1:]] if others and chosen is stack[0] else others
    if chosen is None:
        found = {name: mention[name] for name in EVIDENCE} | {"reports": 1} if mention else typed
        chosen = {"doc_id": "", "text": "", "reports": 0} | found
    if edit.action == "set":
        chosen = chosen | {"value": typed["value"]}  # the user's spelling, even if only its case differs
    if others and others[0] is stack[0]:
        # Putting one of several true values first does not make the former first one false.
        others[0] = others[0] | {"status": "also" if chosen.get("status") == "also" else "rival"}
    return [chosen | {"confidence": 1.0, "status": BY_USER[edit.action]}, *others]


def _realigned(ages: list[Row], name: Row, mentions: list[Row]) -> tuple[list[Row], list[Row]]:
    """The cell beside this name, with the name's own age first or else no one's; and what had to leave."""
    if not ages or ages[0]["status"] == "set":
        return ages, []
    pairs = {(mention["bearer"], mention["value_id"]) for mention in mentions if mention["bearer"] >= 0}
    borne = {value for _, value in pairs}
    own = next((row for row in ages if (name.get("value_id"), row["value_id"]) in pairs), None)
    first = own or (ages[0] if ages[0]["value_id"] not in borne else None)
    if first is ages[0] and first["status"] in ("best", "confirmed"):
        return ages, []
    others = [
        row | {"status": "rival" if row["status"] == "rival" else "also"} for row in ages if row is not first
    ]
    return ([first | {"status": "best"}, *others], []) if first else ([], others)
