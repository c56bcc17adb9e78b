"""A user's labels: kept in memory as changes, and merged into a gold corpus on disk.

Saving reads the folder afresh and touches only the rows that were changed, so whatever else is in the
files, from a spreadsheet or from another explorer, stays.
"""

import json
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

import pandas as pd
from filelock import FileLock

from implicata.base.cache import digest
from implicata.base.errors import InputError
from implicata.base.files import replacing
from implicata.causal.graphs.graph import Link
from implicata.text.corpus import read_corpus
from implicata.text.gold import write_gold
from implicata.text.readers import read_table

Span = tuple[int, int]
Verdict = Literal["accepted", "rejected", ""]
Rows = list[dict[str, str]]
DOCUMENTS = "documents.jsonl"
LOCK_WAIT_SECONDS = 20
OFFSETS = ["cause_start", "cause_end", "effect_start", "effect_end"]
LINK_COLUMNS = ["doc_id", "kind", "cause", "effect", *OFFSETS]
COLUMNS = {"events": ["doc_id", "start", "end"], "rejected": LINK_COLUMNS, "relations": LINK_COLUMNS}
FILE_OF: dict[Verdict, str] = {"accepted": "relations", "rejected": "rejected"}


class Text(NamedTuple):
    doc_id: str
    text: str
    found: list[Span]  # the actions that the analysis found; they stand until the text has saved ones


class LinkKey(NamedTuple):
    kind: str
    cause: Span
    effect: Span

    @classmethod
    def of(cls, link: Link) -> "LinkKey":
        return cls(link.kind, (link.cause.start, link.cause.end), (link.effect.start, link.effect.end))

    @property
    def actions(self) -> list[Span]:
        ends = zip(self.kind.split("-"), (self.cause, self.effect), strict=True)
        return [span for kind, span in ends if kind == "event"]


@dataclass
class Labels:
    """One text's verdicts on links, and for each word that was judged, whether it is an action."""

    links: dict[LinkKey, Verdict] = field(default_factory=dict)
    actions: dict[Span, bool] = field(default_factory=dict)

    @property
    def vouched(self) -> dict[Span, bool]:
        """Whoever accepts a link takes its ends for actions."""
        return {
            span: True for key, verdict in self.links.items() if verdict == "accepted" for span in key.actions
        }


@dataclass
class Changes(Labels):
    found: list[Span] = field(default_factory=list)


