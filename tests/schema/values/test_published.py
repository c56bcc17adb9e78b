"""Publication dates, under the headers and in the forms that tables have them."""

from datetime import date

import pandas as pd
import pytest

import implicata
from implicata.schema.overview import describe_input
from implicata.schema.values.published import input_dates

DAY = date(2021, 1, 5).toordinal()
HEADERS = [
    "Publication Date",
    "Date Published",
    "publishedAt",
    "PUB_DATE",
    "webPublicationDate",
    "Date",
    "posted_on",
]
CELLS = [
    *(
        "2021-01-05T08:00:00Z",
        "2021-01-05 00:00:00",
        "Tue, 05 Jan 2021 08:00:00 GMT",
        "January 5, 2021 3:00 PM",
    ),
    *("Tue Jan 05 08:00:00 +0000 2021", "1/5/2021 8:00", "05-Jan-21", "2021/1/5", "20210105"),
    *("44201", "44201.75", "1609833600", "1609833600000"),
]


def dates(named="", **columns):
    return input_dates(pd.DataFrame(columns, dtype="str"), named)


@pytest.mark.parametrize("header", HEADERS)
def test_every_form_is_read_under_every_header(header):
    found = dates(**{header: [*CELLS, "", "unknown"]})
    assert (found.publication, found.published.tolist()) == ([header], [DAY] * len(CELLS) + [0, 0])


@pytest.mark.parametrize(
    "columns",
    [
        {"Date of birth": ["2021-01-05"]},
        {"publisher": ["Valley Post"]},
        {"published": ["2021"]},
        {"zip": ["44201"]},
    ],
)
def test_what_is_no_publication_date(columns):
    assert not dates(**columns).published.any()


def test_a_number_is_a_date_only_under_a_dates_header_or_when_it_is_named():
    assert not dates(zip=["44201"]).columns
    assert dates("when", when=["44201"]).published.tolist() == [DAY]


def test_the_likeliest_column_with_dates_is_taken():
    found = dates(published=["true"], date=["2020-02-02"], publishedAt=["2021-01-05"])
    assert (found.publication, found.published.tolist()) == (["publishedAt"], [DAY])


def test_files_may_name_the_column_differently():
    assert dates(date=["2021-01-05", ""], published=["", "2021-01-05"]).published.tolist() == [DAY, DAY]


def test_the_column_is_named_to_the_reader():
    reports = pd.DataFrame({"text": ["A barge sank on Friday."], "Date Published": [44201]})
    analysis = implicata.discover_schema(reports)
    assert "2021-01-01" in set(analysis.mentions["value"])
    assert "'Date Published'" in describe_input(analysis)
    assert "No column of publication dates" in describe_input(implicata.discover_schema(reports[["text"]]))
