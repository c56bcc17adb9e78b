"""What an order check answers, and how it quotes the text."""

from typing import NamedTuple

from implicata.base.style import shorten
from implicata.causal.actions.document import Document

LONGEST_QUOTE = 140


class Doubt(NamedTuple):
    """The tokens in doubt, first to last, and the token of another step that is part of the evidence."""

    first: int
    last: int
    check: str
    message: str
    other: int = -1


def quote(doc: Document, tokens: range) -> str:
    return f"“{shorten(doc.phrase(tokens), LONGEST_QUOTE)}”"
