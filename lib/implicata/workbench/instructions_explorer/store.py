"""A user's labels: kept in memory as changes, and merged into a gold corpus on disk.

Saving reads the folder afresh and touches only the rows that were changed, so whatever else is in the
files, from a spreadsheet or from another explorer, stays.
"""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd
from filelock import FileLock, Timeout

from implicata.base.cache import digest
from implicata.base.errors import InputError
from implicata.base.files import naming_the_fix, replacing
from implicata.causal.evaluation.extent import ACTION, fully_labelled
from implicata.text import gold
from implicata.text.corpus import read_corpus
from implicata.text.readers import read_table
from implicata.workbench.instructions_explorer.labels import Labels, LinkKey, Span, Text, Verdict

Row = dict[str, str]
DOCUMENTS = "documents.jsonl"
LOCK_WAIT_SECONDS = 20
FILES = ("events", "relations", "rejected")


class LabelStore:
    """The labels of a folder, and the changes that have not been saved to it. Both go by a text's content."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._changes: dict[str, tuple[Text, Labels]] = {}
        self._texts: dict[str, str] = {}  # by doc_id
        self._cited: dict[str, str] = {}  # for rows without a hash, that of the text which their doc_id means
        self.notes: list[str] = []  # on labels that are not shown
        self._rows: dict[str, list[Row]] = {name: [] for name in FILES}

    @property
    def unsaved(self) -> int:
        return sum(len(change) for _, change in self._changes.values())

    @property
    def texts(self) -> dict[str, str]:
        """The name of each text that has labels, saved or not, by the text."""
        labelled = {self._hash(row) for rows in self._rows.values() for row in rows}
        saved = {text: doc_id for doc_id, text in self._texts.items() if gold.text_hash(text) in labelled}
        return {text.text: text.doc_id for text, change in self._changes.values() if change} | saved

    def labels(self, text: Text) -> Labels:
        """The saved labels of a text with the changes on top."""
        saved = self._saved(text)
        labels = saved | self._changes.get(text.text, (text, Labels()))[1]
        if labels.finished == saved.finished or (saved.listed and not self._is_marked(text)):
            return labels
        return replace(labels, listed=dict.fromkeys(text.found if labels.finished else [], True))

    def change(self, text: Text, change: Labels) -> None:
        earlier = self._changes.get(text.text, (text, Labels()))[1]
        self._changes[text.text] = text, (earlier | change) - self._saved(text)

    def read(self) -> None:
        """Take in what the folder holds now."""
        self._texts, self._cited, self.notes = {}, {}, []
        self._rows = {name: _read_rows(self._file(name), gold.COLUMNS[name]) for name in FILES}
        if self.folder.is_dir() and any(not _is_gold(path) for path in self.folder.glob("[!.]*")):
            corpus = read_corpus(self.folder, any_language=True)
            for name, file in corpus.gold_files.items():
                if name in FILES and file != self._file(name):
                    raise InputError(f"The explorer cannot add to {file}: save it as {self._file(name).name}")
            self._texts = dict(zip(corpus.documents["doc_id"], corpus.documents["text"], strict=True))
            citations = gold.Citations(corpus)
            self.notes = citations.notes
            self._cited = {
                cell: gold.text_hash(self._texts[doc_id])
                for (cell, value), doc_id in citations.documents.items()
                if not value
            }

    def save(self) -> None:
        """Merge the changes into the folder. They are forgotten only once every file is written."""
        with naming_the_fix(self.folder), _locked(self.folder):
            self.read()
            rows = dict(self._rows)
            for text, change in self._changes.values():
                if change:
                    rows = self._merged(rows, text)
            for name in FILES:
                if rows[name] != self._rows[name]:
                    table = pd.DataFrame(rows[name], columns=None if rows[name] else gold.COLUMNS[name])
                    gold.write_gold(self.folder, name, table.mask(table.eq("")))
            self._changes.clear()
            self.read()

    def _file(self, name: str) -> Path:
        return self.folder / f"gold_{name}.csv"

    def _hash(self, row: Row) -> str:
        """The hash of the text that a row is about, or "" if that is not known."""
        return row.get(gold.HASH) or self._cited.get(row["doc_id"], "")

    def _own(self, name: str, text: Text) -> list[Row]:
        own = gold.text_hash(text.text)
        return [row for row in self._rows[name] if self._hash(row) == own]

    def _is_marked(self, text: Text) -> bool:
        """Whether the text's actions say if they are complete. If not, they are a list from elsewhere."""
        return any(row.get("complete") for row in self._own("events", text))

    def _saved(self, text: Text) -> Labels:
        events, accepted, rejected = (self._own(name, text) for name in FILES)
        verdicts: list[tuple[Verdict, list[Row]]] = [("accepted", accepted), ("rejected", rejected)]
        links = {
            key: verdict for verdict, rows in verdicts for key in map(_key, rows) if isinstance(key, LinkKey)
        }
        actions: dict[Any, bool | None] = {_key(row): True for row in events if row.get("implied") != "1"}
        actions |= {_key(row): False for row in rejected if row["kind"] == ACTION}
        actions.pop(None, None)
        own = gold.text_hash(text.text)
        tables = {
            name: pd.DataFrame([row | {"doc_id": self._hash(row)} for row in rows if self._hash(row)])
            for name, rows in self._rows.items()
        }
        kinds = {kind for each, kind in fully_labelled(**tables, found={own: len(text.found)}) if each == own}
        listed = {}
        if ACTION in kinds:
            listed = dict.fromkeys(filter(None, map(_span, events)), True)
            inside = {at for span in listed for at in range(*span)}
            listed |= {span: False for span in text.found if span[0] not in inside}
        finished = bool(kinds - {ACTION}) or (ACTION in kinds and self._is_marked(text))
        return Labels(links, actions, finished, listed)

    def _merged(self, rows: dict[str, list[Row]], text: Text) -> dict[str, list[Row]]:
        """All rows, with those of this text brought into line with its labels."""
        labels, doc_id = self.labels(text), self._saved_id(text)
        mark = {"complete": str(int(bool(labels.finished))), "format_version": str(gold.FORMAT_VERSION)}
        refused = [key for key, verdict in labels.links.items() if verdict == "rejected"]
        denied = [span for span, holds in labels.actions.items() if holds is False]
        marks = not labels.listed or not self._own("events", text) or self._is_marked(text)
        wanted: dict[str, dict[Any, Row]] = {
            "relations": {key: _link_row(text, *key) | mark for key in sorted(labels.accepted)},
            "rejected": {key: _link_row(text, *key) | mark for key in sorted(refused)}
            | {span: _link_row(text, ACTION, span) | mark for span in sorted(denied)},
            # An implied action goes when the link or the finishing that implied it is taken back.
            "events": {
                span: {"start": str(span[0]), "end": str(span[1])}
                | (mark | {"implied": str(int(not labels.actions.get(span)))} if marks else {})
                for span in labels.sure_actions
            },
        }
        if doc_id not in self._texts and any(wanted.values()):
            self._add_document(doc_id, text.text)

        return {name: _merge(rows[name], self._hash, doc_id, text, wanted[name]) for name in FILES}

    def _saved_id(self, text: Text) -> str:
        """Offsets fit one text only, so a text that has changed is saved beside the old one."""
        same = [doc_id for doc_id, saved in self._texts.items() if saved == text.text]
        if same:
            return text.doc_id if text.doc_id in same else same[0]
        cited = {row["doc_id"] for name in FILES for row in self._rows[name]}
        return (
            f"{text.doc_id}-{digest(text.text)[:8]}" if text.doc_id in {*self._texts, *cited} else text.doc_id
        )

    def _add_document(self, doc_id: str, text: str) -> None:
        file = self.folder / DOCUMENTS
        lines = file.read_bytes().splitlines() if file.exists() else []
        with replacing(file) as draft:
            draft.write_bytes(
                b"\n".join([*lines, json.dumps({"doc_id": doc_id, "text": text}).encode(), b""])
            )
        self._texts[doc_id] = text


