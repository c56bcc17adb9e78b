import textwrap
from io import BytesIO

import pandas as pd
import pypdfium2 as pdfium
import pytest
from fpdf import FPDF
from PIL import Image

from implicata.base.errors import InputError
from implicata.text.corpus import page_numbers
from implicata.text.sentences import sentences

PARAGRAPH = (
    "Turn the dial to mark {0} and wait until the lamp on the front panel has gone out. Open the door of the "
    "machine, take out the filter and rinse it under the tap. Put it back and close the door. The Acme "
    "Service Centre will send a new filter if yours is torn."
)


class Manual(FPDF):
    def __init__(self, *, running=True):
        super().__init__()
        self.running = running
        self.set_font("helvetica", size=11)
        self.add_page()

    def header(self):
        if self.running:
            self.cell(0, 10, "Acme Washer 300 manual", new_x="LMARGIN", new_y="NEXT")

    def footer(self):
        if self.running:
            self.set_y(-15)
            self.cell(0, 10, f"Acme Ltd {self.page_no() + 4}", align="C")

    def paragraphs(self, *texts, gap=3, height=5, width=0):
        for text in texts:
            self.multi_cell(width, height, text, new_x="LEFT", new_y="NEXT")
            self.set_xy(self.x, self.y + gap)
        return self


@pytest.mark.parametrize("height", [5, 10])
def test_paragraphs_are_whole_across_lines_and_pages(text_of, height):
    texts = [PARAGRAPH.format(n) for n in range(40)]
    text = text_of("m.pdf", Manual().paragraphs(*texts, height=height, gap=height * 0.6).output())
    assert text.replace("\n\n", " ") == " ".join(texts)
    assert sum(paragraph in texts for paragraph in text.split("\n\n")) > 36


def test_steps_stay_on_lines_of_their_own(text_of):
    steps = ["Chop the leeks", "Fry them in some of the butter", "Serve", "1. Wash up", "2. Dry the pan"]
    assert text_of("m.pdf", Manual(running=False).paragraphs(*steps, gap=0).output()) == "\n".join(steps)


def test_words_broken_at_a_line_end_are_joined(text_of):
    lines = ["Tip the dough and the remaining ingre-", "dients, with some oil, into a large non-"]
    lines += ["stick pan, and leave it there for about 10-", "15 minutes."]
    assert text_of("m.pdf", Manual(running=False).paragraphs(*lines, gap=0).output()) == (
        "Tip the dough and the remaining ingredients, with some oil, into a large non-stick pan, "
        "and leave it there for about 10-15 minutes."
    )


def test_columns_are_read_one_after_the_other(text_of):
    pdf = Manual(running=False).paragraphs(PARAGRAPH.format(1), width=85)
    pdf.set_xy(110, 10)
    pdf.paragraphs(PARAGRAPH.format(2), width=85)
    assert text_of("m.pdf", pdf.output()).split("\n\n") == [PARAGRAPH.format(1), PARAGRAPH.format(2)]


def test_a_step_that_opens_every_page_is_no_header(text_of):
    pdf = Manual(running=False)
    for number in (1, 2, 3):
        pdf.paragraphs(f"Step {number}", f"Remove screw {number}.", "Unplug the machine.", gap=0)
        pdf.add_page()
    text = text_of("m.pdf", pdf.output())
    assert (text.count("Step"), text.count("Remove screw"), text.count("Unplug")) == (3, 3, 3)


def test_one_sentence_a_page_is_no_header(text_of):
    pdf = Manual()
    for number in (1, 2, 3):
        pdf.paragraphs(f"Remove screw {number}.")
        pdf.add_page()
    assert text_of("m.pdf", pdf.output()) == "Remove screw 1.\n\nRemove screw 2.\n\nRemove screw 3."


def test_a_manual_of_300_pages_gives_the_page_of_each_word(read):
    pdf = Manual()
    for page in range(1, 301):
        pdf.paragraphs(f"Fit part P{page}x to the frame.")
        for line in range(20):
            pdf.text(10, 40 + 5 * line, f"Tighten bolt {page * 20 + line} with the spanner.")
        pdf.add_page()
    corpus = read("m.pdf", pdf.output())
    text = corpus.documents["text"].item()
    assert "Acme" not in text
    assert text.count("Tighten") == 6000
    starts = [text.index(f"Fit part P{page}x") for page in (1, 2, 300)]
    rows = pd.DataFrame({"doc_id": ["m"] * 4 + ["other"], "start": [*starts, starts[1] - 3, 0]})
    assert page_numbers(corpus.pages, rows).tolist() == [1, 2, 300, 1, pd.NA]


