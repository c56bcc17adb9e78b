"""Gibbs moves one context at a time, so it leaves some attributes in two halves. Join them."""

import math
from dataclasses import replace

import numpy as np

from implicata.schema.contexts.extended import is_vague
from implicata.schema.filling.votes import Ballot
from implicata.schema.model.columns import UNWORDED, Column, column_of
from implicata.schema.model.kinds import KindWeigher
from implicata.schema.model.sampler import Integers
from implicata.schema.model.weights import Weigher
from implicata.schema.values.lexicon import FAMILIES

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
SAME_MEANING = 0.65  # the cosine from which two columns of things are one


def joined_columns(weigher: Weigher | KindWeigher, groups: list[list[str]]) -> list[Column]:
    """One column for each group of contexts, or for several that hold the same."""
    ballot = weigher.ballot
    kept: list[Column] = []
    made = [column_of(ballot, weigher.attribute(contexts), contexts) for contexts in groups]
    waiting = sorted((c for c in made if not is_vague(c.contexts[0])), key=lambda column: column.usefulness)
    while waiting:
        column = waiting.pop()
        likeness = [_likeness(column, other, ballot) for other in kept]
        if max(likeness, default=0) > 0:
            contexts = kept.pop(int(np.argmax(likeness))).contexts + column.contexts
            waiting.append(column_of(ballot, weigher.attribute(contexts), contexts))
        else:
            kept.append(column)
    # A report's first code agrees with every kind of code in turn, so it joins only a kind that it mostly is.
    for column in (c for c in made if is_vague(c.contexts[0])):
        won = column.winners[column.winners >= 0]
        agreed = [other.held[won].sum() * (other.attribute.type == column.attribute.type) for other in kept]
        if max(agreed, default=0) > MOSTLY * len(won):
            contexts = kept.pop(int(np.argmax(agreed))).contexts + column.contexts
            kept.append(column_of(ballot, weigher.attribute(contexts), contexts))
        else:
            kept.append(replace(column, usefulness=column.usefulness * UNWORDED))
    return kept


def _where_both(first: Column, second: Column, ballot: Ballot) -> tuple[Integers, Integers]:
    both = (first.winners >= 0) & (second.winners >= 0)
    if first.attribute.type == "count":
        both &= first.sources != second.sources  # one numeral may count two things
    return ballot.string_of_value[first.winners[both]], ballot.string_of_value[second.winners[both]]


def _likeness(first: Column, second: Column, ballot: Ballot) -> float:
    if first.attribute.meanings:
        left, right = (np.array(column.attribute.meanings[0][:-1]) for column in (first, second))
        if (cosine := left @ right / (math.hypot(*left) * math.hypot(*right) or 1)) > SAME_MEANING:
            return float(cosine)
    if first.attribute.rivals and second.attribute.rivals:
        return 0.0  # two parties to a transfer
    if (first.attribute.type == "place") != (second.attribute.type == "place"):
        return 0.0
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
