import pandas as pd
import pytest

from implicata.text.corpus import places, read_corpus
from implicata.text.parsing import parse

RUNBOOK = """Drain a node
============

1. Cordon the node:

       kubectl cordon node-1

2. Wait until all of the pods that ran on it have moved to
   the other nodes.
   - Watch them.
   $ kubectl get pods

## Afterwards

```sh
reboot
```
Log the work.
"""
STEPS = """| Step | Action | Tool |
|---|---|---|
| 1 | Undo the nut. | Spanner |
| 2 | Lift the tap. | Drill bits |
"""


@pytest.fixture
def saved(tmp_path):
    def corpus(name, text, **options):
        (tmp_path / name).write_text(text)
        return read_corpus(tmp_path / name, **options)

    return corpus


def outline(corpus, *columns):
    texts = corpus.documents.set_index("doc_id")["text"]
    return [
        (texts[block.doc_id][block.start : block.end].split()[0], *(getattr(block, c) for c in columns))
        for block in corpus.blocks.itertuples()
    ]


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
def test_text_and_markup_give_the_same_blocks(saved, name):
    text = RUNBOOK if name == "a.txt" else RUNBOOK.replace("   $ kubectl get pods", "   ```\n   $ ls\n   ```")
    found = outline(saved(name, text), "kind", "marker", "level")
    assert found == [
        ("Drain", "heading", "", 1),
        ("Cordon", "item", "1", 1),
        ("kubectl", "code", "", 0),
        ("Wait", "item", "2", 1),
        ("Watch", "item", "-", 2),
        ("$", "code", "", 0),
        ("Afterwards", "heading", "", 2),
        ("reboot", "code", "", 0),
        ("Log", "paragraph", "", 0),
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", RUNBOOK),
        ("a.md", "---\ntitle: A\n---\n" + RUNBOOK.replace("moved to\n   the", "moved to an-\n   other, the")),
        ("a.html", "<h1>Drain</h1>\n<!--\n-->\n<ol><li>Cordon\n<b>it\n</b> and\nWait for\nnodes.</ol>\nLog"),
    ],
)
def test_each_word_has_its_line(saved, name, text):
    corpus, words = saved(name, text), ["Cordon", "Wait", "nodes.", "Log"]
    rows = pd.DataFrame({"doc_id": "a", "at": map(corpus.documents["text"].item().index, words)})[::-1]
    found = places(corpus, rows, "at").sort_index()
    assert found["line"].tolist() == [text[: text.index(word)].count("\n") + 1 for word in words]
    assert set(found["file"]) == {name}


def test_a_table_of_steps(saved):
    assert outline(saved("a.md", STEPS), "kind", "marker", "header", "line")[3:] == [
        ("Undo", "item", "1", "", 3),
        ("Spanner", "cell", "", "Tool", 3),
        ("Lift", "item", "2", "", 4),
        ("Drill", "cell", "", "Tool", 4),
    ]


def test_tokens_carry_their_block_and_code_gives_none(saved):
    corpus = saved("a.txt", RUNBOOK)
    tokens = parse(corpus.documents, parts=corpus.parts)
    pd.testing.assert_frame_equal(tokens, parse(corpus.documents))
    columns = ["block", "kind", "marker", "level"]
    prose = corpus.blocks[corpus.blocks["kind"] != "code"]
    assert tokens[columns].drop_duplicates().to_numpy().tolist() == prose[columns].to_numpy().tolist()


def test_a_document_keeps_its_blocks_when_it_is_taken_alone(saved, tmp_path):
    alone = saved("a.md", STEPS)
    saved("b.txt", RUNBOOK)
    pd.testing.assert_frame_equal(read_corpus(tmp_path).only(["a"]).blocks, alone.blocks)


def test_the_cache_tells_one_text_with_other_blocks_apart(saved):
    for name, text, kind in [("a.txt", "Stir well", "paragraph"), ("a.md", "# Stir well", "heading")]:
        corpus = saved(name, text)
        assert set(parse(corpus.documents, parts=corpus.parts)["kind"]) == {kind}


@pytest.mark.parametrize(
    "table",
    [
        "recipe,step,text\ntea,1,Boil it.\ntoast,1,Cut it.\ntea,2,Pour it.",
        "Procedure Name,text\ntea,Boil it.\n,Pour it.\ntoast,Cut it.",
        "id,Dish,Step No,text\n1,tea,2,Pour it.\n2,tea,1,Boil it.\n3,toast,1,Cut it.",
        "doc_id,step,text\ntea,1.0,Boil it.\ntea,2.0,Pour it.\ntoast,1.0,Cut it.",
        "who,drink,#,text\nAnn,tea,1,Boil it.\nAnn,Tea,2,Pour it.\nAnn,toast,1,Cut it.",
    ],
)
def test_rows_that_are_steps_are_joined(saved, table):
    corpus = saved("a.csv", table, procedures=True)
    found = corpus.documents.set_index("doc_id")["text"].to_dict()
    assert found == {"tea": "1. Boil it.\n2. Pour it.", "toast": "1. Cut it."}
    assert set(corpus.blocks["kind"]) == {"item"}
    assert corpus.blocks["cell"].str.fullmatch("[B-D][2-4]").all()


@pytest.mark.parametrize(
    "table",
    [
        "doc_id,recipe,step,text\na,tea,1,Boil it.\nb,tea,2,Pour it.",
        "method,order,text\nhot,1,Boil it.\nhot,2,Pour it.",
    ],
)
def test_rows_that_may_be_whole_texts_stay_documents(saved, table):
    assert sorted(saved("a.csv", table, procedures=True).documents["text"]) == ["Boil it.", "Pour it."]


def test_a_named_column_joins_rows(saved):
    corpus = saved("a.csv", "drink,text\ntea,Boil it.\ntea,Pour it.", procedures=True, id_column="drink")
    assert corpus.documents["text"].item() == "1. Boil it.\n2. Pour it."
