"""The words that join two quantities, dates or times into a range."""

from typing import NamedTuple

from implicata.schema.values.figures import DASH, HYPHEN, JOIN, pattern

TO, OR = " to ", " or "  # between the two ends of a value, however the text joins them
LEAD = pattern(r"(?P<between>between) (?:the ages of )?|(?P<from>(?<=\bfrom\s))")
# A dash with a space only before it is a sign.
LINK = pattern(
    rf"(?P<gap>[^\S\n])?(?:{DASH}|--)(?! ?to\b)(?(gap)[^\S\n]|[^\S\n]?)"
    rf"|{HYPHEN}?{JOIN}(?P<word>to|and|or|through|thru|until|till){JOIN}"
)


class Link(NamedTuple):
    end: int
    word: str  # `TO` or `OR`
    is_dash: bool


def is_range(value: str) -> bool:
    return TO in value or OR in value


def lead_at(text: str, at: int) -> tuple[str, int]:
    """The "between" that begins at `at`, the "from" that ends there or "", and where the first end begins."""
    match = LEAD.match(text, at)
    return (match.lastgroup or "", match.end()) if match else ("", at)


def link_at(text: str, at: int, lead: str) -> Link | None:
    """What joins the value that ends at `at` to the other end of a range."""
    match = LINK.match(text, at)
    word = (match["word"] or "").casefold() if match else ""
    if not match or (word == "and" and lead != "between"):
        return None
    return Link(match.end(), OR if word == "or" else TO, not word)
