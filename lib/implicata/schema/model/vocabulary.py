"""The forms of a corpus's words, for names and questions that read well."""

from collections import Counter, defaultdict

import numpy as np

from implicata.schema.values.syntax import Syntax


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
        self.passives = {
            syntax.lemma[row] for row in syntax.heads[columns["deprel"].where("aux:pass".__eq__)].tolist()
        }
        self.pasts, self.presents = self._usual_forms("VBD"), self._usual_forms("VBZ")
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

    def active(self, verb: str) -> str:
        """A form that the corpus has, since a made-up one may be "sayed"."""
        return self.pasts.get(verb) or self.presents.get(verb) or self.participles.get(verb, verb)

    def agent(self, verb: str) -> str:
        """The noun for one who does this, if the corpus has it or it is regular: "owner", "regulator"."""
        stem = verb.removesuffix("e")
        nouns = (f"{stem}er", f"{stem}or", f"{verb}{verb[-1:]}er")
        regular = f"{stem}or" if verb.endswith(("erate", "ulate", "igate")) else ""
        return next((noun for noun in nouns if self.tag(noun) == "NOUN"), regular)

    def tag(self, lemma: str) -> str:
        return self.tags[self.counts[self.codes[lemma]].sum(0).argmax()] if self.codes[lemma] else ""
