"""The second stage: fill the database from a schema. Nothing here samples or learns."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from implicata.schema.attributes import Attribute, Schema
from implicata.schema.contexts.extended import FIRST
from implicata.schema.filling.confidence import confidences
from implicata.schema.filling.ranking import Candidate, align, rank
from implicata.schema.filling.votes import LEAST_SUPPORT, LEAST_WEIGHT, Ballot
from implicata.schema.values.lexicon import FAMILIES

EVIDENCE = {"incident_id": "str", "attribute": "str", "value": "str", "value_id": "int64", "mention": "int64"}
EVIDENCE |= {"doc_id": "str", "story": "str", "sentence": "int64", "start": "int64", "end": "int64"}
EVIDENCE |= {"text": "str", "context": "str", "weight": "float64", "support": "float64", "type": "str"}
EVIDENCE |= {"number": "float64", "sentence_start": "int64", "sentence_end": "int64"}
EVIDENCE |= {"published": "int64", "bearer": "int64", "at_least": "bool", "revised": "bool"}
CELLS = ["incident_id", "attribute", "rank", "value", "confidence", "doc_id", "start", "end", "text"]
CELLS += ["status", "type", "number", "reports", "value_id"]
SHOWN = [
    "incident_id",
    "attribute",
    "value",
    "value_id",
    "doc_id",
    "start",
    "end",
    "text",
    "context",
    "weight",
]
MOST_RIVALS = 3
RANKED = {"row": "int64", "rank": "int64", "confidence": "float64", "status": "str", "reports": "int64"}


class _Sighting(NamedTuple):
    """What ranking reads of the row of the evidence `at` a position."""

    at: int
    incident_id: str
    value_id: int
    support: float
    number: float
    weight: float
    published: int
    story: str
    bearer: int
    context: str
    at_least: bool
    revised: bool


def fill(schema: Schema, ballots: dict[str, Ballot]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The evidence, and the cells that it gives."""
    evidence = weigh_evidence(schema, ballots)
    return evidence[SHOWN], fill_cells(evidence, schema)


def weigh_evidence(schema: Schema, ballots: dict[str, Ballot]) -> pd.DataFrame:
    """Every mention behind every cell, with its strongest context, its `weight` and its value's `support`."""
    parts = [
        _evidence(a, ballots[FAMILIES[a.type]]) for a in schema.attributes if FAMILIES[a.type] in ballots
    ]
    table = pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=list(EVIDENCE))
    return table[list(EVIDENCE)].astype(EVIDENCE)


def _evidence(attribute: Attribute, ballot: Ballot) -> pd.DataFrame:
    votes = ballot.votes(attribute)
    weights = votes.mentions[ballot.mention_of_sighting]
    support = votes.support[ballot.value_of_mention][ballot.mention_of_sighting]
    rows = np.flatnonzero((weights > 0) & (support >= LEAST_SUPPORT))
    rows = rows[votes.sightings[rows] > 0]
    # A wording explains a mention better than its coming first does.
    first = ballot.is_first[ballot.context_of_sighting[rows]]
    rows = rows[np.lexsort((-votes.sightings[rows], first, ballot.mention_of_sighting[rows]))]
    rows = rows[np.flatnonzero(np.diff(ballot.mention_of_sighting[rows], prepend=-1))]
    evidence = ballot.table.iloc[ballot.rows[rows]].assign(
        attribute=attribute.name, weight=weights[rows].round(3), support=support[rows].round(6)
    )
    return _with_bearers(evidence, ballot.mentions) if attribute.type == "age" else evidence


def _with_bearers(evidence: pd.DataFrame, mentions: pd.DataFrame) -> pd.DataFrame:
    """Take "the 31-year-old" for Ann if the incident has "Ann, 31", even where that is no evidence here."""
    named = mentions[mentions["bearer"] >= 0].drop_duplicates("value_id").set_index("value_id")["bearer"]
    placed = evidence["value_id"].isin(evidence.loc[evidence["bearer"] >= 0, "value_id"])
    elsewhere = named.reindex(evidence["value_id"], fill_value=-1).to_numpy()
    return evidence.assign(bearer=np.where(placed, evidence["bearer"], elsewhere))


