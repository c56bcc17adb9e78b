"""Follow each ingredient, part and container, and link the action that last changed it to its next use.

Things that an action brings together form a *lot*: once the eggs are beaten into the butter, whatever is
done to the eggs, the butter, their bowl, "it" or "the batter" is done to the whole lot.
"""

from dataclasses import dataclass, field

from implicata.causal.actions.blocks import Role
from implicata.causal.actions.moods import Mood, words
from implicata.causal.actions.reading import Action, Reading
from implicata.causal.actions.things import Part, Thing, wording
from implicata.causal.flow.links import Link

MIXTURES = words(
    "mixture mix batter dough sauce paste soup stew filling topping dressing marinade glaze icing custard "
    "syrup salad cake loaf pastry ingredient content liquid solution suspension reaction sample supernatant "
    "pellet lysate assembly"
)
CONTAINERS = words(
    "bowl pan saucepan pot skillet wok dish tin tray sheet plate jug jar casserole mould blender processor "
    "mixer oven tube flask beaker bottle vial well column bag container bucket tank rack cup glass mug"
)
# Used in small amounts from a larger stock, so two mentions are seldom the same portion.
STAPLES = words("water salt pepper oil butter sugar heat ice buffer ethanol")
ADDING = words("add pour sprinkle season top drizzle scatter spread spoon return garnish apply cover brush")
STARTING = words("preheat")
NEW = words("a an another separate new clean fresh second")
ASIDE = words("meanwhile meantime separately")
LOOK_BACK = 60  # actions; a thing that is named again after more than this is taken afresh
# How often each rule's links were right on the development documents.
PRECISION = {
    "thing": 0.55,
    "renamed": 0.6,
    "carried": 0.7,
    "added": 0.65,
    "clause": 0.6,
    "named": 0.5,
    "next": 0.5,
}


@dataclass(eq=False)
class Lot:
    last: list[Action]  # several where they are alternatives
    size: int = 0
    aside: bool = False
    merged_into: "Lot | None" = None

    def current(self) -> "Lot":
        lot = self
        while lot.merged_into:
            lot = lot.merged_into
        if lot is not self:
            self.merged_into = lot
        return lot


@dataclass
class Bench:
    """What one procedure has handled so far."""

    seen: dict[str, list[tuple[Thing, Lot, int]]] = field(default_factory=dict)
    recent: list[Lot] = field(default_factory=list)

    def lot_of(self, thing: Thing, now: int) -> Lot | None:
        for noun in (thing.noun, *thing.qualifiers[-1:]) if thing.noun in MIXTURES else (thing.noun,):
            for earlier, lot, when in reversed(self.seen.get(noun, [])[-8:]):
                named = noun != thing.noun or earlier.matches(thing)
                if named and now - when <= LOOK_BACK:
                    return lot.current()
        return None

    def latest_mixture(self) -> Lot | None:
        lots = (lot.current() for lot in reversed(self.recent[-12:]))
        return next((lot for lot in lots if lot.size > 1), None)

    def focus(self) -> Lot | None:
        return self.recent[-1].current() if self.recent else None


def follow_things(reading: Reading) -> list[Link]:
    links: list[Link] = []
    bench, procedure = Bench(), -1
    waiting: dict[int, list[tuple[Lot, Action]]] = {}  # what participles have prepared for their hosts
    made: dict[str, Action] = {}  # the last action under a heading that is a thing's name, such as "Pastry"
    names = product_names(reading)
    inputs: dict[int, dict[Lot, tuple[str, str]]] = {}
    causes: dict[int, list[Link]] = {}
    for action in reading.in_order:
        if action.block.procedure != procedure:
            bench, procedure = Bench(), action.block.procedure
        if action.alternative in causes and bench.recent:
            links += [link._replace(effect=action.token) for link in causes[action.alternative]]
            bench.recent[-1].current().last.append(action)
            continue
        used = inputs[action.number] = lots_used(reading, bench, action)
        for lot, modifier in waiting.pop(action.number, ()):
            noun = wording(reading.doc, modifier.objects[0]) if modifier.objects else "thing"
            used[lot.current()] = "clause", f"uses the {noun} once {reading.doc.word[modifier.token]}"
        found = [
            Link(cause.token, action.token, rule, reason, PRECISION[rule])
            for lot, (rule, reason) in used.items()
            for cause in lot.last
        ]
        for thing in action.things:
            if thing.noun in made and made[thing.noun].block.procedure != procedure:
                reason = f"uses the {thing.noun} made above"
                found.append(
                    Link(made.pop(thing.noun).token, action.token, "named", reason, PRECISION["named"])
                )
        links += found
        causes[action.number] = found
        lot = merge(bench, action, list(used))
        if action.mood is Mood.MODIFIER and action.host >= 0:
            waiting.setdefault(action.host, []).append((lot, action))
        else:
            bench.recent.append(lot)
        if action.block.heading in names:
            made[names[action.block.heading]] = action
            product = Thing(action.token, names[action.block.heading], (), Part.OBJECT)
            bench.seen.setdefault(product.noun, []).append((product, lot, action.order))
    return links


