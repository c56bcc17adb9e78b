import os

import pandas as pd
import pytest
from hypothesis import settings

from implicata.text.parsing import parse
from implicata.text.tokens import COLUMNS, empty_tokens

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

UPOS = {"NNP": "PROPN", "NN": "NOUN", "VB": "VERB", "MD": "AUX", "JJ": "ADJ", "RB": "ADV", "DT": "DET"}
UPOS |= {"IN": "ADP", "RP": "ADP", "TO": "PART", "CC": "CCONJ", "CD": "NUM", "PRP": "PRON", "W": "PRON"}


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Tests never touch the user's cache."""
    os.environ["IMPLICATA_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def parsed():
    """The token table of one text, from the live default model."""

    def tokens(text, imperatives=True, doc_id="doc"):
        return parse(pd.DataFrame({"doc_id": [doc_id], "text": [text]}), imperatives=imperatives)

    return tokens


@pytest.fixture(scope="session")
def frozen():
    """A token table written out: one argument a sentence, each word `form/xpos/head/deprel[/lemma[/entity]]`.

    Heads count from 1 within the sentence, as in CoNLL-U. The text is the forms joined by spaces.
    """

    def tokens(*sentences, doc_id="doc"):
        rows, start = [], 0
        for number, sentence in enumerate(sentences):
            first = len(rows)
            for word in sentence.split():
                form, xpos, head, deprel, lemma, entity = [*word.split("/"), "", ""][:6]
                upos = next((upos for prefix, upos in UPOS.items() if xpos.startswith(prefix)), "PUNCT")
                upos = "AUX" if deprel in ("cop", "aux", "aux:pass") else upos
                lemma = lemma or (form if upos == "PROPN" else form.lower())
                continued = len(rows) > first and rows[-1][-2] == entity
                entity_id = -1 if not entity else rows[-1][-1] if continued else len(rows)
                place = [doc_id, len(rows), number, number, "", start, start + len(form)]
                head = first + int(head) - 1 if int(head) else -1
                rows.append([*place, form, lemma, upos, xpos, head, deprel, entity, entity_id])
                start += len(form) + 1
        return pd.DataFrame(rows, columns=COLUMNS).astype(empty_tokens().dtypes)

    return tokens
