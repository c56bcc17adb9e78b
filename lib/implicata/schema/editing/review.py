"""Read what a user changed in a copy of records.xlsx, as rows of a corrections file."""

import pandas as pd

from implicata.base.errors import InputError

UNEDITED = "records as written"  # a hidden twin of the sheet `records`, which shows what was typed over
UNIT = "_unit"


def review_answers(review: pd.DataFrame) -> pd.DataFrame:
    """The answered rows of the review sheet, whose `value` is ours and whose `correction` is the user's."""
    actions, typed = review["action"].str.lower(), review["correction"] != ""
    actions = actions.mask(typed & actions.isin(["", "confirm"]), "set")
    values = review["correction"].mask(actions == "confirm", review.get("value"))
    return review.assign(action=actions, value=values, doc_id="")[actions != ""]


def overtyped(sheets: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """A `set` or `clear` for each cell of the sheet `records` that was changed. Deleted rows are no edits."""
    edits = {}
    if "records" in sheets and UNEDITED in sheets:
        now, written = sheets["records"], sheets[UNEDITED].set_index("incident_id").to_dict("index")
        if "incident_id" not in now:
            raise InputError("The corrections' sheet 'records' has lost its column incident_id: put it back.")
        for number, row in zip(now.index, now.to_dict("records"), strict=True):
            was = written.get(row["incident_id"], {})
            for column in (str(column) for column in was if row.get(column, was[column]) != was[column]):
                name = column.removesuffix(UNIT) if column.removesuffix(UNIT) in was else column
                value, unit = ((was | row).get(part, "") for part in (name, name + UNIT))
                value = f"{value} {unit}".strip() if value.lstrip("-").replace(".", "").isdigit() else value
                edits[number, name] = (number, "set" if value else "clear", row["incident_id"], name, value)
    columns = ["row", "action", "incident_id", "attribute", "value"]
    return pd.DataFrame(edits.values(), columns=columns).set_index("row")
