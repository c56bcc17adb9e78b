import datetime
import json
from io import BytesIO

import openpyxl
import pandas as pd
import pytest
import xlwt
from hypothesis import given
from hypothesis import strategies as st

from implicata.base.errors import InputError
from implicata.base.tables import write_csv
from implicata.text.corpus import read_corpus
from implicata.text.readers import read_table

A, B = "Mix the salt, the pepper and the flour.", "Bake the loaf; let it cool, then slice it."
BOTH = [["007", A], ["NA", B]]


def pairs(corpus):
    return corpus.documents[["doc_id", "text"]].to_numpy().tolist()


def workbook(edit=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if edit:
        edit(sheet)
    book.save(saved := BytesIO())
    return saved.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        f'doc_id,text\n007,"{A}"\nNA,"{B}"\n',
        f'\ufeffDoc ID;TEXT \r\n007;{A}\r\nNA;"{B}"\r\n;\r\n',
        f'sep=;\ndoc_id;text\n007;{A}\nNA;"{B}"',
        f"id\ttext\n007\t{A}\nNA\t{B}\n".encode("utf-16"),
        f'Our recipes,\nExported,Monday\n,\ndoc_id,text\n\n007,"{A}"\n,\nNA,"{B}"\n',
        f'"Our recipes, as of Monday."\n\nid,Method\n007,"{A}"\nNA,"{B}"\n',
        f'doc_id, text\n007, "{A}"\nNA, "{B}"\n',
        f',id,kind,body\n0,007,text,"{A}"\n1,NA,text,"{B}"\n',
        f'Keys,,Content\nid,outlet,story\n007,Post,"{A}"\nNA,Star,"{B}"\n',
    ],
)
def test_csv_as_people_save_it(read, content):
    corpus = read("t.csv", content)
    assert pairs(corpus) == BOTH
    assert corpus.skipped.empty


@pytest.mark.parametrize("header", ["text\n", "Method\n", "", "Recipes\n\nMethod\n", "# From: us\nMethod\n"])
def test_one_column_keeps_its_commas_and_its_first_row(read, header):
    assert pairs(read("t.csv", f"{header}{A}\n{B}\n").by_position()) == [["t-1", A], ["t-2", B]]


def test_a_table_without_a_header_loses_no_row(read):
    assert pairs(read("t.csv", f'007,"{A}"\nNA,"{B}"\n', id_column="column_1")) == BOTH


def test_a_quote_in_tsv_may_be_only_a_quote(read):
    assert pairs(read("t.tsv", 'id\ttext\na\t"Stop," she said.\n')) == [["a", '"Stop," she said.']]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"doc_id,text\na,Stir.\nb,{A}\n", "row 3 has more cells than the header"),
        ('doc_id,text\na,"Stir.\nb,Bake.\n', "row 2 has a quote that is not closed"),
        ("doc_id,text\n", "no rows below a header"),
        ("doc_id,outlet\na,Daily Post\n", "set text_column to one of 'doc_id', 'outlet'"),
        (f'summary,body\n"{A}","{B}"\n', "'summary', 'body'. Choose one with -p text_column"),
        (f'text,text\n"{A}","{B}"\n', "-p text_column"),
        ("doc_id,text\na,Stir.\na,Bake.\n", r"Duplicate document ids: 'a' \(t.csv, row 2 and t.csv, row 3\)"),
    ],
)
def test_what_cannot_be_read_without_guessing_is_refused(read, content, message):
    with pytest.raises(InputError, match=message):
        read("t.csv", content)


@pytest.mark.parametrize("parameter", ["text_column", "id_column", "incident_column"])
def test_a_misspelt_column_names_its_parameter(read, parameter):
    with pytest.raises(InputError, match=f"no column 'nope'.*{parameter}"):
        read("t.csv", "doc_id,text\na,Stir.\n", **{parameter: "nope"})


def test_a_headline_is_no_rival_to_the_article(read):
    corpus = read("t.csv", f'title,body\nLoaf wins a prize at the fair,"{A} {B} {A}"\n')
    assert pairs(corpus.by_position()) == [["t-1", f"{A} {B} {A}"]]


def test_named_columns_win_and_no_other_column_is_lost(read):
    content = "ref,case,story,text,doc_id,File,url\nr1,007,Stir.,old,d1,a.pdf,x.org\n"
    corpus = read("t.csv", content, text_column="Story", id_column="ref", incident_column="case")
    assert corpus.documents.to_dict("records") == [
        {"doc_id": "r1", "text": "Stir.", "file": "t.csv", "folder": "", "incident_id": "007"}
        | {"input_text": "old", "input_doc_id": "d1", "input_File": "a.pdf", "url": "x.org"}
    ]


