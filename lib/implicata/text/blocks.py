"""The one model of a document's structure, which every reader gives and every later stage takes."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import pandas as pd

HEADING, PARAGRAPH, ITEM, CELL, CODE, NOTE = "heading", "paragraph", "item", "cell", "code", "note"


class Block(NamedTuple):
    start: int
    end: int
    kind: str = PARAGRAPH
    marker: str = ""  # "3" for "3." or "Step 3:", "-" for a bullet; it lies outside start and end
    level: int = 0  # a heading's level, or an item's depth from 1
    header: str = ""  # of a cell's column, or a form's label


class Place(NamedTuple):
    """Where in its file the text from `start` on stands, up to the next place."""

    start: int
    line: int | None = None
    page: int | None = None
    cell: str = ""


TYPES = dict.fromkeys(("doc_id", "kind", "marker", "header", "cell"), "str")
TYPES |= dict.fromkeys(("block", "start", "end", "level"), "int64") | dict.fromkeys(("line", "page"), "Int64")


def typed_table(rows: Iterable[tuple], *columns: str) -> pd.DataFrame:
    return pd.DataFrame(list(rows), columns=columns).astype({name: TYPES[name] for name in columns})


def by_document(blocks: pd.DataFrame) -> dict[str, list[Block]]:
    found = defaultdict(list)
    for doc_id, *fields in zip(*(blocks[name].tolist() for name in ("doc_id", *Block._fields)), strict=True):
        found[doc_id].append(Block(*fields))
    return found


def located(places: pd.DataFrame, table: pd.DataFrame, column: str) -> pd.DataFrame:
    """For each row of `table`, the last row of `places` that starts at or before its offset."""
    offsets = table[column].fillna(-1).to_numpy("int64")
    wanted = pd.DataFrame({"doc_id": table["doc_id"].astype("str").array, "start": offsets})
    wanted = wanted.sort_values("start")
    found = pd.merge_asof(wanted, places.sort_values("start", kind="stable"), on="start", by="doc_id")
    found = found.set_axis(wanted.index).sort_index().set_axis(table.index)
    return found.drop(columns=["doc_id", "start"])
