"""What both default methods must make of everyday wordings, from raw text."""

import networkx as nx
import pandas as pd
import pytest

import implicata


def analyse(text, **parameters):
    return implicata.discover_relations(pd.DataFrame({"doc_id": ["a"], "text": [text]}), **parameters)


@pytest.fixture(params=[("flow", "rules"), ("combined", "fitted")], ids=["flow", "combined"])
def read(request):
    method, actions = request.param
    return lambda text: analyse(text, method=method, actions=actions)


def links(analysis, kind="event-event"):
    relations = analysis.relations[analysis.relations["kind"] == kind]
    return {
        f"{cause}>{effect}" for cause, effect in zip(relations["cause"], relations["effect"], strict=True)
    }


@pytest.mark.parametrize(
    ("text", "lemmas"),
    [
        ("Use a spanner to tighten the nut.", "use tighten"),
        ("Let the drum dry.", "let dry"),
        ("Check that the hose is not kinked, cracked, or blocked.", "check"),
        ("Don't overfill the kettle. Water boils at 100 C. Fill the kettle.", "fill"),
        ("Avoid touching the spout. Lift the lid without tilting the jug.", "avoid lift"),
        ("Be patient. Be careful not to spill it. Get dressed.", "be get"),
        ("WARNING: Do not open the cover. Unplug the unit.", "unplug"),
        ("The filter is located at the bottom. The door is locked during the cycle.", ""),
        ("Make a list. Keep it short. Try a new route. Thank your host.", "make keep try thank"),
        ("Purl two stitches. Deadhead the roses. Bookmark the page.", "purl deadhead bookmark"),
        ("Have a friend help. Do the dishes. Do not vortex.", "have do"),
        ("Air-dry the drum.", "dry"),
    ],
)
def test_the_actions(read, text, lemmas):
    assert read(text).events["lemma"].tolist() == lemmas.split()


def test_an_action_keeps_its_particle_condition_and_numbers(read):
    text = "1. Open the lid.\n2. Add salt.\n3. Turn the supply back on.\n"
    text += "4. If the lamp blinks, repeat steps 1 to 2."
    analysis = read(text)
    turn, repeat = analysis.events.iloc[2], analysis.events.iloc[3]
    assert (turn["lemma"], turn["particle"], turn["object"]) == ("turn", "back on", "supply")
    assert (repeat["condition"], repeat["author_step"], repeat["refers_to"]) == (
        "If the lamp blinks",
        "4",
        "1-2",
    )
    assert "add>repeat" in links(analysis)
    assert "blink>repeat" in links(analysis, "state-event")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Peel and chop the onions. Fry until soft. Stir in the rice.", "peel>chop chop>fry fry>stir"),
        (
            "Peel the potatoes. Chop the carrots. Boil the potatoes. Roast the carrots. Mash the potatoes.",
            "peel>boil chop>roast boil>mash",
        ),
        (
            "Preheat the oven. Mix flour, eggs and milk in a bowl. Grease a tin. "
            "Pour the batter into the tin. Bake for 20 minutes.",
            "preheat>bake mix>pour grease>pour pour>bake",
        ),
        (
            "Boil the pasta. Meanwhile, fry the bacon. Drain the pasta. Toss the pasta with the bacon.",
            "boil>drain fry>toss drain>toss",
        ),
        (
            "Whisk the eggs and set aside. Melt the butter in a pan. Add the eggs to the pan.",
            "whisk>set set>add melt>add",
        ),
        (
            "Sand the door. Stir the paint. Wipe the door. Brush the paint onto the door.",
            "sand>wipe stir>brush wipe>brush",
        ),
        ("Before serving, chill the soup.", "chill>serve"),
        ("Add the pasta after boiling the water.", "boil>add"),
        (
            "Place the plate on the wall. Bolt or screw the plate. Paint the plate.",
            "place>bolt place>screw bolt>paint screw>paint",
        ),
        ("Shut off the water. Cut the pipe.", "shut>cut"),
        (
            "INSTALLATION\nAttach the hose.\nTighten it.\nMAINTENANCE\nWipe the hose.\nDry it.",
            "attach>tighten wipe>dry",
        ),
        (
            "Pie\n\nPastry\nRub the butter into the flour. Chill.\n\nAssembly\nRoll out the pastry.",
            "rub>chill chill>roll",
        ),
    ],
)
def test_the_links_between_actions(read, text, expected):
    assert links(read(text)) == set(expected.split())


def test_the_steps_under_a_state_depend_on_it_and_come_before_its_reversal(read):
    analysis = read("Shut off the water. Cut the pipe. Wipe the floor. Turn the water back on. Open a tap.")
    assert "shut>off" in links(analysis, "event-state")
    assert links(analysis, "state-event") == {"off>cut", "off>wipe", "off>turn"}
    graph = nx.DiGraph([link.split(">") for link in links(analysis)])
    assert {"cut", "wipe"} <= nx.descendants(graph, "shut") & nx.ancestors(graph, "turn")


def test_states_that_the_text_spells_out(read):
    analysis = read("When the pan is hot, add the steak. Fry until it feels firm. Serve it.")
    assert links(analysis, "event-state") == {"fry>firm"}
    assert links(analysis, "state-event") == {"hot>add", "firm>serve"}


def test_a_reason_names_only_what_both_steps_handle(read):
    relations = read("Chop the onions. Add them to the rice. Fry the onions.").relations
    reasons = dict(zip(relations["cause"] + ">" + relations["effect"], relations["reason"], strict=True))
    assert "onions" in reasons["chop>add"]
    assert "rice" not in reasons["chop>add"]
    assert read("Chop the onions. Fry the onions.").relations["reason"].tolist() == ["both handle the onions"]


@pytest.mark.parametrize("text", ["Hello.", "Drain pasta.", "42", "( ) :"])
def test_a_text_without_two_actions_has_no_links(read, text):
    relations = read(text).relations
    assert relations.empty
    assert {"cause_start", "confidence", "reason"} <= set(relations)


def test_the_layout_changes_no_link(read):
    steps = [
        "Peel the onions and chop them finely.",
        "Heat the oil in a pan, then fry the onions until soft.",
        "Slice the carrots.",
        "Add the carrots to the pan and stir.",
        "Toast the bread.",
        "Serve the soup with the toast.",
    ]
    numbered = "\n".join(f"{number}. {step}" for number, step in enumerate(steps, start=1))
    texts = [" ".join(steps), "\n".join(steps), "Carrot Soup\n\n" + numbered]
    first, *others = (read(text).relations[["kind", "cause", "effect"]] for text in texts)
    assert len(first) > 6
    assert all(first.equals(other) for other in others)


def test_a_condition_gives_the_omitted_object_and_its_state_comes_from_the_step_that_handled_it(read):
    analysis = read("Boil the water. Place two cups on a tray. When the water is hot, pour into the teapot.")
    assert analysis.events["object"].tolist() == ["water", "cup", "water"]
    assert links(analysis, "event-state") == {"boil>hot"}
