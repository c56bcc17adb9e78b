"""Work that takes a while says so: on the terminal, under a notebook's cell, or in an explorer."""

import multiprocessing
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

Display = Callable[[str], None]  # shows a line in place of the last; "" takes it away
QUIET_SECONDS, TICK_SECONDS, LOG_SECONDS = 1.5, 0.3, 5.0


@dataclass(eq=False)
class _Task:
    label: str
    total: int = 0
    done: int = 0
    began: float = field(default_factory=time.monotonic)


_tasks: list[_Task] = []
_ticker: list[tuple[threading.Event, threading.Thread]] = []


@contextmanager
def working(label: str, total: int = 0, *, display: Display | None = None) -> Iterator[_Task]:
    """Have this block reported if it lasts. Other threads and worker processes keep quiet."""
    task = _Task(label, total)
    if threading.current_thread() is not threading.main_thread() or _is_worker():
        yield task
        return
    _tasks.append(task)
    if not _ticker:
        stop, display = threading.Event(), display or (_Cell() if "ipykernel" in sys.modules else Terminal())
        _ticker.append((stop, threading.Thread(target=_tick, args=(stop, display), daemon=True)))
        _ticker[0][1].start()
    try:
        yield task
    finally:
        _tasks.remove(task)
        if not _tasks:
            stop, thread = _ticker.pop()
            stop.set()
            thread.join()


def progress[T](items: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    """Yield the items and report how many are done."""
    with working(label, len(items) if total is None and isinstance(items, Sized) else total or 0) as task:
        for item in items:
            yield item
            task.done += 1


def _is_worker() -> bool:
    return multiprocessing.current_process().name != "MainProcess"


def _tick(stop: threading.Event, display: Display) -> None:
    if stop.wait(QUIET_SECONDS):
        return
    while not stop.is_set():
        if tasks := list(_tasks):
            display(_line(tasks))
        stop.wait(TICK_SECONDS)
    display("")


def _line(tasks: list[_Task]) -> str:
    """The outermost task that can tell how far it is, or else the innermost."""
    now = time.monotonic()
    if task := next((task for task in tasks if 0 < task.done < task.total), None):
        left = (now - task.began) * (task.total - task.done) / task.done
        return f"{task.label}: {task.done / task.total:.0%}, {_span(left)} left"
    return f"{tasks[-1].label}… ({_span(now - tasks[0].began)} so far)"


def _span(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 120 else f"{seconds / 60:.0f} min"


class Terminal:
    """One line that changes, or for a log a line now and then. A kernel's goes to its own stderr."""

    def __init__(self) -> None:
        self._logged = -LOG_SECONDS

    def __call__(self, line: str) -> None:
        line = "".join(letter if letter.isprintable() else " " for letter in line)
        if sys.__stderr__ and sys.__stderr__.isatty():
            print(f"\x1b[K{line[-79:]}", end="\r", file=sys.__stderr__, flush=True)
        elif line and (now := time.monotonic()) > self._logged + LOG_SECONDS:
            self._logged = now
            print(line, file=sys.__stderr__, flush=True)


class _Cell:
    def __init__(self) -> None:
        self._handle: Any = None

    def __call__(self, line: str) -> None:
        from IPython.display import display

        if self._handle:
            self._handle.update({"text/plain": line} if line else {}, raw=True)
        else:
            self._handle = display({"text/plain": line}, raw=True, display_id=True)
