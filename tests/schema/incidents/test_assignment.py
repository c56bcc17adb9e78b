"""Grouping reports into incidents, and copies into stories."""

import random

import numpy as np
import pandas as pd
import pytest

import implicata
from implicata.base.errors import InputError
from implicata.schema.incidents import likeness
from implicata.schema.incidents.assignment import group_reports, matched_labels
from implicata.schema.incidents.grouping import WEIGHTS
from implicata.schema.incidents.terms import read_traces, trace_table
from implicata.schema.scoring import score_grouping
from implicata.schema.values.mentions import find_mentions
from implicata.schema.values.published import input_dates
from implicata.schema.values.syntax import Syntax
from implicata.text.tokens import empty_tokens

STORY = (
    "A grain barge sank near Tollgate Lock on Tuesday after it struck a bridge pier in fog. "
    "Its skipper, Ines Carrow, was pulled from the water by a passing ferry. "
    "The river will stay closed while 300 tons are lifted."
)


def grouped(method="auto", pattern="", **columns):
    documents = pd.DataFrame({"doc_id": ["p", "q", "r", "s"], "text": "No. 5", **columns})
    table = trace_table(list("pqrs"), empty_tokens(), find_mentions(documents, Syntax(empty_tokens()))[0])
    return group_reports(
        documents, lambda: read_traces(table), input_dates(documents), method=method, pattern=pattern
    )


def found(texts, **columns):
    ids = [f"{at:03}" for at in range(len(texts))]
    return implicata.discover_schema(pd.DataFrame({"doc_id": ids, "text": texts, **columns})).incidents


def test_reports_with_a_blank_id_stay_apart_and_never_fall_into_a_namesake():
    incidents = grouped(incident_id=["q", "", "q", " "])
    assert incidents["incident_id"].tolist() == ["q", "q (alone)", "q", "s"]
    assert incidents["grouped_by"].tolist() == ["column", "none", "column", "none"]


def test_subfolders_group_unless_there_is_only_one():
    assert grouped(folder=["x", "x", "y/z", ""])["incident_id"].tolist() == ["x", "x", "y/z", "s"]
    assert set(grouped(folder="all")["grouped_by"]) == {"similarity"}


def test_a_pattern_overrules_ids():
    assert set(grouped(pattern=r"No\. (\d+)", incident_id=list("abcd"))["incident_id"]) == {"5"}


def test_a_pattern_takes_the_commonest_match_in_any_case():
    texts = ["Like Route 9, Route 12 flooded. Route\n12 is shut.", "ROUTE 12", "no number"]
    assert matched_labels(texts, r"(?i)route\s\d+") == ["Route 12", "Route 12", ""]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"pattern": "("}, "not a regular expression"),
        ({"pattern": "Voyage"}, "matches no report"),
        ({"method": "column"}, "incident_column"),
        ({"method": "pattern"}, "incident_pattern"),
    ],
)
def test_a_method_with_nothing_to_go_by_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        grouped(**options)


def test_copies_share_a_story_within_an_incident_only():
    rewritten = "Ines Carrow survived when her barge hit a pier by Tollgate Lock, officials said on Tuesday."
    texts = [STORY, f"Barge sinks\n\n{STORY} Subscribe today.", rewritten, STORY]
    assert found(texts, incident_id=["x", "x", "x", "y"])["story"].tolist() == ["000", "000", "002", "003"]


def test_a_handful_of_reports_is_grouped():
    texts = [
        STORY,
        "Ines Carrow, the skipper of the grain barge that sank at Tollgate Lock on Tuesday, blamed the fog.",
        "A fuel tanker ran aground off Skerry Point on Friday. Its master, Paul Denholm, was not hurt.",
        "Tugs freed the tanker aground off Skerry Point since Friday, said Paul Denholm, its master.",
        "A ferry hit the quay at Westhaven on Sunday in fog, and four passengers were hurt.",
    ]
    assert found(texts)["incident_id"].tolist() == ["000", "000", "002", "002", "004"]


@pytest.mark.parametrize("reports", [2, 10, 80])
def test_formal_look_alikes_stay_apart(reports):
    pick = random.Random(reports).choice
    towns, firms = (
        "Leeds York Bath Hull Derby Luton".split(),
        "Acme Norland Veritas Halden Brightwell".split(),
    )
    texts = [
        f"Notice of spill, case SP-{4100 + 7 * at}. "
        f"On {pick(['May', 'July', 'April'])} {pick(range(1, 29))}, 2020, "
        f"{pick(firms)} Chemicals reported a release of {pick(range(20, 900))} gallons at its depot in "
        f"{pick(towns)}. The agency has opened an inquiry under Section 12 of the Water Act. "
        "Questions go to Dana Whitlock."
        for at in range(reports)
    ]
    assert found(texts)["incident_id"].nunique() == reports


def test_two_notices_that_are_mostly_boilerplate_stay_apart():
    legal = (
        "This notice is issued under Section 12 of the Water Act of 1991. The Environment Agency in London "
        "may publish it. You may appeal to the Planning Inspectorate within 28 days."
    )
    facts = [("Acme", 40, "Leeds", "May 3"), ("Halden", 715, "Hull", "July 9")]
    texts = [
        "Enforcement notice\n\n{} Ltd spilled {} litres in {} on {}, 2020. ".format(*f) + legal for f in facts
    ]
    assert found(texts)["incident_id"].nunique() == 2


def test_one_line_reports_from_one_town_stay_apart():
    towns = "Leeds York Bath Hull Derby".split()
    texts = [f"A fire in {towns[at % 5]} killed {2 + at} people and injured {90 - at}." for at in range(40)]
    assert found(texts)["incident_id"].nunique() == 40


def test_a_story_with_an_updated_figure_joins_its_first_version():
    assert found([STORY, STORY.replace("300", "450")])["incident_id"].nunique() == 1


def test_reprints_under_other_headlines_are_one_incident():
    texts = [f"{headline}\n\n{STORY}" for headline in ("Skipper saved", "Fog blamed - Valley Post", "Chaos")]
    assert found(texts)[["incident_id", "story"]].nunique().tolist() == [1, 1]


def test_the_sample_is_regrouped_without_its_ids_and_without_comparing_all_pairs():
    analysis = implicata.discover_schema(grouping="similarity")
    documents = analysis.documents
    assert score_grouping(documents["incident_id"], analysis.incidents["incident_id"])["f1"] > 0.95
    terms = read_traces(trace_table(documents["doc_id"].tolist(), analysis.tokens, analysis.mentions)).terms
    pairs = likeness.likely_pairs(terms, np.arange(len(documents)))
    assert len(pairs) <= (likeness.NEIGHBOURS + 1) * len(documents)
    assert set(pairs) - {"a", "b", "look_alike"} == set(WEIGHTS)


def test_a_story_that_is_printed_many_times_is_one_incident():
    other = "A fuel tanker ran aground off Skerry Point on Friday. Its master, Paul Denholm, was not hurt."
    incidents = found(
        [f"{headline}\n\n{STORY}" for headline in ("Barge sinks", "River closed")] * 75 + [other]
    )
    assert incidents["incident_id"].value_counts().tolist() == [150, 1]
    assert incidents["story"].nunique() == 2
