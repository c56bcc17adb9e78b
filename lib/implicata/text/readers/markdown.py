"""Markdown as the text that it shows."""

import re
from html import escape

from markdown_it import MarkdownIt

from implicata.text.blocks import Block
from implicata.text.layout import blocks
from implicata.text.readers import limits
from implicata.text.readers.html import parse_html, to_document
from implicata.text.readers.reading import Document

FRONT_MATTER = re.compile(r"\A---\n[\w-]+:.*?\n---[ \t]*(?:\n|\Z)", re.DOTALL)
# Any other name in angle brackets is the author's own text: "Press <Enter>".
NOT_A_TAG = re.compile(
    r"<(?!!--|/?(?:a|b|i|u|s|p|em|strong|br|hr|h[1-6]|ol|ul|li|div|span|img|pre|code|kbd|sub|sup|small|center|"
    r"blockquote|table|thead|tbody|tr|th|td|details|summary|figure|figcaption|mark|del|ins|wbr)[\s/>])"
)
LINE_END = re.compile(r"(?<!\\)\n *")
WRAPPED_AT_HYPHEN = re.compile(r"(?<=\w-)\n *\w")
UNSEEN_BREAK = "<wbr\n/>"  # within a tag, a line end shows as nothing and still counts as one
CHECKBOX = re.compile(r"(<li[^>]*>\s*(?:<p[^>]*>)?)\[[ xX]\] ")


def read_markdown(source: str) -> Document:
    limits.check(len(source), 2 * limits.MAX_CHARACTERS, "characters of Markdown")
    limits.check(source.count("\n"), limits.MAX_LINES, "lines")
    markup = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
    tokens = markup.parse(_with_breaks(FRONT_MATTER.sub(lambda top: "\n" * top[0].count("\n"), source)))
    line = 1
    for token in tokens:
        line = token.map[0] + 1 if token.map else line
        if token.type == "html_block":
            token.content = f'<wbr data-line="{line}">{token.content}'
        elif token.type == "code_block":  # steps that are indented by mistake look the same
            token.type, token.content = "html_block", f'<pre data-line="{line}">{escape(token.content)}</pre>'
        elif token.nesting >= 0:
            token.attrSet("data-line", line + (token.type == "fence"))
    html = CHECKBOX.sub(r"\1", markup.renderer.render(tokens, markup.options, {}))
    html = html.replace(escape(UNSEEN_BREAK), "")  # in code, where it is no tag
    return to_document(parse_html(NOT_A_TAG.sub("&lt;", html)), lines=True)


def _with_breaks(source: str) -> str:
    """Markdown joins adjacent lines, but one step a line is not a wrapped paragraph: keep those breaks."""
    lines = blocks(
        source.replace("<", "("), [Block(0, len(source))]
    )  # as typed, with nothing taken for markup
    ends = {source.find("\n", block.end) for block in lines}

    def mended(line_end: re.Match[str]) -> str:
        if line_end.start() in ends:
            return f"  {line_end[0]}"
        return UNSEEN_BREAK if WRAPPED_AT_HYPHEN.match(source, line_end.start()) else line_end[0]

    return LINE_END.sub(mended, source)
