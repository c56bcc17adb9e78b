"""Choose the database's columns from the clusters: join near-duplicates, rank the rest, leave out noise."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from implicata.schema.attributes import Attribute
from implicata.schema.contexts.extended import is_vague
from implicata.schema.filling.votes import LEAST_SUPPORT, Ballot, Votes, largest
from implicata.schema.model.sampler import Integers
from implicata.schema.model.weights import Weigher, plain_attribute
from implicata.schema.values.counts import IMPLIED
from implicata.schema.values.lexicon import FAMILIES

CANDIDATES = 100  # the largest clusters are weighed, or as many as there may be columns

# Two columns are one if they agree where both have a value.
SAME_KAPPA = 0.7
LEAST_SHARED = 3
LEAST_OVERLAP = 0.1
MOSTLY = 0.65
# So are two columns of names or codes that look alike and clash far less often than chance would have it.
ALIKE = 0.7
SLIPS = 0.25
LEAST_EXPECTED = 2.5
MOST_RISE = 2  # how many times its first figure a revised one may be

# A useful column has sure and varied values that reports state early, in so many words, and more than once.
SURE_SUPPORT = 1.5
EARLY_SENTENCES = 10
UNWORDED = 0.4
VARIED = 0.3
LEAST_USEFUL = 0.02  # as a share of the best column's usefulness


@dataclass(frozen=True)
class Column:
    """A candidate attribute, the contexts that it was made from, and its best value for each incident."""

    attribute: Attribute
    contexts: list[str]
    winners: Integers  # values of the ballot, -1 for none
    sources: Integers  # the weightiest mention of each
    held: NDArray[np.bool_]  # for each value, whether it is in a cell at any rank
    usefulness: float
    profile: Counter[str]  # how often its values end in each word or, for codes, have each shape
    usual_shape: str  # "" unless most values have it


def choose_columns(
    clusters: pd.DataFrame, ballots: dict[str, Ballot], *, extended: bool, max_columns: int
) -> list[Column]:
    """The most useful columns, best first. The paper's model has as many as clusters, and joins none."""
    sampled = clusters.set_index("context")["incidents"]
    members = defaultdict(list)
    for context, family, cluster in clusters[["context", "family", "cluster"]].itertuples(index=False):
        members[family, cluster].append(context)
    sizes = clusters.groupby(["family", "cluster"])["incidents"].sum().to_dict()
    candidates = sorted(members, key=lambda key: -sizes[key])[: max(CANDIDATES, max_columns)]
    columns = []
    for family, ballot in ballots.items():
        groups = [members[key] for key in candidates if key[0] == family]
        if extended:
            columns += _without_duplicates(Weigher(ballot, sampled), groups)
        else:
            columns += [_column(ballot, plain_attribute(ballot, contexts), contexts) for contexts in groups]
    columns.sort(key=lambda column: -column.usefulness)
    if not extended:
        return [column for column in columns[: clusters["cluster"].nunique()] if column.usefulness > 0]
    return [c for c in columns[:max_columns] if c.usefulness > LEAST_USEFUL * columns[0].usefulness]


def _column(ballot: Ballot, attribute: Attribute, contexts: list[str]) -> Column:
    votes = ballot.votes(attribute)
    winners = ballot.winners(votes.support)
    voting = np.flatnonzero(votes.mentions)
    by_weight = voting[np.argsort(votes.mentions[voting], kind="stable")]
    sources = np.zeros(len(votes.support), dtype=np.int64)
    sources[ballot.value_of_mention[by_weight]] = by_weight
    shapes = np.bincount(ballot.shape_of_mention, votes.mentions)
    usual = ballot.shapes[shapes.argmax()] if shapes.max() > shapes.sum() / 2 else ""
    won = winners[winners >= 0]
    usefulness = _usefulness(ballot, votes, won)
    traits = ballot.values["shape" if attribute.type == "code" else "value"].iloc[won].tolist()
    profile = Counter(trait.rpartition(" ")[2] for trait in traits)
    return Column(
        attribute,
        contexts,
        winners,
        sources[winners],
        votes.support >= LEAST_SUPPORT,
        usefulness,
        profile,
        usual,
    )


