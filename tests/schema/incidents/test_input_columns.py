"""What the input's dates, other columns and folders say of its incidents."""

import random
from datetime import date, timedelta

import pandas as pd
import pytest

import implicata
from implicata.schema.overview import describe_input

NOTE = "A storm on Tuesday brought down several large trees and power lines across the town of Hexham."
BARGE = [
    "A grain barge sank near Tollgate Lock after it struck a pier. Its skipper, Ines Carrow, was saved.",
    "Ines Carrow, the skipper of the grain barge that sank near Tollgate Lock, blamed the fog.",
]
TANKER = [
    "A fuel tanker ran aground off Skerry Point. Its master, Paul Denholm, was not hurt.",
    "Tugs freed the fuel tanker that ran aground off Skerry Point, said Paul Denholm, its master.",
]
OTHERS = [
    "A ferry hit the quay at Westhaven in fog, and four passengers were hurt.",
    "A yacht capsized in Morlan Bay on Sunday with 3 sailors aboard.",
    "A trawler from Grimsby caught fire on March 9, and Edda Lunt put it out.",
]


def count(texts, **columns):
    return (
        implicata.discover_schema(pd.DataFrame({"text": texts, **columns})).incidents["incident_id"].nunique()
    )


@pytest.mark.parametrize("text", [NOTE, "Trees were blown down in Hexham.", BARGE[0]])
@pytest.mark.parametrize(
    "columns",
    [
        {"date": ["2012-05-01", "2017-05-02"]},
        {"BEGIN_DATE": ["41030", "42857"]},
        {"county": ["Kent", "Fife"]},
        {"Event ID": ["1", "2"]},
    ],
)
def test_one_short_text_in_rows_that_differ_is_two_incidents(text, columns):
    assert count([text] * 2, **columns) == 2


@pytest.mark.parametrize(
    "columns",
    [
        {"date": ["2012-05-01", "2012-05-02"]},
        {"date": ["2012-05-01", ""]},
        {"county": ["Kent", " kent"]},
        {
            "Outlet": ["Post", "Mail"],
            "article_id": ["1", "2"],
            "from": ["https://a.test/1", "https://b.test/2"],
        },
    ],
)
def test_copies_of_a_story_still_join(columns):
    assert count([NOTE] * 2, **columns) == 1


def test_a_report_that_names_its_incident_joins_it_years_later():
    texts, published = [*BARGE, *TANKER, OTHERS[0]], ["2012-05-01", "2014-01-09", *["2012-05-01"] * 3]
    assert count(texts, published=published, desk=list("abcde")) == 3
    assert count(texts, case_number=list("12334")) == 4


@pytest.mark.parametrize("days", [1, 12])
def test_separate_storms_stay_separate(days):
    pick, towns = random.Random(0).choice, "Leeds York Bath Hull Derby Luton Ely Ripon".split()
    forms = [
        "Trees were blown down in {}.",
        "Hail fell near {}, and 200 homes lost power.",
        "Rain flooded {}.",
    ]
    texts = [pick(forms).format(pick(towns)) for _ in range(300)]
    assert count(texts, date=[str(date(2010, 1, 1) + timedelta(days * at)) for at in range(300)]) == 300


def in_folders(tmp_path, folders, **parameters):
    for folder, texts in folders.items():
        (tmp_path / folder).mkdir(parents=True)
        for at, text in enumerate(texts):
            (tmp_path / folder / f"{at}.txt").write_text(text)
    return implicata.discover_schema(tmp_path, **parameters)


@pytest.mark.parametrize("names", [("2018", "2019"), ("2019/March", "2019/April"), ("north", "south")])
def test_folders_of_several_incidents_are_none(tmp_path, names):
    analysis = in_folders(
        tmp_path, dict(zip(names, ([BARGE[0], *OTHERS[:2]], [NOTE, TANKER[0], OTHERS[2]]), strict=True))
    )
    assert analysis.incidents["incident_id"].nunique() == 6
    assert "Not taken for incidents: 2 subfolders" in describe_input(analysis)
    assert set(analysis.replace(grouping="folder").incidents["incident_id"]) == set(names)


@pytest.mark.parametrize("names", [("barge", "tanker"), ("2018", "2019")])
def test_folders_of_one_incident_are_taken_whatever_their_names(tmp_path, names):
    incidents = in_folders(tmp_path, dict(zip(names, (BARGE, TANKER), strict=True))).incidents
    assert set(incidents["incident_id"]) == set(names)


def test_a_folder_of_leftovers_among_incidents_is_grouped_by_similarity(tmp_path):
    leftovers = [*OTHERS, NOTE, "A dredger owned by Halden Marine lost 40 tons of sand."]
    incidents = in_folders(tmp_path, {"barge": BARGE, "other": leftovers, "tanker": TANKER}).incidents
    assert incidents["grouped_by"].tolist() == ["folder"] * 2 + ["similarity"] * 5 + ["folder"] * 2
    assert incidents["incident_id"].nunique() == 7
