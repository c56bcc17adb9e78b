"""Values in their normal form as numbers that can be put in order, whatever their units."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

from implicata.schema.values.lexicon import DIMENSIONS, MONTHS, NUMERIC, WEEKDAYS
from implicata.schema.values.quantities import QUANTITY

ISO = re.compile(r"(\d{4})(?:-(\d\d))?(?:-(\d\d))?\b")
DAY_OF_YEAR = re.compile(rf"({'|'.join(MONTHS)})(?: (\d+))?\b")
# Each unit in the metric one of its dimension. Gallons, barrels and tons are American. A unit that is not
# here, such as a currency, is compared only with itself.
SIZES: dict[str, float] = {
    **{"mm": 1e-3, "cm": 0.01, "m": 1, "km": 1e3, "inches": 0.0254, "ft": 0.3048, "yd": 0.9144},
    **{"mi": 1609.344, "nmi": 1852, "acres": 4046.856, "ha": 1e4, "sq ft": 0.092903, "sq m": 1},
    **{"sq km": 1e6, "sq mi": 2589988, "mg": 1e-6, "mcg": 1e-9, "g": 1e-3, "kg": 1, "oz": 0.02835},
    **{
        "lb": 0.453592,
        "tons": 907.185,
        "tonnes": 1e3,
        "ml": 1e-3,
        "l": 1,
        "gal": 3.78541,
        "barrels": 158.987,
    },
    **{"fl oz": 0.029574, "mph": 0.44704, "km/h": 1 / 3.6, "m/s": 1, "ft/min": 0.00508, "kn": 0.514444},
    **{"°C": 1, "°F": 5 / 9, "psi": 6.89476, "kPa": 1, "volts": 1, "kV": 1e3, "watts": 1, "kW": 1e3},
    **{"MW": 1e6, "hp": 745.7, "seconds": 1, "minutes": 60, "hours": 3600, "days": 86400, "weeks": 604800},
    **{"months": 2629800, "years": 31557600},
}
OFFSETS = {"°F": -160 / 9}


class Magnitudes(NamedTuple):
    """A range goes by its lower end, and words have no number."""

    of: dict[str, tuple[str, float]]  # each value's kind and number; the column's usual kind is ""
    units: Any  # "date", or each unit's kind, factor and offset
    usual: str = ""  # the commonest unit, which a bare number means


def magnitudes(values: Iterable[str], value_type: str) -> Magnitudes:
    counts = Counter(values)
    if value_type == "date":
        return Magnitudes({value: day for value in counts if (day := _day(value.lower()))}, "date")
    amounts = {value: m for value in counts if value_type in NUMERIC and (m := QUANTITY.match(value))}
    used = Counter(amounts[value]["unit"] or "" for value in counts.elements() if value in amounts)
    if not used:
        return Magnitudes({}, None)
    usual, units = used.most_common(1)[0][0], {}
    for unit in [*used, *(unit for unit in SIZES if _kind(unit) == _kind(usual))]:
        units[unit] = (
            "" if _kind(unit) == _kind(usual) else _kind(unit),
            SIZES.get(unit, 1),
            OFFSETS.get(unit, 0),
        )
    of = {}
    for value, amount in amounts.items():
        kind, factor, offset = units[amount["unit"] or ""]
        of[value] = kind, float(amount["low"]) * factor + offset
    return Magnitudes(of, units | {"": units[usual]}, usual)


def _kind(unit: str) -> str:
    return DIMENSIONS[unit] if unit in SIZES else unit or "no unit"


def _day(value: str) -> tuple[str, float] | None:
    """The digits of a date, as in 20190600 for June 2019. Dates without a year are kinds of their own."""
    if found := ISO.match(value):
        return "", int("".join(found.groups("00")))
    if found := DAY_OF_YEAR.match(value):
        return "no year", 100 * (MONTHS.index(found[1]) + 1) + int(found[2] or 0)
    return ("weekday", WEEKDAYS.index(value)) if value in WEEKDAYS else None
