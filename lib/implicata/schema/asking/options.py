"""What a column could hold for each incident, and the evidence for each option."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from implicata.base.pretrained import Scores
from implicata.schema.asking.spans import LONGEST, Spans
from implicata.schema.model.sampler import Floats, Integers
from implicata.schema.values.lexicon import NAME_TYPES, TEXT

BEST_SPANS, BEST_PHRASES = 10, 14  # of one passage
EDGES = 12  # the likeliest first and last words, of which its best spans are made
UNREAD = -30.0  # the log-odds of a word that the model did not see
FEW = 5  # incidents: a figure of a whole column is drawn towards the usual one, as if by this many more
HANDFUL = 15  # incidents
USUAL_HIGH = 8.0  # the log-odds of a question's surest answers
SCALE = 5.0  # of the model's log-odds, to bring them near the other features


@dataclass(frozen=True)
class Options:
    """The rows of `table`, `features` and `traits` are spans, in the order of their incidents."""

    table: pd.DataFrame
    features: pd.DataFrame
    traits: Integers
    blank: pd.DataFrame  # the features of leaving the cell empty, one row an incident

    @cached_property
    def incident(self) -> Integers:
        return self.table["incident"].to_numpy()

    @cached_property
    def value(self) -> Integers:
        """One number for the spans that give an incident the same value."""
        return (
            self.table.groupby([self.incident, self.table["value"].str.lower()], sort=False)
            .ngroup()
            .to_numpy()
        )

    @cached_property
    def places(self) -> Integers:
        return self.table[["first", "last"]].to_numpy().T

    def by_value(self, chances: Floats) -> Floats:
        """For each option, the chance of its value wherever that is stated."""
        return np.bincount(self.value, chances[: len(self.value)])[self.value]

    def agrees_with(self, best: Integers) -> NDArray[np.bool_]:
        """Whether each option is the value of its incident's `best` one, or a longer or shorter form."""
        (first, last), winner = self.places, best[self.incident]
        return np.isin(self.value, self.value[(first <= last[winner]) & (last >= first[winner])])

    def best(self, chances: Floats) -> tuple[Integers, Floats]:
        """Each incident's best option or -1, and the chance that it is right in some form."""
        own, best = chances[: len(self.value)], np.full(len(self.blank), -1)
        order = np.lexsort((-own, -self.by_value(own), self.incident))
        firsts = order[np.diff(self.incident[order], prepend=-1) != 0]
        best[self.incident[firsts]] = firsts
        return best, np.bincount(self.incident, own * self.agrees_with(best), len(best))


class Answers:
    """A model's reading of every passage for one question, by row of the token table."""

    def __init__(self, spans: Spans, passages: pd.DataFrame, scores: Sequence[Scores]) -> None:
        size = len(spans.starts)
        self.opens, self.closes = np.full(size, UNREAD), np.full(size, UNREAD)
        self.passage_of, best = np.full(size, -1), [np.zeros((0, 2), np.int64)]
        places = passages[["start", "first", "last"]].to_numpy().tolist()
        for at, ((start, first, last), score) in enumerate(zip(places, scores, strict=True)):
            rows = slice(first, last + 1)
            self.passage_of[rows] = at
            # A piece of a word speaks for the whole word.
            own = np.searchsorted(spans.ends[rows], start + score["start"].astype(np.int64), "right")
            until = np.searchsorted(spans.starts[rows], start + score["end"].astype(np.int64), "left") - 1
            np.maximum.at(self.opens[rows], np.minimum(own, last - first), score["opens"])
            np.maximum.at(self.closes[rows], np.maximum(until, 0), score["closes"])
            a, b = (
                first + np.argsort(-side[rows], kind="stable")[:EDGES] for side in (self.opens, self.closes)
            )
            pairs = np.stack([np.repeat(a, len(b)), np.tile(b, len(a))], axis=1)
            pairs = pairs[(pairs[:, 0] <= pairs[:, 1]) & (pairs[:, 1] - pairs[:, 0] < LONGEST)]
            best.append(pairs[np.argsort(-self.odds(pairs), kind="stable")[:BEST_SPANS]])
        raw = np.concatenate(best)
        self.best, self.best_odds = spans.trimmed(raw), self.odds(raw)
        self.top = np.full(len(places) + 1, 2 * UNREAD)  # by passage
        np.maximum.at(self.top, self.passage_of[raw[:, 0]], self.best_odds)
        # Each word's share in its passage's best spans, were there surely an answer.
        shares = np.exp(self.best_odds - self.top[self.passage_of[raw[:, 0]]])
        shares /= np.bincount(self.passage_of[raw[:, 0]], shares)[self.passage_of[raw[:, 0]]]
        steps = np.bincount(self.best[:, 0], shares, size + 1) - np.bincount(
            self.best[:, 1] + 1, shares, size + 1
        )
        self.cover = np.cumsum(steps)[:-1].clip(0)

    def odds(self, spans: Integers) -> Floats:
        return np.asarray(self.opens[spans[:, 0]] + self.closes[spans[:, 1]])

    def covered(self, spans: Integers) -> Floats:
        total = np.append(0, np.cumsum(self.cover))
        return np.asarray(
            (total[spans[:, 1] + 1] - total[spans[:, 0]]) / (spans[:, 1] - spans[:, 0] + 1)
        ).clip(0)

    def likeliest(self, spans: Integers) -> Integers:
        """Of these spans, each passage's best."""
        merit = pd.Series(self.odds(spans) + SCALE * self.covered(spans))
        place = merit.groupby(self.passage_of[spans[:, 0]]).rank(method="first", ascending=False)
        return spans[(place <= BEST_PHRASES).to_numpy()]


