import json
from email.message import EmailMessage
from io import BytesIO
from zipfile import ZipFile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from implicata.base.errors import InputError
from implicata.text.corpus import places, read_corpus
from implicata.text.readers import limits
from implicata.text.sentences import sentences

RST = """Drain a node
============

.. include:: {other}

#. Cordon the `node <http://example.org/node>`_:

   .. code-block:: bash

      kubectl cordon node

#. Wait for the
   pods.

.. warning:: Do not reboot.
"""
ASCIIDOC = """= Drain a node

include::{other}[]

. Cordon the http://example.org/node[node]:
+
----
kubectl cordon node
----
. Wait for the
pods.

WARNING: Do not reboot.
"""
STEPS = ["Boil the water.", "Pour it into the cup."]


@pytest.mark.parametrize(("name", "source"), [("a.rst", RST), ("a.adoc", ASCIIDOC)])
def test_markup_keeps_its_lines_and_includes_nothing(read, blocks_of, tmp_path, name, source):
    (tmp_path / "other.txt").write_text("Secret words.")
    corpus = read(name, source.format(other=tmp_path / "other.txt"))
    text = corpus.documents["text"].item()
    assert "Secret" not in text and "other.txt" in corpus.skipped["reason"].item()
    assert blocks_of(corpus, "heading") == ["Drain a node"]
    assert blocks_of(corpus, "item") == ["1|Cordon the node:", "2|Wait for the pods."]
    assert blocks_of(corpus, "code") == ["kubectl cordon node"]
    assert blocks_of(corpus, "note")[-1] == "Do not reboot."
    words = ["Cordon", "Wait", "pods", "reboot"]
    found = places(corpus, pd.DataFrame({"doc_id": "a", "start": map(text.index, words)}))
    assert found["line"].tolist() == [source[: source.index(word)].count("\n") + 1 for word in words]


