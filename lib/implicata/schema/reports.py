"""The first stages of the schema job: which reports are learned from, and the values that they mention."""

import gc
import json
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from implicata.base import shares
from implicata.base.cache import cached, code_digest, digest
from implicata.base.errors import InputError
from implicata.base.stages import Memory, settled, stage
from implicata.schema.attributes import Schema
from implicata.schema.editing.recall import EarlierRun
from implicata.schema.excerpts import Excerpt, first_of
from implicata.schema.exports.schema_file import load_schema
from implicata.schema.exports.sqlite import read_sqlite
from implicata.schema.incidents.terms import trace_table
from implicata.schema.parameters import MILLION, SchemaParameters
from implicata.schema.values.lexicon import TEXT
from implicata.schema.values.mentions import find_mentions
from implicata.schema.values.people import learn_person_nouns
from implicata.schema.values.published import InputDates, input_dates
from implicata.schema.values.syntax import Syntax
from implicata.schema.values.usage import Naming, Usage
from implicata.text.analysis import TextAnalysis
from implicata.text.corpus import Corpus
from implicata.text.ids import text_key
from implicata.text.parsing import model_version

SHARE = 700_000  # characters, which take a worker about 200 MB
FOR_USAGE = 1_500_000  # characters, where nothing but the usage is learned from them
SMALL = 200_000  # characters, under which nothing is worth storing or keeping
GROWTH = 0.1  # the share by which a corpus may grow before it is learned from anew


