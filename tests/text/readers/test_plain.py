import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from implicata.text.readers.plain import decode
from implicata.text.readers.reading import Unreadable

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
STEPS = [
    "Heat the oven to 180°C and don't open its door until the lamp on the left has gone out.",
    'Put the butter in the "small" pan with all of the sugar and stir it until the sugar has melted.',
    "Pour the mixture into a tin.",
]
CLEAN = "\n".join(STEPS)


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("text", ["Heat to 180°C.", "Add ½ cup.", "Sauté the “leeks” – slowly.\nServe.\n"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_every_encoding_and_line_end_gives_the_same_text(text, encoding, line_end):
    assert decode(text.replace("\n", line_end).encode(encoding)) == text


@given(st.text(st.characters(categories=["L", "N", "P", "S", "Zs"]), max_size=30))
def test_valid_utf8_is_never_read_as_something_else(text):
    text = f"{STEPS[2]} {text}"
    assert decode(text.encode()) == text


def test_binary_data_is_not_text():
    with pytest.raises(Unreadable, match="damaged"):
        decode(b"\x89PNG\r\n\x1a\n" + bytes(500))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("windows.txt", CLEAN.replace("\n", "\r\n").encode("cp1252")),
        ("curly.txt", CLEAN.replace("'", "’").replace('"small"', "“small”")),
        ("no-break.txt", CLEAN.replace(" ", "\u00a0")),
        ("wrapped.txt", "\n\n".join(textwrap.fill(step, 50) for step in STEPS)),
        ("numbered.txt", "\n".join(f"{n}. {step}" for n, step in enumerate(STEPS, 1))),
        ("wrapped.md", "\n".join(textwrap.fill(f"* {step}", 50, subsequent_indent="  ") for step in STEPS)),
        ("list.html", f"<ol>{''.join(f'<li>{step}</li>' for step in STEPS)}</ol>"),
    ],
)
def test_files_as_people_save_them_give_the_tokens_of_the_clean_text(name, content, text_of, parsed):
    columns = ["sentence", "block", "form", "lemma", "xpos", "head", "deprel"]
    assert parsed(text_of(name, content))[columns].equals(parsed(CLEAN)[columns])