def test_a_conversion_that_takes_too_long_is_given_up(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CONVERTER_SECONDS", 0.001)
    with pytest.raises(InputError, match="too large"):
        read("a.rst", "Stir.\n\n" * 10_000)


def test_rtf_as_word_and_wordpad_write_it(text_of):
    rtf = r"""{\rtf1\ansi\ansicpg1250{\fonttbl{\f0\fnil Calibri;}{\f1\fnil\fcharset2 Symbol;}}
{\colortbl ;\red0\green0\blue0;}\pard\f0 Go to \'a3\'f3d\'9f.\par
\pard{\pntext\f0 3.\tab}Add 5 \f1 m\f0 l and 6
 {\field{\*\fldinst SYMBOL 109 \\f "Symbol"}{\fldrslt\f1}}l.\par}"""
    assert text_of("a.rtf", rtf) == "Go to Łódź.\n\n3. Add 5 μl and 6 μl."


def message(subtype, body):
    mail = EmailMessage()
    mail["Subject"], mail["From"], mail["Date"] = "Tea in Łódź", "ann@example.org", "4 May 2021 09:05 +0200"
    mail.set_content(body, subtype=subtype, charset="iso-8859-2")
    mail.add_attachment(b"x", "application", "pdf", filename="more.pdf")
    return bytes(mail)


@pytest.mark.parametrize(
    "body", [("plain", "1. Boil it.\n2. Pour it."), ("html", "<ol><li>Boil it.<li>Pour it.")]
)
def test_an_e_mail(read, body):
    corpus = read("a.eml", message(*body))
    assert corpus.documents[["text", "date"]].to_numpy().tolist() == [
        ["Tea in Łódź\n\n1. Boil it.\n2. Pour it.", "2021-05-04"]
    ]
    assert "more.pdf" in corpus.skipped["reason"].item()


def test_a_mailbox(read):
    mails = (b"From ann Tue May  4 09:05:00 2021\n" + message("plain", step) + b"\n" for step in STEPS)
    assert len(read("a.mbox", b"".join(mails)).documents) == 2


def spreadsheet(*rows):
    names = " ".join(
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text")
    )
    table = f'<table:table table:name="S">{"".join(rows)}</table:table>'
    with ZipFile(file := BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        body = f"<office:body><office:spreadsheet>{table}</office:spreadsheet></office:body>"
        archive.writestr("content.xml", f"<office:document-content {names}>{body}</office:document-content>")
    return file.getvalue()


def cell(text, more='office:value-type="string"'):
    return f"<table:table-cell {more}><text:p>{text}</text:p></table:table-cell>"


def row(*cells, more=""):
    return f"<table:table-row {more}>{''.join(cells)}</table:table-row>"


def test_an_open_document_spreadsheet(read):
    share = cell("7.5%", 'office:value-type="percentage" office:value="0.075"')
    merged = cell("X1", 'office:value-type="string" table:number-rows-spanned="2"')
    file = spreadsheet(
        row(cell("incident_id"), cell("text"), cell("share")),
        row(merged, cell(STEPS[0]), share),
        row("<table:covered-table-cell/>", cell(STEPS[1]), share),
        row(cell("X2"), cell("Unseen."), more='table:visibility="collapse"'),
        row("<table:table-cell/>", more='table:number-rows-repeated="1048000"'),
    )
    assert read("a.ods", file).documents[["incident_id", "share"]].to_numpy().tolist() == [["X1", "7.5%"]] * 2


def test_repeated_rows_are_counted_before_they_are_made(read):
    with pytest.raises(InputError, match="1,000,000 rows"):
        read("a.ods", spreadsheet(row(cell("Stir."), more='table:number-rows-repeated="999999999"')))


def test_hidden_rows_and_columns_and_error_values(read):
    book = openpyxl.Workbook()
    for cells in [["id", "incident_id", "text", "story"], *([n, "#N/A", "Old.", STEPS[0]] for n in "ab")]:
        book.active.append(cells)
    book.active.row_dimensions[3].hidden = book.active.column_dimensions["C"].hidden = True
    book.save(file := BytesIO())
    corpus = read("a.xlsx", file.getvalue())
    assert corpus.documents[["doc_id", "text", "incident_id"]].to_numpy().tolist() == [["a", STEPS[0], ""]]
    assert corpus.skipped["name"].tolist() == ["a.xlsx, row 3"]


@pytest.mark.parametrize("error", ["#N/A", "#REF!", "#NAME?", "#DIV/0!"])
def test_an_error_value_is_no_incident(read, error):
    assert read("a.csv", f"incident_id,text\n{error},Stir.").documents["incident_id"].item() == ""


def test_a_stray_quote_swallows_no_rows_of_a_csv_file(read):
    assert len(read("a.csv", 'id,text\n1,"It fell.\n2,It burned.\n3,It measured 12"').documents) == 3


def test_parquet(read, monkeypatch):
    frame = pd.DataFrame({"id": pd.array([7, None], "Int64"), "steps": [STEPS, STEPS[:1]]})
    assert read("a.parquet", frame.to_parquet()).documents.loc[0, ["doc_id", "text"]].tolist() == [
        "7",
        "\n".join(STEPS),
    ]
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 100_000)
    with pytest.raises(InputError, match="too large"):
        read("a.parquet", pd.DataFrame({"text": ["Stir. " * 200] * 1000}).to_parquet())


@pytest.mark.parametrize(
    "held",
    [
        STEPS,
        np.array(STEPS),
        json.dumps(STEPS),
        str(STEPS),
        str(np.array(STEPS)),
        'c("{}", "{}")'.format(*STEPS),
        [{"@type": "HowToStep", "text": step} for step in STEPS],
        "<ol><li>Boil the <b>water</b>.</li><li>Pour it into&nbsp;the cup.</li></ol>",
        "<br>".join(STEPS),
    ],
)
def test_steps_within_a_cell(held):
    corpus = read_corpus(pd.DataFrame({"text": [held]}))
    text = corpus.documents["text"].item()
    assert [sentence.text for sentence in sentences(text)] == STEPS
    assert not set(text) & set("<[{")


@pytest.mark.parametrize(
    "text",
    [json.dumps(STEPS), "<ol><li>Boil the <b>water</b>.</li><li><p>Pour it into&nbsp;the cup.</p></li></ol>"],
)
def test_json_lines_keep_their_notation_in_the_text_alone(read, text):
    corpus = read("a.jsonl", json.dumps({"text": text}))
    assert corpus.documents["text"].item() == text
    assert [sentence.text for sentence in sentences(text)] == STEPS
    assert len(corpus.blocks) == 2


def test_a_series():
    assert read_corpus(pd.Series(STEPS, index=["b", "a"])).documents["doc_id"].tolist() == ["a", "b"]
    assert sorted(read_corpus(pd.Series(STEPS, name="body")).documents["text"]) == STEPS