class Reports(TextAnalysis[SchemaParameters]):
    job = "schema"
    parameter_class = SchemaParameters
    sample = "aircrashes"
    imperatives = False

    def continued(self, folder: Path) -> Self:
        if not self.parameters.previous:
            with suppress(InputError):  # results that are gone or damaged must not stop them being made again
                read_sqlite(folder / "records.sqlite", ["attributes"])
                load_schema(folder / "schema.json")
                return self.replace(previous=folder / "records.sqlite")
        return self

    @property
    def excerpt(self) -> Excerpt | None:
        """The source, if this analysis reads a part of a corpus on behalf of another."""
        return source if isinstance(source := self.source, Excerpt) else None

    @stage
    def saved_schema(self) -> Schema | None:
        """The schema that the parameter `schema` names, which takes the place of sampling."""
        if self.excerpt and self.excerpt.schema:
            return self.excerpt.schema
        return load_schema(self.parameters.schema) if self.parameters.schema else None

    @stage
    def _earlier(self) -> EarlierRun:
        return EarlierRun(self.parameters.previous, self.corpus)

    @stage
    def input_dates(self) -> InputDates:
        """The input's columns of dates, and each report's date of publication."""
        if self.excerpt:
            return InputDates({}, [], self.excerpt.published)
        return input_dates(self.documents, self.parameters.date_column)

    @stage
    def _sizes(self) -> pd.Series:
        return self.documents["text"].str.len()

    @property
    def _is_small(self) -> bool:
        return bool(self._sizes.sum() < SMALL)

    @stage
    def _order(self) -> pd.Series:
        """The order in which samples take reports. It holds as a corpus grows, and pins go by it too."""
        return pd.Series([text_key(text) for text in self.documents["text"]], dtype="str")

    @settled
    def is_large(self) -> bool:
        """Whether the corpus is learned from a sample."""
        return not self.excerpt and 0 < self.parameters.sample * MILLION < self._sizes.sum()

    @stage
    def _marks(self) -> np.ndarray:
        """What a later run knows each report by. Its id will not do, since it may come from a file's name."""
        table = self.documents.filter(["incident_id", "folder"]).assign(text=self._order)
        marks = pd.util.hash_pandas_object(table, index=False)
        return (marks + marks.groupby(marks).cumcount().astype("uint64")).to_numpy()

    @settled
    def added(self) -> np.ndarray:
        """The reports that have come since the last run learned its columns, if those are kept."""
        keys, known = self._marks, self._earlier.learned_from
        is_old = np.isin(keys, known)
        has_grown = is_old.sum() == len(known) and len(keys) <= (1 + GROWTH) * len(known)
        return ~is_old & (has_grown and self.parameters.keep_columns and not self._is_small)

    @property
    def _basis(self) -> Self:
        """The analysis of the reports that were not `added`. Its costly stages are in the cache."""
        return self.replace(source=self._earlier_corpus, previous="") if self.added.any() else self

    @stage
    def _earlier_corpus(self) -> Corpus:
        return self.corpus.only(self.documents["doc_id"][~self.added])

    def _excerpt(self, rows: np.ndarray | Collection[str], **known: Any) -> Excerpt:
        _ = self._parsed_ahead
        doc_ids = self.documents["doc_id"][rows] if isinstance(rows, np.ndarray) else rows
        return Excerpt.of(self.corpus, self.input_dates.published, doc_ids, **known)

    def _reading(self, excerpt: Excerpt) -> Self:
        return self.replace(source=excerpt, corrections="", previous="", columns="")

    @classmethod
    def of_share(cls, excerpt: Excerpt, parameters: dict[str, Any]) -> Self:
        """An analysis for a worker, which holds nothing once it is done."""
        gc.collect()  # the last share's analysis refers to itself, and would stay for several more
        analysis = cls(excerpt, **parameters)
        analysis._memory = Memory()
        return analysis

    @property
    def _parser(self) -> dict[str, Any]:
        return {"parser": self.parameters.parser, "parser_model": self.parameters.parser_model}

    @stage
    def _reader(self) -> str:
        """A hash of all that a report's values depend on, but for the report and the usage."""
        parser = "" if self.corpus_is_parsed else model_version(*self._parser.values())
        return digest(code_digest(), parser, self.saved_schema and self.saved_schema.person_nouns)

    @stage
    def _content(self) -> str:
        given = self.excerpt and self.excerpt.usage
        return digest(self._reader, self.corpus.keys, self.input_dates.published, given and given.key)

    def stored(self, name: str, compute: Callable[[], pd.DataFrame], *key: Any) -> pd.DataFrame:
        """A table that follows from the reports and `key`, kept on the disk for later runs."""
        if self._is_small or (self.excerpt and self.excerpt.is_share):
            return compute()
        return cached(name, [self._content, *key], compute)

    def _stored_text(self, name: str, compute: Callable[[], str], *key: Any) -> str:
        return str(self.stored(name, lambda: pd.DataFrame({"text": [compute()]}), *key)["text"].item())

    @stage
    def syntax(self) -> Syntax:
        """The tokens, with the nouns for people that the corpus or a saved schema gives."""
        syntax, known = Syntax(self.tokens), self.saved_schema or (self.excerpt and self.excerpt.usage)
        return syntax.with_person_nouns(known.person_nouns if known else learn_person_nouns(syntax))

    @stage
    def _read(self) -> tuple[pd.DataFrame, Usage]:
        given, days = self.excerpt.usage if self.excerpt else None, self.input_dates.published
        mentions, usage = find_mentions(self.documents, self.syntax, published=days, usage=given)
        return mentions, given or usage._replace(key=self._content)

    @property
    def mentions(self) -> pd.DataFrame:
        """Every number, date, code, name and thing, typed and normalised."""
        return self._read[0]

    @stage
    def usage(self) -> Usage:
        """What the corpus shows about its own words."""
        if self.excerpt and self.excerpt.usage:
            return self.excerpt.usage
        *plain, naming = json.loads(self._stored_text("usage", lambda: json.dumps(self._read[1])))
        return Usage._make([*plain, Naming(*naming)])

    @stage
    def _entities(self) -> pd.DataFrame:
        return self.mentions[self.mentions["type"] != TEXT]

    def _traces(self) -> pd.DataFrame:
        """What grouping compares reports by. A large corpus gives it in shares."""
        doc_ids = self.documents["doc_id"]
        if not self.is_large:
            return trace_table(doc_ids.tolist(), self.tokens, self._entities)
        basis = self._basis
        firsts = first_of(basis.documents["doc_id"], basis._order, basis._sizes, FOR_USAGE)
        usage, days = basis._reading(basis._excerpt(firsts)).usage, self.input_dates.published
        own = zip(doc_ids.tolist(), self.corpus.keys.tolist(), days.tolist(), strict=True)
        ledger = shares.Ledger({doc_id: digest("traces", usage.key, *key) for doc_id, *key in own}, 1)
        sizes, parameters = (
            dict(zip(doc_ids, self._sizes.tolist(), strict=True)),
            self._parser | {"workers": 1},
        )

        def task(share: Sequence[str]) -> tuple[Excerpt, dict[str, Any]]:
            return self._excerpt(share, usage=usage, is_share=True), parameters

        lacking = shares.in_shares(((doc_id, sizes[doc_id]) for doc_id in ledger.lacking()), SHARE)
        ledger.compute(_trace_share, task, list(lacking), self.pool, "Reading the reports")
        parts = (
            ledger.load(share) or _trace_share(task(share))
            for share in shares.in_shares(sizes.items(), SHARE)
        )
        return pd.concat([tables[0] for tables in parts], ignore_index=True)


def _trace_share(task: tuple[Excerpt, dict[str, Any]]) -> shares.Tables:
    return [Reports.of_share(*task)._traces()]
