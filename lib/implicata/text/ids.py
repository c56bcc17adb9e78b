"""Documents' ids: made from the content where the input gives none, and found again when cited."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from implicata.text.readers.reading import Document

MADE = re.compile(r".*-(?P<own>(?P<row>(?P<text>[0-9a-f]{10})(?:-[0-9a-f]{4})?)(?:-\d+)?)", re.DOTALL)


def text_key(text: str) -> str:
    """Ten characters that stand for a text, however it is wrapped or padded."""
    return hashlib.sha256(" ".join(text.split()).encode(errors="replace")).hexdigest()[:10]


def name_by_content(documents: Sequence[Document]) -> None:
    """Complete the id of each document of a file that has only a stem and a `position`.

    Rows with one text are told apart by their other columns, and rows that are equal throughout by a number.
    """
    copies = defaultdict(list)
    for document in documents:
        if document.position:
            copies[f"{document.doc_id}-{text_key(document.text)}"].append(document)
    for name, rows in copies.items():
        variants, met = [_variant(row) for row in rows], Counter[str]()
        differ = len(set(variants)) > 1
        for row, variant in zip(rows, variants, strict=True):
            met[variant] += 1
            row.doc_id = name + f"-{variant}" * differ + f"-{met[variant]}" * (met[variant] > 1)


def _variant(document: Document) -> str:
    return text_key("\0".join(sorted(filter(None, document.columns.values()))))[:4]


class DocumentIds:
    """Finds the document that a correction or a label means."""

    def __init__(self, documents: Iterable[Document]) -> None:
        self._exact: set[str] = set()
        self._aliases: dict[str, set[str]] = defaultdict(set)
        self.positions: dict[str, str] = {}  # format 1 of corrections and gold files cites rows by these
        for document in documents:
            self._exact.add(document.doc_id)
            if document.position and (made := MADE.fullmatch(document.doc_id)):
                self.positions[document.position] = document.doc_id
                variant = f"{made['text']}-{_variant(document)}"
                for alias in (document.position, made["own"], made["text"], variant):
                    self._aliases[alias].add(document.doc_id)

    def candidates(self, name: str) -> set[str]:
        """An id from content holds in a file of another name, and while copies of its text come and go."""
        if name in self._exact:
            return {name}
        made = MADE.fullmatch(name)
        names = [made["own"], made["row"]] if made else [name]
        return next((self._aliases[each] for each in names if each in self._aliases), set())

    def find(self, name: str) -> str:
        """The one document that goes by this name, or ""."""
        found = self.candidates(name)
        return min(found) if len(found) == 1 else ""
