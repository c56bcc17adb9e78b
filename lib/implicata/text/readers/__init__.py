"""One reader for each kind of file."""

from pathlib import Path
from collections.abc import Sequence

import pandas as pd

from implicata.base.errors import InputError
from implicata.base.tables import from_text


def read_table(path: Path | str, required: Sequence[str] = ()) -> pd.DataFrame:
    table = pd.read_csv(path, dtype="str", keep_default_na=False).map(from_text).astype("str")
    if missing := [name for name in required if name not in table]:
        raise InputError(f"{path} lacks the column {missing[0]}. Add it.")
    return table
