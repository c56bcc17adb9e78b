"""The chance that a discovered value is right: a logistic regression that benchmarks/confidence.py fits."""

import json
import math
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from implicata.schema.attributes import Attribute
from implicata.schema.filling.ranking import Candidate
from implicata.schema.values.lexicon import TEXT

WEIGHTS = Path(__file__).with_name("confidence.json")
WORTHY = 0.15  # a column that is worth more is no surer for it
# In a new domain a column may not hold quite what its user takes it to, whatever the evidence for a value.
CEILING = 0.9


@cache
def shipped_weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads(WEIGHTS.read_bytes())
    return weights


def features(candidate: Candidate, cell: list[Candidate], attribute: Attribute) -> dict[str, float]:
    """What speaks for a value. None depends on other incidents, so a report alone gets the same."""
    own, total = candidate.support, sum(other.support for other in cell)
    true = sum(other.support for other in cell if other.status != "rival")
    fellows = 0.0 if candidate.status == "rival" else true - own
    return {
        "constant": 1.0,
        "support": math.log(own),
        "against_rivals": math.log(own / (total - fellows)),
        "among_fellows": math.log(own / (own + fellows)),
        "only_first": not candidate.worded,
        "stories": math.log(len(candidate.stories)),
        "worth": math.log(min(max(attribute.worth, 0.01), WORTHY)),
        "thing": attribute.type == TEXT,
        "place": attribute.type == "place",
    }


def confidences(cell: list[Candidate], attribute: Attribute) -> Iterator[float]:
    """One for each value of a ranked cell. Rivals share the chance that the best is wrong."""
    weights, left = shipped_weights(), 1.0
    for candidate in cell:
        odds = math.exp(sum(weights[name] * x for name, x in features(candidate, cell, attribute).items()))
        chance = CEILING * odds / (1 + odds)
        if candidate.status != "also":
            chance *= left
            left -= chance
        yield round(chance, 3)
