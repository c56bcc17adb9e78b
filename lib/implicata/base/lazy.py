"""Import no more than is needed, so that `implicata --help` need not load pandas, nor spaCy PyTorch."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

OWN_PROCESS = "IMPLICATA_COMMAND"  # set by the command line, for itself, its kernel and their workers


def exports(package: str, **modules: str) -> Callable[[str], Any]:
    """Make a package's `__getattr__`: `__getattr__ = exports(__name__, granger_tests="granger")`."""

    def lookup(name: str) -> Any:
        if name not in modules:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(f"{package}.{modules[name]}"), name)

    return lookup


@contextmanager
def without(module: str) -> Iterator[None]:
    """Have what is imported here do without an optional module, unless the process is also the user's."""
    is_hidden = OWN_PROCESS in os.environ and module not in sys.modules
    if is_hidden:
        sys.modules[module] = None  # type: ignore[assignment]
    try:
        yield
    finally:
        if is_hidden:
            del sys.modules[module]
