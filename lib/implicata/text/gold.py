"""Gold labels, which sit beside the documents and are read for evaluation and refitting."""

import hashlib
import re
from collections import Counter
from pathlib import Path

import pandas as pd

from implicata.base.errors import InputError
from implicata.base.tables import write_csv
from implicata.text.corpus import Corpus
from implicata.text.readers import read_table
from implicata.text.readers.header import key
from implicata.text.readers.rows import clean_id
from implicata.text.readers.tables import listed

FORMAT_VERSION = 2
ROLES = ("cause", "effect")
LINK_COLUMNS = ["doc_id", "kind", *ROLES, "cause_start", "cause_end", "effect_start", "effect_end"]
COLUMNS = {
    "events": ["doc_id", "start", "end"],
    "relations": LINK_COLUMNS,
    "rejected": LINK_COLUMNS,  # and with the kind "event", in the cause's columns, words that are no actions
    "records": ["incident_id", "column", "answers", "stated"],
}
REQUIRED = {"events": ["start", "end"], "records": ["incident_id", "column", "answers"]}
KINDS = {key(kind): kind for kind in ("event-event", "event-state", "state-event")}
STATED = dict.fromkeys(["1", "1.0", "true", "yes", ""], 1) | dict.fromkeys(["0", "0.0", "false", "no"], 0)
# As a spreadsheet may show a whole number: 1234, 1234.0, 1,234 or 1.234.
WHOLE = re.compile(r"([0-9]{1,3}(?:[,. \u00a0\u202f'][0-9]{3}){1,2}|[0-9]{1,9})(?:[.,]0{1,2})?")
FEWEST_TO_JUDGE = 10
HASH = "text_hash"


class _Fault(Exception):
    """What is wrong with the labels, to be told after the file's name."""


class Citations:
    """The document that the events, relations and rejected mean by each pair of `doc_id` and `text_hash`.

    Offsets fit one text only. A hash finds that text under any id. Rows without one are `stale`, in all
    three files, once the words of a link are not at its offsets.
    """

    def __init__(self, corpus: Corpus) -> None:
        texts = dict(zip(corpus.documents["doc_id"].tolist(), corpus.documents["text"].tolist(), strict=True))
        hashes = {doc_id: text_hash(text) for doc_id, text in texts.items()} if corpus.gold_files else {}
        by_hash = {value: doc_id for doc_id, value in hashes.items()}
        columns = ["doc_id", HASH, *(role + part for role in ROLES for part in ("", "_start", "_end"))]
        files = [path for name, path in corpus.gold_files.items() if name != "records"]
        tables = [read_table(path, [], columns).reindex(columns=columns, fill_value="") for path in files]
        rows = [row for table in tables for row in table.to_numpy().tolist()]
        cells = pd.Series(list({row[0] for row in rows}), dtype="str")
        spelt = dict(zip(cells, _ids(cells, list(texts)), strict=True))
        named = {cell: corpus.ids.find(name) for cell, name in spelt.items()}
        if len(texts) == 1:
            named[""] = next(iter(texts))
        fits = {
            (cell, _fits(texts[named[cell]], *end))
            for cell, value, *ends in rows
            if named[cell] and not value
            for end in (ends[:3], ends[3:])
        }
        moved = {named[cell] for cell, fit in fits if fit is False}
        # Where one row of a table is not at its position, no position in that table can be trusted.
        table_of = {c: name.rpartition("-")[0] for c, name in spelt.items() if name in corpus.ids.positions}
        shifted = {table for cell, table in table_of.items() if (cell, False) in fits}
        checked = {table for cell, table in table_of.items() if (cell, True) in fits} | shifted

        self.documents: dict[tuple[str, str], str] = {}
        self.stale: set[tuple[str, str]] = set()
        self._unchecked: set[str] = set()
        for cell, value in {(row[0], row[1]) for row in rows}:
            doc_id = named[cell]
            if value and hashes.get(doc_id) != value:
                doc_id = by_hash.get(value, "")
            if (not doc_id) if value else (doc_id in moved or table_of.get(cell) in shifted):
                self.stale.add((cell, value))
            elif doc_id:
                self.documents[cell, value] = doc_id
                if not value and cell in table_of and table_of[cell] not in checked:
                    self._unchecked.add(cell)
        self._stale_names = {cell or named[cell] for cell, _ in self.stale}

    @property
    def notes(self) -> list[str]:
        """A sentence on the labels that are left out, and one on those that nothing ties to their text."""
        notes = {
            "Labels left out because their text has changed, moved or was not read: {}. "
            "Restore the text, or label it again and delete the old rows.": self._stale_names,
            "Labels that cite a row by position hold only while the rows keep their order: {}. "
            "Cite the ids in documents.jsonl instead.": self._unchecked,
        }
        return [note.format(listed(sorted(names))) for note, names in notes.items() if names]


