import pytest
from hypothesis import given
from hypothesis import strategies as st

from implicata.base.errors import InputError
from implicata.text.conllu import read_conllu
from implicata.text.corpus import read_corpus
from implicata.text.tokens import empty_tokens

SOURCE = """# newdoc id = 007
# newpar
# text = Don’t  stir.
1-2 Don’t _ _ _ _ _ _ _ _
1 Do do AUX _ Mood=Imp|VerbForm=Fin 3 aux _ _
2 n’t not PART _ _ 3 advmod _ _
3 stir stir VERB _ VerbForm=Inf 0 root _ SpaceAfter=No
4 . . PUNCT _ _ 3 punct _ _

1 Ann Ann PROPN _ Number=Sing 3 nsubj _ NER=B-PER
2 Voss Voss PROPN _ Number=Sing 1 flat _ NER=I-PER
3 Sold Sell VERB _ Tense=Past|VerbForm=Fin 0 root _ NER=O
3.1 x _ _ _ _ _ _ _ _
4 Tom Tom PROPN NNP _ 5 nmod _ ner=S-PERSON
5 Eggs _ NOUN _ Number=Plur 3 dobj _ ner=S-PERSON|SpaceAfter=No
6 . . PUNCT _ _ 3 punct _ _

# newdoc

1-2 gonna _ _ _ _ _ _ _ _
1 going go VERB VBG _ 0 root _ _
2 to to PART TO _ 1 mark _ _
"""


@pytest.fixture
def read(tmp_path):
    def corpus(source):
        lines = [line if line.startswith("#") else line.replace(" ", "\t") for line in source.split("\n")]
        (tmp_path / "p.conllu").write_text("\n".join(lines), encoding="utf-8")
        return read_corpus(tmp_path)

    return corpus


def test_documents_texts_and_offsets(read):
    corpus = read(SOURCE)
    texts = dict(corpus.documents[["doc_id", "text"]].to_numpy())
    assert texts == {"007": "Don’t  stir. Ann Voss Sold Tom Eggs.", corpus.ids.find("p-2"): "gonna"}
    words = [texts[row.doc_id][row.start : row.end] for row in corpus.tokens.itertuples()]
    assert words == "Do n’t stir . Ann Voss Sold Tom Eggs . gonna gonna".split()
    assert corpus.tokens.dtypes.equals(empty_tokens().dtypes)


def test_tags_heads_and_entities(read):
    tokens = read(SOURCE).tokens[:10]
    assert tokens["xpos"].tolist() == "VB RB VB . NNP NNP VBD NNP NNS .".split()
    assert tokens["lemma"].tolist() == "do not stir . Ann Voss sell Tom eggs .".split()
    assert tokens["head"].tolist() == [2, 2, -1, 2, 6, 4, -1, 8, 6, 6]
    assert (tokens["form"][1], tokens["deprel"][8]) == ("n't", "obj")
    assert tokens["entity_id"].tolist() == [-1, -1, -1, -1, 4, 4, -1, 7, 8, -1]
    assert set(tokens["entity"]) == {"", "PERSON"}


def test_spacys_labels_become_universal(read):
    source = (
        "1 Pour pour VERB VB _ 0 ROOT _ _\n2 into into ADP IN _ 1 prep _ _\n3 pan pan NOUN NN _ 2 pobj _ _"
    )
    assert read(source).tokens[["head", "deprel"]].to_numpy().tolist() == [
        [-1, "root"],
        [2, "case"],
        [0, "obl"],
    ]


@pytest.mark.parametrize("heads", [("_", "_"), ("2", "1"), ("0", "9"), ("0", "x")])
def test_what_is_no_tree_is_refused(read, heads):
    with pytest.raises(InputError, match=r"dependency tree|not CoNLL-U"):
        read("\n".join(f"{n} a a X _ _ {head} dep _ _" for n, head in enumerate(heads, 1)))


FORMS = st.text(st.characters(categories=["L", "N", "S"]), min_size=1, max_size=4)


@given(st.lists(st.lists(st.tuples(FORMS, st.booleans()), min_size=1, max_size=4), min_size=1, max_size=3))
def test_every_offset_slices_back_to_its_word(sentences):
    source = "\n\n".join(
        "\n".join(
            f"{n + 1}\t{form}\t_\tX\t_\t_\t{n}\tdep\t_\t{'_' if space else 'SpaceAfter=No'}"
            for n, (form, space) in enumerate(sentence)
        )
        for sentence in sentences
    )
    (document,) = read_conllu(source, "d").documents
    found = [document.text[start:end] for start, end in (row[6:8] for row in document.tokens)]
    assert found == [form for sentence in sentences for form, _ in sentence]
