"""Parse commands as commands.

Parsers are trained on news, where "Drain pasta." can only be a noun phrase. With "You must " in front they
find the verb. That would wreck "Water boils at 100 C.", so each sentence is parsed both ways and one is kept.
"""

import re
from dataclasses import replace

from implicata.text.models import Parser
from implicata.text.tokens import Word

SUBJECT = "You must "
FINITE = frozenset({"VBZ", "VBP", "VBD", "MD"})
# Words that open no command, or after which the command follows a comma.
FUNCTION_TAGS = frozenset("DT PDT PRP PRP$ CD EX WDT WP WRB IN TO MD CC LS".split())
FUNCTION_WORDS = frozenset(
    """a an the this that these those it its they you your we our i he she there each every all some any
    both no if when whenever while once after before until as because although though since unless in on
    at for with without to from by during under over using""".split()
)
LEADING_ADVERB = re.compile(
    r"""(?:[("'] ?|(?:and|then|now|next|first|second|third|just|also|please|meanwhile|afterwards?|again|always
    |never|but|or|so|(?!(?:ap|sup|re|multi|com)ply|butterfly|fly)[a-z]{3,}ly)\ ?,?\ )*""",
    re.VERBOSE | re.IGNORECASE,
)
CLAUSE_BREAK = re.compile(r"[,:] ")
FIRST_WORD = re.compile(r"[^\W\d_]+(?:[-'][^\W\d_]+)*")


def parse_instructions(parser: Parser, passages: list[str]) -> list[list[Word]]:
    """Parse sentences, most of which may be commands."""
    parses = parser(passages)
    doubtful = [
        (number, at) for number, words in enumerate(parses) for at in _openings(passages[number], words)
    ]
    repaired = parser([_with_subject(passages[number], at) for number, at in doubtful])
    done = set()
    for (number, at), words in zip(doubtful, repaired, strict=True):
        if number not in done and (command := _as_command(passages[number], words, at)):
            parses[number] = command
            done.add(number)
    return parses


def _openings(passage: str, words: list[Word]) -> list[int]:
    """Where a command could begin in a sentence that was not parsed as a statement."""
    starts = [0, *(match.end() for match in CLAUSE_BREAK.finditer(passage))]
    word_at = {word.start: word for word in words}
    found = []
    for start in starts:
        lead = LEADING_ADVERB.match(passage, start)
        at = lead.end() if lead else start
        first = FIRST_WORD.match(passage, at)
        if not first or at not in word_at or first[0].lower() in FUNCTION_WORDS:
            continue
        if (
            re.search(r"(?:[^s]s|[^e]ed|[a-z]{2}[^r]ing)$", first[0].lower())
            or passage[first.end() :][:1] == ":"
        ):
            continue
        if _opens_statement(words, words.index(word_at[at])):
            break
        found.append(at)
    return found[:3]


def _opens_statement(words: list[Word], first: int) -> bool:
    """Whether the word begins the subject of a finite verb."""
    at = first
    while words[at].head >= 0 and not words[at].deprel.startswith(("nsubj", "csubj")):
        at = words[at].head
    verb = words[at].head
    if verb < 0 or words[first].upos == "VERB":
        return False
    helpers = [w for w in words if w.head == verb and w.deprel in ("aux", "aux:pass", "cop")]
    return any(word.xpos in FINITE for word in helpers) or words[verb].xpos == "VBZ"


def _with_subject(passage: str, at: int) -> str:
    subject = SUBJECT if at == 0 else SUBJECT.lower()
    verb = FIRST_WORD.match(passage, at)
    end = verb.end() if verb and len(verb[0].lower()) == len(verb[0]) else at
    return passage[:at] + subject + passage[at:end].lower() + passage[end:]


def _as_command(passage: str, words: list[Word], at: int) -> list[Word] | None:
    """The parse without the added subject, if the subject found a verb there."""
    added = [n for n, word in enumerate(words) if at <= word.start < at + len(SUBJECT)]
    if not added or added[-1] + 1 == len(words) or any(word.head in added for word in words):
        return None
    if words[added[-1]].head < added[-1] or words[words[added[-1]].head].start > at + len(SUBJECT) + 12:
        return None
    if not any(word.xpos == "VB" for word in words[added[-1] + 1 : words[added[-1]].head + 1]):
        return None

    def moved(n: int) -> int:
        return n - len(added) if n > added[-1] else n

    kept = []
    for n, word in enumerate(words):
        if n not in added:
            shift = len(SUBJECT) if n > added[-1] else 0
            start, end = word.start - shift, word.end - shift
            entity = "" if word.entity_id in added else word.entity
            kept.append(
                replace(
                    word,
                    start=start,
                    end=end,
                    form=passage[start:end] if len(word.form) == end - start else word.form,
                    head=moved(word.head),
                    entity=entity,
                    entity_id=moved(word.entity_id) if entity else -1,
                )
            )
    return kept
