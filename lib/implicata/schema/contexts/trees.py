"""Project binary phrase-structure trees from dependency trees, with each value as one masked leaf."""

import numpy as np
import pandas as pd

from implicata.schema.contexts.tsg import Ints, Treebank
from implicata.schema.values.lexicon import mask
from implicata.text.tokens import head_rows

# A head takes up its dependents from the most closely bound outwards; any others come last.
BINDING = (
    ("nummod", "compound", "flat", "fixed", "amod", "aux", "cop", "det"),
    ("obj", "nsubj", "xcomp"),
    ("case", "mark"),
)
TIGHTNESS = {relation: rank for rank, relations in enumerate(BINDING) for relation in relations}


def masked_words(tokens: pd.DataFrame, mentions: pd.DataFrame) -> pd.DataFrame:
    """The words of the sentences that hold a value, indexed by their row in `tokens`.

    Punctuation is left out and each value shrinks to its head word, whose `word` is the value's mask.
    `head` is a position in this table.
    """
    heads, at = head_rows(tokens), mentions["head"].to_numpy(dtype=np.int64)
    kept = (tokens["upos"] != "PUNCT").to_numpy().copy()
    for first, last in zip(mentions["first"].tolist(), mentions["last"].tolist(), strict=True):
        kept[first : last + 1] = False
    kept[at] = True
    sentence = tokens.groupby(["doc_id", "sentence"], sort=False).ngroup().to_numpy()
    kept &= np.isin(sentence, sentence[at])
    rows = np.flatnonzero(kept)

    above = heads[rows]
    while (orphans := (above >= 0) & ~kept[above]).any():
        above[orphans] = heads[above[orphans]]
    words = tokens.iloc[rows][["upos", "deprel"]].set_axis(rows)
    words["head"] = np.where(above < 0, -1, np.searchsorted(rows, above))
    word = tokens["lemma"].iloc[rows].str.lower().to_numpy(dtype=object)
    word[np.searchsorted(rows, at)] = [mask(kind) for kind in mentions["type"]]
    return words.assign(word=word, is_value=np.isin(rows, at))


def project(words: pd.DataFrame) -> Treebank:
    """Build the trees. Node i is the leaf of word i; each later node joins a head to one dependent.

    A complete phrase is labelled with its relation ("obj"), a partial one with its head's part of speech.
    """
    size, head = len(words), words["head"].to_numpy()
    dependent = _attachment_order(words)
    joins = size + np.arange(len(dependent))
    governor = head[dependent]
    is_first = np.diff(governor, prepend=-1) != 0
    is_last = np.diff(governor, append=-1) != 0
    phrase = np.arange(size)  # the node that covers all of a word's dependents
    phrase[governor[is_last]] = joins[is_last]

    inner, outer = np.where(is_first, governor, joins - 1), phrase[dependent]
    left, right, parent = np.full((3, size + len(joins)), -1)
    left[joins] = np.where(dependent < governor, outer, inner)
    right[joins] = np.where(dependent < governor, inner, outer)
    parent[inner] = parent[outer] = joins

    codes = pd.factorize(pd.concat([words["upos"], words["deprel"]]))[0]
    label = codes[np.concatenate([np.arange(size), governor])]
    label[phrase] = codes[size:]
    labels = int(label.max(initial=0)) + 1
    below = np.concatenate(
        [labels**2 + pd.factorize(words["word"])[0], label[left[joins]] * labels + label[right[joins]]]
    )
    rule = pd.factorize(below * labels + label)[0]
    return Treebank(*(np.ascontiguousarray(part, np.int64) for part in (label, rule, left, right, parent)))


def _attachment_order(words: pd.DataFrame) -> Ints:
    """The dependents, head by head. On each side a nearer one comes first, so phrases have no gaps."""
    offset = np.arange(len(words)) - words["head"].to_numpy()
    relation = words["deprel"].str.replace(r":.*", "", regex=True)
    links = pd.DataFrame(
        {
            "head": words["head"].to_numpy(),
            "after": offset > 0,
            "distance": abs(offset),
            "rank": relation.map(TIGHTNESS).fillna(len(BINDING)).to_numpy(dtype=np.int64),
        }
    )
    links = links[links["head"] >= 0].sort_values(["head", "distance", "after"])
    links["rank"] = links.groupby(["head", "after"])["rank"].cummax()
    return links.sort_values(["head", "rank", "distance", "after"]).index.to_numpy()
