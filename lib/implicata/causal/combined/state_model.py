"""What labels teach about state links, which otherwise come from rules alone.

A link has a few keys, from its wording in general to its very words. Each key in turn moves the link's
confidence towards the share of the labelled links with that key that hold.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from statistics import fmean

from implicata.causal.actions.reading import Reading
from implicata.causal.combined.labels import Example
from implicata.causal.combined.linear import code
from implicata.causal.flow.links import Link
from implicata.causal.flow.lots import follow_things
from implicata.causal.flow.relations import complete_graph
from implicata.causal.states import World
from implicata.causal.states.worded import opening_word

STATE_WORDS = ("ADJ", "VERB", "ADV")
CAUTION = (4, 2, 1)  # for each key, how many labels the confidence so far counts as
LEARNED, REASON = "learned", "worded like a state link that you added"


@dataclass(frozen=True)
class StateModel:
    tallies: dict[int, tuple[float, int]] = field(default_factory=dict)  # by a key's hash: held, and of

    def rescored(self, reading: Reading, links: list[Link]) -> list[Link]:
        """The links with the learned confidences, and those that are worded like added ones."""
        if not self.tallies:
            return links
        scored = [link for link in links if link.kind == "event-event"]
        for link in state_candidates(reading, links):
            confidence = link.confidence
            for key, caution in zip(keys(reading, link), CAUTION, strict=True):
                held, count = self.tallies.get(key, (0, 0))
                confidence += (held - count * confidence) / (count + caution)
            if confidence:
                scored.append(link._replace(confidence=round(confidence, 3)))
        return scored


def state_candidates(reading: Reading, links: list[Link]) -> Iterator[Link]:
    """The state links of the rules, and at confidence 0 those of other words with the actions beside them."""
    ruled = {(link.kind, link.cause, link.effect): link for link in links if link.kind != "event-event"}
    yield from ruled.values()
    doc, actions = reading.doc, [action.token for action in reading.actions]
    for token, upos in enumerate(doc.upos):
        if upos not in STATE_WORDS:
            continue
        at = bisect_right(actions, token)
        before, after = actions[max(at - 1, 0) : at], actions[at : at + 1]
        pairs = [("event-state", action, token) for action in before]
        pairs += [("state-event", token, action) for action in before + after if action != token]
        for kind, cause, effect in pairs:
            if (kind, cause, effect) not in ruled:
                yield Link(cause, effect, LEARNED, REASON, 0.0, kind)


def keys(reading: Reading, link: Link) -> list[int]:
    doc = reading.doc
    state, action = (link.effect, link.cause) if link.kind == "event-state" else (link.cause, link.effect)
    place = (state > action) - (state < action), doc.sentence[state] == doc.sentence[action]
    origin = link.kind, link.rule, *place
    grammar = doc.upos[state], doc.deprel[state], opening_word(doc, state)
    parts = grammar, (*grammar, doc.lemma[action]), (link.state or doc.lemma[state],)
    return [code(" ".join(map(str, origin + part))) for part in parts]


def adapt_states(model: StateModel, examples: list[Example]) -> StateModel:
    """An open link counts as what the rules make of it, and a state with many links counts once."""
    votes: dict[int, dict[tuple, list[float]]] = defaultdict(lambda: defaultdict(list))
    decided = set()
    for number, example in enumerate(examples):
        reading = example.reading
        for link in state_candidates(reading, complete_graph(World.of(reading), follow_things(reading))):
            holds = example.decisions.link(link.kind, link.cause, link.effect)
            state = link.effect if link.kind == "event-state" else link.cause
            for key in keys(reading, link):
                votes[key][number, state].append(link.confidence if holds is None else holds)
                if holds or (holds is False and link.confidence):
                    decided.add(key)
    tallies = dict(model.tallies)
    for key in sorted(decided):
        held, count = tallies.get(key, (0, 0))
        tallies[key] = round(held + sum(map(fmean, votes[key].values())), 3), count + len(votes[key])
    return StateModel(tallies)
