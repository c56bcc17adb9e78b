"""The paper's contexts: the words under the first phrasal node above a value."""

import re

import pandas as pd

from implicata.schema.contexts.extended import context_table
from implicata.schema.values.counts import IMPLIED, SUM
from implicata.schema.values.lexicon import NAME_TYPES
from implicata.schema.values.syntax import Syntax

# The dependents that the Penn Treebank puts in one flat noun phrase with their head.
INSIDE_PHRASE = ("det", "det:predet", "amod", "nummod", "compound", "flat")
LONGEST_PHRASE = 8
DIGITS = re.compile(r"\d+(?:[,.:]\d+)*")


def phrase_contexts(syntax: Syntax, mentions: pd.DataFrame) -> pd.DataFrame:
    """Project the base noun phrase around each value from the dependency tree, and mask the value in it.

    Digits are masked inside a token too ("Model T[N]"). Counts without a numeral have no phrase context.
    """
    rows = []
    named = mentions[mentions["type"].isin(NAME_TYPES)]
    name_ends = set(named["last"].tolist())
    fields = (
        mentions[name].tolist()
        for name in ("mention", "type", "shape", "first", "last", "head", "text", "value")
    )
    for mention, kind, shape, first, last, head, text, value in zip(*fields, strict=True):
        if shape in (IMPLIED, SUM):
            continue
        left, right = _phrase(syntax, first, last, head, name_ends)
        if syntax.xpos[right] == "NNS" and kind != "count":
            right = last  # taggers take the verb of "Route 66 closes" for a plural
        if kind in (*NAME_TYPES, "date", "time"):
            masked = f"[{kind.upper()}]"
        elif kind == "count":
            masked = "[N]"
        elif kind == "code":
            masked = DIGITS.sub("[N]", value)
        else:
            masked = DIGITS.sub("[N]", " ".join(text.split())) if DIGITS.search(text) else "[N]"
        around = [*range(left, first), *range(last + 1, right + 1)]
        parts = [DIGITS.sub("[N]", syntax.form[row]) for row in around]
        parts.insert(first - left, masked)
        words = (syntax.lemma[row] for row in around if syntax.upos[row] in ("NOUN", "PROPN", "ADJ", "VERB"))
        rows.append((mention, " ".join(parts), " ".join(filter(str.isalpha, words))))
    return context_table(rows)


def _phrase(syntax: Syntax, first: int, last: int, head: int, name_ends: set[int]) -> tuple[int, int]:
    while syntax.deprel[head] in INSIDE_PHRASE and 0 < abs(syntax.head[head] - first) < LONGEST_PHRASE:
        head = syntax.head[head]
    left, right = min(first, head), max(last, head)
    while last - left < LONGEST_PHRASE and syntax.deprel[left - 1] in INSIDE_PHRASE:
        # A name further off is a phrase of its own.
        if not left <= syntax.head[left - 1] <= right or (left < first and left - 1 in name_ends):
            break
        left -= 1
    return left, right
