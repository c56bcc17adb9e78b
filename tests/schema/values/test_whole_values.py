"""In a sentence, a value is read whole or kept as its words, and two values stay two."""

import pandas as pd
import pytest

import implicata
from implicata.schema.values.counts import IMPLIED, SUM
from implicata.schema.values.lexicon import NUMERIC

CASES = {
    "It cost $60 mln.": "money 60000000 USD",
    "It cost one point two million dollars.": "money 1200000 USD",
    "It cost $2-3 million.": "money 2000000 to 3000000 USD",
    "It cost NZ$1.6 million, or 2 mln Canadian dlrs.": "money 1600000 NZD; money 2000000 CAD",
    "The fire hurt between 20 and 30 people.": "count 20 to 30",
    "The fire hurt 20-30 people.": "count 20 to 30",
    "The fire hurt between one hundred and two hundred people.": "count 100 to 200",
    "The fire hurt between 1900 and 2000 people.": "count 1900 to 2000",
    "The fire hurt five or six people.": "count 5 or 6",
    "The fire hurt 12 000 people.": "count 12000",
    "The pupils, aged 12 to 15, left.": "age 12 to 15",
    "It ran 1 1/2 miles, and then ½ mile.": "measure 1.5 mi; measure 0.5 mi",
    "It took an hour and a half to go half a mile.": "measure 1.5 hours; measure 0.5 mi",
    "It was minus 12 degrees Celsius, and later \u201312 °C.": "measure -12 °C; measure -12 °C",
    "It was -12C, or 5 below zero.": "measure -12 °C; measure -5 degrees",
    "The river rose 2 to 3 feet in a three-quarter-mile reach.": "measure 2 to 3 ft; measure 0.75 mi",
    "It held 3 x 10^6 litres, not 10⁶ litres.": "measure 3000000 l; measure 1000000 l",
    "She took 40 mg/kg at 30 metres per second.": "measure 40 mg/kg; measure 30 m/s",
    "It sank on June 4,  2011 at the pier.": "date 2011-06-04",
    "It sank on the fourth of June, 2011.": "date 2011-06-04",
    "It sank on 4 Jun 88 near the pier.": "date 1988-06-04",
    "On 4 Jun 88 rebels attacked.": "date 1988-06-04",
    "It ran Sept. 3-5, 2019.": "date 2019-09-03 to 2019-09-05",
    "It ran May-June 2019, as in 2012-13.": "date 2019-05 to 2019-06; date 2012 to 2013",
    "It sank at 10:42:15 p.m. on Friday.": "time 22:42:15; date Friday",
    "It sank at half past ten, or at 7:30 in the evening.": "time 10:30; time 19:30",
    "It sank between 8 and 8:30 p.m.": "time 20:00 to 20:30",
    # What has no normal form.
    "The fire hurt several hundred people.": "count several hundred",
    "It ran 12,5 km in 2 hours 30 minutes.": "measure 12,5 km; measure 2 hours 30 minutes",
    "Two thirds of the town burned.": "count two thirds",
    "It ran on Sept. 3, 4 and 5, 2019.": "date Sept. 3, 4 and 5, 2019",
    "It sank on February 30, 2019.": "date February 30, 2019",
    # What only looks like one value.
    "The toll rose from 47 to 49.": "count 47; count 49",
    "It raised its bid from $2 to $3 million.": "money 2000000 USD; money 3000000 USD",
    "It was postponed from May 3 to May 5, 2019.": "date 2019-05-03; date 2019-05-05",
    "Ann Voss (12 May 1920 \u2013 3 June 1995) painted.": "date 1920-05-12; date 1995-06-03",
    "She gave $5 to 10 people.": "money 5 USD; count 10",
    "At one point two men entered.": "count 1; count 2",
    "On 4 Jun 12 people left.": "date June 4; count 12",
    "On 4 May 12 houses burned.": "date May 4; count 12",
    "It burned on 4 June. 12 of them left.": "date June 4; count 12",
    "On Friday, June 4 workers left.": "date June 4",
    "On June 4, 1500 people left.": "date June 4; count 1500",
    "On June 4 - 12 people died.": "date June 4; count 12",
    "Two 737-800 jets flew over a 7-Eleven.": "count 2; code 737-800; code 7-Eleven",
    "The crew, minus two members, left on the third day.": "count 2",
    "It killed two in the morning.": "count 2",
}


@pytest.fixture(scope="module")
def analysis():
    return implicata.discover_schema(
        pd.DataFrame({"doc_id": list(CASES), "text": list(CASES)}), grouping="none"
    )


@pytest.mark.parametrize("sentence", CASES)
def test_a_sentence_gives_its_values(analysis, sentence):
    mentions = analysis.mentions[analysis.mentions["doc_id"] == sentence]
    stated = mentions[
        mentions["type"].isin([*NUMERIC, "date", "time", "code"]) & ~mentions["shape"].isin([IMPLIED, SUM])
    ]
    assert "; ".join(stated["type"] + " " + stated["value"]) == CASES[sentence]
