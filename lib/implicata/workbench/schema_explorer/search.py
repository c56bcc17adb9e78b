"""Find incidents by anything that the database holds of them, as the report's search does."""

import re
import unicodedata
from functools import cached_property

import pandas as pd

from implicata.schema.exports.database import Database
from implicata.workbench.schema_findings import citations

TERM = re.compile(r'["“]([^"”]+)["”]?|([^ "“”]+)')
ACCENTS = re.compile("[\u0300-\u036f]")


class Search:
    def __init__(self, database: Database) -> None:
        self.database = database

    def __call__(self, query: str) -> list[str]:
        """The incidents that have every word, and every phrase in quotation marks."""
        terms = [phrase or word for phrase, word in TERM.findall(_folded(query))]
        if not terms:
            return self.database.records["incident_id"].tolist()
        return [incident for incident, words in self._words.items() if all(term in words for term in terms)]

    @cached_property
    def _words(self) -> dict[str, str]:
        database = self.database
        reports = database.reports.assign(source=database.reports["doc_id"].map(citations(database.sources)))
        said = pd.concat(
            table.set_index("incident_id", drop=False)[name]
            for table, name in (
                *((database.records, name) for name in ("incident_id", *database.own_columns)),
                (database.cells, "value"),
                (reports, "source"),
                (reports, "text"),
            )
        )
        return {str(key): _folded(" ".join(words)) for key, words in said.dropna().groupby(level=0)}


def _folded(text: str) -> str:
    return " ".join(ACCENTS.sub("", unicodedata.normalize("NFKD", text)).lower().split())
