"""Fit and score the weights that choose among a column's options.

    python benchmarks/asking.py fit QUESTIONS CORPUS...     writes the shipped weights
    python benchmarks/asking.py score QUESTIONS CORPUS...   scores each corpus with weights from the others

QUESTIONS is a folder with a columns file for each corpus, named after it. Weights are fitted, and examples
taken, on one half of the incidents. Scores come from the other half, unless --tuning is given.
"""

import argparse
import json
import tempfile
import zlib
from dataclasses import replace
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd
from scipy import sparse

import implicata
from implicata.base.tables import write_csv
from implicata.schema import scoring
from implicata.schema.analysis import SchemaAnalysis
from implicata.schema.asking import ranking, teaching
from implicata.schema.asking.choice import Choices
from implicata.schema.asking.options import FEW, SCALE, USUAL_HIGH, Options

REVIEWED, MENDED = 30, 10
STIFFNESS, SAY_OF_A_CORPUS = 10.0, 500.0
# Questions that no report of a corpus answers. Without them, nothing teaches that a column may be empty.
UNANSWERED = {
    "acquisitions": "What adverse effect did the patient have?",
    "aircrashes": "What was the price of the deal?",
    "drugs": "Who is the buyer?",
}


class Corpus:
    def __init__(self, folder: Path, questions: Path) -> None:
        self.name = folder.name
        self.analysis = implicata.discover_schema(folder, columns=questions / f"{self.name}.csv")
        gold = self.analysis.gold
        self.gold = gold.assign(half=[zlib.crc32(name.encode()) % 2 for name in gold["incident_id"]])
        self.fitting = self.gold[self.gold["half"] == 0]
        self.reviewed = sorted(set(self.fitting["incident_id"]))[:REVIEWED]

    def columns(self, mode: str) -> dict[str, Options]:
        asker, asks = self.analysis.asker, mode == "asked"
        found = {a.name: asker.options(a.type, a.question * asks) for a in self.analysis.asked}
        if asks and self.name in UNANSWERED:
            found[""] = asker.options("text", UNANSWERED[self.name])
        return found

    def right(self, name: str, options: Options) -> np.ndarray:
        """For each option and blank of the fitting half. Where no option is right, the blank is."""
        gold = self.fitting[self.fitting["column"] == name] if name else self.fitting.assign(answers="")
        answers = gold.drop_duplicates("incident_id").set_index("incident_id")["answers"]
        answers = answers.reindex(self.analysis.asker.spans.incidents)
        wanted, forms = answers.fillna("").to_numpy()[options.incident], options.table[["value", "text"]]
        pairs = zip(forms.to_numpy().tolist(), wanted, strict=True)
        hits = np.array([any(scoring.is_right(form, answer) for form in own) for own, answer in pairs], bool)
        return np.append(hits, answers.notna() & (np.bincount(options.incident, hits, len(answers)) == 0))

    def examples(self) -> pd.DataFrame:
        """The corrections of a user who reviews some incidents in full."""
        rows = self.fitting[self.fitting["incident_id"].isin(self.reviewed)]
        return _corrections(rows[(rows["stated"] == 1) | (rows["answers"] == "")])

    def mendings(self, analysis: SchemaAnalysis) -> pd.DataFrame:
        """The corrections of one who only mends some wrong cells of each column."""
        judged = _judged(analysis, self.fitting[self.fitting["stated"] == 1])
        return _corrections(
            judged[~judged["right"]].sample(frac=1, random_state=0).groupby("column").head(MENDED)
        )

    def scored(self, analysis: SchemaAnalysis, *, tuning: bool) -> pd.DataFrame:
        corrected = {row.incident_now for row in analysis.corrections} | set(self.reviewed)
        gold = self.fitting[~self.fitting["incident_id"].isin(corrected)]
        judged = _judged(analysis, gold if tuning else self.gold[self.gold["half"] == 1])
        return judged[(judged["stated"] == 1) | ~judged["right"]]


def _corrections(gold: pd.DataFrame) -> pd.DataFrame:
    values = gold["answers"].str.partition("|")[0]
    rows = gold.assign(action=np.where(values == "", "clear", "set"), attribute=gold["column"], value=values)
    return rows[["action", "incident_id", "attribute", "value"]]


def _judged(analysis: SchemaAnalysis, gold: pd.DataFrame) -> pd.DataFrame:
    best = analysis.cells.query("rank == 1").rename(columns={"attribute": "column"})
    rows = gold.merge(best[["incident_id", "column", "value", "text", "confidence"]], how="left")
    forms = rows[["value", "text", "answers"]].fillna("").to_numpy().tolist()
    return rows.assign(
        right=[any(scoring.is_right(form, answers) for form in own) for *own, answers in forms]
    )


