"""A supply that is shut off, or a part that is taken off, for the sake of some work and never restored."""

from collections.abc import Iterator

from implicata.causal.actions.moods import COMMANDS, Mood, words
from implicata.causal.actions.reading import Action, Reading
from implicata.causal.actions.states import POWERED, State, find_states
from implicata.causal.checks.doubt import Doubt

REACH = 200  # actions that are searched on either side
VALVES = words("valve tap faucet stopcock cock")
FLUIDS = VALVES | words("water gas fuel")
HEAT = words("heat oven hob stove burner grill flame ring cooker broiler light lamp")
# Parts that a device cannot do without. Most other things that a text removes are meant to stay away.
PARTS = words(
    "cover panel guard grille casing housing screw nut bolt fuse battery filter tray drawer door wheel hose "
    "tank reservoir gasket seal belt blade shelf handle knob cap plug basket dispenser cartridge bulb chain "
    "washer spring impeller nozzle spout shield bracket seat pedal lid"
)
# These also occur in cooking and at the bench.
KITCHEN_OR_LAB = words("cover tray cap plug basket seal nut lid tap faucet")
WORKSHOP = words(
    "machine appliance device unit screw unscrew screwdriver spanner wrench pump motor valve panel filter "
    "battery hose fan printer engine drip fuse pipe washer leak toilet"
)
MECHANICAL = words("drain sump spark radiator fuel access inspection")  # said of a plug, cap or cover
LABORATORY = words("centrifuge incubate pipette buffer vortex supernatant")  # where parts are used once
FINISHED = words("end finish complete done")
MEANT_TO_GO = words(
    "old transit transport shipping packing packaging protective plastic temporary paper foil"
)
DISCARDING = words("discard dispose throw recycle store")
SWITCHING = words("turn switch power")
STARTING = words("start restart run restore resume reboot boot")
CONNECTING = words("plug replug connect reconnect attach reattach")
FITTING = CONNECTING | words(
    "replace refit reinstall reinsert remount rehang return put fit install insert mount screw tighten "
    "retighten slide push place secure fasten close snap clip hook hang restore fix"
)
MOVING = words("push slide put place return")
OPENING = words("open reopen restore")
RESTORING = SWITCHING | STARTING | FITTING | OPENING | {"reassemble"}
REASSEMBLY = words("reassemble reassembly reverse together")
WORDING = {
    "fluid": "is shut off, and no later step turns it back on",
    "power": "is switched off, and no later step switches it back on",
    "cable": "is disconnected, and no later step connects it again",
    "part": "is removed, and no later step puts it back",
}


def restoring_verbs(reading: Reading) -> list[int]:
    """Verbs that may restore a thing although they command nothing: "you can now refit the cover"."""
    allowing = (Mood.POSSIBLE, Mood.REPORTED, Mood.PURPOSE, Mood.MEANS, Mood.CONDITION)
    return [
        at for at, mood in enumerate(reading.moods) if mood in allowing and reading.doc.lemma[at] in RESTORING
    ]


def unrestored_things(reading: Reading) -> Iterator[Doubt]:
    """Of the states that no action plainly reverses, those that nothing could be read as reversing."""
    doc, in_order = reading.doc, reading.in_order
    vocabulary = set(doc.lemma)
    for state in find_states(reading):
        setter, thing, kind = state.setter, state.thing, _kind(reading, state)
        mechanical = vocabulary & WORKSHOP or MECHANICAL.intersection(thing.qualifiers)
        if state.reverser or not kind or (thing.noun in KITCHEN_OR_LAB and not mechanical):
            continue
        if kind == "part" and vocabulary & LABORATORY:
            continue
        procedure, at = setter.block.procedure, setter.order
        before = [
            action for action in in_order[max(at - REACH, 0) : at] if action.block.procedure == procedure
        ]
        # A manual may restore under the next heading, such as "Refitting".
        after = [
            action for action in in_order[at + 1 : at + REACH] if action.block.procedure <= procedure + 1
        ]
        work = sum(action.block.procedure == procedure and action.mood in COMMANDS for action in after)
        # Switching off near the end is tidying up, and so is undoing what the text itself did.
        lead_up = doc.lemma[doc.sentence_of((before or [setter])[-1].token).start : setter.token]
        if not work or (kind in ("power", "cable") and (len(before) > work or FINISHED & set(lead_up))):
            continue
        rest = doc.lemma[setter.token : doc.sentence_of(after[-1].token).stop]
        if kind in ("part", "cable") and not REASSEMBLY.isdisjoint(rest):
            continue
        if not any(_may_restore(action, state, kind) for action in before + after):
            tokens = [setter.token, state.token, *([thing.token] if thing.origin != "pronoun" else [])]
            yield Doubt(min(tokens), max(tokens), f"The {thing.name} {WORDING[kind]}.")


def _kind(reading: Reading, state: State) -> str:
    """What has to be restored: a key of `WORDING`, or "" for a thing that may well stay as it is."""
    doc, thing = reading.doc, state.thing
    names = {thing.noun, *thing.qualifiers, *(doc.word[at] for at in doc.dependents(thing.token, "amod"))}
    if names & MEANT_TO_GO or state.setter.mood is Mood.CONDITION:
        return ""
    if state.setter.lemma == "isolate" and not names & (FLUIDS | POWERED):
        return ""
    if state.name == "off" and not names & HEAT:
        return "fluid" if names & FLUIDS else "power"
    if state.name == "closed" and thing.noun in VALVES:
        return "fluid"
    if state.name in ("unplugged", "disconnected") or (thing.name, state.setter.lemma) == ("plug", "pull"):
        return "cable"
    return "part" if state.name == "removed" and thing.noun in PARTS else ""


def _may_restore(action: Action, state: State, kind: str) -> bool:
    """Whether an action may do the opposite. A later one that names no thing has the benefit of the doubt."""
    lemma, later, wanted = (
        action.lemma,
        action.order > state.setter.order,
        {state.thing.noun, *state.thing.qualifiers},
    )
    stated = [thing for thing in action.objects if thing.origin in ("stated", "shared")]
    named = {name for thing in stated for name in (thing.noun, *thing.qualifiers)}
    vague = later and named <= {"part", "component", "one", "new"}
    turns_on = lemma in SWITCHING and "on" in action.particle.split()
    starts = (turns_on or lemma in STARTING) and not named & FLUIDS
    if kind == "fluid":
        # With the supply shut off, "open the taps" drains the pipes and does not bring it back.
        related = named & (wanted | {"supply", "valve", "stopcock", "water"}) or (
            wanted & VALVES and named & VALVES
        )
        return (turns_on or lemma in OPENING) and bool(vague or related)
    if kind == "power":
        return starts or (later and lemma in CONNECTING and (lemma.endswith("plug") or bool(named & POWERED)))
    if kind == "cable":
        unplugged = state.name == "unplugged" or state.thing.noun == "plug"
        plugs = unplugged and (lemma.endswith("plug") or named & (POWERED | {"plug", "cord"}))
        restarts = later and starts and (unplugged or bool(wanted & POWERED))
        # "Push the fridge back" plugs nothing in, whereas "push the plug back" does.
        if unplugged and not plugs and lemma in MOVING and "in" not in action.particle.split():
            return restarts
        return restarts or (lemma in FITTING | DISCARDING and bool(plugs or named & wanted or vague))
    fastens = (
        later
        and state.thing.noun in ("screw", "bolt", "nut")
        and lemma in ("screw", "refit", "fasten", "secure")
    )
    return lemma in FITTING | DISCARDING and (state.thing.noun in named or vague or fastens)
