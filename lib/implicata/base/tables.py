"""CSV files in which text stays text when a spreadsheet opens them."""

import csv
import io
import re
from collections.abc import Iterable
from pathlib import Path

import pandas as pd
import pyarrow as pa
from pyarrow import csv as arrow_csv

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


def write_csv(table: pd.DataFrame | Iterable[pd.DataFrame], path: Path | str) -> None:
    """Write a table, or its parts, without the index, as UTF-8 with the same bytes on every platform."""
    with replacing(path) as draft, draft.open("wb") as file:
        for part in [table] if isinstance(table, pd.DataFrame) else table:
            if not file.tell():
                header = io.StringIO()
                csv.writer(header).writerow(as_text(pd.Series(part.columns, dtype="str")))
                file.write(header.getvalue().removesuffix("\r\n").encode() + b"\n")
            columns = {str(at): _column(part.iloc[:, at]) for at in range(part.shape[1])}
            arrow_csv.write_csv(pa.table(columns), file, arrow_csv.WriteOptions(include_header=False))


def _column(cells: pd.Series) -> pa.Array:
    if isinstance(cells.dtype, pd.CategoricalDtype):  # escape each distinct value once
        codes = cells.cat.codes.to_numpy()
        return _column(cells.cat.categories.to_series()).take(pa.array(codes, mask=codes < 0))
    return pa.array(as_text(cells), from_pandas=True)
