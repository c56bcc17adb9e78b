"""What both default methods must make of everyday wordings, from raw text."""

import networkx as nx
import pytest

import implicata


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
        ("Time estimate: 20 minutes\nNote: the lid is hot.\nOpen the lid.", "open"),
        ("The report shall include the date. The lamp should blink.", ""),
    ],
)
def test_the_actions(read, text, lemmas):
    assert read(text).events["lemma"].tolist() == lemmas.split()


@pytest.mark.parametrize(
    ("text", "actions"),
    [
        ("The operator shall close the inlet valve.", "close valve"),
        ("The technician must vent the line. The gauge is to be replaced.", "vent line, replace gauge"),
        ("The operator is to sign the log.", "sign log"),
        (
            "The powder was ground for 20 min, pressed into pellets and sintered at 900 C.",
            "grind powder, press powder, sinter powder",
        ),
        (
            "The surface was sanded, sealed with two coats and painted.",
            "sand surface, seal surface, paint surface",
        ),
        ("If swap is enabled run swapoff on each node.", "run swapoff"),
        ("When the light turns green press the button.", "press button"),
        ("Replace the retainer screw.", "replace screw"),
        ("De-solder the two wires. Re-install the cover.", "de-solder wire, re-install cover"),
        ("Turn the knob counterclockwise. Slide the tray backwards.", "turn knob, slide tray"),
    ],
)
def test_every_style_of_instruction(read, text, actions):
    events = read(text).events
    assert ", ".join(events["lemma"] + " " + events["object"]) == actions


def test_a_condition_needs_no_comma(read):
    assert read("If swap is enabled run swapoff on each node.").events["condition"][0] == "If swap is enabled"


RUNBOOK = """# Renew the certificate

## 1. Back up

1. Copy the key to the vault:

```
cp server.key /vault # then delete it
```

## 2. Renewal

2. Request a new certificate.
3. Save the key as in section 1.

## Restart the proxy

```
systemctl restart proxy
```

## Checks

4. Open the site. If it fails, see step 2.
"""


def test_a_runbook_is_one_procedure_whose_commands_and_references_are_followed(read):
    analysis = read(RUNBOOK)
    events = analysis.events.set_index("lemma")
    assert events.index.tolist() == ["copy", "request", "save", "restart", "open", "see"]
    assert set(events["procedure"]) == {0}
    assert events["command"][events["command"] != ""].to_dict() == {
        "copy": "cp server.key /vault # then delete it",
        "restart": "systemctl restart proxy",
    }
    stated = analysis.relations.query("basis == 'stated'")
    assert set(stated["cause"] + ">" + stated["effect"]) >= {"copy>save", "request>see"}


def test_the_other_cells_of_a_table_are_not_prose(tmp_path):
    rows = "| 1 | Mark the wall. | Level |\n| 2 | Drill the holes. | Drill bits |\n| 3 | Hang it. | Clamp |"
    (tmp_path / "shelf.md").write_text(f"| Step | Action | Tool |\n|---|---|---|\n{rows}\n")
    analysis = implicata.discover_relations(tmp_path)
    assert analysis.events[["lemma", "author_step"]].to_numpy().tolist() == [
        ["mark", "1"],
        ["drill", "2"],
        ["hang", "3"],
    ]
    assert analysis.checks.empty


def test_each_link_says_what_it_rests_on(read):
    text = "Unplug the mixer. Remove the bowl. Wash the bowl. Before refitting it, dry it."
    links = read(text).relations.query("kind == 'event-event'")
    basis = dict(zip(links["cause"] + ">" + links["effect"], links["basis"], strict=True))
    assert (basis["unplug>remove"], basis["remove>wash"], basis["dry>refit"]) == ("state", "thing", "stated")


def test_a_checklist_is_no_chain_of_needs(read):
    analysis = read("Check the tyre pressure. Test the horn. Clean the windscreen.")
    assert set(analysis.relations["basis"]) <= {"order"}
    assert (analysis.relations["confidence"] <= 0.5).all()
    assert set(analysis.needs["needs"]) == set(analysis.needs["needs_in_all"]) == {""}
    assert (analysis.needs["only_follows"] != "").sum() == len(analysis.relations)


def test_a_state_names_its_thing(read):
    analysis = read("Shut off the water. Fry the onions until soft. Serve them. Turn the water back on.")
    assert [state.label for state in analysis.graphs["a"].states] == ["water off", "onion soft"]


def test_a_result_is_not_said_of_the_conditions_thing(read):
    states = read("When the oven is hot, bake for about 55 minutes, until golden.").graphs["a"].states
    assert [state.label for state in states] == ["oven hot", "golden"]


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


@pytest.mark.parametrize(
    ("text", "strands"),
    [
        (
            "Peel the potatoes. Chop the carrots. Boil the potatoes. Roast the carrots. Mash the potatoes.",
            "peel>boil chop>roast boil>mash",
        ),
        (
            "Sand the door. Stir the paint. Wipe the door. Brush the paint onto the door.",
            "sand>wipe stir>brush wipe>brush",
        ),
    ],
)
def test_a_link_across_two_strands_is_never_called_a_need(read, text, strands):
    analysis = read(text)
    assert links(analysis.replace(method="flow")) == set(strands.split())
    needs = analysis.relations.query("basis != 'order'")
    assert len(needs) >= 2
    assert set(needs["cause"] + ">" + needs["effect"]) <= set(strands.split())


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
