"""A row without an id is known by its content."""

import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from implicata.text.corpus import read_corpus
from implicata.text.gold import read_gold

rows = st.lists(st.tuples(st.sampled_from(["Mix.", "Bake.", "Cool it."]), st.sampled_from("ab")), min_size=1)


def corpus_of(rows):
    return read_corpus(pd.DataFrame(rows, columns=["text", "outlet"]))


@given(rows, rows, st.data())
def test_an_id_finds_its_own_row_or_none_whatever_is_added(first, added, data):
    before, after = corpus_of(first), corpus_of(data.draw(st.permutations(first + added)))
    assert before.documents.equals(corpus_of(data.draw(st.permutations(first))).documents)
    now = after.documents.set_index("doc_id")
    for row in before.documents.itertuples():
        found = now.loc[sorted(after.ids.candidates(row.doc_id)), ["text", "outlet"]].to_numpy().tolist()
        assert [row.text, row.outlet] in found
        if after.ids.find(row.doc_id):
            assert found == [[row.text, row.outlet]]


def test_an_id_holds_in_a_file_of_another_name_and_wrapping(tmp_path):
    (tmp_path / "old.csv").write_text("text\nMix the flour.\n")
    (tmp_path / "new.csv").write_text('text\nBake.\n"Mix the\r\nflour. "\n')
    old, new = (read_corpus(tmp_path / name) for name in ("old.csv", "new.csv"))
    assert old.documents["doc_id"].item() == "old-078145808b"
    assert new.ids.find("old-078145808b") == "new-078145808b"


def test_gold_labels_that_cite_rows_by_position_still_apply(tmp_path):
    (tmp_path / "steps.csv").write_text("text\nMix the flour.\nThen bake it.\n")
    (tmp_path / "gold_events.csv").write_text("doc_id,start,end\nsteps-1,0,3\nsteps-2,5,9\n")
    corpus = read_corpus(tmp_path)
    labelled = read_gold(corpus, "events").merge(corpus.documents)
    assert [row.text[row.start : row.end] for row in labelled.itertuples()] == ["Mix", "bake"]
