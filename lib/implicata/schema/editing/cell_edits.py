"""Apply a user's corrections to cells: set, clear and confirm."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import chain
from typing import NamedTuple

import pandas as pd

from implicata.schema.attributes import Schema
from implicata.schema.editing.corrections import BY_USER, Correction, Corrections, Refusal
from implicata.schema.editing.typed_values import (
    Expected,
    Row,
    find_respelt,
    find_value,
    find_words,
    read_typed,
)
from implicata.schema.values.lexicon import FAMILIES, NAME_TYPES, TEXT

KEY = ["incident_id", "attribute"]
EVIDENCE = ("doc_id", "start", "end", "text", "value", "number", "type", "value_id")


class CorrectedCells(NamedTuple):
    cells: pd.DataFrame
    corrections: Corrections
    displaced: pd.DataFrame  # true values that left the table, since its row is now about someone else

    @property
    def with_displaced(self) -> pd.DataFrame:
        return pd.concat([self.cells, self.displaced])


def correct_cells(
    cells: pd.DataFrame,
    corrections: Corrections,
    *,
    schema: Schema,
    values: pd.DataFrame,
    reports: pd.DataFrame,
    learned: Mapping[str, Collection[str]],
) -> CorrectedCells:
    """Apply the corrections in order. A value that is set or confirmed gets rank 1 and confidence 1.

    It points at its words if one of the incident's reports holds it, and otherwise has no evidence.
    `learned` has the attributes that learn from corrections, each with the incidents that this has changed.
    """
    edits = {at: edit for at, edit in enumerate(corrections) if edit.subject == "cell" and not edit.reason}
    if not edits:
        return CorrectedCells(cells, corrections, cells[:0])
    attributes = {attribute.name: attribute for attribute in schema.attributes}
    incidents = {edit.incident_now for edit in edits.values()}
    regrouped = [(i, name) for name, moved in learned.items() if attributes[name].group for i in moved]
    incidents |= {incident for incident, _ in regrouped}
    touched = cells["incident_id"].isin(incidents)
    stacks = _rows_by(cells[touched].sort_values("rank"), KEY)
    stated = _rows_by(values[values["incident_id"].isin(incidents)], ["incident_id"])
    texts = _rows_by(reports[reports["incident_id"].isin(incidents)], ["incident_id"])
    done, displaced = list(corrections), dict[tuple[str, ...], list[Row]]()
    earlier: dict[tuple[str, str], list[int]] = {}

    @cache
    def expected(name: str) -> Expected:
        kind = attributes[name].type
        dates = values.loc[values["type"] == "date", "text"].unique() if kind == "date" else ()
        return Expected.of(kind, cells.loc[cells["attribute"] == name, "value"].unique(), dates)

    def realign(incident: str, name: str) -> None:
        members = [attribute for attribute in schema.attributes if attribute.group == attributes[name].group]
        names = next((stacks.get((incident, a.name)) for a in members if a.type == "person"), None)
        for key in ((incident, a.name) for a in members if a.type != "person"):
            if names:
                guests = stacks.get(key, []) + displaced.get(key, [])
                stacks[key], displaced[key] = _realigned(guests, names[0], stated.get((incident,), []))

    for cell in regrouped:
        realign(*cell)
    for at, edit in edits.items():
        incident, name = edit.incident_now, edit.attribute_now
        stack, mentions = stacks.get((incident, name), []), stated.get((incident,), [])
        if attributes[name].type in (TEXT, *NAME_TYPES):
            mentions = mentions + find_words(edit.value, texts[incident,], attributes[name].type)
        try:
            edited = _edited(stack, edit, expected(name), mentions, learns=name in learned)
            stacks[incident, name] = edited
        except Refusal as refusal:
            done[at] = edit.refused(refusal)
            continue
        if edit.action == "confirm" and not edit.value:
            done[at] = replace(edit, value=edited[0]["value"])
        # Changing one's mind is no fault, but two cells that have become one can keep only one answer.
        for other in earlier.setdefault((incident, name), []) if _best(stack) != _best(edited) else ():
            if _origin(done[other]) != _origin(edit):
                done[other] = done[other].refused(f"its cell is now also that of {edit.place}, which differs")
        earlier.setdefault((incident, name), []).append(at)
        if attributes[name].group and (attributes[name].type == "person" or edit.action == "clear"):
            realign(incident, name)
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
        corrected.reset_index(drop=True), tuple(done), _like(cells, [*chain(*displaced.values())])
    )


def _like(cells: pd.DataFrame, rows: list[Row]) -> pd.DataFrame:
    nullable = {name: "Int64" for name in cells.select_dtypes("integer") if name != "rank"}
    return pd.DataFrame(rows, columns=cells.columns).astype(cells.dtypes.to_dict() | nullable)


def _rows_by(table: pd.DataFrame, key: list[str]) -> dict[tuple[str, ...], list[Row]]:
    groups: dict[tuple[str, ...], list[Row]] = {}
    for row in table.to_dict("records"):
        groups.setdefault(tuple(row[name] for name in key), []).append({str(k): v for k, v in row.items()})
    return groups


def _best(stack: list[Row]) -> str:
    return stack[0]["value"] if stack else ""


def _origin(edit: Correction) -> tuple[object, ...]:
    return edit.incident_id, edit.others_values is not None and edit.attribute


def _edited(
    stack: list[Row], edit: Correction, expected: Expected, stated: list[Row], *, learns: bool
) -> list[Row]:
    """One cell's values, best first, after one correction."""
    chosen = find_value(edit.value, stack) if edit.value else next(iter(stack), None)
    value, typed = edit.value, {}
    if value and (chosen is None or edit.action == "set"):
        # Only a value that is to enter the cell must be of its type.
        with suppress(*(() if chosen is None and edit.action == "set" else (Refusal,))):
            typed = read_typed(value, expected, replacing=_best(stack))
            value, chosen = typed["value"], chosen or find_value(typed["value"], stack)
    kin = FAMILIES[expected.kind]
    mention = find_value(value, sorted(stated, key=lambda row: FAMILIES[row["type"]] != kin))
    # What a column that learns once showed, it need not show again: the reports' word is enough.
    if (
        chosen is None
        and edit.action != "set"
        and not (learns and typed and mention and edit.action == "confirm")
    ):
        if not stack and edit.action == "clear":
            return []
        now = f"it holds {_best(stack)!r}" if stack else "it is empty"
        wanted = f"no longer has the value {edit.value!r}" if edit.value else "has nothing to confirm"
        raise Refusal(f"the cell {wanted}: {now}; use set to insist on a value")
    if edit.action == "clear":
        kept = [row for row in stack if (edit.value and row is not chosen) or _is_anothers(row, edit, stated)]
        return [kept[0] | {"status": "best"}, *kept[1:]] if kept and kept[0] is not stack[0] else kept
    if chosen is None and expected.kind == "person" and not (mention and mention["value_id"] >= 0):
        chosen = find_respelt(value, stack)
    others = [row for row in stack if row is not chosen]
    if chosen is None:
        found = {name: mention[name] for name in EVIDENCE} | {"reports": 1} if mention else typed
        chosen = {"doc_id": "", "text": "", "reports": 0} | found
    if edit.action == "set":
        chosen = chosen | {"value": value}  # the user's spelling, even if only its case differs
    if others and others[0] is stack[0]:
        # Putting one of several true values first does not make the former first one false.
        others[0] = others[0] | {"status": "also" if chosen.get("status") == "also" else "rival"}
    return [chosen | {"confidence": 1.0, "status": BY_USER[edit.action]}, *others]


def _is_anothers(row: Row, edit: Correction, stated: list[Row]) -> bool:
    """Whether a later merge brought this value into the cell, so that the user's `clear` was not about it."""
    if edit.own_reports is None and edit.others_values is None:
        return False
    others = (m["value_id"] for m in stated if edit.own_reports and m["doc_id"] not in edit.own_reports)
    return row.get("value_id") in others or row["value"] in (edit.others_values or ())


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
