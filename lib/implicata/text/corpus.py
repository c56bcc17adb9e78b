"""From a file, a folder or a DataFrame to documents."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from implicata.base.cache import digest
from implicata.base.errors import InputError
from implicata.base.progress import progress
from implicata.text import layout
from implicata.text.blocks import Block, Place, by_document, located, typed_table
from implicata.text.ids import DocumentIds, name_by_content
from implicata.text.readers import limits
from implicata.text.readers.files import list_files, read_bytes
from implicata.text.readers.formats import read_file
from implicata.text.readers.language import is_foreign
from implicata.text.readers.reading import Document, Reading, Unreadable
from implicata.text.readers.records import as_frame, read_frame
from implicata.text.readers.rows import OWN_COLUMNS, Choice, read_rows
from implicata.text.tokens import COLUMNS, empty_tokens

FRAME, FRAME_STEM = "the DataFrame", "row"
VISIBLE = re.compile(r"[^\s\x00-\x1f\u00ad\u200b-\u200d\u2060\ufeff]")
NAMED_IN_ERRORS = 3
BY_DOCUMENT = ("documents", "parts", "origins", "tokens")


@dataclass(frozen=True)
class Corpus:
    """Everything that was read, and everything that was not."""

    documents: pd.DataFrame  # doc_id, text, file, folder, incident_id if given, the input's other columns
    skipped: pd.DataFrame  # name, reason
    parts: pd.DataFrame  # doc_id, start, end, kind, marker, level, header: what the files' markup says
    origins: pd.DataFrame  # doc_id, start, line, page, cell: where the text from `start` on stands
    inputs: dict[str, str]  # the SHA-256 of each file, by its path within the input
    tokens: pd.DataFrame  # the token table of the documents that came parsed, as CoNLL-U
    gold_files: dict[str, Path]  # by the name after "gold_"
    ids: DocumentIds
    given: pd.DataFrame  # by doc_id: every column of the input's tables but the text, under its own header

    @cached_property
    def blocks(self) -> pd.DataFrame:
        """One row a block: doc_id, block, start, end, kind, marker, level, header, line, page, cell."""
        parts, parsed, rows = by_document(self.parts), set(self.tokens["doc_id"].unique()), []
        for doc_id, text in zip(self.documents["doc_id"], self.documents["text"], strict=True):
            found = parts[doc_id] if doc_id in parsed else layout.blocks(text, parts[doc_id])
            rows += [(doc_id, number, *block) for number, block in enumerate(found)]
        blocks = typed_table(rows, "doc_id", "block", *Block._fields)
        return blocks.join(located(self.origins, blocks, "start")).fillna({"cell": ""})

    @cached_property
    def text_keys(self) -> np.ndarray:
        """A hash of each document's id and text."""
        pairs = zip(self.documents["doc_id"], self.documents["text"], strict=True)
        hashes = (hashlib.sha256(f"{doc_id}\0{text}".encode()).digest()[:8] for doc_id, text in pairs)
        return np.frombuffer(b"".join(hashes), "<u8")

    @cached_property
    def keys(self) -> np.ndarray:
        """Likewise, with its structure, its pages and any parse that it came with."""
        keys, doc_ids = self.text_keys.copy(), pd.Index(self.documents["doc_id"])
        for table in (self.parts, self.pages, self.tokens):
            rows = pd.util.hash_pandas_object(table, index=False).to_numpy()
            np.add.at(keys, doc_ids.get_indexer(table["doc_id"]), rows)
        return keys

    @cached_property
    def key(self) -> str:
        return digest(
            self.keys, self.documents.drop(columns="text"), self.given.reset_index(allow_duplicates=True)
        )

    @cached_property
    def pages(self) -> pd.DataFrame:
        """Where each page of a PDF begins in its text: doc_id, page, start."""
        pages = self.origins[["doc_id", "page", "start"]].dropna().astype({"page": "int64"})
        return pages.drop_duplicates(["doc_id", "page"], ignore_index=True)

    def only(self, doc_ids: Collection[str]) -> Corpus:
        """These documents alone, with their blocks, and without gold labels."""
        tables = {name: getattr(self, name) for name in BY_DOCUMENT}
        kept = {
            name: rows[rows["doc_id"].isin(doc_ids)].reset_index(drop=True) for name, rows in tables.items()
        }
        return replace(self, gold_files={}, given=self.given[self.given.index.isin(doc_ids)], **kept)

    def by_position(self) -> Corpus:
        """The corpus with its rows named and ordered by position, as format 1 of corrections has it."""
        positions = {doc_id: position for position, doc_id in self.ids.positions.items()}

        def renamed(table: pd.DataFrame) -> pd.DataFrame:
            ids = table["doc_id"].map(positions).fillna(table["doc_id"]).astype("str")
            return table.assign(doc_id=ids).sort_values("doc_id", kind="stable", ignore_index=True)

        tables = {name: renamed(getattr(self, name)) for name in BY_DOCUMENT}
        return replace(self, given=self.given.rename(index=positions), **tables)


