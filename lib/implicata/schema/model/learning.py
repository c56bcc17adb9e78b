"""From clusters of contexts to a schema."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from implicata.base.pool import Pool
from implicata.schema.attributes import Schema
from implicata.schema.contexts.extended import is_vague
from implicata.schema.filling.votes import LEAST_SUPPORT, Ballot, ThingBallot
from implicata.schema.model.columns import Column, best_table, column_of
from implicata.schema.model.joining import joined_columns
from implicata.schema.model.kinds import KindWeigher
from implicata.schema.model.naming import column_names
from implicata.schema.model.vocabulary import Vocabulary
from implicata.schema.model.weights import Weigher, plain_attribute
from implicata.schema.values.lexicon import FAMILIES, PERSON_NOUNS, TEXT

NOISE = "noise"
CANDIDATES = 50  # the largest clusters of each family are weighed, or as many as there may be columns
RUNNERS_UP = 25
LEAST_WORTH = 0.012  # of a column that is shown
ALWAYS_SEVERAL = ("person", "age")
NEVER_SEVERAL = ("count", "date", "time")
OFTEN = 0.1  # the share of incidents in which one report gives two values, for an attribute to have several
BORNE = 0.3  # the share of an attribute's values that stand beside another's, for the two to be a group


def learn_schema(
    clusters: pd.DataFrame,
    ballots: dict[str, Ballot],
    vocabulary: Vocabulary,
    *,
    person_nouns: Iterable[str],
    model: str,
    contexts: str,
    max_columns: int,
    workers: int = 1,
) -> tuple[Schema, pd.DataFrame]:
    """The schema, and the clusters with each context's `attribute`: a column's name, or "noise"."""
    columns = _columns(
        clusters, ballots, extended=model == "extended", most=max_columns + RUNNERS_UP, workers=workers
    )
    names, questions = column_names(columns, clusters, ballots, vocabulary)
    bearers = _bearers(columns, ballots) if model == "extended" else {}
    for guest, bearer in bearers.items():
        shared = f"{names[bearer].removesuffix('_name')}_age"
        if columns[guest].attribute.type == "age" and shared not in names:
            names[guest] = shared
    groups = {at: names[bearer] for guest, bearer in bearers.items() for at in (guest, bearer)}
    incidents = max((ballot.incidents for ballot in ballots.values()), default=1)
    attributes = [
        replace(
            column.attribute,
            name=names[at],
            several=_has_several(column, ballots),
            group=groups.get(at, ""),
            suggestion=questions[at],
            worth=round(float(column.usefulness / incidents), 3),
        )
        for at, column in enumerate(columns)
    ]
    # An age stands beside its name, and no column stands before the one that it belongs to.
    leaders = list(range(len(columns)))
    for guest, bearer in bearers.items():
        if guest < bearer or (attributes[guest].type, attributes[bearer].type) == ("age", "person"):
            leaders[guest] = bearer
    order = sorted(range(len(columns)), key=lambda at: (leaders.index(leaders[at]), leaders[at] != at))
    earned = [at for at in order if attributes[leaders[at]].worth > LEAST_WORTH]
    shown = earned[:max_columns] if model == "extended" else order
    owners = {context: names[at] for at in shown for context in columns[at].contexts}
    table = clusters.assign(attribute=clusters["context"].map(owners).fillna(NOISE).astype("str"))
    schema = Schema(
        tuple(attributes[at] for at in shown),
        contexts,
        model,
        person_nouns=tuple(sorted(set(person_nouns) - PERSON_NOUNS)),
        runners_up=tuple(attributes[at] for at in order if at not in shown)[:RUNNERS_UP],
    )
    return schema, table


def _columns(
    clusters: pd.DataFrame, ballots: dict[str, Ballot], *, extended: bool, most: int, workers: int
) -> list[Column]:
    """The most useful columns, best first. The paper's model has as many as clusters, and joins none."""
    sampled = clusters.set_index("context")

    def weighed(family: str) -> list[Column]:
        own = clusters[clusters["family"] == family]
        # The clusters of one party to a transfer are one, and coming first does not tell that party.
        roles = own.groupby("cluster")["role"].transform("max").mask(own["context"].map(is_vague), "")
        keys = roles.mask(roles == "", own["cluster"].astype("str"))
        ballot, groups = ballots[family], own.groupby(keys, sort=False)
        largest = groups["incidents"].sum().nlargest(max(CANDIDATES, most)).index
        members = groups["context"].agg(list)[largest].tolist()
        if not extended:
            return [column_of(ballot, plain_attribute(ballot, each), each) for each in members]
        weigher = (
            KindWeigher(ballot, sampled) if isinstance(ballot, ThingBallot) else Weigher(ballot, sampled)
        )
        return joined_columns(weigher, members)

    # Things take as long as all the other families, so they go first.
    families = sorted(set(clusters["family"]), key=lambda family: family != TEXT)
    found = dict(
        zip(families, Pool(workers).map(weighed, families, label="Weighing the columns"), strict=True)
    )
    columns = [column for family in sorted(found) for column in found[family]]
    if extended:
        return best_table(columns, most)
    columns.sort(key=lambda column: -column.usefulness)
    return [column for column in columns[: clusters["cluster"].nunique()] if column.usefulness > 0]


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
