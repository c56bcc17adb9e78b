"""Know a column again when it has been learned anew, and another may have its name.

A pin is a line of text that goes with a correction. It describes a column by hashes of its contexts and of
its values in a few reports, so it holds across seeds, kinds of context and added reports.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from textwrap import wrap
from typing import NamedTuple, Self

import pandas as pd

from implicata.schema.attributes import Attribute
from implicata.schema.editing.corrections import Refusal
from implicata.schema.values.lexicon import FAMILIES
from implicata.text.ids import text_key

MARKS, FEWEST_MARKS, CONTEXTS = 32, 3, 5
SHORT, REPORT, VALUE = 4, 6, 2  # the lengths of hashes
EXACT = 2.0  # the likeness of a column that has the very contexts of the pinned one
ASKED, EXAMPLES = "asked", "examples"  # the families of the user's own columns, which go by their names
LIKE = 0.6  # the least likeness of a column that is the same


def _hashed(text: str, length: int = SHORT) -> str:
    return text_key(text)[:length]


class Pin(NamedTuple):
    name: str  # hashed: a row that is copied and given another name leaves its pin behind
    family: str = ""
    versions: str = ""  # a hash of all its contexts, for each schema in which it has been found
    share: float = 0.0  # of the incidents, that have a value
    bar: float = LIKE  # at least halfway to its likest neighbour, which must never be taken for it
    contexts: str = ""
    marks: str = ""  # reports, each with its incident's value

    def __str__(self) -> str:
        return ":".join(map(str, self))

    @classmethod
    def lost(cls, name: str) -> Self:
        """A pin that fits no column."""
        return cls(_hashed(name))


def pin_for(name: str, pins: str) -> Pin | None:
    """The pin of this name among a correction's."""
    written = next((pin for pin in pins.split() if pin.startswith(_hashed(name) + ":")), None)
    if written is None:
        return None
    try:
        own, family, versions, share, bar, contexts, marks = written.split(":")
        return Pin(own, family, versions, float(share), float(bar), contexts, marks)
    except ValueError:
        raise Refusal(f"its pin of {name!r} is damaged; empty that cell to go by the name") from None


@dataclass(eq=False)
class Column:
    """An attribute at one point in a series of edits. A merge makes a new one, `into` which both go."""

    attribute: Attribute
    values: dict[str, list[str]]  # by incident, the best first
    into: Column | None = None
    dropped_by: str = ""
    is_shown: bool = True  # or else it is a runner-up

    @cached_property
    def version(self) -> str:
        contexts = "|".join([self.family, *sorted(self.attribute.contexts)])
        return _hashed(self.attribute.question or contexts, 2 * SHORT)

    @cached_property
    def contexts(self) -> list[str]:
        return list(map(_hashed, self.attribute.wordings))

    @property
    def family(self) -> str:
        return FAMILIES[self.attribute.type]


class Pinboard:
    """Makes and matches pins over one run's reports, given as `incident_id` and `text`."""

    def __init__(self, reports: pd.DataFrame) -> None:
        keys = [text_key(text)[:REPORT] for text in reports["text"].tolist()]
        self._incident_of = dict(sorted(zip(keys, reports["incident_id"].tolist(), strict=True)))
        self._report_of: dict[str, str] = {}
        for key, incident in self._incident_of.items():
            self._report_of.setdefault(incident, key)

    def pin(self, column: Column, name: str, neighbours: Iterable[Column]) -> Pin:
        if column.attribute.is_users:
            return Pin(_hashed(name), ASKED if column.attribute.question else EXAMPLES, column.version)
        filled = ((key, column.values[i][0]) for i, key in self._report_of.items() if i in column.values)
        marks = "".join(key + _hashed(value, VALUE) for key, value in islice(filled, MARKS))
        contexts, share = "".join(column.contexts[:CONTEXTS]), float(f"{self._share(column):.3g}")
        pin = Pin(_hashed(name), column.family, column.version, share, LIKE, contexts, marks)
        nearest = max((self._likeness(pin, other) for other in neighbours if other is not column), default=0)
        return pin._replace(bar=max(LIKE, round((1 + min(nearest, 1)) / 2, 2)))

    def find(self, pin: Pin, columns: Iterable[Column]) -> Column | None:
        """The likest column, if it is like enough. Of equals, one that has the name, and then the newest."""
        scores = {
            column: (self._likeness(pin, column), _hashed(column.attribute.name) == pin.name, at)
            for at, column in enumerate(columns)
        }
        best = max(scores, key=scores.__getitem__, default=None)
        return best if best and scores[best][0] > pin.bar else None

    def _share(self, column: Column) -> float:
        return len(column.values) / len(self._report_of)

    def _likeness(self, pin: Pin, column: Column) -> float:
        if column.attribute.question and pin.family == ASKED:  # the same question under another name
            return EXACT * (column.version in pin.versions)
        if column.family != pin.family or column.attribute.is_users:
            return 0.0
        if column.version in pin.versions:
            return EXACT
        marks = [mark for mark in wrap(pin.marks, REPORT + VALUE) if mark[:REPORT] in self._incident_of]
        if len(marks) < FEWEST_MARKS:  # other reports, on which only the wordings can tell
            contexts = wrap(pin.contexts, SHORT)
            return sum(context in column.contexts for context in contexts) / max(len(contexts), 1)
        held = (column.values.get(self._incident_of[mark[:REPORT]]) for mark in marks)
        agreed = sum(
            bool(values and _hashed(values[0], VALUE) == mark[REPORT:])
            for mark, values in zip(marks, held, strict=True)
        )
        # A column that holds these values among as many others is a wider one, and not the same.
        return agreed and agreed / len(marks) * min(1.0, pin.share / self._share(column))
