"""From dependency trees to grammar contexts, on frozen parses."""

import numpy as np
import pandas as pd
import pytest

from implicata.schema.contexts.grammar import grammar_contexts, known_contexts
from implicata.schema.contexts.trees import masked_words, project


@pytest.fixture
def corpus(frozen):
    def build(*sentences):
        tokens = frozen(*sentences)
        rows = np.flatnonzero(tokens["upos"] == "NUM")
        mentions = pd.DataFrame({"first": rows, "last": rows, "head": rows, "type": "count"})
        return tokens, mentions.assign(mention=range(len(rows)))

    return build


def sentence(subject, verb, noun):
    return f"{subject}/NN/2/nsubj {verb}/VBD/0/root 9/CD/4/nummod {noun}/NNS/2/obj ././2/punct"


def test_the_projected_tree_yields_the_sentence_with_the_value_masked(corpus):
    words = masked_words(*corpus(sentence("fire", "hurt", "men"), "Rain/NN/2/nsubj fell/VBD/0/root"))
    trees = project(words)

    def bracketed(node):
        if trees.left[node] < 0:
            return words["word"].iloc[node]
        return f"({bracketed(trees.left[node])} {bracketed(trees.right[node])})"

    assert [bracketed(root) for root in np.flatnonzero(trees.parent < 0)] == ["((fire hurt) ([N] men))"]


def test_contexts_keep_what_recurs_and_drop_what_varies(corpus):
    frames = [("hurt", "men"), ("burned", "acres"), ("lasted", "hours")]
    tokens, mentions = corpus(*(sentence(f"thing{at}", *frames[at % 3]) for at in range(600)))
    contexts = grammar_contexts(tokens, mentions, sweeps=200)["context"]
    assert set(contexts.value_counts().index[:3]) == {f"{verb} [N] {noun}" for verb, noun in frames}
    assert contexts.str.contains("thing").mean() < 0.3


def test_saved_contexts_are_found_again_longest_first(corpus):
    tokens, mentions = corpus(
        *(sentence("fire", *frame) for frame in [("hurt", "men"), ("met", "men"), ("hit", "cars")])
    )
    found = known_contexts(tokens, mentions, ["[N] men", "hurt [N] men", "men [N]", "hit [NAME]", ""])
    assert found["context"].tolist() == ["hurt [N] men", "[N] men", "[N]"]


def test_no_values(corpus):
    assert grammar_contexts(*corpus("Rain/NN/2/nsubj fell/VBD/0/root")).empty
