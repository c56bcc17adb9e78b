from dataclasses import dataclass

import pytest

from implicata import InputError
from implicata.base.parameters import Parameters, parameter


@dataclass(frozen=True, kw_only=True)
class Example(Parameters):
    alpha: float = parameter(0.05, "level", minimum=0, maximum=1)
    lag: int = parameter(1, "lag", minimum=1)
    difference: bool = parameter(False, "difference")
    column: str = parameter("", "column")
    method: str = parameter("a", "method", choices=("a", "b"))
    weights: str = parameter("", "file", file=True)


def test_values_from_a_command_line_take_their_types():
    given = Example.of({"alpha": "1e-2", "lag": "3", "difference": "false", "column": "007"})
    assert (given.alpha, given.lag, given.difference, given.column) == (0.01, 3, False, "007")
    assert given.changed() == {"alpha": 0.01, "lag": 3, "column": "007"}


@pytest.mark.parametrize(
    ("name", "value", "fix"),
    [
        ("alpha", 2, "from 0 to 1"),
        ("alpha", "nan", "from 0 to 1"),
        ("lag", "1.5", "whole number"),
        ("lag", True, "whole number"),
        ("lag", [1, 2], "whole number"),
        ("difference", "perhaps", "true or false"),
        ("method", "c", "one of a, b"),
        ("weights", "missing.json", "no file"),
        ("alhpa", 0.1, "did you mean 'alpha'"),
    ],
)
def test_a_bad_value_is_refused_with_the_fix(name, value, fix):
    with pytest.raises(InputError, match=f"{name}.*{fix}"):
        Example.of({name: value})
