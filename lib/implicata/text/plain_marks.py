"""The headings and code that a plain text marks as such: with an underline, a "#", a fence or a prompt."""

import re
from collections.abc import Iterator

from implicata.text.blocks import CODE, HEADING, Block

MARKED = re.compile(
    r"""^(?: [ \t]* (?P<fence>```|~~~(?!~)) [\w +#-]* \r?\n (?P<fenced> (?:.*\n){1,500}? ) [ \t]* (?P=fence)
           | [ \t]* (?P<prompt> \$\ [a-z./~] (?:.*\\\r?\n)* .* )
           | \ufeff? (?P<hashes>\#{1,6}) \ + (?P<title> [A-Z0-9] .{0,100} )
           | (?<![^\n=~*-]\n) (?P<underlined> .{1,100} (?<![.\s]) ) [ \t]* \r?\n
             [ \t]* (?P<rule>[-=~^]) (?P=rule){2,}
           | (?P<indented> (?: (?:\ {4}|\t) [ \t]* [a-z./~$#<{\[] .* (?:\n|\Z) )+ )
         ) (?(indented) | [ \t\r]*$ )""",
    re.VERBOSE | re.MULTILINE,
)
SYNTAX = re.compile(
    r"\s--?[a-z]|\s[~.]?/\w|\w=\S|[a-z]_[a-z]|\w\(\)|&&|\s\|\s|\$[A-Z{(]|"
    r"^(?:sudo|\w+ctl|git|docker|helm|ssh|curl|apt|apt-get|yum|dnf|pip|npm|python3?|cd|ls|rm|cp|mv|\./\S+) "
)
ANNOUNCED = re.compile(r"\b(?:run|execute|commands?|type|enter)\b[^.\n]*:\s*\Z", re.IGNORECASE)
SET_APART = re.compile(r"(?::|\n)[ \t\r]*\n\Z")
PROSE = re.compile(r"[a-z]{2}[.!?]\s*\Z|\b(?:the|and|with|until)\s")


def marked_parts(text: str) -> Iterator[Block]:
    """The whole text in parts: what is marked, and the running text between."""
    done = 0
    for match in MARKED.finditer(text):
        if part := _part(match):
            yield Block(done, match.start())
            yield part
            done = match.end()
    yield Block(done, len(text))


def _part(match: re.Match[str]) -> Block | None:
    if match["title"]:
        return Block(*match.span("title"), HEADING, level=len(match["hashes"]))
    if match["underlined"]:
        return Block(*match.span("underlined"), HEADING, level=1 if match["rule"] == "=" else 2)
    if match["indented"]:
        return Block(*match.span(), CODE) if _is_code(match) else None
    return Block(*match.span("fenced" if match["fence"] else "prompt"), CODE)


def _is_code(indented: re.Match[str]) -> bool:
    """Lists, quotations and wrapped lines are indented too, so the words must show it."""
    before = indented.string[max(0, indented.start() - 200) : indented.start()]
    if indented[0].lstrip().startswith("$ "):
        return True
    if not SET_APART.search(before) or PROSE.search(indented[0]):
        return False
    return bool(SYNTAX.search(indented[0].lstrip()) or ANNOUNCED.search(before))
