"""Find which reports tell of the same incident (Donahue's footnote 2).

Each report starts as a group of its own. In every round the groups that share rare words are compared,
and the likeliest pairs join. A joined group is read as one text, so the next round knows more about
its incident, and about which words are rare and which sentences are boilerplate.
"""

from collections.abc import Callable
from itertools import chain, repeat

import numpy as np
import pandas as pd

from implicata.schema.likeness import Floats, likely_pairs
from implicata.schema.stories import reprints
from implicata.schema.terms import Ints, Terms, read_terms

# Log-odds that two groups tell of one incident. benchmarks/fit_grouping.py fits them.
WEIGHTS = {
    "same_names": 1.4,
    "same_ages": 1.77,
    "same_counts": 1.97,
    "same_figures": 3.84,
    "repeated_places": 3.03,
    "repeated_persons": 2.57,
    "lead_both_ways": 1.8,
    "lead_one_way": 0.1,
    "rare_words": 0.82,
    "rare_names": 2.66,
    "rare_phrases": 0.39,
    "other_age": -1.18,
    "other_weekday": -0.39,
    "other_opening_date": -1.26,
    "other_opening_count": -0.34,
    "copied": 6.5,
    "copied_under_other_lead": -8.65,
    "contradictions": -1.72,
    "unequal_length": 0.05,
    "both_grouped": -1.04,
    "corpus_joined": 2.54,
    "corpus_size": -9.4,
    "long_and_few": -2.52,
}
BIAS = 3.29
BARS = (4.0, 3.0, 2.0, 1.0)  # the log-odds that a pair needs in the first rounds
LAST_BAR = 0.0
LAST_ROUNDS = 20
# Until this share of the reports has joined, each may well have its own incident, and the bar stays up.
REDUNDANT = 0.05
CAUTIOUS_BAR = 3.0


def similar_reports(doc_ids: list[str], tokens: pd.DataFrame, mentions: pd.DataFrame) -> list[str]:
    """Label each report with the first `doc_id` among the reports on its incident."""
    if tokens.empty:
        return doc_ids
    group = join_groups(read_terms(doc_ids, tokens, mentions), reprints(doc_ids, tokens, mentions), log_odds)
    return pd.Series(doc_ids, dtype="str").groupby(group).transform("min").tolist()


def log_odds(pairs: pd.DataFrame, _group: Ints) -> Floats:
    return np.asarray(BIAS + sum(weight * pairs[name] for name, weight in WEIGHTS.items()))


def join_groups(terms: dict[str, Terms], group: Ints, judge: Callable[[pd.DataFrame, Ints], Floats]) -> Ints:
    """Join the groups that reports start in. Each joins at most one other a round, so no chain forms."""
    for wanted in chain(BARS, repeat(LAST_BAR, LAST_ROUNDS)):
        groups = int(group.max()) + 1
        bar = wanted if groups <= (1 - REDUNDANT) * len(group) else max(wanted, CAUTIOUS_BAR)
        pairs = likely_pairs(terms, group)
        look_alike = pairs.pop("look_alike")
        odds = np.where(look_alike, -np.inf, judge(pairs, group))
        best_first = np.argsort(-odds, kind="stable")[: np.count_nonzero(odds > bar)]
        target, busy = np.arange(groups), set()
        for a, b in pairs[["a", "b"]].to_numpy()[best_first].tolist():
            if a not in busy and b not in busy:
                busy |= {a, b}
                target[b] = a
        group = pd.factorize(target[group])[0]
        if not busy and wanted == LAST_BAR:
            break
    return group
