"""Follow each ingredient, part and container, and link the action that last changed it to its next use.

Things that an action brings together form a *lot*: once the eggs are beaten into the butter, whatever is
done to the eggs, the butter, their bowl, "it" or "the batter" is done to the whole lot.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

from implicata.causal.actions.moods import Mood
from implicata.causal.actions.reading import Action, Reading
from implicata.causal.actions.things import Part, Thing, wording
from implicata.causal.flow import kinds
from implicata.causal.flow.links import Link

LOOK_BACK = 60  # actions; a thing that is named again after more than this is taken afresh
RECENT = 12  # lots, or mentions of one noun, that are searched for a match
# How often each rule's links were right on the development documents.
PRECISION = {
    "thing": 0.8,
    "renamed": 0.7,
    "carried": 0.85,
    "added": 0.9,
    "clause": 0.7,
    "named": 0.7,
    "next": 0.65,
}
DISTANT = 0.4  # for a shared thing with other steps in between, and for neighbours that share nothing


@dataclass(eq=False)
class Lot:
    last: list[Action]  # several where they are alternatives
    size: int = 0
    merged_into: Lot | None = None

    def current(self) -> Lot:
        lot = self
        while lot.merged_into:
            lot = lot.merged_into
        if lot is not self:
            self.merged_into = lot
        return lot


Inputs = dict[Lot, tuple[str, str]]  # the lots that an action takes up, each with its rule and reason


def follow_things(reading: Reading) -> list[Link]:
    links: list[Link] = []
    products, made = kinds.product_names(reading), dict[str, Action]()
    for _, actions in groupby(reading.in_order, key=lambda action: action.block.procedure):
        bench, steps = Bench(reading, products), list(actions)
        for action in steps:
            bench.carry_out(action)
            for thing in action.things:
                if thing.is_named and thing.noun in made:
                    bench.link(made.pop(thing.noun), action, "named", f"uses the {thing.noun} made above")
        links += bench.finished(steps)
        made |= {products[step.block.heading]: step for step in steps if step.block.heading in products}
    return links + list(references(reading))


def references(reading: Reading) -> Iterator[Link]:
    """Link "see step 4" from that step's last action; "go to step 9", which looks ahead, to its first."""
    steps: dict[str, list[Action]] = defaultdict(list)
    for action in reading.actions:
        for name in (action.block.author_step, *(f"section {number}" for number in action.block.sections)):
            steps[name].append(action)
    for action in reading.actions:
        if not action.refers_to:
            continue
        name = action.refers_to[1]
        reason = f"refers to {name if name.startswith('section') else f'step {name}'}"
        others = [other for other in steps[name] if other.block is not action.block]
        # Each list may count from 1, and the one at hand is meant first.
        others = [other for other in others if other.block.heading == action.block.heading] or others
        if earlier := [other for other in others if other.number < action.number]:
            yield Link(earlier[-1].token, action.token, "named", reason, PRECISION["named"])
        elif others:
            yield Link(action.token, others[0].token, "named", reason, PRECISION["named"])


