import csv
import errno
import shutil
from pathlib import Path

import pytest

import implicata
from implicata.base.errors import InputError
from implicata.causal import refit
from implicata.text.corpus import read_corpus
from implicata.text.gold import read_gold, text_hash
from implicata.workbench.instructions_explorer import store as store_module
from implicata.workbench.instructions_explorer.labels import Labels, LinkKey, Text
from implicata.workbench.instructions_explorer.store import LabelStore

PEEL, CHOP, FRY = (0, 4), (10, 14), (20, 23)
TEXT = Text("007", "Peel it.\r\nChop it.\r\nFry it.", [PEEL, CHOP])
FIRST, SECOND = LinkKey("event-event", PEEL, CHOP), LinkKey("event-event", CHOP, FRY)
HEADER = "doc_id,kind,cause,effect,cause_start,cause_end,effect_start,effect_end"


def saved(folder, text=TEXT, links=None, actions=None, finished=None):
    store = LabelStore(folder)
    store.read()
    store.change(text, Labels(links or {}, actions or {}, finished))
    store.save()
    return store


def gold(folder, name, *columns):
    return read_gold(read_corpus(folder), name)[list(columns)].to_numpy().tolist()


@pytest.mark.parametrize("doc_id", ["007", "NA", "=SUM(A1)", 'a/"b", <c>'])
def test_saved_labels_are_a_gold_corpus(tmp_path, doc_id):
    text = TEXT._replace(doc_id=doc_id)
    assert saved(tmp_path, text, {FIRST: "rejected", SECOND: "accepted"}).unsaved == 0
    assert read_corpus(tmp_path).documents[["doc_id", "text"]].to_numpy().tolist() == [[doc_id, text.text]]
    assert gold(tmp_path, "relations", "doc_id", "cause_start", "effect_end") == [[doc_id, 10, 23]]
    assert gold(tmp_path, "events", "start") == [[10], [20]]
    reopened = LabelStore(tmp_path)
    reopened.read()
    assert reopened.labels(text).links == {FIRST: "rejected", SECOND: "accepted"}


def test_a_changed_mind_moves_the_link_and_a_dropped_action_stays_dropped(tmp_path):
    saved(tmp_path, links={FIRST: "accepted", SECOND: "rejected"})
    store = saved(tmp_path, links={FIRST: "", SECOND: "accepted"}, actions={PEEL: False})
    assert store.labels(TEXT) == Labels({SECOND: "accepted"}, {PEEL: False}, finished=False)
    saved(tmp_path, links={SECOND: "accepted"})
    assert gold(tmp_path, "events", "start") == [[10], [20]]
    assert gold(tmp_path, "relations", "cause_start") == [[10]]


def test_a_decision_that_is_taken_back_leaves_no_gold(tmp_path):
    store = LabelStore(tmp_path)
    store.change(TEXT, Labels({FIRST: "accepted"}, {FRY: False}, finished=True))
    store.change(TEXT, Labels({FIRST: ""}, {FRY: None}, finished=False))
    assert (store.unsaved, store.texts) == (0, {})
    store.save()
    assert list(tmp_path.glob("[!.]*")) == []
    saved(tmp_path, links={FIRST: "accepted"}, finished=True)
    saved(tmp_path, links={FIRST: ""}, finished=False)
    analysis = implicata.discover_relations(tmp_path)
    assert analysis.gold.documents == [] and not {"f1", "event_f1"} & analysis.measures().keys()


def test_an_action_that_was_marked_outlives_its_links(tmp_path):
    saved(tmp_path, links={SECOND: "accepted"}, actions={FRY: True})
    saved(tmp_path, links={SECOND: ""})
    assert gold(tmp_path, "events", "start") == [[20]]


def test_only_a_finished_text_is_complete(tmp_path):
    saved(tmp_path, links={SECOND: "accepted"})
    assert implicata.discover_relations(tmp_path).gold.complete == set()
    assert saved(tmp_path, finished=True).labels(TEXT).finished
    assert implicata.discover_relations(tmp_path).gold.complete == {("007", "event"), ("007", "event-event")}
    assert gold(tmp_path, "events", "start") == [[10], [20], [0]]


