import pandas as pd
import pytest

from implicata.base.errors import InputError
from implicata.text.corpus import read_corpus
from implicata.text.gold import Citations, read_gold, text_hash, write_gold

TEXT = "Boil water. Pour it." + " Wait." * 300


@pytest.fixture
def gold(tmp_path):
    """Read the given labels beside the documents 007 and NA."""
    for doc_id in ("007", "NA"):
        (tmp_path / f"{doc_id}.txt").write_text(TEXT)

    def labels(name, content=None, source=""):
        if content is not None:
            (tmp_path / f"gold_{name}.csv").write_bytes(content.encode("utf-8-sig"))
        return read_gold(read_corpus(tmp_path / source), name)

    return labels


def test_no_file_is_no_gold(gold):
    assert gold("events") is None


@pytest.mark.parametrize(
    "content",
    [
        "doc_id,start,end\n007,0,4\nNA,1017,1021\n",
        "Labels;;\r\n;;\r\nDoc ID;Start;End\r\n7;0,00;4\r\n;;\r\nNA;1.017;1.021\r\n",
        'doc_id,start,end,format_version\n007.txt,0.0,4.0,1\nNA,"1,017","1,021",1\n',
    ],
)
def test_events_as_spreadsheets_save_them(gold, content):
    events = gold("events", content)
    assert events.to_dict("list") == {"doc_id": ["007", "NA"], "start": [0, 1017], "end": [4, 1021]}
    assert events["start"].dtype == "Int64"


def test_records_from_a_workbook(gold, tmp_path):
    rows = {
        "Incident ID": ["NA", "b"],
        "Column": ["killed"] * 2,
        "Answers": [49, "2|two"],
        "Stated": [True, False],
    }
    pd.DataFrame(rows).to_excel(tmp_path / "gold_records.xlsx", index=False)
    assert gold("records").to_numpy().tolist() == [["NA", "killed", "49", 1], ["b", "killed", "2|two", 0]]


def test_word_pairs_need_no_offsets_or_kind(gold):
    expected = [["007", "event-event", "boil", "pour", pd.NA, pd.NA, pd.NA, pd.NA]]
    assert gold("relations", "doc_id,cause,effect\n007,boil,pour").to_numpy().tolist() == expected
    assert gold("relations", "Cause;Effect\nboil;pour", "007.txt").to_numpy().tolist() == expected


def test_offsets_need_no_words(gold):
    relations = gold("relations", "doc_id,cause_start,cause_end,effect_start,effect_end\nNA,0,4,12,16")
    assert relations[["cause", "effect"]].to_numpy().tolist() == [["Boil", "Pour"]]


def test_labels_of_absent_documents_are_left_out_and_counted(gold):
    events = gold("events", "doc_id,start,end\n007,0,4\nother,0,4")
    assert (events["doc_id"].tolist(), events.attrs["left_out"]) == (["007"], 1)
    assert gold("events", source="NA.txt") is None


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("events", "doc_id,start,end\n007,0,9999", "start 0 and end 9999 mark nothing in '007'"),
        ("events", "doc_id,start,end\n007,4,4", "mark nothing"),
        ("events", "doc_id,start,end\n007,0,4\n007,-1,4", "in row 3, start is '-1'"),
        ("events", "doc_id,start,end\n007,0,", "row 2 has only one of start and end"),
        ("events", "doc_id,start\n007,0", "no column 'end'"),
        ("events", "doc_id,start,end\nother,0,4", "no doc_id in it, such as 'other'"),
        ("events", "doc_id,start,end\n" + "007,1,5\n" * 10, "not at the start of a word"),
        ("events", "doc_id,start,end,format_version\n007,0,4,3", "newer than 2"),
        ("relations", "doc_id,kind,cause,effect\n007,causal,boil,pour", "kind is 'causal'"),
        ("relations", "cause,effect\nboil,pour", "row 2 has no doc_id"),
        ("relations", "doc_id,from,to\n007,boil,pour", "row 2 has no cause"),
        ("records", "incident_id,column,answers,stated\na,b,c,maybe", "neither 1 nor 0"),
    ],
)
def test_faulty_labels_name_the_file_and_the_fault(gold, name, content, message):
    with pytest.raises(InputError, match=f"gold_{name}.csv.*{message}"):
        gold(name, content)


@pytest.mark.parametrize(("word", "kept"), [("boil", 1), ("boiling", 1), ("bail", 1), ("Pour", 0)])
def test_only_another_word_at_the_offsets_makes_labels_stale(gold, word, kept):
    header = "doc_id,cause,effect,cause_start,cause_end,effect_start,effect_end"
    assert len(gold("relations", f"{header}\n007,{word},Pour,0,4,12,16\nNA,,,0,4,12,16")) == 1 + kept
    assert len(gold("events", "doc_id,start,end\n7,0,4\nNA,0,4")) == 1 + kept


def test_labels_by_position_do_not_pass_to_the_row_that_takes_it(tmp_path):
    texts = ["Boil it. Peel it.", "Wash it. Fold it.", "Cook it. Cool it."]
    (tmp_path / "steps.csv").write_text("\n".join(["text", "Open it. Shut it.", *texts]))
    (tmp_path / "gold_events.csv").write_text(
        f"doc_id,start,end,text_hash\nsteps-1,0,4,\nsteps-2,0,4,\nsteps-3,0,4,{text_hash(texts[2])}"
    )
    assert "keep their order: 'steps-1', 'steps-2'." in Citations(read_corpus(tmp_path)).notes[0]
    (tmp_path / "gold_rejected.csv").write_text(
        "doc_id,cause,effect,cause_start,cause_end,effect_start,effect_end\nsteps-1,Boil,Peel,0,4,9,13"
    )
    corpus = read_corpus(tmp_path)
    assert read_gold(corpus, "events").merge(corpus.documents)["text"].tolist() == texts[2:]
    assert read_gold(corpus, "rejected") is None
    assert "was not read: 'steps-1', 'steps-2'." in Citations(corpus).notes[0]


@pytest.mark.parametrize("rows", ["", "007,event-state,=boil,-hot,0,4,,\nNA,event-event,a,b,0,4,12,16"])
def test_written_labels_read_back(gold, tmp_path, rows):
    relations = gold(
        "relations", f"doc_id,kind,cause,effect,cause_start,cause_end,effect_start,effect_end\n{rows}"
    )
    write_gold(tmp_path, "relations", relations)
    pd.testing.assert_frame_equal(gold("relations"), relations)
