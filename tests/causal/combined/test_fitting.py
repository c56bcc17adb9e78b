import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import implicata
from implicata.base.errors import InputError
from implicata.causal import refit
from implicata.causal.combined import fitting
from implicata.causal.combined.splits import assign_folds
from implicata.text.gold import LINK_COLUMNS
from implicata.workbench.cli import main

VERBS = "Fold Turn Lift Wipe Shake Press Rinse Check".split()
NOUNS = "towel sheet panel frame cable board shelf crate brush glove".split()


def write_corpus(folder, documents, *, leap, seed=0):
    """Texts of six commands, labelled to the convention that each causes the one `leap` steps on."""
    rng, events, links = np.random.default_rng(seed), [], []
    folder.mkdir()
    for name in map(str, range(documents)):
        steps = zip(rng.choice(VERBS, 6), rng.choice(NOUNS, 6, replace=False), strict=True)
        text = " ".join(f"{verb} the {noun}." for verb, noun in steps)
        (folder / f"{name}.txt").write_text(text)
        spans = [match.span() for match in re.finditer(r"[A-Z]\w+", text)]
        events += [(name, *span) for span in spans]
        links += [(name, "event-event", "a", "b", *a, *b) for a, b in zip(spans, spans[leap:], strict=False)]
    pd.DataFrame(events, columns=["doc_id", "start", "end"]).to_csv(folder / "gold_events.csv", index=False)
    pd.DataFrame(links, columns=LINK_COLUMNS).to_csv(folder / "gold_relations.csv", index=False)
    return folder


def f1(folder, **parameters):
    return implicata.discover_relations(folder, **parameters).measures()["f1"]


def test_a_large_corpus_gives_a_model_of_its_own_convention(tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "ENOUGH_LINKS", 200)
    weights = refit([write_corpus(tmp_path / "train", 60, leap=2)], tmp_path / "model")
    test = write_corpus(tmp_path / "test", 10, leap=2, seed=1)
    assert f1(test) < 0.3 and f1(test, weights=str(tmp_path / "model")) > 0.9
    assert (len(weights.fingerprints), weights.decisions) == (60, {})


def test_one_document_adapts_the_shipped_model_and_is_remembered(tmp_path):
    folder = write_corpus(tmp_path / "one", 1, leap=2)
    refit([folder], tmp_path / "model")
    analysis = implicata.discover_relations(folder, weights=str(tmp_path / "model"))
    assert analysis.measures()["f1"] > f1(folder) + 0.3
    assert analysis.weights.fitted_on([(folder / "0.txt").read_text(), "Stir."]) == [True, False]
    assert implicata.discover_relations(weights=str(tmp_path / "model")).measures()["event_f1"] > 0.95


def test_the_same_labels_give_the_same_file(tmp_path):
    folder = write_corpus(tmp_path / "few", 3, leap=1)
    refit([folder], tmp_path / "a")
    refit([folder], tmp_path / "b")
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


@pytest.mark.parametrize("missing", ["gold_events.csv", "gold_relations.csv"])
def test_either_gold_file_is_enough(tmp_path, missing):
    folder = write_corpus(tmp_path / "few", 2, leap=2)
    (folder / missing).unlink()
    weights = refit([folder], tmp_path / "model")
    assert weights.links.adaptation.weights.any() == (missing == "gold_events.csv")


def test_a_corpus_without_labels_is_refused_and_nothing_is_written(tmp_path):
    (tmp_path / "a.txt").write_text("Drain the pasta.")
    with pytest.raises(InputError, match="no labelled actions"):
        refit([tmp_path], tmp_path / "model")
    assert not (tmp_path / "model").exists()


def write_decisions(folder, *texts):
    """Each text is followed by decisions on its links: the file, the kind, and the two words."""
    folder.mkdir()
    rows = {"relations": [], "rejected": []}
    for name, (text, *decisions) in enumerate(texts):
        (folder / f"{name}.txt").write_text(text)
        for file, kind, *words in map(str.split, decisions):
            offsets = [edge for word in words for edge in re.search(word, text).span()]
            rows[file].append((name, kind, *words, *offsets, 0))
    for file, table in rows.items():
        pd.DataFrame(table, columns=[*LINK_COLUMNS, "complete"]).to_csv(
            folder / f"gold_{file}.csv", index=False
        )
    return folder


def pairs(text, **parameters):
    links = implicata.discover_relations(pd.DataFrame({"text": [text]}), **parameters).relations
    return set(links[["cause", "effect"]].itertuples(index=False, name=None))


def test_a_few_decisions_in_format_1_are_followed_and_do_no_harm(tmp_path):
    folder, model = Path(__file__).parents[1] / "formats/labels-1", tmp_path / "model"
    assert "3 texts, 3 partly labelled: 2 links accepted and 4 rejected" in refit([folder], model).report[0]
    assert f1("", weights=model) > f1("") - 0.01
    own = implicata.discover_relations(folder, weights=model)
    assert "test" not in own.events["lemma"].tolist()
    assert ("wipe", "clean") not in set(zip(own.relations["cause"], own.relations["effect"], strict=True))
    assert own.relations["doc_id"].value_counts()[["shelf", "tent"]].min() >= 3


