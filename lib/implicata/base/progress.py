"""Progress of long stages, told to whoever listens: a terminal, a widget, or nobody."""

from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")
Listener = Callable[[str, int, int], None]  # label, items done, items in all
listeners: list[Listener] = []


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Send the progress of everything computed in this block to `listener`."""
    listeners.append(listener)
    try:
        yield
    finally:
        listeners.remove(listener)


def progress(items: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    """Yield the items and report how many are done."""
    if total is None:
        total = len(items) if isinstance(items, Sized) else 0
    _tell(label, 0, total)
    for done, item in enumerate(items, start=1):
        yield item
        _tell(label, done, total)


def _tell(label: str, done: int, total: int) -> None:
    if listeners:
        listeners[-1](label, done, total)
