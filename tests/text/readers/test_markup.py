from io import BytesIO

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

ARTICLE = """<h1>Leek soup</h1><p>This soup is <b>quick</b>, and it
  keeps for three days in the fridge.</p><ul><li>2 leeks</li><li>salt</li></ul>
  <ol><li><p>Chop the <a href="/leeks">leeks</a>.</p></li><li>Fry them</li></ol>
  <p>Take care.</p><ol start="3"><li>Press &lt;Start&gt;.</li></ol>"""
TEXT = (
    "Leek soup\n\nThis soup is quick, and it keeps for three days in the fridge.\n\n- 2 leeks\n- salt\n"
    "1. Chop the leeks.\n2. Fry them\n\nTake care.\n\n3. Press <Start>."
)
LINKS = '<a href="/">Home</a> | <a href="/all">All recipes</a>'


@pytest.mark.parametrize(
    "page",
    [
        ARTICLE,
        f"<html><head><title>Site</title><style>p {{}}</style></head><body><nav>{LINKS}</nav>{ARTICLE}"
        "<script>var a = '<p>';</script><!-- note --><footer>All rights reserved.</footer></body></html>",
        f"<header><h1>Site</h1></header><p>Sale!</p><article>{ARTICLE}</article><aside>Buy our book.</aside>",
        f'<div>{LINKS}</div><div class="cookie-banner">We use cookies.</div>'
        f'<div class="cookie-dough has-sidebar">{ARTICLE}</div><div id="footer">Write to us.</div>',
        f'<form><div class="menu">{ARTICLE}</div></form><p hidden>Thanks!</p>',
        f"<html><body></body></html>{'<span>' * 300}{ARTICLE}",
    ],
)
def test_html_gives_the_article_alone(text_of, page):
    assert text_of("soup.html", page) == TEXT


def test_html_without_landmarks(text_of):
    story = [f"Crew number {n} reached the site before dawn, and searched the hillside." for n in range(8)]
    page = f"<div>Weather: fine</div><div>{''.join(f'<p>{p}</p>' for p in story)}</div><div>Log in</div>"
    assert text_of("news.html", f"<html><body>{page}</body></html>") == "\n\n".join(story)


def test_markdown(text_of):
    source = (
        "---\ntitle: Soup\n---\n# Leek soup\n\nThis soup is **quick**, and it keeps for three days in the\n"
        "fridge.\n\n![A bowl](bowl.png)\n\n* 2 leeks\n* [ ] salt\n\n1. Chop the [leeks](https://x.org).\n"
        "1. Fry them\n\n> Take ~~no~~ care.\n\n3. Press <Start>.\n"
    )
    assert text_of("soup.md", source) == TEXT


def test_markdown_keeps_one_step_a_line_and_the_authors_own_signs(text_of):
    source = "Chop the leeks\nType <script>go()</script>\nPay $5 to $10 for 2 * 3 eggs"
    assert text_of("steps.md", source) == source


def saved(document):
    document.save(file := BytesIO())
    return file.getvalue()


def test_word_numbers_carry_on_after_a_note(text_of):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Acme Kitchens"
    document.add_heading("Leek soup")
    document.add_paragraph("This soup is quick, and it keeps for three days in the fridge.")
    for text in ("2 leeks", "salt"):
        document.add_paragraph(text, "List Bullet")
    for text in ("Chop the leeks.", "Fry them", "Take care.", "Press <Start>."):
        document.add_paragraph(text, None if text == "Take care." else "List Number")
    assert text_of("soup.docx", saved(document)) == TEXT


def test_word_numbers_restart_when_told(text_of):
    document = docx.Document()
    numbering = document.part.numbering_part.element
    first = numbering.num_having_numId(document.styles["List Number"].element.pPr.numPr.numId.val)
    second = numbering.add_num(first.abstractNumId.val)
    second.add_lvlOverride(0).add_startOverride(1)
    for text, owner in [("Chop.", first), ("Fry.", first), ("Wash.", second), ("Dry.", second)]:
        paragraph = document.add_paragraph(text, "List Number")
        paragraph._p.pPr.get_or_add_numPr().get_or_add_numId().val = owner.numId
    assert text_of("two.docx", saved(document)) == "1. Chop.\n2. Fry.\n1. Wash.\n2. Dry."


