"""Take wordings out of a discovered column, or move them into one of their own."""

import difflib
import re
from collections.abc import Iterable
from dataclasses import replace

from implicata.schema.attributes import Attribute
from implicata.schema.contexts.extended import FIRST
from implicata.schema.editing.corrections import Refusal


def written(wordings: Iterable[str]) -> str:
    """Wordings as one cell of a corrections file."""
    return " | ".join(wording.replace("|", r"\|") for wording in wordings)


def parted(attribute: Attribute, cell: str) -> tuple[Attribute, Attribute]:
    """The attribute without the wordings that the cell lists, and a nameless one that has only them."""
    if attribute.is_users:
        raise Refusal("a column that you asked for or made by example has no wordings; correct its cells")
    own = {" ".join(wording.split()): wording for wording in attribute.wordings}
    moved = {}
    for part in re.split(r"(?<!\\)\|", cell):
        if (typed := " ".join(part.replace(r"\|", "|").split())) not in own:
            close = difflib.get_close_matches(typed, own, n=1)
            hint = f"did you mean {close[0]!r}?" if close else "schema.json lists them as its contexts"
            raise Refusal(f"the column has no wording {typed!r}; {hint}")
        moved[own[typed]] = attribute.contexts[own[typed]]
    if len(moved) == len(own):
        raise Refusal("that would leave the column no wording; drop or rename it instead")
    # A mention has several contexts, and only a doubt keeps the others from taking it. Coming first is no
    # way of stating a value, and must not count against the words that do.
    doubts = {wording: 1.0 for wording in moved if not wording.startswith(FIRST)}
    rest = replace(
        attribute, contexts=attribute.contexts | dict.fromkeys(moved, 0.0), doubts=attribute.doubts | doubts
    )
    return rest, replace(attribute, name="", contexts=moved, words={}, rivals={}, group="", suggestion="")