def input_files(source: str | Path) -> list[Path]:
    """The files that `read_corpus` would read, gold labels included."""
    listing = list_files(Path(source).expanduser())
    return [*listing.documents, *listing.gold.values()]


def read_corpus(
    source: str | Path | pd.DataFrame | pd.Series,
    *,
    text_column: str = "",
    id_column: str = "",
    incident_column: str = "",
    any_language: bool = False,
    procedures: bool = False,
) -> Corpus:
    """Read what can be read and name the rest. An empty column name means that the column is to be found.

    With `procedures`, rows that are one step each are joined into one document for each procedure.
    """
    choice, found = Choice(text_column, id_column, incident_column, procedures), _Collection(any_language)
    source = as_frame(source) if isinstance(source, pd.Series) else source
    if isinstance(source, pd.DataFrame):
        try:
            found.add("", read_rows([read_frame(source)], choice, name=FRAME, stem=FRAME_STEM))
        except Unreadable as reason:
            raise InputError(f"The DataFrame cannot be read: {reason}.") from None
        return found.corpus(FRAME, {}, {})
    listing = list_files(Path(source).expanduser())
    inputs = {}
    for path in progress([*listing.documents, *listing.gold.values()], "Reading files"):
        name = listing.name(path)
        try:
            data = read_bytes(path)
            inputs[name] = hashlib.sha256(data).hexdigest()
            if path not in listing.gold.values():
                found.add(name, read_file(data, name, choice))
        except Unreadable as reason:
            found.skipped.append((name, str(reason)))
    found.skipped += listing.skipped
    return found.corpus(str(source), inputs, listing.gold)


def places(corpus: Corpus, table: pd.DataFrame, column: str = "start") -> pd.DataFrame:
    """The `file`, `line`, `page` and `cell` of each row of `table`, by `doc_id` and the offset `column`."""
    files = table["doc_id"].map(corpus.documents.set_index("doc_id")["file"]).astype("str")
    found = located(corpus.origins, table, column).assign(file=files.array).fillna({"file": "", "cell": ""})
    return found[["file", "line", "page", "cell"]]


def page_numbers(pages: pd.DataFrame, table: pd.DataFrame, *, column: str = "start") -> pd.Series:
    """The PDF page of each row of `table`, by its `doc_id` and the offset in `column`; else missing."""
    return located(pages, table, column)["page"].astype("Int64")


