import pytest

from implicata.causal.checks import COLUMNS

TOOLS = "Tools\n\nHammer\nScrewdriver\nSpirit level\nGloves\n\nSteps\n\n"


@pytest.fixture
def doubts(read):
    def raised(text):
        return [(row.check, text[row.start : row.end]) for row in read(text).checks.itertuples()]

    return raised


@pytest.mark.parametrize(
    ("step", "late"),
    [
        ("Start the wash.", "Before starting, remove the transit bolts."),
        ("Start the wash.", "Remove the transit bolts before starting the machine."),
        ("Start the engine.", "Before you start the engine, check the oil."),
        ("Bake the cake for 30 minutes.", "Before baking, grease the tin."),
        ("Bake the cake for 30 minutes.", "Preheat the oven to 180 C."),
        ("Drill the holes.", "Before drilling, check the wall for cables."),
        ("Paint the door.", "Prior to painting, sand the surface."),
        ("Switch on the kettle.", "Before first use, rinse the inside."),
        ("Pour the batter into the tin.", "Grease the tin beforehand."),
        ("Open the case.", "Before doing this, back up your files."),
        ("Open the case.", "Before opening the case, make sure that the power is off."),
        ("Install the driver.", "Before installation, close all programs."),
        ("Light the burner.", "The window must be opened before you light the burner."),
        ("Turn on the camera.", "Before turning on the camera, remove the lens cap."),
        ("Switch on the machine.", "The bolts must be removed before the machine is switched on."),
        ("Start the pump.", "Do not start the pump until the valve is open."),
        ("Sand the door.", "Before you begin sanding, cover the floor."),
        ("Cut the pipe.", "But first, put a bucket under it."),
    ],
)
def test_a_late_prerequisite_names_both_places(read, step, late):
    text = f"{step} {late}"
    (row,) = read(text).checks.itertuples()
    assert (row.check, text[row.start : row.end], row.other_start) == ("late_prerequisite", late, 0)
    assert step.rstrip(".") in row.message


def test_a_late_prerequisite_by_the_authors_numbers(doubts):
    text = "1. Glue the joint.\n2. Clamp the boards.\n3. Before step 1, sand the edges."
    assert doubts(text) == [("late_prerequisite", "Before step 1, sand the edges.")]
    assert doubts(text.replace("step 1", "step 4")) == []


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Shut off the water. Cut the pipe. Fit the new valve.", "Shut off the water"),
        ("Shut off the main water supply. Open the taps. Cut the pipe.", "Shut off the main water supply"),
        ("Close the gas valve. Clean the burner.", "Close the gas valve"),
        ("Turn off the power. Change the bulb. Wipe the shade.", "Turn off the power"),
        ("Unplug the printer. Clear the jam. Wipe the rollers.", "Unplug the printer"),
        ("Unplug the fridge. Vacuum the coils. Push the fridge back.", "Unplug the fridge"),
        ("Remove the drain plug. Let the oil drain. Pour in the new oil.", "Remove the drain plug"),
        ("Remove the back panel. Tighten the belt. Test the machine.", "Remove the back panel"),
        ("Remove the filter. Rinse it under the tap.", "Remove the filter"),
        ("Remove the cover. Replace the battery.", "Remove the cover"),
        ("Turn off the water. Unplug the pump. Clean it. Plug the pump back in.", "Turn off the water"),
        ("Shut off the water. Cut the pipe. Do not turn the water on yet.", "Shut off the water"),
    ],
)
def test_a_thing_that_is_never_restored(doubts, text, words):
    assert doubts(text) == [("not_restored", words)]


@pytest.mark.parametrize(
    ("text", "items"),
    [
        (TOOLS + "Hold the shelf against the wall. Drive in the screws.", ["Hammer", "Spirit level"]),
        (
            "Ingredients\n2 eggs\n100 g flour\n1 lemon, halved\n\nMethod\nBeat the eggs. Fold in the flour.",
            ["1 lemon"],
        ),
        ("You will need: a bucket, a sponge and a ladder.\nFill the bucket. Wet the sponge.", ["a ladder"]),
    ],
)
def test_a_listed_thing_that_is_never_used(doubts, text, items):
    assert doubts(text) == [("never_used", item) for item in items]


@pytest.mark.parametrize(
    "text",
    [
        "Water boils at 100 C.",
        "Before starting, remove the transit bolts. Start the wash.",
        "Add the onions. Fry for five minutes before adding the garlic.",
        "Stir the sauce. Leave it for a minute before stirring again.",
        "Bake the base. Spread the filling on it. Chill before baking. Bake for an hour.",
        "Cut the dough in half. Chill it before cutting it into strips.",
        "Add the cream. Do not add the salt until the end.",
        "Turn off the tap. Dry your hands.",
        "Sift the flour. Add the eggs first. Add the milk.",
        "Roast the nuts in a pan. Preheat the oven. Bake the cake.",
        "Shut off the water. Cut the pipe. Turn the supply back on.",
        "Shut off the water. Cut the pipe. Turn it back on.",
        "Turn off the water. Change the washer. Open the stopcock.",
        "Turn off the power. Change the bulb. Restore the power.",
        "Turn on the tap. Fill the bowl. Turn off the tap. Wash the cups.",
        "Simmer the soup. Turn off the heat. Remove the bay leaf. Remove the lid. Serve.",
        "Brew the coffee. Pour it. Switch off the machine.",
        "Wait until the wash has ended. Switch off the machine. Open the door. Hang up the clothes.",
        "Remove the filter. Rinse it. Put it back.",
        "Remove the filter. Rinse it. You can now refit the filter.",
        "Unplug the fridge. Vacuum the coils. Push the plug back into the socket.",
        "Remove the old battery. Wipe the contacts.",
        "Remove the screws. Remove the panel. Oil the motor. Reassemble in reverse order.",
        "Remove the cap. Add the buffer and vortex the tube in the machine.",
        "Ingredients\n2 eggs\n100 g flour\n1 tsp salt\n\nMethod\nMix all the ingredients. Bake for an hour.",
        "Ingredients\n200 g penne\nSalt\nParsley, to serve\n\nMethod\nBoil the pasta. Season it well.",
        TOOLS + "Check that the shelf is level. Drive in the nails. Tighten the screws.",
    ],
)
def test_sound_instructions_raise_nothing(read, text):
    checks = read(text).checks
    assert checks["message"].tolist() == []
    assert list(checks) == list(COLUMNS)