@pytest.mark.parametrize("events", ["all", "few", "none"])
def test_gold_files_with_a_few_rows_a_text_are_not_taken_for_complete(tmp_path, events):
    folder = write_corpus(tmp_path / "few", 8, leap=1)
    for name in ["relations", "events"][: 1 + (events == "few")]:
        file = folder / f"gold_{name}.csv"
        pd.read_csv(file).groupby("doc_id").head(1 + (name == "events")).to_csv(file, index=False)
    if events == "none":
        (folder / "gold_events.csv").unlink()
    assert "8 texts, 8 partly labelled" in refit([folder], tmp_path / "model").report[0]
    test = write_corpus(tmp_path / "test", 10, leap=1, seed=1)
    assert f1(test, weights=tmp_path / "model") >= f1(test)


def test_rejected_links_carry_over_to_like_wording(tmp_path):
    wording = "Label the {0}. Weigh the {0}. Store the {0}."
    texts = [(wording.format(noun), "rejected event-event Label Weigh") for noun in NOUNS[:6]]
    refit([write_decisions(tmp_path / "labels", *texts)], tmp_path / "model")
    other = wording.format("jar")
    assert pairs(other) - pairs(other, weights=tmp_path / "model") == {("label", "weigh")}


def test_state_links_carry_over_to_like_wording(tmp_path):
    wording = "Wipe the {0} until shiny. Rinse the {0} until cold. Hang the wet {0} on a long rail."
    decisions = "rejected event-state Wipe shiny", "relations state-event wet Hang"
    refit([write_decisions(tmp_path / "labels", (wording.format("towel"), *decisions))], tmp_path / "model")
    other = wording.format("sheet")
    before, after = pairs(other), pairs(other, weights=tmp_path / "model")
    assert (before - after, after - before) == ({("wipe", "shiny")}, {("wet", "hang")})


def test_half_of_a_verb_is_an_action_if_the_labels_say_so(tmp_path):
    text = "Stir-fry the beans. Serve the beans."
    refit(
        [write_decisions(tmp_path / "labels", (text, "relations event-event Stir fry"))], tmp_path / "model"
    )
    analysis = implicata.discover_relations(tmp_path / "labels", weights=tmp_path / "model")
    assert analysis.events["lemma"].tolist() == ["stir", "fry", "serve"]


def test_the_model_file_holds_no_words_of_the_texts(tmp_path):
    text = "Polish the zither until lustrous. Tune the zither."
    folder = write_decisions(tmp_path / "labels", (text, "rejected event-state Polish lustrous"))
    assert len(refit([folder], tmp_path / "model").decisions) == 1
    stored = np.load(tmp_path / "model")["description"].tobytes().decode().lower()
    assert not re.search("polish|zither|lustrous", stored)


def test_a_second_refit_keeps_earlier_decisions_and_the_later_one_wins(tmp_path):
    text = "Fold the towel. Press the towel. Hang the towel."
    first = text, "rejected event-event Fold Press", "rejected event-event Press Hang"
    refit([write_decisions(tmp_path / "one", first)], tmp_path / "a")
    second = write_decisions(tmp_path / "two", (text, "relations event-event Press Hang"))
    refit([second], tmp_path / "b", weights=tmp_path / "a")
    links = pairs(text, weights=tmp_path / "b")
    assert ("press", "hang") in links and ("fold", "press") not in links


def test_the_command_scores_texts_that_were_left_out_or_says_that_it_cannot(tmp_path, capsys):
    def printed(folder, *more):
        assert main(["refit", str(folder), "--out", str(tmp_path / "model"), *more]) == 0
        return capsys.readouterr().out

    folder = write_corpus(tmp_path / "few", 8, leap=2)
    scores = re.search(r"between actions \(32 labels\): F1 (\S+) before, (\S+) after", printed(folder))
    assert float(scores[1]) == round(f1(folder), 2)
    assert float(scores[1]) + 0.2 < float(scores[2]) < f1(folder, weights=tmp_path / "model") == 1
    assert "Too few labels" in printed(folder, "-p", "weights", str(tmp_path / "model"))
    assert "Too few labels" in printed(write_corpus(tmp_path / "one", 1, leap=2))


def test_near_copies_share_a_fold():
    texts = [" ".join(f"word{n}x{k}" for k in range(20)) for n in range(30)]
    folds = assign_folds([f"d{n}" for n in range(60)], texts + [f"{text} and some more" for text in texts])
    assert np.array_equal(folds[:30], folds[30:])
    assert len(set(folds)) > 2
