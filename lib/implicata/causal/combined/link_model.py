"""The fitted model of which action needs which.

A coarse linear model discards hopeless pairs. A lexical one then chooses each action's successor by a
softmax. Trees then score each link again, seeing the whole graph that it and the encoder guessed.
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
    pair_keys,
    propose_pairs,
)
from implicata.causal.combined.priors import overruled
from implicata.causal.combined.steps import Steps, describe_steps
from implicata.causal.combined.trees import Features, Trees, fit_trees
from implicata.causal.evaluation.extent import BETWEEN_ACTIONS
from implicata.causal.flow.links import Link
from implicata.causal.flow.lots import follow_things

HOPELESS = 0.004
GUESS_SHARE = 0.4  # of the first guess, which travels better than the trees
PENALTY, ADAPTATION_PENALTY, ROUNDS = 14.0, 5.0, 200


@dataclass(frozen=True)
class LinkModel:
    coarse: Linear
    lexical: Linear
    trees: Trees  # for texts that no encoder has read
    threaded: int  # the style whose links follow things most and the text's order least; foreign texts get it
    adaptation: Linear = field(default_factory=Linear)  # what a small gold corpus has added
    informed: Trees | None = None  # for those that it has
    trust: float = 0.0  # the encoder's share in the first guess

    def probabilities(self, steps: Steps, pairs: Pairs, styles: np.ndarray) -> tuple[Pairs, np.ndarray]:
        """The pairs that are not hopeless, and the probability of each."""
        foreign, styles = 1 - styles.max(axis=1), styles.copy()
        # The encoder carries over to a foreign text, which then leans less on one corpus's habits.
        informed = self.informed if "encoder" in pairs.features else None
        foreign = foreign / 2 if informed else foreign
        styles[:, self.threaded] += foreign
        pairs = hopeful(self.coarse, steps, pairs, styles)
        if not len(pairs):
            return pairs, np.zeros(0)
        styles = styles[steps.document[pairs.cause]]
        table = lexical_slots(steps, pairs)
        features = tree_features(steps, pairs, self.lexical.scores(table, styles), styles, self.trust)
        chance = (informed or self.trees).probabilities(features)
        guess = features["chance"] * features["cause_probability"] * features["effect_probability"]
        chance = overruled(
            chance + GUESS_SHARE * bool(informed) * (guess - chance),
            steps,
            pairs,
            foreign=foreign[steps.document[pairs.cause]],
            threaded=styles[:, self.threaded] + foreign[steps.document[pairs.cause]] * bool(informed),
            changes_subject=features["changes_subject"],
        )
        return pairs, sigmoid(logit(chance) + self.adaptation.scores(table))


def hopeful(coarse: Linear, steps: Steps, pairs: Pairs, styles: np.ndarray) -> Pairs:
    scores = coarse.scores(coarse_slots(steps, pairs), styles[steps.document[pairs.cause]])
    proposed = (pairs.features["flow"] > 0) | (pairs.features["host"] > 0)
    if "encoder" in pairs.features:
        proposed |= softmax(pairs.features["encoder"], pairs.cause) >= 5 * HOPELESS
    return pairs.only((softmax(scores, pairs.cause) >= HOPELESS) | proposed)


def first_guess(pairs: Pairs, scores: np.ndarray, trust: float) -> np.ndarray:
    return softmax(scores + trust * (pairs.features.get("encoder", scores) - scores), pairs.cause)


def tree_features(
    steps: Steps, pairs: Pairs, scores: np.ndarray, styles: np.ndarray, trust: float
) -> Features:
    features = pair_features(steps, pairs) | {f"style_{n}": share for n, share in enumerate(styles.T)}
    chance = softmax(scores, pairs.cause)
    if "encoder" in features:
        features |= {"lexical_share": chance, "encoder_share": softmax(features["encoder"], pairs.cause)}
        chance = first_guess(pairs, scores, trust)
    return features | graph_features(steps, pairs, chance) | {"lexical": scores}


def candidate_pairs(readings: list[Reading], flows: list[list[Link]]) -> tuple[Steps, Pairs]:
    """The actions and their possible links, with what flow and the encoder say of each."""
    followed, encoded, first = [], [], 0
    for reading, flow in zip(readings, flows, strict=True):
        for link in flow:
            ends = (first + reading.by_token[token].number for token in (link.cause, link.effect))
            followed += [(*ends, FLOW_RULES.index(link.rule), link.confidence)] * (link.cause != link.effect)
        if reading.encoded and reading.actions:
            cause, effect, scores = reading.encoded.link_scores(reading)
            encoded.append((pair_keys(first + cause, first + effect), scores))
        first += len(reading.actions)
    cause, effect, rule, confidence = np.array(followed).reshape(-1, 4).T
    keys = pair_keys(cause, effect.astype(int))
    known: Known = {"flow": (keys, rule), "flow_confidence": (keys, confidence)}
    if encoded:
        known["encoder"] = (
            np.concatenate([keys for keys, _ in encoded]),
            np.concatenate([s for _, s in encoded]),
        )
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
    return candidate_pairs(readings, list(map(follow_things, readings)))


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
    trust = max(np.arange(11) / 10, key=lambda t: labels @ np.log(first_guess(pairs, scores, t)))
    unread = replace(pairs, features={n: column for n, column in pairs.features.items() if n != "encoder"})
    trees, informed = (
        fit_trees(
            tree_features(steps, each, scores, styles[documents], trust), labels, rounds=ROUNDS, seed=seed
        )
        for each in (unread, pairs)
    )
    gold_styles, leaps = styles[documents] * labels[:, None], pairs.features["distance"] != 1
    threaded = np.argmax(leaps @ gold_styles / (gold_styles.sum(axis=0) + 1))
    return LinkModel(coarse, lexical, trees, int(threaded), informed=informed, trust=float(trust))


def adapt_links(model: LinkModel, examples: list[Example], styles: np.ndarray) -> LinkModel:
    if not any(example.reading.actions for example in examples):
        return model
    steps, pairs = example_pairs(examples)
    pairs, before = model.probabilities(steps, pairs, styles)
    labels = link_labels(examples, steps, pairs)
    correction = fit_correction(lexical_slots(steps, pairs), labels, before, penalty=ADAPTATION_PENALTY)
    return replace(model, adaptation=model.adaptation + correction)
