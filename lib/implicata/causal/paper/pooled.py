"""What generally follows what: a test across the corpus, calibrated by shuffling steps within documents."""

import numpy as np
import pandas as pd
from scipy import sparse

from implicata.causal.paper.ftest import entries
from implicata.causal.paper.series import corpus_steps, ranges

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
    mentions: pd.DataFrame, steps: pd.DataFrame, *, lag: int = 5, shuffles: int = 499, seed: int = 0
) -> pd.DataFrame:
    """Test each pair of events for following each other more often than in a random order of the steps.

    One row for each pair seen at least `MIN_SUPPORT` times, strongest first, at the lag from 1 to `lag`
    at which it is strongest. `expected` is its mean support over all orders. `p_adjusted` is the share
    of orders, the real one included, in which any pair at any lag has as high a statistic (the max-T
    method). So if order is irrelevant, some pair has p_adjusted <= alpha with a chance of at most alpha.
    """
    pool, generator = _Pool(mentions, steps, lag), np.random.default_rng(seed)
    found = pd.DataFrame(pool.statistics(np.arange(len(steps))))
    found = found.sort_values("statistic", ascending=False, kind="stable").drop_duplicates("pair")
    orders = (shuffled_places(steps, generator) for _ in range(shuffles if len(found) else 0))
    maxima = np.sort([pool.statistics(places)["statistic"].max(initial=0) for places in orders])
    causes, effects = np.divmod(found["pair"].to_numpy(), max(len(pool.words), 1))
    found = found.reset_index(drop=True).assign(
        cause=pool.words.take(causes),
        effect=pool.words.take(effects),
        p_adjusted=(1 + shuffles - np.searchsorted(maxima, found["statistic"])) / (1 + shuffles),
    )
    return found[["cause", "effect", "support", "p_adjusted", "lag", "expected", "statistic"]]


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
        lengths = np.bincount(document_of_step)
        self.expected = sparse.hstack([self._expected(lengths, d + 1) for d in range(lag)], format="csc")

    def _expected(self, lengths: np.ndarray, lag: int) -> sparse.csc_array:
        """The exact mean support of each cause and effect when each document's steps are in random order."""
        near = np.minimum(lag, lengths - 1)
        # The chance that one given step lands at most `lag` places after another.
        chance = (near * lengths - near * (near + 1) / 2) / np.maximum(lengths * (lengths - 1), 1)

        def together(groups: np.ndarray) -> sparse.csc_array:
            shape = (groups.max(initial=0) + 1, len(self.words))
            plain = sparse.csr_array((np.ones(len(groups)), (groups, self.word)), shape=shape)
            return plain.T @ sparse.csr_array((chance[self.document], (groups, self.word)), shape=shape)

        return together(self.document) - together(self.step)

    def _successions(self, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The pair and the delay (from 0) of each event that follows another within the lag, sorted."""
        # A gap of `lag` between documents keeps a succession from crossing from one into the next.
        times = places[self.step] + self.document * self.lag
        passed = np.cumsum(np.bincount(times, minlength=times.max(initial=0) + self.lag + 1))
        order = np.argsort(times)
        times, word = times[order], self.word[order]
        causes, effects = ranges(passed[times], passed[times + self.lag])
        keys = (
            (word[causes] * len(self.words) + word[effects]) * self.lag + times[effects] - times[causes] - 1
        )
        return np.divmod(np.sort(keys[word[causes] != word[effects]]), self.lag)

    def statistics(self, places: np.ndarray) -> dict[str, np.ndarray]:
        """Support, expectation and statistic of each frequent pair and lag, with the steps at these places.

        The statistic is the Poisson deviance, or 0 below expectation. A z-score would let the luck of
        rare words set the threshold for all pairs.
        """
        pairs, delays = self._successions(places)
        rows = np.arange(len(pairs))
        new_pair = np.diff(pairs, prepend=-1) != 0
        support = rows + 1 - np.maximum.accumulate(rows * new_pair)  # of this pair, up to this row
        last_of_lag = np.roll(new_pair, -1) | (delays != np.roll(delays, -1))
        kept = np.flatnonzero(last_of_lag & (support >= MIN_SUPPORT))
        pairs, delays, support = pairs[kept], delays[kept], support[kept]
        causes, effects = np.divmod(pairs, max(len(self.words), 1))
        expected = entries(self.expected, causes, delays * len(self.words) + effects)
        deviance = 2 * (support * np.log(support / expected) - (support - expected))
        statistic = np.where(support > expected, deviance, 0)
        return {
            "pair": pairs,
            "lag": delays + 1,
            "support": support,
            "expected": expected,
            "statistic": statistic,
        }