def test_labels_are_found_by_the_text_whatever_its_id(tmp_path):
    saved(tmp_path, links={FIRST: "accepted"})
    renamed = TEXT._replace(doc_id="another")
    assert saved(tmp_path, renamed, {SECOND: "rejected"}).labels(renamed).accepted == [FIRST]
    assert gold(tmp_path, "rejected", "doc_id") == [["007"]]


def test_labels_beside_a_table_may_cite_its_rows_by_position(tmp_path):
    (tmp_path / "steps.csv").write_text("text\nBoil the water.\nPeel it.  Chop it.\n")
    corpus = read_corpus(tmp_path)
    position, doc_id = max(corpus.ids.positions.items())
    (tmp_path / "gold_relations.csv").write_text(f"{HEADER}\n{position},event-event,Peel,Chop,0,4,10,14\n")
    text = Text(doc_id, corpus.documents.set_index("doc_id")["text"][doc_id], [PEEL, CHOP])
    assert saved(tmp_path, text).labels(text).accepted == [FIRST]
    saved(tmp_path, text, {FIRST: "rejected"})
    assert (gold(tmp_path, "relations", "doc_id"), gold(tmp_path, "rejected", "doc_id")) == ([], [[doc_id]])


def test_a_folder_of_format_1_opens_whole_and_stays_so_when_added_to(tmp_path):
    folder = shutil.copytree(Path(__file__).parents[2] / "causal/formats/labels-1", tmp_path / "labels")
    found = [(0, 6), (17, 23), (35, 39), (63, 70), (81, 84), (97, 101), (114, 118)]
    lamp = Text("lamp", read_corpus(folder).documents["text"][0], found)
    before = saved(folder, lamp).labels(lamp)
    assert sorted(before.links.values()) == ["accepted", *["rejected"] * 4]
    assert (before.no_actions, len(before.sure_actions), before.finished) == ({97}, 6, False)
    added = {LinkKey("event-event", *found[:2]): "accepted"}
    assert saved(folder, lamp, added).labels(lamp) == before | Labels(added)


def test_two_explorers_keep_each_others_labels(tmp_path):
    one = LabelStore(tmp_path)
    one.read()
    one.change(TEXT, Labels({FIRST: "accepted"}))
    saved(tmp_path, links={SECOND: "accepted"})
    one.save()
    assert sorted(gold(tmp_path, "relations", "cause_start")) == [[0], [10]]


def test_an_edited_text_is_saved_beside_the_old_one(tmp_path):
    saved(tmp_path, links={FIRST: "accepted"})
    edited = TEXT._replace(text=TEXT.text + " Serve it.")
    store = saved(tmp_path, edited, {SECOND: "accepted"})
    assert sorted(read_corpus(tmp_path).documents["text"]) == [TEXT.text, edited.text]
    assert (list(store.labels(TEXT).links), list(store.labels(edited).links)) == ([FIRST], [SECOND])


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("edited", ["Wash it.  Trim it.  Peel it.  Chop it.", "Peel it. Chop it.", "Eat."])
def test_labels_of_a_text_that_is_edited_in_place_are_left_out_named_and_kept(tmp_path, version, edited):
    old, file = Text("t", "Peel it.  Chop it.", [PEEL, CHOP]), tmp_path / "t.txt"
    file.write_text(old.text)
    if version == 1:
        (tmp_path / "gold_relations.csv").write_text(f"{HEADER}\nt,event-event,Peel,Chop,0,4,10,14\n")
        (tmp_path / "gold_events.csv").write_text("doc_id,start,end\nt,0,4\nt,10,14\n")
    else:
        saved(tmp_path, old, {FIRST: "accepted"}, finished=True)
    file.write_text(edited)
    new, analysis = Text("t", edited, []), implicata.discover_relations(tmp_path)
    store = saved(tmp_path, new)
    assert store.labels(new) == Labels(finished=False) and analysis.gold.documents == []
    assert "has changed, moved or was not read: 't'" in store.notes[0] == analysis.summary()[-1]
    with pytest.raises(InputError, match="has changed"):
        refit([tmp_path], tmp_path / ".model")

    saved(tmp_path, new, actions={(0, edited.index(" ") if " " in edited else 3): True})
    assert gold(tmp_path, "events", "start") == [[0]]
    assert store.notes[0] in refit([tmp_path], tmp_path / ".model").report
    file.write_text(old.text)
    assert saved(tmp_path, old).labels(old).accepted == [FIRST]
    assert gold(tmp_path, "events", "start") == [[0], [10]]


