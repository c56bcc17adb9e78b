import hashlib
import json
import subprocess
import sys

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from implicata.base.errors import InputError
from implicata.text.corpus import input_files, read_corpus
from implicata.text.readers import SUFFIXES, limits

GERMAN = (
    "Die Zwiebeln schälen und in feine Würfel schneiden. Das Öl in einer Pfanne erhitzen und die Zwiebeln "
    "darin anbraten."
)


def folder(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(content, encoding="utf-8")
    return root


def test_a_corrections_file_is_known_by_its_columns_and_named(tmp_path):
    files = {
        "corrections_officers.csv": "id,action,value,report\n1,Restraint,3,Two officers were badly hurt.",
        "corrections.csv": "id,action,attribute,text\n2,set,x,A cell was set alight.",
        "fixes.csv": "Action;Incident ID;Attribute;Value\nSet;a;cause;The left engine failed in the climb.",
        "splits.tsv": "action\tdoc_id\nsplit\t1",
    }
    corpus = read_corpus(folder(tmp_path, files))
    assert corpus.documents["doc_id"].tolist() == ["1", "2"]
    assert corpus.skipped["name"].tolist() == ["fixes.csv", "splits.tsv"]
    assert corpus.skipped["reason"].str.contains("-p corrections").all()


def test_a_mixed_folder(tmp_path):
    documents = {
        "b/v1.2.TXT": "Stir.",
        "gold_plating.md": "*Dip* it.",
        "t.csv": "id,text,url\n007,Bake.,x.org",
    }
    ignored = [".hidden.txt", "~$lock.docx", "c.csv.pins", "out/.implicata", "out/a.txt", ".git/a.txt"]
    folder(tmp_path, documents | {"gold_events.csv": "doc_id,start,end"} | dict.fromkeys(ignored, "No."))
    corpus = read_corpus(tmp_path)
    assert corpus.documents.to_dict("list") == {
        "doc_id": ["007", "b/v1.2", "gold_plating"],
        "text": ["Bake.", "Stir.", "Dip it."],
        "file": ["t.csv", "b/v1.2.TXT", "gold_plating.md"],
        "folder": ["", "b", ""],
        "url": ["x.org", "", ""],
    }
    assert corpus.skipped.empty
    assert corpus.gold_files == {"events": tmp_path / "gold_events.csv"}
    assert corpus.inputs["b/v1.2.TXT"] == hashlib.sha256(b"Stir.").hexdigest()
    assert {tmp_path / name for name in corpus.inputs} == set(input_files(tmp_path))


def test_what_is_not_read_is_named_with_its_reason(tmp_path):
    cases = {
        "empty.txt": ("", "empty"),
        "blank.md": (" \n", "empty"),
        "de.txt": (GERMAN, "not English; -p any_language"),
        "photo.jpg": ("x", "unsupported format"),
        "old.doc": ("x", "save it as .docx"),
        "cut.docx": ("PK", "damaged"),
        "cut.xlsx": ("PK", "damaged"),
        "cut.json": ('{"text": "St', "not valid JSON"),
        "prices.csv": ("part,price\nhose,4", "no column of texts"),
        "sub/gold_events.csv": ("x", "top folder"),
    }
    folder(tmp_path, {"ok.txt": "Stir."} | {name: content for name, (content, _) in cases.items()})
    corpus = read_corpus(tmp_path)
    reasons = dict(corpus.skipped.to_numpy())
    assert corpus.documents["doc_id"].tolist() == ["ok"]
    assert reasons.keys() == cases.keys()
    assert [name for name, (_, words) in cases.items() if words not in reasons[name]] == []
    assert read_corpus(tmp_path, any_language=True).documents["doc_id"].tolist() == ["de", "ok"]


def test_links_that_loop_or_lead_nowhere(tmp_path):
    folder(tmp_path, {"sub/a.txt": "Stir."})
    (tmp_path / "sub" / "up").symlink_to(tmp_path)
    (tmp_path / "gone.txt").symlink_to(tmp_path / "nowhere")
    corpus = read_corpus(tmp_path)
    assert (corpus.documents["doc_id"].tolist(), corpus.skipped["name"].tolist()) == (["sub/a"], ["gone.txt"])


@pytest.mark.parametrize(
    ("files", "source", "message"),
    [
        ({}, "nowhere", "does not exist"),
        ({}, "", "holds no documents"),
        ({"a.txt": ""}, "a.txt", "a.txt: empty"),
        ({"a.txt": GERMAN}, "", "any_language"),
        ({"a.txt": "Stir.", "a.md": "Bake."}, "", r"Duplicate document ids: 'a' \(a.md and a.txt\)"),
        ({".implicata": "", "documents.jsonl": "{}"}, "", "output of a run"),
    ],
)
def test_input_that_gives_nothing_is_one_line(tmp_path, files, source, message):
    with pytest.raises(InputError, match=message) as caught:
        read_corpus(folder(tmp_path, files) / source)
    assert "\n" not in str(caught.value)


def test_plain_text_imports_no_other_formats_library(tmp_path):
    code = "import sys; from implicata.text.corpus import *; read_corpus(sys.argv[1]); print(*sys.modules)"
    command = [sys.executable, "-c", code, folder(tmp_path, {"a.txt": "Stir the soup and the stew. " * 9})]
    modules = set(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())
    assert not modules & {"lxml", "mammoth", "pypdfium2", "openpyxl", "langdetect", "conllu", "markdown_it"}


@settings(max_examples=40)
@given(st.lists(st.text().map("Stir ".__add__), min_size=1, max_size=5), st.data())
def test_json_lines_keep_any_text_in_any_order(tmp_path_factory, texts, data):
    lines = [json.dumps({"doc_id": n, "text": text}, ensure_ascii=False) for n, text in enumerate(texts)]
    root = folder(
        tmp_path_factory.getbasetemp() / "order", {"d.jsonl": "\n".join(data.draw(st.permutations(lines)))}
    )
    assert read_corpus(root, any_language=True).documents["text"].tolist() == texts


SYNTAX = [
    "text",
    "id",
    "\n",
    "\t",
    ",",
    '"',
    "{",
    "}",
    "[",
    "]",
    ":",
    "1",
    "0",
    "_",
    "1-2",
    "# newdoc",
    "```",
]
SYNTAX += ["<p>", "<li>", "</ol>", "<div>", "<nav>", "<h1>", "<article>", "&#0;", "&#1;", "- ", "%PDF-", "PK"]
CONTENT = st.lists(st.sampled_from(SYNTAX) | st.text(max_size=4), max_size=25).map("".join).map(str.encode)


@pytest.mark.parametrize("suffix", SUFFIXES)
@settings(max_examples=40)
@given(content=CONTENT | st.binary(max_size=40))
def test_any_file_is_read_or_refused_in_one_line(tmp_path_factory, suffix, content):
    path = tmp_path_factory.getbasetemp() / f"any{suffix}"
    path.write_bytes(content)
    try:
        documents = read_corpus(path).documents
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert all(text.strip() for text in documents["text"])
        assert documents.dtypes.eq(pd.Series(dtype="str").dtype).all()


def test_a_document_with_too_many_steps_is_skipped_and_the_rest_are_read(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_STEPS", 4)
    (tmp_path / "long.txt").write_text("Stir, stir. Stir. Stir, stir.")
    (tmp_path / "short.txt").write_text("Add 1.5 tsp. salt.\n\n\nStir, then taste.")
    corpus = read_corpus(tmp_path)
    assert corpus.documents["doc_id"].tolist() == ["short"]
    assert corpus.skipped.to_numpy().tolist() == [
        ["long.txt", "too large: over the limit of 4 sentences and commas; split it"]
    ]
