import re

import numpy as np
import pandas as pd
import pytest

import implicata
from implicata.base.errors import InputError
from implicata.causal import refit
from implicata.causal.combined import fitting
from implicata.causal.combined.splits import assign_folds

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
    columns = "doc_id kind cause effect cause_start cause_end effect_start effect_end".split()
    pd.DataFrame(links, columns=columns).to_csv(folder / "gold_relations.csv", index=False)
    return folder


def f1(folder, **parameters):
    return implicata.discover_relations(folder, **parameters).measures()["f1"]


def test_a_large_corpus_gives_a_model_of_its_own_convention(tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "ENOUGH_LINKS", 200)
    weights = refit([write_corpus(tmp_path / "train", 60, leap=2)], tmp_path / "model", lag=2)
    test = write_corpus(tmp_path / "test", 10, leap=2, seed=1)
    assert f1(test) < 0.3 and f1(test, weights=str(tmp_path / "model")) > 0.9
    assert weights.settings["lag"] == 2
    assert len(weights.fingerprints) == 60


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


def test_near_copies_share_a_fold():
    texts = [" ".join(f"word{n}x{k}" for k in range(20)) for n in range(30)]
    folds = assign_folds([f"d{n}" for n in range(60)], texts + [f"{text} and some more" for text in texts])
    assert np.array_equal(folds[:30], folds[30:])
    assert len(set(folds)) > 2
