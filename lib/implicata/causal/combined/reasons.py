"""Say what a link rests on: the rule, which gives its basis, and the evidence in words."""

from implicata.causal.actions.reading import Action, Reading
from implicata.causal.actions.things import Part, Thing, wording
from implicata.causal.flow.links import Link


def explain(
    reading: Reading, cause: Action, effect: Action, *, flow: Link | None, held: set[str]
) -> tuple[str, str]:
    """`flow` is that method's link, if any; `held` is what the cause's result holds."""
    doc = reading.doc
    if clause := clause_reason(reading, cause, effect):
        return "clause", clause
    if flow and flow.rule == "named":
        return flow.rule, flow.reason
    named = [thing for thing in effect.things if thing.is_named]
    for thing in sorted(named, key=lambda thing: thing.part is Part.MENTION):
        if any(other.is_named and other.matches(thing) for other in cause.things):
            return "thing", f"both handle the {wording(doc, thing)}"
    pronouns = [thing for thing in effect.things if thing.origin == "pronoun"]
    for thing in pronouns:
        if any(other.token == thing.token and other.origin != "carried" for other in cause.things):
            return "thing", f"both handle the {wording(doc, thing)}"
    if flow and flow.basis != "order":
        return flow.rule, flow.reason
    for thing in named:
        if is_among(thing, held):
            return "thing", f"uses the {wording(doc, thing)}, which went through that step"
    if effect.order == cause.order + 1:
        return "next", "follows directly on that step"
    if effect.order > cause.order:
        return "next", f"the likeliest later step to use what “{cause.verb}” leaves"
    if cause.host == effect.number:
        return "clause", f"“{cause.verb}” is part of how “{effect.verb}” is done"
    return "next", f"“{cause.verb}” seems to be done first, though it is written later"


def clause_reason(reading: Reading, cause: Action, effect: Action) -> str:
    word = reading.doc.word
    if effect.host == cause.number and effect.timing == "after":
        return f"the text puts it before “{word[effect.token]}”"
    if cause.host == effect.number and cause.timing == "before":
        if cause.objects and cause.objects[0].token == reading.doc.head[cause.token]:
            return f"needs the {wording(reading.doc, cause.objects[0])} {word[cause.token]}"
        return f"the text puts it after “{word[cause.token]}”"
    return ""


def is_among(thing: Thing, nouns: set[str]) -> bool:
    return thing.noun in nouns or not nouns.isdisjoint(thing.qualifiers)
