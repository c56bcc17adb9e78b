"""Measure the schema model on corpora with gold records: python schema_accuracy.py FOLDER...

Prints the tables of docs/schema-model.md. Columns are paired with attributes on one half of the incidents
and scored on the other.
"""

import sys
from collections.abc import Callable
from pathlib import Path
from statistics import mean
from unittest.mock import patch

import pandas as pd

import implicata
from implicata.schema import reports, scoring
from implicata.schema.analysis import SchemaAnalysis
from implicata.schema.attributes import Attribute, Schema
from implicata.schema.contexts.extended import FIRST
from implicata.schema.filling import cells as filling
from implicata.schema.model import joining, models

SEEDS = range(3)
UNCLUSTERED = 30


def f1(cells: pd.DataFrame, analysis: SchemaAnalysis) -> float:
    return scoring.overall(scoring.score_records(cells, analysis.gold))["f1"]


def unclustered(analysis: SchemaAnalysis) -> float:
    """The baseline: each of the commonest contexts is a column."""
    ballots, common = analysis.ballots, analysis.common_contexts.query("family != 'text'").head(UNCLUSTERED)
    attributes = [
        Attribute(context, ballots[family].types[0], {context: 1.0})
        for context, family in zip(common["context"], common["family"], strict=True)
    ]
    schema = Schema(tuple(attributes))
    return f1(filling.fill_cells(filling.weigh_evidence(schema, ballots), schema), analysis)


def with_runners_up(analysis: SchemaAnalysis) -> float:
    schema = Schema(analysis.schema.attributes + analysis.schema.runners_up)
    return f1(filling.fill(schema, analysis.ballots)[1], analysis)


def over_seeds(analysis: SchemaAnalysis, **parameters: object) -> list[float]:
    return [analysis.replace(seed=seed, **parameters).measures()["f1"] for seed in SEEDS]


def ablated(analysis: SchemaAnalysis, module: object, name: str, stand_in: object) -> float:
    """Mean F1 with one part of the model replaced. Stages and the cache would not see the patch."""
    with patch.object(module, name, stand_in), patch.object(reports, "SMALL", float("inf")):
        return mean(over_seeds(implicata.discover_schema(analysis.source)))


def without(unwanted: Callable[[pd.DataFrame], pd.Series]) -> Callable[..., pd.DataFrame]:
    sightings = models.sightings
    return lambda *tables: (seen := sightings(*tables))[~unwanted(seen)].reset_index(drop=True)


def comparison(analysis: SchemaAnalysis) -> dict[str, float]:
    default = over_seeds(analysis)
    rows = {
        f"{UNCLUSTERED} commonest phrases, not clustered": unclustered(analysis.replace(model="paper")),
        f"{UNCLUSTERED} commonest paths, not clustered": unclustered(analysis),
    }
    for model, contexts in (
        ("paper", "phrase"),
        ("paper", "path"),
        ("extended", "phrase"),
        ("extended", "tsg"),
    ):
        rows[f"{model}, {contexts}"] = mean(over_seeds(analysis, model=model, contexts=contexts))
    rows["default"] = mean(default)
    rows["default, with its runners-up"] = mean(
        with_runners_up(analysis.replace(seed=seed)) for seed in SEEDS
    )
    ablations = {
        "things": (models, "THING_CONTEXTS", 0),
        "roles": (models, "transfer_roles", lambda _: {}),
        "joining of near-duplicates": (joining, "_likeness", lambda *_: 0.0),
        "first-of-its-type contexts": (
            models,
            "sightings",
            without(lambda s: s["context"].str.startswith(FIRST)),
        ),
    }
    rows |= {f"default without {part}": ablated(analysis, *how) for part, how in ablations.items()}
    rows["default, mean of ten seeds"] = mean(analysis.replace(seed=s).measures()["f1"] for s in range(10))
    return rows | {"default, lowest seed": min(default), "default, highest seed": max(default)}


def details(analysis: SchemaAnalysis) -> None:
    names, scores = analysis.attributes["attribute"].tolist(), analysis.scores
    place = [names.index(name) + 1 if name else None for name in scores["attribute"]]
    print(scores.assign(place=place).round(2).to_string(index=False))
    print(f"{len(names)} columns:", ", ".join(names))


def main(folders: list[Path]) -> None:
    table = {}
    for folder in folders:
        analysis = implicata.discover_schema(folder)
        print(f"\n{folder.name}: F1 {analysis.measures()['f1']:.3f}")
        details(analysis)
        table[folder.name] = comparison(analysis)
    print(pd.DataFrame(table).round(3).to_string())


if __name__ == "__main__":
    main([Path(folder) for folder in sys.argv[1:]])
