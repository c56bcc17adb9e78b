"""The finished database as plain tables, which the CSV, Excel and SQLite files and the report all show."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from implicata.schema.attributes import NUMERIC, Schema
from implicata.schema.values.quantities import QUANTITY
from implicata.text.corpus import Corpus, page_numbers

VALUE = ["incident_id", "attribute", "value"]
PLACE = ["doc_id", "start", "end", "text"]
SETTING = ["sentence", "sentence_start", "page"]
CELL_COLUMNS = ["incident_id", "attribute", "rank", "value", "confidence", *PLACE, "status", "reports"]
UNWRITTEN = ["type", "number"]
# An input column of such a name gets a prefix, in every file alike.
TAKEN = {*CELL_COLUMNS, *SETTING, "story", "grouped_by", "context", "weight", "item"}
TAKEN |= {"action", "correction", "applied", "other_values"}
AROUND = 300  # characters kept on each side of a value, in case a parser took a whole page for a sentence


class Part(NamedTuple):
    """Some incidents' rows. `sentence_start` is where `sentence` begins in its report; PDFs give `page`."""

    cells: pd.DataFrame  # one row a value, with its best evidence
    evidence: pd.DataFrame  # one row a mention
    blanks: pd.DataFrame  # one row for each empty cell that may be in doubt, with a value that it might have
    together: pd.DataFrame  # one row for each value of an item

    @property
    def written_cells(self) -> pd.DataFrame:
        return self.cells.drop(columns=UNWRITTEN)


@dataclass(frozen=True)
class Database:
    """The large tables come in `parts`. Only who asks for a whole one holds it, and no writer does."""

    records: pd.DataFrame  # one row an incident: the attributes, and then the input's own columns
    attributes: pd.DataFrame
    contexts: pd.DataFrame  # attribute, context, weight
    reports: pd.DataFrame  # doc_id, incident_id, story, grouped_by, text
    sources: pd.DataFrame  # doc_id, file and the input's other columns
    parts: Iterable[Part]
    pins: dict[str, str]  # by which a correction finds each attribute again
    learned_from: np.ndarray  # a hash of each report that the columns come from

    @cached_property
    def cells(self) -> pd.DataFrame:
        return pd.concat([part.cells for part in self.parts], ignore_index=True)

    @cached_property
    def evidence(self) -> pd.DataFrame:
        return pd.concat([part.evidence for part in self.parts], ignore_index=True)

    @cached_property
    def together(self) -> pd.DataFrame:
        return pd.concat([part.together for part in self.parts], ignore_index=True)

    def cells_of(self, incidents: Collection[str]) -> pd.DataFrame:
        return pd.concat(part.cells[part.cells["incident_id"].isin(incidents)] for part in self.parts)

    def with_sources(self, table: pd.DataFrame) -> pd.DataFrame:
        """Add the input's other columns (URL, outlet, date) to a table that has `doc_id`."""
        return table.merge(self.sources, on="doc_id", how="left")

    @property
    def own_columns(self) -> list[str]:
        """The columns of the records that come from the input."""
        return list(self.records.columns[1 + len(self.attributes) :])

    @property
    def items(self) -> pd.DataFrame:
        """The child table: one row a person or thing, with the values that were stated together."""
        key = ["incident_id", "item"]
        wide = self.together.drop_duplicates([*key, "attribute"]).pivot(
            index=key, columns="attribute", values="value"
        )
        names = [name for name in self.attributes["attribute"] if name in wide]
        return wide[names].rename_axis(columns=None).reset_index()

    def typed(self, table: pd.DataFrame, *, mixed: bool = True) -> pd.DataFrame:
        """`records` or `items` with numbers as numbers. Units move to a column of their own.

        If a column may be `mixed`, as a spreadsheet's may, ranges and words stand among its numbers.
        Otherwise they too get columns of their own, since SQL takes any text for larger than any number.
        """
        kinds = dict(zip(self.attributes["attribute"], self.attributes["type"], strict=True))
        columns, taken = {}, {name.casefold() for name in table}
        for name in table:
            columns[name] = table[name]
            if kinds.get(name) not in NUMERIC:
                continue
            parts = table[name].astype("str").str.extract(QUANTITY)
            is_number = parts["low"].notna() & parts["high"].isna()
            columns[name] = _numbers(parts["low"].where(is_number))
            others, words = {"unit": parts["unit"]}, parts["figure"].fillna(table[name]).mask(is_number)
            if mixed and words.notna().any():
                columns[name] = columns[name].astype("object").mask(words.notna(), words)
            elif words.notna().any():
                others |= {
                    "low": _numbers(parts["low"]),
                    "high": _numbers(parts["high"].fillna(parts["low"])),
                }
                others["text"] = table[name].mask(is_number)
            for part, column in others.items():
                if part != "unit" or column.notna().any():
                    columns[_unused(f"{name}_{part}", taken)] = column
        return pd.DataFrame(columns)


