"""What readers find in a file, and how it is set out as one text with its blocks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from implicata.text.blocks import CODE, ITEM, PARAGRAPH, Block, Place
from implicata.text.markers import MARKER
from implicata.text.plain_marks import SYNTAX
from implicata.text.readers.reading import Document
from implicata.text.readers.typography import settled

# Within a table's row. They are as long as an empty line, so no offset depends on what a table is taken for.
AFTER_NUMBER, AFTER_LABEL, BESIDE = ". ", ": ", " \t"
UNSPOKEN = ""  # the kind of a step's number in a cell of its own: it is in the text, but in no block
SPACES = re.compile(r"[ \t\n\r\f]+")
SENTENCE = re.compile(r"[A-Z][a-z]* [^\n]*[a-z]{2}[.!?:](?:\s|$)|\b(?:the|and|with)\s")
TYPEWRITTEN = 0.8  # a document with more than this share in a monospaced font is not all code


@dataclass(slots=True)
class Passage:
    text: str
    kind: str = PARAGRAPH
    level: int = 0
    marker: str = ""  # one that the text does not open with
    header: str = ""
    joint: str = ""  # what stands before it, if not the usual line ends
    monospaced: bool = False  # which makes code of it, unless it reads as prose
    places: list[Place] = field(default_factory=list)  # their offsets count within `text`


def set_out(passages: Sequence[Passage], *, left_out: Sequence[str] = ()) -> Document:
    """Passages are set apart by an empty line, except the items of a list."""
    document, pieces, length, in_list = Document("", "", left_out=list(left_out)), [], 0, False
    _find_code(passages)
    for passage in passages:
        if not passage.text:
            continue
        is_item = opens_with_marker(passage.text)
        joint = passage.joint or ("\n" if is_item and in_list else "\n\n")
        pieces += [joint if length else "", passage.text]
        start = length + len(pieces[-2])
        length, in_list = start + len(passage.text), is_item
        if joint == AFTER_LABEL and document.blocks:  # the colon makes a label of it for the parser too
            document.blocks[-1] = document.blocks[-1]._replace(end=start - 1)
        if passage.kind != UNSPOKEN:
            block = Block(start, length, passage.kind, passage.marker, passage.level, passage.header)
            document.blocks.append(block)
        document.origins += [place._replace(start=start + place.start) for place in passage.places]
    document.text = "".join(pieces)
    return document


def _find_code(passages: Sequence[Passage]) -> None:
    monospaced = [passage for passage in passages if passage.monospaced and passage.kind == PARAGRAPH]
    sizes = [sum(len(passage.text) for passage in each) for each in (monospaced, passages)]
    is_typewritten = sizes[0] > TYPEWRITTEN * sizes[1]
    for passage in monospaced:
        lines = list(filter(None, passage.text.split("\n")))
        worded = [line for line in lines if SENTENCE.search(line[:200]) or opens_with_marker(line)]
        is_prose = 2 * len(worded) > len(lines)
        if not is_prose and (not is_typewritten or SYNTAX.search(passage.text)):
            passage.kind = CODE


def tidied(text: str) -> str:
    """With single spaces, and none around a line."""
    return "\n".join(SPACES.sub(" ", line).strip() for line in settled(text).split("\n")).strip()


def opens_with_marker(text: str) -> bool:
    return bool((MARKER.match(text) and text[0] != "[") or re.match(r"\d{4,9}\. ", text))


def as_item(passage: Passage, marker: str, depth: int) -> Passage:
    """An item keeps "3. " or "- " in the text, unless its author typed a marker too."""
    if not opens_with_marker(passage.text):
        passage.text = marker + passage.text
        passage.places[1:] = [place._replace(start=place.start + len(marker)) for place in passage.places[1:]]
    if passage.kind == PARAGRAPH and not passage.monospaced:
        passage.kind, passage.level = ITEM, depth
    return passage
