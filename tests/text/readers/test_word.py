from io import BytesIO

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls


def document(*paragraphs, styles="", numbering=""):
    """A Word file with these contents of paragraphs, in which `[words]` is a run."""

    def elements(xml):
        xml = xml.replace("[", '<w:r><w:t xml:space="preserve">').replace("]", "</w:t></w:r>")
        return list(parse_xml(f"<w:body {nsdecls('w', 'm')}>{xml}</w:body>"))

    file = docx.Document()
    file.element.body[:0] = elements("".join(f"<w:p>{each}</w:p>" for each in paragraphs))
    file.styles.element.extend(elements(styles))
    file.part.numbering_part.element.extend(elements(numbering))
    file.save(saved := BytesIO())
    return saved.getvalue()


def field(code, result="", data=""):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{step}">{data * (step == "begin")}</w:fldChar></w:r>'
        for step in ("begin", "separate", "end")
    )
    return f"{begin}{code}{separate}{result}{end}"


def math(*texts):
    return [f"<m:r><m:t>{text}</m:t></m:r>" for text in texts]


FRACTION = "<m:oMath>{}<m:f><m:num>{}</m:num><m:den>{}</m:den></m:f></m:oMath>".format(*math(1, 1, 2))
POWER = "<m:oMath><m:sSup><m:e>{}</m:e><m:sup>{}</m:sup></m:sSup></m:oMath>".format(*math(10, -3))
CHOICES = '<w:ddList><w:result w:val="1"/><w:listEntry w:val="oil"/><w:listEntry w:val="salt"/></w:ddList>'


@pytest.mark.parametrize(
    ("content", "shown"),
    [
        (FRACTION, "1 1/2"),
        (POWER, "10⁻³"),
        (field(field("", "[code]"), "[salt]"), "salt"),
        (field("", data=f"<w:ffData>{CHOICES}</w:ffData>"), "salt"),
        (field("", data="<w:ffData><w:checkBox><w:checked/></w:checkBox></w:ffData>"), "☒"),
        ('<w:r><w:rPr><w:vanish w:val="0"/></w:rPr><w:t>salt</w:t></w:r>', "salt"),
        ('[salt]<w:r><w:rPr><w:rStyle w:val="Unseen"/></w:rPr><w:t>oil</w:t></w:r>', "salt"),
        (
            "[salt]<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>[Click]</w:sdtContent></w:sdt>",
            "salt",
        ),
        ('[180]<w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>o</w:t></w:r>[C]', "180°C"),
    ],
)
def test_a_paragraph_reads_as_word_shows_it(text_of, content, shown):
    style = '<w:style w:type="character" w:styleId="Unseen"><w:rPr><w:vanish/></w:rPr></w:style>'
    assert text_of("a.docx", document(f"[Add ]{content}[ now.]", styles=style)) == f"Add {shown} now."


def test_numbers_come_through_a_linked_list_style(text_of):
    levels = "".join(
        f'<w:lvl w:ilvl="{n}"><w:numFmt w:val="decimal"/><w:pStyle w:val="S{n}"/>'
        f'<w:lvlText w:val="{form}"/></w:lvl>'
        for n, form in enumerate(["%1.", "%1.%2"])
    )
    numbering = f'<w:abstractNum w:abstractNumId="70">{levels}</w:abstractNum>'
    numbering += '<w:abstractNum w:abstractNumId="71"><w:numStyleLink w:val="Steps"/></w:abstractNum>'
    numbering += "".join(f'<w:num w:numId="{n}"><w:abstractNumId w:val="{n}"/></w:num>' for n in (70, 71))
    styles = "".join(
        f'<w:style w:styleId="{name}"><w:pPr><w:numPr><w:numId w:val="{n}"/></w:numPr></w:pPr></w:style>'
        for name, n in [("Steps", 70), ("S0", 71), ("S1", 71)]
    )
    steps = [f'<w:pPr><w:pStyle w:val="S{n}"/></w:pPr>[Stir.]' for n in (0, 1, 0)]
    file = document(*steps, styles=styles, numbering=numbering)
    assert text_of("a.docx", file) == "1. Stir.\n1.1. Stir.\n2. Stir."


def test_a_table_that_numbers_its_rows_itself(read, blocks_of):
    file = docx.Document()
    file.add_paragraph("Unplug it.", "List Number")
    for row, step in zip(file.add_table(2, 2).rows, ["Undo the nut.", "Lift the tap."], strict=True):
        row.cells[0].paragraphs[0].style, row.cells[1].text = "List Number", step
    file.save(saved := BytesIO())
    assert blocks_of(read("a.docx", saved.getvalue()), "item")[1:] == ["2|Undo the nut.", "3|Lift the tap."]


def test_what_is_left_out_is_named(read):
    corpus = read("a.docx", document('[Stir.]<w:r><w:commentReference w:id="1"/></w:r>'))
    assert corpus.skipped["reason"].item().startswith("comments")
