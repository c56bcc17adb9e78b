"""The little that the flow method knows about words, and the cues that it reads in a clause."""

from implicata.causal.actions.blocks import Role
from implicata.causal.actions.document import words
from implicata.causal.actions.reading import Action, Reading
from implicata.causal.actions.things import Part, Thing

MIXTURES = words(
    """mixture mix batter dough sauce paste soup stew filling topping dressing marinade glaze icing custard
    syrup salad cake loaf pastry ingredient content liquid solution suspension reaction sample supernatant
    pellet lysate assembly"""
)
CONTAINERS = words(
    """bowl pan saucepan pot skillet wok dish tin tray sheet plate jug jar casserole mould blender processor
    mixer oven tube flask beaker bottle vial well column bag container bucket tank rack cup glass mug"""
)
PRODUCTS = MIXTURES | words("base crust frosting stock buffer gel")
# Used in small amounts from a larger stock, so two mentions are seldom the same portion.
STAPLES = words("water salt pepper oil butter sugar heat ice buffer ethanol step")
ADDING = words("add sprinkle season top drizzle scatter return garnish cover serve decorate")
# These do the same to each of their objects without bringing them together.
ONE_BY_ONE = words(
    "take get fetch gather buy wash rinse chop peel cut slice dice grate shred check measure weigh"
)
IMPLIED = {"bake": "oven", "roast": "oven", "grill": "grill"}
NEW = words("a an another separate new clean fresh second")
MEANWHILE = words("meanwhile meantime separately")


def is_fresh(reading: Reading, thing: Thing) -> bool:
    """Whether a mention brings in something new ("a clean bowl", "some oil") rather than pointing back."""
    modifiers = {reading.doc.word[child] for child in reading.doc.children[thing.token]}
    if modifiers & {"another", "separate"} or (modifiers & NEW and not thing.definite):
        return True
    return thing.noun in STAPLES and (not thing.definite or "remaining" in modifiers or thing.noun == "heat")


def adds(action: Action) -> bool:
    return action.lemma in ADDING or (action.particle in ("in", "over") and action.lemma != "plug")


def sets_aside(action: Action) -> bool:
    return action.particle == "aside" or action.lemma in ("reserve", "preheat")


def turns_aside(reading: Reading, action: Action) -> bool:
    """Whether the action is the first after "meanwhile", "while it bakes" or "in another bowl"."""
    doc = reading.doc
    first = doc.sentence_of(action.token).start
    earlier = reading.actions[action.number - 1] if action.number else None
    if earlier and earlier.token >= first and earlier.host != action.number:
        return not MEANWHILE.isdisjoint(doc.word[earlier.token : action.token])
    opening = doc.word[first : action.token]
    elsewhere = opening[:1] == ["in"] and not NEW.isdisjoint(opening[:3])
    return elsewhere or not MEANWHILE.isdisjoint(opening) or opening[:1] in (["while"], ["whilst"])


def are_apart(reading: Reading, cause: Action, effect: Action) -> bool:
    """Whether two commands each have an object and a sentence of their own, as in a checklist."""
    own = all(any(t.origin == "stated" for t in action.objects) for action in (cause, effect))
    sentence = reading.doc.sentence
    return own and sentence[cause.token] != sentence[effect.token] and not adds(effect)


def destinations(action: Action) -> list[Thing]:
    return [thing for thing in action.things if thing.part is Part.PLACE and thing.noun != "heat"]


def product_names(reading: Reading) -> dict[str, str]:
    """The noun of each heading that names what its steps make: "Pastry", "For the sauce"."""
    doc, names = reading.doc, {}
    headings = [block for block in reading.blocks.values() if block.role in (Role.HEADING, Role.TITLE)]
    # Nothing follows the last section to use its product, and a lone title names the whole dish.
    for block in headings[:-1]:
        last = next((token for token in reversed(block.tokens) if doc.word[token].isalpha()), block.tokens[0])
        noun = doc.word[last] if doc.word[last] in PRODUCTS else doc.lemma[last]
        if noun in PRODUCTS and block.heading != headings[-1].heading:
            names[block.heading] = noun
    return names
