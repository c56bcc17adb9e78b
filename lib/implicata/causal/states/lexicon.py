"""The kinds of state, and the classes of verbs that bring each about and undo it."""

import re
import tomllib
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from implicata.causal.actions.document import words

_WORDS = tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))
VERBS, THINGS, MARKS = (
    {name: frozenset(map(str.strip, listed.split(","))) for name, listed in _WORDS[table].items()}
    for table in ("verbs", "things", "marks")
)
ADJECTIVES: dict[str, str] = _WORDS["adjectives"]
PREFIXED = re.compile(r"(re|un|dis|de)-?(\w{3,})")
UNDONE_AS = {
    "tighten": "loosen",
    "connect": "disconnect",
    "fit": "remove",
    "suspend": "enable",
    "disable": "enable",
    "enable": "disable",
}


class Kind(NamedTuple):
    dimension: str
    value: bool
    setters: frozenset[str]  # classes of verbs
    reversers: frozenset[str]


# An action brings about the first kind of state that its verb can.
KINDS = {
    name: Kind(dimension, value, words(setters), words(reversers))
    for name, dimension, value, setters, reversers in (
        ("off", "powered", False, "switch_off", "switch_on start open enable unlock"),
        ("unplugged", "powered", False, "unplug", "connect"),
        ("disconnected", "connected", False, "disconnect", "connect fit tighten"),
        ("removed", "installed", False, "remove", "fit tighten connect close"),
        ("loose", "fastened", False, "loosen", "tighten fit"),
        ("drained", "full", False, "drain", "fill"),
        ("stopped", "running", False, "stop", "start switch_on"),
        ("suspended", "enabled", False, "suspend", "enable"),
        ("disabled", "enabled", False, "disable", "enable switch_on"),
        ("closed", "open", False, "close", "open switch_on"),
        ("open", "open", True, "open", "close switch_off"),
        ("locked", "locked", True, "lock", "unlock"),
        ("unlocked", "locked", False, "unlock", "lock"),
        ("on", "powered", True, "switch_on", "switch_off unplug stop close"),
        ("running", "running", True, "start", "stop switch_off unplug"),
        ("connected", "connected", True, "connect", "disconnect unplug remove"),
        ("fastened", "fastened", True, "tighten", "loosen remove"),
        ("installed", "installed", True, "fit", "remove"),
        ("full", "full", True, "fill", "drain"),
        ("enabled", "enabled", True, "enable", "disable suspend"),
    )
}


@lru_cache(10_000)
def classes_of(lemma: str, particles: str = "") -> frozenset[str]:
    """The classes of a verb with its particles. "Re-" keeps those of its stem, and "un-" reverses them."""
    phrasal = _listed({f"{lemma} {particle}" for particle in particles.split()})
    if "back" in particles.split() and not phrasal & {"remove", "switch_off"}:
        return phrasal | _listed({lemma}) - {"move"} | {"fit", "enable"}
    if found := phrasal or _listed({lemma}):
        return found
    if not (derived := PREFIXED.fullmatch(lemma)):
        return found
    prefix, stem = derived.groups()
    if prefix == "re":
        return _listed({stem}) - {"suspend"}  # to resuspend is to stir up
    undone = frozenset(UNDONE_AS[name] for name in _listed({stem}) if name in UNDONE_AS)
    return undone or frozenset({"loosen"} if prefix == "un" else ())


def _listed(verbs: set[str]) -> frozenset[str]:
    return frozenset(name for name, listed in VERBS.items() if not listed.isdisjoint(verbs))
