"""What a corpus shows about its own words. Once that is known, each report can be read by itself."""

from typing import NamedTuple


class Naming(NamedTuple):
    written: dict[str, int]  # how often each spelling occurs
    labels: list[str]  # the capitalised words before codes that name nothing
    makers: dict[str, int]  # how often each name stands before a code
    types: dict[str, str]  # each name's commonest type


class Usage(NamedTuple):
    key: str  # a hash of what it was learned from
    day_first: bool
    person_nouns: list[str]
    verbs: list[str]
    naming: Naming
