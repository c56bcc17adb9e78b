"""What the input's own columns say against two reports telling of one incident.

Reports on one incident differ in their links and outlets, and may be years apart if one follows a case up.
But then their texts name the incident. Two notes that a tree fell name nothing, so their columns decide.
"""

import re

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from implicata.schema.incidents.terms import Ints, Terms
from implicata.schema.values.published import NOT_GIVEN, Days, InputDates

SHORT = 80  # words
DAYS_APART, SHORT_DAYS_APART = 30, 2  # how long an incident is reported on without being named
COPIED = 0.9
PROSE = 5  # words a cell
HEADER_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# Words in the header of a column that tells of the report, and not of its incident.
OF_REPORT = frozenset(
    "source outlet publisher publication newspaper paper agency feed channel domain website author byline "
    "reporter writer user title headline subject summary url link file filename page section language lang "
    "words length updated modified retrieved scraped accessed".split()
)
KEYS = frozenset("id no number ref key index uuid guid date at on of".split())
ROWS = frozenset("report article doc document record row post message item unnamed column input".split())
OF_INCIDENT = frozenset("incident event case accident occurrence occurred".split())


class Differences:
    """`columns` are those of the input that can keep reports apart."""

    def __init__(self, documents: pd.DataFrame, dates: InputDates) -> None:
        self.is_short = (documents["text"].str.count(r"\S+") < SHORT).to_numpy()
        self.days = {" or ".join(dates.publication): dates.published} if dates.publication else {}
        self.labels: dict[str, Ints] = {}  # a number for each distinct cell, and -1 for a blank
        self.decisive: set[str] = set()
        for name in (name for name in documents if name not in (*NOT_GIVEN, *dates.publication)):
            words, cells = {word.lower() for word in HEADER_WORD.findall(name)}, documents[name].fillna("")
            if words & OF_REPORT or (words <= KEYS | ROWS and name not in dates.columns) or _is_text(cells):
                continue
            if words & OF_INCIDENT and words <= KEYS | OF_INCIDENT:
                self.decisive.add(name)
            if name in dates.columns:
                self.days[name] = dates.columns[name]
            elif (labels := pd.factorize(cells.str.strip().str.casefold().replace("", None))[0]).max() > 0:
                self.labels[name] = labels
        self.columns = [*self.days, *self.labels]

    def split(self, group: Ints) -> Ints:
        """Divide copies of one text where the columns differ."""
        keys = [group] + [
            np.where(self.is_short | (name in self.decisive), labels, 0)
            for name, labels in self.labels.items()
        ]
        for name, days in self.days.items():
            period = np.where(self.is_short | (name in self.decisive), 1, DAYS_APART)
            keys.append((days - pd.Series(days).groupby(group).transform("min").to_numpy()) // period)
        return pd.factorize(pd.MultiIndex.from_arrays(keys))[0]

    def apart(self, pairs: pd.DataFrame, group: Ints, naming: Terms) -> NDArray[np.bool_]:
        """Whether the columns keep each of these pairs of groups from joining."""
        if not self.columns:
            return np.zeros(len(pairs), bool)
        a, b = pairs["a"].to_numpy(), pairs["b"].to_numpy()

        def share(reports: np.ndarray, terms: np.ndarray) -> NDArray[np.bool_]:
            shape = group.max() + 1, terms.max(initial=0) + 1
            table = sparse.csr_array((np.ones(len(terms)), (group[reports], terms)), shape=shape)
            return np.asarray(table[a].multiply(table[b]).sum(axis=1) > 0)

        is_long = np.bincount(group, ~self.is_short) > 0
        short = ~(is_long[a] | is_long[b])
        is_copy, shared = short & (pairs["copied"] > COPIED).to_numpy(), share(*naming[:2])
        named, is_form = shared & ~is_copy, is_copy | (short & (pairs["contradictions"] > 0).to_numpy())
        allowed = np.select([is_form & ~shared, short], [0, SHORT_DAYS_APART], DAYS_APART)
        apart = np.zeros(len(pairs), bool)
        for name, days in self.days.items():
            gap = _gaps(days, group, a, b)
            apart |= gap > 0 if name in self.decisive else (gap > allowed) & ~named
        for name, labels in self.labels.items():
            filled = np.flatnonzero(labels >= 0)
            has = np.bincount(group, labels >= 0) > 0
            differ = has[a] & has[b] & ~share(filled, labels[filled])
            apart |= differ if name in self.decisive else differ & short & ~named
        return apart


def _is_text(cells: pd.Series) -> bool:
    """Whether a column holds links or sentences, which are each report's own."""
    filled = cells[cells != ""]
    return bool(filled.str.contains("://").mean() > 0.5 or filled.str.count(r"\S+").mean() > PROSE)


def _gaps(days: Days, group: Ints, a: Ints, b: Ints) -> NDArray[np.float64]:
    """The days between the nearest dates of two groups, or NaN if one has none."""
    known = pd.Series(days).where(days > 0).groupby(group)
    first, last = known.min().to_numpy(), known.max().to_numpy()
    return np.maximum(first[a] - last[b], first[b] - last[a])
