"""The child table."""

import pandas as pd

from implicata.schema.attributes import Attribute, Schema
from implicata.schema.filling.together import stated_together


def test_a_value_of_two_columns_is_in_an_item_once():
    values = pd.DataFrame({"value": ["Dover", "Kent"], "value_id": [0, 1], "bearer": [-1, 0]}).assign(
        incident_id="a", story="r", doc_id="r", start=0, end=1, text="x"
    )
    columns = pd.DataFrame({"attribute": ["town", "region"]})
    cells = columns.merge(values.drop(columns=["bearer", "story"]), how="cross").assign(status="also", rank=2)
    schema = Schema(tuple(Attribute(name, "place", {}, group="town") for name in columns["attribute"]))
    table = stated_together(cells, values, schema)[["item", "attribute", "value"]]
    assert table.to_numpy().tolist() == [[1, "town", "Dover"], [1, "region", "Kent"]]
