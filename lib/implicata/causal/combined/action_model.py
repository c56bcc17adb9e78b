"""The fitted model of which words are actions."""

from dataclasses import dataclass, field, replace

import numpy as np

from implicata.causal.actions.reading import Reading
from implicata.causal.combined.action_features import Words, describe_words, with_scores
from implicata.causal.combined.labels import Example
from implicata.causal.combined.linear import Linear, code, cross_fit_linear, fit_correction, logit, sigmoid
from implicata.causal.combined.trees import Trees, cross_fit

THRESHOLD = 0.45
COMMAND = 0.95  # the least probability of a plain command in a text unlike any that the model has met
PENALTY, ADAPTATION_PENALTY, ROUNDS = 3.0, 6.0, 250


@dataclass(frozen=True)
class ActionModel:
    verbs: frozenset[int]
    lexical: Linear
    contextual: Linear
    trees: Trees
    adaptation: Linear = field(default_factory=Linear)  # what a small gold corpus has added

    def probabilities(self, words: Words, styles: np.ndarray) -> np.ndarray:
        styles = styles[words.document]
        scores = self.lexical.scores(words.lexical, styles), self.contextual.scores(words.contextual, styles)
        fitted = trusting_commands(
            self.trees.probabilities(with_scores(words, *scores, styles)), words, styles
        )
        return sigmoid(logit(fitted) + self.adaptation.scores(words.lexical))


def trusting_commands(fitted: np.ndarray, words: Words, styles: np.ndarray) -> np.ndarray:
    """Lab protocols leave "make sure" and "try" unlabelled, which is no reason to miss them elsewhere."""
    foreign = 1 - styles.max(axis=1, initial=0)
    return fitted + foreign * words.commanded * np.maximum(COMMAND - fitted, 0)


def read_actions(readings: list[Reading], words: Words, probabilities: np.ndarray) -> list[Reading]:
    found: list[dict[int, float]] = [{} for _ in readings]
    for row in np.flatnonzero(probabilities >= THRESHOLD).tolist():
        found[words.document[row]][int(words.token[row])] = round(float(probabilities[row]), 3)
    return [reading.with_actions(actions) for reading, actions in zip(readings, found, strict=True)]


def action_labels(examples: list[Example], words: Words) -> np.ndarray:
    pairs = zip(words.document.tolist(), words.token.tolist(), strict=True)
    return np.array([token in examples[number].heads for number, token in pairs], float)


def fit_actions(
    examples: list[Example], styles: np.ndarray, folds: np.ndarray, *, seed: int
) -> tuple[ActionModel, list[Reading]]:
    """The model, and each example as read by a model that has not seen it, for the links to learn from."""
    readings = [example.reading for example in examples]
    verbs = action_words(examples)
    words = describe_words(readings, verbs)
    labels, styles, folds = action_labels(examples, words), styles[words.document], folds[words.document]
    lexical, lexical_scores = cross_fit_linear(words.lexical, styles, labels, folds, penalty=PENALTY)
    contextual, contextual_scores = cross_fit_linear(words.contextual, styles, labels, folds, penalty=PENALTY)
    features = with_scores(words, lexical_scores, contextual_scores, styles)
    trees, held_out = cross_fit(features, labels, folds, rounds=ROUNDS, seed=seed)
    model = ActionModel(verbs, lexical, contextual, trees)
    return model, read_actions(readings, words, trusting_commands(held_out, words, styles))


def adapt_actions(
    model: ActionModel, examples: list[Example], styles: np.ndarray
) -> tuple[ActionModel, list[Reading]]:
    readings = [example.reading for example in examples]
    verbs = model.verbs | action_words(examples)
    words = describe_words(readings, verbs)
    labels, before = action_labels(examples, words), model.probabilities(words, styles)
    correction = fit_correction(words.lexical, labels, before, penalty=ADAPTATION_PENALTY)
    model = replace(model, verbs=verbs, adaptation=model.adaptation + correction)
    return model, read_actions(readings, words, model.probabilities(words, styles))


def action_words(examples: list[Example]) -> frozenset[int]:
    return frozenset(code(example.reading.doc.word[token]) for example in examples for token in example.heads)
