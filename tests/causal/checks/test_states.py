"""Each kind of fault in the state model: the doubt, its sound twin, and a planner's verdict on both."""

import pytest
from pyperplan import grounding
from pyperplan.pddl.parser import Parser

from implicata.causal.exports import to_pddl, to_plan

# The check, and a text that is sound once its first two sentences change places.
SWAPPED = [
    ("still_fastened", "Lift off the cover.|Remove the four screws that hold the cover."),
    ("still_fastened", "Pull the pump out of its housing.|Undo the two bolts securing the pump."),
    ("still_fastened", "Take the guard off.|Cut the ties holding the guard in place."),
    ("still_fastened", "Remove the grille.|Remove the grille screws."),
    ("still_fastened", "Remove the bracket.|Unbolt the bracket."),
    ("isolated_late", "Remove the fan.|Unplug the power cord.|Fit the new fan.|Plug in the power cord."),
    ("isolated_late", "Cut the pipe.|Shut off the water.|Solder the joint.|Turn the water back on."),
    ("isolated_late", "Disconnect the wires from the switch.|Turn off the breaker."),
    ("isolated_late", "Unscrew the back panel.|Unplug your dryer."),
    (
        "isolated_late",
        "Remove the alternator.|Disconnect the negative battery cable.|Reconnect the cable.",
    ),
    ("still_fastened", "Lift off the rotor.|Unscrew the rotor retaining nut."),
    ("new_before_old", "Install the new battery.|Remove the old battery."),
    ("new_before_old", "Fit the replacement belt.|Take off the worn belt."),
    ("new_before_old", "Pour in the fresh oil.|Drain the old oil."),
]
# The check, a text, and what it takes to mend it.
MENDED = [
    (
        "false_condition",
        "Open the valve.{} With the valve closed, wipe the hose. Open the valve.",
        " Close the valve.",
    ),
    ("false_condition", "Start the engine.{} With the engine off, check the oil.", " Stop the engine."),
    ("false_condition", "Stop the pump.{} While the pump is running, read the gauge.", " Start the pump."),
    (
        "not_restored",
        "Drain the coolant. Replace the thermostat.{} Start the engine.",
        " Refill the radiator.",
    ),
    (
        "false_condition",
        "Close valve V-1. Open valve V-2.{} With valve V-1 open, read the gauge.",
        " Open valve V-1.",
    ),
    (
        "not_restored",
        "Close the inlet valve. Replace the gauge. Open the outlet valve.{}",
        " Open the inlet valve.",
    ),
    ("not_restored", "Cordon the node. Upgrade the kernel. Reboot the node.{}", " Uncordon the node."),
    ("not_restored", "Pause the alerts. Migrate the database.{}", " Resume the alerts."),
    ("not_restored", "Disable the smoke detector. Weld the bracket.{}", " Re-enable the smoke detector."),
    ("not_restored", "Stop the service. Copy the files.{}", " Restart the service."),
    (
        "not_restored",
        "Shut off the water. Remove the cover. Clean the valve.{}",
        " To finish, reverse these steps.",
    ),
]
CASES = [(check, text.format(""), text.format(mend)) for check, text, mend in MENDED]
for check, text in SWAPPED:
    first, second, *rest = text.split("|")
    CASES.append((check, " ".join([first, second, *rest]), " ".join([second, first, *rest])))


def own_order_is_valid(graph, folder):
    """Carry the exported plan out on the task as a planner has grounded it."""
    files = folder / "domain.pddl", folder / "problem.pddl"
    for file, content in zip(files, to_pddl(graph), strict=True):
        file.write_text(content, encoding="ascii")
    parser = Parser(*map(str, files))
    task = grounding.ground(parser.parse_problem(parser.parse_domain()), remove_irrelevant_operators=False)
    operators, state = {operator.name: operator for operator in task.operators}, task.initial_state
    for step in to_plan(graph).splitlines():
        if not operators[step].applicable(state):
            return False
        state = operators[step].apply(state)
    return task.goal_reached(state)


@pytest.mark.parametrize(("check", "faulty", "sound"), CASES)
def test_a_fault_raises_its_doubt_and_spoils_the_plan(read, tmp_path, check, faulty, sound):
    bad, good = read(faulty), read(sound)
    assert check in bad.checks["check"].tolist()
    assert good.checks["message"].tolist() == []
    assert not own_order_is_valid(bad.graphs["a"], tmp_path)
    assert own_order_is_valid(good.graphs["a"], tmp_path)


def test_a_doubt_names_both_steps_and_the_state_and_the_graph_agrees(read):
    text = "1. Lift off the cover.\n2. Remove the four screws that hold the cover."
    analysis = read(text)
    (doubt,) = analysis.checks.itertuples()
    assert doubt.message == (
        "“Lift off the cover” (step 1) is done while the cover is still fastened: "
        "“Remove the four screws that hold the cover” (step 2) comes after it."
    )
    assert (text[doubt.start : doubt.end], doubt.other_start) == ("Lift off the cover.", text.index("Remove"))
    assert (analysis.graphs["a"].needs(1), analysis.graphs["a"].needs(2)) == ([2], [])


@pytest.mark.parametrize(
    "text",
    [
        "Lift the board slightly. Remove the screw that holds the board.",
        "Remove the display. Remove the two screws securing the speaker to the display.",
        "Remove the cover by undoing the screws that hold the cover.",
        "Remove the back cover. Unplug the speaker cable from the board. Remove the speaker.",
        "Remove the filter. Rinse it. Refit the filter. Start the machine. Switch off the machine.",
        "Remove the cake from the tin. Turn off the oven.",
        "Close the drain valve. Fill the tank. Start the pump.",
        "Install the new certificate. Remove the old certificate.",
        "Cordon the node. Upgrade the packages. Run kubectl uncordon node-3.",
        "Drain the pasta. Add the sauce.",
        "Remove the screws. Remove the panel. Remove the fan. Clean the motor.",
        "Disable password logins. Save the file.",
        "Resuspend the pellet. Read the absorbance.",
        "Cordon the node.\n\nUpgrade the kernel. Bring it back:\n\n```\nkubectl uncordon n1\n```",
    ],
)
def test_sound_work_raises_nothing(read, text):
    assert read(text).checks["message"].tolist() == []
