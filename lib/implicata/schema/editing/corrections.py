"""A correction: the user's last word on a cell, an attribute or an incident, and what became of it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import pandas as pd

from implicata.base.errors import InputError
from implicata.base.tables import write_csv

FORMAT_VERSION = 2
COLUMNS = ["action", "incident_id", "attribute", "value", "doc_id"]
STORED = [*COLUMNS, "pins", "wordings"]
LINES_SHOWN = 5
BY_USER = {"set": "set", "confirm": "confirmed"}  # the status that each action gives a value
UNREAD = "edit"  # the action of a change to a workbook that no correction can express
# The columns that each action needs, by what it acts on.
NEEDS = {
    ("cell", "set"): ("incident_id", "attribute", "value"),
    ("cell", "clear"): ("incident_id", "attribute"),
    ("cell", "confirm"): ("incident_id", "attribute"),
    ("attribute", "rename"): ("attribute", "value"),
    ("attribute", "merge"): ("attribute", "value"),
    ("attribute", "drop"): ("attribute",),
    ("attribute", "add"): ("attribute",),
    ("attribute", "exclude"): ("attribute", "wordings"),
    ("attribute", "split"): ("attribute", "value", "wordings"),
    ("incident", "merge"): ("incident_id", "value"),
    ("incident", "split"): ("doc_id",),
}


class Refusal(Exception):
    """Why a correction is passed over."""


@dataclass(frozen=True)
class Correction:
    """`value` is the cell's value, an attribute's new name, or what to merge or move into.

    `pins` describe the columns that it names. The fields from `reason` on are found by the run.
    """

    action: str
    incident_id: str = ""
    attribute: str = ""
    value: str = ""
    doc_id: str = ""
    pins: str = ""
    wordings: str = ""  # joined by " | "
    row: int = 0
    sheet: str = ""
    witness: tuple[str, str] | None = None  # a report on its incident, and a sentence of that report
    reason: str = ""  # why it is not applied
    incident_now: str = ""
    attribute_now: str = ""
    # If its incident or its column was later merged with another: the reports that the incident had, and
    # the values that the other columns brought.
    own_reports: frozenset[str] | None = None
    others_values: frozenset[str] | None = None

    @property
    def subject(self) -> str:
        """What is corrected: a "cell", an "attribute" or an "incident"."""
        if self.action == "merge":
            return "attribute" if self.attribute else "incident"
        if self.action == "split":
            return "attribute" if (self.attribute or self.wordings) and not self.doc_id else "incident"
        return next((subject for subject, action in NEEDS if action == self.action), "")

    @property
    def columns(self) -> list[str]:
        """The attributes that it cites."""
        if self.subject not in ("cell", "attribute"):
            return []
        return [self.attribute, self.value] if self.action == "merge" else [self.attribute]

    @property
    def new_name(self) -> str:
        """The name that it gives an attribute, if any."""
        return self.value if self.subject == "attribute" and self.action in ("rename", "split") else ""

    @property
    def stored(self) -> list[str]:
        return [getattr(self, name) for name in STORED]

    @property
    def place(self) -> str:
        return f"row {self.row}" + (f" of the sheet {self.sheet!r}" if self.sheet else "")

    def refused(self, reason: object) -> Self:
        return replace(self, reason=self.reason or str(reason), incident_now="", attribute_now="")

    def fault(self) -> str:
        """What is wrong with the way that this correction is written, or ""."""
        if not self.subject:
            actions = ", ".join(dict.fromkeys(action for _, action in NEEDS))
            return f"the action {self.action!r} is none of {actions}"
        if self.subject == "attribute" and self.incident_id:
            return f"{self.action} acts on a whole attribute: leave incident_id empty, or clear one cell"
        lacking = [name for name in NEEDS[self.subject, self.action] if not getattr(self, name)]
        return f"{self.action} needs {' and '.join(lacking)}" if lacking else ""


Corrections = tuple[Correction, ...]


def from_table(table: pd.DataFrame, path: Path | str, sheet: str = "") -> Corrections:
    """One correction a row. A malformed row stops the run, since no later run could apply it either."""
    if (
        "format_version" in table
        and (pd.to_numeric(table["format_version"], "coerce") > FORMAT_VERSION).any()
    ):
        raise InputError(f"{path} has a format_version above {FORMAT_VERSION}: upgrade implicata to read it")
    corrections = []
    for number, action, *cells in table.reindex(columns=STORED, fill_value="").itertuples(name=None):
        made = replace(Correction(action.lower(), *cells), row=number, sheet=sheet)
        if any(replace(made, pins="").stored):
            if fault := made.fault():
                raise InputError(f"R{made.place[1:]} of the corrections file {path}: {fault}")
            corrections.append(made)
    return tuple(corrections)


def stored_table(table: pd.DataFrame) -> pd.DataFrame:
    """Of a table of corrections, what is kept for later runs."""
    return table[table["action"] != UNREAD].assign(format_version=FORMAT_VERSION)


def write_corrections(corrections: Iterable[Correction], path: Path | str) -> None:
    write_csv(stored_table(pd.DataFrame([c.stored for c in corrections], columns=STORED, dtype="str")), path)


def outcomes(corrections: Sequence[Correction]) -> pd.DataFrame:
    """Each correction with its `row`, whether it was `applied`, and either where or the `reason` why not."""
    names = ["row", *COLUMNS, "reason", "incident_now", "attribute_now", "sheet", "pins", "wordings"]
    table = pd.DataFrame({name: [getattr(c, name) for c in corrections] for name in names}, dtype="str")
    table.insert(names.index("reason"), "applied", table["reason"] == "")
    return table.astype({"row": "int64"})


def outcome_lines(corrections: Sequence[Correction]) -> list[str]:
    """For the terminal: how many were applied, the first few that were not, and columns with new names."""
    if not corrections:
        return []
    stale = [correction for correction in corrections if correction.reason]
    more = " The report lists the others." if len(stale) > LINES_SHOWN else ""
    edited = {c.attribute for c in corrections if c.subject == "attribute"}
    moved = {c.attribute: c.attribute_now for c in corrections if c.attribute_now not in ("", c.attribute)}
    return [
        f"Corrections applied: {len(corrections) - len(stale):,} of {len(corrections):,}.{more}",
        *(
            f"The correction in {c.place} ({c.action}) does not apply: {c.reason}"
            for c in stale[:LINES_SHOWN]
        ),
        *(f"The column {old!r} is now {new!r}." for old, new in moved.items() if old not in edited),
    ]
