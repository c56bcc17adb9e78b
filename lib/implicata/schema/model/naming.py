"""Readable column names, made from the words that a column's contexts have and the others lack."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import count

import numpy as np
import pandas as pd

from implicata.schema.attributes import RESERVED
from implicata.schema.contexts.extended import FIRST, OWN_FIRSTS
from implicata.schema.contexts.neighbours import DESIGNATION, MAKER
from implicata.schema.model.columns import Column
from implicata.schema.values.lexicon import DIMENSIONS, NAME_TYPES
from implicata.schema.values.syntax import Syntax

LIGHT_WORDS = frozenset(["be", "have", "do", "get", "put", "people", "age", "no.", "number", "_"])
CONTENT = ("VERB", "NOUN", "PROPN", "ADJ")
FAIR_SHARE = 0.25  # of a column's incidents, for a label or a noun to name it
PHONE = re.compile(r"(9-)?\(?99\)?[ -]99-99")  # as a shape
OFFERS = 8  # words tried for one name
LONGEST_NAME = 40


class Vocabulary:
    """The usual part of speech of each lemma of a corpus, its participle and its plural."""

    def __init__(self, syntax: Syntax) -> None:
        columns = syntax.columns
        self.syntax, self.codes = syntax, defaultdict(list)
        for code, lemma in enumerate(columns["lemma"].distinct):
            self.codes[lemma.lower()].append(code)
        self.tags = columns["upos"].distinct
        pairs = columns["lemma"].codes.astype(np.int64) * len(self.tags) + columns["upos"].codes
        size = len(columns["lemma"].distinct)
        self.counts = np.bincount(pairs, minlength=size * len(self.tags)).reshape(size, len(self.tags))
        self.pasts = self._usual_forms("VBD")
        self.participles = self.pasts | self._usual_forms("VBN")
        self.plurals = self._usual_forms("NNS")

    def _usual_forms(self, xpos: str) -> dict[str, str]:
        rows = np.flatnonzero(self.syntax.columns["xpos"].where(xpos.__eq__)).tolist()
        forms = Counter((self.syntax.lemma[row], self.syntax.lower[row]) for row in rows)
        return dict(sorted(forms, key=forms.__getitem__))

    def plural(self, lemma: str) -> str:
        return lemma if lemma == "people" else self.plurals.get(lemma, lemma)

    def participle(self, lemma: str) -> str:
        regular = f"{lemma.removesuffix('e')}ed" if self.tag(lemma) == "VERB" else lemma
        return self.participles.get(lemma, regular)

    def agent(self, verb: str) -> str:
        """The noun for one who does this, if the corpus has it or it is regular: "owner", "regulator"."""
        stem = verb.removesuffix("e")
        nouns = (f"{stem}er", f"{stem}or", f"{verb}{verb[-1:]}er")
        regular = f"{stem}or" if verb.endswith(("erate", "ulate", "igate")) else ""
        return next((noun for noun in nouns if self.tag(noun) == "NOUN"), regular)

    def tag(self, lemma: str) -> str:
        return self.tags[self.counts[self.codes[lemma]].sum(0).argmax()] if self.codes[lemma] else ""


def column_names(columns: Sequence[Column], clusters: pd.DataFrame, syntax: Syntax) -> list[str]:
    """A different name for each column. The more useful column has the first choice."""
    vocabulary, by_context = Vocabulary(syntax), clusters.set_index("context")
    words, incidents = by_context["words"].to_dict(), by_context["incidents"].to_dict()
    everywhere: Counter[str] = Counter()
    for context, line in words.items():
        everywhere.update(dict.fromkeys(line.split(), incidents[context]))
    names: list[str] = []
    for column in columns:
        own = {context: (words[context].split(), incidents[context]) for context in column.contexts}
        # "[N] _" repeats a context that has the noun, whose words would count twice.
        own = {context: seen for context, seen in own.items() if "[N] _" not in context} or own
        offers = [name for name in map(_identifier, _offers(column, own, everywhere, vocabulary)) if name]
        numbered = (f"{offers[0]}_{number}" for number in count(2))
        taken = (*names, *RESERVED)
        free = next((name for name in offers if name not in taken), None)
        names.append(free or next(name for name in numbered if name not in taken))
    return names


def _identifier(name: str) -> str:
    words = dict.fromkeys(re.findall(r"[^\W_]+", name.casefold()))
    return "_".join(words)[:LONGEST_NAME].strip("_")


def _offers(
    column: Column,
    contexts: dict[str, tuple[list[str], int]],
    everywhere: Counter[str],
    vocabulary: Vocabulary,
) -> Iterator[str]:
    """Names for one column, best first."""
    kind, fair = column.attribute.type, FAIR_SHARE * (column.winners >= 0).sum()
    own: Counter[str] = Counter()
    example: dict[str, str] = {}
    for context, (words, incidents) in sorted(contexts.items(), key=lambda item: -item[1][1]):
        own.update(dict.fromkeys(words, incidents))
        example = dict.fromkeys(words, context) | example
        label, colon, _ = context.partition(" : ")
        if colon and incidents >= fair:
            yield label
    yield from (first for first in OWN_FIRSTS if any(c.startswith(f"{FIRST}{first})") for c in contexts))
    thing = _thing(column, contexts, vocabulary)
    comes_first = any(context.startswith(FIRST) for context in contexts)
    for word in sorted(own, key=lambda word: -own[word] * (own[word] / everywhere[word]) ** 0.5)[:OFFERS]:
        lemma = word.strip("<>")
        says_more = lemma not in LIGHT_WORDS and thing not in (lemma, vocabulary.plural(lemma))
        says_more &= not (kind == "count" and f"[N] {word}" in contexts)  # another noun for the same things
        typical = own[word] >= fair / 2 or not comes_first
        if word in (DESIGNATION, MAKER):
            yield word
        elif says_more and typical and vocabulary.tag(lemma.removeprefix("not-")) in CONTENT:
            yield _phrase(thing, kind, word, example[word].split(), vocabulary)
    yield f"first {thing}" if comes_first else thing
    if not _identifier(thing):  # a counted "noun" may be a symbol
        yield kind


def _thing(column: Column, contexts: dict[str, tuple[list[str], int]], vocabulary: Vocabulary) -> str:
    """What the values are: the noun that is counted, what a measure measures, or else the type."""
    kind = column.attribute.type
    if kind == "count":
        nouns: Counter[str] = Counter()
        for context, (words, incidents) in contexts.items():
            after = context.partition("[N] ")[2].split()[:1]
            # Every other noun is a context by itself as well, and so is counted twice.
            nouns.update({noun: incidents * (1 + (noun == "people")) for noun in after if noun in words})
        return vocabulary.plural(nouns.most_common(1)[0][0]) if nouns else "number"
    if kind == "code" and PHONE.fullmatch(column.usual_shape):
        return "phone"
    if kind == "code" and column.usual_shape.isdigit():
        return "number"
    if kind == "measure":
        units = column.attribute.shapes or {column.usual_shape: 1.0}
        return DIMENSIONS.get(max(units, key=units.__getitem__), kind)
    return "amount" if kind == "money" else kind


def _phrase(thing: str, kind: str, word: str, context: list[str], vocabulary: Vocabulary) -> str:
    negation, _, lemma = word.strip("<>").rpartition("not-")
    negation = "not " if "not-" in word else ""
    at = context.index(lemma) if lemma in context else len(context)
    before, after = context[max(at - 1, 0) : at], context[at + 1 : at + 2]
    tag = "VERB" if word[0] == "<" or word[-1] == ">" else vocabulary.tag(lemma)
    if tag == "VERB":
        past = vocabulary.participle(lemma)
        acts = word[0] == "<" and kind in ("person", "organisation") and not negation
        if acts and (agent := vocabulary.agent(lemma)):
            return f"{agent} name" if kind == "person" else agent
        if word[0] == "<" and kind != "count":
            link = {"person": "who", "age": "of person who"}.get(kind, "that")
            return f"{thing} {link} {negation}{vocabulary.pasts.get(lemma, past)}"
        linked = kind in NAME_TYPES and after and vocabulary.tag(after[0]) == "ADP"
        return f"{thing} {negation}{past} {after[0] if linked else ''}"
    if kind == "count" and before == ["of"]:
        return f"{lemma} count"
    if kind == "count" and thing != "number":
        return f"{thing} {before[0] if before and vocabulary.tag(before[0]) == 'ADP' else ''} {lemma}"
    return f"{lemma} {'name' if kind == 'person' else thing}"