def product_names(reading: Reading) -> dict[str, str]:
    """The noun of each heading that names what its steps make: "Pastry", "For the sauce"."""
    doc, names = reading.doc, {}
    for block in reading.blocks.values():
        tokens = (
            [token for token in block.tokens if doc.word[token].isalpha()]
            if block.role is Role.HEADING
            else []
        )
        if tokens and doc.lemma[tokens[-1]] in MIXTURES | words("base crust frosting stock buffer gel"):
            names[block.heading] = doc.lemma[tokens[-1]]
    return names


def lots_used(reading: Reading, bench: Bench, action: Action) -> dict[Lot, tuple[str, str]]:
    """The lots that an action takes up, each with the rule and the reason."""
    used: dict[Lot, tuple[str, str]] = {}
    focus = bench.focus()
    for thing in action.things:
        if not thing.is_named:
            if focus and action.mood is not Mood.MODIFIER:
                used.setdefault(focus, ("carried", f"goes on with the {wording(reading.doc, thing)}"))
        elif is_fresh(reading, thing):
            continue
        elif lot := bench.lot_of(thing, action.order):
            used[lot] = "thing", f"both handle the {wording(reading.doc, thing)}"
        elif thing.noun in MIXTURES and thing.definite and (lot := bench.latest_mixture()):
            used.setdefault(lot, ("renamed", f"the {wording(reading.doc, thing)} is what that step produced"))
    if focus and focus not in used and action.mood is not Mood.MODIFIER:
        if rule := continues(reading, action, focus, bool(used)):
            used[focus] = rule
    return used


def is_fresh(reading: Reading, thing: Thing) -> bool:
    """Whether a mention brings in something new ("a clean bowl", "some water") rather than pointing back."""
    doc = reading.doc
    marked = any(
        doc.word[child] in NEW or doc.word[child] == "remaining" for child in doc.children[thing.token]
    )
    return marked or (thing.noun in STAPLES and not (thing.definite and thing.part is not Part.OBJECT))


def turns_aside(reading: Reading, action: Action) -> bool:
    """Whether the sentence opens with "meanwhile", "while it bakes" or "in another bowl"."""
    doc = reading.doc
    opening = doc.word[doc.sentence_of(action.token).start : action.token]
    first = (
        not action.number
        or doc.sentence[reading.actions[action.number - 1].token] != doc.sentence[action.token]
    )
    first |= bool(action.number) and reading.actions[action.number - 1].host == action.number
    elsewhere = opening[:1] == ["in"] and not NEW.isdisjoint(opening[:3])
    return first and (elsewhere or not ASIDE.isdisjoint(opening) or opening[:1] in (["while"], ["whilst"]))


def continues(reading: Reading, action: Action, focus: Lot, has_inputs: bool) -> tuple[str, str] | None:
    """Why an action that does not name the lot in hand still works on it, if it does."""
    previous = focus.last[-1]
    if action.timing == "after" or previous.host == action.number or action.host == previous.number:
        return "clause", "one clause serves the other"
    if focus.aside or turns_aside(reading, action) or action.lemma in STARTING:
        return None
    places = [thing for thing in action.things if thing.part is Part.PLACE]
    if (action.lemma in ADDING or action.particle == "in") and not (places and has_inputs):
        return "added", "adds to what that step left"
    same_sentence = reading.doc.sentence[previous.token] == reading.doc.sentence[action.token]
    starts_afresh = any(thing.noun in CONTAINERS and is_fresh(reading, thing) for thing in places)
    if same_sentence or not (has_inputs or starts_afresh):
        return "next", "works on what that step left"
    return None


def merge(bench: Bench, action: Action, used: list[Lot]) -> Lot:
    aside = action.particle == "aside" or action.lemma in STARTING | {"reserve"}
    lot = Lot([action], sum(other.size for other in used), aside)
    for other in used:
        other.merged_into = lot
    for thing in action.things:
        if thing.is_named and thing.part is not Part.MENTION:
            lot.size += 1
            bench.seen.setdefault(thing.noun, []).append((thing, lot, action.order))
    return lot
