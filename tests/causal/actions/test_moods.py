import pytest

from implicata.causal.actions.document import split_documents
from implicata.causal.actions.moods import find_moods

CASES = {
    "Drain/VB/0/root pasta/NN/1/obj": {"drain": "imperative"},
    "Water/NN/2/nsubj boils/VBZ/0/root/boil": {"boils": "statement"},
    "Do/VB/3/aux n't/RB/3/advmod bend/VB/0/root or/CC/5/cc twist/VB/3/conj it/PRP/5/obj": {
        "bend": "negated",
        "twist": "negated",
    },
    "Never/RB/2/advmod stir/VB/0/root ,/,/5/punct but/CC/5/cc shake/VB/2/conj it/PRP/5/obj": {
        "stir": "negated",
        "shake": "imperative",
    },
    "Avoid/VB/0/root touching/VBG/1/xcomp/touch it/PRP/2/obj": {"avoid": "imperative", "touching": "negated"},
    "Never/RB/2/advmod forget/VB/0/root to/TO/4/mark rinse/VB/2/xcomp": {
        "forget": "negated",
        "rinse": "delegated",
    },
    "Use/VB/0/root pliers/NNS/1/obj to/TO/4/mark pull/VB/1/advcl": {"use": "imperative", "pull": "delegated"},
    "Use/VB/0/root pliers/NNS/1/obj to/TO/4/mark pull/VB/2/acl": {"use": "imperative", "pull": "delegated"},
    "Let/VB/0/root it/PRP/3/nsubj dry/JJ/1/ccomp": {"let": "imperative", "dry": "delegated"},
    "Stir/VB/0/root to/TO/3/mark combine/VB/1/advcl": {"stir": "imperative", "combine": "purpose"},
    "You/PRP/3/nsubj must/MD/3/aux wait/VB/0/root": {"wait": "obliged"},
    "You/PRP/3/nsubj can/MD/3/aux wait/VB/0/root": {"wait": "possible"},
    "Add/VB/0/root melted/VBN/3/amod/melt butter/NN/1/obj": {"add": "imperative", "melted": "modifier"},
    "If/IN/3/mark it/PRP/3/nsubj blinks/VBZ/5/advcl/blink ,/,/5/punct wait/VB/0/root": {
        "blinks": "condition",
        "wait": "imperative",
    },
    "If/IN/5/mark in/IN/3/case doubt/NN/5/obl ,/,/5/punct ask/VB/0/root": {"ask": "imperative"},
    "Paper/NN/2/compound towels/NNS/0/root": {},
}


@pytest.mark.parametrize("sentence", CASES)
def test_the_mood_of_each_verb(frozen, sentence):
    (doc,) = split_documents(frozen(sentence))
    moods = {word: mood for word, mood in zip(doc.word, find_moods(doc), strict=True) if mood}
    assert moods == CASES[sentence]
