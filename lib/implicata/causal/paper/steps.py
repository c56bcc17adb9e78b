"""Steps: the stretches of text that serve as time stamps (the paper's "sentences", Definition 1)."""

import numpy as np
import pandas as pd

from implicata.text.tokens import head_rows

EXAMPLE_STEPS = 22  # long enough for every test, short enough to read
VERB_TAGS = frozenset({"VB", "VBP", "VBZ", "MD"})  # not VBD, which parsers also give to "onions, chopped"
SUBORDINATORS = frozenset({"after", "because", "before", "if", "once", "unless", "until", "when", "while"})
CLAUSE_PARTS = frozenset({"nsubj", "nsubj:pass", "cop", "mark"})
FILLERS = frozenset({"ADV", "CCONJ", "PUNCT"})  # "and then" is not yet a step


def split_steps(tokens: pd.DataFrame, *, separators: str = "") -> pd.DataFrame:
    """One row a step: doc_id, step (from 0), sentence, start, end, words, and its number of tokens.

    A step ends with its sentence, at a comma between two clauses, and at any of `separators`.
    """
    firsts = np.flatnonzero(_opens_step(tokens, separators))
    sizes = np.diff(firsts, append=len(tokens))
    words = np.append(0, np.cumsum((tokens["upos"] != "PUNCT").to_numpy()))
    steps = tokens[["doc_id", "sentence", "start"]].iloc[firsts].reset_index(drop=True)
    steps.insert(1, "step", steps.groupby("doc_id", sort=False).cumcount())
    steps["end"] = tokens["end"].to_numpy()[firsts + sizes - 1]
    steps["words"] = words[firsts + sizes] - words[firsts]
    steps["tokens"] = sizes
    return steps


def token_steps(steps: pd.DataFrame) -> np.ndarray:
    """The step of each row of the token table that `steps` was made from."""
    return np.repeat(steps["step"].to_numpy(), steps["tokens"].to_numpy())


def typical_documents(documents: pd.DataFrame, steps: pd.DataFrame) -> list[str]:
    """All doc_ids, those first whose length suits an example."""
    lengths = steps["doc_id"].value_counts().reindex(documents["doc_id"], fill_value=0)
    return (lengths - EXAMPLE_STEPS).abs().sort_values(kind="stable").index.tolist()


def _opens_step(tokens: pd.DataFrame, separators: str) -> np.ndarray:
    """Mark the first token of every step."""
    opens = (tokens["token"].to_numpy() == 0) | (np.diff(tokens["sentence"].to_numpy(), prepend=-1) != 0)
    further = {word.strip(",") for word in separators.lower().split()} - {""}
    clauses = _Clauses(tokens)
    has_clause = has_content = cut = False
    for row, first in enumerate(opens.tolist()):
        form, upos = clauses.forms[row], clauses.upos[row]
        if form in further and form.isalpha() and has_content:
            # "and" also joins nouns, and "salt and pepper" is one step.
            cut = cut or upos != "CCONJ" or (has_clause and clauses.begins_at(row + 1))
        if first or cut:
            opens[row] = True
            has_clause = has_content = False
        has_clause = has_clause or upos in ("VERB", "AUX") or form in SUBORDINATORS
        has_content = has_content or upos not in FILLERS
        if form == ",":
            cut = has_clause and has_content and clauses.begins_at(row + 1)
        else:
            cut = has_content and form in further and not form.isalpha()
    return opens


class _Clauses:
    """Tells a comma before a clause from one inside a list."""

    def __init__(self, tokens: pd.DataFrame) -> None:
        heads = head_rows(tokens)
        self.heads = heads.tolist()
        self.forms = tokens["form"].str.lower().tolist()
        self.upos, self.xpos = tokens["upos"].tolist(), tokens["xpos"].tolist()
        self.deprel = tokens["deprel"].tolist()
        self.clause_heads = set(heads[tokens["deprel"].isin(CLAUSE_PARTS).to_numpy()].tolist())

    def begins_at(self, row: int) -> bool:
        """Is the phrase that starts here a clause?"""
        size = len(self.heads)
        while row < size and self.upos[row] in FILLERS and self.forms[row] not in SUBORDINATORS:
            if self.forms[row] in (",", "."):
                return False
            row += 1
        if row >= size or self.xpos[row] in ("WDT", "WP"):  # a relative clause describes a noun
            return False
        if self.forms[row] in SUBORDINATORS or self.xpos[row] == "VB":
            return True
        while self.heads[row] > row:
            row = self.heads[row]
        if self.xpos[row] == "VBG":
            return self.deprel[row] == "advcl"
        return self.xpos[row] in VERB_TAGS or row in self.clause_heads