@pytest.mark.parametrize(
    "decided",
    [
        {"links": {FIRST: "rejected"}},
        {"actions": {CHOP: False}},
        {"actions": {PEEL: False, CHOP: False}},
        {},
    ],
)
def test_a_finished_text_needs_no_accepted_link_to_be_fully_labelled(tmp_path, decided):
    assert saved(tmp_path, finished=True, **decided).labels(TEXT).finished
    assert "1 text, 0 partly labelled" in refit([tmp_path], tmp_path / ".model").report[0]
    assert implicata.discover_relations(tmp_path, weights=tmp_path / ".model").relations.empty


def test_a_read_only_folder_is_named_by_save_and_by_refit(tmp_path, monkeypatch):
    make = Path.mkdir

    def refuse(path, *given, **named):  # permissions would not stop root
        if path == tmp_path:
            raise PermissionError(errno.EACCES, "Permission denied")
        make(path, *given, **named)

    store = saved(tmp_path, links={FIRST: "accepted"})
    store.change(TEXT, Labels({SECOND: "accepted"}))
    monkeypatch.setattr(Path, "mkdir", refuse)
    for write in (store.save, lambda: refit([tmp_path], tmp_path / "model")):
        with pytest.raises(InputError, match="the folder is read-only"):
            write()
    assert store.unsaved == 1


def test_a_users_own_rows_and_columns_stay(tmp_path):
    (tmp_path / "tea.txt").write_text("Boil the water. Pour it.")
    rows = ["tea,event-event,boil,pour,,,,,a word pair", "gone,event-event,a,b,1,2,3,4,no such text"]
    (tmp_path / "gold_relations.csv").write_text("\n".join([HEADER + ",note", *rows]))
    saved(tmp_path, links={FIRST: "accepted"})
    lines = (tmp_path / "gold_relations.csv").read_text().splitlines()
    expected = [HEADER + ",note,complete,format_version,text_hash", *(row + ",,," for row in rows)]
    expected.append(f"007,event-event,Peel,Chop,0,4,10,14,,0,2,{text_hash(TEXT.text)}")
    assert list(csv.reader(lines)) == list(csv.reader(expected))
    assert read_corpus(tmp_path).documents["doc_id"].tolist() == ["007", "tea"]


@pytest.mark.parametrize(
    "content",
    [
        "my,notes\n1,2\n",
        HEADER + ",format_version\na,event-event,x,y,1,2,3,4,3\n",
        HEADER + "\na,event-event,x,y,one,2,3,4\n",
    ],
)
def test_a_gold_file_that_cannot_be_merged_is_left_alone(tmp_path, content):
    (tmp_path / "gold_relations.csv").write_text(content)
    with pytest.raises(InputError, match=r"gold_relations\.csv"):
        saved(tmp_path, links={FIRST: "accepted"})
    assert (tmp_path / "gold_relations.csv").read_text() == content


def test_a_failed_save_keeps_the_changes_for_another_try(tmp_path, monkeypatch):
    def full_disk(*_):
        raise OSError("No space left on device")

    store = LabelStore(tmp_path)
    store.change(TEXT, Labels({FIRST: "accepted"}))
    with monkeypatch.context() as patch:
        patch.setattr(store_module.gold, "write_gold", full_disk)
        with pytest.raises(InputError, match="No space"):
            store.save()
    assert store.unsaved == 1
    store.save()
    assert gold(tmp_path, "relations", "doc_id", "cause_start") == [["007", 0]]
