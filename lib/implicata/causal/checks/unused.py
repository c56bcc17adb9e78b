"""A listed tool or ingredient that no step names or implies."""

from collections.abc import Iterator
from itertools import groupby

from implicata.causal.actions.blocks import SUPPLIES, Role, label
from implicata.causal.actions.moods import words
from implicata.causal.actions.reading import Reading
from implicata.causal.checks.doubt import Doubt, quote

MEASURES = words(
    "g kg mg ml l oz lb cm mm x cup tbsp tsp tablespoon teaspoon gram litre liter ounce pound pinch handful "
    "bunch sprig piece pack packet pair set inch size large small medium fresh dash knob supply"
)
UNCALLED_FOR = words("optional optionally serve serving garnish taste need")
# These are worn throughout, and used in no one step.
PROTECTIVE = words("glove goggle goggles glasses mask apron respirator")
EVERYTHING = words("ingredient everything reagent")
# A word in the steps, and the listed things that it may stand for or call for.
IMPLIED = {
    "season seasoning": "salt pepper peppercorn",
    "spice seasoning": "cumin coriander cinnamon nutmeg paprika turmeric ginger cardamom clove chilli powder",
    "herb": "parsley basil thyme rosemary sage mint dill coriander cilantro oregano chive tarragon bay",
    "vegetable veg": "onion carrot celery leek pepper potato courgette zucchini pea bean broccoli tomato",
    "fruit berry": "apple pear banana raisin sultana currant strawberry raspberry blueberry blackberry",
    "cheese": "cheddar parmesan mozzarella feta ricotta gruyere pecorino",
    "pasta noodle": "spaghetti penne macaroni linguine tagliatelle fusilli",
    "meat": "beef pork lamb chicken mince steak",
    "fish": "cod haddock salmon tuna trout",
    "nut": "almond walnut pecan hazelnut cashew peanut",
    "yolk white": "egg",
    "grease fry": "oil butter",
    "water coolant": "liquid fluid",
    "stock broth": "stock broth",
    "screw unscrew screwdriver": "screwdriver",
    "nut bolt spanner wrench": "spanner wrench socket",
    "nail": "hammer",
    "hole drill": "drill bit",
    "cut chop slice dice trim": "knife scissors scissor saw hacksaw cutter board",
    "measure": "ruler measure",
    "weigh": "scale",
    "mark": "pencil marker",
    "sand": "sandpaper",
    "paint": "brush paintbrush roller",
    "wipe dry": "cloth rag towel",
    "drain strain sift": "colander sieve",
    "stir": "spoon",
    "bake roast": "oven",
}


def unused_items(reading: Reading) -> Iterator[Doubt]:
    doc = reading.doc
    items = list(_items(reading)) if reading.actions else []
    if not items:
        return
    said = {form for token in filter(reading.may_act, range(len(doc))) for form in _forms(reading, token)}
    if said & EVERYTHING:
        return
    said |= {thing for cues, things in IMPLIED.items() if said & words(cues) for thing in things.split()}
    for item in items:
        if not (UNCALLED_FOR | PROTECTIVE).isdisjoint(doc.lemma[token] for token in item):
            continue
        # What follows a comma or a bracket says how the thing is prepared.
        name = range(item.start, next((token for token in item if doc.word[token] in (",", "(")), item.stop))
        telling = [
            token for token in name if doc.word[token][0].isalpha() and doc.lemma[token] not in MEASURES
        ]
        nouns = [
            token
            for token in telling
            if doc.upos[token] in ("NOUN", "PROPN") or token in (telling[0], telling[-1])
        ]
        nouns = [token for token in nouns if doc.upos[token] not in ("DET", "ADP", "CCONJ", "NUM")]
        if nouns and not any(said & _forms(reading, token, tool=True) for token in nouns):
            message = f"{quote(doc, name)} is listed, but no step mentions it."
            yield Doubt(name[0], telling[-1], "never_used", message)


def _items(reading: Reading) -> Iterator[range]:
    """Each line of a list, or each stretch between the commas of "You will need: a, b and c"."""
    doc, announced = reading.doc, False
    for block, span in doc.blocks.items():
        announces = bool(SUPPLIES.fullmatch(label(doc, span)))
        listed = reading.blocks[block].role is Role.LIST
        announced = announces or (announced and (listed or reading.blocks[block].role is Role.HEADING))
        # A bare list among the steps belongs to the step above it: "Mix these:".
        if not listed or not (announced or span.start < reading.actions[0].token):
            continue
        colon = next((token for token in span[:-1] if doc.word[token] == ":"), None)
        if colon is None or not announces:
            yield span
            continue
        depth, pieces = 0, []
        for token in range(colon + 1, span.stop):
            depth += (doc.word[token] == "(") - (doc.word[token] == ")")
            pieces.append((depth <= 0 and doc.word[token] in (",", ";", "and"), token))
        for separates, run in groupby(pieces, key=lambda piece: piece[0]):
            tokens = [token for _, token in run]
            if not separates and any(doc.upos[token] in ("NOUN", "PROPN") for token in tokens):
                yield range(tokens[0], tokens[-1] + 1)


def _forms(reading: Reading, token: int, *, tool: bool = False) -> set[str]:
    """A word's spellings, whatever the parser made of it. A tool also has its verb: "grate" for "grater"."""
    word, lemma = reading.doc.word[token], reading.doc.lemma[token]
    forms = {word, lemma, word.removesuffix("s"), word.removesuffix("es")}
    if tool and lemma.endswith("er"):
        forms |= {lemma[:-1], lemma[:-2]}
    return forms
