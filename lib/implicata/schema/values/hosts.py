"""What a value is stated beside: an age's bearer, a code's maker, a region's town, a count's old figure."""

from implicata.schema.values.lexicon import CHANGES, NAME_TYPES
from implicata.schema.values.names import POSTAL
from implicata.schema.values.syntax import Span, Syntax

LONGEST_DESCRIPTION = 4  # tokens between an age and the name after it
LONGEST_CHANGE = 12  # tokens between "rose" and "to"
INTRODUCERS = (",", "named", "identified", "as")


def follows_change(syntax: Syntax, row: int) -> bool:
    """Whether the figure at `row` is the new one of "rose to 49" or "raised the total to 49"."""
    return syntax.lower[row - 1] == "to" and any(
        syntax.lemma[verb] in CHANGES and syntax.sentence[verb] == syntax.sentence[row]
        for verb in range(max(row - LONGEST_CHANGE, 0), row)
    )


class Hosts:
    """Looks up hosts among `spans`, which are in the order of the text. A host is a position, or -1."""

    def __init__(self, syntax: Syntax, spans: list[Span]) -> None:
        self.syntax, self.spans = syntax, spans
        named = [at for at, span in enumerate(spans) if span.reading.type in NAME_TYPES]
        self.begins, self.ends = ({spans[at][side]: at for at in named} for side in (0, 1))
        self.ages = {span.last: span for span in spans if span.reading.type == "age"}
        self.counts = {span.first: at for at, span in enumerate(spans) if span.reading.type == "count"}

    def of(self, span: Span) -> int:
        finders = {
            "age": self._bearer,
            "code": self._maker,
            "place": self._before_place,
            "count": self._revised,
        }
        host = finders[span.reading.type](span) if span.reading.type in finders else -1
        sentence = self.syntax.sentence
        return host if host >= 0 and sentence[self.spans[host].first] == sentence[span.first] else -1

    def _type(self, host: int) -> str:
        return self.spans[host].reading.type if host >= 0 else ""

    def _maker(self, code: Span) -> int:
        return -1 if POSTAL.fullmatch(self.syntax.form[code.first - 1]) else self.ends.get(code.first - 1, -1)

    def _revised(self, count: Span) -> int:
        """The old figure of "rose from 47 to 49" or "rose to 49 from 47"."""
        syntax, to = self.syntax, count.first - 1
        if not follows_change(syntax, count.first):
            return -1
        nearby = (to - 1, to - 2, count.last + 2, count.last + 3)
        return next(
            (self.counts[row] for row in nearby if row in self.counts and syntax.lower[row - 1] == "from"), -1
        )

    def _before_place(self, place: Span) -> int:
        """The town of "Hexham, England", or the person of "Ann Voss, 31, of Hexham"."""
        lower, before = self.syntax.lower, place.first - 2
        if lower[before + 1] == ",":
            host = self.ends.get(before, -1)
            return -1 if self._type(host) == "person" else host
        if lower[before + 1] not in ("of", "from"):
            return -1
        before -= lower[before] == ","
        host = self._bearer(self.ages[before]) if before in self.ages else self.ends.get(before, -1)
        return host if self._type(host) == "person" else -1

    def _bearer(self, age: Span) -> int:
        lower = self.syntax.lower
        if lower[age.last] == "old" and (following := self._name_after(age)) >= 0:
            return following
        # "Ann and Tom, 31 and 24" gives the ages in the order of the names.
        is_second = lower[age.first - 1] == "and" and age.first - 2 in self.ages
        before = (self.ages[age.first - 2] if is_second else age).first - 1
        before -= lower[before] in ("age", "aged", "ages", "a", "an")
        host = self.ends.get(before - 1, -1) if lower[before] in (",", "(", "is", "was") else -1
        if host >= 0 and lower[age.last + 1] == "and" and age.last + 2 in self.ages:
            joint = self.spans[host].first - 1
            host = self.ends.get(joint - 1, -1) if lower[joint] == "and" else -1
        return -1 if self._type(host) == "place" and lower[age.last] == "old" else host

    def _name_after(self, age: Span) -> int:
        """The name in "31-year-old Ann Voss" or "a 31-year-old nurse, Ann Voss"."""
        upos, row = self.syntax.upos, age.last + 1
        while row not in self.begins and row - age.last <= LONGEST_DESCRIPTION:
            describes = upos[row] in ("NOUN", "PROPN", "ADJ")
            if not (describes or (row > age.last + 1 and self.syntax.lower[row] in INTRODUCERS)):
                return -1
            row += 1
        host = self.begins.get(row, -1)
        if host < 0 or upos[self.spans[host].last + 1] == "NOUN":
            return -1  # "a 31-year-old Leeds man"
        if self.syntax.lower[row - 1] == "," and self.syntax.deprel[self.spans[host].last] != "appos":
            return -1  # the next person in a list
        return (
            host
            if self._type(host) == "person" or (row == age.last + 1 and self._type(host) != "place")
            else -1
        )
