"""Find the column that each correction means, and make the edits of whole columns."""

import difflib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

import pandas as pd

from implicata.schema.attributes import Attribute, Schema, name_fault
from implicata.schema.editing.corrections import NEEDS, Correction, Corrections, Refusal
from implicata.schema.editing.pins import ASKED, EXAMPLES, Column, Pin, Pinboard, pin_for
from implicata.schema.editing.wordings import parted
from implicata.text.readers.header import unused

SLIP = 0.8  # how like a name a mistyped one is
Fill = Callable[[tuple[Attribute, ...]], pd.DataFrame]


class EditedColumns(NamedTuple):
    schema: Schema
    corrections: Corrections  # pinned, and with the attribute that each is about now
    pins: dict[str, str]  # of each attribute and runner-up, for corrections that are still to be made


def starting_schema(saved: Schema, corrections: Corrections) -> Schema:
    """A saved schema without the edits that these corrections make again, which can thus be undone."""
    lines = Counter(line for edit in corrections for line in (_line(edit), _implied_line(edit)))
    if saved.before and Counter(saved.edits[len(saved.before.edits) :]) <= lines:
        return saved.before
    return saved


def edit_columns(
    schema: Schema,
    corrections: Corrections,
    *,
    cells: pd.DataFrame,
    reports: pd.DataFrame,
    new_type: Callable[[str], str] | None = None,
    fill: Fill | None = None,
) -> EditedColumns:
    """Go through the corrections in order. `cells` are those of `schema`; edits that it has had stay made.

    A `set` on a new name makes a column, if there is a `new_type` to give it a type. `fill` gives the cells
    of other attributes, by which their pins know them.
    """
    table, history = _Table(schema, cells, Pinboard(reports), fill), list(schema.edits)
    already, made = Counter(history), {}
    for at, edit in enumerate(corrections):
        if already[_line(edit)]:
            already[_line(edit)] -= 1
            made[at] = edit
    rows, meant = list(corrections), dict[int, Column]()
    waiting = list(enumerate(corrections))
    for turn, (at, edit) in enumerate(waiting):
        if edit.reason or not edit.columns:
            continue
        pinned = edit
        try:
            name, merged = _name_in_schema(edit, [later for place, later in made.items() if place >= at])
            if name != edit.attribute or at in made:
                meant[at] = table.named(name)
                rows[at] = edit if merged else table.pinned(edit, [meant[at]])
                continue
            if new_type and edit.subject == "cell" and table.is_new(edit, corrections):
                table.add(Attribute(name, new_type(name), {}))
            columns: list[Column] = []
            for cited in edit.columns:  # a row that is then refused must still keep to these in later runs
                columns.append(table.find(cited, edit.pins))
                pinned = table.pinned(edit, columns)
            if edit.subject == "attribute":
                table.edit(edit, [_latest(column) for column in columns])
                history.append(_line(edit))
            elif not columns[0].is_shown:
                history.append(_implied_line(edit))
            for column in columns:
                column.is_shown = True
            rows[at], meant[at] = pinned, columns[0]
        except Refusal as refusal:
            if edit.new_name and pinned.pins and not edit.pins:  # that name was never free
                pinned = replace(pinned, pins=f"{pinned.pins} {Pin.lost(edit.value)}")
            rows[at] = edit if at in made else pinned.refused(refusal)
            if edit.subject == "cell" and turn == at:  # a later row may give a column that name
                waiting.append((at, edit))
    for at, column in meant.items():
        rows[at] = table.landed(rows[at], column)
    attributes = tuple(column.attribute for column in table.live if column.is_shown)
    runners_up = tuple(column.attribute for column in table.live if not column.is_shown)
    if len(history) > len(schema.edits) or attributes != schema.attributes:
        before = replace(schema, before=None)
        schema = replace(
            schema, attributes=attributes, runners_up=runners_up, edits=tuple(history), before=before
        )
    return EditedColumns(schema, tuple(rows), table.pins())


