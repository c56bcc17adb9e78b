import numpy as np
from sklearn.linear_model import LogisticRegression

from implicata.causal.combined.linear import fit_linear, slots, softmax


def test_the_fit_agrees_with_scikit_learn():
    rng = np.random.default_rng(0)
    words = rng.integers(6, size=400)
    labels = (rng.random(400) < words / 6).astype(float)
    features = slots("word", {"word": words})
    ours = fit_linear(features, np.zeros((400, 0)), labels, penalty=2.0).scores(features)
    design = np.eye(6)[words]
    theirs = LogisticRegression(alpha=2.0, fit_intercept=False).fit(design, labels).decision_function(design)
    np.testing.assert_allclose(ours, theirs, atol=0.02)


def test_each_style_learns_its_own_convention_and_a_foreign_text_gets_neither():
    features = slots("word", {"word": np.zeros(200, int)})
    styles = np.repeat(np.eye(2), 100, axis=0)
    model = fit_linear(features, styles, styles[:, 0], penalty=1.0)
    first, second, foreign = model.scores(features[:3], np.array([[1.0, 0], [0, 1], [0, 0]]))
    assert first > 2 and second < -2 and abs(foreign) < 0.1


def test_a_choice_model_recovers_the_planted_shares():
    option, groups = np.tile([0, 1, 2], 1000), np.repeat(np.arange(1000), 3)
    chosen = np.repeat([0, 1, 2, 3], [500, 300, 100, 100])  # the last hundred choose none
    features = slots("option", {"option": option})
    labels = (option == chosen[groups]).astype(float)
    model = fit_linear(features, np.zeros((3000, 0)), labels, penalty=0.01, groups=groups)
    np.testing.assert_allclose(softmax(model.scores(features), groups)[:3], [0.5, 0.3, 0.1], atol=0.01)
