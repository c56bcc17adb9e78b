"""The paper's events, objects and states (Definitions 3-5)."""

from collections import defaultdict

import numpy as np
import pandas as pd

from implicata.causal.paper.series import series_label
from implicata.causal.paper.steps import token_steps
from implicata.text.tokens import head_rows

EVENT_TAGS = frozenset({"VB", "VBP", "VBZ"})  # infinitive or present tense
PAST_TAGS = frozenset({"VBD", "VBN"})
NOUNS = frozenset({"NOUN", "PROPN"})
SUBJECTS = frozenset({"nsubj", "nsubj:pass"})
NEGATIONS = frozenset({"not", "n't", "never"})


def find_mentions(tokens: pd.DataFrame, steps: pd.DataFrame) -> pd.DataFrame:
    """One row for each event or state: doc_id, token, start, end, step, kind, lemma, object.

    An event is a verb in the infinitive or present, and its object the noun that is its direct
    object. A state is an adjective or a past form, and its object the noun that it modifies or
    that is its subject. `object` is "" where the text names none.
    """
    heads = head_rows(tokens)
    lemmas = tokens["lemma"].str.lower()
    is_verb, is_noun = tokens["upos"].eq("VERB").to_numpy(), tokens["upos"].isin(NOUNS).to_numpy()
    is_event = is_verb & tokens["xpos"].isin(EVENT_TAGS).to_numpy() & ~_negated(tokens, heads)
    is_state = tokens["upos"].eq("ADJ").to_numpy() | (is_verb & tokens["xpos"].isin(PAST_TAGS).to_numpy())

    objects = np.full(len(tokens), -1)
    for relations, owners in (({"obj"}, is_event), (SUBJECTS, is_state)):
        nouns = np.flatnonzero(is_noun & tokens["deprel"].isin(relations).to_numpy() & (heads >= 0))
        owned, first = np.unique(heads[nouns], return_index=True)
        objects[owned[owners[owned]]] = nouns[first[owners[owned]]]
    modifies = is_state & tokens["deprel"].eq("amod").to_numpy() & (heads >= 0) & is_noun[heads]
    objects[modifies] = heads[modifies]

    has_letter = lemmas.str.lower().ne(lemmas.str.upper()).to_numpy()  # parsers take odd signs for words
    rows = np.flatnonzero((is_event | is_state) & has_letter)
    mentions = tokens[["doc_id", "token", "start", "end"]].iloc[rows].reset_index(drop=True)
    return mentions.assign(
        step=token_steps(steps)[rows],
        kind=pd.array(np.where(is_event[rows], "event", "state"), dtype="str"),
        lemma=lemmas.array.take(rows),
        object=lemmas.array.take(objects[rows], allow_fill=True, fill_value=""),
    )


def step_mentions(
    documents: pd.DataFrame, steps: pd.DataFrame, mentions: pd.DataFrame, doc_id: str
) -> pd.DataFrame:
    """One document for reading: each step's text, events and states."""
    text = documents["text"][documents["doc_id"] == doc_id].iloc[0]
    steps, mentions = steps[steps["doc_id"] == doc_id], mentions[mentions["doc_id"] == doc_id]
    names = defaultdict(list)
    for step, kind, lemma, thing in mentions[["step", "kind", "lemma", "object"]].itertuples(index=False):
        names[step, kind].append(series_label(lemma, thing))
    rows = [
        (step, text[start:end], ", ".join(names[step, "event"]), ", ".join(names[step, "state"]))
        for step, start, end in steps[["step", "start", "end"]].itertuples(index=False)
    ]
    return pd.DataFrame(rows, columns=["step", "text", "events", "states"])


def _negated(tokens: pd.DataFrame, heads: np.ndarray) -> np.ndarray:
    """Verbs that are not to be carried out: "Don't overfill or shake the kettle" has no event."""
    negations = np.flatnonzero(tokens["form"].str.lower().isin(NEGATIONS).to_numpy() & (heads >= 0))
    negated = np.zeros(len(tokens), dtype=bool)
    negated[heads[negations[heads[negations] > negations]]] = True
    alternatives = heads[tokens["lemma"].isin({"or", "nor"}).to_numpy() & (heads >= 0)]
    alternatives = alternatives[tokens["deprel"].eq("conj").to_numpy()[alternatives]]
    lists = heads[alternatives][negated[heads[alternatives]]]
    return negated | (tokens["deprel"].eq("conj").to_numpy() & np.isin(heads, lists))
