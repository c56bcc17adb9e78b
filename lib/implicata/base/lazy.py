"""Package exports that are imported on first use, so that `implicata --help` need not load pandas."""

from collections.abc import Callable
from importlib import import_module
from typing import Any


def exports(package: str, **modules: str) -> Callable[[str], Any]:
    """Make a package's `__getattr__`: `__getattr__ = exports(__name__, granger_tests="granger")`."""

    def lookup(name: str) -> Any:
        if name not in modules:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(f"{package}.{modules[name]}"), name)

    return lookup
