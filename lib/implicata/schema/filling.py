"""The second stage: fill the database from a schema. Nothing here samples or learns."""

import numpy as np
import pandas as pd

from implicata.schema.attributes import Attribute, Schema
from implicata.schema.lexicon import FAMILIES
from implicata.schema.votes import LEAST_SUPPORT, Ballot

EVIDENCE = {"incident_id": "str", "attribute": "str", "value": "str", "value_id": "int64", "mention": "int64"}
EVIDENCE |= {"doc_id": "str", "story": "str", "sentence": "int64", "start": "int64", "end": "int64"}
EVIDENCE |= {"text": "str", "context": "str", "weight": "float64", "support": "float64", "type": "str"}
EVIDENCE |= {"number": "float64", "sentence_start": "int64", "sentence_end": "int64"}
CELLS = ["incident_id", "attribute", "rank", "value", "confidence", "doc_id", "start", "end", "text"]
CELLS += ["status", "type", "number", "reports", "value_id", "mention"]
CELL = ["attribute", "incident_id"]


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
    rows = rows[np.lexsort((-votes.sightings[rows], ballot.mention_of_sighting[rows]))]
    rows = rows[np.flatnonzero(np.diff(ballot.mention_of_sighting[rows], prepend=-1))]
    return ballot.seen.iloc[rows].assign(
        attribute=attribute.name, weight=weights[rows].round(3), support=support[rows].round(6)
    )


def fill_cells(evidence: pd.DataFrame, schema: Schema) -> pd.DataFrame:
    """One row for each value of each cell, best first, with the mention that shows it best."""
    place = {attribute.name: at for at, attribute in enumerate(schema.attributes)}
    value = evidence.groupby(["attribute", "value_id"], sort=False)
    table = evidence.assign(
        reports=value["story"].transform("nunique"),
        place=evidence["attribute"].map(place),
        first=value["mention"].transform("min"),
    )
    table = table.sort_values(
        ["place", "incident_id", "support", "first", "weight", "mention"],
        ascending=[True, True, False, True, False, True],
    ).drop_duplicates(["attribute", "value_id"], ignore_index=True)
    cell = table.groupby(CELL, sort=False)
    rank = cell.cumcount() + 1
    share = table["support"] / cell["support"].transform("sum")
    confidence = (share * (1 - np.exp(-table["support"]))).round(3)
    status = np.where(rank == 1, "best", "rival")
    return table.assign(rank=rank, confidence=confidence, status=status)[CELLS].astype({"status": "str"})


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