def gather(spans: Spans, kind: str, question: str = "", answers: Answers | None = None) -> Options:
    """A typed column chooses among mentions; one of words also among noun phrases and the model's answers."""
    phrases = spans.mentions(kind)
    if kind == TEXT:
        phrases = np.unique(np.concatenate([phrases, spans.noun_phrases]), axis=0)
    pool = phrases if answers is None else answers.likeliest(phrases)
    table = spans.table(np.concatenate([pool, answers.best]) if answers and kind == TEXT else pool, kind)
    places, incident = table[["first", "last"]].to_numpy(), table["incident"].to_numpy()
    first, last = places.T
    same = table.groupby([incident, table["value"].str.lower()], sort=False)

    def holds(words: np.ndarray) -> Floats:
        total = np.append(0, np.cumsum(words))
        return np.asarray((total[last + 1] - total[first]) / (last - first + 1))

    asked = set(re.findall(r"\w+", question.lower()))
    size = len(spans.starts)
    features = {
        "is_phrase": np.isin(first * size + last, phrases[:, 0] * size + phrases[:, 1]),
        "is_name": table["type"].isin(NAME_TYPES),
        "is_whole": _is_whole(spans, places),
        "length": np.log1p(last - first),
        "verbs": holds(spans.tagged("VERB", "AUX")) > 0,
        "commas": holds(spans.syntax.columns["form"].where(",.;:".__contains__)) > 0,
        "nouns": holds(spans.tagged("NOUN", "PROPN", "NUM")) > 0,
        "repeats_question": holds(spans.syntax.columns["lemma"].where(lambda lemma: lemma.lower() in asked)),
        "late": np.log1p(spans.syntax.tokens["sentence"].to_numpy()[first]),
        "repeated": np.log(same["first"].transform("size")),
    }
    words = np.bincount(spans.incident_of, minlength=len(spans.incidents))
    blank = pd.DataFrame({"blank": 1.0, "blank_size": np.log1p(words) - 4})
    # In a handful of reports, no option can gain from being like the column's other values.
    blank["blank_alone"] = HANDFUL / (len(blank) - 1 + HANDFUL)
    if answers is not None:
        best = pd.Series(answers.best_odds).groupby(answers.best[:, 0] * size + answers.best[:, 1]).max()
        odds = np.fmax(answers.odds(places), best.reindex(first * size + last).to_numpy())
        top = answers.top[answers.passage_of[first]]
        tops = pd.Series(top).groupby(incident).max()
        features |= {
            "odds": odds / SCALE,
            "passage": top / SCALE,
            "near_best": np.exp(np.minimum(odds - top, 0) / 2),
            "covered": np.sqrt(answers.covered(places)),
            "opens_less_closes": abs(answers.opens[first] - answers.closes[last]) / SCALE,
        }
        # Some questions are never answered with confidence, so each is also held to its own standard.
        high = tops.quantile(0.9) if len(tops) else 0.0
        blank["blank_high"] = max(0.0, (high * len(tops) + USUAL_HIGH * FEW) / (len(tops) + FEW)) / SCALE
        blank["blank_best"] = tops.reindex(blank.index, fill_value=0) / SCALE
    return Options(table, pd.DataFrame(features, dtype="float64"), spans.traits(table), blank)


def _is_whole(spans: Spans, places: Integers) -> np.ndarray:
    """Whether a span cuts no name or compound in two."""
    syntax = spans.syntax
    joins = syntax.columns["deprel"].where(("compound", "amod").__contains__) & (
        syntax.heads > np.arange(len(syntax.heads))
    )
    joins = np.append(joins, False)
    return np.asarray(~joins[places[:, 0] - 1] & ~joins[places[:, 1]])
