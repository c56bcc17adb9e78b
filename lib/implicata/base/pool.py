"""Run the same functions here, on all cores, or on a Dask cluster."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, TypeVar, cast

import pandas as pd

from implicata.base.progress import progress

T = TypeVar("T")
R = TypeVar("R")
ROWS_PER_SHARE = 25_000
ROWS_WORTH_PROCESSES = 150_000  # below this, starting processes costs more than it saves


@dataclass(frozen=True)
class Pool:
    """Where work runs. Results come in the order of the items, so they do not depend on it."""

    workers: int = 1  # 0 for every core
    scheduler: str = ""

    def map(
        self,
        function: Callable[[T], R],
        items: Sequence[T],
        *,
        label: str = "Working",
        local: Literal["threads", "processes", "inline"] = "threads",
    ) -> list[R]:
        """Apply a module-level function to each item. Threads suit compiled code that releases the GIL."""
        return list(self.imap(function, items, label=label, local=local))

    def imap(
        self,
        function: Callable[[T], R],
        items: Sequence[T],
        *,
        label: str,
        local: Literal["threads", "processes", "inline"],
    ) -> Iterator[R]:
        """Like `map`, but yield each result as soon as it and those before it are done."""
        results: Iterator[R]
        if self.scheduler and items:
            from implicata.base.cluster import on_cluster

            results = on_cluster(self.scheduler, function, items)
        elif local == "inline" or self.workers == 1 or len(items) < 2:
            results = map(function, items)
        else:
            from joblib import Parallel, delayed

            # joblib gives each process its share of the BLAS threads.
            parallel = Parallel(self.workers or -1, prefer=local, return_as="generator", max_nbytes=None)
            results = parallel(delayed(function)(item) for item in items)
        return progress(results, label, len(items))

    def release(self) -> None:
        """End the idle worker processes, and with them whatever they loaded."""
        from joblib.externals.loky import get_reusable_executor

        get_reusable_executor(reuse=True).shutdown(wait=False)

    def by_document(self, function: Callable[..., R], *tables: pd.DataFrame, **options: Any) -> R:
        """Run a stage function on shares of whole documents, and join its table or tuple of tables.

        The first table decides the shares. The function must treat each document by itself.
        """
        sizes = tables[0].groupby("doc_id", sort=True).size()
        share_of = (sizes.cumsum() - sizes) // ROWS_PER_SHARE
        large = len(tables[0]) >= ROWS_WORTH_PROCESSES
        if sizes.empty or not (large or self.scheduler):
            return function(*tables, **options)
        split = [dict(list(table.groupby(table["doc_id"].map(share_of).fillna(0)))) for table in tables]
        shares = [
            [
                parts.get(n, table[:0]).reset_index(drop=True)
                for parts, table in zip(split, tables, strict=True)
            ]
            for n in share_of.unique()
        ]
        task = partial(_on_share, function, options)
        results = self.map(task, shares, label="Analysing documents", local="processes")
        if isinstance(results[0], tuple):
            joined = [_joined(parts) for parts in zip(*results, strict=True)]
            return cast(R, getattr(type(results[0]), "_make", tuple)(joined))
        return _joined(results)


def _on_share(function: Callable[..., Any], options: dict[str, Any], tables: list[pd.DataFrame]) -> Any:
    return function(*tables, **options)


def _joined(parts: Sequence[pd.DataFrame]) -> Any:
    # An empty part's columns may have other types, which would spread to the rest.
    return pd.concat([part for part in parts if len(part)] or parts[:1], ignore_index=True)
