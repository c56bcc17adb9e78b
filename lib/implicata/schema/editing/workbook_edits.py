"""Read a corrections file. In a copy of records.xlsx, each change becomes a correction or is named."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import pandas as pd

from implicata.base.errors import InputError
from implicata.schema.editing.corrections import STORED, UNREAD, Correction, Corrections, from_table
from implicata.schema.editing.overtyping import UNIT, overtyped, with_units
from implicata.schema.editing.pins import pin_for
from implicata.text.readers import read_sheets_of, read_table
from implicata.text.readers.header import key

AS_WRITTEN = " as written"  # ends the name of a sheet's hidden twin, which shows what was typed over
ANSWERS = ["action", "correction"]
REVIEW = [*ANSWERS, "confidence", "incident_id", "attribute", "value", "sentence", "other_values", "reports"]
# A sheet is known by its columns, since its tab may be renamed: it has one of these sets.
SIGNS = {
    "review": [{"action", "correction"}, {"sentence", "other_values"}],
    "corrections": [{"action", "attribute"}, {"action", "value"}, {"action", "doc_id"}],
    "attributes": [{"attribute", "several"}, {"contexts", "examples", "share"}],
    "together": [{"incident_id", "item"}],
}


def read_corrections(path: Path | str) -> Corrections:
    """Read a table of corrections, or a copy of records.xlsx that has been reviewed or typed over."""
    if not path:
        return ()
    sheets = read_sheets_of(path, STORED)
    twins = {name.removesuffix(AS_WRITTEN): sheets.pop(name) for name in list(sheets) if AS_WRITTEN in name}
    roles = {name: _role(name, sheet) for name, sheet in sheets.items()}
    if twins or {"review", "attributes"} & set(roles.values()):
        return tuple(_Workbook(path, sheets, roles, twins).corrections())
    if "corrections" not in roles.values() and any("incident_id" in sheet for sheet in sheets.values()):
        raise InputError(
            f"{path} has no column 'action', and nothing that tells which of its cells you changed. "
            "Type them into a whole copy of records.xlsx, or list them under action and value."
        )
    return from_table(read_table(path, ["action"], [*STORED, "format_version"]), path)


def _role(name: str, sheet: pd.DataFrame) -> str:
    has = set(map(key, sheet))
    fitting = (role for role, signs in SIGNS.items() if any(set(map(key, sign)) <= has for sign in signs))
    return "records" if name == "records" else next(fitting, "records")


class _Workbook:
    def __init__(
        self,
        path: Path | str,
        sheets: dict[str, pd.DataFrame],
        roles: dict[str, str],
        twins: dict[str, pd.DataFrame],
    ) -> None:
        self.path, self.roles, self.twins = path, roles, twins
        self.sheets = {
            name: _with_headers(sheet, REVIEW if roles[name] == "review" else STORED)
            if roles[name] in ("review", "corrections")
            else sheet
            for name, sheet in sheets.items()
        }
        listed = [twins.get("attributes"), *(sheet for _, sheet in self._of("attributes"))]
        self.attributes = next((sheet for sheet in listed if sheet is not None), pd.DataFrame())
        self.names = list(self.attributes.get("attribute", ()))
        self.pins = " ".join(self.attributes.get("pins", ()))

    def corrections(self) -> Iterator[Correction]:
        for name, sheet in self._of("corrections"):  # those that the workbook was made with
            yield from from_table(sheet, self.path, name)
        written = self.twins["records"] if "records" in self.twins else self._records_from_review()
        typed = list(self._typed(written))
        contrary = {(row.incident_id, row.attribute): row for row in typed if row.subject == "cell"}
        for row in self._answers(written):
            other = contrary.get((row.incident_id, row.attribute))
            if other and row.subject == "cell" and (other.action, other.value) != (row.action, row.value):
                row = replace(row, action=UNREAD, reason=f"the same cell is typed over in {other.place}")
            yield self._pinned(row)
        yield from map(self._pinned, typed)
        for role in ("together", "attributes"):
            for name, sheet in self._of(role) if role in self.twins else ():
                rows = set(self.twins[role].itertuples(index=False, name=None))
                known = {cell for row in rows for cell in row} | {""}
                whole = sheet.shape[1] == self.twins[role].shape[1]
                for number, *cells in sheet.itertuples(name=None):
                    if tuple(cells) not in rows if whole else not known.issuperset(cells):
                        reason = "this sheet only shows results; make the change on the sheet of records"
                        yield Correction(
                            UNREAD, value=", ".join(cells[:4]), row=number, sheet=name, reason=reason
                        )

    def _of(self, role: str) -> list[tuple[str, pd.DataFrame]]:
        return [(name, sheet) for name, sheet in self.sheets.items() if self.roles[name] == role]

    def _pinned(self, row: Correction) -> Correction:
        return replace(row, pins=str(pin_for(row.attribute, self.pins) or ""))

    def _typed(self, written: pd.DataFrame | None) -> Iterator[Correction]:
        """The changes to the records. Of several sheets that list the incidents, the likest holds them."""
        ids = set(written["incident_id"]) if written is not None else set()
        listing = [
            (name, sheet)
            for name, sheet in self._of("records")
            if "incident_id" in sheet or any(column.isin(ids).mean() > 0.5 for _, column in sheet.items())
        ]
        listing.sort(
            key=lambda each: (each[0] != "records", -len(set(each[1]) & set(self.names)), -each[1].size)
        )
        for at, (name, sheet) in enumerate(listing):
            if written is None:
                reason = (
                    "its hidden copy is gone and the review is not whole, so nothing shows what you changed"
                )
            elif at:
                reason = f"only the sheet {listing[0][0]!r} is read for changes to the records"
            else:
                yield from (replace(row, sheet=name) for row in overtyped(sheet, written, self.names))
                continue
            yield Correction(UNREAD, row=1, sheet=name, reason=reason)

    def _answers(self, written: pd.DataFrame | None) -> Iterator[Correction]:
        """The rows of the review, whose `value` is ours and whose `correction` is the user's."""
        ours = with_units(written, self.names) if written is not None else None
        for name, sheet in self._of("review"):
            review = sheet.reindex(columns=REVIEW, fill_value="")
            actions, typed = review["action"].str.lower(), review["correction"] != ""
            actions = actions.mask(typed & actions.isin(["", "confirm"]), "set")
            values = review["correction"].mask(actions == "confirm", review["value"])
            yield from from_table(review.assign(action=actions, value=values)[actions != ""], self.path, name)
            cited = ["incident_id", "attribute", "value"]
            for number, incident, attribute, value in review.loc[actions == "", cited].itertuples(name=None):
                if ours is not None and set(cited) <= set(sheet) and ours.get((incident, attribute)) != value:
                    reason = "its incident, attribute or value is typed over; type the value under correction"
                    yield Correction(
                        UNREAD, incident, attribute, value, row=number, sheet=name, reason=reason
                    )

    def _records_from_review(self) -> pd.DataFrame | None:
        """The review lists every cell as it was written, unless rows have been taken out of it."""
        filled = pd.to_numeric(self.attributes.get("incidents", pd.Series()), "coerce").sum()
        for _, review in self._of("review"):
            cells = review.reindex(columns=REVIEW, fill_value="").drop_duplicates(
                ["incident_id", "attribute"]
            )
            if len(cells) == filled or not self.names:
                wide = cells.pivot(index="incident_id", columns="attribute", values="value").fillna("")
                wide = wide.reindex(columns=self.names or None, fill_value="")
                headers = {title for _, sheet in self._of("records") for title in sheet}
                return pd.DataFrame(dict(_units_apart(wide, headers))).reset_index()
        return None


def _units_apart(records: pd.DataFrame, headers: set[str]) -> Iterator[tuple[str, pd.Series]]:
    for name, column in records.items():
        if f"{name}{UNIT}" in headers.difference(records):
            parts = column.str.partition(" ")
            yield from ((str(name), parts[0]), (f"{name}{UNIT}", parts[2]))
        else:
            yield str(name), column


def _with_headers(sheet: pd.DataFrame, ours: Iterable[str]) -> pd.DataFrame:
    """Our headers however they are spelt, and in the review even if they are typed over."""
    by_key = {key(name): name for name in ours}
    sheet = sheet.rename(columns=lambda title: by_key.get(key(title), title))
    if ours is not REVIEW:
        return sheet
    lost = {title: name for title, name in zip(sheet, REVIEW, strict=False) if name not in sheet}
    return sheet.rename(columns={title: name for title, name in lost.items() if title not in REVIEW})
