"""Small tables that let the notebooks show each stage of the schema job."""

from datetime import date
from typing import TYPE_CHECKING

import pandas as pd

from implicata.base.words import counted
from implicata.schema.contexts.extended import FIRST, path_contexts
from implicata.schema.contexts.phrases import phrase_contexts
from implicata.schema.incidents.differences import Differences
from implicata.schema.values.lexicon import TEXT
from implicata.schema.values.magnitudes import magnitudes
from implicata.schema.values.syntax import Syntax

if TYPE_CHECKING:
    from implicata.schema.analysis import SchemaAnalysis

KINDS = ("phrase", "path", "tsg")
SAMPLE_WORDS = 30_000  # a grammar for this many takes a quarter of a second
AROUND = 8  # words on each side of the value in an example
GROUPED_BY = {
    "column": "by the input's incident ids",
    "folder": "by subfolder",
    "pattern": "by the pattern",
    "similarity": "by the words and values that they share",
    "correction": "by your corrections",
}


def describe_grouping(incidents: pd.DataFrame) -> str:
    """How the reports became incidents, in plain sentences."""
    ways = incidents["grouped_by"].value_counts()
    text = f"{counted(len(incidents), 'report')} on {counted(incidents['incident_id'].nunique(), 'incident')}"
    used = [words for way, words in GROUPED_BY.items() if way in ways]
    text += f", grouped {' and '.join(used)}." if used and len(incidents) > 1 else "."
    if "none" in ways:
        text += f" With no id or match to group by, and so left alone: {counted(ways['none'], 'report')}."
    if (stories := incidents["story"].nunique()) < len(incidents):
        text += f" Copies of one story count once, which leaves {counted(stories, 'story', 'stories')}."
    return text


def describe_input(analysis: SchemaAnalysis) -> str:
    """Which of the input's columns and folders were used for dates and for grouping."""
    documents, dates, incidents = analysis.documents, analysis.input_dates, analysis.found_incidents
    text = "No column of publication dates was found, so a weekday stays a weekday; -p date_column names one."
    if dates.publication:
        named, dated = " and ".join(map(repr, dates.publication)), int((dates.published > 0).sum())
        text = f"Publication dates are from the column {named}, which dates {counted(dated, 'report')}."
    compared = (incidents["grouped_by"] == "similarity").to_numpy()
    if compared.any() and (columns := Differences(documents, dates).columns):
        text += f" Similar reports were told apart by {', '.join(map(repr, columns))}."
    folders = set(documents["folder"][compared]) - {""}
    if analysis.parameters.grouping == "auto" and folders and documents["folder"].nunique() > 1:
        text += f" Not taken for incidents: {counted(len(folders), 'subfolder')}, such as {min(folders)!r}."
        text += " -p grouping folder takes every subfolder for one."
    return text


def incident_days(analysis: SchemaAnalysis) -> pd.Series:
    """Each incident's day as digits, such as 20190600 for June 2019. The name says where they come from.

    That is the first column of dates, unless the reports' publication dates twice as many incidents.
    """
    published = pd.Series(analysis.input_dates.published).where(lambda days: days > 0)
    first = published.groupby(analysis.incidents["incident_id"].to_numpy()).min().dropna()
    digits = [int(f"{date.fromordinal(int(day)):%Y%m%d}") for day in first.tolist()]
    for name in (attribute.name for attribute in analysis.schema.attributes if attribute.type == "date"):
        values = analysis.records[name].dropna().tolist()
        days = [day[1] for day in map(magnitudes(values, "date").of.get, values) if day and not day[0]]
        if 2 * len(days) > len(digits):
            return pd.Series(days, name=f"the column {name}", dtype="int64")
    return pd.Series(digits, name="the date of their first report", dtype="int64")


def value_types(values: pd.DataFrame) -> pd.DataFrame:
    """How often each type of value is stated, with a common example, if possible one that was normalised."""
    seen = values[["type", "text", "value"]].value_counts().reset_index().drop(columns="count")
    unchanged = seen["text"].str.casefold() == seen["value"].str.casefold()
    examples = seen.iloc[unchanged.argsort(kind="stable")].drop_duplicates("type")
    examples = examples.rename(columns={"text": "as written", "value": "normalised"})
    return values["type"].value_counts().reset_index(name="mentions").merge(examples)


def sampled_contexts(analysis: SchemaAnalysis, *, words: int = SAMPLE_WORDS) -> pd.DataFrame:
    """All three kinds of context for the first `words` of the corpus, with each mention's report."""
    return analysis.stored("kinds", lambda: _sampled_contexts(analysis, words), analysis.incidents, words)


