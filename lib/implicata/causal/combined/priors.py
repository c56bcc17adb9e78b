"""Where the wording of a text overrules what the labelled corpora would suggest."""

import numpy as np

from implicata.causal.combined.pairs import FLOW_RULES, Pairs
from implicata.causal.combined.steps import Steps

STATED_ORDER = 0.9  # the least probability of the link in "Before X, do Y" or "Repeat step 3"
FLOW_WEIGHT = 0.3  # of the flow method's verdict, in a text unlike any that the model has met
OTHER_THREAD = 0.3  # what is left of a link to a step that returns to other things


def overruled(
    chance: np.ndarray,
    steps: Steps,
    pairs: Pairs,
    *,
    foreign: np.ndarray,
    threaded: np.ndarray,
    changes_subject: np.ndarray,
) -> np.ndarray:
    """`threaded` is how far each pair's text is read as separate threads of things rather than one chain."""
    features, cause, effect = pairs.features, pairs.cause, pairs.effect
    chance = chance + FLOW_WEIGHT * foreign * (features["flow_confidence"] - chance)
    # Every thread of a whole recipe ends in the dish, which is no reason to join those of other texts.
    chance *= 1 - (1 - OTHER_THREAD) * threaded * (changes_subject & (features["flow"] == 0))

    timed = steps.counts["temporal"] > 0
    late, early = timed & (steps.counts["late"] > 0), timed & (steps.counts["early"] > 0)
    effect_is_clause, cause_is_clause = steps.host[effect] == cause, steps.host[cause] == effect
    fronted = effect < cause
    last_before = late[effect] & (features["order"] == 1) & (features["sentences"] == 0)
    stated = fronted & (last_before | (cause_is_clause & early[cause]))
    stated |= features["flow"] == FLOW_RULES.index("named")
    chance = np.where(stated, np.maximum(chance, STATED_ORDER), chance)
    contradicted = (cause_is_clause & late[cause]) | (effect_is_clause & early[effect])
    chance = np.where(contradicted | (features["alternative"] > 0), 0, chance)
    return shared_by_alternatives(chance, steps, pairs)


def shared_by_alternatives(chance: np.ndarray, steps: Steps, pairs: Pairs) -> np.ndarray:
    """In "bolt or screw the plate" both need the same steps, and the same steps need either."""
    second = np.flatnonzero(steps.alternative >= 0)
    other = np.arange(len(steps))
    other[second], other[steps.alternative[second]] = steps.alternative[second], second
    as_cause = pairs.lookup(chance, other[pairs.cause], pairs.effect)
    return np.maximum.reduce([chance, as_cause, pairs.lookup(chance, pairs.cause, other[pairs.effect])])
