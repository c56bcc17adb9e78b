"""Run tasks on a Dask cluster. Everything travels with the task, so no disk need be shared."""

import logging
import warnings
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

from implicata.base.errors import InputError

CONNECT_SECONDS = 4
WORKER_WAIT_SECONDS = 30  # long enough for a worker that was killed to be restarted
CHECK_SECONDS = 2
TASKS_AHEAD = 4  # for each thread of the cluster; bounds what the scheduler holds
_clients: dict[str, Any] = {}


def connect(address: str) -> Any:
    """One client for each scheduler, kept for as long as it lives."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError("Parameter scheduler needs Dask: run `pip install distributed`") from None
    if address not in _clients or _clients[address].status != "running":
        logging.getLogger("distributed").setLevel(logging.CRITICAL)  # it logs a traceback for what we report
        try:
            _clients[address] = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(
                f"No Dask scheduler answers at {address}: start one with `dask scheduler`, "
                "or leave scheduler empty"
            ) from error
    return _clients[address]


def on_cluster[T, R](address: str, function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """Yield the results in order. Dask runs a lost worker's tasks again elsewhere."""
    client = connect(address)
    ahead = TASKS_AHEAD * _threads(client, address)
    futures, waiting = list[Any](), iter(items)
    while True:
        for item in islice(waiting, ahead - len(futures)):
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")  # the data is meant to travel
                futures.append(client.submit(_Task(function, item), pure=False))
        if not futures:
            return
        yield _result(client, address, futures.pop(0))


class _Task:
    """Hides the item from Dask, which would search lists and dicts for keys of its own."""

    def __init__(self, function: Callable[[Any], Any], item: Any) -> None:
        self.function, self.item = function, item

    def __call__(self) -> Any:
        return self.function(self.item)


def _threads(client: Any, address: str) -> int:
    try:
        client.wait_for_workers(1, timeout=WORKER_WAIT_SECONDS)
    except TimeoutError:
        raise InputError(f"The scheduler has no workers: start some with `dask worker {address}`") from None
    return max(1, sum(client.nthreads().values()))


def _result(client: Any, address: str, future: Any) -> Any:
    from concurrent.futures import CancelledError

    from distributed import KilledWorker

    lost = InputError(f"The cluster at {address} lost the work: check its logs, and run again to resume")
    while True:
        try:
            if (failure := future.exception(timeout=CHECK_SECONDS)) is None:
                return future.result()
            break
        except TimeoutError:
            if client.status != "running":
                raise lost from None
            _threads(client, address)  # without workers the wait would never end
        except (CancelledError, OSError) as error:
            raise lost from error
    if isinstance(failure, KilledWorker):
        raise lost from failure
    # Outside the `try`, since a task's own error may be of the kinds that a lost connection gives.
    raise failure.with_traceback(future.traceback())