def fill_cells(evidence: pd.DataFrame, schema: Schema) -> pd.DataFrame:
    """One row for each value of each cell, best first, with the mention that shows it best.

    `status` is "best" for rank 1, "also" for another true value, and "rival" for one that competes.
    """
    groups = defaultdict(list)
    for attribute in schema.attributes:
        groups[attribute.group, "" if attribute.group else attribute.name].append(attribute)
    evidence = evidence.reset_index(drop=True)
    parts = {name: part for group in groups.values() for name, part in _ranked(evidence, group)}
    in_order = [parts[attribute.name] for attribute in schema.attributes] or [
        pd.DataFrame(columns=list(RANKED))
    ]
    ranked = pd.concat(in_order, ignore_index=True).astype(RANKED)
    return evidence.iloc[ranked["row"]].reset_index(drop=True).join(ranked)[CELLS]


def _ranked(evidence: pd.DataFrame, group: list[Attribute]) -> Iterator[tuple[str, pd.DataFrame]]:
    """Rank the values of attributes that describe one thing, or of one that stands alone."""
    found = [_candidates(evidence[evidence["attribute"] == attribute.name]) for attribute in group]
    for attribute, cells in zip(group, found, strict=True):
        for cell in cells.values():
            rank(cell, attribute)
    for incident in set().union(*found) if len(group) > 1 else ():
        align([cells.get(incident, []) for cells in found], group)
    for attribute, cells in zip(group, found, strict=True):
        rows = [
            (candidate.row, at, confidence, candidate.status, len(candidate.stories))
            for _, cell in sorted(cells.items())
            for at, (candidate, confidence) in enumerate(_worth_listing(cell, attribute), start=1)
        ]
        yield attribute.name, pd.DataFrame(rows, columns=list(RANKED)).astype(RANKED)


def _worth_listing(cell: list[Candidate], attribute: Attribute) -> Iterator[tuple[Candidate, float]]:
    """Every true value and the strongest rivals, each with its confidence."""
    rivals = 0
    for candidate, confidence in zip(cell, confidences(cell, attribute), strict=True):
        rivals += candidate.status == "rival"
        if candidate.status != "rival" or rivals <= MOST_RIVALS:
            yield candidate, confidence


def _candidates(evidence: pd.DataFrame) -> dict[str, list[Candidate]]:
    """The values that one attribute's evidence gives each incident."""
    cells: dict[str, list[Candidate]] = defaultdict(list)
    known: dict[int, Candidate] = {}
    columns = (evidence[name].tolist() for name in _Sighting._fields[1:])
    for row in map(_Sighting, evidence.index.tolist(), *columns, strict=True):
        value_id, weight = row.value_id, row.weight
        if (candidate := known.get(value_id)) is None:
            candidate = known[value_id] = Candidate(value_id, row.support, row.number, row.at, weight)
            cells[row.incident_id].append(candidate)
        if weight > candidate.weight:
            candidate.row, candidate.weight = row.at, weight
        candidate.latest = max(candidate.latest, row.published)
        candidate.exact |= not row.at_least
        candidate.revised |= row.revised
        candidate.worded |= not row.context.startswith(FIRST)
        candidate.stories.add(row.story)
        if row.bearer >= 0:
            candidate.bearers.add(row.bearer)
    return cells


def records(cells: pd.DataFrame, schema: Schema, incidents: pd.DataFrame) -> pd.DataFrame:
    """One row an incident and one column an attribute. A cell with no evidence is missing, not zero."""
    best = cells[cells["rank"] == 1].pivot(index="incident_id", columns="attribute", values="value")
    rows = pd.Index(sorted(set(incidents["incident_id"])), name="incident_id", dtype="str")
    names = [attribute.name for attribute in schema.attributes]
    return best.reindex(index=rows, columns=names).astype("str").rename_axis(columns=None).reset_index()


def attribute_table(schema: Schema, cells: pd.DataFrame, incidents: pd.DataFrame) -> pd.DataFrame:
    """One row an attribute: how full it is, its question or strongest contexts, and its commonest values."""
    best = dict(list(cells[cells["rank"] == 1].groupby("attribute")["value"]))
    total = max(incidents["incident_id"].nunique(), 1)
    rows = []
    for attribute in schema.attributes:
        values = best.get(attribute.name, pd.Series(dtype="str"))
        contexts = [context for context, weight in attribute.contexts.items() if weight >= LEAST_WEIGHT][:5]
        examples = " | ".join(values.value_counts().index[:3])
        row = attribute.name, attribute.type, len(values), len(values) / total, attribute.several
        rows.append((*row, attribute.question or " | ".join(contexts), examples))
    return pd.DataFrame(
        rows, columns=["attribute", "type", "incidents", "share", "several", "contexts", "examples"]
    )
