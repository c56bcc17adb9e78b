"""The second stage: fill the database from a schema. Nothing here samples or learns."""

from collections import defaultdict

import numpy as np
import pandas as pd

from implicata.schema.attributes import Attribute, Schema
from implicata.schema.contexts import FIRST
from implicata.schema.lexicon import FAMILIES
from implicata.schema.ranking import Candidate, align, confidences, rank
from implicata.schema.votes import LEAST_SUPPORT, Ballot

EVIDENCE = {"incident_id": "str", "attribute": "str", "value": "str", "value_id": "int64", "mention": "int64"}
EVIDENCE |= {"doc_id": "str", "story": "str", "sentence": "int64", "start": "int64", "end": "int64"}
EVIDENCE |= {"text": "str", "context": "str", "weight": "float64", "support": "float64", "type": "str"}
EVIDENCE |= {"number": "float64", "sentence_start": "int64", "sentence_end": "int64"}
EVIDENCE |= {"published": "int64", "bearer": "int64", "at_least": "bool"}
CELLS = ["incident_id", "attribute", "rank", "value", "confidence", "doc_id", "start", "end", "text"]
CELLS += ["status", "type", "number", "reports", "value_id", "mention"]
RANKED = {"row": "int64", "rank": "int64", "confidence": "float64", "status": "str", "reports": "int64"}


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
    return ballot.seen.iloc[rows].assign(
        attribute=attribute.name, weight=weights[rows].round(3), support=support[rows].round(6)
    )


def fill_cells(evidence: pd.DataFrame, schema: Schema) -> pd.DataFrame:
    """One row for each value of each cell, best first, with the mention that shows it best.

    `status` is "best" for rank 1, "also" for another true value, and "rival" for one that competes.
    """
    found = _candidates(evidence)
    groups = defaultdict(list)
    for attribute in schema.attributes:
        groups[attribute.group].append(attribute)
        for cell in found[attribute.name].values():
            rank(cell, attribute)
    for attributes in (members for group, members in groups.items() if group):
        for incident in {incident for attribute in attributes for incident in found[attribute.name]}:
            align([found[attribute.name].get(incident, []) for attribute in attributes], attributes)
    rows = [
        (candidate.row, at, confidence, candidate.status, len(candidate.stories))
        for attribute in schema.attributes
        for _, cell in sorted(found[attribute.name].items())
        for at, (candidate, confidence) in enumerate(zip(cell, confidences(cell), strict=True), start=1)
    ]
    ranked = pd.DataFrame(rows, columns=list(RANKED)).astype(RANKED)
    return evidence.iloc[ranked["row"]].reset_index(drop=True).join(ranked)[CELLS]


def _candidates(evidence: pd.DataFrame) -> dict[str, dict[str, list[Candidate]]]:
    """The values of each attribute and incident."""
    cells: dict[str, dict[str, list[Candidate]]] = defaultdict(lambda: defaultdict(list))
    known: dict[tuple[str, int], Candidate] = {}
    names = "attribute incident_id value_id support number weight published story bearer context at_least"
    for row, line in enumerate(zip(*(evidence[name].tolist() for name in names.split()), strict=True)):
        attribute, incident, value_id, support, number, weight, day, story, bearer, context, at_least = line
        if (candidate := known.get((attribute, value_id))) is None:
            candidate = known[attribute, value_id] = Candidate(value_id, support, number, row, weight)
            cells[attribute][incident].append(candidate)
        if weight > candidate.weight:
            candidate.row, candidate.weight = row, weight
        candidate.latest = max(candidate.latest, day)
        candidate.exact |= not at_least
        candidate.worded |= not context.startswith(FIRST)
        candidate.stories.add(story)
        if bearer >= 0:
            candidate.bearers.add(bearer)
    return cells


def records(cells: pd.DataFrame, schema: Schema, incidents: pd.DataFrame) -> pd.DataFrame:
    """One row an incident and one column an attribute. A cell with no evidence is missing, not zero."""
    best = cells[cells["rank"] == 1].pivot(index="incident_id", columns="attribute", values="value")
    rows = pd.Index(sorted(set(incidents["incident_id"])), name="incident_id", dtype="str")
    names = [attribute.name for attribute in schema.attributes]
    return best.reindex(index=rows, columns=names).astype("str").rename_axis(columns=None).reset_index()


def attribute_table(schema: Schema, cells: pd.DataFrame, incidents: pd.DataFrame) -> pd.DataFrame:
    """One row an attribute: how many incidents have a value, its strongest contexts and commonest values."""
    best = dict(list(cells[cells["rank"] == 1].groupby("attribute")["value"]))
    total = max(incidents["incident_id"].nunique(), 1)
    rows = []
    for attribute in schema.attributes:
        values = best.get(attribute.name, pd.Series(dtype="str"))
        contexts = [context for context, weight in attribute.contexts.items() if weight > 0][:5]
        examples = " | ".join(values.value_counts().index[:3])
        row = attribute.name, attribute.type, len(values), len(values) / total, attribute.several
        rows.append((*row, " | ".join(contexts), examples))
    return pd.DataFrame(
        rows, columns=["attribute", "type", "incidents", "share", "several", "contexts", "examples"]
    )
