"""Frozen parameter sets that carry their own defaults, allowed values and help."""

import difflib
import math
import numbers
import os
from collections.abc import Mapping, Sequence
from dataclasses import Field, dataclass, field, fields
from pathlib import Path
from typing import Any, Self

from implicata.base.errors import InputError
from implicata.base.files import counted_from

TRUTH = {"true": True, "yes": True, "on": True, "1": True}
TRUTH |= {"false": False, "no": False, "off": False, "0": False}
KINDS = {str: "text", int: "a whole number", float: "a number", bool: "true or false"}


def parameter[Value: (str, int, float, bool)](
    default: Value,
    help: str,
    *,
    choices: Sequence[Value] = (),
    minimum: float | None = None,
    maximum: float | None = None,
    file: bool = False,
) -> Value:
    """Declare a parameter. Its type is its default's; `file` marks the path of a file that is read."""
    rules = {"help": help, "choices": tuple(choices), "minimum": minimum, "maximum": maximum, "file": file}
    return field(default=default, metadata=rules)


def allowed(declared: Field[Any]) -> str:
    """Say in words which values a parameter takes."""
    rules, kind = declared.metadata, KINDS[type(declared.default)]
    low, high = rules["minimum"], rules["maximum"]
    if rules["choices"]:
        return "one of " + ", ".join(map(str, rules["choices"]))
    if low is not None and high is not None:
        return f"{kind} from {low} to {high}"
    if low is not None:
        return f"{kind}, {low} or more"
    if high is not None:
        return f"{kind}, {high} or less"
    return "the path of a file" if rules["file"] else kind


@dataclass(frozen=True, kw_only=True)
class Parameters:
    """Converts and checks each value, since command lines and YAML files deliver them in any type."""

    def __post_init__(self) -> None:
        for declared in fields(self):
            object.__setattr__(self, declared.name, _checked(declared, getattr(self, declared.name)))

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> Self:
        """Build the set from names and values, refusing a name that it does not have."""
        names = [declared.name for declared in fields(cls)]
        for name in values:
            if name not in names:
                close = difflib.get_close_matches(str(name), names, n=1)
                fix = f"did you mean {close[0]!r}?" if close else "use one of " + ", ".join(names)
                raise InputError(f"Unknown parameter {name!r}: {fix}")
        return cls(**values)

    def changed(self) -> dict[str, Any]:
        """The values that differ from their defaults."""
        return {f.name: getattr(self, f.name) for f in fields(self) if getattr(self, f.name) != f.default}

    def files(self) -> dict[str, Path]:
        """The files that parameters name."""
        named = [f.name for f in fields(self) if f.metadata["file"] and getattr(self, f.name)]
        return {name: Path(getattr(self, name)) for name in named}


def _checked(declared: Field[Any], given: Any) -> Any:
    rules = declared.metadata
    try:
        value = _converted(type(declared.default), given)
        valid = (
            (not rules["choices"] or value in rules["choices"])
            and (rules["minimum"] is None or value >= rules["minimum"])
            and (rules["maximum"] is None or value <= rules["maximum"])
        )
    except ValueError, TypeError, KeyError:
        valid = False
    if not valid:
        raise InputError(f"Parameter {declared.name} cannot be {given!r}: give {allowed(declared)}")
    if rules["file"] and value:
        value = str(Path(value).expanduser())
        if not Path(value).is_file():
            fault = f"names {value!r}, which is no file{counted_from(value)}"
            raise InputError(f"Parameter {declared.name} {fault}: check the path")
    return value


def _converted(kind: type, given: Any) -> Any:
    if kind is bool:
        return TRUTH[str(given).lower()]
    if kind is str:
        # papermill and YAML turn a column named 2020 into a number, and an empty value into None.
        return "" if given is None else str(given) if isinstance(given, numbers.Real) else os.fspath(given)
    if isinstance(given, bool) or not math.isfinite(float(given)):
        raise ValueError(given)
    if kind is int and float(given) % 1:
        raise ValueError(given)
    return kind(given)
