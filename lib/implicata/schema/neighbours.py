"""Contexts from the order of words alone. Formal reports defeat parsers, but they label their values."""

import numpy as np

from implicata.schema.lexicon import FAMILIES, NUMBER_SIGNS, mask
from implicata.schema.paths import Path
from implicata.schema.syntax import Syntax

LONGEST_LABEL = 5  # words before the colon of a labelled field
LONGEST_FIELD = 25  # tokens after it
FILLERS = frozenset(["the", "a", "an", "about", "approximately", "around", '"', "'", "\u201c"])
BEFORE_CODES = NUMBER_SIGNS | FILLERS | {":", ".", "(", "is", "was"}
# These prepositions say little without the word that they hang on, which the path gives.
VAGUE = frozenset(["of", "to", "for", "with", "as", "by", "from", "at", "in", "on"])


def neighbours(syntax: Syntax, types: list[str], first: int, last: int) -> tuple[list[Path], bool]:
    """The contexts that a value's neighbours give, and whether one of them is a label that settles it.

    `types` has the type of the value that each row is part of, or "".
    """
    lower, kind, block = syntax.lower, types[first], syntax.block[first]
    masked, paths = mask(kind), []
    before = first - 1
    while lower[before] in (BEFORE_CODES if kind == "code" else FILLERS) and first - before < LONGEST_LABEL:
        before -= 1
    if syntax.block[before] == block:
        if kind == "code" and syntax.upos[before] in ("NOUN", "PROPN") and not types[before]:
            return [(f"{syntax.lemma[before]} {masked}", syntax.lemma[before])], True
        if syntax.upos[before] == "ADP" and lower[before] not in VAGUE:
            paths.append((f"{lower[before]} {masked}", lower[before]))
        elif kind == "code" and types[first - 1]:
            paths.append((f"({FAMILIES[types[first - 1]]}) {masked}", "(designation)"))
        elif kind == "code" and lower[before] == ",":
            paths.append(
                (f", {masked} {'' if lower[last + 1][:1].isalnum() else lower[last + 1]}".strip(), "(aside)")
            )
    if FAMILIES[kind] == "name" and syntax.block[last + 1] == block:
        if types[last + 1] == "code":
            return [(f"{masked} (code)", "(maker)")], True
        if syntax.form[last + 1][0].isupper() and not types[last + 1] and types[last + 2] == "code":
            return [(f"{masked} {syntax.lemma[last + 1]} (code)", syntax.lemma[last + 1])], True
        if kind == "place" and lower[last + 1] == "," and types[last + 2] == "place":
            paths.append((f"{masked} , (place)", "(town)"))
    return paths, False


def field_labels(syntax: Syntax) -> dict[int, str]:
    """For each row in a field such as "Date of issue: 3 May", the field's label."""
    labels = {}
    for colon in np.flatnonzero(syntax.columns["form"].where(":".__eq__)).tolist():
        start = colon
        while colon - start <= LONGEST_LABEL and syntax.block[start - 1] == syntax.block[colon]:
            if syntax.form[start - 1] in (".", ";", "|") and start < colon:
                break
            start -= 1
        if not 0 < colon - start <= LONGEST_LABEL:
            continue
        label = " ".join(word.rstrip(".") for word in syntax.lower[start:colon] if word[0].isalpha())
        row = colon + 1
        while (
            label and row - colon < LONGEST_FIELD and syntax.sentence[row] == syntax.sentence[colon + 1] >= 0
        ):
            labels[row] = label
            row += 1
    return labels