def f1(judged: pd.DataFrame) -> float:
    return scoring.rates(judged["right"].sum(), judged["value"].count(), judged["stated"].sum())["f1"]


def alone(options: Options, more: pd.DataFrame | None) -> tuple[Options, pd.DataFrame | None]:
    """The features that each incident would have as the only one of its corpus."""
    blank = options.blank.assign(blank_alone=1.0)
    if "blank_high" in blank:
        blank["blank_high"] = ((blank["blank_best"] + FEW * USUAL_HIGH / SCALE) / (1 + FEW)).clip(0)
    if more is not None:
        more = more.assign(**dict.fromkeys(["clarity", *more.filter(like="usual_")], 0.0))
    return replace(options, blank=blank), more


def fit(corpora: list[Corpus], mode: str) -> list[dict[str, float]]:
    rounds: list[dict[str, float]] = []
    for _ in range(2):
        features, groups, rights, says, offset = [], [], [], [], 0
        for corpus in corpora:
            columns = corpus.columns(mode)
            first = {name: ranking.chances(each, rounds[0]) for name, each in columns.items() if rounds}
            more = ranking.surroundings(columns, first) if rounds else {}
            for name, options in columns.items():
                right = corpus.right(name, options)
                for version in ((options, more.get(name)), alone(options, more.get(name))):
                    table, names = ranking.choices(*version)
                    kept = np.isin(table.group, table.group[right])
                    features.append(table.rows(kept).features[:, : len(names)])
                    groups.append(table.group[kept] + offset)
                    rights.append(right[kept])
                    says.append(np.full(kept.sum(), SAY_OF_A_CORPUS / len(columns) / len(set(groups[-1]))))
                    offset += len(options.blank)
        table = Choices(sparse.vstack(features, format="csr"), np.concatenate(groups))
        start, stiffness = np.zeros(len(names)), np.full(len(names), STIFFNESS)
        weights = table.fit(np.concatenate(rights), start, stiffness, np.concatenate(says))
        rounds.append(dict(zip(names, weights.round(3).tolist(), strict=True)))
    return rounds


def score(corpus: Corpus, scratch: Path, *, tuning: bool) -> dict[str, float]:
    def run(analysis: SchemaAnalysis, corrections: pd.DataFrame, **parameters: object) -> pd.DataFrame:
        path = scratch / f"{len(list(scratch.iterdir()))}.csv"
        write_csv(corrections, path)
        return corpus.scored(analysis.replace(corrections=path, **parameters), tuning=tuning)

    asked, examples = corpus.analysis, corpus.examples()
    plain, found = run(asked, examples[:0]), asked.replace(columns="")
    # The discovered columns, under the names of the gold columns that they stand for.
    paired = found.scores.query("attribute != ''")
    names = dict(zip(paired["attribute"], paired["column"], strict=True))
    kept = [replace(a, name=names[a.name]) for a in found.schema.attributes if a.name in names]
    implicata.schema.save_schema(replace(found.schema, attributes=tuple(kept)), scratch / "found.json")
    implicata.schema.save_schema(replace(found.schema, attributes=()), scratch / "none.json")
    found = found.replace(schema=scratch / "found.json")
    sure = plain[plain["confidence"] > 0.8]
    return {
        "asked": f1(plain),
        "right above 0.8": sure["right"].mean(),
        "cells above 0.8": len(sure),
        "asked, taught": f1(run(asked, examples)),
        "asked, mended": f1(run(asked, corpus.mendings(asked))),
        "examples alone": f1(run(found, examples, schema=scratch / "none.json")),
        "discovered": f1(run(found, examples[:0])),
        "discovered, taught": f1(run(found, examples[examples["attribute"].isin(names.values())])),
        "discovered, mended": f1(run(found, corpus.mendings(found).query("attribute in @paired.column"))),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("command", choices=("fit", "score"))
    parser.add_argument("questions", type=Path)
    parser.add_argument("corpora", nargs="+", type=Path)
    parser.add_argument("--tuning", action="store_true")
    given = parser.parse_args()
    corpora, scores = [Corpus(folder, given.questions) for folder in given.corpora], {}
    for left_out in corpora if given.command == "score" else [None]:
        others = [corpus for corpus in corpora if corpus is not left_out]
        weights = {mode: fit(others, mode) for mode in ("asked", "unasked")}
        if left_out is None:
            ranking.WEIGHTS.write_text(json.dumps(weights, indent=1) + "\n", encoding="utf-8")
            return
        with (
            mock.patch.object(teaching, "shipped_weights", weights.copy),
            tempfile.TemporaryDirectory() as folder,
        ):
            scores[left_out.name] = score(left_out, Path(folder), tuning=given.tuning)
    print(pd.DataFrame(scores).round(3).to_string())


if __name__ == "__main__":
    main()
