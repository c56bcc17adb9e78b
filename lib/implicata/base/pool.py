"""Run the same functions here, on all cores, or on a Dask cluster."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from implicata.base.progress import progress


@dataclass(frozen=True)
class Pool:
    """Where work runs. Results come in the order of the items, so they do not depend on it."""

    workers: int = 1  # 0 for every core
    scheduler: str = ""

    def map[T, R](
        self,
        function: Callable[[T], R],
        items: Sequence[T],
        *,
        label: str = "Working",
        local: Literal["threads", "processes", "inline"] = "threads",
    ) -> list[R]:
        """Apply a module-level function to each item. Threads suit compiled code that releases the GIL."""
        return list(self.imap(function, items, total=len(items), label=label, local=local))

    def imap[T, R](
        self,
        function: Callable[[T], R],
        items: Iterable[T],
        *,
        total: int,
        label: str,
        local: Literal["threads", "processes", "inline"],
    ) -> Iterator[R]:
        """Like `map`, but take the items as they are needed, and yield each result when its turn comes."""
        results: Iterator[R]
        if self.scheduler and total:
            from implicata.base.cluster import on_cluster

            results = on_cluster(self.scheduler, function, items)
        elif local == "inline" or self.workers == 1 or total < 2:
            results = map(function, items)
        else:
            from joblib import Parallel, delayed

            # joblib gives each process its share of the BLAS threads.
            parallel = Parallel(self.workers or -1, prefer=local, return_as="generator", max_nbytes=None)
            results = parallel(delayed(function)(item) for item in items)
        return progress(results, label, total)

    def release(self) -> None:
        """End the idle worker processes, and with them whatever they loaded."""
        if self.workers != 1 and not self.scheduler:
            from joblib.externals.loky import get_reusable_executor

            get_reusable_executor(reuse=True).shutdown(wait=True)
