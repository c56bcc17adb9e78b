import pytest


@pytest.mark.parametrize(
    "supplies",
    [
        "Tools\n\nDrill bits.\nClamps.\n\nSteps\n\n",
        "You will need:\nDrill bits.\nClamps.\n\n",
        "Required Tools\nDrill.\nDrill bits.\nSolder supplies (optional).\n",
        "Drill bits.\nClamps.\n",
        "Tools: Drill bits. Clamps. Tape measure.\n",
        "Drill bits. Clamps. ",
        "Set Up the Router\n\nRouter\nEthernet cable\nPower adapter\n\n",
        "Materials\n- 2 boards, sanded\n- Oil to finish the wood\n\n",
    ],
)
def test_a_list_of_supplies_holds_no_action(rule_actions, parsed, supplies):
    events = rule_actions(parsed(supplies + "Mark the wall. Drill the holes.")).events
    assert list(zip(events["lemma"], events["object"], strict=True)) == [("mark", "wall"), ("drill", "hole")]


@pytest.mark.parametrize("stop", [".", ""])
def test_terse_steps_are_neither_a_list_nor_headings(rule_actions, parsed, stop):
    text = "".join(f"{line}{stop}\n" for line in ("Boil water", "Add pasta", "Drain pasta", "Serve"))
    assert rule_actions(parsed(text)).events["lemma"].tolist() == ["boil", "add", "drain", "serve"]


def test_each_block_has_a_role(rule_actions, parsed):
    text = (
        "Make a Bird Box\n\nTools\nSaw.\nNails.\n\nSteps\nThe box suits small birds.\n"
        "WARNING: The saw is sharp.\nCut the plank."
    )
    roles = "title heading list list heading description warning instruction"
    assert rule_actions(parsed(text)).blocks["role"].tolist() == roles.split()


def test_headings_split_a_manual_into_procedures_and_steps_keep_their_numbers(rule_actions, parsed):
    text = (
        "Cleaning the filter\n1. Open the flap.\n2. Rinse the filter. Dry it.\n"
        "Descale the boiler\n1. Fill the tank.\n2. Press the button."
    )
    events = rule_actions(parsed(text)).events
    assert events["lemma"].tolist() == ["open", "rinse", "dry", "fill", "press"]
    assert events["procedure"].tolist() == [0, 0, 0, 1, 1]
    assert events["author_step"].tolist() == ["1", "2", "2", "1", "2"]
    assert events["heading"].unique().tolist() == ["Cleaning the filter", "Descale the boiler"]


def test_the_parts_of_one_dish_stay_one_procedure(rule_actions, parsed):
    text = "For the sauce:\nMelt the butter.\nFor the pasta:\nBoil the pasta."
    assert rule_actions(parsed(text)).events["procedure"].tolist() == [0, 0]
