"""The fitted model of which words are actions."""

from dataclasses import dataclass, field, replace

import numpy as np

from implicata.base.errors import InputError
from implicata.causal.actions.reading import Reading
from implicata.causal.combined.action_features import Words, describe_words, with_scores
from implicata.causal.combined.decisions import Decisions
from implicata.causal.combined.labels import Example
from implicata.causal.combined.linear import Linear, code, cross_fit_linear, fit_correction, logit, sigmoid
from implicata.causal.combined.trees import Trees, cross_fit

THRESHOLD = 0.45
COMMAND = 0.95  # the least probability of a plain command in a text unlike any that the model has met
TREES_SHARE, ENCODER_SHARE = 0.6, 0.4
PENALTY, ADAPTATION_PENALTY, ROUNDS = 7.0, 3.0, 200


@dataclass(frozen=True)
class ActionModel:
    verbs: frozenset[int]
    lexical: Linear
    contextual: Linear
    trees: Trees
    adaptation: Linear = field(default_factory=Linear)  # what a small gold corpus has added

    def read(self, readings: list[Reading], styles: np.ndarray) -> list[Reading]:
        """The documents with their actions. `styles` has one row for each."""
        words = describe_words(readings, self.verbs)
        return read_actions(readings, words, self.probabilities(words, styles)) if words else readings

    def probabilities(self, words: Words, styles: np.ndarray) -> np.ndarray:
        styles = styles[words.document]
        scores = self.lexical.scores(words.lexical, styles), self.contextual.scores(words.contextual, styles)
        fitted = averaged(self.trees.probabilities(with_scores(words, *scores, styles)), scores[0], words)
        return sigmoid(logit(trusting_grammar(fitted, words, styles)) + self.adaptation.scores(words.lexical))


def averaged(trees: np.ndarray, linear_scores: np.ndarray, words: Words) -> np.ndarray:
    """The trees, the linear model and the encoder err in different places, and together do better."""
    score, encoder = TREES_SHARE * logit(trees) + (1 - TREES_SHARE) * linear_scores, words.features["encoder"]
    return sigmoid(score + ENCODER_SHARE * np.nan_to_num(encoder - score))


def trusting_grammar(fitted: np.ndarray, words: Words, styles: np.ndarray) -> np.ndarray:
    """In a foreign text, lean on grammar rather than on the habits of the corpora.

    Lab protocols leave "make sure" and "try" unlabelled and label "is stored": neither suits a manual.
    """
    foreign, features = 1 - styles.max(axis=1), words.features
    trust = np.maximum(features["commanded"] * foreign, features["certain"])
    doubt = features["doubt"] * np.minimum(2 * foreign, 1)
    return fitted * (1 - doubt) + trust * np.maximum(COMMAND - fitted, 0)


def read_actions(readings: list[Reading], words: Words, probabilities: np.ndarray) -> list[Reading]:
    found: list[dict[int, float]] = [{} for _ in readings]
    rows = np.flatnonzero(probabilities >= THRESHOLD)
    kept = words.document[rows], words.token[rows], probabilities[rows].round(3)
    for document, token, probability in zip(*(column.tolist() for column in kept), strict=True):
        found[document][token] = probability
    return [reading.with_actions(actions) for reading, actions in zip(readings, found, strict=True)]


def as_decided(reading: Reading, decisions: Decisions) -> Reading:
    """The reading without the actions that labels deny, and with those that they add."""
    found = {a.token: a.probability for a in reading.actions if decisions.action(a.token) is not False}
    added = {token: 1.0 for token, holds in decisions.actions.items() if holds}
    return reading.with_actions(added | found, sure=added)


def labelled_words(
    examples: list[Example], known: frozenset[int]
) -> tuple[frozenset[int], Words, np.ndarray]:
    """The known verbs with those of the examples, their candidates, and which are actions: 1, 0 or NaN."""
    verbs = known | {code(e.reading.doc.word[token]) for e in examples for token in e.heads}
    words = describe_words([example.reading for example in examples], verbs)
    if not words:
        raise InputError("No labelled word could be an action: check the offsets in the gold files.")
    pairs = zip(words.document.tolist(), words.token.tolist(), strict=True)
    return verbs, words, np.array([examples[n].decisions.action(token) for n, token in pairs], float)


def fit_actions(
    examples: list[Example], styles: np.ndarray, folds: np.ndarray, *, seed: int
) -> tuple[ActionModel, list[Reading]]:
    """The model, and each example as read by a model that has not seen it, for the links to learn from."""
    verbs, words, labels = labelled_words(examples, frozenset())
    styles, folds = styles[words.document], folds[words.document]
    lexical, lexical_scores = cross_fit_linear(words.lexical, styles, labels, folds, penalty=PENALTY)
    contextual, contextual_scores = cross_fit_linear(words.contextual, styles, labels, folds, penalty=PENALTY)
    features = with_scores(words, lexical_scores, contextual_scores, styles)
    trees, held_out = cross_fit(features, labels, folds, rounds=ROUNDS, seed=seed)
    held_out = trusting_grammar(averaged(held_out, lexical_scores, words), words, styles)
    readings = read_actions([example.reading for example in examples], words, held_out)
    return ActionModel(verbs, lexical, contextual, trees), readings


def adapt_actions(model: ActionModel, examples: list[Example], styles: np.ndarray) -> ActionModel:
    verbs, words, labels = labelled_words(examples, model.verbs)
    before = model.probabilities(words, styles)
    correction = fit_correction(words.lexical, labels, before, penalty=ADAPTATION_PENALTY)
    return replace(model, verbs=verbs, adaptation=model.adaptation + correction)
