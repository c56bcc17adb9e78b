import tracemalloc
import zipfile
import zlib
from io import BytesIO

import openpyxl
import pytest

from implicata.base.errors import InputError
from implicata.text.corpus import read_corpus
from implicata.text.readers import limits


def packed(piece, megabytes):
    with (
        zipfile.ZipFile(file := BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("word/document.xml", "w") as part,
    ):
        for _ in range(megabytes):
            part.write(piece * (limits.MB // len(piece)))
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "make", "limit"),
    [
        ("a.docx", lambda: packed(b" ", 61), "60 MB unpacked"),
        ("a.docx", lambda: packed(b"<p/>", 20), "2,000,000 XML tags"),
        ("a.odt", lambda: packed(b" ", 31), "30 MB unpacked"),
        ("a.epub", lambda: packed(b"<p/>", 20), "2,000,000 XML tags"),
        ("a.ods", lambda: packed(b"<p/>", 44), "10,000,000 XML tags"),
        ("a.xlsx", lambda: packed(b" ", 301), "300 MB unpacked"),
        (
            "a.pdf",
            lambda: b"%PDF-1.4\n1 0 obj <<>>\nstream\n" + zlib.compress(bytes(60 * limits.MB)),
            "50 MB",
        ),
    ],
)
def test_compressed_files_are_refused_before_they_are_unpacked(read, name, make, limit):
    data = make()
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=f"too large: over the limit of {limit}"):
            read(name, data)
        assert tracemalloc.get_traced_memory()[1] < 50 * limits.MB
    finally:
        tracemalloc.stop()


def test_a_long_document_is_skipped_and_the_rest_run(tmp_path):
    (tmp_path / "fits.txt").write_text("Stir.".ljust(limits.MAX_CHARACTERS))
    (tmp_path / "long.txt").write_text("Stir.".ljust(limits.MAX_CHARACTERS + 1))
    with (tmp_path / "vast.txt").open("wb") as file:
        file.truncate(limits.MAX_TEXT_BYTES + 1)
    corpus = read_corpus(tmp_path)
    assert corpus.documents["doc_id"].tolist() == ["fits"]
    assert corpus.skipped["reason"].tolist() == [
        "too large: over the limit of 3,000,000 characters; split it",
        "too large: over the limit of 30 MB; split it",
    ]


@pytest.mark.parametrize("name", ["a.rtf", "a.rst", "a.adoc", "a.eml"])
def test_too_long_a_text_is_refused_before_it_is_converted(read, name):
    with pytest.raises(InputError, match="3,000,000 characters"):
        read(name, {"a.rtf": "{\\rtf1 ", "a.eml": "Subject: A\n\n"}.get(name, "") + "Stir. " * 600_000)


def test_a_stray_cell_in_a_far_corner_costs_little(read):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A2"], book.active["XFD90000"] = "text", "Stir.", "x"
    book.save(file := BytesIO())
    assert read("a.xlsx", file.getvalue()).documents["text"].tolist() == ["Stir."]


@pytest.mark.parametrize("name", ["a.docx", "a.xlsx"])
def test_encrypted_office_files(read, name):
    with pytest.raises(InputError, match="encrypted"):
        read(name, limits.OLE + bytes(600))
