import pytest

from implicata.causal.paper.mentions import find_mentions
from implicata.causal.paper.series import SERIES_KINDS, series_counts, word_series
from implicata.causal.paper.steps import split_steps

WHISK = "Whisk/VB/0/root hot/JJ/3/amod cream/NN/1/obj until/IN/5/mark stiffened/VBN/1/advcl/stiffen"


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (WHISK, [("event", "whisk", "cream"), ("state", "hot", "cream"), ("state", "stiffen", "")]),
        ("pan/NN/3/nsubj is/VBZ/3/cop/be hot/JJ/0/root", [("state", "hot", "pan")]),
        ("lid/NN/3/nsubj:pass is/VBZ/3/aux:pass shut/VBN/0/root", [("state", "shut", "lid")]),
        ("Water/NN/2/nsubj boils/VBZ/0/root/boil", [("event", "boil", "")]),
        ("Fry/VB/0/root them/PRP/1/obj stirring/VBG/1/advcl", [("event", "fry", "")]),
        ("Do/VB/3/aux n't/RB/3/advmod fill/VB/0/root or/CC/5/cc shake/VB/3/conj", []),
        ("Never/RB/2/advmod boil/VB/0/root but/CC/4/cc whisk/VB/2/conj", [("event", "whisk", "")]),
    ],
)
def test_events_objects_and_states_follow_the_definitions(frozen, sentence, expected):
    tokens = frozen(sentence)
    mentions = find_mentions(tokens, split_steps(tokens))
    assert list(mentions[["kind", "lemma", "object"]].itertuples(index=False, name=None)) == expected


def test_the_four_kinds_of_series_count_each_step(frozen):
    tokens = frozen(WHISK, "Done/NN/0/root", "Whisk/VB/0/root and/CC/3/cc whisk/VB/1/conj")
    steps = split_steps(tokens)
    series = word_series(find_mentions(tokens, steps))
    assert [series_counts(series, steps, "doc", kind=kind).to_dict("list") for kind in SERIES_KINDS] == [
        {"whisk": [1, 0, 2]},
        {"whisk (cream)": [1, 0, 0]},
        {"hot (cream)": [1, 0, 0]},
        {"stiffen": [1, 0, 0]},
    ]
