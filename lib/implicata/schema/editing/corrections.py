"""The corrections file: the user's last word on cells, attributes and incidents, one row each."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path

import pandas as pd

from implicata.base.errors import InputError
from implicata.base.tables import write_csv
from implicata.schema.editing.review import overtyped, review_answers
from implicata.text.readers import read_sheets_of, read_table

COLUMNS = ["action", "incident_id", "attribute", "value", "doc_id"]
FAULTS_NAMED = 5
BY_USER = {"set": "set", "confirm": "confirmed"}  # the status that each action gives a value
# The columns that each action needs, by what it acts on.
NEEDS = {
    ("cell", "set"): ("incident_id", "attribute", "value"),
    ("cell", "clear"): ("incident_id", "attribute"),
    ("cell", "confirm"): ("incident_id", "attribute"),
    ("attribute", "rename"): ("attribute", "value"),
    ("attribute", "merge"): ("attribute", "value"),
    ("attribute", "drop"): ("attribute",),
    ("incident", "merge"): ("incident_id", "value"),
    ("incident", "split"): ("doc_id",),
}


@dataclass(frozen=True)
class Correction:
    """`value` is the cell's value, the attribute's new name, or what to merge or move into."""

    action: str
    incident_id: str = ""
    attribute: str = ""
    value: str = ""
    doc_id: str = ""
    row: int = 0

    @property
    def subject(self) -> str:
        """What is corrected: a "cell", an "attribute" or an "incident"."""
        if self.action == "merge":
            return "attribute" if self.attribute else "incident"
        return next((subject for subject, action in NEEDS if action == self.action), "")

    def fault(self) -> str:
        """What is wrong with the way that this correction is written, or ""."""
        if not self.subject:
            actions = ", ".join(dict.fromkeys(action for _, action in NEEDS))
            return f"the action {self.action!r} is none of {actions}"
        if self.subject == "attribute" and self.incident_id:
            return f"{self.action} acts on a whole attribute: leave incident_id empty, or clear one cell"
        lacking = [name for name in NEEDS[self.subject, self.action] if not getattr(self, name)]
        return f"{self.action} needs {' and '.join(lacking)}" if lacking else ""


Faults = dict[Correction, str]  # why each was passed over


def about(subject: str, corrections: Iterable[Correction]) -> tuple[Correction, ...]:
    return tuple(correction for correction in corrections if correction.subject == subject)


def read_corrections(path: Path | str) -> tuple[Correction, ...]:
    """Read a table of corrections, or a copy of records.xlsx that has been reviewed or typed over."""
    if not path:
        return ()
    table = read_table(path, ["action"], [*COLUMNS[1:], "correction"])
    if "correction" not in table:
        return _checked(table, path)
    # The workbook also lists the corrections that it was made with.
    sheets = read_sheets_of(path, COLUMNS)
    parts = (sheets.get("corrections", table[:0]), review_answers(table), overtyped(sheets))
    return tuple(correction for part in parts for correction in _checked(part, path))


def _checked(table: pd.DataFrame, path: Path | str) -> tuple[Correction, ...]:
    corrections = []
    rows = table.reindex(columns=COLUMNS, fill_value="").itertuples(name=None)
    for number, action, incident_id, attribute, value, doc_id in rows:
        if action or incident_id or attribute or value or doc_id:
            corrections.append(Correction(action.lower(), incident_id, attribute, value, doc_id, number))
            if fault := corrections[-1].fault():
                raise InputError(f"Row {number} of the corrections file {path}: {fault}")
    return tuple(corrections)


def corrections_table(corrections: Sequence[Correction]) -> pd.DataFrame:
    return pd.DataFrame([astuple(c)[: len(COLUMNS)] for c in corrections], columns=COLUMNS, dtype="str")


def write_corrections(corrections: Sequence[Correction], path: Path | str) -> None:
    write_csv(corrections_table(corrections), path)


def outcomes(corrections: Sequence[Correction], faults: Faults) -> pd.DataFrame:
    """Each correction with its `row` in the file, whether it was `applied`, and if not the `reason`."""
    rows = pd.Series([correction.row for correction in corrections], dtype="int64")
    reason = pd.Series([faults.get(correction, "") for correction in corrections], dtype="str")
    table = corrections_table(corrections).assign(applied=reason == "", reason=reason)
    table.insert(0, "row", rows)
    return table


def outcome_lines(table: pd.DataFrame) -> list[str]:
    """For the terminal: how many corrections were applied, and the first few that were not."""
    if table.empty:
        return []
    stale = table[~table["applied"]].head(FAULTS_NAMED)
    more = " The report lists the others." if (~table["applied"]).sum() > FAULTS_NAMED else ""
    return [f"Corrections applied: {table['applied'].sum():,} of {len(table):,}.{more}"] + [
        f"The correction in row {row} ({action}) does not apply: {reason}"
        for row, action, reason in zip(stale["row"], stale["action"], stale["reason"], strict=True)
    ]
