"""Codes: model names, case numbers and whatever else holds digits and counts nothing."""

import re

from implicata.schema.values.figures import HYPHEN
from implicata.schema.values.syntax import Reading

CODE = re.compile(
    rf"\(\d{{3}}\)\s?\d{{3}}-\d{{4}}\b|[^\W_]+(?:(?:{HYPHEN}|/|(?<=[\dA-Z])[.:](?=\d|cv))[^\W_]+)*"
)
# Ordinals, decades, fractions and "4-door" hold digits and name nothing.
NO_CODE = re.compile(r"(?i:\d+(?:st|nd|rd|th)\b.*)|\d*0s|\d/\d|\d+(?:-[a-z]{3,})+|[a-z]{3,}-\d+s?")
LETTER_CODE = re.compile(r"[A-Z]{1,2}-[A-Z]{3,4}")
RUNS = re.compile(r"(?P<digits>\d+)|[^\W\d]+")


def code_at(text: str, at: int) -> Reading | None:
    """The run of letters, digits and hyphens that begins at `at`, unless it is a plain word."""
    match = CODE.match(text, at)
    if not match or match[0].isalpha() or NO_CODE.fullmatch(match[0]):
        return None
    if not any(map(str.isdigit, match[0])) and not LETTER_CODE.fullmatch(match[0]):
        return None
    return code(at, match.end(), match[0])


def code(start: int, end: int, written: str) -> Reading:
    """A reading of a code. Its shape has an A for each run of letters and a 9 for every two digits."""
    value = re.sub(HYPHEN, "-", " ".join(written.split()))
    shape = RUNS.sub(lambda run: "9" * min((len(run[0]) + 1) // 2, 3) if run["digits"] else "A", value)
    return Reading(start, end, "code", value, shape)
