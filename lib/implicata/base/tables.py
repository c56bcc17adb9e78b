"""CSV files in which text stays text when a spreadsheet opens them."""

import re
from pathlib import Path

import pandas as pd

from implicata.base.files import replacing

# Apostrophes that already stand before a formula are matched too, which makes the escape reversible.
FORMULA = r"'*(?:[\t\r]|[ \n]*[=+\-@])"
NEGATIVE_NUMBER = r"-[0-9]+(?:\.[0-9]+)?"
_ESCAPED = re.compile(f"'{FORMULA}")


def as_text(cells: pd.Series) -> pd.Series:
    """Put an apostrophe before each cell that a spreadsheet would run as a formula."""
    if pd.api.types.is_numeric_dtype(cells):
        return cells
    text = cells.astype("str")
    return text.mask(text.str.match(FORMULA) & ~text.str.fullmatch(NEGATIVE_NUMBER), "'" + text)


def from_text(cell: str) -> str:
    """Undo `as_text` for one cell."""
    return cell[1:] if _ESCAPED.match(cell) else cell


def write_csv(table: pd.DataFrame, path: Path | str) -> None:
    """Write a table without its index, as UTF-8 with the same bytes on every platform."""
    safe = pd.DataFrame({at: as_text(table.iloc[:, at]) for at in range(table.shape[1])})
    header = as_text(pd.Series(table.columns, dtype="str")).tolist()
    with replacing(path) as draft:
        # With "\r\n" the csv module quotes a cell that holds either character, as RFC 4180 asks.
        safe.to_csv(draft, index=False, header=header, lineterminator="\r\n", encoding="utf-8")
