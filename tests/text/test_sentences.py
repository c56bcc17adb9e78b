import textwrap
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from implicata.text.layout import blocks
from implicata.text.sentences import LONGEST, sentences

STEPS = [
    "Add 2 tsp. Dijon mustard to the oil in a large bowl and whisk until the dressing is thick.",
    "Heat the oven to 180 C.",
    "Don't let the onions burn, and stir them for 5 min.",
    "Serve.",
]


def texts(document):
    return [sentence.text for sentence in sentences(document)]


@pytest.mark.parametrize(
    "document",
    [
        " ".join(STEPS),
        "\r\n".join(STEPS),
        "\ufeff" + "\n\n".join(STEPS),
        " ".join(STEPS).replace("'", "’").replace(" ", "\u00a0"),
        " ".join(STEPS).replace("mustard", "mus\u00adtard").replace(" ", "  "),
        " ".join(f"{n}. {step}" for n, step in enumerate(STEPS, 1)),
        "\n".join(f"Step {n}\n{step}" for n, step in enumerate(STEPS, 1)),
        "\n".join(f"• {step}" for step in STEPS),
        *(textwrap.fill(" ".join(STEPS), width) for width in (28, 32, 40, 55, 72)),
        *(
            "\n".join(f"{bullet}{step}" for step in STEPS)
            for bullet in ("-", "→ ", "✓ ", "► ", "o\t", "[ ] ", "- [x] ", "✅ ", "> ")
        ),
        *(
            "\n".join(f"{form.format(n)}{step}" for n, step in enumerate(STEPS, 1))
            for form in ("{} ", "{}\t", "{} - ", "{}: ", "2.{} ", "[{}] ", "#{} ")
        ),
        *(
            "\n".join(f"{label}{close} {step}" for label, step in zip(labels, STEPS, strict=True))
            for labels in ("abcd", "ABCD", ("i", "ii", "iii", "iv"))
            for close in ".)"
        ),
        "\n-----\n".join(STEPS),
        "\n".join(
            textwrap.fill(f"{n}) {step}", 40, subsequent_indent="   ") for n, step in enumerate(STEPS, 1)
        ),
    ],
)
def test_the_same_sentences_however_the_text_was_saved(document):
    assert texts(document) == STEPS


@pytest.mark.parametrize(
    "lines",
    [
        ["1 Onion", "2 Carrots", "3 Eggs"],
        ["A. Voss said so.", "T. Reel agreed."],
        ["2 People were hurt.", "5 Cars burned."],
        ["-20 C is cold enough."],
    ],
)
def test_amounts_and_initials_are_no_list_markers(lines):
    assert texts("\n".join(lines)) == lines


def test_a_counted_item_may_open_with_anything():
    items = ["Drill the wall.", "2 plugs go in.", "then fit the rail.", "Hang the towel."]
    assert texts("\n".join(f"{n} {item}" for n, item in enumerate(items, 1))) == items


def test_a_wrapped_item_may_go_on_with_an_amount():
    text = "1. Grease it.\n2. Blend the mix with\n   1 egg, some milk,\n   100g sugar and the butter."
    assert texts(text)[1:] == ["Blend the mix with 1 egg, some milk, 100g sugar and the butter."]


def test_wrapped_items_need_no_full_stops():
    items = ["Connect the network cable to the port marked blue", "Press the power button behind the cover"]
    assert texts("\n".join(textwrap.fill(f"{n}. {item}", 30) for n, item in enumerate(items, 1))) == items


def test_a_word_survives_a_line_break_and_decomposed_accents():
    text = "Saute\u0301 the onions over a medium-\nhigh heat in a large pan, then put\nthem on a plate."
    (found,) = sentences(text)
    assert found.text == "Sauté the onions over a medium-high heat in a large pan, then put them on a plate."
    assert text[found.starts[0] : found.ends[4]] == "Saute\u0301"


def test_capitals_are_lowered():
    assert texts(" ".join(STEPS).upper()) == [step.replace("Dijon", "dijon") for step in STEPS]


@pytest.mark.parametrize("case", [str, str.lower])
def test_lines_without_full_stops_stay_apart(case):
    lines = [
        case(line) for line in ("Rinse the rice in a sieve under cold water", "Boil it", "Drain it well")
    ]
    assert texts("\n".join(lines)) == lines


def test_markers_are_kept_beside_the_text():
    text = "Tools\n- Spanner\n3. Open the tap. Wait.\nStep 4: Close it.\n2.5 l will do."
    assert [block.marker for block in blocks(text)] == ["", "-", "3", "4", ""]
    assert [sentence.block for sentence in sentences(text)] == [0, 1, 2, 2, 3, 4]


@pytest.mark.parametrize(
    "parts",
    [
        ["Sgt. Ann B. Voss spoke at 2 a.m. Friday.", "She left at 3 p.m.", "Nobody followed."],
        ["An Omaha, Neb. firm made it in Macon, Ga. last year.", "Mix.", "then bake."],
        ["It flew to the U.S.", "The U.S. Navy found it."],
        ['He said "stop."', "Then he ran!"],
    ],
)
def test_abbreviations_end_no_sentence_by_themselves(parts):
    assert texts(" ".join(parts)) == parts


def test_glued_sentences_come_apart():
    assert texts("It began at 2 a.m.Officers came.") == ["It began at 2 a.m.", "Officers came."]


def test_a_headline_keeps_only_its_names_in_capitals():
    found = texts("Ferry Sinks Near Lisbon After Storm\n\nA ferry sank near Lisbon on Monday.")
    assert found[0] == "Ferry sinks near Lisbon after storm"


def test_a_text_without_stops_is_cut_to_a_length_that_parsers_bear():
    found = texts("word " * 2000 + "x" * 4000)
    assert max(map(len, found)) <= LONGEST
    assert "".join(found).replace(" ", "") == "word" * 2000 + "x" * 4000


@given(st.text() | st.text("aB.1) \n-İß\u200b\r\u0301\u00ad"))
def test_any_text_gives_sentences_in_order_at_their_offsets(document):
    found = sentences(document)
    starts = [at for sentence in found for at in sentence.starts]
    assert starts == sorted(starts)
    for sentence in found:
        assert sentence.text == sentence.text.strip() != ""
        for letter, start, end in zip(sentence.text, sentence.starts, sentence.ends, strict=True):
            written = document[start:end] + unicodedata.normalize("NFC", document[start:end])
            assert not letter.isalnum() or letter in written + written.lower() + written.upper()
