import re

import pandas as pd
import pytest

from implicata.schema.plots import plot_over_time
from implicata.schema.values.lexicon import DIMENSIONS
from implicata.schema.values.magnitudes import SIZES
from implicata.workbench.glance import glance


@pytest.mark.parametrize(
    ("values", "kind", "shown"),
    [
        (["b", "a", "b"], "place", "b 2 a 1"),
        (["10", "9", "9"], "count", "9 2 10 1"),
        ([*map(str, range(8)), "10"], "count", "0 to 1 2 2 to 3 2 4 to 5 2 6 to 7 2 8 to 9 0 10 to 11 1"),
        ([*"0123456", "1000"], "count", "0 1 1 to 9 6 10 to 99 0 100 to 999 0 1,000 to 9,999 1"),
        (["2 km", "1 km", "500 m", "far"], "measure", "0.5 1 1 1 2 1 in km; 1 in other forms"),
        (["5 USD", "5 USD", "5 EUR"], "money", "5 2 in USD; 1 in other forms"),
        (["2019-03-02", "2017", "Friday"], "date", "2017 1 2019 1 1 in other forms"),
        (["2019-03-02", "2019-11"], "date", "2019-03 1 2019-11 1"),
        ([], "count", ""),
    ],
)
def test_a_column_at_a_glance(values, kind, shown):
    assert " ".join(re.sub("<[^>]*>", " ", glance(pd.Series(values, dtype="str"), kind)).split()) == shown


def test_every_unit_that_has_a_fellow_can_be_converted():
    assert set(DIMENSIONS) - set(SIZES) == {"rpm", "degrees", "ppm"} and set(SIZES) <= set(DIMENSIONS)


@pytest.mark.parametrize(
    ("days", "unit", "heights"),
    [
        ([20190301, 20190303, 20190303], "day", [1, 0, 2]),
        ([20190100, 20190300, 20190303], "month", [1, 0, 2]),
        ([20170000, 20190303], "year", [1, 0, 1]),
        ([14920000, *[20190301] * 40], "day", [40]),
    ],
)
def test_incidents_over_time(days, unit, heights):
    axes = plot_over_time(pd.Series(days, name="date"), 50).axes[0]
    assert [bar.get_height() for bar in axes.patches] == heights
    assert axes.get_xlabel() == f"{unit}, by date: {sum(heights)} of the 50 incidents"
