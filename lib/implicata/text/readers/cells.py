"""Texts that a table's cell holds in another notation: as HTML, or as a list."""

import ast
import json
import re
import warnings

from implicata.text.embedded import HTML, LIST
from implicata.text.readers.plain import storable
from implicata.text.readers.reading import Document

WORDS = ("text", "instruction", "description", "step", "name")  # the field of a step that holds its words


def unwrap(document: Document) -> None:
    if LIST.fullmatch(document.text) and (steps := _list(document.text.strip())):
        document.text = steps
    if HTML.search(document.text):
        from implicata.text.readers.html import parse_html, to_document

        markup = document.text if "</" in document.text else re.sub(r"\n", "<br>", document.text)
        found = to_document(parse_html(markup))
        document.text, document.blocks, document.left_out = found.text, found.blocks, found.left_out


def unwrapped(cell: str) -> str:
    unwrap(document := Document("", cell))
    return document.text


def as_lines(value: object) -> str | None:
    """A list of texts, or of steps as schema.org and others write them, one a line. Else None."""
    if isinstance(value, dict):
        fields = (value[name] for name in ("itemListElement", *WORDS) if name in value)
        return next((text for each in fields if (text := as_lines(each)) and not text.isdigit()), None)
    if isinstance(value, list | tuple):
        lines = [as_lines(part) for part in value]
        return None if None in lines else "\n".join(map(str, lines))
    return storable(value) if isinstance(value, str) else None


def _list(cell: str) -> str | None:
    """A list as JSON, Python, NumPy or R writes it."""
    try:
        return as_lines(json.loads(cell))
    except ValueError, RecursionError:
        pass
    listed = re.sub(r"""(?<=[^\\]['"])\s+(?=['"])""", ", ", cell.removeprefix("c")[1:-1])
    try:
        with warnings.catch_warnings(action="ignore"):
            return as_lines(ast.literal_eval(f"[{listed}]"))
    except ValueError, SyntaxError, TypeError, RecursionError, MemoryError:
        return None