class LabelStore:
    """The labels of a folder, and the changes that have not been saved to it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._changes: dict[tuple[str, str], Changes] = {}  # by doc_id and text
        self._texts: dict[str, str] = {}
        self._rows: dict[str, Rows] = {name: [] for name in COLUMNS}

    @property
    def unsaved(self) -> int:
        return sum(len(changes.links) + len(changes.actions) for changes in self._changes.values())

    def labels(self, text: Text) -> Labels:
        """The saved labels of a text with the changes on top. Every action that was found has an entry."""
        doc_id = self._saved_id(text.doc_id, text.text)
        saved = {name: [row for row in rows if row["doc_id"] == doc_id] for name, rows in self._rows.items()}
        links = {
            key: verdict for verdict, name in FILE_OF.items() for key in map(_link_key, saved[name]) if key
        }
        events = list(filter(None, map(_span, saved["events"])))
        inside = {at for start, end in events for at in range(start, end)}
        actions = {span: span[0] in inside or not events for span in text.found}
        changes = self._changes.get((text.doc_id, text.text), Changes())
        links = {key: verdict for key, verdict in (links | changes.links).items() if verdict}
        actions = dict.fromkeys(events, True) | actions | changes.actions
        return Labels(links, actions | Labels(links).vouched)

    def change(self, text: Text, labels: Labels) -> None:
        changes = self._changes.setdefault((text.doc_id, text.text), Changes())
        changes.found = text.found
        changes.links |= labels.links
        changes.actions |= labels.actions

    def read(self) -> None:
        """Take in what the folder holds now."""
        self._texts = {}
        if self.folder.is_dir() and any(not _is_gold(path) for path in self.folder.glob("[!.]*")):
            corpus = read_corpus(self.folder, any_language=True)
            self._texts = dict(zip(corpus.documents["doc_id"], corpus.documents["text"], strict=True))
            for name, file in corpus.gold_files.items():
                if name in COLUMNS and file != self._file(name):
                    raise InputError(f"The explorer cannot add to {file}: save it as {self._file(name).name}")
        self._rows = {name: _read_rows(self._file(name), columns) for name, columns in COLUMNS.items()}

    def save(self) -> None:
        """Merge the changes into the folder. They are forgotten only once every file is written."""
        self.folder.mkdir(parents=True, exist_ok=True)
        with FileLock(self.folder / ".lock", timeout=LOCK_WAIT_SECONDS):
            self.read()
            rows = dict(self._rows)
            for (name, text), changes in self._changes.items():
                doc_id = self._saved_id(name, text)
                if doc_id not in self._texts:
                    self._add_document(doc_id, text)
                rows["events"] = _merge_actions(rows["events"], doc_id, changes)
                for verdict, file in FILE_OF.items():
                    rows[file] = _merge_links(rows[file], doc_id, text, changes, verdict)
            for name, columns in COLUMNS.items():
                if rows[name] != self._rows[name]:
                    table = pd.DataFrame(rows[name], columns=None if rows[name] else columns)
                    write_gold(self.folder, name, table.mask(table.eq("")))
            self._rows = rows
        self._changes.clear()

    def _file(self, name: str) -> Path:
        return self.folder / f"gold_{name}.csv"

    def _saved_id(self, doc_id: str, text: str) -> str:
        """Offsets fit one text only, so a text that has changed is saved beside the old one."""
        return doc_id if self._texts.get(doc_id, text) == text else f"{doc_id}-{digest(text)[:8]}"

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


def _is_gold(path: Path) -> bool:
    return path.name.lower().startswith("gold_")


def _read_rows(file: Path, columns: list[str]) -> Rows:
    """A gold file as it stands, with the rows and columns that `read_gold` would leave out."""
    rows: list[Any] = read_table(file, columns).to_dict("records") if file.exists() else []
    for cell in (row[name] for row in rows for name in columns if name.endswith(("start", "end"))):
        if cell and not cell.isdecimal():
            raise InputError(f"{file} has the offset {cell!r}: write offsets as plain whole numbers")
    return rows


def _merge_links(rows: Rows, doc_id: str, text: str, changes: Changes, verdict: Verdict) -> Rows:
    """The rows of the file that holds the links with this verdict."""
    wanted = {key for key, given in changes.links.items() if given == verdict}
    unwanted = set(changes.links) - wanted
    rows = [row for row in rows if row["doc_id"] != doc_id or _link_key(row) not in unwanted]
    for key in sorted(wanted - {_link_key(row) for row in rows if row["doc_id"] == doc_id}):
        words = text[slice(*key.cause)], text[slice(*key.effect)]
        cells = doc_id, key.kind, *words, *map(str, (*key.cause, *key.effect))
        rows.append(dict(zip(LINK_COLUMNS, cells, strict=True)))
    return rows


def _merge_actions(rows: Rows, doc_id: str, changes: Changes) -> Rows:
    saved = {_span(row) for row in rows if row["doc_id"] == doc_id}
    actions = dict.fromkeys([] if saved else changes.found, True) | changes.actions | changes.vouched
    dropped = {span for span, holds in actions.items() if not holds}
    kept = [row for row in rows if row["doc_id"] != doc_id or _span(row) not in dropped]
    added = sorted(set(actions) - dropped - saved)
    return kept + [{"doc_id": doc_id, "start": str(start), "end": str(end)} for start, end in added]


def _span(row: dict[str, str], prefix: str = "") -> Span | None:
    """A row's offsets; a label that is a plain word pair has none."""
    start, end = row[f"{prefix}start"], row[f"{prefix}end"]
    return (int(start), int(end)) if start and end else None


def _link_key(row: dict[str, str]) -> LinkKey | None:
    cause, effect = _span(row, "cause_"), _span(row, "effect_")
    return LinkKey(row["kind"], cause, effect) if cause and effect else None
