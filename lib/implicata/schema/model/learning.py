"""From clusters of contexts to a schema."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from implicata.schema.attributes import Schema
from implicata.schema.filling.votes import LEAST_SUPPORT, Ballot
from implicata.schema.model.columns import Column, choose_columns
from implicata.schema.model.naming import column_names
from implicata.schema.values.lexicon import FAMILIES, PERSON_NOUNS
from implicata.schema.values.syntax import Syntax

NOISE = "noise"
ALWAYS_SEVERAL = ("person", "age")
NEVER_SEVERAL = ("count", "date", "time")
OFTEN = 0.1  # the share of incidents in which one report gives two values, for an attribute to have several
BORNE = 0.3  # the share of an attribute's values that stand beside another's, for the two to be a group


def learn_schema(
    clusters: pd.DataFrame,
    ballots: dict[str, Ballot],
    syntax: Syntax,
    *,
    model: str,
    contexts: str,
    max_columns: int,
) -> tuple[Schema, pd.DataFrame]:
    """The schema, and the clusters with each context's `attribute`: a column's name, or "noise"."""
    columns = choose_columns(clusters, ballots, extended=model == "extended", max_columns=max_columns)
    names = column_names(columns, clusters, syntax)
    bearers = _bearers(columns, ballots) if model == "extended" else {}
    for guest, bearer in bearers.items():
        shared = f"{names[bearer].removesuffix('_name')}_age"
        if columns[guest].attribute.type == "age" and shared not in names:
            names[guest] = shared
    groups = {at: names[bearer] for guest, bearer in bearers.items() for at in (guest, bearer)}
    attributes = [
        replace(
            column.attribute, name=names[at], several=_has_several(column, ballots), group=groups.get(at, "")
        )
        for at, column in enumerate(columns)
    ]
    # An age stands beside its name, and no column stands before the one that it belongs to.
    leaders = list(range(len(columns)))
    for guest, bearer in bearers.items():
        if guest < bearer or attributes[guest].type == "age":
            leaders[guest] = bearer
    order = sorted(range(len(columns)), key=lambda at: (leaders.index(leaders[at]), leaders[at] != at))
    owners = {context: names[at] for at, column in enumerate(columns) for context in column.contexts}
    table = clusters.assign(attribute=clusters["context"].map(owners).fillna(NOISE).astype("str"))
    nouns = tuple(sorted(syntax.person_nouns - PERSON_NOUNS))
    return Schema(tuple(attributes[at] for at in order), contexts, model, person_nouns=nouns), table


def _has_several(column: Column, ballots: dict[str, Ballot]) -> bool:
    """Two counts or dates are always rivals, and two people never are. Otherwise the reports tell."""
    kind = column.attribute.type
    if kind in ALWAYS_SEVERAL or kind in NEVER_SEVERAL:
        return kind in ALWAYS_SEVERAL
    ballot = ballots[FAMILIES[kind]]
    strong = ballot.votes(column.attribute).mentions >= LEAST_SUPPORT
    stated = ballot.mentions[["incident_id", "doc_id", "value_id"]][strong].drop_duplicates()
    twice = stated[stated.duplicated("doc_id")]
    return twice["incident_id"].nunique() > OFTEN * stated["incident_id"].nunique()


def _bearers(columns: Sequence[Column], ballots: dict[str, Ballot]) -> dict[int, int]:
    """For each column whose values stand beside those of a column of names, that column."""
    best, beside = [], []
    for column in columns:
        ballot = ballots[FAMILIES[column.attribute.type]]
        won = column.winners[column.winners >= 0]
        best.append(ballot.values["value_id"].to_numpy()[won])
        hosts = ballot.mentions["bearer"].to_numpy()
        stating = np.isin(ballot.value_of_mention, won) & (ballot.votes(column.attribute).mentions > 0)
        beside.append(np.unique(hosts[stating & (hosts >= 0)]))
    found: dict[int, int] = {}
    for guest, hosts in enumerate(beside):
        shares = [np.isin(hosts, own).sum() * (at != guest) / len(best[guest]) for at, own in enumerate(best)]
        bearer, kind = int(np.argmax(shares)), columns[guest].attribute.type
        # One name has one age.
        if (
            max(shares) >= BORNE
            and kind != "count"
            and all((found[at], columns[at].attribute.type) != (bearer, kind) for at in found)
        ):
            found[guest] = bearer
    return {guest: bearer for guest, bearer in found.items() if bearer not in found}
