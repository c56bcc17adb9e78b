"""Read a corrections file. In a copy of records.xlsx, each change becomes a correction or is named."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import pandas as pd

from implicata.base.errors import InputError
from implicata.schema.editing.corrections import STORED, UNREAD, Correction, Corrections, from_table
from implicata.schema.editing.overtyping import UNIT, overtyped, with_units
from implicata.schema.editing.own_columns import DIVIDER, without_own
from implicata.schema.editing.pins import pin_for
from implicata.schema.editing.review_answers import REVIEW, answers, cells_as_written, witnessed
from implicata.schema.values.quantities import QUANTITY
from implicata.text.readers import read_sheets_of, read_table
from implicata.text.readers.excel import uncomputed_formulas
from implicata.text.readers.header import key

# The hidden twins of sheets, which show what was typed over.
TWINS = {name: f"{name} as written" for name in ("records", "together", "attributes")}
# A sheet is known by its headers, since its tab may be renamed.
HEADERS = {
    "corrections": [*STORED, "applied", "reason"],
    "review": REVIEW,
    "attributes": ["attribute", "type", "incidents", "share", "several", "contexts", "examples"],
}
FEWEST_HEADERS = 4
TELLING = {"attribute", "correction", "pins"}  # the records may have any of the other headers


def read_corrections(path: Path | str) -> Corrections:
    """Read a table of corrections, or a copy of records.xlsx that has been reviewed or typed over."""
    if not path:
        return ()
    book = _Workbook(path)
    if book.twins or {"review", "attributes"} & set(book.roles.values()):
        return book.corrections()
    titles = {key(title) for sheet in book.sheets.values() for title in sheet}
    if "action" not in titles and key("incident_id") in titles:
        raise InputError(
            f"{path} has no column 'action', and nothing that tells which of its cells you changed. "
            "Type them into a whole copy of records.xlsx, or list them under action and value."
        )
    return from_table(read_table(path, ["action"], [*STORED, "format_version"]), path)


def _role(sheet: pd.DataFrame) -> str:
    found = set(map(key, sheet))
    shared = {role: len(found & set(map(key, titles))) for role, titles in HEADERS.items()}
    if shared[role := max(shared, key=shared.__getitem__)] >= FEWEST_HEADERS and found & TELLING:
        return role
    return "together" if "item" in sheet and sheet["item"].str.isdecimal().all() else "records"


class _Workbook:
    def __init__(self, path: Path | str) -> None:
        sheets = read_sheets_of(path, STORED)
        self.path, self.twins = (
            path,
            {role: sheets.pop(name) for role, name in TWINS.items() if name in sheets},
        )
        titles = list(self.twins.get("records", ()))
        self.own = titles[titles.index(DIVIDER) + 1 :] if DIVIDER in titles else []
        if self.own:
            del self.twins["records"][DIVIDER]
        self.roles, self.sheets = {name: _role(sheet) for name, sheet in sheets.items()}, sheets
        for name, sheet in sheets.items():
            ours = {key(title): title for title in HEADERS.get(self.roles[name], ())}
            sheet.columns = [ours.pop(key(title), title) for title in sheet]
        listed = [self.twins.get("attributes"), *(sheet for _, sheet in self._of("attributes"))]
        self.attributes = next((sheet for sheet in listed if sheet is not None), pd.DataFrame())
        described = self.attributes.reindex(columns=["attribute", "type", "pins"], fill_value="")
        self.types = dict(zip(described["attribute"], described["type"], strict=True))
        self.pins = " ".join(described["pins"])

    def corrections(self) -> Corrections:
        rows = [row for name, sheet in self._of("corrections") for row in from_table(sheet, self.path, name)]
        rows += [replace(row, pins=str(pin_for(row.attribute, self.pins) or "")) for row in self._changes()]
        formulas = uncomputed_formulas(Path(self.path))
        rows = [row for row in rows if row.action != "clear" or (row.sheet, row.row) not in formulas]
        reason = "it has a formula without a result; save the file in a spreadsheet, or type the value"
        rows += [Correction(UNREAD, row=number, sheet=name, reason=reason) for name, number in formulas]
        for _, review in self._of("review")[:1]:
            rows = witnessed(rows, review)
        return (*rows, *self._changes_to_results())

    def _changes(self) -> Iterator[Correction]:
        written = self.twins["records"] if "records" in self.twins else self._records_from_review()
        typed, ours = list(self._typed(written)), None if written is None else with_units(written, self.types)
        contrary = {(row.incident_id, row.attribute): row for row in typed if row.subject == "cell"}
        for row in (
            row for name, sheet in self._of("review") for row in answers(sheet, name, self.path, ours)
        ):
            other = contrary.get((row.incident_id, row.attribute))
            if other and row.subject == "cell" and (other.action, other.value) != (row.action, row.value):
                row = replace(row, action=UNREAD, reason=f"the same cell is typed over in {other.place}")
            yield row
        for row in typed:
            # The reader of .xls files sees no formats, and so no difference between 0.12 and 12%.
            is_fraction = self.types.get(row.attribute) == "percent" and row.value.lstrip("-").startswith(
                "0."
            )
            if is_fraction and Path(self.path).suffix.lower() == ".xls":
                row = replace(
                    row, action=UNREAD, reason="it may be a fraction or a percentage; save as .xlsx"
                )
            yield row

    def _changes_to_results(self) -> Iterator[Correction]:
        reason = "this sheet only shows results; make the change on the sheet of records"
        for role in ("together", "attributes"):
            for name, sheet in self._of(role) if role in self.twins else ():
                rows = set(self.twins[role].itertuples(index=False, name=None))
                known = {cell for row in rows for cell in row} | {""}
                whole = sheet.shape[1] == self.twins[role].shape[1]
                for number, *cells in sheet.itertuples(name=None):
                    if tuple(cells) not in rows if whole else not known.issuperset(cells):
                        yield Correction(
                            UNREAD, value=", ".join(cells[:4]), row=number, sheet=name, reason=reason
                        )

    def _of(self, role: str) -> list[tuple[str, pd.DataFrame]]:
        return [(name, sheet) for name, sheet in self.sheets.items() if self.roles[name] == role]

    def _typed(self, written: pd.DataFrame | None) -> Iterator[Correction]:
        """The changes to the records. Of several sheets that look like them, the likest holds them."""
        ids, listing = set(written["incident_id"]) if written is not None else set(), []
        for name, sheet in self._of("records"):
            has_ids = "incident_id" in sheet or any(
                cells.isin(ids).mean() > 0.5 for _, cells in sheet.items()
            )
            if (titles := len(self.types.keys() & set(sheet))) or has_ids:
                listing.append(((has_ids, name == "records", titles, sheet.size), name))
        listing.sort(key=lambda each: each[0], reverse=True)
        for at, ((has_ids, *_), name) in enumerate(listing):
            if written is None:
                reason = (
                    "its hidden copy is gone and the review is not whole, so nothing shows what you changed"
                )
            elif at:
                reason = f"only the sheet {listing[0][1]!r} is read for changes to the records"
            elif not has_ids:
                reason = "its column incident_id is gone, so none of its changes is read; put it back"
            else:
                now, changed = self.sheets[name], list[Correction]()
                if "records" not in self.twins:
                    now, changed = without_own(now, written, self.pins)
                for row in (*overtyped(now, written, self.types, self.own), *changed):
                    yield replace(row, sheet=name)
                continue
            yield Correction(UNREAD, row=1, sheet=name, reason=reason)

    def _records_from_review(self) -> pd.DataFrame | None:
        """The review lists every cell as it was written, unless rows have been taken out of it."""
        filled = pd.to_numeric(self.attributes.get("incidents", pd.Series()), "coerce").sum()
        for cells in (cells_as_written(review) for _, review in self._of("review")):
            if len(cells) == filled or not self.types:
                wide = cells.pivot(index="incident_id", columns="attribute", values="value").fillna("")
                wide = wide.reindex(columns=list(self.types) or None, fill_value="")
                headers = {title for _, sheet in self._of("records") for title in sheet}
                return pd.DataFrame(dict(_units_apart(wide, headers))).reset_index()
        return None


def _units_apart(records: pd.DataFrame, headers: set[str]) -> Iterator[tuple[str, pd.Series]]:
    for name, column in records.items():
        if f"{name}{UNIT}" in headers.difference(records):
            parts = column.str.extract(QUANTITY)
            yield str(name), parts["figure"].fillna(column)
            yield f"{name}{UNIT}", parts["unit"].fillna("")
        else:
            yield str(name), column
