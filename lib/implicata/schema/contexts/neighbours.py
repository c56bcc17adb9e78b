"""Contexts from the order of words alone. Formal reports defeat parsers, but they label their values."""

from implicata.schema.contexts.paths import Path
from implicata.schema.values.lexicon import FAMILIES, NUMBER_SIGNS
from implicata.schema.values.syntax import Syntax

# Words for the places in a phrase that have no word of their own.
MAKER, DESIGNATION, TOWN = "(maker)", "(designation)", "(before-region)"
FROM, UNTIL = "(start-date)", "(end-date)"
DASHES = ("-", "--", "\u2013", "\u2014")
LONGEST_GAP = 5  # tokens between a label and its value
FILLERS = frozenset(["the", "a", "an", "about", "approximately", "around", '"', "'", "\u201c"])
BEFORE_CODES = NUMBER_SIGNS | FILLERS | {":", ".", "(", "is", "was"}
# These prepositions say little without the word that they hang on, which the path gives.
VAGUE = frozenset(["of", "to", "for", "with", "as", "by", "from", "at", "in", "on"])


def neighbours(
    syntax: Syntax, types: list[str], first: int, last: int, masked: str
) -> tuple[list[Path], bool]:
    """The contexts that a value's neighbours give, and whether one of them is a label that settles it.

    `types` has the type of the value that each row is part of, or "".
    """
    lower, kind, block = syntax.lower, types[first], syntax.block[first]
    paths = []
    before = first - 1
    while lower[before] in (BEFORE_CODES if kind == "code" else FILLERS) and first - before < LONGEST_GAP:
        before -= 1
    if syntax.block[before] == block:
        is_noun = syntax.upos[before] in ("NOUN", "PROPN") or syntax.form[before].isupper()
        if kind == "code" and is_noun and not types[before]:
            return [(f"{syntax.lemma[before]} {masked}", syntax.lemma[before])], True
        if kind == "code" and lower[first - 1] in NUMBER_SIGNS and syntax.upos[last + 1] == "NOUN":
            return [(f"{syntax.lemma[last + 1]} {masked}", syntax.lemma[last + 1])], True  # "the No. 2 pump"
        if syntax.upos[before] == "ADP" and lower[before] not in VAGUE:
            paths.append((f"{lower[before]} {masked}", lower[before]))
        elif (
            kind == "date"
            and lower[before] == "on"
            and syntax.sentence[before - 1] != syntax.sentence[before]
        ):
            paths.append((f"On {masked} ,", "on"))
        elif kind == "code" and types[first - 1]:
            paths.append((f"({FAMILIES[types[first - 1]]}) {masked}", DESIGNATION))
        elif kind == "code" and lower[first - 1] == "(":
            paths.append((f"( {masked} )", "(aside)"))
        elif kind == "code" and lower[before] == ",":
            paths.append(
                (f", {masked} {'' if lower[last + 1][:1].isalnum() else lower[last + 1]}".strip(), "(aside)")
            )
    if kind == "date" and lower[last + 1] in DASHES and types[last + 2] == kind:
        paths.append((f"{masked} - (date)", FROM))
    if kind == "date" and lower[first - 1] in DASHES and types[first - 2] == kind:
        paths.append((f"(date) - {masked}", UNTIL))
    if FAMILIES[kind] == "name" and syntax.block[last + 1] == block:
        if types[last + 1] == "code":
            return [(f"{masked} (code)", MAKER)], True
        if syntax.form[last + 1][0].isupper() and not types[last + 1] and types[last + 2] == "code":
            return [(f"{masked} {syntax.lemma[last + 1]} (code)", syntax.lemma[last + 1])], True
        if kind == "place" and lower[last + 1] == "," and types[last + 2] == "place":
            paths.append((f"{masked} , (place)", TOWN))
    return paths, False
