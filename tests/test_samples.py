"""The sample corpora are what data/README.md says they are, and their gold files fit their texts."""

import csv
import json
import re
from collections import Counter, defaultdict
from datetime import date
from pathlib import Path
from statistics import mean

import pytest

DATA = Path(__file__).resolve().parents[1] / "data"
NUMBER_WORDS = re.findall(
    r"\w+",
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty",
)


def read_rows(name):
    with (DATA / name).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def span(row, prefix=""):
    return row["doc_id"], int(row[prefix + "start"]), int(row[prefix + "end"])


def count_sentences(text):
    """Count closing marks; step numbers are not sentences, and headings and list items have no mark."""
    return len(re.findall(r"[.!?](?=\s|$)", re.sub(r"(?m)^\d+\. ", "", text)))


def normalise(text):
    """Lower-case words between spaces, with small numbers as digits."""
    words = re.findall(r"\w+(?:-\w+)*", text.lower().replace("-year-old", ""))
    return " " + " ".join(str(NUMBER_WORDS.index(w)) if w in NUMBER_WORDS else w for w in words) + " "


@pytest.fixture(scope="module")
def texts():
    return {path.stem: path.read_bytes().decode("utf-8") for path in (DATA / "instructions").glob("*.txt")}


@pytest.fixture(scope="module")
def events():
    return [span(row) for row in read_rows("instructions/gold_events.csv")]


@pytest.fixture(scope="module")
def relations():
    return read_rows("instructions/gold_relations.csv")


@pytest.fixture(scope="module")
def reports():
    with (DATA / "aircrashes" / "documents.jsonl").open(encoding="utf-8") as file:
        return [json.loads(line) for line in file]


@pytest.fixture(scope="module")
def records():
    return read_rows("aircrashes/gold_records.csv")


def test_instructions_have_the_declared_mix_and_lengths(texts):
    mix = Counter(doc_id.split("-")[0] for doc_id in texts)
    assert mix == {"recipe": 10, "washer": 3, "coffee": 3, "kitchen": 4}
    lengths = [count_sentences(text) for text in texts.values()]
    assert (min(lengths), max(lengths), round(mean(lengths))) == (5, 111, 26)


def test_every_gold_offset_slices_to_a_whole_word(texts, events, relations):
    words = {(doc_id, *word.span()) for doc_id, text in texts.items() for word in re.finditer(r"\w+", text)}
    ends = {span(row, prefix) for row in relations for prefix in ("cause_", "effect_")}
    assert (set(events) | ends) - words == set()


def test_event_ends_are_gold_events_and_state_ends_are_not(texts, events, relations):
    for row in relations:
        for end, kind in zip(("cause", "effect"), row["kind"].split("-"), strict=True):
            doc_id, start, stop = span(row, end + "_")
            word = texts[doc_id][start:stop].lower()
            assert ((doc_id, start, stop) in events) == (kind == "event"), row
            if kind == "event":
                assert word.startswith(row[end].removesuffix("e")), row
            else:
                assert word == row[end], row


def test_every_text_has_relations_of_all_three_kinds(texts, relations):
    kinds = ("event-event", "event-state", "state-event")
    assert {(row["doc_id"], row["kind"]) for row in relations} == {(d, k) for d in texts for k in kinds}


def test_no_label_is_repeated_or_links_a_word_to_itself(events, relations):
    links = [(span(row, "cause_"), span(row, "effect_")) for row in relations]
    assert len(set(events)) == len(events)
    assert len(set(links)) == len(links)
    assert all(cause != effect for cause, effect in links)


def test_reports_have_the_declared_size_and_columns(reports):
    sizes = Counter(report["incident_id"] for report in reports)
    assert len({report["doc_id"] for report in reports}) == len(reports) == 317
    assert (len(sizes), min(sizes.values()), max(sizes.values())) == (100, 1, 6)
    for report in reports:
        assert set(report) == {"doc_id", "incident_id", "text", "outlet", "date"}
        assert date.fromisoformat(report["date"]).isoformat() == report["date"]


def test_every_crash_has_one_full_record_and_its_own_flight_number(reports, records):
    incidents = {report["incident_id"] for report in reports}
    columns = {row["column"] for row in records}
    cells = sorted((row["incident_id"], row["column"]) for row in records)
    assert cells == sorted((incident, column) for incident in incidents for column in columns)
    assert len({row["answers"] for row in records if row["column"] == "flight_number"}) == len(incidents)


def test_stated_is_true_to_the_reports(reports, records):
    told = defaultdict(str)
    for report in reports:
        told[report["incident_id"]] += normalise(report["text"])
    for row in records:
        found = any(normalise(answer) in told[row["incident_id"]] for answer in row["answers"].split("|"))
        if row["stated"] == "1":
            assert found, row
        elif row["column"] not in {"killed", "injured", "occupants"}:  # a count may equal another count
            assert not found, row
