"""The forms of a corpus's words, for names and questions that read well."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from implicata.schema.values.syntax import Syntax


class Vocabulary(NamedTuple):
    """The usual part of speech of each lemma of a corpus, and its usual forms."""

    tags: dict[str, str]
    passives: list[str]
    pasts: dict[str, str]
    presents: dict[str, str]
    participles: dict[str, str]
    plurals: dict[str, str]

    @classmethod
    def of(cls, syntax: Syntax) -> Vocabulary:
        lemmas, upos, deprel, xpos = (syntax.columns[name] for name in ("lemma", "upos", "deprel", "xpos"))
        lower, codes = np.unique(
            np.array([*map(str.lower, lemmas.distinct)], dtype=object), return_inverse=True
        )
        counts = np.zeros((len(lower), max(len(upos.distinct), 1)), np.int64)
        np.add.at(counts, (codes[lemmas.codes], upos.codes), 1)
        tags = {
            lemma: upos.distinct[at] for lemma, at in zip(lower, counts.argmax(axis=1).tolist(), strict=True)
        }
        passives = sorted(
            {syntax.lemma[row] for row in syntax.heads[deprel.where("aux:pass".__eq__)].tolist()}
        )

        def forms(tag: str) -> dict[str, str]:
            rows = np.flatnonzero(xpos.where(tag.__eq__)).tolist()
            written = Counter((syntax.lemma[row], syntax.lower[row]) for row in rows)
            return dict(sorted(written, key=written.__getitem__))

        return cls(tags, passives, forms("VBD"), forms("VBZ"), forms("VBD") | forms("VBN"), forms("NNS"))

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
        return self.tags.get(lemma, "")