def _line(edit: Correction) -> str:
    """An edit as a schema records it."""
    if edit.subject != "attribute":
        return ""
    target = f" to {edit.value!r}" if "value" in NEEDS[edit.subject, edit.action] else ""
    return f"{edit.action} {edit.attribute!r}{target}" + (f": {edit.wordings}" if edit.wordings else "")


def _implied_line(edit: Correction) -> str:
    """How a schema records that the correction of a cell brought in a runner-up."""
    return f"add {edit.attribute!r} for its cells"


def _name_in_schema(edit: Correction, made: Sequence[Correction]) -> tuple[str, bool]:
    """What a schema that has had these edits calls the column, and whether it was merged into another."""
    name, merged = edit.attribute, False
    for later in made:
        if later.attribute == name and later.action in ("rename", "merge", "drop"):
            if later.action == "drop":
                raise Refusal(f"its column is dropped by {later.place}")
            name, merged = later.value, merged or later.action == "merge"
    if merged and edit.action == "clear":
        raise Refusal(f"the schema has its column merged into {name!r}; clear that cell if it is wrong too")
    return name, merged


def _lineage(column: Column | None) -> Iterator[Column]:
    while column:
        yield column
        column = column.into


def _latest(column: Column) -> Column:
    *_, latest = _lineage(column)
    if latest.dropped_by:
        raise Refusal(f"its column is dropped by {latest.dropped_by}")
    return latest


def _columns(attributes: Sequence[Attribute], cells: pd.DataFrame, *, is_shown: bool = True) -> list[Column]:
    values: dict[str, dict[str, list[str]]] = defaultdict(dict)
    columns = (cells.sort_values("rank")[name].tolist() for name in ("attribute", "incident_id", "value"))
    for name, incident, value in zip(*columns, strict=True):
        values[name].setdefault(incident, []).append(value)
    return [Column(attribute, values[attribute.name], is_shown=is_shown) for attribute in attributes]


