"""schema.json: a learned schema as a file that later releases still read."""

import hashlib
import json
import math
from dataclasses import MISSING, asdict, fields, replace
from pathlib import Path
from typing import Any, get_args, get_origin, get_type_hints

from implicata.base.errors import InputError
from implicata.base.files import replacing
from implicata.schema.attributes import TYPES, Attribute, Schema, name_fault
from implicata.schema.exports.migration import migrated
from implicata.schema.values.meanings import DIMENSIONS

FORMAT = "implicata schema"
FORMAT_VERSION = 3
CHOICES = {"type": TYPES, "contexts": ("phrase", "path", "tsg"), "model": ("paper", "extended")}


def schema_text(schema: Schema) -> str:
    content = {"format": FORMAT, "format_version": FORMAT_VERSION, **asdict(schema)}
    if schema.before:
        content["checksum"] = _checksum(content)
    return json.dumps(content, indent=1, ensure_ascii=False, allow_nan=False) + "\n"


def save_schema(schema: Schema, path: Path | str) -> None:
    with replacing(path) as draft:
        draft.write_bytes(schema_text(schema).encode())


def load_schema(path: Path | str) -> Schema:
    """Read a saved schema, which may have been edited by hand, and say what is wrong with it if anything."""
    try:
        content = json.loads(Path(path).read_bytes())
        if not isinstance(content, dict) or not isinstance(content.get("format_version"), int):
            raise ValueError("it has no format_version")
        if content["format_version"] <= FORMAT_VERSION:
            return migrated(_schema(content)) if content["format_version"] < 3 else _schema(content)
    except (OSError, ValueError, RecursionError, OverflowError) as error:
        raise InputError(
            f"Cannot use {path} as a schema ({error}): give the schema.json of an earlier run"
        ) from error
    raise InputError(
        f"{path} has format version {content['format_version']}, and this release reads up to "
        f"{FORMAT_VERSION}: upgrade implicata, or learn the schema again"
    )


def schema_from_text(text: str) -> Schema:
    """Undo `schema_text`."""
    return _schema(json.loads(text))


def _schema(content: dict[str, Any]) -> Schema:
    schema: Schema = _built(Schema, content | {"before": None}, "the schema")
    for attributes in (schema.attributes, schema.runners_up):
        for at, attribute in enumerate(attributes):
            if any(len(meaning) != DIMENSIONS + 1 for meaning in attribute.meanings):
                raise ValueError(f"a meaning of {attribute.name!r} has not {DIMENSIONS + 1} numbers")
            if fault := name_fault(attribute.name, (other.name for other in attributes[:at])):
                raise ValueError(fault)
    # Going back to what it was would lose any change that has been made by hand.
    undoable = isinstance(content.get("before"), dict) and content.get("checksum") == _checksum(content)
    return replace(schema, before=_schema(content["before"])) if undoable else schema


def _checksum(content: dict[str, Any]) -> str:
    """Of the fields that the file has, so that it holds when a later version has more."""
    own = {field.name: content[field.name] for field in fields(Schema) if field.name in content}
    own = json.loads(json.dumps(own | {"before": None}), parse_int=float)  # an editor may write 1.0 as 1
    return hashlib.sha256(json.dumps(own, sort_keys=True).encode()).hexdigest()[:16]


def _built(kind: Any, content: Any, where: str) -> Any:
    """Make a dataclass from a JSON object, checking each field against its annotation."""
    if not isinstance(content, dict):
        raise ValueError(f"{where} is not an object")
    hints, values = get_type_hints(kind), {}
    for field in fields(kind):
        if content.get(field.name) is None:
            if field.default is MISSING and field.default_factory is MISSING:
                raise ValueError(f"{where} has no {field.name!r}")
            continue
        value = values[field.name] = _checked(
            hints[field.name], content[field.name], f"{field.name!r} of {where}"
        )
        if isinstance(value, str) and value not in CHOICES.get(field.name, [value]):
            raise ValueError(f"{where} has the unknown {field.name} {value!r}")
    return kind(**values)


def _checked(kind: Any, value: Any, where: str) -> Any:
    if kind is Attribute:
        return _built(kind, value, f"attribute {value.get('name')!r}" if isinstance(value, dict) else where)
    if get_origin(kind) is tuple and isinstance(value, list):
        return tuple(_checked(get_args(kind)[0], item, where) for item in value)
    if get_origin(kind) is dict and isinstance(value, dict):
        return {key: _checked(get_args(kind)[1], item, where) for key, item in value.items()}
    if kind is float and type(value) in (int, float) and math.isfinite(value):
        return float(value)
    if kind is not float and type(value) is kind:
        return value
    raise ValueError(f"{where} cannot be {str(value)[:40]!r}")
