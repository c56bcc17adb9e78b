"""What the labels of one text decide, which a refitted model follows on that text whatever it believes."""

import hashlib
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field

from implicata.causal.actions.document import Document
from implicata.causal.evaluation.extent import ACTION

LinkKey = tuple[str, int, int]  # kind, cause, effect


@dataclass(frozen=True)
class Decisions:
    """Words are tokens, offsets, or in a model's file the number of characters other than space before them.

    The last, like the `fingerprint` that it is filed under, holds however the text is wrapped.
    """

    actions: dict[int, bool] = field(default_factory=dict)
    links: dict[LinkKey, bool] = field(default_factory=dict)
    complete: frozenset[str] = frozenset()  # the kinds of which whatever is not accepted is wrong

    def __or__(self, later: Decisions) -> Decisions:
        actions = {word: holds for word, holds in self.actions.items() if later.action(word) is None}
        links = {key: holds for key, holds in self.links.items() if later.link(*key) is None}
        return Decisions(actions | later.actions, links | later.links, self.complete | later.complete)

    def action(self, word: int) -> bool | None:
        """Whether a word is an action, or None if that is open."""
        return self.actions.get(word, False if ACTION in self.complete else None)

    def link(self, kind: str, cause: int, effect: int) -> bool | None:
        """Whether a link holds, or None if that is open. A word that is no action has no links."""
        ends = zip(kind.split("-"), (cause, effect), strict=True)
        if any(role == ACTION and self.action(word) is False for role, word in ends):
            return False
        return self.links.get((kind, cause, effect), False if kind in self.complete else None)

    def moved(self, place: Callable[[int], int]) -> Decisions:
        actions = {place(word): holds for word, holds in self.actions.items()}
        links = {(kind, place(a), place(b)): holds for (kind, a, b), holds in self.links.items()}
        return Decisions(actions, links, self.complete)

    def packed(self, doc: Document, text: str) -> Decisions:
        """From tokens to the form that is stored."""
        letters = _letters(text)
        return self.moved(lambda token: bisect_right(letters, doc.start[token] - 1))

    def unpacked(self, text: str) -> Decisions:
        """From the form that is stored to offsets."""
        return self.moved(_letters(text).__getitem__)

    def on(self, doc: Document) -> Decisions:
        """From offsets to tokens."""
        return self.moved(lambda offset: max(bisect_right(doc.start, offset) - 1, 0))


def fingerprint(text: str) -> str:
    return hashlib.sha256("".join(text.split()).encode(errors="replace")).hexdigest()[:12]


def _letters(text: str) -> list[int]:
    return [offset for offset, character in enumerate(text) if not character.isspace()]
