"""Compare the sheet of records with the one that was written, whatever was sorted, moved or renamed."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

import pandas as pd
from scipy.optimize import linear_sum_assignment

from implicata.base.words import counted
from implicata.schema.attributes import NUMERIC
from implicata.schema.editing.corrections import UNREAD, Correction
from implicata.schema.editing.own_columns import not_ours

UNIT = "_unit"
FIGURE = re.compile(r"-?[0-9.]+(?:e[-+][0-9]+)?(?:(?: to | or | ?[-\u2013] ?)-?[0-9.]+)?")  # or a range
BLANK_TITLE = re.compile(r"column_\d+")  # as the reader calls it
SAME = 0.5  # the likeness from which a column is the one that was written
SAME_TITLE, SAME_PLACE = 0.5, 0.25  # what these add to the share of cells that two columns have in common
Cells = dict[str, str]


def overtyped(
    now: pd.DataFrame, written: pd.DataFrame, types: Mapping[str, str], own: Collection[str]
) -> Iterator[Correction]:
    """A `set` or `clear` for each changed cell, a `rename` for each changed header, and the rest by name.

    The columns in `own` are the input's, which no correction changes.
    """
    for edit in _changes(now, written, types, own):
        yield replace(edit, action=UNREAD, reason=not_ours(edit.attribute)) if edit.attribute in own else edit


def _changes(
    now: pd.DataFrame, written: pd.DataFrame, types: Mapping[str, str], own: Collection[str]
) -> Iterator[Correction]:
    ids = set(written["incident_id"])
    key = "incident_id" if "incident_id" in now else max(now, key=lambda title: now[title].isin(ids).sum())
    titles, units = _titles(now, key, written), _units(written, [*types, *own])
    rows = _rows(written)
    current = now[[key, *titles]].set_axis(["incident_id", *titles.values()], axis=1)
    for name in current.columns.intersection([name for name, kind in types.items() if kind in NUMERIC]):
        current[name] = current[name].str.replace(r"^0+(?=\d)", "", regex=True)  # a format, and no edit
    yield from _changed_cells(current, rows, units)
    for title in (title for title in now if title != key and title not in titles):
        yield _unread(f"{title!r} is a new column; make it with set in a corrections file", attribute=title)
    for title, name in (*titles.items(), (key, "incident_id")):
        twice = f"{title}_2" in set(now).difference(written) or title.removesuffix("_2") in set(now) - {title}
        if title != name and (twice or BLANK_TITLE.fullmatch(title)):
            yield _unread(f"the header of {name!r} is blank, or stands twice", attribute=name)
        elif title != name and (name == "incident_id" or name in units.values()):
            yield _unread(f"the header {name!r} cannot be renamed", attribute=name, value=title)
        elif title != name:
            yield Correction("rename", attribute=name, value=title, row=1)
    for name in (name for name in written if name not in (*titles.values(), "incident_id")):
        yield _unread(f"the column {name!r} is deleted; the action drop removes it for good", attribute=name)


def with_units(records: pd.DataFrame, attributes: Collection[str]) -> dict[tuple[str, ...], str]:
    """Each filled cell by its incident and attribute."""
    units = _units(records, attributes)
    rows = _rows(records).items()
    return {(incident, name): _value(row, name, units) for incident, row in rows for name in row if row[name]}


def _unread(reason: str, row: int = 1, **cited: str) -> Correction:
    return Correction(UNREAD, row=row, reason=reason, **cited)  # type: ignore[arg-type]


def _rows(records: pd.DataFrame) -> dict[str, Cells]:
    names = list(records)
    rows = (dict(zip(names, cells, strict=True)) for cells in records.to_numpy().tolist())
    return {row.pop("incident_id"): row for row in rows}


def _units(records: pd.DataFrame, attributes: Collection[str]) -> dict[str, str]:
    """The column of units of each attribute that has one."""
    pairs = zip(list(records), list(records)[1:], strict=False)
    return {name: unit for name, unit in pairs if unit.startswith(name + UNIT) and unit not in attributes}


def _value(row: Cells, name: str, units: dict[str, str]) -> str:
    unit = row.get(units.get(name, ""), "") if FIGURE.fullmatch(row[name]) else ""
    return f"{row[name]} {unit}".strip()


def _titles(now: pd.DataFrame, key: str, written: pd.DataFrame) -> dict[str, str]:
    """The header that each column was written with, going by its cells, its title and its neighbour."""
    present = now[key]

    def described(table: pd.DataFrame, key: str) -> list[tuple[str, str, set[tuple[str, str]]]]:
        titles = [title for title in table if title != key]
        table = table[table[key].isin(present)]
        cells = [{cell for cell in zip(table[key], table[t], strict=True) if cell[1]} for t in titles]
        return list(zip(titles, ["", *titles], cells, strict=False))

    ours, theirs = described(written, "incident_id"), described(now, key)
    likeness = [
        [
            len(cells & own) / max(len(cells), len(own), 1)
            + SAME_TITLE * (title == name)
            # A new title in the place of one that is gone is a renaming, even if every cell is typed over.
            + SAME_PLACE * (left == own_left) * (1 + (title not in written and name not in now))
            for name, own_left, own in ours
        ]
        for title, left, cells in theirs
    ]
    pairs = zip(*linear_sum_assignment(likeness, maximize=True), strict=True) if ours and theirs else ()
    return {theirs[a][0]: ours[b][0] for a, b in pairs if likeness[a][b] >= SAME}


def _changed_cells(
    now: pd.DataFrame, written: dict[str, Cells], units: dict[str, str]
) -> Iterator[Correction]:
    names = list(now)[1:]
    rows = [(n, i, dict(zip(names, cells, strict=True))) for n, i, *cells in now.itertuples(name=None)]
    changed = [row for row in rows if row[1] not in written or not row[2].items() <= written[row[1]].items()]
    untouched = Counter(incident for _, incident, _ in rows) - Counter(incident for _, incident, _ in changed)
    missing = {incident: row for incident, row in written.items() if incident not in untouched}
    blank, claimed = dict.fromkeys(names, ""), set(untouched)
    for number, incident, row in changed:
        source = _source(incident, row, missing)
        was = blank | written.get(source or incident, {})
        refusal = ""
        if source not in ("", incident):
            refusal = f"the id {source!r} is typed over with {incident!r}; merge and split move reports"
        elif not incident or incident in claimed:
            refusal = f"the sheet has two rows for {incident!r}" if incident else "its row has no id"
        if refusal:
            yield _unread(refusal, number, incident_id=source, value=incident)
        claimed.add(source or incident)
        for name in (name for name in was if name not in units.values()):
            value = _value(was | row, name, units)
            if value != _value(was, name, units):
                action = UNREAD if refusal else "set" if value else "clear"
                yield Correction(action, source or incident, name, value, row=number, reason=refusal)
            elif (was | row).get(units.get(name, "")) != was.get(units.get(name, "")):
                yield _unread("a unit needs a number beside it", number, incident_id=incident, attribute=name)
    if deleted := sorted(written.keys() - claimed):
        shown = ", ".join(deleted[:3]) + ", ..." * (len(deleted) > 3)
        yield _unread(
            f"{counted(len(deleted), 'row')} deleted ({shown}), but an incident stays while its reports do"
        )


def _source(incident: str, row: Cells, missing: dict[str, Cells]) -> str:
    """The incident whose row this is: its own, unless its cells are clearly those of a row that is gone."""

    def agreed(other: str) -> int:
        return sum(bool(cell) and missing[other].get(name) == cell for name, cell in row.items())

    filled, own = sum(map(bool, row.values())), agreed(incident) if incident in missing else -1
    if 2 * own <= filled and missing:
        other = max(missing, key=agreed)
        is_alike = filled or not any(missing[other].values())  # a blank row is no other's but a blank one's
        if is_alike and agreed(other) > own and 2 * agreed(other) >= filled + (own >= 0):
            return other
    return incident if incident in missing else ""
