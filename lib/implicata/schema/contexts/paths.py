"""Dependency paths from a value up to the governing verb, written out as short phrases.

Voice is normalised: "two people were hurt" and "hurting two people" both give "hurt [N] people". In a
path's words, "hurt>" is a verb that acts on the value and "<hurt" one that the value does.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from implicata.schema.values.lexicon import NEGATIONS, RELATIVE_PRONOUNS
from implicata.schema.values.syntax import Syntax

Path = tuple[str, str]  # the phrase, and its words with a space before each
SUBJECTS = ("nsubj", "nsubj:pass")
MODIFIERS = ("compound", "amod", "nummod", "flat", "nmod:unmarked")
NOMINALS = ("NOUN", "PROPN", "PRON", "NUM")
FIGURES = ("[N]", "[MONEY]", "[PERCENT]")
COUNTED = ("", "people")
LONGEST_PATH = 3
OTHER_VALUE = "_"
PRONOUNS: dict[str, tuple[str, ...]] = dict.fromkeys(("he", "she", "him", "his", "her"), ("person",))
PRONOUNS |= dict.fromkeys(("it", "its"), ("organisation", "name"))


class Paths:
    """Walks one corpus. `types` marks the rows of values, which a path never spells out."""

    def __init__(self, syntax: Syntax, types: list[str], verbs: set[str], follows_names: bool) -> None:
        self.syntax, self.types, self.verbs, self.follows_names = syntax, types, verbs, follows_names

    def noun(self, row: int) -> str:
        lemma = self.syntax.lemma[row]
        return OTHER_VALUE if self.types[row] else "people" if lemma in self.syntax.person_nouns else lemma

    def doing(self, noun: str) -> str:
        """The word of the verb that an agent noun is made from: "<own" for "owner"."""
        agent = noun.rpartition(" ")[2]
        stems = (agent[:-2], agent[:-2] + "e", agent[:-3]) if agent.endswith(("er", "or")) else ()
        return next((f"<{stem}" for stem in stems if stem in self.verbs), "")

    def preposition(self, row: int) -> str:
        return self.syntax.lower[self.syntax.child(row, "case")]

    def of(self, row: int, phrase: str, words: str = "", depth: int = 0) -> Iterator[Path]:
        """Every path from the nominal at `row`, which `phrase` stands for."""
        syntax = self.syntax
        relation, head = syntax.deprel[row], syntax.head[row]
        if relation == "obl" and self.preposition(row) == "between" and self.types[syntax.child(row, "case")]:
            relation = "obj"  # the word opens a range, and is no preposition
        if depth == 0 or relation in SUBJECTS or not words:
            yield from self._clauses(row, phrase, words)
        if head < 0 or depth >= LONGEST_PATH:
            return
        if relation in SUBJECTS:
            yield from self._as_subject(head, phrase, words)
        elif relation in ("obj", "iobj"):
            # "left four people hurt" says that they are hurt.
            resulting = (
                syntax.xpos[row + 1] in ("VBN", "VBD")
                and syntax.head[row + 1] in (row, head)
                and words in COUNTED
            )
            yield self._acted_on(row + 1 if resulting else head, phrase, words)
        elif relation in ("conj", "appos"):
            if syntax.upos[head] in NOMINALS:
                yield from self.of(head, phrase, words, depth + 1)
        elif relation == "obl:agent":
            yield f"{phrase} {syntax.lemma[head]}", f"{words} <{syntax.lemma[head]}"
        elif relation.startswith("obl") or relation in ("xcomp", "advmod"):
            verb, case = self._verb(head), self.preposition(row)
            topic = self._topic(head) if phrase in FIGURES and case in ("at", "to", "from") else ""
            yield _joined(verb, topic, case, phrase), f"{words} {verb} {topic} {case}"
        elif relation == "nmod" or relation == "nmod:poss" or relation in MODIFIERS:
            noun, case = self.noun(head), "'s" if relation == "nmod:poss" else self.preposition(row)
            phrase = _joined(noun, case, phrase) if relation == "nmod" else _joined(phrase, case, noun)
            words = f"{words} {case}" if noun == OTHER_VALUE else f"{words} {noun} {case}"
            # What is said of "Ann's mother" or "Leeds council" is not said of Ann or Leeds.
            goes_on = relation == "nmod" or noun == OTHER_VALUE
            yield from (goes_on and list(self.of(head, phrase, words, depth + 1))) or [(phrase, words)]

    def _clauses(self, row: int, phrase: str, words: str) -> Iterator[Path]:
        """The paths down into clauses that describe the nominal: "people hurt", "Ann, who resigned"."""
        syntax = self.syntax
        for child in syntax.children(row):
            relation = syntax.deprel[child]
            if relation == "acl:relcl":
                subjects = (at for at in syntax.children(child) if syntax.deprel[at] in SUBJECTS)
                if syntax.lower[next(subjects, -1)] in RELATIVE_PRONOUNS:
                    yield from self._as_subject(child, phrase, words)
            elif (
                child > row
                and relation in ("acl", "amod")
                and syntax.xpos[child] in ("VBN", "VBD", "VBG", "JJ")
            ):
                yield from self._as_subject(child, phrase, words)

    def _as_subject(self, first: int, phrase: str, words: str) -> Iterator[Path]:
        """The paths to a predicate and to those that share its subject."""
        syntax = self.syntax
        passive = self._is_passive(first)
        yield self._acted_on(first, phrase, words) if passive else self._acting(first, phrase, words)
        if self.follows_names and phrase in ("[NAME]", "[THING]") and not passive:
            yield from self._as_planner(first, phrase, words)
        for verb in syntax.children(first):
            if syntax.deprel[verb] == "conj" and syntax.upos[verb] in ("VERB", "ADJ"):
                relations = {syntax.deprel[child] for child in syntax.children(verb)}
                if relations.isdisjoint(SUBJECTS):
                    shares = (
                        passive
                        and (syntax.xpos[verb] == "VBN" or verb == first + 2)
                        and "obj" not in relations
                    )
                    acted_on = shares or "aux:pass" in relations
                    yield (self._acted_on if acted_on else self._acting)(verb, phrase, words)

    def _as_planner(self, verb: int, phrase: str, words: str) -> Iterator[Path]:
        """Whoever "agrees to sell" or "signs a deal to sell" sells."""
        syntax, thing = self.syntax, self.syntax.child(verb, "obj")
        for child in (*syntax.children(verb), *(syntax.children(thing) if thing >= 0 else ())):
            follows = syntax.deprel[child] in ("advcl", "acl") or (
                syntax.deprel[child] == "xcomp" and thing < 0
            )
            is_infinitive = syntax.lower[syntax.child(child, "mark")] == "to" and syntax.upos[child] == "VERB"
            if follows and is_infinitive and syntax.child(child, "nsubj") < 0:
                yield from self._as_subject(child, phrase, words)

    @cached_property
    def pronouns(self) -> dict[int, list[int]]:
        """The pronouns that stand for each name: the subject of a clause above, or of the sentence before."""
        syntax, found, meant = self.syntax, defaultdict(list), dict[int, int]()
        roots, documents = np.flatnonzero(syntax.heads < 0), syntax.columns["doc_id"].codes
        for row in np.flatnonzero(
            syntax.columns["form"].where(lambda form: form.lower() in PRONOUNS)
        ).tolist():
            verb = syntax.head[row]
            while verb >= 0 and not 0 <= self._subject(verb) < row:
                verb = syntax.head[verb]
            subject = self._subject(verb if verb >= 0 else roots[syntax.sentence[row] - 1])
            name = meant.get(subject, subject)
            if (
                0 <= name < row
                and documents[name] == documents[row]
                and self.types[name] in PRONOUNS[syntax.lower[row]]
            ):
                meant[row] = name
                found[name].append(row)
        return dict(found)

    def _subject(self, verb: int) -> int:
        return max(self.syntax.child(verb, relation) for relation in SUBJECTS)

    def _is_passive(self, verb: int) -> bool:
        syntax = self.syntax
        if syntax.xpos[verb] not in ("VBN", "VBD"):
            return False
        relations = {syntax.deprel[child] for child in syntax.children(verb)}
        if "aux:pass" in relations or "nsubj:pass" in relations:
            return True
        if not relations.isdisjoint(("obj", "aux", "ccomp")):
            return False
        # Headlines tell the past in the present tense, so their past forms are participles.
        return syntax.xpos[verb] == "VBN" or syntax.deprel[verb] == "acl" or syntax.in_headline(verb)

    def _verb(self, row: int) -> str:
        return OTHER_VALUE if self.types[row] else self.syntax.lemma[row]

    def _topic(self, verb: int) -> str:
        """What a bare figure measures: "cost" in "put the cost at 5", "job" in "the number of jobs fell"."""
        syntax = self.syntax
        noun = next(
            (row for relation in ("obj", *SUBJECTS) if (row := syntax.child(verb, relation)) >= 0), -1
        )
        if syntax.lemma[noun] == "number":
            noun = syntax.child(noun, "nmod")
        return self.noun(noun) if syntax.upos[noun] in ("NOUN", "ADJ", "VERB") else ""

    def _completions(self, verb: int) -> tuple[str, str]:
        """A predicate's negation, and the adjective that completes it ("found guilty")."""
        syntax, negation, result = self.syntax, "", ""
        for child in syntax.children(verb):
            if syntax.lower[child] in NEGATIONS:
                negation = "not-"
            elif (
                child > verb
                and syntax.upos[child] == "ADJ"
                and syntax.deprel[child] in ("xcomp", "advmod", "advcl")
            ):
                result = syntax.lemma[child]
        return negation, result

    def _acted_on(self, row: int, phrase: str, words: str) -> Path:
        negation, result = self._completions(row)
        verb = negation + self._verb(row)
        return _joined(verb, phrase, result), f"{words} {verb}>" + (f" {result}>" if result else "")

    def _acting(self, row: int, phrase: str, words: str) -> Path:
        syntax = self.syntax
        negation, result = self._completions(row)
        if syntax.upos[row] == "ADJ":
            state = negation + (
                syntax.lemma[row] if not syntax.lower[row].endswith("ed") else syntax.lower[row]
            )
            return f"{phrase} be {state}", f"{words} {state}>"
        verb = negation + self._verb(row)
        if syntax.upos[row] != "VERB" and syntax.child(row, "cop") >= 0:
            return _joined(phrase, "be", self.preposition(row), verb), f"{words} {verb}"
        return _joined(phrase, verb, result), f"{words} <{verb}" + (f" {result}>" if result else "")

    def descriptions(self, row: int, first: int) -> Iterator[str]:
        """The nouns that say what a value is: "the owner, Ann", "owner Ann", "the owner was named as Ann"."""
        syntax = self.syntax
        head, relation = syntax.head[row], syntax.deprel[row]
        nouns = [head] if relation == "appos" else []
        for child in syntax.children(row):
            described = syntax.deprel[child]
            if described in ("appos", "nsubj") or (described == "compound" and child == first - 1):
                nouns.append(child)
        if relation == "obl" and self.preposition(row) == "as":
            nouns += [at for at in syntax.children(head) if syntax.deprel[at] in ("obj", "nsubj:pass")]
        for noun in nouns:
            if (
                syntax.upos[noun] in ("NOUN", "PROPN")
                and syntax.form[noun][0].isalpha()
                and not self.types[noun]
            ):
                kind = (
                    syntax.deprel[noun - 1] == "compound"
                    and syntax.upos[noun - 1] == "NOUN"
                    and syntax.form[noun - 1].isalpha()
                )
                yield _joined(syntax.lemma[noun - 1] if kind else "", syntax.lemma[noun])


def _joined(*parts: str) -> str:
    return " ".join(filter(None, parts))
