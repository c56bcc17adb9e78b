"""A table's rows as documents: which column is the text, which the id, and which the incident."""

import re
import unicodedata
from statistics import fmean
from typing import NamedTuple

from implicata.base.errors import InputError
from implicata.text.blocks import Place
from implicata.text.readers.cells import unwrap
from implicata.text.readers.header import Table, key, unused
from implicata.text.readers.procedures import joined
from implicata.text.readers.reading import Document, Reading, Unreadable, numbered, ranges
from implicata.text.readers.records import STEPS
from implicata.text.readers.tables import find_column, listed

ID_NAMES = ("doc_id", "document_id", "id")
OWN_COLUMNS = ("doc_id", "text", "file", "folder", "incident_id")
SAMPLE = 500  # cells of a column
FEWEST_WORDS = 5  # on average, in a column of texts
PASSAGE_WORDS = 15  # more than a headline has
RIVAL_SHARE = 0.4  # of the words of the wordiest column
ERROR = re.compile(r"#(?:N/A|(?:REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC|FIELD)!|NAME\?|GETTING_DATA)|Err:5\d\d")
HIDDEN = "hidden in the spreadsheet; show it to have it read"
ACTIONS = {"", "set", "clear", "confirm", "rename", "merge", "drop", "split", "exclude", "add"}


class Choice(NamedTuple):
    """The columns that the user named; "" to find one."""

    text: str = ""
    doc_id: str = ""
    incident: str = ""
    procedures: bool = False  # whether rows that are one step each are joined

    @property
    def names(self) -> list[str]:
        return [name for name in (*self[:3], "text", "incident_id", *ID_NAMES) if name]


def read_rows(tables: list[Table], choice: Choice, *, name: str, stem: str) -> Reading:
    """The documents of a file's tables. Of a workbook's sheets, those most like a table of texts are read."""
    if any(_holds_corrections(table, choice) for table in tables):
        raise Unreadable("it holds corrections, not texts; -p corrections FILE applies them")
    if not any(table.rows for table in tables):
        raise Unreadable("empty: it has no rows below a header")
    ranks = [_rank(table, choice) for table in tables]
    reading = Reading()
    for table, rank in zip(tables, ranks, strict=True):
        sheet = f"sheet {table.sheet}" if len(tables) > 1 else ""
        reading.skipped += table.skipped
        if table.is_hidden:
            reading.skipped.append((sheet, HIDDEN))
        elif rank < max(ranks):
            reading.skipped.append((sheet, "another sheet holds the texts; head a column 'text' to add it"))
        else:
            prefix = f"{stem}-{table.sheet}" if ranks.count(rank) > 1 else stem
            reading.documents += _documents(table, choice, name=name, stem=prefix, sheet=sheet)
            if hidden := [row for row in table.rows if row in table.hidden]:
                reading.skipped.append((", ".join(filter(None, [sheet, ranges("row", hidden)])), HIDDEN))
    return reading


def clean_id(cell: str) -> str:
    return unicodedata.normalize("NFC", cell.strip())


def _id(cell: str) -> str:
    """A look-up that failed names nothing."""
    return "" if ERROR.fullmatch(cell.strip()) else clean_id(cell)


def _holds_corrections(table: Table, choice: Choice) -> bool:
    """A log of incidents may have columns of these names too, but it has texts, and other actions."""
    action = find_column(table, "action")
    if not action or find_column(table, choice.text or "text"):
        return False
    known = [cell.strip().lower() in ACTIONS for cell in table.columns[action]]
    cites = find_column(table, "attribute") or (
        any(table.columns[action]) and find_column(table, "value", "doc_id")
    )
    return bool(cites) and 2 * sum(known) >= len(known)


def _rank(table: Table, choice: Choice) -> tuple[bool, ...]:
    named = bool(find_column(table, choice.text or "text"))
    return (
        not table.is_hidden,
        bool(table.rows),
        named,
        named or bool(_prose(table)),
        named or len(table.columns) > 1,
    )


