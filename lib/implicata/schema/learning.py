"""From clusters of contexts to a schema."""

from dataclasses import replace

import pandas as pd

from implicata.schema.attributes import Schema
from implicata.schema.columns import choose_columns
from implicata.schema.naming import column_names
from implicata.schema.votes import Ballot

NOISE = "noise"


def learn_schema(
    clusters: pd.DataFrame, ballots: dict[str, Ballot], *, model: str, contexts: str, max_columns: int
) -> tuple[Schema, pd.DataFrame]:
    """The schema, and the clusters with each context's `attribute`: a column's name, or "noise"."""
    columns = choose_columns(clusters, ballots, extended=model == "extended", max_columns=max_columns)
    by_context = clusters.set_index("context")
    names = column_names(columns, by_context["words"].to_dict(), by_context["incidents"].to_dict())
    attributes = tuple(
        replace(column.attribute, name=name) for column, name in zip(columns, names, strict=True)
    )
    owners = {
        context: name for column, name in zip(columns, names, strict=True) for context in column.contexts
    }
    table = clusters.assign(attribute=clusters["context"].map(owners).fillna(NOISE).astype("str"))
    return Schema(attributes, contexts, model), table
