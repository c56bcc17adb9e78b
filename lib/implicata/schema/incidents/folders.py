"""Tell a subfolder that holds one incident from one that holds a year, an outlet or a topic."""

import re

import numpy as np
import pandas as pd
from scipy import sparse

from implicata.schema.incidents.terms import Terms
from implicata.schema.values.dates import MONTH_NUMBERS

_PERIOD = rf"(?:(?:19|20)\d\ds?|q[1-4]|{'|'.join(MONTH_NUMBERS)})"
# "2019", "news/2019-03" or "2019/March". One that is named by a day may well be an incident.
PERIOD = re.compile(
    rf"(?:.*/)?(?:{_PERIOD}(?:[-_ /]?(?:{_PERIOD}|\d\d?))?|(?:reports?|news|year|fy)[-_ ]?{_PERIOD})",
    re.IGNORECASE,
)
# Of the mean cosine of two reports' values. It is near 0.25 for one incident, and under 0.05 for many.
USUAL, ENOUGH, NOISE = 0.25, 0.12, 0.1
TRUST = 3  # the pairs of reports that an expectation counts for


def incident_folders(folders: list[str], valued: Terms) -> set[str]:
    """The folders whose reports share more of their names, dates and figures than other reports do."""
    folder, names = pd.factorize(pd.Series(folders, dtype="str"))
    report, word = np.divmod(np.unique(valued.report.astype(np.int64) << 32 | valued.term), 1 << 32)
    weight = np.log((len(folders) + 1) / np.bincount(word))[word]
    weight /= np.sqrt(np.bincount(report, weight**2))[report]
    # The square of a sum of unit vectors adds up the cosines of all their pairs.
    sums = sparse.csr_array((weight, (folder[report], word)), shape=(len(names), word.max(initial=0) + 1))
    sizes, squares = np.bincount(folder[np.unique(report)], minlength=len(names)), sums.power(2).sum(axis=1)
    across = ((sums.sum(axis=0) ** 2).sum() - squares.sum()) / max(sizes.sum() ** 2 - (sizes**2).sum(), 1)
    pairs = sizes * (sizes - 1) / 2
    likeness = (squares - sizes) / np.maximum(2 * pairs, 1) - across
    # Two short reports on one incident may share nothing, so a small folder goes by the others.
    is_period, is_named = np.array([bool(PERIOD.fullmatch(name)) for name in names]), np.asarray(names != "")
    votes = np.where(is_named & ~is_period & (sizes > 1), np.minimum(pairs, sizes), 0)
    expected = (votes @ likeness + TRUST * USUAL) / (votes.sum() + TRUST)
    estimate = (pairs * likeness + TRUST * expected) / (pairs + TRUST)
    likely = estimate + NOISE / np.sqrt(np.maximum(pairs, 1)) >= ENOUGH
    return set(names[is_named & np.where(is_period, likeness >= USUAL, likely)])
