"""From the chances of a column's options to its cells, their evidence, and the blanks that are in doubt."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from implicata.schema.asking.options import Options
from implicata.schema.asking.spans import Spans
from implicata.schema.attributes import Attribute
from implicata.schema.filling.cells import CELLS, MOST_RIVALS, SHOWN
from implicata.schema.filling.confidence import CEILING
from implicata.schema.model.sampler import Floats
from implicata.schema.values.lexicon import FAMILIES, TEXT

FILLS = 0.25  # the chance from which a value fills its cell; half of the F1 to be had is best
DOUBTFUL = 0.08  # and from which it is a rival, or makes a blank doubtful
BLANKS = ["incident_id", "attribute", "confidence", "value", "doc_id", "start", "end"]
NO_MENTION = -10  # from here down, the `value_id` of words that are no mention


def chosen_cells(
    attribute: Attribute, options: Options, chances: Floats, spans: Spans, *, among: NDArray[np.bool_]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The evidence and the cells of the incidents `among`. Other forms of the best are no rivals."""
    best, confidence = options.best(chances)
    winner, sure = best[options.incident], confidence[options.incident]
    is_best = options.value == options.value[winner]
    chance = np.where(is_best, sure, options.by_value(chances) * ~options.agrees_with(best))
    table = _located(options, spans).assign(
        attribute=attribute.name,
        context=attribute.question or "(your examples)",
        confidence=(CEILING * chance).round(3),
        weight=chances[: len(chance)].round(3),
        status=np.where(is_best, "best", "rival"),
        value_id=options.table["value_id"].fillna(pd.Series(NO_MENTION - options.value)),
        same=options.value,
    )
    table = table[(sure >= FILLS) & among[options.incident] & (chance >= DOUBTFUL)]
    table = table.sort_values(
        ["incident", "status", "confidence", "same", "weight"], ascending=[True, True, False, True, False]
    )
    table[["value", "value_id"]] = table.groupby("same")[["value", "value_id"]].transform("first")
    table = table[(table["weight"] >= DOUBTFUL / 4) | ~table["same"].duplicated()]
    cells = table.assign(reports=table.groupby("same")["story"].transform("nunique")).drop_duplicates("same")
    cells = cells.assign(rank=cells.groupby("incident").cumcount() + 1).astype({"value_id": "int64"})
    cells = cells[cells["rank"] <= 1 + MOST_RIVALS]
    evidence = table.loc[table["same"].isin(cells["same"]), SHOWN].astype({"value_id": "int64"})
    return evidence, cells[CELLS]


def doubtful_blanks(name: str, options: Options, chances: Floats, spans: Spans) -> pd.DataFrame:
    """The empty cells whose best option has some chance, each with that option."""
    best, confidence = options.best(chances)
    doubtful = (confidence >= DOUBTFUL) & (confidence < FILLS)
    rows = _located(options, spans).iloc[best[doubtful]]
    return rows.assign(attribute=name, confidence=(1 - confidence[doubtful]).round(3))[BLANKS]


def unjudged_blanks(
    attributes: Sequence[Attribute], cells: pd.DataFrame, values: pd.DataFrame
) -> pd.DataFrame:
    """The empty cells whose incident states a value of their column's kind. They have no confidence."""
    firsts = values[[*BLANKS[3:], "incident_id"]].assign(
        family=values["type"].map(FAMILIES), confidence=np.nan
    )
    firsts = firsts.drop_duplicates(["incident_id", "family"])
    filled, parts = cells[cells["rank"] == 1].groupby("attribute")["incident_id"].unique(), []
    for attribute in (attribute for attribute in attributes if attribute.type != TEXT):
        own = firsts[firsts["family"] == FAMILIES[attribute.type]]
        parts.append(
            own[~own["incident_id"].isin(filled.get(attribute.name, []))].assign(attribute=attribute.name)
        )
    return pd.concat([firsts[:0].assign(attribute=""), *parts])[BLANKS]


def _located(options: Options, spans: Spans) -> pd.DataFrame:
    reports = spans.reports.reset_index()[["doc_id", "incident_id", "story"]]
    return options.table.join(reports, on="report")
