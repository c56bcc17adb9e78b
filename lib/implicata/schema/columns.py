"""Choose the database's columns from the clusters: join near-duplicates, rank the rest, leave out noise."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from implicata.schema.attributes import Attribute
from implicata.schema.sampler import Integers
from implicata.schema.votes import Ballot
from implicata.schema.weights import Weigher, plain_attribute

CANDIDATES = 4  # times as many clusters are weighed as there may be columns
SAME = 0.7
LEAST_SHARED = 3
LEAST_SHARE = 0.02


@dataclass(frozen=True)
class Column:
    """A candidate attribute, the contexts that it was made from, and its best value for each incident."""

    attribute: Attribute
    contexts: list[str]
    winners: Integers
    usefulness: float


def choose_columns(
    clusters: pd.DataFrame, ballots: dict[str, Ballot], *, extended: bool, max_columns: int
) -> list[Column]:
    """The most useful columns, best first. The paper's model takes its clusters as they are."""
    sampled = clusters.set_index("context")["incidents"]
    members: dict[tuple[str, int], list[str]] = {}
    for family, cluster, context in zip(
        *(clusters[c].tolist() for c in ("family", "cluster", "context")), strict=True
    ):
        members.setdefault((family, cluster), []).append(context)
    sizes = clusters.groupby(["family", "cluster"])["incidents"].sum().to_dict()
    largest = sorted(members, key=lambda key: -sizes[key])[: CANDIDATES * max(max_columns, 25)]
    columns = []
    for family, ballot in ballots.items():
        groups = [members[key] for key in largest if key[0] == family]
        if extended:
            columns += _without_duplicates(Weigher(ballot, sampled), groups)
        else:
            columns += [_column(ballot, plain_attribute(ballot, contexts), contexts) for contexts in groups]
    columns = [column for column in columns if (column.winners >= 0).any()]
    return sorted(columns, key=lambda column: -column.usefulness)[:max_columns]


def _column(ballot: Ballot, attribute: Attribute, contexts: list[str]) -> Column:
    votes = ballot.votes(attribute)
    winners = ballot.winners(votes.support)
    won = winners[winners >= 0]
    totals = np.bincount(ballot.incident_of_value, votes.support)
    clear = votes.support[won] / totals[ballot.incident_of_value[won]]
    sure = 1 - np.exp(-votes.support[won])
    early = 1 / (1 + ballot.values["sentence"].to_numpy()[won] / 10)
    return Column(attribute, contexts, winners, float((clear * sure * early).sum()))


def _without_duplicates(weigher: Weigher, groups: list[list[str]]) -> list[Column]:
    ballot = weigher.ballot
    strings = pd.factorize(ballot.values["value"])[0]
    kept: list[Column] = []
    made = [_column(ballot, weigher.attribute(contexts), contexts) for contexts in groups]
    for column in sorted(made, key=lambda column: -column.usefulness):
        likeness = [_likeness(column.winners, other.winners, strings) for other in kept]
        if likeness and max(likeness) >= SAME:
            at = int(np.argmax(likeness))
            contexts = kept[at].contexts + column.contexts
            kept[at] = _column(ballot, weigher.attribute(contexts), contexts)
        else:
            kept.append(column)
    return kept


def _likeness(first: Integers, second: Integers, strings: Integers) -> float:
    """Cohen's kappa of two columns where both have a value, held back while there are few such incidents."""
    both = (first >= 0) & (second >= 0)
    shared = int(both.sum())
    if shared < LEAST_SHARED:
        return 0.0
    left, right = strings[first[both]], strings[second[both]]
    counts = [np.bincount(side, minlength=max(left.max(), right.max()) + 1) for side in (left, right)]
    chance = counts[0] @ counts[1] / shared
    return float(((left == right).sum() - chance) / (shared - chance + 1))