class _Table:
    """The columns that there are, the runners-up among them, and all that there have been."""

    def __init__(self, schema: Schema, cells: pd.DataFrame, board: Pinboard, fill: Fill | None) -> None:
        self._fill = fill or (lambda _: cells[:0])
        self.live = _columns(schema.attributes, cells)
        self.live += _columns(schema.runners_up, self._fill(schema.runners_up), is_shown=False)
        self._all, self._board = list(self.live), board
        self._names = {column.attribute.name: column for column in self.live}  # former ones too
        self._chosen: set[str] = set()  # the names that the user gave
        self._partners: dict[Column, Column] = {}  # what each column was merged with

    def named(self, name: str) -> Column:
        if name not in self._names:
            close = difflib.get_close_matches(name, [column.attribute.name for column in self.live], n=1)
            hint = f"did you mean {close[0]!r}?" if close else "keep the names fixed with -p schema FILE"
            raise Refusal(f"there is no attribute {name!r}; {hint}")
        return self._names[name]

    def _is_users(self, name: str) -> bool:
        return name in self._chosen or (name in self._names and self._names[name].attribute.is_users)

    def is_new(self, edit: Correction, corrections: Corrections) -> bool:
        """Whether a cell is of a column to be made. One row with nearly a column's name is a slip."""
        name = edit.attribute
        if any(r.new_name == name and r.attribute in self._names for r in corrections):
            return False
        if pin := pin_for(name, edit.pins):
            return pin.family == EXAMPLES and not self._is_users(name)
        if name in self._names:
            return False
        rows = [row for row in corrections if row.attribute == name and row.subject == "cell"]
        slip = len(rows) == 1 and difflib.get_close_matches(name, self._names, n=1, cutoff=SLIP)
        return not (slip or name_fault(name, self._names)) and any(row.action == "set" for row in rows)

    def add(self, attribute: Attribute) -> None:
        """The user's columns stand before the discovered ones."""
        column = Column(attribute, {})
        self._rename(column, attribute.name, insist=True)
        self.live.insert(len(list(takewhile(lambda other: other.attribute.is_users, self.live))), column)
        self._all.append(column)

    def find(self, name: str, pins: str) -> Column:
        if (pin := pin_for(name, pins)) is None or (pin.family in (ASKED, EXAMPLES) and self._is_users(name)):
            return self.named(name)
        if (column := self._board.find(pin, self._all)) is None:
            is_shown = any(each.attribute.name == name for each in self.live)
            other = ", and the one of that name is another" * is_shown
            raise Refusal(
                f"the column that was {name!r} is not in this run{other}; "
                "give the schema.json that had it with -p schema FILE"
            )
        return column

    def pinned(self, edit: Correction, columns: Sequence[Column]) -> Correction:
        """A pin keeps its first description, so that it cannot drift, and notes each schema that it fits."""
        pins = []
        for name, column in zip(edit.columns, columns, strict=False):
            pin = pin_for(name, edit.pins) or self._board.pin(column, name, self.live)
            known = column.version in pin.versions or pin.family == EXAMPLES
            pins.append(str(pin if known else pin._replace(versions=f"{pin.versions}+{column.version}")))
        renewed = {pin.partition(":")[0]: pin for pin in (*edit.pins.split(), *pins)}
        return replace(edit, pins=" ".join(renewed.values()))

    def pins(self) -> dict[str, str]:
        return {c.attribute.name: str(self._board.pin(c, c.attribute.name, self.live)) for c in self.live}

    def edit(self, edit: Correction, columns: list[Column]) -> None:
        column = columns[0]
        was_free = bool(pin_for(edit.attribute, edit.pins) and not pin_for(edit.new_name, edit.pins))
        if edit.action == "rename":
            self._rename(column, edit.value, insist=was_free)
        elif edit.action == "merge":
            self._merge(*columns)
        elif edit.action == "drop":
            column.dropped_by = edit.place
            self.live.remove(column)
        elif edit.action != "add":
            rest, part = parted(column.attribute, edit.wordings)
            if edit.action == "split":
                (new,) = _columns([part], self._fill((part,)))
                self._rename(new, edit.value, insist=was_free)
                self.live.insert(self.live.index(column) + 1, new)
                self._all.append(new)
            column.attribute = replace(rest, name=column.attribute.name)  # which may have made way

    def _rename(self, column: Column, name: str, *, insist: bool) -> None:
        """A name that was free when the user chose it stays theirs, whatever has been learned since."""
        others = {other.attribute.name: other for other in self.live if other is not column}
        shown = [taken for taken, other in others.items() if other.is_shown]
        if fault := name_fault(name, self._chosen.intersection(shown) if insist else shown):
            raise Refusal(fault)
        for taken, other in others.items():
            if taken.casefold() == name.casefold():
                self._call(other, unused(taken.casefold(), {each.casefold() for each in others}))
        self._call(column, name)
        self._chosen.add(name)

    def _call(self, column: Column, name: str) -> None:
        column.attribute, self._names[name] = replace(column.attribute, name=name), column

    def _merge(self, added: Column, kept: Column) -> None:
        """The merged attribute keeps the name and the place of the one that is `kept`."""
        if added is kept:
            raise Refusal("an attribute cannot be merged with itself")
        if added.attribute.question or kept.attribute.question:
            raise Refusal("a column that answers a question cannot be merged")
        if added.family != kept.family:
            raise Refusal(
                f"one column cannot hold both {added.attribute.type} and {kept.attribute.type} values"
            )
        values = {i: kept.values.get(i, []) + added.values.get(i, []) for i in kept.values | added.values}
        joined = added.into = kept.into = Column(kept.attribute.joined(added.attribute), values)
        self._partners |= {added: kept, kept: added}
        self.live[self.live.index(kept)] = joined
        self.live.remove(added)
        self._all.append(joined)
        self._names |= {name: joined for name, column in self._names.items() if column in (added, kept)}

    def landed(self, edit: Correction, column: Column) -> Correction:
        """The correction with the name that its column has in the end."""
        try:
            name = _latest(column).attribute.name
        except Refusal as refusal:
            return edit if edit.subject == "attribute" else edit.refused(refusal)
        others = [self._partners[each] for each in _lineage(column) if each in self._partners]
        brought = frozenset(value for other in others for value in other.values.get(edit.incident_now, ()))
        return replace(edit, attribute_now=name, others_values=brought if others else None)
