"""Fill the incidents that are not held in memory: in shares, on any worker, and none of them twice."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import Any

from implicata.base.cache import digest
from implicata.base.pool import Pool
from implicata.base.shares import Ledger, Spool, in_shares, joined, owned
from implicata.schema import reports
from implicata.schema.excerpts import Excerpt
from implicata.schema.exports.database import Part
from implicata.schema.filled import Filler, Lessons

SHARES_IN_PART = 6
Task = tuple[Excerpt, dict[str, Any], Lessons]


@dataclass(frozen=True)
class ShareFilling:
    """While no column is asked for or taught, an incident's cells depend on its own reports alone.

    Otherwise they depend on its share, which the `cited` incidents join so that it can learn from them.
    """

    sizes: dict[Any, int]  # the characters of each incident, in order
    contents: dict[Any, int]  # a hash of its reports
    key: str  # a hash of how they are read and filled
    excerpt: Callable[[list[str]], Excerpt]
    parameters: dict[str, Any]
    lessons: Lessons
    cited: list[str]

    def parts(self, own: Part, held: set[str], pool: Pool, *, asks: bool) -> Iterable[Part]:
        """All incidents' rows. Those of the `held` ones are `own`."""
        if not self._is_taught:  # a later run, with more reports, will hold fewer
            ledger = self._ledger(sorted(held.difference(self.cited)))
            if lacking := ledger.lacking():
                ledger.store(lacking, own)
        if not (others := [name for name in self.sizes if name not in held]):
            return [Part(*joined([own]))]
        # The answering model takes every core by itself, and is too large to be loaded on each.
        inline = asks and not pool.scheduler
        parameters = self.parameters | {"workers": pool.workers if inline else 1}

        def task(share: list[str]) -> Task:
            return self.excerpt(share + self._guests), parameters, self.lessons

        ledger = self._ledger(others)
        ledger.compute(_fill, task, self._shares(ledger.lacking()), pool, "Filling", inline=inline)

        def part(names: list[str]) -> Part:
            rest = [name for name in names if name not in held]
            if rest and not (found := ledger.load(rest)):  # the cache has been damaged
                lost = [share for share in self._shares(others) if not set(share).isdisjoint(rest)]
                found = joined(owned(_fill(task(share)), set(share).intersection(rest)) for share in lost)
            return Part(*joined([owned(own, names), *([found] if rest and found else [])]))

        cut = list(in_shares(self.sizes.items(), SHARES_IN_PART * reports.SHARE))
        return Spool(map(part, cut), "Gathering", len(cut))

    @property
    def _is_taught(self) -> bool:
        return self.lessons != Lessons()

    @property
    def _guests(self) -> list[str]:
        return self.cited if self._is_taught else []

    def _shares(self, names: Collection[str]) -> list[list[str]]:
        size = max(reports.SHARE, sum(self.sizes.get(guest, 0) for guest in self._guests))
        return list(in_shares(((name, self.sizes[name]) for name in names), size))

    def _ledger(self, names: list[str]) -> Ledger:
        keys, lessons = dict[str, str](), digest(self.lessons)
        for share in self._shares(names):
            fellows = [self.contents.get(name) for name in share + self._guests] * self._is_taught
            common = digest(self.key, lessons, fellows)
            keys |= {name: digest(common, name, self.contents[name]) for name in share}
        return Ledger(keys, len(Part._fields))


def _fill(task: Task) -> Part:
    excerpt, parameters, lessons = task
    return Filler.of_share(excerpt, parameters).part(lessons)
