"""What the library needs of a parser, and which parsers there are."""

from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, Protocol

from implicata.base.cache import digest
from implicata.base.files import file_digest
from implicata.text.tokens import Word


class Parser(Protocol):
    def __call__(self, passages: list[str], *, entities: bool = True) -> list[list[Word]]:
        """Parse each passage as one sentence."""


def backend(parser: str) -> Any:
    """A module with `DEFAULT_MODEL`, `version(model)` and `Parser(model)`."""
    return import_module(f"implicata.text.{parser}_parser")


def folder_version(folder: Path) -> str:
    """A model in a folder has no reliable version number, so its content stands for it."""
    files = sorted(path for path in folder.resolve().rglob("*") if path.is_file())
    return "model " + digest(*(_content(path, path.stat().st_mtime_ns) for path in files))[:16]


@cache
def _content(path: Path, _modified: int) -> str:
    return file_digest(path)
