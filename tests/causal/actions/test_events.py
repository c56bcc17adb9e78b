import pytest

from implicata.text.tokens import empty_tokens

PEEL_AND_CHOP = "Peel/VB/0/root and/CC/3/cc chop/VB/1/conj the/DT/5/det onions/NNS/3/obj/onion"


def rows(table, *columns):
    return list(table[list(columns)].itertuples(index=False, name=None))


def test_objects_are_shared_carried_and_found_for_pronouns(rule_actions, frozen):
    events = rule_actions(frozen(PEEL_AND_CHOP, "Fry/VB/0/root", "Salt/VB/0/root them/PRP/1/obj")).events
    assert rows(events, "lemma", "object", "object_origin", "step") == [
        ("peel", "onion", "shared", 0),
        ("chop", "onion", "stated", 1),
        ("fry", "onion", "carried", 2),
        ("salt", "onion", "pronoun", 3),
    ]


def test_things_have_their_parts_and_measures_are_no_things(rule_actions, frozen):
    sentence = (
        "Pour/VB/0/root 2/CD/3/nummod cups/NNS/1/obj/cup of/IN/5/case milk/NN/3/nmod from/IN/7/case "
        "jug/NN/1/obl into/IN/10/case steel/NN/10/compound pan/NN/1/obl"
    )
    things = rule_actions(frozen(sentence)).things
    assert rows(things, "name", "part") == [("milk", "object"), ("jug", "source"), ("steel pan", "place")]


def test_a_particle_that_was_parsed_as_a_preposition_still_counts(rule_actions, frozen):
    events = rule_actions(frozen("Turn/VB/0/root on/IN/4/case the/DT/4/det tap/NN/1/obl")).events
    assert rows(events, "lemma", "particle", "object") == [("turn", "on", "tap")]


def test_a_fronted_before_clause_comes_last_in_time(rule_actions, frozen):
    sentence = (
        "Before/IN/2/mark serving/VBG/4/advcl/serve ,/,/4/punct chill/VB/0/root and/CC/6/cc stir/VB/4/conj"
    )
    assert rows(rule_actions(frozen(sentence)).events, "lemma", "order") == [
        ("serve", 2),
        ("chill", 0),
        ("stir", 1),
    ]


@pytest.mark.parametrize(
    ("text", "states"),
    [
        ("Shut off the water. Cut the pipe. Turn the water back on.", [("off", "water", 2)]),
        ("Shut off the water supply. Cut the pipe. Turn the water on.", [("off", "supply", 2)]),
        ("Unplug the lamp. Change the bulb.", [("unplugged", "lamp", -1)]),
        ("Pull the plug out of the wall. Plug the washer in again.", [("unplugged", "plug", 1)]),
        ("Switch off the washer. Wipe the drum. Run a short programme.", [("off", "washer", 2)]),
        ("Close the hot tap. Open the cold tap.", [("closed", "tap", -1), ("open", "tap", -1)]),
        ("Remove the drawer. Rinse it. Put it back.", [("removed", "drawer", 2)]),
        ("Unplug the old modem. Plug in the adapter.", [("unplugged", "modem", -1)]),
        ("Isolate the cells.", []),
    ],
)
def test_states_hold_until_they_are_reversed(rule_actions, parsed, text, states):
    assert rows(rule_actions(parsed(text)).states, "state", "thing", "reversed_by") == states


def test_no_tokens_give_empty_tables_of_the_same_types(rule_actions, frozen):
    for empty, full in zip(rule_actions(empty_tokens()), rule_actions(frozen(PEEL_AND_CHOP)), strict=True):
        assert empty.empty
        assert empty.dtypes.equals(full.dtypes)
