"""A name and a question for each column, from the words that its contexts have and the others lack."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from implicata.schema.attributes import RESERVED
from implicata.schema.contexts.extended import FIRST, NAMING_FIRSTS, PREDICATE
from implicata.schema.contexts.neighbours import DESIGNATION, FROM, MAKER, UNTIL
from implicata.schema.filling.votes import Ballot, ThingBallot, counted_noun
from implicata.schema.model.columns import Column
from implicata.schema.model.sampler import Integers
from implicata.schema.model.vocabulary import Vocabulary
from implicata.schema.values.lexicon import DIMENSIONS, FAMILIES, NAME_TYPES, TEXT
from implicata.schema.values.meanings import human
from implicata.text.readers.header import unused

LIGHT_WORDS = frozenset(["be", "have", "do", "get", "put", "people", "age", "no.", "number", "_"])
CONTENT = ("VERB", "NOUN", "PROPN", "ADJ")
FAIR_SHARE = 0.25  # of a column's incidents, for a label or a noun to name it
PHONE = re.compile(r"(9-)?\(?99\)?[ -]99-99")  # as a shape
OFFERS = 8  # words tried for one name
LONGEST_NAME = 40
MOST = 0.6  # the share of a column's values that its name must be true of
FIRST_QUESTIONS = {"date": "When did it happen", "time": "What time was it", "place": "Where did it happen"}
# How a question opens, by what the values are, or else by their type.
ASKING_FOR = {"people": "Who", "thing": "What"}
ASKING = {"person": "Who", "count": "How many {}", "money": "How much", "percent": "What percentage"}
ASKING |= {"date": "When", "time": "At what time", "age": "How old was the person who", "measure": "What {}"}
Contexts = dict[str, tuple[list[str], float]]  # the words of each, and its incidents


class Offer(NamedTuple):
    name: str
    question: str


def column_names(
    columns: Sequence[Column], clusters: pd.DataFrame, ballots: dict[str, Ballot], vocabulary: Vocabulary
) -> tuple[list[str], list[str]]:
    """A different name for each column, and a question for it. The more useful has the first choice."""
    by_context = clusters.set_index("context")
    words, incidents, roles = (by_context[name].to_dict() for name in ("words", "incidents", "role"))
    everywhere: Counter[str] = Counter()
    for context, line in words.items():
        everywhere.update(dict.fromkeys(line.split(), incidents[context]))
    names, questions = list[str](), list[str]()
    for column in columns:
        weights = column.attribute.contexts if column.attribute.meanings else {}
        own = {c: (words[c].split(), incidents[c] * weights.get(c, 1.0)) for c in column.contexts}
        # "[N] _" repeats a context that has the noun, whose words would count twice.
        own = {context: seen for context, seen in own.items() if "[N] _" not in context} or own
        own = {context: seen for context, seen in own.items() if roles[context]} or own
        thing = _thing(column, own, ballots, vocabulary)
        offers = [Offer(_identifier(a), b) for a, b in _offers(column, thing, own, everywhere, vocabulary)]
        offers, taken = [offer for offer in offers if offer.name], {*names, *RESERVED}
        name, question = next((offer for offer in offers if offer.name not in taken), offers[0])
        names.append(unused(name, taken))
        questions.append(" ".join(question.split()) + "?")
    return names, questions


def _identifier(name: str) -> str:
    words = dict.fromkeys(re.findall(r"[^\W_]+", name.casefold()))
    return "_".join(words)[:LONGEST_NAME].strip("_")


def _offers(
    column: Column, thing: str, contexts: Contexts, everywhere: Counter[str], vocabulary: Vocabulary
) -> Iterator[Offer]:
    """Names for one column, best first."""
    kind, fair = column.attribute.type, FAIR_SHARE * (column.winners >= 0).sum()
    own: dict[str, float] = defaultdict(float)
    example: dict[str, str] = {}
    for context, (words, incidents) in sorted(contexts.items(), key=lambda item: -item[1][1]):
        for word in words:
            own[word] += incidents
            example.setdefault(word, context)
        label, colon, _ = context.partition(" : ")
        if colon and incidents >= fair:
            yield Offer(label, f"What is the {label}")
    for first in NAMING_FIRSTS:
        if any(c.startswith(f"{FIRST}{first})") and times >= fair for c, (_, times) in contexts.items()):
            yield Offer(first, FIRST_QUESTIONS.get(first, f"What is the {first}"))
    comes_first = any(context.startswith(FIRST) for context in contexts)
    # What is done is true of most values, and a noun beside them often of a few.
    merit = {
        word: times**1.5 / everywhere[word] ** 0.5 / (1 if word != word.strip("<>") or times >= fair else 4)
        for word, times in own.items()
    }
    for word in sorted(merit, key=lambda word: -merit[word])[:OFFERS]:
        lemma = word.strip("<>")
        says_more = lemma not in LIGHT_WORDS and thing not in (lemma, vocabulary.plural(lemma))
        says_more &= not (kind == "count" and f"[N] {word}" in contexts)  # another noun for the same things
        typical = own[word] >= fair / 2 or not comes_first
        if word in (DESIGNATION, MAKER, FROM, UNTIL):
            yield Offer(word, f"What is the {word.strip('()')}")
        elif word == PREDICATE:
            yield Offer("description", "What is it described as")
        elif says_more and typical and vocabulary.tag(lemma.removeprefix("not-")) in CONTENT:
            yield _phrase(thing, kind, word, example[word].split(), vocabulary)
    plain = {"count": f"{_asking(thing, kind)} were there", "person": "Who is it about"}
    question = plain.get(kind, f"What is the {thing}")
    yield Offer(f"first {thing}" if comes_first else thing, question)
    if not _identifier(thing):  # a counted "noun" may be a symbol
        yield Offer(kind, question)


def _thing(column: Column, contexts: Contexts, ballots: dict[str, Ballot], vocabulary: Vocabulary) -> str:
    """What the values are: the noun that is counted, what a measure measures, or else the type."""
    kind = column.attribute.type
    ballot, won = ballots[FAMILIES[kind]], column.winners[column.winners >= 0]
    if isinstance(ballot, ThingBallot):
        return _kind_of_things(ballot, won)
    if kind == "organisation" and ballot.values["value"].iloc[won].str.fullmatch("[A-Z]+").mean() > MOST:
        return "name"  # taggers take any initials for an organisation
    if kind == "count":
        nouns: dict[str, float] = defaultdict(float)
        for context, (words, incidents) in contexts.items():
            # Every other noun is a context by itself as well, and so is counted twice.
            if noun := counted_noun(context, words):
                nouns[noun] += incidents * (1 + (noun == "people"))
        return vocabulary.plural(max(nouns, key=nouns.__getitem__)) if nouns else "number"
    if kind == "code" and PHONE.fullmatch(column.usual_shape):
        return "phone"
    if kind == "code" and column.usual_shape.isdigit():
        return "number"
    if kind == "measure":
        units = column.attribute.shapes or {column.usual_shape: 1.0}
        return DIMENSIONS.get(max(units, key=units.__getitem__), kind)
    return "amount" if kind == "money" else kind


def _kind_of_things(ballot: ThingBallot, won: Integers) -> str:
    """A noun that is true of most of them."""
    nouns = ballot.shape_of_value[won]
    if (times := np.bincount(nouns, minlength=1)).max() > MOST * len(won):
        return ballot.shapes[times.argmax()]
    kinds = human(ballot.shapes)[nouns]
    return "people" if (kinds == 1).sum() > max((kinds == 0).sum(), len(won) / 4) else "thing"


def _asking(thing: str, kind: str) -> str:
    if kind == TEXT and thing in ASKING_FOR:
        return ASKING_FOR[thing]
    return ASKING.get(kind, "Which {}").format("" if (kind, thing) == ("count", "number") else thing)


def _phrase(thing: str, kind: str, word: str, context: list[str], vocabulary: Vocabulary) -> Offer:
    negation, _, lemma = word.strip("<>").rpartition("not-")
    negation = "not " if "not-" in word else ""
    at = context.index(lemma) if lemma in context else len(context)
    before, after = (
        "".join(each for each in side if vocabulary.tag(each) in ("ADP", "SCONJ"))
        for side in (context[max(at - 1, 0) : at], context[at + 1 : at + 2])
    )
    asking = _asking(thing, kind)
    if word[0] == "<":
        past = f"did not {lemma}" if negation else vocabulary.active(lemma)
        if kind in ("person", "organisation") and not negation and (agent := vocabulary.agent(lemma)):
            return Offer(f"{agent} name" if kind == "person" else agent, f"Who is the {agent}")
        link = {"person": "who", "people": "who", "age": "of person who"}.get(thing, "that")
        done = negation + vocabulary.participle(lemma)
        name = f"{thing} {done}" if kind == "count" else f"{thing} {link} {past}"
        return Offer(name, f"{asking} {past}")
    if word[-1] == ">" or vocabulary.tag(lemma) == "VERB":
        past, link = negation + vocabulary.participle(lemma), after * (kind not in ("date", "time"))
        if lemma not in vocabulary.passives and vocabulary.tag(lemma) == "VERB":
            question = f"{asking} did it {negation}{lemma} {link}"
        else:
            was = "were" if kind == "count" else "was"
            question = f"{asking} {was} {past}" if word[-1] == ">" else f"{asking} was it {past} {link}"
        return Offer(f"{thing} {past} {after if kind in (*NAME_TYPES, TEXT) else ''}", question)
    if kind == "count" and before == "of":
        return Offer(f"{lemma} count", f"How many {vocabulary.plural(lemma)} were there")
    if kind == "count" and thing != "number":
        where = f"{before} {lemma}" if before else "there"
        return Offer(f"{thing} {before} {lemma}", f"{asking} were {where}")
    name = f"kind of {lemma}" if thing == "thing" else f"{lemma} {'name' if kind == 'person' else thing}"
    return Offer(name, f"Who is the {lemma}" if kind == "person" else f"What is the {name}")
