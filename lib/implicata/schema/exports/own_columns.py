"""The input's own columns beside the records, so that the table joins back to its owner's data."""

import pandas as pd

from implicata.schema.attributes import RESERVED, Schema
from implicata.schema.editing.overtyping import UNIT
from implicata.schema.editing.workbook_edits import TELLING
from implicata.text.readers.header import key, unused


def with_own_columns(
    records: pd.DataFrame, given: pd.DataFrame, incidents: pd.DataFrame, schema: Schema
) -> pd.DataFrame:
    """Add each column of `given`, which is indexed by `doc_id`, where an incident's reports agree on it."""
    incident_of = given.index.map(incidents.set_index("doc_id")["incident_id"])
    ours = {name.casefold() for name in (*records, *RESERVED)}
    units = tuple(a.name.casefold() + UNIT for a in schema.attributes)
    taken, added = ours | {header.casefold() for header in given}, dict[str, pd.Series]()
    for header in given:
        cells = given[header].set_axis(incident_of)
        cells = cells[cells.str.strip() != ""]
        agreed = cells[cells.str.strip().groupby(level=0).transform("nunique") == 1].groupby(level=0).first()
        name = " ".join("".join(c if c.isprintable() else " " for c in header).split())
        if agreed.empty or (key(name) == key("incident_id") and (agreed.str.strip() == agreed.index).all()):
            continue
        if not name or name.casefold() in ours or name.casefold().startswith(units) or key(name) in TELLING:
            name = f"source_{name}"
            name += unused(name.casefold(), taken).removeprefix(name.casefold())
        ours.add(name.casefold())
        taken.add(name.casefold())
        added[name] = agreed
    return records.join(pd.DataFrame(added, dtype="str"), on="incident_id") if added else records
