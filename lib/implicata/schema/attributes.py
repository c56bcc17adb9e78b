"""The learned schema, as a plain value: all that filling needs to know of the corpus it came from."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Self

from implicata.schema.values.lexicon import NUMERIC, TYPES
from implicata.text.readers.header import unused

__all__ = ["NUMERIC", "TYPES", "Attribute", "Schema", "name_fault"]
RESERVED = ("incident_id", "item")  # the keys of the records and of the child table


@dataclass(frozen=True)
class Attribute:
    """One column. Each weight, from 0 to 1, says how surely a value with that feature belongs in it.

    `words` weigh the contexts that `contexts` does not list. `doubts` are contexts that take that share
    off a mention's weight, and `shapes` scale it by how the value is written. `several` says that an
    incident often has more than one true value. Attributes with the same `group` describe one thing, as
    a name and an age do. One with a `question` is filled from a model's answers, and has no contexts.
    """

    name: str
    type: str
    contexts: dict[str, float]
    words: dict[str, float] = field(default_factory=dict)
    doubts: dict[str, float] = field(default_factory=dict)
    shapes: dict[str, float] = field(default_factory=dict)
    several: bool = False
    group: str = ""
    question: str = ""
    suggestion: str = ""  # a question that would ask for what a discovered column holds
    worth: float = 0.2  # what it added to the table for each incident when it was learned, up to 1
    rivals: dict[str, float] = field(default_factory=dict)  # doubts that hold throughout a report
    meanings: tuple[tuple[float, ...], ...] = ()  # of its things: weights for their vectors, and a constant
    nouns: tuple[str, ...] = ()  # if it counts people, "people" and the other nouns that it counts

    @property
    def is_users(self) -> bool:
        """Whether the user asked for it or made it by example, rather than the sampler finding it."""
        return not self.contexts

    @property
    def wordings(self) -> list[str]:
        """The contexts that it takes values from."""
        return [context for context, weight in self.contexts.items() if weight > 0]

    def joined(self, other: Self) -> Self:
        """One attribute that takes whatever either of the two takes, but for wordings that were taken out."""
        contexts, doubts = _larger(self.contexts, other.contexts), _larger(self.doubts, other.doubts)
        return replace(
            self,
            contexts=contexts,
            words=_larger(self.words, other.words),
            doubts={
                key: min(doubt, other.doubts[key])
                for key, doubt in self.doubts.items()
                if key in other.doubts
            }
            | {key: doubt for key, doubt in doubts.items() if doubt == 1 and not contexts.get(key)},
            shapes=_larger(self.shapes, other.shapes),
            rivals={key: doubt for key, doubt in self.rivals.items() if key in other.rivals},
            meanings=tuple(dict.fromkeys(self.meanings + other.meanings)),
            nouns=self.nouns and other.nouns and tuple(sorted({*self.nouns, *other.nouns})),
            several=self.several or other.several,
            group=self.group or other.group,
        )


@dataclass(frozen=True)
class Schema:
    """The attributes, most useful first, and the kind of context and the model that they come from."""

    attributes: tuple[Attribute, ...]
    contexts: str = "path"
    model: str = "extended"
    edits: tuple[str, ...] = ()  # the edits of columns that it has had, so that none is made twice
    person_nouns: tuple[str, ...] = ()  # the corpus's own nouns that its contexts write as "people"
    runners_up: tuple[Attribute, ...] = ()  # the next most useful, which are not filled unless they are added
    follows_names: bool = True  # whether a name has the contexts of its pronouns and of its plans
    before: Schema | None = None  # as it was before the last run's edits, so that they can be undone

    def making_way(self) -> Self:
        """With another name for each runner-up that has the name of an attribute."""
        shown = {attribute.name.casefold() for attribute in self.attributes}
        taken = shown | {attribute.name.casefold() for attribute in self.runners_up}
        runners_up = (
            replace(a, name=unused(a.name.casefold(), taken)) if a.name.casefold() in shown else a
            for a in self.runners_up
        )
        return replace(self, runners_up=tuple(runners_up))


def name_fault(name: str, others: Iterable[str]) -> str:
    """Why an attribute cannot have this name, or "". SQL takes two names that differ in case for one."""
    if not name.strip() or not name.isprintable():
        return f"{name!r} is no name for a column"
    if name.casefold() in {other.casefold() for other in (*RESERVED, *others)}:
        return f"there is already a column {name!r}"
    return ""


def _larger(first: dict[str, float], second: dict[str, float]) -> dict[str, float]:
    return {key: max(first.get(key, 0.0), second.get(key, 0.0)) for key in first | second}
