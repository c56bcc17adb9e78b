"""Fit the confidence of discovered cells on corpora with gold records: python confidence.py FOLDER...

It is fitted on the pairing half of the incidents. The printed table is from the other half, each corpus
with weights from the other corpora. The shipped weights are then fitted on all.
"""

import json
import sys
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

import implicata
from implicata.schema import scoring
from implicata.schema.filling import confidence

SEEDS = range(3)
SURE = 0.8
BANDS = [0, 0.3, 0.5, 0.7, SURE, 1]


def judged(folder: Path, seed: int) -> pd.DataFrame:
    """The best values of the paired columns, each with its features, its half and whether it is right."""
    analysis, seen, features = implicata.discover_schema(folder, seed=seed), {}, confidence.features

    def noting(candidate, cell, attribute):  # type: ignore[no-untyped-def]
        return seen.setdefault((attribute.name, candidate.value_id), features(candidate, cell, attribute))

    with patch.object(confidence, "features", noting):
        cells = analysis.cells
    ids = cells.loc[cells["rank"] == 1, ["incident_id", "attribute", "value_id"]]
    halves = (scoring.judged_cells(cells, analysis.gold, analysis.scores, half=half) for half in (0, 1))
    table = pd.concat([each.assign(half=half) for half, each in enumerate(halves)]).merge(ids)
    known = pd.DataFrame([seen[key] for key in zip(table["attribute"], table["value_id"], strict=True)])
    return known.astype(float).assign(corpus=folder.name, half=table["half"], right=table["right"])


def fit(table: pd.DataFrame) -> pd.Series:
    """Each corpus has the same say."""
    table = table[table["half"] == 0]
    known, say = (
        table.drop(columns=["corpus", "half", "right"]),
        1000 / table["corpus"].map(table["corpus"].value_counts()),
    )
    model = LogisticRegression(fit_intercept=False, max_iter=500).fit(
        known, table["right"], sample_weight=say
    )
    return pd.Series(model.coef_[0], known.columns)


def main(folders: list[Path]) -> None:
    table = pd.concat([judged(folder, seed) for folder in folders for seed in SEEDS], ignore_index=True)
    rows = {}
    for corpus, own in table[table["half"] == 1].groupby("corpus"):
        weights = fit(table[table["corpus"] != corpus])
        chances = confidence.CEILING / (1 + np.exp(-own[weights.index] @ weights))
        bands = own.groupby(pd.cut(chances, BANDS))["right"]
        rows[corpus] = {band: f"{right.mean():.2f} ({len(right) // len(SEEDS)})" for band, right in bands}
    print(pd.DataFrame(rows).T.sort_index(axis=1).fillna("").to_string())
    confidence.WEIGHTS.write_text(json.dumps(fit(table).round(3).to_dict(), indent=1) + "\n")


if __name__ == "__main__":
    main([Path(folder) for folder in sys.argv[1:]])
