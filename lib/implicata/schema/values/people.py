"""Learn which of a corpus's own nouns stand for people, beyond those of general English."""

from collections import Counter, defaultdict
from math import sqrt

from implicata.schema.values.lexicon import PERSON_NOUNS
from implicata.schema.values.syntax import Syntax

ROLES = {"nsubj": "does", "nsubj:pass": "undergoes", "obj": "undergoes"}
LIGHT_VERBS = ("be", "have", "include")  # anything is counted with these
LEAST_COUNTED = 5  # times, for a noun to be judged
LEAST_LIKENESS = 0.5  # the cosine of a noun's verbs and those of the known nouns
LEAST_LISTED = 0.2  # the share of a noun's counts that are in one list with a count of people
Verbs = Counter[tuple[str, str]]


def learn_person_nouns(syntax: Syntax) -> frozenset[str]:
    """The nouns that are counted as people are: with the same verbs, or in the same lists."""
    heads = syntax.heads[syntax.columns["deprel"].where("nummod".__eq__)].tolist()
    counted = {row for row in heads if syntax.upos[row] == "NOUN"}
    return frozenset(_with_like_verbs(syntax, counted) | _listed_with_people(syntax, counted)) - PERSON_NOUNS


def _with_like_verbs(syntax: Syntax, counted: set[int]) -> set[str]:
    """Finds "tenant", if the corpus evicts and rehouses both "12 tenants" and "12 people"."""
    verbs: dict[str, Verbs] = defaultdict(Counter)
    for noun in sorted(counted):
        first = syntax.head[noun] if syntax.deprel[noun] == "conj" else noun
        verb, role = syntax.lemma[syntax.head[first]], ROLES.get(syntax.deprel[first])
        if role and verb not in LIGHT_VERBS:
            verbs[syntax.lemma[noun]][verb, role] += 1
    people: Verbs = sum((own for noun, own in verbs.items() if noun in PERSON_NOUNS), Counter())
    return {
        noun
        for noun, own in verbs.items()
        if own.total() >= LEAST_COUNTED and _likeness(own, people) >= LEAST_LIKENESS
    }


def _likeness(first: Verbs, second: Verbs) -> float:
    """The cosine of the counts' square roots, so that no one verb decides."""
    shared = sum(sqrt(times * second[verb]) for verb, times in first.items())
    return shared / sqrt(first.total() * second.total()) if shared else 0.0


def _listed_with_people(syntax: Syntax, counted: set[int]) -> set[str]:
    """Finds "tenant" from "12 tenants and two visitors"."""
    lemma, listed = syntax.lemma, set()
    for noun in counted:
        if syntax.deprel[noun] == "conj" and (first := syntax.head[noun]) in counted:
            listed |= {row for row, other in ((noun, first), (first, noun)) if lemma[other] in PERSON_NOUNS}
    totals = Counter(lemma[row] for row in counted)
    return {
        noun
        for noun, times in Counter(lemma[row] for row in listed).items()
        if times >= max(LEAST_COUNTED, LEAST_LISTED * totals[noun])
    }
