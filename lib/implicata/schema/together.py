"""Values that a report states together, such as a name and an age, stay together in a child table."""

import pandas as pd

from implicata.schema.attributes import Schema

TOGETHER = ["incident_id", "item", "attribute", "value", "doc_id", "start", "end", "text"]


def stated_together(cells: pd.DataFrame, values: pd.DataFrame, schema: Schema) -> pd.DataFrame:
    """One row a value. The rows of one `item` of an incident describe one person or thing."""
    true = cells[cells["status"] != "rival"].dropna(subset="value_id").astype({"value_id": "int64"})
    groups = {attribute.name: attribute.group for attribute in schema.attributes}
    true = true.assign(group=true["attribute"].map(groups).astype("str"), bearer=true["value_id"])
    # Two people of different columns may have one age, so an age goes only with the names of its own group.
    guests = values.merge(true[["attribute", "value_id", "group"]]).merge(
        true[["bearer", "group"]].drop_duplicates()
    )
    guests = guests[guests["group"] != ""]
    times = guests.groupby(["bearer", "attribute", "value_id"])["story"].transform("nunique")
    guests = guests.loc[times.sort_values(ascending=False, kind="stable").index]
    guests = guests.drop_duplicates(["bearer", "attribute"])
    bearers = true.merge(guests[["bearer", "group"]].drop_duplicates())
    table = pd.concat([bearers, guests]).sort_values(
        ["incident_id", "bearer"], kind="stable", ignore_index=True
    )
    item = table.groupby("incident_id")["bearer"].rank(method="dense").astype("int64")
    return table.assign(item=item)[TOGETHER]
