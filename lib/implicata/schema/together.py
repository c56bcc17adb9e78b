"""Values that a report states together, such as a name and an age, stay together in a child table."""

import pandas as pd

TOGETHER = ["incident_id", "item", "attribute", "value", "doc_id", "start", "end", "text"]


def stated_together(cells: pd.DataFrame, values: pd.DataFrame) -> pd.DataFrame:
    """One row a value. The rows of one `item` of an incident describe one person or thing."""
    true = cells[cells["status"] != "rival"].dropna(subset="value_id").astype({"value_id": "int64"})
    guests = values[values["bearer"].isin(true["value_id"])].merge(true[["attribute", "value_id"]])
    times = guests.groupby(["bearer", "attribute", "value_id"])["story"].transform("nunique")
    guests = guests.loc[times.sort_values(ascending=False, kind="stable").index]
    guests = guests.drop_duplicates(["bearer", "attribute"])
    bearers = true.assign(bearer=true["value_id"])[true["value_id"].isin(guests["bearer"])]
    table = pd.concat([bearers, guests]).sort_values(
        ["incident_id", "bearer"], kind="stable", ignore_index=True
    )
    item = table.groupby("incident_id")["bearer"].rank(method="dense").astype("int64")
    return table.assign(item=item)[TOGETHER]