def _sampled_contexts(analysis: SchemaAnalysis, words: int) -> pd.DataFrame:
    from implicata.schema.contexts.grammar import grammar_contexts  # imports Numba

    tokens = analysis.tokens
    if len(tokens) > words:
        later = tokens[["doc_id", "sentence"]].iloc[words:]
        tokens = tokens.iloc[: words + int((later == later.iloc[0]).all(axis=1).sum())]  # whole sentences
    # Things have only paths, so there is nothing to compare.
    within = (analysis.values["last"] < len(tokens)) & (analysis.values["type"] != TEXT)
    mentions, values = analysis.mentions[within], analysis.values[within]
    syntax = Syntax(tokens).with_person_nouns(analysis.syntax.person_nouns)
    tables = (
        phrase_contexts(syntax, mentions),
        path_contexts(syntax, values),
        grammar_contexts(tokens, mentions),
    )
    stacked = pd.concat([table.assign(kind=kind) for kind, table in zip(KINDS, tables, strict=True)])
    return stacked.merge(values[["mention", "doc_id", "incident_id", "type"]])


def side_by_side(sample: pd.DataFrame, values: pd.DataFrame) -> pd.DataFrame:
    """The first mention of each type that has all three kinds of context, with those contexts."""
    complete = sample[sample.groupby("mention")["kind"].transform("nunique") == len(KINDS)]
    chosen = complete.sort_values("mention", kind="stable").drop_duplicates("type")["mention"]
    shown = sample[sample["mention"].isin(chosen)].groupby(["mention", "kind"])["context"].agg(list).unstack()
    return values.iloc[shown.index].join(shown.reindex(columns=list(KINDS)))


def context_reach(sample: pd.DataFrame) -> pd.DataFrame:
    """By kind and number of `incidents`: the `share` of mentions with a telling context seen in as many.

    A context is telling if it has a content word; a bare mask recurs everywhere and says nothing.
    """
    telling = sample[sample["words"].str.contains(r"(?:^| )[^( ]")]
    seen_in = telling.groupby(["kind", "context"])["incident_id"].transform("nunique")
    best, mentions = seen_in.groupby([telling["kind"], telling["mention"]]).max(), sample["mention"].nunique()
    rows = [
        (kind, least, (reach >= least).sum() / mentions)
        for kind, reach in best.groupby("kind")
        for least in range(1, 11)
    ]
    return pd.DataFrame(rows, columns=["kind", "incidents", "share"])


def fitted_contexts(analysis: SchemaAnalysis) -> pd.DataFrame:
    """Learn and fill the database once with each kind of context."""
    runs = {kind: analysis.replace(contexts=kind, schema="", corrections="") for kind in KINDS}
    return pd.DataFrame([{"contexts": kind, **run.measures()} for kind, run in runs.items()])


def wording_table(analysis: SchemaAnalysis, name: str) -> pd.DataFrame:
    """Each wording of a column, with the number of cells whose best value it states, and an example."""
    wordings = next((a.wordings for a in analysis.schema.attributes if a.name == name), [])
    database, place = analysis.database, ["doc_id", "start", "end"]
    best = database.cells.query("attribute == @name and rank == 1")[["incident_id", "attribute", "value"]]
    seen = analysis.held.filling_sightings[[*place, "context"]].rename(columns={"context": "wording"})
    stated = database.evidence.merge(best).merge(seen[seen["wording"].isin(wordings)], on=place)
    # Coming first gives a cell only where no other wording does.
    stated = stated[~stated["wording"].str.startswith(FIRST) | (stated["wording"] == stated["context"])]
    cells = stated.groupby("wording")["incident_id"].nunique().reindex(wordings, fill_value=0)
    examples = {}
    for row in stated.sort_values("weight", ascending=False).drop_duplicates("wording").to_dict("records"):
        start, end = (row[side] - row["sentence_start"] for side in ("start", "end"))
        before, after = row["sentence"][:start].split(" "), row["sentence"][end:].split(" ")
        words = f"{' '.join(before[-AROUND:])}«{row['text']}»{' '.join(after[:AROUND])}".split()
        examples[row["wording"]] = (
            "…" * (len(before) > AROUND) + " ".join(words) + "…" * (len(after) > AROUND)
        )
    table = pd.DataFrame({"wording": wordings, "cells": cells.to_numpy()})
    table["example"] = [examples.get(wording, "") for wording in wordings]
    return table.sort_values("cells", ascending=False, kind="stable")


def attribute_grammars(clusters: pd.DataFrame, names: list[str], *, shown: int = 8) -> pd.DataFrame:
    """Donahue's Table 2: each attribute, then the noise, with its commonest contexts."""
    rows = [
        (name, len(own), own["stability"].mean(), "  ·  ".join(own["context"].head(shown)))
        for name in [*names, "noise"]
        if len(own := clusters[clusters["attribute"] == name])
    ]
    return pd.DataFrame(rows, columns=["attribute", "contexts", "stability", "commonest contexts"])