def assemble(documents: pd.DataFrame, *, schema: Schema, **tables: Any) -> Database:
    wordings = [(a.name, wording, a.contexts[wording]) for a in schema.attributes for wording in a.wordings]
    contexts = pd.DataFrame(wordings, columns=["attribute", "context", "weight"]).astype(
        {"weight": "float64"}
    )
    return Database(contexts=contexts, sources=_sources(documents), **tables)


def part_of(
    corpus: Corpus,
    sentences: pd.DataFrame,
    cells: pd.DataFrame,
    evidence: pd.DataFrame,
    blanks: pd.DataFrame,
    together: pd.DataFrame,
) -> Part:
    """Give each row its sentence. Evidence for a value that a correction cleared is left out."""
    kept = evidence.drop(columns="value").merge(cells[[*VALUE, "value_id"]])  # a correction may respell it
    pointed = cells.dropna(subset="start").astype({"start": "int64", "end": "int64"})
    # A value that a correction set may point at words that no context had picked out.
    stated = pd.concat([kept[[*VALUE, *PLACE, "context", "weight"]], pointed[[*VALUE, *PLACE]]])
    key = ["attribute", *PLACE[:3]]
    stated = _in_sentences(
        stated.drop_duplicates(key).sort_values("incident_id", kind="stable"), sentences, corpus
    )
    nullable = dict.fromkeys(["start", "end"], "Int64")
    settings = stated[[*key, *SETTING]].astype(nullable | {"sentence_start": "Int64"})
    cells = cells[[*CELL_COLUMNS, *UNWRITTEN]].astype(nullable).merge(settings, how="left")
    return Part(cells, stated, _in_sentences(blanks, sentences, corpus), together)


def sentence_bounds(tokens: pd.DataFrame) -> pd.DataFrame:
    """One row a sentence, in the order of their starts."""
    bounds = tokens.groupby(["doc_id", "sentence"]).agg(
        sentence_start=("start", "min"), sentence_end=("end", "max")
    )
    return bounds.astype("int64").droplevel("sentence").reset_index().sort_values("sentence_start")


def _in_sentences(mentions: pd.DataFrame, sentences: pd.DataFrame, corpus: Corpus) -> pd.DataFrame:
    texts = dict(zip(corpus.documents["doc_id"].tolist(), corpus.documents["text"].tolist(), strict=True))
    mentions = mentions.reset_index(drop=True)

    def bound(name: str, at: pd.Series) -> pd.Series:
        places = pd.DataFrame({"doc_id": mentions["doc_id"].astype("str"), "at": at.astype("int64")})
        places = places.sort_values("at")
        found = pd.merge_asof(places, sentences, left_on="at", right_on="sentence_start", by="doc_id")
        return found[name].set_axis(places.index).sort_index().fillna(0).astype("int64")

    start, end = mentions["start"], mentions["end"]  # a value may run on into the next sentence
    opens = bound("sentence_start", start).clip(start - AROUND, start)
    closes = bound("sentence_end", end - 1).clip(end, end + AROUND)
    doc_ids = mentions["doc_id"].tolist()
    words = [texts[doc][a:b] for doc, a, b in zip(doc_ids, opens.tolist(), closes.tolist(), strict=True)]
    return mentions.assign(
        sentence=pd.array(words, "str"), sentence_start=opens, page=page_numbers(corpus.pages, mentions)
    )


def _sources(documents: pd.DataFrame) -> pd.DataFrame:
    others = documents.drop(columns=["doc_id", "text", "folder", "incident_id"], errors="ignore")
    taken = set(TAKEN)
    plain = ("".join(filter(str.isprintable, str(name))) for name in others)
    names = [_unused(f"source_{name}" if name.casefold() in TAKEN else name, taken) for name in plain]
    return pd.concat([documents["doc_id"], others.set_axis(names, axis=1)], axis=1)


def _unused(name: str, taken: set[str]) -> str:
    while name.casefold() in taken:
        name += "_"
    taken.add(name.casefold())
    return name


def _numbers(written: pd.Series) -> pd.Series:
    numbers = written.astype("float64")
    known = numbers.dropna()
    return numbers.astype("Int64") if ((known % 1 == 0) & (known.abs() < 2**53)).all() else numbers
