import pytest

from implicata.causal.paper.steps import split_steps, token_steps


def step_texts(text, tokens, separators=""):
    steps = split_steps(tokens, separators=separators)
    return [text[start:end] for start, end in zip(steps["start"], steps["end"], strict=True)]


@pytest.mark.parametrize(
    "steps",
    [
        ["Peel the potatoes,", "boil them for 20 minutes."],
        ["Mix salt, pepper, and 1,000 g flour,", "then bake."],
        ["Check that the hose is not kinked, cracked, or blocked."],
        ["In a large bowl, mix the flour.", "Then, add the milk."],
        ["When the pan is hot,", "add the oil."],
        ["Add the onions, carrots and celery and fry them."],
        ["Wash the pears,", "peel them,", "and cut them in half."],
        ["Use a large, heavy pan."],
        ["Wash the pan; dry the lid."],
    ],
)
def test_steps_end_at_full_stops_and_at_commas_between_clauses(parsed, steps):
    text = " ".join(steps)
    assert step_texts(text, parsed(text)) == steps


@pytest.mark.parametrize(
    ("separators", "steps"),
    [
        (";", ["Wash the pan;", "dry the lid."]),
        ("and", ["Mix the salt and pepper", "and add the oil."]),
        ("and, then", ["Wash the pan,", "and then dry the lid."]),
        ("; UNTIL", ["Stir the sauce", "until it boils."]),
    ],
)
def test_further_separators(parsed, separators, steps):
    text = " ".join(steps)
    assert step_texts(text, parsed(text), separators) == steps


def test_each_token_has_its_step(frozen):
    tokens = frozen("Wash/VB/0/root ,/,/3/punct dry/VB/1/conj", "Serve/VB/0/root ././1/punct")
    steps = split_steps(tokens)
    assert token_steps(steps).tolist() == [0, 0, 1, 2, 2]
    assert steps["words"].tolist() == [1, 1, 1]
