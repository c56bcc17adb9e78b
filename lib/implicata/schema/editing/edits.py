"""Apply a user's corrections to the attributes (rename, merge, drop) and the incidents (merge, split)."""

import difflib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

import pandas as pd

from implicata.schema.attributes import Attribute, Schema
from implicata.schema.editing.corrections import Correction, Faults
from implicata.schema.incidents.assignment import unused_id
from implicata.schema.incidents.stories import find_stories
from implicata.schema.values.lexicon import FAMILIES

RESERVED = ("incident_id", "item")  # the keys of the records and of the child table


def name_fault(name: str, others: Iterable[str]) -> str:
    """Why an attribute cannot have this name, or "". SQL takes two names that differ in case for one."""
    if not name.strip() or not name.isprintable():
        return f"{name!r} is no name for a column"
    if name.casefold() in {other.casefold() for other in (*RESERVED, *others)}:
        return f"there is already a column {name!r}"
    return ""


def no_such_attribute(name: str, names: Sequence[str]) -> str:
    close = difflib.get_close_matches(name, names, n=1)
    hint = f"did you mean {close[0]!r}?" if close else "keep the names fixed with -p schema FILE"
    return f"there is no attribute {name!r}; {hint}"


def edit_schema(schema: Schema, corrections: Sequence[Correction]) -> tuple[Schema, Faults]:
    """Rename, merge and drop attributes, in order. Edits that a saved schema has had are not made again."""
    attributes, history, faults = list(schema.attributes), list(schema.edits), {}
    already = Counter(history)
    for edit in corrections:
        line = (
            f"drop {edit.attribute!r}"
            if edit.action == "drop"
            else f"{edit.action} {edit.attribute!r} to {edit.value!r}"
        )
        if already[line]:
            already[line] -= 1
        elif fault := _edit_attributes(attributes, edit):
            faults[edit] = fault
        else:
            history.append(line)
    return replace(schema, attributes=tuple(attributes), edits=tuple(history)), faults


def _edit_attributes(attributes: list[Attribute], edit: Correction) -> str:
    """Make one edit in place, or say why not. A merged attribute keeps its target's name and place."""
    names = [attribute.name for attribute in attributes]
    if edit.attribute not in names:
        return no_such_attribute(edit.attribute, names)
    place = names.index(edit.attribute)
    if edit.action == "rename":
        if fault := name_fault(edit.value, names[:place] + names[place + 1 :]):
            return fault
        attributes[place] = replace(attributes[place], name=edit.value)
        return ""
    if edit.action == "merge":
        if edit.value not in names:
            return no_such_attribute(edit.value, names)
        target = names.index(edit.value)
        kept, added = attributes[target], attributes[place]
        if target == place:
            return "an attribute cannot be merged with itself"
        if FAMILIES[kept.type] != FAMILIES[added.type]:
            return f"one column cannot hold both {added.type} and {kept.type} values"
        attributes[target] = replace(kept.joined(added), group=kept.group or added.group)
    del attributes[place]
    return ""


def follow(name: str, edits: Iterable[Correction]) -> str:
    """What an attribute or an incident is called after these renames and merges."""
    for edit in edits:
        if edit.action in ("rename", "merge") and name == (edit.attribute or edit.incident_id):
            name = edit.value
    return name


def regroup(
    incidents: pd.DataFrame, tokens: pd.DataFrame, corrections: Sequence[Correction]
) -> tuple[pd.DataFrame, Faults]:
    """Merge one incident into another, or split a report off into a new or a named incident."""
    incident_of = dict(zip(incidents["doc_id"], incidents["incident_id"], strict=True))
    faults = {}
    for at, edit in enumerate(corrections):
        known = set(incident_of.values())
        if edit.action == "split":
            if edit.doc_id in incident_of:
                incident_of[edit.doc_id] = edit.value or unused_id(edit.doc_id, known)
            else:
                faults[edit] = f"there is no report {edit.doc_id!r}"
            continue
        names = (edit.incident_id, edit.value)
        source, target = (find_incident(name, known, incident_of, corrections[:at]) for name in names)
        if source and target:
            incident_of = {doc: target if old == source else old for doc, old in incident_of.items()}
        else:
            faults[edit] = f"there is no incident {names[bool(source)]!r}"
    moved = incidents["incident_id"] != list(incident_of.values())
    if not moved.any():
        return incidents, faults
    regrouped = incidents.assign(
        incident_id=list(incident_of.values()), grouped_by=incidents["grouped_by"].mask(moved, "correction")
    )
    return regrouped.assign(story=find_stories(regrouped, tokens)), faults


def find_incident(
    name: str, known: set[str], incident_of: dict[str, str], edits: Sequence[Correction]
) -> str:
    """The incident that a correction means, or "".

    A report's id serves too: incidents found by similarity are named after a report, and new reports
    may change which.
    """
    if name in known:
        return name
    merged = follow(name, edits)
    return merged if merged in known else incident_of.get(name, "")
