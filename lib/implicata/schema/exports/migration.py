"""A schema of version 1 or 2, in the terms in which reports are read now."""

import re
from collections import Counter
from dataclasses import replace

from implicata.schema.attributes import Attribute, Schema
from implicata.schema.contexts.extended import FIRST
from implicata.schema.values.lexicon import mask

# These were nouns for people in every corpus, so contexts have "people" in their place.
PERSON_NOUNS = ("bystander", "civilian", "driver", "juvenile", "officer")
# And these were nouns that were counted.
UNITS = {"dlr": "money", "dlrs": "money", "stg": "money", "pct": "percent"}
COUNTED = re.compile(r"\[N\](?: (?:mln|bln))? ([a-z]+)")
FIGURE = re.compile(rf"\[N\](?: (?:mln|bln|_|{'|'.join(UNITS)})\b)*")


def migrated(schema: Schema) -> Schema:
    attributes, nouns = tuple(map(_retyped, schema.attributes)), schema.person_nouns + PERSON_NOUNS
    before = schema.before and migrated(schema.before)
    return replace(schema, attributes=attributes, person_nouns=nouns, follows_names=False, before=before)


def _retyped(attribute: Attribute) -> Attribute:
    """A column that mostly counted "dlrs" holds money. Its contexts are listed strongest first."""
    kinds: Counter[str] = Counter()
    for place, context in enumerate(attribute.wordings, start=1):
        if counted := COUNTED.search(context):
            kinds[UNITS.get(counted[1], "count")] += 1000 // place
    if attribute.type != "count" or (kind := max(kinds, key=kinds.__getitem__, default="count")) == "count":
        return attribute

    def respelt(weights: dict[str, float]) -> dict[str, float]:
        found: dict[str, float] = {}
        for context, weight in weights.items():
            new = FIGURE.sub(mask(kind), context)
            found.setdefault(f"{FIRST}{kind}) {new}" if new == mask(kind) else new, weight)
        return found

    return replace(
        attribute,
        type=kind,
        contexts=respelt(attribute.contexts),
        doubts=respelt(attribute.doubts),
        shapes={},
    )