@cache
def store_of(folder: Path) -> LabelStore:
    """One store for each folder, so that running the explorer's cell again keeps unsaved changes."""
    return LabelStore(folder)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / ".lock", timeout=LOCK_WAIT_SECONDS):
            yield
    except Timeout:
        raise InputError(f"Another explorer is saving in {folder}: try again") from None


def _is_gold(path: Path) -> bool:
    return path.name.lower().startswith("gold_")


def _read_rows(file: Path, columns: list[str]) -> list[Row]:
    """A gold file as it stands, with the rows and columns that `read_gold` would leave out."""
    if not file.exists():
        return []
    table = read_table(file, columns, ["complete", "implied", gold.HASH, "format_version"])
    gold.check_version(table, file)
    if "complete" in table:
        table["complete"] = gold.completeness(table["complete"])
    rows: list[Any] = table.to_dict("records")
    for cell in (row[name] for row in rows for name in columns if name.endswith(("start", "end"))):
        if cell and not cell.isdecimal():
            raise InputError(f"{file} has the offset {cell!r}: write offsets as plain whole numbers")
    return rows


def _merge(
    rows: list[Row], hash_of: Callable[[Row], str], doc_id: str, text: Text, wanted: Mapping[Any, Row]
) -> list[Row]:
    """Rows that stay keep their place and their other cells. So do plain word pairs, which have no key."""
    own = gold.text_hash(text.text)
    wanted = {key: row | {gold.HASH: own} for key, row in wanted.items()}
    merged, missing = [], dict(wanted)
    for row in rows:
        if hash_of(row) != own or (key := _key(row)) is None:
            merged.append(row)
        elif key in wanted:
            merged.append(row | {name: cell for name, cell in wanted[key].items() if name not in gold.ROLES})
            missing.pop(key, None)
    return merged + [{"doc_id": doc_id} | row for row in missing.values()]


def _link_row(text: Text, kind: str, *ends: Span) -> Row:
    row = dict.fromkeys(gold.LINK_COLUMNS[1:], "") | {"kind": kind}
    for role, (start, end) in zip(gold.ROLES, ends, strict=False):
        row |= {role: text.text[start:end], f"{role}_start": str(start), f"{role}_end": str(end)}
    return row


def _span(row: Row, prefix: str = "") -> Span | None:
    """A row's offsets; a label that is a plain word pair has none."""
    start, end = row[f"{prefix}start"], row[f"{prefix}end"]
    return (int(start), int(end)) if start and end else None


def _key(row: Row) -> LinkKey | Span | None:
    """The link or the word that a row is about."""
    if "cause_start" not in row:
        return _span(row)
    cause, effect = _span(row, "cause_"), _span(row, "effect_")
    if row["kind"] == ACTION:
        return cause
    return LinkKey(row["kind"] or "event-event", cause, effect) if cause and effect else None