def text_hash(text: str) -> str:
    """Stands for a text to the character. The letter keeps a spreadsheet from reading it as a number."""
    return "t" + hashlib.sha256(text.encode(errors="replace")).hexdigest()[:10]


def read_gold(corpus: Corpus, name: str) -> pd.DataFrame | None:
    """The "events", "relations", "rejected" or "records" beside the corpus, or None if it has no such labels.

    Labels of documents that are not in the corpus are left out, and `attrs["left_out"]` counts their rows.
    So are stale ones, which `Citations` names instead.
    """
    columns = COLUMNS[name]
    if name not in corpus.gold_files:
        return None
    path = corpus.gold_files[name]
    given = read_table(path, REQUIRED.get(name, []), [*columns, "complete", HASH, "format_version"])
    table = given.assign(**{column: "" for column in columns if column not in given}).astype("str")
    check_version(given, path)
    try:
        table, absent = (_records(table, corpus), 0) if name == "records" else _of_documents(table, corpus)
        table = table if name == "records" else _labels(table, corpus, name)
    except _Fault as fault:
        raise InputError(f"{path}: {fault}") from None
    if table.empty and not given.empty:
        return None
    table = table[[*columns, *given.columns.difference([*columns, "format_version"], sort=False)]]
    table = table.reset_index(drop=True)
    table.attrs["left_out"] = absent
    return table


def write_gold(folder: Path | str, name: str, table: pd.DataFrame) -> Path:
    """Write gold_<name>.csv as `read_gold` reads it, and return its path."""
    path = Path(folder) / f"gold_{name}.csv"
    offsets = [column for column in table.columns if column.rpartition("_")[2] in ("start", "end")]
    write_csv(table.astype(dict.fromkeys(offsets, "Int64")), path)
    return path


def check_version(table: pd.DataFrame, path: Path) -> None:
    try:
        if "format_version" in table and (_integers(table, "format_version") > FORMAT_VERSION).any():
            raise _Fault(f"its format_version is newer than {FORMAT_VERSION}. Upgrade implicata to read it.")
    except _Fault as fault:
        raise InputError(f"{path}: {fault}") from None


def completeness(cells: pd.Series) -> pd.Series:
    """The column `complete` as "1", "0" or "". Whatever is not a plain yes promises nothing, so it is "0"."""
    return cells.map(lambda cell: cell and str(STATED.get(cell.lower(), 0))).astype("str")


def _row(faulty: pd.Series) -> str:
    return f"row {faulty.idxmax()}"


def _records(table: pd.DataFrame, corpus: Corpus) -> pd.DataFrame:
    stated = table["stated"].str.lower().map(STATED)
    if stated.isna().any():
        raise _Fault(
            f"{_row(stated.isna())} has a value of stated that is neither 1 nor 0. Write one of them."
        )
    for column in ("incident_id", "column"):
        if (table[column] == "").any():
            raise _Fault(f"{_row(table[column].eq(''))} has no {column}. Fill it in on every row.")
    known = corpus.documents["incident_id" if "incident_id" in corpus.documents else "folder"]
    stated = stated.mask(table["stated"].eq("") & table["answers"].eq(""), 0)
    return table.assign(incident_id=_ids(table["incident_id"], known.tolist()), stated=stated.astype("Int64"))


def _labels(table: pd.DataFrame, corpus: Corpus, name: str) -> pd.DataFrame:
    texts = dict(zip(corpus.documents["doc_id"].tolist(), corpus.documents["text"].tolist(), strict=True))
    if "complete" in table:
        table["complete"] = completeness(table["complete"])
    if name == "events":
        table = _with_offsets(table, texts, "")
        if table["start"].isna().any():
            raise _Fault(f"{_row(table['start'].isna())} has no offsets. Give start and end on every row.")
        return table
    known = KINDS | ({"event": "event"} if name == "rejected" else {})
    kinds = [known.get(key(kind or "event-event")) for kind in table["kind"].tolist()]
    if None in kinds:
        raise _Fault(f"kind is {table['kind'].iloc[kinds.index(None)]!r}. Use {', '.join(known.values())}.")
    table["kind"] = pd.array(kinds, dtype="str")
    for part in ("", "_start", "_end"):
        table[f"effect{part}"] = table[f"effect{part}"].mask(table["kind"] == "event", table[f"cause{part}"])
    for role in ROLES:
        table = _with_offsets(table, texts, f"{role}_")
        spans = zip(table[role].tolist(), *_spans(table, f"{role}_"), strict=True)
        words = [word or texts[doc_id][start:end] for word, doc_id, start, end in spans]
        table[role] = pd.array(words, dtype="str")
        if "" in words:
            raise _Fault(f"{_row(table[role].eq(''))} has no {role}. Give the columns doc_id, cause, effect.")
    return table


