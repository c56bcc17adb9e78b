"""What a reader gives back, and how it gives up."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from implicata.base.errors import InputError
from implicata.text.blocks import Block, Place


class Unreadable(InputError):
    """This file cannot be read, though others may be. The message is the reason, without the file's name."""


@dataclass(slots=True)
class Document:
    doc_id: str
    text: str
    place: str = ""  # where in its file, if that holds several: "row 4"
    columns: dict[str, str] = field(default_factory=dict)
    blocks: list[Block] = field(default_factory=list)  # from a reader, only what the file's markup says
    origins: list[Place] = field(default_factory=list)
    tokens: list[tuple] = field(default_factory=list)  # rows of the token table, without doc_id
    position: str = ""  # "articles-07", if the input gives it no id: `doc_id` is then only the stem of one
    given: dict[str, str] = field(default_factory=dict)  # its row of a table, as written, without the text


@dataclass(slots=True)
class Reading:
    documents: list[Document] = field(default_factory=list)
    skipped: list[tuple[str, str]] = field(default_factory=list)  # (place, reason) for parts of the file


@contextmanager
def as_format(name: str) -> Iterator[None]:
    """Blame the file for whatever a format's library raises: none of them lists its errors."""
    try:
        yield
    except (InputError, ImportError, MemoryError):
        raise
    except Exception as error:
        raise Unreadable(f"damaged, or not {name}; save it again") from error


def numbered(stem: str, number: int, count: int) -> str:
    """The position of one of a file's several documents."""
    return f"{stem}-{number:0{len(str(count))}}"
