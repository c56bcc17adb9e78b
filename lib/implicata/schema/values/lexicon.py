"""General English that values and contexts are read with. Nothing here belongs to a domain."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


NAME_TYPES = ("person", "place", "organisation", "name")
NUMERIC = ("count", "age", "money", "percent", "measure")
TEXT = "text"  # of a mention, a thing or a category; of a column that is asked for or taught, any words
TYPES = (*NUMERIC, "date", "time", "code", *NAME_TYPES, TEXT)
# Types of one family may share a column. Taggers confuse the kinds of names too often to keep them apart.
FAMILIES = {value_type: "name" if value_type in NAME_TYPES else value_type for value_type in TYPES}


def mask(value_type: str, shape: str = "") -> str:
    """What stands for a value of this type in a context. A measure's shape, its unit, gives "[LENGTH]"."""
    if value_type == "measure" and shape in DIMENSIONS:
        return f"[{DIMENSIONS[shape].upper()}]"
    return {"count": "[N]", TEXT: "[THING]"}.get(value_type) or f"[{FAMILIES[value_type].upper()}]"


ENTITY_TYPES = {
    "PERSON": "person",
    "PER": "person",
    "GPE": "place",
    "LOC": "place",
    "FAC": "place",
    "ORG": "organisation",
    "PRODUCT": "name",
    "EVENT": "name",
    "WORK_OF_ART": "name",
    "LAW": "name",
}

MONTHS = tuple(
    "january february march april may june july august september october november december".split()
)
WEEKDAYS = tuple("monday tuesday wednesday thursday friday saturday sunday".split())
DAYS_AGO = {"today": 0, "tonight": 0, "yesterday": 1, "last night": 1, "tomorrow": -1}

SMALL_NUMBERS = _words(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety"
)
SCALES = {
    "dozen": 12,
    "hundred": 100,
    "thousand": 10**3,
    "million": 10**6,
    "billion": 10**9,
    "trillion": 10**12,
}
SCALES |= {"mln": 10**6, "mn": 10**6, "bln": 10**9, "bn": 10**9, "tln": 10**12, "trn": 10**12}
SCALES |= {"lakh": 10**5, "crore": 10**7}
PARTS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
VAGUE = ("several", "few", "couple", "many")  # before a scale
CURRENCIES = {
    "$": "USD",
    "us$": "USD",
    "c$": "CAD",
    "a$": "AUD",
    "nz$": "NZD",
    "hk$": "HKD",
    "s$": "SGD",
    "r$": "BRL",
    "£": "GBP",
    "€": "EUR",
    "¥": "JPY",
    "₹": "INR",
    "dollar": "USD",
    "dlr": "USD",
    "stg": "GBP",
    "sterling": "GBP",
    "euro": "EUR",
    "yen": "JPY",
    "rupee": "INR",
}
CURRENCY_CODES = frozenset([*CURRENCIES.values(), "CHF", "CNY"])
DOLLARS = {"u.s.": "USD", "us": "USD", "canadian": "CAD", "australian": "AUD"}

# The first spelling of each unit is the one that values are written with.
_UNITS = {
    "length": "mm millimetre millimeter, cm centimetre centimeter, m metre meter, km kilometre kilometer, "
    "inches inch, ft foot feet, yd yard, mi mile, nmi nm nautical_mile",
    "area": "acres acre, ha hectare, sq_ft square_foot square_feet, sq_m m2 m² square_metre square_meter, "
    "sq_km km2 km² square_kilometre square_kilometer, sq_mi square_mile",
    "weight": "mg milligram, mcg microgram, g gram, kg kilogram kilo, oz ounce, lb lbs pound, tons ton, "
    "tonnes tonne",
    "volume": "ml millilitre milliliter, l litre liter, gal gallon, barrels barrel bbl, fl_oz fluid_ounce",
    "speed": "mph mi/h, km/h kph kmh, m/s, ft/min fpm, kn knot kt kts, rpm",
    "degrees": "°C ºc ℃ °_c celsius degrees_celsius degree_celsius degrees_centigrade degrees_c deg_c, "
    "°F ºf ℉ °_f fahrenheit degrees_fahrenheit degree_fahrenheit degrees_f deg_f, degrees degree ° º",
    "pressure": "psi, kPa",
    "concentration": "ppm",
    "voltage": "volts volt, kV kilovolt",
    "power": "watts watt, kW kilowatt, MW megawatt, hp horsepower",
    "duration": "seconds second, minutes minute min, hours hour hr, days day, weeks week, months month, "
    "years year",
}
_SPELLINGS = [
    (dimension, [spelling.replace("_", " ") for spelling in unit.split()])
    for dimension, units in _UNITS.items()
    for unit in units.split(",")
]
UNITS = {spelling.lower(): spellings[0] for _, spellings in _SPELLINGS for spelling in spellings}
DIMENSIONS = {spellings[0]: dimension for dimension, spellings in _SPELLINGS}

# Nouns for one person, as lemmas. A numeral before any of them counts people. A corpus adds its own.
PERSON_NOUNS = _words(
    "person people man woman boy girl child kid baby infant toddler teen teenager youth adult male "
    "female individual other resident student worker employee member customer patient visitor "
    "owner wife husband mother father son daughter brother sister "
    "friend girlfriend boyfriend neighbor neighbour guest"
)
NOBODY = _words("nobody none no-one")
TITLES = _words(
    "mr mrs ms miss dr prof sir dame"
)  # others are known as nouns for people, or by their full stop
COMPANY_ENDINGS = _words("inc llc ltd limited corp corporation co company plc gmbh ag lp llp pty association")
STREETS = _words("street st avenue ave road rd boulevard blvd drive dr lane ln way court ct place parkway")
NUMBER_SIGNS = _words("no no. nos. # number id")
CHANGES = _words("rise raise increase climb grow jump revise update correct lower reduce fall drop")
# "From 20 to 30" after one of these is an old and a new figure, and no range.
MOVES = CHANGES | _words(
    "go move change switch up down cut expand extend boost double swell soar surge improve upgrade postpone"
)
NEGATIONS = _words("not n't never")
RELATIVE_PRONOUNS = _words("who whom which that")
