"""The fitted model of which action needs which.

A coarse linear model discards hopeless pairs. A lexical one then chooses each action's successor by a
softmax. Trees then score each link again, seeing the whole graph that the softmax guessed.
"""

from dataclasses import dataclass, field, replace

import numpy as np

from implicata.causal.actions.reading import Reading
from implicata.causal.combined.context import graph_features
from implicata.causal.combined.labels import Example
from implicata.causal.combined.linear import (
    Linear,
    cross_fit_linear,
    fit_correction,
    fit_linear,
    logit,
    sigmoid,
    softmax,
)
from implicata.causal.combined.pairs import (
    FLOW_RULES,
    Known,
    Pairs,
    coarse_slots,
    lexical_slots,
    pair_features,
    propose_pairs,
)
from implicata.causal.combined.priors import overruled
from implicata.causal.combined.steps import Steps, describe_steps
from implicata.causal.combined.trees import Features, Trees, fit_trees
from implicata.causal.evaluation.extent import BETWEEN_ACTIONS
from implicata.causal.flow.links import Link
from implicata.causal.flow.lots import follow_things

HOPELESS = 0.004
PENALTY, ADAPTATION_PENALTY, ROUNDS = 14.0, 5.0, 200


@dataclass(frozen=True)
class LinkModel:
    coarse: Linear
    lexical: Linear
    trees: Trees
    threaded: int  # the style whose links follow things most and the text's order least; foreign texts get it
    adaptation: Linear = field(default_factory=Linear)  # what a small gold corpus has added

    def probabilities(self, steps: Steps, pairs: Pairs, styles: np.ndarray) -> tuple[Pairs, np.ndarray]:
        """The pairs that are not hopeless, and the probability of each."""
        foreign, styles = 1 - styles.max(axis=1), styles.copy()
        styles[:, self.threaded] += foreign
        pairs = hopeful(self.coarse, steps, pairs, styles)
        if not len(pairs):
            return pairs, np.zeros(0)
        styles = styles[steps.document[pairs.cause]]
        table = lexical_slots(steps, pairs)
        features = tree_features(steps, pairs, self.lexical.scores(table, styles), styles)
        chance = overruled(
            self.trees.probabilities(features),
            steps,
            pairs,
            foreign=foreign[steps.document[pairs.cause]],
            threaded=styles[:, self.threaded],
            changes_subject=features["changes_subject"],
        )
        return pairs, sigmoid(logit(chance) + self.adaptation.scores(table))


def hopeful(coarse: Linear, steps: Steps, pairs: Pairs, styles: np.ndarray) -> Pairs:
    scores = coarse.scores(coarse_slots(steps, pairs), styles[steps.document[pairs.cause]])
    proposed = (pairs.features["flow"] > 0) | (pairs.features["host"] > 0)
    return pairs.only((softmax(scores, pairs.cause) >= HOPELESS) | proposed)


def tree_features(steps: Steps, pairs: Pairs, scores: np.ndarray, styles: np.ndarray) -> Features:
    features = pair_features(steps, pairs) | graph_features(steps, pairs, softmax(scores, pairs.cause))
    return (
        features | {"lexical": scores} | {f"style_{number}": share for number, share in enumerate(styles.T)}
    )


def candidate_pairs(
    readings: list[Reading], flows: list[list[Link]], evidence: list[list[tuple]]
) -> tuple[Steps, Pairs]:
    """The actions and their possible links, with what flow, Granger and the patterns say of each."""
    known: Known = {"flow": {}, "flow_confidence": {}, "granger": {}, "patterns": {}}
    first = 0
    for reading, flow, links in zip(readings, flows, evidence, strict=True):
        row = {reading.doc.start[action.token]: first + action.number for action in reading.actions}
        start = reading.doc.start
        proposed: list[tuple] = [
            ("flow", start[link.cause], start[link.effect], FLOW_RULES.index(link.rule)) for link in flow
        ]
        proposed += [
            ("flow_confidence", start[link.cause], start[link.effect], link.confidence) for link in flow
        ]
        for method, cause, effect, value, *_ in (*proposed, *links):
            if cause in row and effect in row and cause != effect:
                known[method][row[cause], row[effect]] = value
        first += len(reading.actions)
    steps = describe_steps(readings)
    return steps, propose_pairs(steps, known)


def link_labels(examples: list[Example], steps: Steps, pairs: Pairs) -> np.ndarray:
    """1, 0 or, where a pair is open, NaN."""
    owners = [examples[number] for number in steps.document.tolist()]
    heads = [e.head_of.get(token, token) for e, token in zip(owners, steps.token.tolist(), strict=True)]
    rows = zip(pairs.cause.tolist(), pairs.effect.tolist(), strict=True)
    return np.array([owners[a].decisions.link(BETWEEN_ACTIONS, heads[a], heads[b]) for a, b in rows], float)


def example_pairs(examples: list[Example]) -> tuple[Steps, Pairs]:
    readings = [example.reading for example in examples]
    return candidate_pairs(readings, list(map(follow_things, readings)), [e.evidence for e in examples])


def fit_links(examples: list[Example], styles: np.ndarray, folds: np.ndarray, *, seed: int) -> LinkModel:
    """Learn from actions as the action model finds them, so that a confidence covers its mistakes too."""
    steps, pairs = example_pairs(examples)
    labels, documents = link_labels(examples, steps, pairs), steps.document[pairs.cause]
    coarse = fit_linear(
        coarse_slots(steps, pairs), styles[documents], labels, penalty=PENALTY, groups=pairs.cause
    )
    pairs = hopeful(coarse, steps, pairs, styles)
    labels, documents = link_labels(examples, steps, pairs), steps.document[pairs.cause]
    lexical, scores = cross_fit_linear(
        lexical_slots(steps, pairs),
        styles[documents],
        labels,
        folds[documents],
        penalty=PENALTY,
        groups=pairs.cause,
    )
    trees = fit_trees(
        tree_features(steps, pairs, scores, styles[documents]), labels, rounds=ROUNDS, seed=seed
    )
    gold_styles, leaps = styles[documents] * labels[:, None], pairs.features["distance"] != 1
    threaded = np.argmax(leaps @ gold_styles / (gold_styles.sum(axis=0) + 1))
    return LinkModel(coarse, lexical, trees, int(threaded))


def adapt_links(model: LinkModel, examples: list[Example], styles: np.ndarray) -> LinkModel:
    if not any(example.reading.actions for example in examples):
        return model
    steps, pairs = example_pairs(examples)
    pairs, before = model.probabilities(steps, pairs, styles)
    labels = link_labels(examples, steps, pairs)
    correction = fit_correction(lexical_slots(steps, pairs), labels, before, penalty=ADAPTATION_PENALTY)
    return replace(model, adaptation=model.adaptation + correction)
