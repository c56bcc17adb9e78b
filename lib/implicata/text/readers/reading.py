"""What a reader gives back, and how it gives up."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from implicata.base.errors import InputError
from implicata.text.blocks import Block, Place

RANGES_SHOWN = 50
HIDDEN = "hidden text; show it to have it read"
STRUCK = "struck-out text"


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
    left_out: list[str] = field(default_factory=list)  # what the reader saw and did not read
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
    except InputError, ImportError, MemoryError:
        raise
    except Exception as error:
        raise Unreadable(f"damaged, or not {name}; save it again") from error


def ranges(unit: str, numbers: list[int]) -> str:
    """The pages [1, 2, 3, 7] are "pages 1-3, 7"."""
    present = set(numbers)
    firsts, lasts = ([n for n in numbers if n + step not in present] for step in (-1, 1))
    spans = [str(a) if a == b else f"{a}-{b}" for a, b in zip(firsts, lasts, strict=True)]
    shown = ", ".join(spans if len(spans) <= RANGES_SHOWN else [*spans[:RANGES_SHOWN], "..."])
    return f"{unit}{'s' * (len(numbers) > 1)} {shown}"


def numbered(stem: str, number: int, count: int) -> str:
    """The position of one of a file's several documents."""
    return f"{stem}-{number:0{len(str(count))}}"
