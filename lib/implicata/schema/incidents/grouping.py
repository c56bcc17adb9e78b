"""Find which reports tell of the same incident (Donahue's footnote 2).

Each report starts as a group of its own. In every round the groups that share rare words are compared,
and the likeliest pairs join. A joined group is read as one text, so the next round knows more about
its incident, and about which words are rare and which sentences are boilerplate.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd

from implicata.base.progress import progress
from implicata.schema.incidents.differences import Differences
from implicata.schema.incidents.likeness import Floats, likely_pairs
from implicata.schema.incidents.terms import Ints, Terms, Traces

# Log-odds that two groups tell of one incident. benchmarks/fit_grouping.py fits them.
WEIGHTS = {
    "same_names": 2.03,
    "same_ages": 1.81,
    "same_counts": 1.88,
    "same_figures": 4.36,
    "repeated_places": 2.87,
    "repeated_persons": 2.18,
    "lead_both_ways": 1.63,
    "lead_one_way": -0.2,
    "opening_both_ways": 3.22,
    "opening_one_way": 1.37,
    "both_have_better": -0.81,
    "one_has_better": 2.38,
    "rare_words": 0.94,
    "rare_names": 2.83,
    "rare_phrases": 0.12,
    "other_age": -0.89,
    "other_time": -0.51,
    "other_weekday": -0.55,
    "other_opening_age": -1.12,
    "other_opening_date": -1.16,
    "other_opening_count": -0.44,
    "copied": 5.53,
    "copied_under_other_lead": -8.63,
    "contradictions": -1.62,
    "unequal_length": 0.02,
    "both_grouped": -0.67,
    "corpus_joined": 3.03,
    "corpus_size": -10.27,
    "long_and_few": -2.64,
}
BIAS = 2.73
BARS = (4.0, 3.0, 2.0, 1.0)  # the log-odds that a pair needs in the first rounds
LAST_BAR = 0.0
LAST_ROUNDS = 20
# Until this share of the reports has joined, each may well have its own incident, and the bar stays up.
REDUNDANT = 0.05
CAUTIOUS_BAR = 3.0


def similar_reports(traces: Traces, differences: Differences) -> Ints:
    """Number the reports by incident."""
    if not len(traces.terms["word"].term):
        return np.arange(len(traces.reprints))

    def judge(pairs: pd.DataFrame, group: Ints) -> Floats:
        return np.where(differences.apart(pairs, group, traces.naming), -np.inf, log_odds(pairs))

    return join_groups(traces.terms, differences.split(traces.reprints), judge)


def log_odds(pairs: pd.DataFrame) -> Floats:
    return np.asarray(BIAS + sum(weight * pairs[name] for name, weight in WEIGHTS.items()))


def join_groups(terms: dict[str, Terms], group: Ints, judge: Callable[[pd.DataFrame, Ints], Floats]) -> Ints:
    """Join the groups that reports start in. Each joins at most one other a round, so no chain forms."""
    for wanted in progress([*BARS, *[LAST_BAR] * LAST_ROUNDS], "Grouping"):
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
