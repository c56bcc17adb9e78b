import pandas as pd
import pytest

from implicata.causal.paper.mentions import find_mentions
from implicata.causal.paper.patterns import pattern_links
from implicata.causal.paper.steps import split_steps
from implicata.causal.relations import next_links

CASES = {
    "Whisk/VB/0/root until/IN/3/mark smooth/JJ/1/advcl and/CC/5/cc thick/JJ/3/conj": [
        "event-state whisk smooth",
        "event-state whisk thick",
    ],
    "Add/VB/0/root and/CC/3/cc cook/VB/1/conj until/IN/5/mark soft/JJ/1/advcl": [
        "event-event add cook",
        "event-state cook soft",
    ],
    "Wash/VB/0/root ,/,/3/punct peel/VB/1/conj and/CC/5/cc cut/VB/1/conj": ["event-event peel cut"],
    "Before/IN/3/mark you/PRP/3/nsubj start/VB/4/advcl wash/VB/0/root": ["event-event wash start"],
    "Stir/VB/0/root because/IN/4/mark it/PRP/4/nsubj sticks/VBZ/1/advcl/stick": ["event-event stick stir"],
    "If/IN/2/mark dry/JJ/4/advcl ,/,/4/punct add/VB/0/root water/NN/4/obj": ["state-event dry add"],
    "Wipe/VB/0/root the/DT/3/det drum/NN/1/obj dry/JJ/1/xcomp": ["event-state wipe dry"],
    "Keep/VB/0/root the/DT/3/det lid/NN/1/obj closed/VBN/1/xcomp/close": ["event-state keep close"],
    "Add/VB/0/root 2/CD/3/nummod cups/NNS/1/obj hot/JJ/5/amod water/NN/3/nmod": [],
    "Mix/VB/0/root salt/NN/1/obj and/CC/4/cc pepper/NN/2/conj": [],
    "After/IN/2/case lunch/NN/3/obl wash/VB/0/root": [],
}


def links_of(tokens):
    links = pattern_links(tokens, find_mentions(tokens, split_steps(tokens)))
    return (links["kind"] + " " + links["cause"] + " " + links["effect"]).tolist()


@pytest.mark.parametrize(("sentence", "expected"), CASES.items())
def test_patterns(frozen, sentence, expected):
    assert links_of(frozen(sentence)) == expected


def test_then_links_sentences_but_not_documents(frozen):
    first, second = "Wash/VB/0/root", "Then/RB/2/advmod dry/VB/0/root"
    assert links_of(frozen(first, second)) == ["event-event wash dry"]
    assert (
        links_of(pd.concat([frozen(first, doc_id="a"), frozen(second, doc_id="b")], ignore_index=True)) == []
    )


def test_next_links_each_action_to_the_following_one_of_its_document():
    events = pd.DataFrame(
        {"doc_id": list("aaab"), "start": [9, 0, 5, 0], "lemma": ["eat", "cut", "fry", "mix"]}
    )
    links = next_links(events.assign(end=events["start"] + 3))
    assert links[["cause", "effect"]].to_numpy().tolist() == [["cut", "fry"], ["fry", "eat"]]
