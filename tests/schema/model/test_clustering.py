import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from implicata.schema.model.clustering import adjusted_rand, modal_labels


def test_the_mode_is_taken_after_labels_are_aligned():
    samples = np.array([[0, 0, 0, 1, 1], [1, 1, 1, 0, 0], [5, 5, 5, 2, 2], [3, 3, 4, 4, 4]])
    labels, share = modal_labels(samples)
    assert labels[0] == labels[1] == labels[2] != labels[3] == labels[4]
    assert share.tolist() == [1, 1, 0.75, 1, 1]


def test_adjusted_rand_agrees_with_scikit_learn():
    generator = np.random.default_rng(0)
    first = generator.integers(5, size=60)
    second = np.where(generator.random(60) < 0.6, first, generator.integers(7, size=60))
    assert adjusted_rand(first, second) == pytest.approx(adjusted_rand_score(first, second))
