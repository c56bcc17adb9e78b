"""Tables with one step a row, joined into one document for each procedure."""

import re
from collections import defaultdict
from statistics import median
from unicodedata import normalize

from implicata.text.blocks import ITEM
from implicata.text.readers.header import key
from implicata.text.readers.passages import Passage, as_item, set_out
from implicata.text.readers.reading import Document

KINDS = "procedure|recipe|protocol|guide|runbook|playbook|sop|workflow|checklist|testcase|dish|howto"
SUFFIX = "(?:id|name|title|no|number)?"
PROCEDURE = re.compile(f"(?:{KINDS}){SUFFIX}")
GROUP = re.compile(f"(?:task|job|process|method|manual|document|doc|){SUFFIX}")  # these need step numbers
STEP = re.compile(r"(?:step|seq|sequence|order|position|)(?:no|nr|num|number|id|index|order)?")
NUMBER = re.compile(r"(?:step\s*)?(\d{1,6}(?:\.\d{1,3})*?)(?:\.0|[.):])?", re.IGNORECASE)
DISTINCT_STEPS = 0.8
LONGEST_STEP = 40  # words in a usual row, where little else says that rows are steps


def joined(rows: list[Document], *, doc_id: str, is_chosen: bool, stem: str) -> list[Document]:
    """One document for each procedure if the rows are steps, and else the rows.

    `doc_id` is the column of ids, if there is one, and `is_chosen` says that the user named it.
    """
    columns = {name: [normalize("NFKC", row.given[name]).strip() for row in rows] for name in rows[0].given}
    counter, numbers = _step_numbers(columns, doc_id)
    is_short = median(len(row.text.split()) for row in rows) <= LONGEST_STEP
    is_step = key(counter).startswith(("step", "seq"))  # "order" and "no" count other things too
    is_counted = is_step or (_repeats(numbers) and is_short)
    if doc_id and _repeats(columns[doc_id]):
        names = columns[doc_id] if is_counted or is_chosen else []
    elif doc_id and (is_chosen or key(doc_id) != "id"):
        names = []
    else:
        kinds = [PROCEDURE] * (is_counted or (is_short and not doc_id)) + [GROUP] * is_counted
        named = [name for kind in kinds for name in columns if kind.fullmatch(key(name))]
        named += [name for name in columns if name not in (counter, doc_id) and _repeats(numbers)]
        found = (_filled(columns[name]) for name in named if name not in (counter, doc_id))
        names = next((each for each in found if _numbers_fit(each, numbers)), [])
        names = names or [stem] * len(rows) * (is_step and is_short and not _repeats(numbers))
    procedures = defaultdict(list)
    for name, number, row in zip(names, numbers or [""] * len(rows), rows, strict=False):
        procedures[key(name) or name].append((name or stem, number, row))
    return list(map(_procedure, procedures.values())) or rows


def _step_numbers(columns: dict[str, list[str]], doc_id: str) -> tuple[str, list[str]]:
    counters = [name for name in columns if STEP.fullmatch(key(name)) and name != doc_id]
    for name in sorted(counters, key=lambda name: "step" not in key(name)):
        found = list(map(NUMBER.fullmatch, columns[name]))
        if 2 * sum(map(bool, found)) > len(found) > 1:
            return name, [match[1] if match else "" for match in found]
    return "", []


def _repeats(cells: list[str]) -> bool:
    return len(set(cells) - {""}) < sum(map(bool, cells))


def _filled(names: list[str]) -> list[str]:
    """A spreadsheet often names a procedure only in its first row."""
    filled = names[:1]
    for name in names[1:]:
        filled.append(name or filled[-1])
    return filled


def _numbers_fit(names: list[str], numbers: list[str]) -> bool:
    """Whether these could be the procedures: within one, few steps share a number."""
    if not (names[0] and _repeats([key(name) or name for name in names])):
        return False
    steps = [f"{key(name)} {number}" for name, number in zip(names, numbers, strict=False) if number]
    return len(set(steps)) >= DISTINCT_STEPS * len(steps)


def _procedure(steps: list[tuple[str, str, Document]]) -> Document:
    name, _, first = steps[0]
    numbers = [number for _, number, _ in steps]
    if all(numbers) and not _repeats(numbers):  # the table may be sorted by another column
        steps = sorted(steps, key=lambda step: [int(part) for part in step[1].split(".")])
    passages = []
    for position, (_, number, row) in enumerate((step for step in steps if step[2].text.strip()), 1):
        number = number if any(numbers) else str(position)
        passage = Passage(row.text.strip(), ITEM, number.count(".") + 1, places=row.origins[:1], joint="\n")
        passages.append(as_item(passage, f"{number}. " if 0 < len(number.split(".")[0]) < 4 else "- ", 1))
    document = set_out(passages, left_out=[what for *_, row in steps for what in row.left_out])
    document.doc_id, document.place = name, first.place
    for name, value in first.columns.items():  # what is the same in each row belongs to the procedure
        if all(row.columns[name] in (value, "") for *_, row in steps):
            document.columns[name] = value
    return document
