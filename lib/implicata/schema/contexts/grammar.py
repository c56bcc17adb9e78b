"""Contexts from a tree substitution grammar: the words of the elementary trees around each value."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from implicata.schema.contexts.trees import masked_words, project
from implicata.schema.contexts.tsg import sample_sites

SWEEPS = 30
# The grammar describes the corpus, as a parse does, so it does not change with the seed of the model.
GRAMMAR_SEED = 0
CONTENT = ("NOUN", "PROPN", "VERB", "ADJ")
REACH = 3  # how many dependency links from a value a saved context's words may lie
OTHER_VALUE = "_"


def grammar_contexts(tokens: pd.DataFrame, mentions: pd.DataFrame, *, sweeps: int = SWEEPS) -> pd.DataFrame:
    """Induce a grammar from the corpus and give each mention its context: `mention`, `context`, `words`.

    That is the elementary tree that holds the value. If it has no content word, the tree that it is
    substituted into joins it, and failing that the nearest content word above the value. Substitution
    sites, the parts that vary, are left out.
    """
    words = masked_words(tokens, mentions)
    trees = project(words)
    site = sample_sites(trees, sweeps=sweeps, seed=GRAMMAR_SEED)
    top = np.where(site, np.arange(len(site)), trees.parent)
    while not site[top].all():
        top = top[top]
    root, parent, head = top.tolist(), trees.parent.tolist(), words["head"].tolist()
    leaves = defaultdict(list)
    for leaf in range(len(words)):
        leaves[root[leaf]].append(leaf)
    is_content = _is_content(words)

    def around(leaf: int) -> list[int]:
        found = set(leaves[root[leaf]])
        if parent[root[leaf]] >= 0 and not any(is_content[at] for at in found):
            found.update(leaves[root[parent[root[leaf]]]])
        if not any(is_content[at] for at in found):
            anchor = head[leaf]
            while anchor >= 0 and not is_content[anchor]:
                anchor = head[anchor]
            found.add(leaf if anchor < 0 else anchor)
        return sorted(found)

    return _table(mentions, words, (around(leaf) for leaf in _leaves(words, mentions)))


def known_contexts(tokens: pd.DataFrame, mentions: pd.DataFrame, known: Iterable[str]) -> pd.DataFrame:
    """Find a saved schema's contexts without sampling: each value takes the longest one that fits."""
    words = masked_words(tokens, mentions)
    masked, shown = words["word"].tolist(), _shown(words)
    by_longest_word = defaultdict(list)
    for context in sorted(set(known)):
        parts = context.split() or [context]
        by_longest_word[max(parts, key=lambda part: (not part.startswith("["), len(part)))].append(parts)
    links: list[list[int]] = [[] for _ in masked]
    for dependent, head in enumerate(words["head"].tolist()):
        if head >= 0:
            links[head].append(dependent)
            links[dependent].append(head)

    def longest(leaf: int) -> list[int]:
        near = {leaf}
        for _ in range(REACH):
            near.update([other for at in near for other in links[at]])
        line = [(at, masked[at] if at == leaf else shown[at]) for at in sorted(near)]
        fits = (_subsequence(parts, line) for _, word in line for parts in by_longest_word.get(word, ()))
        return max((fit for fit in fits if leaf in fit), key=len, default=[leaf])

    return _table(mentions, words, (longest(leaf) for leaf in _leaves(words, mentions)))


def _subsequence(parts: Sequence[str], line: list[tuple[int, str]]) -> list[int]:
    rest = iter(line)
    places = [next((at for at, word in rest if word == part), -1) for part in parts]
    return [] if -1 in places else places


def _leaves(words: pd.DataFrame, mentions: pd.DataFrame) -> list[int]:
    return np.searchsorted(words.index.to_numpy(), mentions["head"].to_numpy()).tolist()


def _is_content(words: pd.DataFrame) -> list[bool]:
    return (words["upos"].isin(CONTENT) & ~words["is_value"]).tolist()


def _shown(words: pd.DataFrame) -> list[str]:
    return words["word"].mask(words["is_value"], OTHER_VALUE).tolist()


def _table(mentions: pd.DataFrame, words: pd.DataFrame, spans: Iterable[list[int]]) -> pd.DataFrame:
    masked, shown = words["word"].tolist(), _shown(words)
    is_content, is_article = _is_content(words), words["word"].isin(("a", "an", "the")).tolist()
    contexts, lemmas = [], []
    for leaf, span in zip(_leaves(words, mentions), spans, strict=True):
        telling = [at for at in span if at == leaf or not is_article[at]]
        contexts.append(" ".join(masked[at] if at == leaf else shown[at] for at in telling))
        lemmas.append(" ".join(shown[at] for at in telling if is_content[at]))
    table = pd.DataFrame({"context": contexts, "words": lemmas}, dtype="str")
    table.insert(0, "mention", mentions["mention"].to_numpy())
    return table