@dataclass
class _Collection:
    any_language: bool
    documents: list[tuple[str, Document]] = field(default_factory=list)  # each with its file
    skipped: list[tuple[str, str]] = field(default_factory=list)

    def add(self, file: str, reading: Reading) -> None:
        self.skipped += [(_where(file, place), reason) for place, reason in reading.skipped]
        name_by_content(reading.documents)
        for document in reading.documents:
            part = _where(_where(file, document.place), "in part")
            self.skipped += [(part, what) for what in dict.fromkeys(document.left_out)]
            try:
                self._check(document)
                self.documents.append((file, document))
            except Unreadable as reason:
                named = document.place and not document.position
                place = f"{document.place} ({document.doc_id})" if named else document.place
                self.skipped.append((_where(file, place), str(reason)))

    def corpus(self, source: str, inputs: dict[str, str], gold: dict[str, Path]) -> Corpus:
        if not self.documents:
            raise InputError(self._why_nothing(source))
        self._refuse_duplicates()
        ordered = sorted(self.documents, key=lambda each: each[1].doc_id)
        rows = [
            {"doc_id": d.doc_id, "text": d.text, "file": file, "folder": file.rpartition("/")[0], **d.columns}
            for file, d in ordered
        ]
        given = dict.fromkeys(name for row in rows for name in row)
        names = dict.fromkeys(name for name in (*OWN_COLUMNS, *given) if name in given)
        headers = dict.fromkeys(name for _, d in ordered for name in d.given)
        origins = typed_table(
            ((d.doc_id, *place) for _, d in ordered for place in d.origins), "doc_id", *Place._fields
        )
        tokens = [(d.doc_id, *token) for _, d in ordered for token in d.tokens]
        return Corpus(
            documents=pd.DataFrame(
                {name: [row.get(name, "") for row in rows] for name in names}, dtype="str"
            ),
            skipped=pd.DataFrame(self.skipped, columns=["name", "reason"], dtype="str"),
            parts=typed_table(
                ((d.doc_id, *part) for _, d in ordered for part in d.blocks), "doc_id", *Block._fields
            ),
            origins=origins,
            inputs=dict(sorted(inputs.items())),
            tokens=pd.DataFrame(tokens, columns=COLUMNS).astype(empty_tokens().dtypes),
            gold_files=gold,
            ids=DocumentIds(document for _, document in ordered),
            given=pd.DataFrame(
                {name: [d.given.get(name, "") for _, d in ordered] for name in headers},
                index=[d.doc_id for _, d in ordered],
                dtype="str",
            ),
        )

    def _check(self, document: Document) -> None:
        text = document.text
        if not VISIBLE.search(text):
            raise Unreadable("empty: it has no text")
        limits.check_length(text)
        limits.check_steps(text, document.blocks)
        if not self.any_language and is_foreign(text):
            raise Unreadable("not English; -p any_language true reads it anyway")

    def _why_nothing(self, source: str) -> str:
        if not self.skipped:
            return f"{source} holds no documents. Give a file of texts, or a folder with some."
        reasons = " | ".join(f"{name}: {reason}" for name, reason in self.skipped[:NAMED_IN_ERRORS])
        more = len(self.skipped) - NAMED_IN_ERRORS
        reasons += f" | and {more:,} more" if more > 0 else ""
        fix = "" if "; " in reasons else " Give an input with some text."
        return " ".join(f"Nothing in {source} can be read. {reasons}.{fix}".split())

    def _refuse_duplicates(self) -> None:
        places = defaultdict(list)
        for file, document in self.documents:
            places[document.doc_id].append((file, document.place))
        repeated = [
            f"{doc_id!r} ({' and '.join(_where(*place) for place in found[:2])})"
            for doc_id, found in places.items()
            if len(found) > 1
        ]
        if repeated:
            more = len(repeated) - NAMED_IN_ERRORS
            raise InputError(
                f"Duplicate document ids: {', '.join(repeated[:NAMED_IN_ERRORS])}"
                f"{f' and {more:,} more' if more > 0 else ''}. "
                "Rename or remove one of each, or name a column of unique ids with -p id_column NAME."
            )


def _where(file: str, place: str) -> str:
    return ", ".join(filter(None, [file, place]))
