"""How much a text resembles each corpus that the model was fitted on.

Corpora are labelled to different conventions: in recipes "melted butter" names an action, in lab protocols
"dried tissue" does not. A text that resembles none gets what they have in common.
"""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from implicata.causal.actions.events import commanded
from implicata.causal.actions.moods import Mood
from implicata.causal.actions.reading import Reading
from implicata.causal.combined.linear import code

COMMON = 0.02  # a typical word is in this share of a corpus's documents
CONTRAST = 6  # and this many times rarer in every other corpus
FOREIGN, FAMILIAR = 0.2, 0.35  # shares of typical nouns at which resemblance is 0 and 1
DOUBT = 4  # nouns' worth of belief that a text is foreign, so that one sentence decides little


@dataclass(frozen=True)
class Styles:
    vocabularies: tuple[frozenset[int], ...]  # hashes of each corpus's typical nouns
    reports: int = -1  # the corpus, if any, that tells what was done instead of commanding

    def of(self, readings: list[Reading]) -> np.ndarray:
        """One row a document, one column a corpus, from 0 to 1."""
        shares = [
            [len(found & typical) / (len(found) + DOUBT) for typical in self.vocabularies]
            for found in map(nouns, readings)
        ]
        table = np.array(shares).reshape(len(readings), len(self.vocabularies))
        table = np.clip((table - FOREIGN) / (FAMILIAR - FOREIGN), 0, 1)
        if self.reports >= 0:  # whatever their subject, reports are alike
            told = np.array([narration(reading) for reading in readings])
            table *= 1 - told[:, None]
            table[:, self.reports] += told
        return table


def narration(reading: Reading) -> float:
    """From 0 for a text of commands to 1 for a report."""
    moods = [reading.moods[token] for token in commanded(reading)]
    return float(np.clip(2 * moods.count(Mood.REPORTED) / (len(moods) + 1) - 0.5, 0, 1))


def nouns(reading: Reading) -> set[int]:
    """The nouns of the steps alone, so that a title or a list of supplies changes no link."""
    doc = reading.doc
    tokens = (token for token, upos in enumerate(doc.upos) if upos in ("NOUN", "PROPN"))
    return {code(doc.lemma[token]) for token in tokens if reading.may_act(token)}


def fit_styles(corpora: list[list[Reading]]) -> Styles:
    rates = []
    for readings in corpora:
        counts = Counter(noun for reading in readings for noun in nouns(reading))
        rates.append({noun: count / len(readings) for noun, count in counts.items() if count > 1})
    told = [np.mean(list(map(narration, readings))) for readings in corpora]
    reports = int(np.argmax(told)) if max(told) > 0.5 else -1
    rivals = [rate for number, rate in enumerate(rates) if number != reports]  # a report shows by its grammar
    vocabularies = (
        frozenset(
            noun
            for noun, rate in own.items()
            if rate >= COMMON
            and all(rate >= CONTRAST * other.get(noun, 0) for other in rivals if other is not own)
        )
        for own in rates
    )
    return Styles(tuple(vocabularies), reports)
