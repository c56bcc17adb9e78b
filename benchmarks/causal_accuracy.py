"""Measure the causal model on documents that it was not fitted on.

    python benchmarks/causal_accuracy.py CORPUS... [--manuals FOLDER] [--cross] [--ablate]

A fifth of each corpus is held out, near copies together, and the model is fitted on the rest. The Text2HBM
manuals are scored against the model-labelled offsets in benchmarks/manuals/ and are never fitted on.
"""

import argparse
import tempfile
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from implicata.causal import CausalAnalysis
from implicata.causal.actions.moods import Mood
from implicata.causal.combined.evidence import SETTINGS
from implicata.causal.combined.fitting import fit_weights, labelled
from implicata.causal.combined.labels import Example
from implicata.causal.combined.splits import assign_folds
from implicata.causal.combined.weights import Weights, save_weights
from implicata.causal.evaluation.scoring import Gold, total_scores
from implicata.causal.parameters import CausalParameters

TEST_FOLD, RESAMPLES = 0, 2000
DEFAULTS = {name: getattr(CausalParameters(), name) for name in SETTINGS}


class Corpus:
    """A corpus split into examples to fit on and documents to test on."""

    def __init__(self, folder: Path, labels: Path | None = None) -> None:
        analysis = CausalAnalysis(folder)
        self.name, self.test = folder.name, analysis.documents[["doc_id", "text"]]
        self.train: list[Example] = []
        if labels:
            tables = [pd.read_csv(labels / f"gold_{name}.csv") for name in ("events", "relations")]
        else:
            tables = [analysis.gold_events, analysis.gold_relations]
            self.test = self.test[assign_folds(*self.test.T.to_numpy().tolist()) == TEST_FOLD]
            held_out = set(self.test["doc_id"])
            examples = labelled(analysis, DEFAULTS).examples
            self.train = [e for e in examples if e.reading.doc.doc_id not in held_out]
        self.events, self.links = (table[table["doc_id"].isin(self.test["doc_id"])] for table in tables)


def f1(counts: pd.DataFrame) -> str:
    """F1 with a 95% interval from resampling the documents."""
    table = counts[["right", "predicted", "gold"]].to_numpy()
    draws = np.random.default_rng(0).integers(len(table), size=(RESAMPLES, len(table)))
    right, predicted, gold = table[draws].sum(axis=1).T
    low, high = np.percentile(2 * right / (predicted + gold), [2.5, 97.5])
    return f"{total_scores(counts)['f1']:.3f} ({low:.2f}-{high:.2f})"


def calibration_error(judged: pd.DataFrame) -> float:
    """The mean gap between confidence and the share of right links, over ten bins."""
    bins = judged.groupby((judged["confidence"] * 10).astype(int))
    return float((bins["confidence"].sum() - bins["right"].sum()).abs().sum() / len(judged))


def label_limits(corpus: Corpus) -> str:
    """How well the labels agree on sentences that two documents share, and how many are negated verbs."""
    labelled_as: dict[tuple, dict] = defaultdict(dict)
    for example in corpus.train:
        doc = example.reading.doc
        for span in doc.sentences.values():
            heads = {token - span.start for token in span if token in example.heads}
            labelled_as[tuple(doc.word[span.start : span.stop])][doc.doc_id] = heads
    pairs = [list(by.values())[:2] for words, by in labelled_as.items() if len(by) > 1 and len(words) > 4]
    agreement = 2 * sum(len(a & b) for a, b in pairs) / max(sum(len(a) + len(b) for a, b in pairs), 1)
    negated = np.mean([e.reading.moods[token] is Mood.NEGATED for e in corpus.train for token in e.heads])
    return f"{len(pairs)} repeated sentences agree at F1 {agreement:.3f}; {negated:.1%} of actions negated"


def report(title: str, weights: Weights, corpora: list[Corpus], *, baselines: bool = False) -> None:
    rows = {}
    with tempfile.TemporaryDirectory() as folder:
        save_weights(weights, path := Path(folder) / "weights.npz")
        for corpus in corpora:
            analysis = CausalAnalysis(corpus.test, weights=str(path))
            assert not any(weights.fitted_on(corpus.test["text"]))
            gold = Gold(corpus.events, corpus.links, analysis.tokens)
            row = {"documents": len(corpus.test), "actions": f1(gold.event_counts(analysis.events))}
            for method in ("combined", "next", "flow", "granger", "patterns")[: 5 if baselines else 2]:
                row[method] = f1(gold.link_counts(analysis.links(method), kinds=["event-event"]))
            if baselines:
                rules = analysis.replace(actions="rules")
                row["actions by rule"] = f1(gold.event_counts(rules.events))
                row["flow on those"] = f1(gold.link_counts(rules.flow_links, kinds=["event-event"]))
                judged = gold.judge(analysis.candidates)
                row["calibration error"] = f"{calibration_error(judged):.3f}"
                kept = judged[judged["confidence"] >= analysis.parameters.confidence]
                row["the same, links kept"] = f"{calibration_error(kept):.3f}"
            rows[corpus.name] = row
    print(f"\n{title}\n{pd.DataFrame(rows).to_string()}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", nargs="+", type=Path, help="folders of documents and gold files")
    parser.add_argument("--manuals", type=Path, help="the folder of the 16 Text2HBM manuals")
    parser.add_argument("--cross", action="store_true", help="also fit on each corpus alone")
    parser.add_argument("--ablate", action="store_true", help="also fit without the Granger evidence")
    given = parser.parse_args()
    corpora = [Corpus(folder) for folder in given.corpora]
    manuals = [Corpus(given.manuals, Path(__file__).with_name("manuals"))] if given.manuals else []

    for corpus in corpora:
        print(f"Labels of {corpus.name}: {label_limits(corpus)}")
    weights = fit_weights([corpus.train for corpus in corpora], DEFAULTS)
    report("Fitted on all corpora", weights, corpora + manuals, baselines=True)
    if given.ablate:
        stripped = [
            [replace(e, evidence=[link for link in e.evidence if link[0] != "granger"]) for e in corpus.train]
            for corpus in corpora
        ]
        report("Fitted without Granger", fit_weights(stripped, DEFAULTS), corpora)
    for corpus in corpora if given.cross else []:
        weights = fit_weights([corpus.train], DEFAULTS)
        report(f"Fitted on {corpus.name} alone", weights, corpora)


if __name__ == "__main__":
    main()
