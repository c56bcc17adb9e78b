"""Pair each mention with its incident, and decide which mentions of an incident are one value."""

import re
from collections import Counter, defaultdict
from functools import lru_cache

import numpy as np
import pandas as pd

from implicata.schema.values.lexicon import COMPANY_ENDINGS, FAMILIES, MONTHS, NAME_TYPES, TEXT, WEEKDAYS

WORD = re.compile(r"\w+(?:'\w+)?")
SUFFIXES = frozenset(["jr", "sr", "ii", "iii", *COMPANY_ENDINGS])
ISO_DAY = re.compile(r"(\d{4})-(\d\d)-(\d\d)")
WITH_SECONDS = re.compile(r"(\d\d:\d\d):[\d.]+")
Value = tuple[str, str]  # a type and a normalised string


def pair_values(mentions: pd.DataFrame, incidents: pd.DataFrame) -> pd.DataFrame:
    """Add `incident_id`, `story` and `value_id`, and write each value of an incident in its fullest form.

    A value is a pair of a string and an incident, as in the paper: 49 in one incident is not 49 in another.
    `bearer` is the `value_id` of the mention's host, or -1.
    """
    table = mentions.merge(incidents[["doc_id", "incident_id", "story"]], on="doc_id", how="left")
    stated = list(zip(*(table[name].tolist() for name in ("incident_id", "type", "value")), strict=True))
    seen: dict[str, dict[Value, int]] = defaultdict(dict)
    for (incident, kind, value), count in Counter(stated).items():
        seen[incident][kind, value] = count
    fullest = {incident: _fullest_forms(counts) for incident, counts in seen.items()}
    unified = [fullest[incident].get((kind, value), (kind, value)) for incident, kind, value in stated]
    numbers: dict[tuple[str, str, str], int] = {}
    value_ids = [
        numbers.setdefault((incident, FAMILIES[kind], value), len(numbers))
        for (incident, _, _), (kind, value) in zip(stated, unified, strict=True)
    ]
    table = table.assign(type=[k for k, _ in unified], value=[v for _, v in unified], value_id=value_ids)
    table = table.astype({"type": "str", "value": "str", "value_id": "int64"})
    table["bearer"] = np.append(value_ids, -1).astype("int64")[table["host"].to_numpy()]
    return table.assign(
        shape=table["shape"].mask(table["shape"].isin(NAME_TYPES) & (table["type"] != TEXT), table["type"])
    )


def _fullest_forms(counts: dict[Value, int]) -> dict[Value, Value]:
    """Map each short form to the commonest longer one that it can stand for."""
    commonest_first = sorted(counts, key=lambda value: -counts[value])
    owners: dict[tuple[str, ...], Value] = {}
    for value in commonest_first:
        for short in _short_forms(*value):
            owners.setdefault(short, value)
    spellings: dict[tuple[str, ...], Value] = {}
    for value in sorted(commonest_first, key=lambda value: (value[1].isupper(), not _has_ending(value))):
        spellings.setdefault(_key(*value), value)
    fullest = {}
    for value in counts:
        longest = spellings[_key(*value)]
        for _ in range(2):  # "Voss", "Ann Voss", "Ann Marie Voss"
            owner = owners.get(_key(*longest))
            # A town is no short form of the company that is named after it.
            if owner and not (longest[0] == "place" and owner[0] == "organisation"):
                longest = spellings[_key(*owner)]
        fullest[value] = longest
    return fullest


def _has_ending(value: Value) -> bool:
    return value[0] in NAME_TYPES and value[1].rpartition(" ")[2].casefold().rstrip(".") in COMPANY_ENDINGS


@lru_cache(maxsize=1 << 16)
def _key(kind: str, value: str) -> tuple[str, ...]:
    if kind == TEXT:
        return kind, *WORD.findall(value.casefold().removesuffix("s"))
    if kind not in NAME_TYPES:
        return kind, value.replace("-", "").casefold() if kind == "code" else value
    words = WORD.findall(value.casefold())
    return "name", *(words[:1] + [word for word in words[1:] if word not in SUFFIXES])


@lru_cache(maxsize=1 << 16)
def _short_forms(kind: str, value: str) -> list[tuple[str, ...]]:
    if kind == "date" and (day := ISO_DAY.fullmatch(value)):
        weekday = pd.Timestamp(value).weekday()
        return [
            (kind, f"{MONTHS[int(day[2]) - 1].capitalize()} {int(day[3])}"),
            (kind, WEEKDAYS[weekday].capitalize()),
        ]
    if kind == "time" and (minute := WITH_SECONDS.fullmatch(value)):
        return [(kind, minute[1])]
    words = _key(kind, value)[1:]
    if kind == TEXT:  # "bomb" for "car bomb"
        return [(kind, *words[at:]) for at in range(1, len(words))]
    if kind not in NAME_TYPES or len(words) < 2:
        return []
    shorts: list[tuple[str, ...]] = []
    if kind == "person":
        shorts = [words[-1:], words[:1]] + ([words[-2:], (words[0], words[-1])] if len(words) > 2 else [])
    elif kind == "organisation":
        initials = "".join(word[0] for word in WORD.findall(value) if word[0].isupper()).casefold()
        shorts = [words[:1], (initials,)] + ([words[:-1]] if len(words) > 2 else [])
    return [("name", *short) for short in shorts]
