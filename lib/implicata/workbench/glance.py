"""A column at a glance: its commonest values, or how its numbers or dates are spread."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np
import pandas as pd
from markupsafe import Markup

from implicata.base.words import counted
from implicata.schema.values.magnitudes import magnitudes

BARS = 6
SKEWED = 20  # the largest number over the median, from which each bar spans a power of ten
BAR = Markup('<span>{}</span><span class="share"><i style="width:{:.0%}"></i></span><span>{:,}</span>')


def glance(values: pd.Series, value_type: str) -> Markup:
    """`values` has the best value of each filled cell."""
    sizes = magnitudes(values.tolist(), value_type)
    numbers = np.array([of[1] for of in map(sizes.of.get, values.tolist()) if of and not of[0]], dtype=float)
    if value_type == "date" and 2 * len(numbers) > len(values):
        years = numbers // 10_000
        spread = _histogram(years, "{:.0f}") if np.ptp(years) else _months(numbers)
    elif 2 * len(numbers) > len(values):
        _, factor, offset = sizes.units[""]
        spread = _histogram(((numbers - offset) / factor).round(9), "{:,.10g}")
    else:
        commonest = values.value_counts()
        note = counted(len(commonest), "different value") if len(commonest) > BARS - 1 else ""
        return _bars(commonest.head(BARS - 1).items(), note)
    others = len(values) - len(numbers)
    notes = [f"in {sizes.usual}"] * bool(sizes.usual) + [f"{others:,} in other forms"] * bool(others)
    return _bars(spread, "; ".join(notes))


def _histogram(numbers: np.ndarray, form: str) -> list[tuple[str, int]]:
    from matplotlib.ticker import MaxNLocator

    distinct, counts = np.unique(numbers, return_counts=True)
    if len(distinct) <= BARS:
        return list(zip(map(form.format, distinct), counts.tolist(), strict=True))
    whole = not (distinct % 1).any()
    if distinct[0] >= 0 and distinct[-1] > SKEWED * np.median(numbers):
        powers = np.floor(np.log10(distinct[distinct > 0][[0, -1]]))
        edges = 10 ** np.arange(powers[0], powers[1] + 2)
        edges = np.append([0] * int(distinct[0] == 0), edges)
    else:
        locator = MaxNLocator(BARS, steps=[1, 2, 5, 10], integer=whole)
        edges = np.asarray(locator.tick_values(distinct[0], distinct[-1] + whole))
    labels = (
        " to ".join(dict.fromkeys(map(form.format, (low, high - whole)))) for low, high in pairwise(edges)
    )
    return list(zip(labels, np.histogram(numbers, edges)[0].tolist(), strict=True))


def _months(days: np.ndarray) -> list[tuple[str, int]]:
    months, counts = np.unique(days.astype(int) // 100, return_counts=True)
    names = (f"{month // 100}-{month % 100:02}".removesuffix("-00") for month in months)
    return list(zip(names, counts.tolist(), strict=True))


def _bars(counts: Iterable[tuple[object, int]], note: str) -> Markup:
    listed = list(counts)
    most = max((count for _, count in listed), default=1)
    bars = Markup(" ").join(BAR.format(label, count / most, count) for label, count in listed)
    return Markup('<div class="bars">{}</div> <small>{}</small>').format(bars, note)