def test_scanned_pages_are_named(read):
    pdf = Manual(running=False).paragraphs("Open the door.")
    for _ in range(2):
        pdf.add_page()
        pdf.image(Image.new("L", (20, 30)), w=100)
    ((name, reason),) = read("m.pdf", pdf.output()).skipped.to_numpy().tolist()
    assert (name, reason[:7]) == ("m.pdf, pages 2-3", "scanned")


def test_scanned_encrypted_and_damaged_files_give_their_reason(read):
    scan, locked = Manual(running=False), Manual().paragraphs("Open the door.")
    scan.image(Image.new("L", (20, 30)), w=100)
    locked.set_encryption("owner", "user")
    for reason, data in {
        "scanned": scan.output(),
        "encrypted": locked.output(),
        "damaged": b"%PDF-1",
    }.items():
        with pytest.raises(InputError, match=f"m.pdf: {reason}"):
            read("m.pdf", data)


def test_long_steps_without_full_stops_stay_apart(text_of):
    step = "Put the leeks in the largest pan that you have and fry them in the butter "
    step += "for about five minutes or so, no more"
    assert (
        text_of("m.pdf", Manual(running=False).paragraphs(step, "Serve", gap=0).output()) == f"{step}\nServe"
    )


@pytest.mark.parametrize("form", ["{number} {step}", "{capitals}"])
def test_a_booklet_keeps_its_steps_whole_and_apart(text_of, form):
    steps = [
        "Pour in the detergent and any other boosters that you like.",
        "Turn the dial to the right programme.",
        "Leave the machine for about 40 to 45 minutes.",
    ] * 5
    written = [form.format(number=n, step=step, capitals=step.upper()) for n, step in enumerate(steps, 1)]
    pdf = FPDF(format=(110, 90))
    pdf.set_font("Times", size=12)
    pdf.header = lambda: pdf.cell(0, 5, "Washer guide", new_x="LMARGIN", new_y="NEXT") or pdf.ln(6)
    pdf.add_page()
    for step in written:
        pdf.multi_cell(0, 6, step, new_x="LMARGIN", new_y="NEXT", align="L")
    found = sentences(text_of("booklet.pdf", bytes(pdf.output())))
    assert [sentence.text for sentence in found] == steps


@pytest.mark.parametrize("rotation", [90, 180, 270])
def test_a_page_reads_the_same_however_it_is_turned(text_of, rotation):
    upright = bytes(Manual(running=False).paragraphs(PARAGRAPH.format(1), PARAGRAPH.format(2)).output())
    pdf = pdfium.PdfDocument(upright)
    pdf[0].set_rotation(rotation)
    pdf.save(turned := BytesIO())
    assert text_of("m.pdf", turned.getvalue()) == text_of("m.pdf", upright)


def test_three_columns_that_are_drawn_line_by_line(text_of):
    pdf, texts = Manual(running=False), [PARAGRAPH.format(n) for n in range(3)]
    for row, lines in enumerate(zip(*(textwrap.wrap(text, 32) for text in texts), strict=True)):
        for column, line in enumerate(lines):
            pdf.text(10 + 66 * column, 30 + 5 * row, line)
    assert " ".join(text_of("m.pdf", pdf.output()).split()) == " ".join(texts)


def test_a_table_of_steps_runs_over_pages(read, blocks_of):
    pdf, steps = Manual(), [PARAGRAPH.format(n) for n in range(1, 21)]
    with pdf.table([("Step", "Action", "Tool")], col_widths=(1, 6, 2), padding=1) as table:
        for number, step in enumerate(steps, 1):
            table.row([str(number), step, "Drill bits"])
    assert blocks_of(read("m.pdf", pdf.output()), "item") == [
        f"{n}|{step}" for n, step in enumerate(steps, 1)
    ]


def test_filled_fields_stand_beside_their_labels(text_of):
    labels = "BT /F 11 Tf 50 750 Td (Fatalities:) Tj 200 0 Td (Injured:) Tj -200 -30 Td (Town:) Tj ET"
    fields = "".join(
        f"{n} 0 obj<</Subtype/Widget/FT/Tx/T(f{n})/V({value})/Rect[{x} {y} {x + 90} {y + 16}]>>endobj\n"
        for n, (value, x, y) in enumerate([("Nagpur", 110, 716), (12, 300, 746), (63, 110, 746)], 5)
    )
    pdf = f"""%PDF-1.4
1 0 obj<</Type/Catalog/Pages 2 0 R/AcroForm<</Fields[5 0 R 6 0 R 7 0 R]>>>>endobj
2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj
3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R/Annots[5 0 R 6 0 R 7 0 R]
/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj
4 0 obj<</Length {len(labels)}>>stream\n{labels}\nendstream endobj
{fields}trailer<</Root 1 0 R>>"""
    assert text_of("m.pdf", pdf).split() == ["Fatalities:", "63", "Injured:", "12", "Town:", "Nagpur"]
