import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import implicata
from implicata.base.errors import InputError
from implicata.causal.combined.weights import SHIPPED, decode, encode, load_weights


def test_the_shipped_model_is_small_and_survives_a_round_trip():
    assert SHIPPED.stat().st_size < 10_000_000
    weights = load_weights()
    again = decode.__wrapped__(encode(weights))
    assert np.array_equal(again.links.lexical.weights, weights.links.lexical.weights)
    assert (again.actions.trees, again.encoder) == (weights.actions.trees, weights.encoder)


def test_a_refitted_model_of_format_1_gives_what_it_gave():
    text = pd.DataFrame({"text": ["Fold the towel. Lift the crate. Wipe the shelf. Rinse the brush."]})
    analysis = implicata.discover_relations(text, weights=Path(__file__).parents[1] / "formats/model-1.npz")
    assert analysis.relations[["cause", "effect", "confidence"]].to_numpy().tolist() == [
        ["fold", "lift", 0.83],
        ["lift", "wipe", 0.371],
        ["wipe", "rinse", 0.866],
    ]
    assert len(analysis.weights.fingerprints) == 16


def test_a_newer_format_is_refused(tmp_path):
    np.savez(tmp_path / "new.npz", description=np.frombuffer(json.dumps({"version": 4}).encode(), np.uint8))
    with pytest.raises(InputError, match="format version 4"):
        load_weights(tmp_path / "new.npz")


@pytest.mark.parametrize("content", [b"", b"text", SHIPPED.read_bytes()[:5000]], ids=["empty", "text", "cut"])
def test_another_kind_of_file_is_refused(tmp_path, content):
    (tmp_path / "model").write_bytes(content)
    with pytest.raises(InputError, match="cannot be read as a model"):
        load_weights(tmp_path / "model")


def test_pickled_arrays_are_refused(tmp_path):
    np.savez(tmp_path / "pickled.npz", description=np.array([{"version": 1}], dtype=object))
    with pytest.raises(InputError, match="cannot be read as a model"):
        load_weights(tmp_path / "pickled.npz")
