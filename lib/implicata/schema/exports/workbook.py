"""records.xlsx: the records, and a sheet on which to review them."""

import io
from datetime import date, datetime
from pathlib import Path
from typing import Any

import pandas as pd
from xlsxwriter import Workbook

from implicata.base.files import replacing
from implicata.schema.attributes import NUMERIC
from implicata.schema.editing.corrections import stored_table
from implicata.schema.editing.own_columns import DIVIDER, own_marks
from implicata.schema.editing.review_answers import ANSWERS, REVIEW, WRITTEN
from implicata.schema.editing.typed_values import LONGEST
from implicata.schema.editing.workbook_edits import TWINS
from implicata.schema.exports.database import Database, Part

MOST_ROWS = 1_048_575  # Excel's limit, less the header
MOST_REVIEWED = 20_000
KEY = ["incident_id", "attribute"]
USUALLY_FILLED = 0.5
CUT = " … [cut here, since a cell holds no more; records.sqlite has the whole text]"
EVEN = 0.4  # the chance of a value at which a review teaches most
WIDEST, SENTENCE_WIDTH = 36, 90
FIRST_EXCEL_YEAR = 1901  # Excel has no dates before 1900, and miscounts that year
HIDDEN = [("attributes", "pins"), ("corrections", "pins"), ("review", WRITTEN)]
TEXT: dict[str, Any] = {"num_format": "@"}
HOW_TO_REVIEW = (
    "Choose confirm or clear, or type the right value under correction. "
    "Save a copy of this file, and run again with -p corrections COPY.xlsx"
)


def review_table(database: Database, reviewed: pd.DataFrame | None = None) -> pd.DataFrame:
    """Each best answer and doubtful blank beside its sentence and its other values.

    The columns take turns, each with the cell that it is least sure of: that is where a review teaches most.
    The cells that have been `reviewed` come last.
    """
    shares = database.records.notna().mean()
    best = pd.DataFrame()
    for part in database.parts:
        best = pd.concat([best, _reviewable(part, shares, reviewed)]).sort_values(["doubt", *KEY])
        best["turn"] = best.groupby(["done", "attribute"]).cumcount()
        best = best.sort_values(["done", "turn", "doubt"]).head(MOST_REVIEWED)
    best["sentence"] = best["sentence"].str.replace(r"\s+", " ", regex=True)
    table = database.with_sources(best[[*REVIEW, "doc_id", "page"]])
    return table if table["page"].notna().any() else table.drop(columns="page")


def _reviewable(part: Part, shares: pd.Series, reviewed: pd.DataFrame | None) -> pd.DataFrame:
    cells, others = part.cells, dict[tuple[str, ...], list[str]]()
    for incident, attribute, value in cells.loc[
        cells["rank"] > 1, ["incident_id", "attribute", "value"]
    ].to_numpy():
        others.setdefault((incident, attribute), []).append(value)
    best = cells[cells["rank"] == 1]
    listed = ["; ".join(others.get(cell, ())) for cell in best[KEY].itertuples(index=False, name=None)]
    best = best.assign(other_values=listed, doubt=abs(best["confidence"] - EVEN))
    # A blank that no model has judged is in doubt if its column is mostly filled.
    share = part.blanks["attribute"].map(shares).astype("float64")
    usual = (1 - share / 2).round(3).where(share >= USUALLY_FILLED)
    blanks = part.blanks.fillna({"confidence": usual}).dropna(subset="confidence")
    blanks = blanks.assign(other_values=blanks["value"], value="", reports=0)
    blanks = blanks.assign(doubt=abs(1 - blanks["confidence"] - EVEN))
    best = pd.concat([best, blanks]).drop_duplicates(KEY).assign(action="", correction="")
    done = best.set_index(KEY).index.isin([] if reviewed is None else reviewed.set_index(KEY).index)
    return best.assign(done=done)[~done | (best["value"] != "")]


