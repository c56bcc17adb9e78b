"""Measure what a refit makes of a user's labels, by playing a user who knows a corpus's gold.

    python benchmarks/causal_refit.py CORPUS... [--users N]

Each user labels a few random texts in the explorer. The refitted model is scored on the full gold of 40
other texts of every corpus. Give corpora that the shipped model was not fitted on.
"""

import argparse
import tempfile
import time
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from implicata.causal import CausalAnalysis, refit
from implicata.causal.evaluation.scoring import Gold, total_scores
from implicata.workbench.instructions_explorer import InstructionsExplorer
from implicata.workbench.instructions_explorer.review import Review

TESTED = 40


class Habit(NamedTuple):
    texts: int
    share: float  # of each text's links and words, chosen at random
    does: str


HABITS = {
    "accepts a fifth of the right links of 1 text": Habit(1, 0.2, "accept"),
    "accepts a fifth of the right links of 5 texts": Habit(5, 0.2, "accept"),
    "rejects the wrong links of 5 texts": Habit(5, 1, "reject"),
    "corrects a third of 5 texts": Habit(5, 1 / 3, "accept reject add"),
    "corrects all of 5 texts": Habit(5, 1, "accept reject add"),
    "corrects all of 15 texts": Habit(15, 1, "accept reject add"),
}


def label(review: Review, gold: Gold, habit: Habit, rng: np.random.Generator) -> None:
    """Label the text on screen. A gold span is known by the first word in it that the explorer offers."""
    doc_id, offered = review.view.doc_id, [span for _, span in review.word.options]
    events, relations = (table[table["doc_id"] == doc_id] for table in (gold.events, gold.relations))
    word = {
        start: next((span for span in offered if start <= span[0] < end), None)
        for start, end in zip(events["start"], events["end"], strict=True)
    }
    ends = zip(relations["cause_start"], relations["effect_start"], strict=True)
    right = {(word[a], word[b]) for a, b in ends if word.get(a) and word.get(b) and word[a] != word[b]}
    shown = {key[1:]: key for key in review.view.links if key.kind == "event-event"}
    for pair, key in shown.items():
        verdict = "accept" if pair in right else "reject"
        if rng.random() < habit.share and verdict in habit.does:
            review.links.value = key
            getattr(review, verdict).click()
    if "add" not in habit.does:
        return
    for pair in sorted(right - shown.keys()):
        if rng.random() < habit.share:
            review.cause.value, review.effect.value = pair
            review.add.click()
    for span in sorted(set(review.view.text.found) - set(word.values())):
        if rng.random() < habit.share:
            review.word.value = span
            review.no_action.click()


def link_f1(analysis: CausalAnalysis, gold: Gold) -> float:
    counts = gold.link_counts(analysis.relations, kinds=["event-event"])
    return total_scores(counts.loc[analysis.documents["doc_id"]])["f1"]


def broken(analysis: CausalAnalysis, folder: Path) -> int:
    """How many rejected links came back, and accepted ones are missing."""
    key, count = ["doc_id", "kind", "cause_start", "effect_start"], 0
    found = set(analysis.relations[key].itertuples(index=False))
    for name in ("relations", "rejected"):
        if (file := folder / f"gold_{name}.csv").exists():
            rows = pd.read_csv(file, dtype={"doc_id": "str"})[key].itertuples(index=False)
            count += sum((row in found) == (name == "rejected") for row in rows)
    return count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", nargs="+", type=Path, help="folders of documents and gold files")
    parser.add_argument("--users", type=int, default=3, help="how many users to average over")
    given = parser.parse_args()
    corpora = {path.name: CausalAnalysis(path) for path in given.corpora}
    texts = {n: c.documents[["doc_id", "text"]].sample(frac=1, random_state=0) for n, c in corpora.items()}
    tested = {name: CausalAnalysis(table[:TESTED]) for name, table in texts.items()}

    def scores(model: str) -> dict[str, float]:
        return {name: link_f1(tested[name].replace(weights=model), corpora[name].gold) for name in corpora}

    rows = [{"labelled": "", "user": "no labels"} | scores("")]
    for name, (does, habit), user in product(corpora, HABITS.items(), range(given.users)):
        rng, own = np.random.default_rng(user), texts[name][TESTED:].sample(habit.texts, random_state=user)
        with tempfile.TemporaryDirectory() as home:
            folder, model = Path(home, "labels"), str(Path(home, "model.npz"))
            explorer = InstructionsExplorer(CausalAnalysis(own), labels=folder)
            for doc_id in own["doc_id"]:
                explorer.picker.document.value = doc_id
                label(explorer.review, corpora[name].gold, habit, rng)
            if explorer.store.unsaved:
                explorer.store.save()
                began = time.perf_counter()
                refit([folder], model)
                row = {"labelled": name, "user": does, "seconds": time.perf_counter() - began}
                row["not followed"] = broken(CausalAnalysis(own, weights=model), folder)
                rows.append(row | scores(model))
    print(pd.DataFrame(rows).groupby(["labelled", "user"], sort=False).mean().round(3).to_string())


if __name__ == "__main__":
    main()
