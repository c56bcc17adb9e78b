"""One document of the token table as plain lists, which rules can walk far faster than a DataFrame."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import Any

import pandas as pd

from implicata.text.blocks import CODE

COLUMNS = "form lemma upos xpos head deprel sentence block marker kind level start end".split()


@dataclass
class Document:
    """The columns of the token table; a token's number is its position in each list."""

    doc_id: str
    form: list[str]
    lemma: list[str]  # always in lower case
    upos: list[str]
    xpos: list[str]
    head: list[int]
    deprel: list[str]
    sentence: list[int]
    block: list[int]
    marker: list[str]
    kind: list[str]  # of its block
    level: list[int]
    start: list[int]
    end: list[int]
    code: dict[int, str] = field(default_factory=dict)  # the code that follows a block

    def __len__(self) -> int:
        return len(self.form)

    @cached_property
    def word(self) -> list[str]:
        return [form.lower() for form in self.form]

    @cached_property
    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.head]
        for token, head in enumerate(self.head):
            if head >= 0:
                children[head].append(token)
        return children

    @cached_property
    def top_down(self) -> list[int]:
        """Every token, each after its head."""
        order = [token for token, head in enumerate(self.head) if head < 0]
        for token in order:
            order.extend(self.children[token])
        return order

    @cached_property
    def sentences(self) -> dict[int, range]:
        return runs(self.sentence)

    @cached_property
    def blocks(self) -> dict[int, range]:
        return runs(self.block)

    def span(self, token: int) -> tuple[int, int]:
        return self.start[token], self.end[token]

    def sentence_of(self, token: int) -> range:
        return self.sentences[self.sentence[token]]

    def dependents(self, token: int, *deprels: str) -> list[int]:
        return [child for child in self.children[token] if self.deprel[child] in deprels]

    def introducer(self, token: int) -> str:
        """The first conjunction or preposition of a clause or noun: "if", "before", "into"."""
        for child in self.children[token]:
            if child < token and (
                self.deprel[child] in ("mark", "case")
                or (self.word[child] in ("when", "whenever", "once") and self.deprel[child] == "advmod")
            ):
                return self.word[child]
        return ""

    def neighbour(self, token: int, offset: int) -> str:
        """The word so many places away, or "" beyond the sentence."""
        other = token + offset
        inside = 0 <= other < len(self.form) and self.sentence[other] == self.sentence[token]
        return self.word[other] if inside else ""

    def subtree(self, token: int) -> list[int]:
        tokens = [token]
        for member in tokens:
            tokens.extend(self.children[member])
        return sorted(tokens)

    def phrase(self, tokens: list[int] | range) -> str:
        """The words, spaced as they are in the text."""
        parts, end = [], -1
        for token in tokens:
            parts.append(self.form[token] if self.start[token] <= end else " " + self.form[token])
            end = self.end[token]
        return "".join(parts).strip(" ,;:.#*")


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def runs(numbers: list[int]) -> dict[int, range]:
    """The positions that each run of equal numbers covers."""
    spans, first = {}, 0
    for number, run in groupby(numbers):
        spans[number] = range(first, first + len(list(run)))
        first = spans[number].stop
    return spans


def split_documents(
    tokens: pd.DataFrame, code: Mapping[str, dict[int, str]] | None = None
) -> Iterator[Document]:
    columns = {name: tokens[name].tolist() for name in COLUMNS}
    columns["lemma"] = [lemma.lower() for lemma in columns["lemma"]]
    first = 0
    for doc_id, run in groupby(tokens["doc_id"].tolist()):
        last = first + len(list(run))
        own = {name: values[first:last] for name, values in columns.items()}
        yield Document(doc_id, **own, code=(code or {}).get(doc_id, {}))
        first = last


def code_blocks(documents: pd.DataFrame, blocks: pd.DataFrame) -> dict[str, dict[int, str]]:
    """Each document's code, under the number of the last block above it that is none."""
    texts = dict(zip(documents["doc_id"], documents["text"], strict=True))
    is_code = blocks["kind"] == CODE
    above = blocks["block"].mask(is_code).groupby(blocks["doc_id"]).ffill().fillna(-1).astype(int)
    found: dict[str, dict[int, str]] = {}
    for doc_id, rows in rows_by_document(
        blocks.assign(above=above)[is_code], "above", "start", "end"
    ).items():
        runs = groupby(rows, key=lambda row: row[0])
        found[doc_id] = {n: "\n".join(texts[doc_id][a:b].strip() for _, a, b in run) for n, run in runs}
    return found


def rows_by_document(table: pd.DataFrame, *columns: str) -> dict[str, list[tuple]]:
    """The given columns of a table, as tuples under their doc_id."""
    rows: dict[str, list[tuple]] = {}
    for doc_id, *values in zip(*(table[name].tolist() for name in ("doc_id", *columns)), strict=True):
        rows.setdefault(doc_id, []).append(tuple(values))
    return rows


def typed_table(rows: list[tuple], columns: Mapping[str, Any]) -> pd.DataFrame:
    """A table whose columns have their types even when it is empty."""
    values = zip(*rows, strict=True) if rows else [()] * len(columns)
    pairs = zip(columns.items(), values, strict=True)
    return pd.DataFrame({name: pd.Series(column, dtype=kind) for (name, kind), column in pairs})
