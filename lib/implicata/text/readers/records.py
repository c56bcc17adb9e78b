"""JSON, JSON Lines and DataFrames as tables. Their texts stay exactly as given."""

import json
import re
from collections.abc import Collection, Iterator
from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd

from implicata.text.readers import limits
from implicata.text.readers.cells import as_lines
from implicata.text.readers.excel import cell_text
from implicata.text.readers.header import Table, key, known_names, unused
from implicata.text.readers.plain import storable
from implicata.text.readers.reading import Unreadable, as_format

# Numbers stay as they were written, so that the id 1.10 is not 1.1.
DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False)
PARQUET_BATCH = 64  # rows
STEPS = re.compile(r"(?:recipe)?(?:steps?|instructions?|directions)|action|method|procedure")


def read_json(text: str, names: Collection[str], *, lines: bool) -> Table:
    """A file of either kind, since each is often saved under the other's suffix."""
    try:
        records = _records(DECODER.decode(text), names)
    except RecursionError as error:
        raise Unreadable("damaged: its JSON is nested too deeply") from error
    except json.JSONDecodeError as error:
        if lines or error.msg == "Extra data":
            return _read_lines(text)
        raise Unreadable(f"not valid JSON in line {error.lineno} ({error.msg}); mend that line") from error
    limits.check(len(records), limits.MAX_ROWS, "rows")
    return _table(dict(enumerate(records, 1)), "record")


def as_frame(texts: pd.Series) -> pd.DataFrame:
    """A Series of texts as a table. An index of names gives the ids."""
    is_named = pd.api.types.is_string_dtype(texts.index) and texts.index.is_unique
    return (texts.rename_axis("doc_id") if is_named else texts).to_frame("text")


def read_parquet(data: bytes) -> Table:
    import pyarrow as pa
    from pyarrow import parquet

    with as_format("a Parquet file"):
        about = parquet.read_metadata(BytesIO(data))
        groups = [about.row_group(number) for number in range(about.num_row_groups)]
        limits.check(about.num_rows, limits.MAX_ROWS, "rows")
        values = sum(group.column(n).num_values for group in groups for n in range(group.num_columns))
        limits.check(values, limits.MAX_CELLS, "cells")
        limits.check(sum(group.total_byte_size for group in groups), limits.MAX_FILE_BYTES, "bytes unpacked")
        file, batches, size = parquet.ParquetFile(BytesIO(data)), [], 0
        for batch in file.iter_batches(PARQUET_BATCH):  # a text is stored once, however many rows hold it
            batches.append(batch)
            limits.check(size := size + batch.nbytes, limits.MAX_FILE_BYTES, "bytes unpacked")
        return read_frame(
            pa.Table.from_batches(batches, file.schema_arrow).to_pandas(integer_object_nulls=True)
        )


def read_frame(frame: pd.DataFrame) -> Table:
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    columns: dict[str, list[str]] = {}
    for name, cells in frame.items():
        values = zip(cells.tolist(), cells.isna().tolist(), strict=True)
        columns[unused(storable(str(name)), columns)] = ["" if absent else _cell(v) for v, absent in values]
    return Table(columns, list(range(1, len(frame) + 1)))


def _read_lines(text: str) -> Table:
    limits.check(text.count("\n"), limits.MAX_ROWS, "rows")
    records, skipped = {}, []
    for number, line in enumerate(text.split("\n"), 1):  # splitlines would also cut texts at U+2028
        if line := line.strip().lstrip("\ufeff"):
            try:
                records[number] = DECODER.decode(line)
            except (json.JSONDecodeError, RecursionError) as error:
                cause = getattr(error, "msg", "nested too deeply")
                skipped.append((f"line {number}", f"not valid JSON ({cause}); mend that line"))
    if skipped and not any(isinstance(record, dict) for record in records.values()):
        raise Unreadable(f"{skipped[0][0]} is {skipped[0][1]}, and give each record one line")
    table = _table(records, "line")
    table.skipped = skipped
    return table


def _records(value: Any, names: Collection[str]) -> list:
    """The rows of a JSON value, in the shapes that programs and pandas write."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    if {"columns", "data"} <= value.keys() <= {"columns", "index", "data"} and _is_rows(value):  # "split"
        return [dict(zip(map(str, value["columns"]), row, strict=False)) for row in value["data"]]
    if any(STEPS.fullmatch(key(name)) and _are_steps(part) for name, part in value.items()):
        return [value]
    parts, named = list(value.values()), known_names(list(value), names)
    if parts and all(isinstance(part, dict) for part in parts):
        if not named:  # {"a": {"text": ...}}
            return [{"doc_id": name} | part for name, part in value.items()]
        return [{name: part.get(row) for name, part in value.items()} for row in parts[0]]
    lists = [part for part in parts if isinstance(part, list) and part]
    tables = [part for part in lists if all(isinstance(row, dict) for row in part)]
    if len(tables) == 1 and not known_names(list(value), set(names) - {"id"}):  # {"articles": [...]}
        return tables[0]
    if named and len(lists) == len(parts) and len(set(map(len, lists))) == 1:  # {"text": [...]}
        return [dict(zip(value, row, strict=True)) for row in zip(*lists, strict=True)]
    return [value]


def _is_rows(split: dict[str, Any]) -> bool:
    return isinstance(split["data"], list) and all(
        isinstance(row, list) for row in (split["columns"], *split["data"])
    )


def _are_steps(value: object) -> bool:
    """Whether these are the steps of one text, and not records with ids of their own."""
    return isinstance(value, list) and bool(as_lines(value)) and not any("doc_id" in each for each in value)


def _table(records: dict[int, Any], unit: str) -> Table:
    rows = [dict(_flat(each if isinstance(each, dict) else {"text": each})) for each in records.values()]
    names = dict.fromkeys(name for row in rows for name in row)
    limits.check(len(names) * len(rows), limits.MAX_CELLS, "cells")
    return Table(
        {name: [row.get(name, "") for row in rows] for name in names}, list(records), unit, is_verbatim=True
    )


def _flat(record: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """An object within a record gives columns such as "source.name"."""
    for name, value in record.items():
        if isinstance(value, dict):
            yield from ((storable(f"{name}.{inner}"), _cell(part)) for inner, part in value.items())
        else:
            is_text = (STEPS.fullmatch(key(name)) or key(name) == "text") and _are_steps(value)
            yield storable(name), _cell(as_lines(value) if is_text else value)


def _cell(value: object) -> str:
    value = value.tolist() if isinstance(value, np.ndarray) else value
    if isinstance(value, list | tuple) and all(isinstance(part, str) for part in value):
        return storable("\n".join(value))  # steps or paragraphs
    if isinstance(value, list | dict):
        return storable(json.dumps(value, ensure_ascii=False, default=str))
    return value.decode("utf-8", "replace") if isinstance(value, bytes) else cell_text(value)
