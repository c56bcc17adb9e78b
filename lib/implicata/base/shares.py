"""Work on a corpus that is too large to hold: share by share, and never twice on the same owner.

An owner is whatever must stay whole, such as an incident. A share's result is some tables, whose first column
names each row's owner.
"""

import pickle
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import pandas as pd
import pyarrow as pa

from implicata.base import cache
from implicata.base.files import naming_the_fix
from implicata.base.pool import Pool
from implicata.base.progress import progress

Tables = Sequence[pd.DataFrame]


def in_shares[T](sizes: Iterable[tuple[T, int]], size: int) -> Iterator[list[T]]:
    """Cut a run of things into shares. Each is closed as soon as it has this size."""
    share, held = [], 0
    for thing, own in sizes:
        share.append(thing)
        if (held := held + own) >= size:
            yield share
            share, held = [], 0
    if share:
        yield share


@dataclass(frozen=True)
class Ledger:
    """The cache of each owner's rows. An owner's key leads to the share that they were computed in."""

    keys: Mapping[str, str]  # by owner: a hash of all that its rows depend on
    tables: int

    def lacking(self) -> list[str]:
        known = cache.known(self.keys.values())
        return [owner for owner, key in self.keys.items() if key not in known]

    def store(self, owners: Sequence[str], tables: Tables) -> None:
        keys, tables = [self.keys[owner] for owner in owners], owned(tables, owners)
        share = cache.digest(keys)
        entries = {
            f"{share}-{at}": cache.encode(pa.Table.from_pandas(t, preserve_index=False))
            for at, t in enumerate(tables)
        }
        cache.store(entries | dict.fromkeys(keys, share.encode()))

    def load(self, owners: Sequence[str]) -> Tables | None:
        """These owners' rows, or None if the cache has lost some."""
        known, shares = cache.load([self.keys[owner] for owner in owners]), defaultdict(list)
        for owner in owners:
            shares[known.get(self.keys[owner], b"").decode()].append(owner)
        entries = cache.load([f"{share}-{at}" for share in shares for at in range(self.tables)])
        if len(entries) < len(shares) * self.tables:
            return None
        return joined(
            owned([cache.decode(entries[f"{share}-{at}"]).to_pandas() for at in range(self.tables)], own)
            for share, own in shares.items()
        )

    def compute[T](
        self,
        work: Callable[[T], Tables],
        task: Callable[[list[str]], T],
        shares: list[list[str]],
        pool: Pool,
        label: str,
        *,
        inline: bool = False,
    ) -> None:
        """Store each share as it is finished, so that a killed run goes on from there."""
        local: Literal["inline", "processes"] = "inline" if inline else "processes"
        results = pool.imap(work, map(task, shares), total=len(shares), label=label, local=local)
        for tables, owners in zip(results, shares, strict=True):
            self.store(owners, tables)
        if len(shares) > 1:
            pool.release()


def owned(tables: Tables, owners: Iterable[str]) -> Tables:
    wanted = pd.Index(list(owners), dtype="str")
    return [table[table.iloc[:, 0].isin(wanted)] for table in tables]


def joined(shares: Iterable[Tables]) -> Tables:
    """The rows in the order of their owners, whichever share they come from."""
    tables = (pd.concat(same) for same in zip(*shares, strict=True))
    return [table.sort_values(table.columns[0], kind="stable", ignore_index=True) for table in tables]


class Spool[T]:
    """Things that wait on the disk, to be gone through again. The file has no name, so a kill leaves none."""

    def __init__(self, things: Iterable[T], label: str, total: int) -> None:
        self._places = []
        with naming_the_fix(cache.cache_folder()):
            self._file = tempfile.TemporaryFile(dir=cache.cache_folder())  # noqa: SIM115
            for thing in progress(things, label, total):
                self._places.append(self._file.tell())
                pickle.dump(thing, self._file, pickle.HIGHEST_PROTOCOL)

    def __iter__(self) -> Iterator[T]:
        for place in self._places:
            self._file.seek(place)
            yield pickle.load(self._file)
