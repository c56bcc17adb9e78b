"""Gold labels, which sit beside the documents and are read for evaluation only."""

from pathlib import Path

import pandas as pd

from implicata.base.tables import write_csv
from implicata.text.corpus import Corpus
from implicata.text.readers import read_table


def read_gold(corpus: Corpus, name: str) -> pd.DataFrame | None:
    if name not in corpus.gold_files:
        return None
    table = read_table(corpus.gold_files[name])
    for column in table:
        if column.endswith(("start", "end")) or column == "stated":
            table[column] = pd.to_numeric(table[column]).astype("Int64")
    return table


def write_gold(folder: Path | str, name: str, table: pd.DataFrame) -> Path:
    path = Path(folder) / f"gold_{name}.csv"
    write_csv(table, path)
    return path