def _documents(table: Table, choice: Choice, *, name: str, stem: str, sheet: str) -> list[Document]:
    text = _text_column(table, choice, name)
    doc_id = _column(table, choice.doc_id, ID_NAMES, "id_column", name)
    incident = _column(table, choice.incident, ("incident_id",), "incident_column", name)
    others = {"incident_id": list(map(_id, table.columns[incident]))} if incident else {}
    own = set(map(key, OWN_COLUMNS))
    for column, cells in table.columns.items():
        if column not in (text, doc_id, incident):
            clashes = key(column) in own or not column
            others[unused(f"input_{column}", {*table.columns, *others}) if clashes else column] = cells
    count = len(table.rows)
    ids = list(map(_id, table.columns[doc_id])) if doc_id else [""] * count
    documents = [
        Document(
            ids[at] or stem,
            "" if ERROR.fullmatch(table.columns[text][at]) else table.columns[text][at],
            ", ".join(filter(None, [sheet, f"{table.unit} {row}"])),
            {column: cells[at] for column, cells in others.items()},
            origins=[_origin(table, row, text)],
            position="" if ids[at] else numbered(stem, at + 1, count),
            given={column: cells[at] for column, cells in table.columns.items() if column != text},
        )
        for at, row in enumerate(table.rows)
    ]
    documents = [each for each, row in zip(documents, table.rows, strict=True) if row not in table.hidden]
    for document in () if table.is_verbatim else documents:
        unwrap(document)
    if choice.procedures and documents:
        return joined(documents, doc_id=doc_id, is_chosen=bool(choice.doc_id), stem=stem)
    return documents


def _origin(table: Table, row: int, column: str) -> Place:
    if table.letters:
        return Place(0, cell=f"{table.sheet}!" * bool(table.sheet) + f"{table.letters[column]}{row}")
    return Place(0, line=row) if table.unit == "line" else Place(0, cell=f"{table.unit} {row}")


def _column(table: Table, given: str, usual: tuple[str, ...], parameter: str, name: str) -> str:
    found = find_column(table, given) if given else find_column(table, *usual)
    if given and not found:
        raise InputError(
            f"{name} has no column {given!r}. Set {parameter} to one of {listed(table.columns)}."
        )
    return found


def _text_column(table: Table, choice: Choice, name: str) -> str:
    found = find_column(table, choice.text or "text")
    shown = (
        [column for column in _prose(table) if column not in table.hidden]
        if found in table.hidden or not found
        else []
    )
    if found and (choice.text or not shown):
        if choice.text or f"{found}_2" not in table.columns:
            return found
        candidates = [found, f"{found}_2"]  # the header has the name twice
    elif choice.text:
        raise Unreadable(f"no column {choice.text!r}; set text_column to one of {listed(table.columns)}")
    else:
        taken = {find_column(table, each) for each in choice.names}
        candidates = [column for column in shown or _prose(table) if column not in taken]
        steps = [
            column for column in table.columns if STEPS.fullmatch(key(column)) and column in _prose(table)
        ]
        candidates = steps if choice.procedures and len(candidates) != 1 and len(steps) == 1 else candidates
    if not candidates:
        raise Unreadable(f"no column of texts; set text_column to one of {listed(table.columns)}")
    if len(candidates) > 1:
        raise InputError(
            f"{name} has several columns that could be the text: {listed(candidates)}. "
            "Choose one with -p text_column NAME."
        )
    return candidates[0]


def _prose(table: Table) -> list[str]:
    """The columns that hold passages or sentences, as against names, links and headlines."""
    words, stopped = {}, []
    for name, column in table.columns.items():
        cells = [cell.strip() for cell in column if cell.strip()]
        if cells := cells[:: len(cells) // SAMPLE + 1]:
            words[name] = fmean(len(cell.split()) for cell in cells)
            if words[name] > 1 and fmean(cell.endswith(".") for cell in cells) > 0.5:
                stopped.append(name)
    enough = min(PASSAGE_WORDS, RIVAL_SHARE * max(words.values(), default=0))
    long = [name for name, mean in words.items() if mean >= FEWEST_WORDS]
    return [name for name in long if words[name] >= enough or name in stopped] or stopped
