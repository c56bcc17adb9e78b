"""What the library needs of a parser, and which parsers there are."""

import hashlib
from importlib import import_module
from pathlib import Path
from typing import Any, Protocol

from implicata.text.tokens import Word


class Parser(Protocol):
    def __call__(self, passages: list[str], *, entities: bool = True) -> list[list[Word]]:
        """Parse each passage as one sentence."""


def backend(parser: str) -> Any:
    """A module with `DEFAULT_MODEL`, `version(model)` and `Parser(model)`."""
    return import_module(f"implicata.text.{parser}_parser")


def folder_version(folder: Path) -> str:
    """A model in a folder has no reliable version number, so its files stand for it."""
    total = hashlib.sha256()
    for path in sorted(path for path in folder.rglob("*") if path.is_file()):
        stat = path.stat()
        total.update(ascii((path.relative_to(folder).as_posix(), stat.st_size, stat.st_mtime_ns)).encode())
    return f"{folder.resolve().name} {total.hexdigest()[:16]}"