class Bench:
    """What one procedure has handled so far, and the links that this has given."""

    def __init__(self, reading: Reading, products: dict[str, str]) -> None:
        self.reading, self.products = reading, products
        self.links: list[Link] = []
        self.seen: dict[str, list[tuple[Thing, Lot, int]]] = {}
        self.recent: list[Lot] = []  # the last is in hand
        self.prepared: dict[int, Inputs] = {}  # by participles, for the actions that they belong to
        self.done: dict[int, tuple[Lot, Inputs]] = {}

    def link(self, cause: Action, effect: Action, rule: str, reason: str) -> None:
        distant = rule == "thing" and effect.order - cause.order > 1
        distant |= rule == "next" and kinds.are_apart(self.reading, cause, effect)
        self.links.append(
            Link(cause.token, effect.token, rule, reason, DISTANT if distant else PRECISION[rule])
        )

    def carry_out(self, action: Action) -> None:
        word = self.reading.doc.word[action.token]
        if action.alternative in self.done:
            lot, inputs = self.done[action.number] = self.done[action.alternative]
            self.take_up(action, inputs)
            lot.current().last.append(action)
        elif action.mood is Mood.MODIFIER and action.host >= 0 and action.host not in self.done:
            inputs = self.named_inputs(action)
            self.take_up(action, inputs)
            thing = wording(self.reading.doc, action.objects[0]) if action.objects else "result"
            lot = self.merge(action, inputs)
            self.prepared.setdefault(action.host, {})[lot] = "clause", f"needs the {thing} {word}"
        elif action.mood in (Mood.MEANS, Mood.MODIFIER) and action.host in self.done:
            self.link(action, self.reading.actions[action.host], "clause", f"“{word}” is part of doing it")
        else:
            inputs = self.named_inputs(action) | self.prepared.pop(action.number, {})
            if self.recent and (in_hand := self.recent[-1].current()) not in inputs:
                inputs |= self.unnamed_input(action, in_hand, inputs)
            self.take_up(action, inputs)
            self.recent.append(self.merge(action, inputs))
            self.done[action.number] = self.recent[-1], inputs

    def take_up(self, action: Action, inputs: Inputs) -> None:
        for lot, (rule, reason) in inputs.items():
            for cause in lot.last:
                self.link(cause, action, rule, reason)

    def named_inputs(self, action: Action) -> Inputs:
        inputs: Inputs = {}
        things = [t for t in action.things if t.is_named and not kinds.is_fresh(self.reading, t)]
        unknown = []
        for thing in things:
            name = wording(self.reading.doc, thing)
            lot = self.lot_of(thing, action.order)
            if lot is None:
                unknown.append(thing)
            elif any(other.is_named and other.matches(thing) for other in lot.last[0].things):
                inputs[lot] = "thing", f"both handle the {name}"
            else:
                inputs.setdefault(lot, ("thing", f"takes up what that step left, with the {name}"))
        for thing in unknown:
            if thing.noun in kinds.MIXTURES and thing.definite and action.mood is not Mood.MODIFIER:
                lots = (lot.current() for lot in reversed(self.recent[-RECENT:]))
                lot = next((lot for lot in lots if lot.size > 1 and lot not in inputs), None)
                if lot and (not thing.qualifiers or thing.noun == "mixture"):  # "the soy sauce" is bought
                    inputs[lot] = "renamed", f"the {wording(self.reading.doc, thing)} comes from that step"
        if noun := kinds.IMPLIED.get(action.lemma if action.mood is not Mood.MODIFIER else ""):
            lot = self.lot_of(Thing(action.token, noun, (), Part.PLACE), action.order)
            inputs |= {lot: ("thing", f"needs the {noun}")} if lot and lot not in inputs else {}
        return inputs

    def lot_of(self, thing: Thing, now: int) -> Lot | None:
        """The lot that a thing is in. "The onion mixture" is wherever the onion is."""
        nouns = (*thing.qualifiers[-1:], thing.noun) if thing.noun in kinds.MIXTURES else (thing.noun,)
        for noun in nouns:
            for earlier, lot, when in reversed(self.seen.get(noun, [])[-RECENT:]):
                if now - when <= LOOK_BACK and (noun != thing.noun or earlier.matches(thing)):
                    return lot.current()
        return None

    def unnamed_input(self, action: Action, in_hand: Lot, inputs: Inputs) -> Inputs:
        """The lot in hand, if the action works on it without naming it."""
        previous, doc = in_hand.last[-1], self.reading.doc
        if (action.host == previous.number and action.timing != "before") or previous.host == action.number:
            return {in_hand: ("clause", "one clause leads to the other")}
        if kinds.turns_aside(self.reading, action) or action.lemma == "preheat":
            return {}
        carried = [thing for thing in action.things if not thing.is_named]
        if carried and inputs and any(t.is_named and t.token == carried[0].token for t in action.things):
            return {}  # its own condition names what it works on
        if carried and (previous.lemma != "preheat" or not inputs):
            named = any(other.token == carried[0].token for other in previous.things)
            what = f"the {wording(doc, carried[0])}" if named and in_hand.size < 3 else "what that step left"
            return {in_hand: ("carried", f"goes on with {what}")}
        if kinds.sets_aside(previous):
            return {}
        if kinds.adds(action) and not kinds.destinations(action):
            return {in_hand: ("added", "adds to what that step left")}
        heats = any(thing.noun in ("heat", "temperature", "speed") for thing in action.objects)
        if heats or not any(thing.is_named for thing in action.things):
            return {in_hand: ("carried", "goes on with what that step left")}
        separate = previous.lemma == action.lemma or {previous.lemma, action.lemma} <= kinds.ONE_BY_ONE
        if doc.sentence[previous.token] == doc.sentence[action.token] and not separate:
            return {in_hand: ("next", "the sentence goes on from that step")}
        return {}

    def merge(self, action: Action, inputs: Inputs) -> Lot:
        things = [thing for thing in action.things if thing.is_named and thing.part is not Part.MENTION]
        apart = action.lemma in kinds.ONE_BY_ONE and not inputs and not kinds.destinations(action)
        lot = Lot([action], sum(other.size for other in inputs) + len(things))
        for other in inputs:
            other.merged_into = lot
        if action.block.heading in self.products:
            things.append(Thing(action.token, self.products[action.block.heading], (), Part.OBJECT))
        for thing in things:
            own = Lot([action], 1) if apart and len(action.objects) > 1 else lot
            self.seen.setdefault(thing.noun, []).append((thing, own, action.order))
        return lot

    def finished(self, steps: list[Action]) -> list[Link]:
        """The links, with one more from each action whose result no later step names: it readies the next."""
        causes = {link.cause for link in self.links}
        resumed = {link.effect for link in self.links if link.confidence == DISTANT and link.rule == "thing"}
        for action, following in pairwise(step for step in steps if step.number in self.done):
            parallel = action.lemma == following.lemma or following.alternative == action.number
            apart = parallel or kinds.sets_aside(action) or kinds.turns_aside(self.reading, following)
            apart |= following.token in resumed and all(
                t.part is Part.OBJECT and t.is_named for t in following.things
            )
            if action.token not in causes and not apart:
                self.link(action, following, "next", "comes next, and no other step uses what that one left")
        return self.links
