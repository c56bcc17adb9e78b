"""What generally follows what: a test across the corpus, calibrated by shuffling steps within documents."""

import numpy as np
import pandas as pd
from scipy import sparse

from implicata.causal.series import corpus_steps, ranges

MIN_SUPPORT = 3


def shuffled_places(steps: pd.DataFrame, generator: np.random.Generator) -> np.ndarray:
    """A new row in `steps` for each step, drawn at random within its document."""
    documents = np.cumsum(steps["step"].to_numpy() == 0)
    return np.argsort(documents + generator.random(len(steps)))


def shuffle_steps(
    mentions: pd.DataFrame, steps: pd.DataFrame, generator: np.random.Generator
) -> pd.DataFrame:
    """The same mentions in texts whose steps have been put in a random order."""
    places = shuffled_places(steps, generator)[corpus_steps(mentions, steps)]
    return mentions.assign(step=steps["step"].to_numpy()[places])


def pooled_tests(
    mentions: pd.DataFrame, steps: pd.DataFrame, *, lag: int = 1, shuffles: int = 499, seed: int = 0
) -> pd.DataFrame:
    """Test each pair of events for following each other within `lag` steps more often than by chance.

    One row for each pair seen at least `MIN_SUPPORT` times, strongest first. `expected` is its mean
    support over all orders of the steps. `p_adjusted` is the share of orders, the real one included,
    in which any pair at all has as high a statistic (Westfall and Young's max-T). So if order is
    irrelevant, the chance that some pair has p_adjusted <= alpha is at most alpha.
    """
    pool = _Pool(mentions, steps, lag)
    pairs, documents = pool.successions(np.arange(len(steps)))
    tested, support, expected, statistic = pool.statistics(pairs)
    generator = np.random.default_rng(seed)
    maxima = np.sort(
        [
            pool.statistics(pool.successions(shuffled_places(steps, generator))[0])[-1].max(initial=0)
            for _ in range(shuffles if len(tested) else 0)
        ]
    )
    spread = np.unique(np.column_stack([pairs, documents]), axis=0)[:, 0]
    causes, effects = np.divmod(tested, max(len(pool.words), 1))
    table = {
        "cause": pool.words.take(causes),
        "effect": pool.words.take(effects),
        "support": support,
        "p_adjusted": (1 + shuffles - np.searchsorted(maxima, statistic)) / (1 + shuffles),
        "expected": expected,
        "documents": np.searchsorted(spread, tested, "right") - np.searchsorted(spread, tested),
        "statistic": statistic,
    }
    return pd.DataFrame(table).sort_values("statistic", ascending=False, kind="stable", ignore_index=True)


class _Pool:
    """The events of each step of all documents. A pair is numbered cause * len(words) + effect."""

    def __init__(self, mentions: pd.DataFrame, steps: pd.DataFrame, lag: int) -> None:
        events = mentions[mentions["kind"] == "event"].drop_duplicates(["doc_id", "step", "lemma"])
        events = events[events.groupby("lemma")["lemma"].transform("size") >= MIN_SUPPORT]
        self.lag = lag
        self.word, self.words = pd.factorize(events["lemma"], sort=True)
        self.step = corpus_steps(events, steps)
        document_of_step = np.cumsum(steps["step"].to_numpy() == 0) - 1
        self.document = document_of_step[self.step]
        self.expected = self._expected(np.bincount(document_of_step))

    def _expected(self, lengths: np.ndarray) -> np.ndarray:
        """The exact mean support of every pair when each document's steps are in a random order."""
        near = np.minimum(self.lag, lengths - 1)
        # The chance that one given step lands at most `lag` places after another.
        chance = (near * lengths - near * (near + 1) / 2) / np.maximum(lengths * (lengths - 1), 1)

        def together(groups: np.ndarray) -> sparse.csr_array:
            shape = (groups.max(initial=0) + 1, len(self.words))
            plain = sparse.csr_array((np.ones(len(groups)), (groups, self.word)), shape=shape)
            return plain.T @ sparse.csr_array((chance[self.document], (groups, self.word)), shape=shape)

        return (together(self.document) - together(self.step)).toarray().ravel()

    def successions(self, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The pair and the document of each succession, with the steps at these places."""
        # A gap of `lag` between documents keeps a succession from crossing from one into the next.
        times = places[self.step] + self.document * self.lag
        order = np.argsort(times)
        passed = np.cumsum(np.bincount(times, minlength=times.max(initial=0) + self.lag + 1))
        times, word = times[order], self.word[order]
        causes, effects = ranges(passed[times], passed[times + self.lag])
        differ = word[causes] != word[effects]
        return (word[causes] * len(self.words) + word[effects])[differ], self.document[causes[differ]]

    def statistics(self, pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """Each frequent pair with its support, expectation and Poisson deviance (0 below expectation).

        A z-score would let the luck of rare words set the threshold for all pairs.
        """
        tested, support = np.unique(pairs, return_counts=True)
        tested, support = tested[support >= MIN_SUPPORT], support[support >= MIN_SUPPORT]
        expected = self.expected[tested]
        deviance = 2 * (support * np.log(support / expected) - (support - expected))
        return tested, support, expected, np.where(support > expected, deviance, 0)