def _usefulness(ballot: Ballot, votes: Votes, won: Integers) -> float:
    """The number of filled cells, each discounted if it is unsure, told by few reports or told late."""
    sure = 1 - np.exp(-votes.support[won] / SURE_SUPPORT)
    repeated = ballot.stories(votes.mentions)[won] / ballot.stories_of_incident[ballot.incident_of_value[won]]
    wordings = votes.sightings * ~ballot.is_vague[ballot.context_of_sighting]
    worded = np.bincount(ballot.mention_of_sighting, wordings) > 0
    worded &= np.array([shape != IMPLIED for shape in ballot.shapes])[ballot.shape_of_mention]
    early = (votes.mentions > 0) / (1 + ballot.sentence / EARLY_SENTENCES)
    prominent = largest(ballot.value_of_mention, early * np.where(worded, 1, UNWORDED))[won]
    # A column that holds the same value throughout is boilerplate.
    others = len(won) - np.bincount(ballot.string_of_value[won], minlength=1).max()
    varied = min(1.0, (others / VARIED + 1) / max(len(won), 1))
    return float(sure * repeated @ prominent * varied)


def _without_duplicates(weigher: Weigher, groups: list[list[str]]) -> list[Column]:
    """Gibbs moves one context at a time, so it leaves some attributes in two halves. Join them."""
    ballot = weigher.ballot
    kept: list[Column] = []
    made = [_column(ballot, weigher.attribute(contexts), contexts) for contexts in groups]
    waiting = sorted((c for c in made if not is_vague(c.contexts[0])), key=lambda column: column.usefulness)
    while waiting:
        column = waiting.pop()
        likeness = [_likeness(column, other, ballot) for other in kept]
        if max(likeness, default=0) > 0:
            contexts = kept.pop(int(np.argmax(likeness))).contexts + column.contexts
            waiting.append(_column(ballot, weigher.attribute(contexts), contexts))
        else:
            kept.append(column)
    # A report's first code agrees with every kind of code in turn, so it joins only a kind that it mostly is.
    for column in (c for c in made if is_vague(c.contexts[0])):
        agreed = [other.held[column.winners[column.winners >= 0]].sum() for other in kept]
        if max(agreed, default=0) > MOSTLY * (column.winners >= 0).sum():
            contexts = kept.pop(int(np.argmax(agreed))).contexts + column.contexts
            kept.append(_column(ballot, weigher.attribute(contexts), contexts))
        else:
            kept.append(replace(column, usefulness=column.usefulness * UNWORDED))
    return kept


def _where_both(first: Column, second: Column, ballot: Ballot) -> tuple[Integers, Integers]:
    both = (first.winners >= 0) & (second.winners >= 0)
    if first.attribute.type == "count":
        both &= first.sources != second.sources  # one numeral may count two things
    return ballot.string_of_value[first.winners[both]], ballot.string_of_value[second.winners[both]]


def _likeness(first: Column, second: Column, ballot: Ballot) -> float:
    revising = max(_revising(first, second, ballot), _revising(second, first, ballot))
    return _agreeing(first, second, ballot) or _avoiding(first, second, ballot) or revising


def _revising(new: Column, old: Column, ballot: Ballot) -> float:
    """A column of "rose to [N]" belongs with the one whose figures it exceeds by little. Gives how often."""
    both = (new.winners >= 0) & (old.winners >= 0)
    if both.sum() < LEAST_SHARED or ballot.revised[new.sources[new.winners >= 0]].mean() < MOSTLY:
        return 0.0
    later, earlier = (ballot.values["number"].to_numpy()[column.winners[both]] for column in (new, old))
    share = float(((earlier <= later) & (later <= MOST_RISE * earlier + 1)).mean())
    return share if share >= MOSTLY else 0.0


def _agreeing(first: Column, second: Column, ballot: Ballot) -> float:
    """Cohen's kappa if it is high enough, else 0. Two columns of ones agree by chance, so kappa is needed."""
    left, right = _where_both(first, second, ballot)
    smaller = min((first.winners >= 0).sum(), (second.winners >= 0).sum())
    if len(left) < max(LEAST_SHARED, LEAST_OVERLAP * smaller):
        return 0.0
    chance = np.bincount(left, minlength=right.max() + 1)[right].mean()
    kappa = float(((left == right).sum() - chance) / (len(left) - chance + 1))
    return kappa if kappa >= SAME_KAPPA else 0.0


def _avoiding(first: Column, second: Column, ballot: Ballot) -> float:
    """A single report states a fact in one wording, so two wordings of it never meet and cannot agree.

    Gives a likeness below any that agreement gives, or 0.
    """
    sizes = first.profile.total() * second.profile.total()
    expected = sizes / ballot.incidents
    if FAMILIES[first.attribute.type] not in ("name", "code") or expected < LEAST_EXPECTED:
        return 0.0
    if np.not_equal(*_where_both(first, second, ballot)).sum() > SLIPS * expected:
        return 0.0
    bhattacharyya = sum(math.sqrt(n * second.profile[key] / sizes) for key, n in first.profile.items())
    return bhattacharyya * SAME_KAPPA if bhattacharyya >= ALIKE else 0.0
