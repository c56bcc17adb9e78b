"""Measure the causal model on documents that it was not fitted on.

    python benchmarks/causal_accuracy.py CORPUS... [--also CORPUS...] [--manuals FOLDER] [--leave-out]

A fifth of each corpus is held out, near copies together, and the model is fitted on the rest. Corpora after
--also are only scored. So are the Text2HBM manuals, against the model labels in benchmarks/manuals/.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from fit_causal import fit

from implicata.causal import CausalAnalysis
from implicata.causal.combined.fitting import labelled
from implicata.causal.combined.labels import Example
from implicata.causal.combined.splits import assign_folds
from implicata.causal.combined.weights import Weights, save_weights
from implicata.causal.evaluation.scoring import Gold, total_scores

TEST_FOLD, RESAMPLES = 0, 2000


class Corpus:
    """A corpus split into examples to fit on and documents to test on."""

    def __init__(self, folder: Path, *, fitted: bool = False, labels: Path | None = None) -> None:
        analysis = CausalAnalysis(folder, actions="rules")
        self.name, self.test = folder.name, analysis.documents[["doc_id", "text"]]
        self.train: list[Example] = []
        tables = [analysis.gold_events, analysis.gold_relations]
        if labels:
            tables = [pd.read_csv(labels / f"gold_{name}.csv") for name in ("events", "relations")]
        if fitted:
            self.test = self.test[assign_folds(*self.test.T.to_numpy().tolist()) == TEST_FOLD]
            held_out = set(self.test["doc_id"])
            self.train = [e for e in labelled(analysis).examples if e.reading.doc.doc_id not in held_out]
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


def report(title: str, weights: Weights, corpora: list[Corpus], *, baselines: bool = False) -> None:
    rows = {}
    with tempfile.TemporaryDirectory() as folder:
        save_weights(weights, path := Path(folder) / "weights.npz")
        for corpus in corpora:
            analysis = CausalAnalysis(corpus.test, weights=str(path))
            assert not any(weights.fitted_on(corpus.test["text"]))
            gold = Gold(corpus.events, corpus.links, analysis.tokens)
            row = {"documents": len(corpus.test), "actions": f1(gold.event_counts(analysis.events))}
            links = {name: analysis.links(name) for name in ("combined", "next")}
            if baselines:
                rules = analysis.replace(actions="rules")
                row["actions by rule"] = f1(gold.event_counts(rules.events))
                links |= {
                    "without the encoder": analysis.links_without_encoder,
                    "flow on rules": rules.flow_links,
                }
                links |= {name: analysis.links(name) for name in ("flow", "granger", "patterns")}
            row |= {name: f1(gold.link_counts(table, kinds=["event-event"])) for name, table in links.items()}
            kept = gold.judge(analysis.candidates).query(f"confidence >= {analysis.parameters.confidence}")
            row["confidence, right"] = f"{kept['confidence'].mean():.2f}, {kept['right'].mean():.2f}"
            row["calibration error"] = f"{calibration_error(kept):.3f}"
            rows[corpus.name] = row
    print(f"\n{title}\n{pd.DataFrame(rows).to_string()}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", nargs="+", type=Path, help="folders of documents and gold files")
    parser.add_argument("--also", nargs="+", type=Path, default=[], help="corpora that are never fitted on")
    parser.add_argument("--manuals", type=Path, help="the folder of the 16 Text2HBM manuals")
    parser.add_argument("--leave-out", action="store_true", help="also fit without each corpus in turn")
    given = parser.parse_args()
    corpora = [Corpus(folder, fitted=True) for folder in given.corpora]
    others = [Corpus(folder) for folder in given.also]
    others += [Corpus(given.manuals, labels=Path(__file__).with_name("manuals"))] if given.manuals else []
    report(
        "Fitted on all corpora", fit([corpus.train for corpus in corpora]), corpora + others, baselines=True
    )
    for left_out in corpora if given.leave_out else []:
        weights = fit([corpus.train for corpus in corpora if corpus is not left_out])
        report(f"Fitted without {left_out.name}", weights, [left_out])


if __name__ == "__main__":
    main()
