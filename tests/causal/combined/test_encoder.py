import shutil

import numpy as np
import pandas as pd
import pytest
import torch
import transformers
from safetensors.numpy import load_file, save_file

import implicata
from implicata.base.errors import InputError
from implicata.base.pretrained import Bert, located
from implicata.causal.combined import encoder
from implicata.causal.combined.encoder import LONGEST_PASSAGE, passages
from implicata.causal.parameters import BASE


def analysed(text, **parameters):
    return implicata.discover_relations(pd.DataFrame({"text": [text]}), **parameters)


def test_the_encoder_in_numpy_agrees_with_transformers():
    model = Bert(folder := located(BASE)[0])
    pieces = model.tokenizer.encode("Grind the powder, press it into pellets and sinter them.").ids
    expected = transformers.AutoModel.from_pretrained(folder)(torch.tensor([pieces])).last_hidden_state[0]
    assert np.abs(model(pieces) - expected.detach().numpy()).max() < 0.01


def test_every_word_of_an_endless_sentence_is_read():
    found = passages([["stir", "."], ["\ud800", "phenolphthalein"] * 400], Bert(located(BASE)[0]).tokenizer)
    assert sum(len(starts) for _, starts in found) == 802
    assert all(len(pieces) < LONGEST_PASSAGE + 10 for pieces, _ in found)


def test_a_long_text_is_read_in_parts_that_line_up_with_its_words(monkeypatch):
    monkeypatch.setattr(encoder, "WORDS_PER_TASK", 12)
    text = "Peel the quince. Slice the quince thinly. Boil the slices. Drain them well. Mash the pulp."
    assert analysed(text).events["lemma"].tolist() == ["peel", "slice", "boil", "drain", "mash"]


def test_rules_need_no_encoder_and_the_default_names_the_one_that_is_missing(tmp_path):
    text = "Sand the oar. Varnish the oar."
    by_rule = analysed(text, method="flow", actions="rules", encoder_model=tmp_path)
    assert {"flow", "combined"} <= set(by_rule.relations_by_method["method"])
    assert by_rule.models() == {}
    with pytest.raises(InputError, match="cannot be loaded"):
        _ = analysed(text, encoder_model=tmp_path).events
    assert analysed(text).models() == {BASE: located(BASE)[1]}


def test_a_copy_in_a_folder_serves_and_another_model_is_refused(tmp_path):
    copy, other = (shutil.copytree(located(BASE)[0], tmp_path / name) for name in ("copy", "other"))
    assert len(analysed("Plane the keel. Oil the keel.", encoder_model=copy).relations) == 1
    weights = load_file(other / "model.safetensors")
    save_file({name: array * 2 for name, array in weights.items()}, other / "model.safetensors")
    with pytest.raises(InputError, match="not the model that these weights build on"):
        _ = analysed("Plane the mast. Oil the mast.", encoder_model=other).events
