"""Values that a report states together, such as a name and an age, stay together in a child table."""

import pandas as pd

from implicata.schema.attributes import Schema
from implicata.schema.editing.corrections import BY_USER

TOGETHER = ["incident_id", "item", "attribute", "value", "doc_id", "start", "end", "text"]
TYPED_IN = -2  # stands for the `value_id` of a name that no report holds; -1 means no bearer
ITEM = ["incident_id", "group", "bearer"]


def stated_together(cells: pd.DataFrame, values: pd.DataFrame, schema: Schema) -> pd.DataFrame:
    """One row a value. The rows of one `item` of an incident describe one person or thing.

    Every person of a group has an item, with or without an age.
    """
    groups = {attribute.name: attribute.group for attribute in schema.attributes if attribute.group}
    people = [attribute.name for attribute in schema.attributes if attribute.type == "person"]
    true = cells[(cells["status"] != "rival") & cells["attribute"].isin(groups)].reset_index(drop=True)
    ids = true["value_id"].fillna(TYPED_IN).astype("int64")
    true = true.assign(group=true["attribute"].map(groups).astype("str"), value_id=ids, bearer=ids)
    is_name = true["attribute"].isin(people)
    # A group is about its people, or else about its first column: a town, and not the region beside it.
    firsts = {groups[name]: name for name in reversed([*people, *groups]) if name in groups}
    leads = is_name | true["attribute"].isin(firsts.values())
    # What the user put beside a name in the records belongs to that name.
    first_names = true.loc[is_name & (true["rank"] == 1), ITEM].drop_duplicates(ITEM[:2])
    insisted = true[~leads & true["status"].isin(BY_USER.values())].drop(columns="bearer")
    guests = pd.concat([insisted.merge(first_names), _guests(values, true[~leads], true[leads])])
    guests = guests.drop_duplicates([*ITEM, "attribute"])
    bearers = pd.concat([true[is_name], true[leads & ~is_name].merge(guests[ITEM].drop_duplicates())])
    table = pd.concat([bearers, guests]).sort_values(
        ["incident_id", "bearer", "group"], kind="stable", ignore_index=True
    )
    item = (~table.duplicated(ITEM)).groupby(table["incident_id"]).cumsum().astype("int64")
    return table.assign(item=item)[TOGETHER]


def _guests(values: pd.DataFrame, cells: pd.DataFrame, bearers: pd.DataFrame) -> pd.DataFrame:
    """The mentions of these cells' values that stand beside a bearer, the most repeated first."""
    # Two people of different columns may have one age, so an age goes only with the names of its own group.
    guests = values.merge(cells[["attribute", "value_id", "group"]]).merge(bearers[ITEM].drop_duplicates())
    times = guests.groupby(["bearer", "attribute", "value_id"])["story"].transform("nunique")
    return guests.loc[times.sort_values(ascending=False, kind="stable").index]
