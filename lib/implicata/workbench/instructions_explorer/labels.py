"""What a user has decided about one text."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from implicata.causal.graphs.graph import Link

Span = tuple[int, int]
Verdict = Literal["accepted", "rejected", ""]


class Text(NamedTuple):
    doc_id: str
    text: str
    found: list[Span]  # the actions that the analysis found


class LinkKey(NamedTuple):
    kind: str
    cause: Span
    effect: Span

    @classmethod
    def of(cls, link: Link) -> LinkKey:
        return cls(link.kind, (link.cause.start, link.cause.end), (link.effect.start, link.effect.end))

    @property
    def actions(self) -> list[Span]:
        ends = zip(self.kind.split("-"), (self.cause, self.effect), strict=True)
        return [span for kind, span in ends if kind == "event"]


@dataclass(frozen=True)
class Labels:
    """Verdicts on links and words. As a change, "" and None take one back."""

    links: dict[LinkKey, Verdict] = field(default_factory=dict)
    actions: dict[Span, bool | None] = field(default_factory=dict)
    finished: bool | None = None  # whether nothing is missing; as a change, None leaves that as it is
    listed: dict[Span, bool] = field(default_factory=dict)  # what a full list of the actions says of words

    def __or__(self, change: Labels) -> Labels:
        finished = self.finished if change.finished is None else change.finished
        return Labels(self.links | change.links, self.actions | change.actions, finished, self.listed)

    def __sub__(self, saved: Labels) -> Labels:
        """The part of a change that changes something."""
        return Labels(
            {key: verdict for key, verdict in self.links.items() if verdict != saved.links.get(key, "")},
            {span: holds for span, holds in self.actions.items() if holds != saved.actions.get(span)},
            None if self.finished == saved.finished else self.finished,
        )

    def __len__(self) -> int:
        return len(self.links) + len(self.actions) + (self.finished is not None)

    @cached_property
    def no_actions(self) -> set[int]:
        """Where the words begin that are no actions."""
        said = self.listed | {span: holds for span, holds in self.actions.items() if holds is not None}
        return {start for (start, _), holds in said.items() if not holds}

    @property
    def sure_actions(self) -> list[Span]:
        """Whoever accepts a link takes its ends for actions."""
        spans = {span for said in (self.listed, self.actions) for span, holds in said.items() if holds}
        spans |= {span for key in self.accepted for span in key.actions}
        return sorted(filter(self.may_act, spans))

    @property
    def accepted(self) -> list[LinkKey]:
        return [key for key in self.links if self.verdict(key) == "accepted"]

    def may_act(self, span: Span) -> bool:
        return self.no_actions.isdisjoint(range(*span))

    def verdict(self, key: LinkKey) -> Verdict:
        """A word that is no action can have no links, whichever method proposes them."""
        return self.links.get(key, "") if all(map(self.may_act, key.actions)) else "rejected"