def test_word_keeps_tables_and_accepts_tracked_changes(text_of):
    document = docx.Document()
    paragraph = document.add_paragraph("Do ")
    for change, tag, text in [("ins", "t", "not "), ("del", "delText", "now "), ("moveTo", "t", "open it.")]:
        run = f'<w:r><w:{tag} xml:space="preserve">{text}</w:{tag}></w:r>'
        paragraph._p.append(parse_xml(f"<w:{change} {nsdecls('w')}>{run}</w:{change}>"))
    document.add_table(1, 1).cell(0, 0).text = "Unplug it.\nWait."
    assert text_of("door.docx", saved(document)) == "Do not open it.\n\nUnplug it.\nWait."


def test_markdown_wrapped_at_a_hyphen(text_of):
    source = "Melt all of the butter in the pan over a medium-\nhigh heat."
    assert text_of("a.md", source) == source.replace("\n", "")


def test_html_keeps_steps_behind_a_tab_and_text_after_a_control_character(text_of):
    page = "<nav>Home</nav>\x01<p>Serves four people.</p><div hidden><ol><li>Stir.</li></ol></div>"
    assert text_of("a.html", page).endswith("Serves four people.\n\n1. Stir.")


PAGE = "<main><h1>Tea</h1><p>This page tells how to make a good cup of tea, and why it matters.</p>{}</main>"
LIST = "<ul><li>Boil the water in a kettle.</li><li>Pour it over the leaves.</li></ul>"


@pytest.mark.parametrize(
    ("content", "words", "times"),
    [
        ('<h2>Tools</h2><ul><li><a href="a">Kettle</a><li><a href="b">Cup</a></ul>', "Kettle", 1),
        ('<h2>Related</h2><ul><li><a href="a">Coffee</a><li><a href="b">Cocoa</a></ul>', "Coffee", 0),
        (f'<div class="accordion-body" style="display:none">{LIST}</div>', "Boil", 1),
        (f'<div class="d-md-none">{LIST}</div><div class="d-none d-md-block">{LIST}</div>', "Boil", 1),
        (f"<h2>Green</h2><div>{LIST}</div><h2>Black</h2><div>{LIST}</div>", "Boil", 2),
        ("<style>.c3{vertical-align:super}</style><p>Pay $45<span class='c3'>2</span>.</p>", "$45².", 1),
        ("<p>Do <span style='text-decoration:line-through'>not </span>stir.</p>", "Do stir.", 1),
        ("<p>Add 5 <font face='Symbol'>m</font>l.</p>", "5 μl", 1),
        ("<p>Add <math><mn>1</mn><mfrac><mn>1</mn><mn>2</mn></mfrac></math> cups.</p>", "1 1/2 cups", 1),
        ("<p>Add <sup>1</sup>/<sub>2</sub> cup of H<sub>2</sub>O.</p>", "Add 1/2 cup of H2O.", 1),
    ],
)
def test_a_pages_content_is_neither_dropped_nor_doubled(text_of, content, words, times):
    assert text_of("a.html", PAGE.format(content)).count(words) == times


def test_a_page_that_was_saved_again_keeps_a_false_declaration(text_of):
    assert text_of("a.html", '<meta charset="windows-1250"><p>Łódź') == "Łódź"


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        ("<pre>Boil the water.\nPour it out.</pre>", "paragraph"),
        ("<pre>make tea</pre>", "code"),
        ("<blockquote><b>Warning:</b> it is hot.</blockquote>", "note"),
        ("<table><tr><td><img></td><td>Boil the water.</td></tr></table>", "paragraph"),
        ("<table><tr><th>No.<th>Part<tr><td>1<td>Drill bits<tr><td>2<td>Drain plug</table>", "cell"),
        ("<table><tr><td>1<td>Boil the water.<tr><td>2<td>Pour it out.</table>", "item"),
    ],
)
def test_the_kind_of_a_block(read, content, kind):
    assert read("a.html", PAGE.format(content)).blocks["kind"].iloc[-1] == kind
