"""What a table within a document is: steps, a form, data, or only the layout of a page."""

import re
from itertools import count
from statistics import fmean
from typing import NamedTuple

from implicata.text.blocks import CELL, CODE, HEADING, ITEM, PARAGRAPH
from implicata.text.readers.header import is_label
from implicata.text.readers.passages import (
    AFTER_LABEL,
    AFTER_NUMBER,
    BESIDE,
    UNSPOKEN,
    Passage,
    opens_with_marker,
)
from implicata.text.verbs import can_command

NUMBER = re.compile(r"(?:step\s*)?\(?(\d{1,3}(?:\.\d{1,2})*|[a-z])[.):]?", re.IGNORECASE)
STEPS = re.compile(r"\b(?:steps?|actions?|instructions?|procedure|tasks?|directions?|to do)\b", re.IGNORECASE)
FORM_HEADER = re.compile(
    r"(?:field|item|label|question|attribute|) (?:values?|details?|answers?|)", re.IGNORECASE
)


class Cell(NamedTuple):
    passages: list[Passage]
    is_header: bool = False

    @property
    def text(self) -> str:
        return " ".join(" ".join(passage.text for passage in self.passages).split())


Row = dict[int, Cell]  # by column


def classify(rows: list[Row]) -> None:
    """Give each passage of a table its part in it."""
    passages = [passage for row in rows for cell in row.values() for passage in cell.passages]
    rows = [row for row in rows if len(row) > 1 and any(cell.text for cell in row.values())]  # no titles
    inner = (p for row in rows for cell in row.values() if not cell.is_header for p in cell.passages)
    has_pairs = any(sum(bool(cell.passages) for cell in row.values()) > 1 for row in rows)
    if not has_pairs or any(passage.kind in (HEADING, CELL) for passage in inner):
        return
    is_marked = all(cell.is_header for cell in rows[0].values() if cell.text)
    has_header = len(rows) > 1 and (is_marked or all(is_label(cell.text) for cell in rows[0].values()))
    headers = {column: cell.text for column, cell in rows[0].items()} if has_header else {}
    body = rows[has_header:]
    if (steps := _step_column(body, headers)) is not None:
        _as_data(rows[:has_header], {})
        _as_steps(body, headers, steps)
    elif _is_form(rows, is_marked=is_marked):
        _as_data(rows[:is_marked], {})
        _as_form(rows[is_marked:])
    elif has_header or not any(passage.text.endswith(".") for passage in passages):
        _as_data(rows[:has_header], {})
        _as_data(body, headers)


def _is_command(text: str) -> bool:
    words = text.lower().lstrip("0123456789.-) ").split()
    return len(words) > 1 and can_command(words[0])


def _step_column(body: list[Row], headers: dict[int, str]) -> int | None:
    """The column of instructions. It takes two signs: a list of parts has numbers, and "Drill bits", too."""
    columns: dict[int, list[str]] = {}
    for row in body:
        for column, cell in row.items():
            columns.setdefault(column, []).extend([cell.text] * bool(cell.text))
    columns = {column: texts for column, texts in columns.items() if texts}
    numbers = [column for column, texts in columns.items() if all(map(NUMBER.fullmatch, texts))]
    scores = {}
    for column, texts in columns.items():
        words = fmean(len(text.split()) for text in texts)
        commands, sentences = fmean(map(_is_command, texts)), fmean(text.endswith(".") for text in texts)
        is_named = bool(STEPS.search(headers.get(column, "")))
        counted = [headers.get(each, "") for each in numbers if each < column]
        signs = is_named + (commands >= 0.5) + any(map(STEPS.search, counted))
        signs += bool(signs) and (sentences > 0.5 or (bool(counted) and words > 3))
        if signs > 1 and words > 1.5 and column not in numbers:
            scores[column] = is_named + commands, words
    return max(scores, key=scores.__getitem__, default=None)


def _as_steps(body: list[Row], headers: dict[int, str], steps: int) -> None:
    numbers = count(1)
    for row in body:
        before = [cell for column, cell in row.items() if column < steps and cell.passages]
        number = next((cell for cell in before if NUMBER.fullmatch(cell.text) or not cell.text), None)
        _as_data([{column: cell for column, cell in row.items() if column != steps}], headers)
        if steps not in row or not row[steps].text:
            continue
        step = next(passage for passage in row[steps].passages if passage.text)
        for passage in row[steps].passages:
            passage.level += passage.kind == ITEM and (passage is not step or number is not None)
        for cell in [cell for cell in row.values() if cell.text][1:]:
            cell.passages[0].joint = BESIDE
        if step.kind == PARAGRAPH or number:
            step.kind, step.level = ITEM, 1
            step.marker = "" if opens_with_marker(step.text) else str(next(numbers))
        if number:
            written = NUMBER.fullmatch(number.text)
            step.marker = written[1] if written else number.passages[0].marker or step.marker
            number.passages[0].kind = UNSPOKEN
            if written and number is before[-1] and number.text[-1].isalnum():
                step.joint = AFTER_NUMBER


def _is_form(rows: list[Row], *, is_marked: bool) -> bool:
    """Whether labels and values take turns along each row."""
    top = [cell.text for cell in rows[0].values()]
    if is_marked and not FORM_HEADER.fullmatch(" ".join(top)):
        return False
    labels = [cell.text for row in rows for cell in list(row.values())[::2]]
    is_header = len(top) > 2 and all(map(is_label, top)) and not top[0].endswith(":")
    return not is_header and all(len(row) % 2 == 0 for row in rows) and all(map(is_label, labels))


def _as_form(rows: list[Row]) -> None:
    for row in rows:
        cells = list(row.values())
        for label, value in zip(cells[::2], cells[1::2], strict=True):
            _as_data([{0: label}], {})
            if not (_is_command(value.text) and value.text.endswith(".")):  # "Method | Open the valve."
                _as_data([{0: value}], {0: label.text.rstrip(": ")})
            if label.text and value.text:
                value.passages[0].joint = BESIDE if label.text.endswith((":", "?")) else AFTER_LABEL


def _as_data(rows: list[Row], headers: dict[int, str]) -> None:
    for row in rows:
        for column, cell in row.items():
            for passage in cell.passages:
                if passage.kind != CODE:
                    passage.kind, passage.level, passage.header = CELL, 0, headers.get(column, "")