def write_workbook(
    database: Database, path: Path | str, *, corrections: pd.DataFrame | None = None
) -> list[str]:
    """Write it, and give the names of the columns with cells that are too long for Excel, and so are cut.

    The `corrections` that were applied are listed too, so that a second review adds to the first.
    """
    now = {"incident_now": "incident_id", "attribute_now": "attribute"}
    reviewed = None if corrections is None else corrections[list(now)].rename(columns=now)
    own, pins = (
        database.own_columns,
        [database.pins.get(name, "") for name in database.attributes["attribute"]],
    )
    pins[:1] = [" ".join([pin, *own_marks(database.records, own)]) for pin in pins[:1]]
    sheets = {
        "records": _with_dates(database, database.typed(database.records)),
        "review": review_table(database, reviewed).assign(**{WRITTEN: lambda table: table["value"]}),
        "together": _with_dates(database, database.typed(database.items)),
        "attributes": database.attributes.round(2).assign(pins=pins),
    }
    if corrections is not None and len(corrections):
        sheets["corrections"] = stored_table(corrections.drop(columns=["row", "sheet"]))
    sheets |= {twin: sheets[name].copy() for name, twin in TWINS.items()}
    if own:
        sheets[TWINS["records"]].insert(sheets["records"].shape[1] - len(own), DIVIDER, "")
    # Unless a column is marked as text, a spreadsheet makes 7 of a typed 007.
    words = database.attributes.loc[~database.attributes["type"].isin([*NUMERIC, "date"]), "attribute"]
    looks = {
        "records": dict.fromkeys(["incident_id", *words, *own], TEXT),
        "review": {"sentence": {"text_wrap": True}}
        | {name: TEXT | {"bg_color": "#FFF8E6"} for name in ANSWERS},
    }
    content, cut = io.BytesIO(), set[str]()
    with Workbook(content, {"in_memory": True, "default_date_format": "yyyy-mm-dd"}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # so that equal runs give equal files
        for name, table in sheets.items():
            cut |= _write_sheet(book, name, table.head(MOST_ROWS), looks.get(name, {}))
    with replacing(path) as draft:
        draft.write_bytes(content.getvalue())
    return sorted(cut)


def _write_sheet(book: Any, name: str, table: pd.DataFrame, looks: dict[str, Any]) -> set[str]:
    sheet, cut = book.add_worksheet(name), set()
    header = book.add_format({"bold": True, "bg_color": "#E5E7EB", "bottom": 1})
    for at, (title, column) in enumerate(table.items()):
        cells = column.to_numpy(dtype=object, na_value=None).tolist()
        look = looks.get(str(title), {})
        width = min(max(len(str(cell)) for cell in [title, *cells[:200]]) + 4, WIDEST)
        sheet.set_column(
            at,
            at,
            SENTENCE_WIDTH if "text_wrap" in look else width,
            book.add_format(look | {"valign": "top"}),
            {"hidden": (name, title) in HIDDEN},
        )
        _write_text(sheet, 0, at, str(title), header)
        for row, cell in enumerate(cells, start=1):
            if isinstance(cell, str):
                if (
                    len(cell) > LONGEST // 2
                    and len(units := cell.encode("utf-16-le", "replace")) > 2 * LONGEST
                ):
                    cell = units[: 2 * (LONGEST - len(CUT))].decode("utf-16-le", "ignore") + CUT
                    cut.add(str(title))
                _write_text(sheet, row, at, cell)
            elif cell is not None:
                sheet.write(row, at, cell)
    sheet.freeze_panes(1, 0 if name == "review" else 1)
    sheet.autofilter(0, 0, len(table), table.shape[1] - 1)
    sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
    if name == "review" and len(table):
        menu = {"validate": "list", "source": ["confirm", "clear", "set"], "input_message": HOW_TO_REVIEW}
        sheet.data_validation(1, 0, len(table), 0, menu)
        ours = REVIEW.index("value")  # what is typed from here on would not be applied
        refusal = {"validate": "custom", "value": "=FALSE", "error_message": HOW_TO_REVIEW}
        sheet.data_validation(1, ours, len(table), len(REVIEW) - 1, refusal)
    if name in TWINS.values():
        sheet.hide()
    return cut


def _write_text(sheet: Any, row: int, column: int, text: str, *look: Any) -> None:
    """Write text as text: `write` would make formulas and links of some."""
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter takes this for its own markup
        sheet.write_rich_string(row, column, text[0], text[1], text[2:], *look)
    elif text:
        sheet.write_string(row, column, text, *look)


def _with_dates(database: Database, table: pd.DataFrame) -> pd.DataFrame:
    """Complete dates become Excel's own. "Friday" and "2009-02" stay as they were stated."""
    dated = database.attributes.loc[database.attributes["type"] == "date", "attribute"]
    for name in table.columns.intersection(dated.tolist()):
        table[name] = pd.Series([_as_date(cell) for cell in table[name]], index=table.index, dtype=object)
    return table


def _as_date(cell: Any) -> Any:
    try:
        day = date.fromisoformat(cell)
    except TypeError, ValueError:
        return cell
    return day if day.year >= FIRST_EXCEL_YEAR else cell
