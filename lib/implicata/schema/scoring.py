"""Score a filled database against gold records, and a grouping against true incidents."""

import re
import unicodedata
import zlib
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import pandas as pd

SCORE_COLUMNS = ["column", "attribute", "right", "predicted", "gold", "precision", "recall", "f1"]
SPARE_WORDS = 3  # "Boeing 747 cargo plane" still answers "747"
_SMALL_NUMBERS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen twenty"
)
DIGITS = {word: str(number) for number, word in enumerate(_SMALL_NUMBERS.split())}
# The comma of "1,000", the tail of "12.0" and the hyphen of "dc-9" change no answer.
SILENT = re.compile(r"(?<=\d),(?=\d{3})|(?<=\d)\.0\b|(?<=[a-z])-(?=\d)")
DASHED_NUMBER = re.compile(r"\d{3}-\d")  # "737-800" is two numerals and one value


class Truth(NamedTuple):
    """One gold cell. `stated` says whether any report holds an answer."""

    incident: str
    answers: str
    stated: bool


@lru_cache(maxsize=1 << 16)
def _words(text: str) -> tuple[str, ...]:
    letters = unicodedata.normalize("NFKD", text.casefold())
    plain = SILENT.sub("", "".join(c for c in letters if not unicodedata.combining(c)))
    return tuple(DIGITS.get(word, word) for word in re.findall(r"\w+", plain))


def is_right(value: str, answers: str) -> bool:
    """Say whether a cell holds one of the answers (joined by "|"), with few words to spare."""
    found = _words(value)
    several_numbers = sum(map(str.isdigit, found)) > (2 if DASHED_NUMBER.search(value) else 1)
    for answer in answers.split("|"):
        wanted = _words(answer)
        spare = len(found) - len(wanted)
        if not wanted or spare > SPARE_WORDS:
            continue
        if several_numbers and len(wanted) == 1 and wanted[0].isdigit():
            continue  # a list of guesses is no answer
        if any(found[at : at + len(wanted)] == wanted for at in range(spare + 1)):
            return True
    return False


def rates(right: int, predicted: int, gold: int) -> dict[str, float]:
    """Precision, recall and F1 from the three counts; 0 where there is nothing to divide by."""
    return {
        "precision": right / predicted if predicted else 0.0,
        "recall": right / gold if gold else 0.0,
        "f1": 2 * right / (predicted + gold) if right else 0.0,
    }


def _tally(truths: Iterable[Truth], best: dict[str, tuple[str, str]]) -> tuple[int, int, int]:
    right = predicted = gold = 0
    for incident, answers, stated in truths:
        gold += stated
        if incident in best:
            hit = any(is_right(form, answers) for form in best[incident])
            right += hit and stated
            predicted += stated or not hit  # a lucky hit on what no report states counts neither way
    return right, predicted, gold


def _halves(gold: pd.DataFrame) -> list[dict[str, list[Truth]]]:
    halves: list[dict[str, list[Truth]]] = [defaultdict(list), defaultdict(list)]
    for incident, column, answers, stated in zip(
        *(gold[name].tolist() for name in ("incident_id", "column", "answers", "stated")), strict=True
    ):
        truth = Truth(incident, answers, bool(int(stated)))
        halves[zlib.crc32(incident.encode()) % 2][column].append(truth)
    return halves


def _best_forms(cells: pd.DataFrame) -> dict[str, dict[str, tuple[str, str]]]:
    first = cells[cells["rank"] == 1]
    best: dict[str, dict[str, tuple[str, str]]] = defaultdict(dict)
    columns = (first[name].fillna("").tolist() for name in ("attribute", "incident_id", "value", "text"))
    for attribute, incident, value, text in zip(*columns, strict=True):
        best[attribute][incident] = str(value), text
    return best


def score_records(cells: pd.DataFrame, gold: pd.DataFrame) -> pd.DataFrame:
    """Score each gold column: one row a column, with the attribute that stands for it ("" if none).

    Learned attributes have no given names, so they are paired with gold columns one to one, best F1
    first. The pairing sees one half of the incidents and the scores come from the other, so
    there are no rows if a half is empty.
    """
    best = _best_forms(cells)
    pairing_half, scoring_half = _halves(gold)
    offers = [
        (round(rates(*_tally(truths, forms))["f1"], 3), column, attribute)
        for column, truths in pairing_half.items()
        for attribute, forms in best.items()
    ]
    paired: dict[str, str] = {}
    for f1, column, attribute in sorted(offers, reverse=True):
        if f1 > 0 and column not in paired and attribute not in paired.values():
            paired[column] = attribute
    rows = []
    for column, truths in scoring_half.items() if pairing_half else ():
        counts = _tally(truths, best[paired[column]] if column in paired else {})
        rows.append((column, paired.get(column, ""), *counts, *rates(*counts).values()))
    return pd.DataFrame(rows, columns=SCORE_COLUMNS)


def overall(scores: pd.DataFrame) -> dict[str, float]:
    """Precision, recall and F1 over all the cells of `score_records`."""
    return rates(*(int(scores[name].sum()) for name in ("right", "predicted", "gold")))


def judged_cells(
    cells: pd.DataFrame, gold: pd.DataFrame, scores: pd.DataFrame, *, half: int = 1
) -> pd.DataFrame:
    """The best answers that `scores` counted, each with its confidence and whether it is `right`."""
    best = _best_forms(cells)
    truths = _halves(gold)[half]
    rows = [
        (truth.incident, attribute, hit)
        for column, attribute in zip(scores["column"], scores["attribute"], strict=True)
        for truth in truths[column]
        if (forms := best[attribute].get(truth.incident))
        for hit in [any(is_right(form, truth.answers) for form in forms)]
        if truth.stated or not hit
    ]
    verdicts = pd.DataFrame(rows, columns=["incident_id", "attribute", "right"])
    return verdicts.merge(cells.loc[cells["rank"] == 1, ["incident_id", "attribute", "value", "confidence"]])


def score_grouping(true: pd.Series, found: pd.Series, *, among: pd.Series | None = None) -> dict[str, float]:
    """B-cubed precision, recall and F1 of two labellings, averaged over all reports or those `among`."""
    labels = pd.DataFrame({"true": true, "found": found})
    both, in_found, in_true = (
        labels.groupby(by)["true"].transform("size") for by in (["true", "found"], "found", "true")
    )
    chosen = slice(None) if among is None else among
    precision, recall = float((both / in_found)[chosen].mean()), float((both / in_true)[chosen].mean())
    return {"precision": precision, "recall": recall, "f1": 2 * precision * recall / (precision + recall)}
