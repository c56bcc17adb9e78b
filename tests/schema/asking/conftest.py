import pandas as pd
import pytest

import implicata
from implicata.base.files import shipped
from implicata.base.tables import write_csv


@pytest.fixture(scope="session")
def recalls():
    """The sample of recalls with its questions, answered by the real model."""
    data = shipped("data")
    return implicata.discover_schema(data / "recalls", columns=data / "recall_questions.csv", workers=1)


@pytest.fixture
def table(tmp_path):
    """Write rows to a new CSV file."""

    def path(rows, columns=("action", "incident_id", "attribute", "value")):
        file = tmp_path / f"table-{len(list(tmp_path.iterdir()))}.csv"
        write_csv(pd.DataFrame(rows, columns=list(columns)), file)
        return file

    return path