def test_excel_cells_read_as_they_show(read):
    rows = [["Reports"], [], [None, "ID", "Text", "date", "n"]]
    rows += [[None, 7, A, datetime.datetime(2024, 1, 31), 49.0], [], [None, "NA", B]]

    def edit(sheet):
        sheet["B4"].number_format = "000"

    corpus = read(
        "t.xlsx", workbook(edit, Notes=[["This was exported by the archive on Monday."]], Data=rows)
    )
    assert pairs(corpus) == BOTH
    assert corpus.documents[["date", "n"]].to_numpy().tolist() == [["2024-01-31", "49"], ["", ""]]
    assert corpus.skipped["name"].tolist() == ["t.xlsx, sheet Notes"]


def test_every_sheet_of_texts_is_read(read):
    corpus = read("t.xlsx", workbook(May=[["text"], [A]], June=[["text"], [B]]))
    assert pairs(corpus.by_position()) == [["t-June-1", B], ["t-May-1", A]]


def test_old_excel(read):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for row, cells in enumerate([["doc_id", "text"], [12, A]]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    book.save(saved := BytesIO())
    assert pairs(read("t.xls", saved.getvalue())) == [["12", A]]


FRAME = pd.DataFrame(BOTH, columns=["doc_id", "text"])


@pytest.mark.parametrize("suffix", [".json", ".jsonl"])
@pytest.mark.parametrize(
    "content",
    [
        FRAME.to_json(orient="records", indent=2),
        FRAME.to_json(orient="records", lines=True),
        FRAME.to_json(),
        FRAME.set_index("doc_id").to_json(orient="index"),
        json.dumps(FRAME.to_dict("list")),
        json.dumps({"id": 1, "articles": FRAME.to_dict("records")}),
    ],
)
def test_json_in_its_usual_shapes(read, content, suffix):
    assert pairs(read(f"t{suffix}", content)) == BOTH


def test_a_json_object_is_one_document_named_after_its_file(read):
    corpus = read("loaf.json", json.dumps({"steps": [A, B], "source": {"page": 1.10}}))
    assert pairs(corpus) == [["loaf", f"{A}\n{B}"]]
    assert corpus.documents["source.page"].item() == "1.1"


def test_json_lines_keep_their_text_and_name_their_bad_lines(read):
    text = " =Stir.\r\n\u2028Bake. "
    lines = [json.dumps({"doc_id": 1, "text": text}, ensure_ascii=False), "{oops", "", '{"doc_id": "b"}']
    corpus = read("t.jsonl", "\n".join([*lines, r'{"doc_id": 1.10, "text": "Half \ud83d."}']))
    assert pairs(corpus) == [["1", text], ["1.10", "Half \ufffd."]]
    assert corpus.skipped["name"].tolist() == ["t.jsonl, line 2", "t.jsonl, line 4 (b)"]


def test_a_dataframe_with_missing_values_and_ids_in_its_index():
    frame = pd.DataFrame({"doc_id": [2, 1, 3], "Text": [B, A, None], "incident_id": [5, None, 6]})
    corpus = read_corpus(frame.set_index("doc_id"))
    assert pairs(corpus) == [["1", A], ["2", B]]
    assert corpus.documents["incident_id"].tolist() == ["", "5"]
    assert corpus.skipped["name"].tolist() == ["row 3 (3)"]


def test_read_table_finds_the_sheet_and_keeps_row_numbers(tmp_path):
    path = tmp_path / "t.xlsx"
    path.write_bytes(
        workbook(Records=[["value"], [1]], Review=[["To do"], ["Action", "Value"], [], [" x ", 4]])
    )
    assert read_table(path, ["action"], ["value"]).to_dict("index") == {4: {"action": "x", "value": "4"}}
    with pytest.raises(InputError, match="no column 'other'"):
        read_table(path, ["other"])


CELLS = st.text("ab1 ,;\t|\"'=-@\né", max_size=8).map(str.strip)


@given(st.lists(st.tuples(CELLS.filter(bool), CELLS), max_size=4))
def test_our_own_csv_reads_back(tmp_path_factory, rows):
    path = tmp_path_factory.getbasetemp() / "own.csv"
    write_csv(pd.DataFrame(rows, columns=["doc_id", "cause"]), path)
    assert list(read_table(path, ["doc_id", "cause"]).itertuples(index=False, name=None)) == rows
