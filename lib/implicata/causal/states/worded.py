"""States that the text spells out: "until golden", "when it is cool", "wipe it dry", "the chopped onions"."""

from bisect import bisect
from collections import defaultdict

from implicata.causal.actions.document import Document, words
from implicata.causal.actions.moods import Mood
from implicata.causal.actions.reading import Reading
from implicata.causal.actions.things import is_noun
from implicata.causal.flow.links import INFERRED, STATED, Link

UNTIL = words("until till til untill")
ONCE = words("when once after whenever")
IF = words("if unless")
LINKING_VERBS = words("feel look become turn get go seem appear smell sound run stay remain come begin start")
NO_STATES = words(
    """necessary possible sure careful need desire wish like require want prefer use be have do able
    more much enough about"""
)
LONGEST_QUOTE = 12  # tokens


def worded_links(reading: Reading, event_links: list[Link]) -> list[Link]:
    """Link each state from the action that brings it about, and to the action that waits for it."""
    doc, links = reading.doc, []
    actions = reading.by_token
    clauses = [action.token for action in reading.actions if action.mood not in (Mood.MODIFIER, Mood.MEANS)]
    surest_last = sorted(event_links, key=lambda link: link.confidence)
    cause_of = {
        link.effect: link.cause for link in surest_last if actions[link.cause].mood is not Mood.MODIFIER
    }
    effect_of = {link.cause: link.effect for link in surest_last}
    causes = defaultdict(set)
    for link in event_links:
        causes[link.effect].add(link.cause)
    done: dict[tuple[str, int], int] = {}
    handler: dict[str, int] = {}  # the last action that named each thing
    for token, upos in enumerate(doc.upos):
        if token in actions:
            done[doc.lemma[token], actions[token].block.procedure] = token
            handler |= {thing.noun: token for thing in actions[token].things if thing.is_named}
            continue
        if upos not in ("ADJ", "VERB") or reading.moods[token] is Mood.CHECKED or not is_state(doc, token):
            continue
        introducer, word = opening_word(doc, token), doc.word[token]
        owner = governing_action(doc, token, introducer, clauses)
        if owner < 0:
            continue
        maker, user, made, needed = (
            -1,
            owner,
            f"leads to “{word}”",
            f"done {introducer} “{quote(doc, token)}”",
        )
        if introducer in UNTIL:
            maker, user = owner, effect_of.get(owner, -1)
            made, needed = f"done until “{quote(doc, token)}”", f"waits until “{quote(doc, token)}”"
        elif introducer in ONCE:
            subjects = [doc.lemma[s] for s in doc.dependents(token, "nsubj", "nsubj:pass") if is_noun(doc, s)]
            maker = last_on(handler.get(subjects[0], -1), effect_of, token) if subjects else -1
            maker = maker if maker in causes[owner] else cause_of.get(owner, -1)
        elif is_result(doc, token, owner):
            maker, user, made = owner, -1, f"leaves it {word}"
        elif doc.deprel[token] == "amod":
            maker = done.get((doc.lemma[token], actions[owner].block.procedure), owner)
            if maker >= owner or (maker, owner) not in {
                (cause_of.get(owner), owner),
                (maker, effect_of.get(maker)),
            }:
                continue
            thing = doc.word[doc.head[token]]
            made, needed = f"leaves the {thing} {word}", f"needs the {thing} {word}"
        elif introducer not in IF:
            continue
        # In "When the oven is hot, bake until golden" the object that is carried over is the oven.
        objects = (
            thing for thing in actions[owner].objects if thing.is_named or actions[owner].condition < 0
        )
        of = bearer(doc, token) or next((thing.name for thing in objects), "")
        if maker >= 0:
            confidence = STATED if maker == owner else INFERRED
            links.append(Link(maker, token, "worded", made, confidence, "event-state", thing=of))
        if user >= 0:
            confidence = STATED if user == owner else INFERRED
            links.append(Link(token, user, "worded", needed, confidence, "state-event", thing=of))
    return links


def bearer(doc: Document, state: int) -> str:
    """The noun that a state is said of: "pan" in "the pan is hot" and in "the hot pan"."""
    head = doc.head[state]
    shares = doc.deprel[state] in ("xcomp", "conj") and head >= 0
    nouns = doc.dependents(state, "nsubj", "nsubj:pass") + (
        doc.dependents(head, "nsubj", "nsubj:pass") if shares else []
    )
    nouns += [head] if doc.deprel[state] == "amod" else []
    return next((doc.lemma[noun] for noun in nouns if is_noun(doc, noun)), "")


def last_on(action: int, effect_of: dict[int, int], limit: int) -> int:
    """The last action before a token that carries on from this one."""
    while action < effect_of.get(action, limit) < limit:
        action = effect_of[action]
    return action


def is_state(doc: Document, token: int) -> bool:
    """Whether a word says how something is. In "feels cool" that is "cool"."""
    if doc.lemma[token] in NO_STATES or not doc.word[token].isalpha():
        return False
    if doc.upos[token] == "ADJ":
        return doc.deprel[token] != "amod" or not is_noun(doc, doc.head[token])
    return not (doc.lemma[token] in LINKING_VERBS and doc.dependents(token, "xcomp"))


def opening_word(doc: Document, token: int) -> str:
    """The conjunction of the clause that a state belongs to, through "soft and golden" and "feels cool"."""
    while not (word := doc.introducer(token)) or word == "to":
        if doc.neighbour(token, -1) in UNTIL:
            return doc.neighbour(token, -1)
        head = doc.head[token]
        if head < 0:
            return ""
        linked = doc.deprel[token] == "xcomp" and doc.lemma[head] in LINKING_VERBS
        if not linked and (doc.deprel[token] != "conj" or is_noun(doc, head) or doc.xpos[token] == "VB"):
            return ""
        token = head
    return word


def is_result(doc: Document, token: int, action: int) -> bool:
    """ "Wipe the drum dry", but not "Serve hot"."""
    attached = (
        doc.upos[token] == "ADJ"
        and not doc.dependents(token, "cop")
        and doc.head[token] == action
        and token > action
    )
    return (
        attached
        and doc.deprel[token] in ("xcomp", "advcl", "advmod", "ccomp")
        and doc.lemma[action] != "serve"
        and doc.word[token - 1] != "somewhere"
    )


def quote(doc: Document, token: int) -> str:
    """The state with its subject and auxiliaries: "the pan is hot"."""
    head = doc.head[token] if doc.deprel[token] == "xcomp" else token
    parts = doc.dependents(head, "nsubj", "nsubj:pass", "cop", "aux", "aux:pass")
    first = min((other for part in parts for other in doc.subtree(part)), default=head)
    return doc.phrase(range(max(min(first, token), token - LONGEST_QUOTE), token + 1))


def governing_action(doc: Document, token: int, introducer: str, clauses: list[int]) -> int:
    """The action that a state's clause is about. An "until" belongs to the verb just before it."""
    at = bisect(clauses, token)
    near = [
        action for action in clauses[max(at - 6, 0) : at + 6] if doc.sentence[action] == doc.sentence[token]
    ]
    earlier = [action for action in near if action < token]
    if introducer in UNTIL and earlier:
        return earlier[-1]
    while token >= 0 and token not in near:
        token = doc.head[token]
    return token