def _of_documents(table: pd.DataFrame, corpus: Corpus) -> tuple[pd.DataFrame, int]:
    """The rows that have their document, under its id, and the number of those that name none."""
    known, cells = corpus.documents["doc_id"].tolist(), table["doc_id"]
    if cells.eq("").any() and not (len(known) == 1 and cells.eq("").all()):
        raise _Fault(f"{_row(cells.eq(''))} has no doc_id. Name the document in a column doc_id.")
    citations = Citations(corpus)
    cited = list(
        zip(cells.tolist(), table[HASH].tolist() if HASH in table else [""] * len(table), strict=True)
    )
    table = table.assign(doc_id=pd.array([citations.documents.get(each) for each in cited], dtype="str"))
    absent = sum(each not in citations.documents and each not in citations.stale for each in cited)
    # One file may well be picked from a folder whose labels are about the others.
    skipped = " ".join(corpus.skipped["name"])
    if 0 < absent == len(table) and len(known) > 1 and clean_id(cells.iloc[0]) not in skipped:
        raise _Fault(
            f"no doc_id in it, such as {cells.iloc[0]!r}, is that of a document, such as "
            f"{known[0]!r}. Mend the ids, set id_column, or move the file away."
        )
    return table.dropna(subset="doc_id"), absent


def _fits(text: str, word: str, first: str, last: str) -> bool | None:
    """Whether a word is at its offsets. None if it is not as long as they say, and so no copy of the text."""
    start, end = _whole(first), _whole(last)
    if not word or start is None or end != start + len(word):
        return None
    found, word = text[start:end].lower(), word.lower()
    is_word = not any(edge.isalnum() for edge in (text[start - 1 : start], text[end : end + 1]))
    return found == word or (is_word and len(found) == len(word) and found[0] == word[0])  # take, took


def _ids(cells: pd.Series, known: list[str]) -> pd.Series:
    """Ids as the corpus spells them. Excel turns 007 into 7, and people write tea.txt for tea."""
    exact = set(known)
    numbers = [name for name in exact if name.isdecimal()]
    uses = Counter(name.lstrip("0") for name in numbers)
    padded = {name.lstrip("0"): name for name in numbers if uses[name.lstrip("0")] == 1}

    def spelt(cell: str) -> str:
        cell = clean_id(cell)
        stem = re.sub(r"\.(?:txt|md|html?|pdf|docx|conllu)$", "", cell.replace("\\", "/"), flags=re.I)
        unpadded = padded.get(cell.lstrip("0"), cell) if cell == (cell.lstrip("0") or "0") else cell
        return cell if cell in exact else stem if stem in exact else unpadded

    return cells.map({cell: spelt(cell) for cell in cells.unique()}).astype("str")


def _whole(cell: str) -> int | None:
    match = WHOLE.fullmatch(cell)
    return int(re.sub(r"\D", "", match[1])) if match else None


def _integers(table: pd.DataFrame, column: str) -> pd.Series:
    numbers: list[int | None] = []
    for row, cell in zip(table.index, table[column].tolist(), strict=True):
        numbers.append(_whole(cell))
        if cell and numbers[-1] is None:
            raise _Fault(f"in row {row}, {column} is {cell[:40]!r}. Write a whole number, 0 or more.")
    return pd.Series(numbers, index=table.index, dtype="Int64")


def _spans(table: pd.DataFrame, prefix: str) -> list[list]:
    """The columns doc_id, start and end, with the empty span 0-0 where offsets are missing."""
    return [table["doc_id"].tolist(), *(table[prefix + edge].fillna(0).tolist() for edge in ("start", "end"))]


def _with_offsets(table: pd.DataFrame, texts: dict[str, str], prefix: str) -> pd.DataFrame:
    first, last = f"{prefix}start", f"{prefix}end"
    table = table.assign(**{column: _integers(table, column) for column in (first, last)})
    if (halves := table[first].isna() != table[last].isna()).any():
        raise _Fault(f"{_row(halves)} has only one of {first} and {last}. Give both or neither.")
    spans = list(zip(*_spans(table[table[first].notna()], prefix), strict=True))
    astray = 0
    for doc_id, start, end in spans:
        text = texts[doc_id]
        if not start < end <= len(text):
            raise _Fault(
                f"{first} {start} and {last} {end} mark nothing in {doc_id!r}, which has {len(text):,} "
                "characters. Count from 0 in the text as documents.jsonl has it."
            )
        astray += text[start].isspace() or (start > 0 and text[start - 1 : start + 1].isalpha())
    if len(spans) >= FEWEST_TO_JUDGE and astray > len(spans) / 2:
        raise _Fault(
            f"{astray:,} of {len(spans):,} offsets in {first} are not at the start of a word. Count from 0 "
            "in the text as documents.jsonl has it, where a line end is one character."
        )
    return table
