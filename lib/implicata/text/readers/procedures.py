"""Tables with one step a row, joined into one document for each procedure."""

import re
from collections import defaultdict
from statistics import median

from implicata.text.blocks import ITEM
from implicata.text.readers.header import key
from implicata.text.readers.passages import Passage, as_item, set_out
from implicata.text.readers.reading import Document

KINDS = (
    "procedure|recipe|protocol|guide|runbook|playbook|sop|manual|method|process|workflow|checklist|task|job"
)
PROCEDURE = re.compile(
    rf"(?:{KINDS}|testcase|dish|howto|workinstruction|document|doc)(?:id|name|title|no|number)?"
)
TITLE = re.compile(r"title|name")
STEP = re.compile(r"(?:step|seq|sequence|order|position)(?:no|nr|num|number|id|index|order)?")
NUMBER = re.compile(r"(?:step\s*)?(\d{1,6}(?:\.\d{1,3})*)[.):]?", re.IGNORECASE)
LONGEST_STEP = 40  # words in a usual row, where only a column's name says that rows are steps


def joined(rows: list[Document], *, doc_id: str, stem: str) -> list[Document]:
    """One document for each procedure if the rows are steps, and else the rows."""
    others = {name: [row.given[name] for row in rows] for name in rows[0].given}
    numbers = _step_numbers(others)
    names = _procedure_names(others, doc_id, is_numbered=bool(numbers))
    if not numbers and (not names or median(len(row.text.split()) for row in rows) > LONGEST_STEP):
        return rows
    if not names and (doc_id or len(set(numbers)) < len(numbers)):
        return rows
    procedures = defaultdict(list)
    for at, row in enumerate(rows):
        if row.text.strip():
            procedures[names[at] if names else stem].append((numbers[at] if numbers else "", row))
    return [_procedure(name or stem, steps) for name, steps in procedures.items()]


def _step_numbers(columns: dict[str, list[str]]) -> list[str]:
    for name, cells in columns.items():
        found = [NUMBER.fullmatch(cell.strip()) for cell in cells]
        if (STEP.fullmatch(key(name)) or name == "#") and 2 * sum(map(bool, found)) > len(cells) > 1:
            return [match[1] if match else "" for match in found]
    return []


def _procedure_names(columns: dict[str, list[str]], doc_id: str, *, is_numbered: bool) -> list[str]:
    """The procedure of each row. A spreadsheet often names it only in its first row."""
    candidates = [doc_id] * bool(doc_id) + [name for name in columns if PROCEDURE.fullmatch(key(name))]
    if is_numbered:
        candidates += [name for name in columns if TITLE.fullmatch(key(name))]
        candidates += [name for name in list(columns)[:1] if not STEP.fullmatch(key(name))]
    for column in candidates:
        names = [cell.strip() for cell in columns[column]]
        for at in range(1, len(names) * (column != doc_id)):
            names[at] = names[at] or names[at - 1]
        if names[0] and len(set(names) - {""}) < sum(map(bool, names)):
            return names
        if column == doc_id and not (is_numbered and key(column) == "id"):  # each row is its own document
            break
    return []


def _procedure(name: str, steps: list[tuple[str, Document]]) -> Document:
    numbers = [number for number, _ in steps]
    if all(numbers) and len(set(numbers)) == len(numbers):  # the table may be sorted by another column
        steps = sorted(steps, key=lambda step: [int(part) for part in step[0].split(".")])
    passages = []
    for position, (number, row) in enumerate(steps, 1):
        number = number if any(numbers) else str(position)
        passage = Passage(row.text.strip(), ITEM, number.count(".") + 1, places=row.origins[:1], joint="\n")
        passages.append(as_item(passage, f"{number}. " if 0 < len(number.split(".")[0]) < 4 else "- ", 1))
    document, first = set_out(passages), steps[0][1]
    document.doc_id, document.place = name, first.place
    for name, value in first.columns.items():  # what is the same in each row belongs to the procedure
        if all(row.columns[name] in (value, "") for _, row in steps):
            document.columns[name] = value
    return document
