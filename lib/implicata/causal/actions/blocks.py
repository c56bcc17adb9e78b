"""The parts of a text: title, headings, lists of supplies, warnings, descriptions and instructions."""

import re
from dataclasses import dataclass
from enum import StrEnum
from itertools import takewhile

from implicata.causal.actions.document import Document, words
from implicata.causal.actions.moods import COMMANDS, Mood
from implicata.causal.actions.openings import SUBJECTS
from implicata.text.blocks import CELL, HEADING
from implicata.text.verbs import THINGS


class Role(StrEnum):
    TITLE = "title"
    HEADING = "heading"
    LIST = "list"  # an item of a list of tools, parts or ingredients
    CELL = "cell"  # of a table, beside the one that holds the step
    WARNING = "warning"
    DESCRIPTION = "description"
    INSTRUCTION = "instruction"


@dataclass
class Block:
    tokens: range
    role: Role
    procedure: int = 0
    heading: str = ""
    author_step: str = ""
    sections: tuple[str, ...] = ()  # the numbers of the headings above it
    items_end: int = 0  # the tokens before this one list things, as in "Tools: Drill bits. Clamps."


BLOCK_COLUMNS = {"doc_id": str, "block": int, "start": int, "end": int, "role": str}
BLOCK_COLUMNS |= {"procedure": int, "heading": str, "author_step": str}
WITHOUT_ACTIONS = frozenset({Role.TITLE, Role.HEADING, Role.LIST, Role.CELL})

SUPPLIES = re.compile(
    r"((required|necessary|needed|recommended|special|optional|list of|for the \w+) )?"
    r"((tools?|ingredients?|materials?|supplies|equipment|parts|reagents?|hardware|utensils|items)"
    r"( and | )?)+"
    r"(list|required|needed|used|included|supplied|(for|serves|makes) .*|you( will| ll)? need)?"
    r"|((what|things) )?you( will| ll)? need( the following.*)?|(package|box|kit) contents|shopping list"
)
STEPS = re.compile(r"steps?|methods?|directions?|instructions?|procedure|preparation|protocol|what to do")
# Headings under which the work so far goes on.
CONTINUATIONS = re.compile(
    r"(for|to make|to serve|to finish|to assemble|day|step|stage|phase|part|section|meanwhile|before|after|"
    r"(?:verif|validat|reassembl|refit|reinstall|finish|complet|post)\w*|clean ?up)\b.*"
)
OPENINGS = re.compile(r"(before|prepar|prerequisite|pre |safety|setup|set up|overview|introduction).*")
SECTION = re.compile(r"(?:(?:section|part|chapter) )?(\d+(?:\.\d+)*)\b")
ALARMS = words("warning warnings caution danger attention")
ASIDES = ALARMS | words("note notes tip tips important optional")
TOOLS = words("drill saw hammer brush rake staple whisk sieve spoon sponge mop vacuum spray cover mount")
FULL_STOPS = words(". ! ;")
FUNCTION_TAGS = words("DET PRON ADP PART SCONJ AUX ADV")
LONGEST_HEADING, LONGEST_TITLE, LONGEST_BARE_ITEM = 8, 30, 4  # words


def read_blocks(doc: Document, moods: list[Mood]) -> dict[int, Block]:
    blocks = [Block(span, prose_role(doc, span, moods)) for span in doc.blocks.values()]
    prose = [block for block in blocks if block.role is not Role.CELL]
    guess_headings(doc, prose, moods)
    take_headings(doc, prose)
    mark_announced_lists(doc, prose, moods)
    mark_bare_lists(doc, prose)
    mark_run_in_lists(doc, prose, moods)
    number_procedures(doc, blocks)
    return dict(zip(doc.blocks, blocks, strict=True))


def plain(doc: Document, span: range) -> list[str]:
    """The words of a span without its punctuation."""
    return [doc.word[token].lstrip("'") for token in span if any(map(str.isalnum, doc.word[token]))]


def label(doc: Document, span: range) -> str:
    """The words before the first colon or bracket."""
    stop = next((token for token in span if doc.word[token] in (":", "(")), span.stop)
    return " ".join(plain(doc, range(span.start, stop)))


def prose_role(doc: Document, span: range, moods: list[Mood]) -> Role:
    if doc.kind[span.start] == CELL:
        return Role.CELL
    found = set(moods[span.start : span.stop])
    opening = next((doc.word[token] for token in span if doc.word[token].isalpha()), "")
    if opening in ALARMS:
        return Role.WARNING
    if found & COMMANDS:
        return Role.INSTRUCTION
    return Role.WARNING if Mood.NEGATED in found and Mood.STATEMENT not in found else Role.DESCRIPTION


def take_headings(doc: Document, blocks: list[Block]) -> None:
    """The headings that the file marks. One that commands, over no other command, is itself the step."""
    marked = [at for at, block in enumerate(blocks) if doc.kind[block.tokens.start] == HEADING]
    for at, stop in zip(marked, [*marked[1:], len(blocks)], strict=False):
        block, first = blocks[at], blocks[at].tokens.start
        has_steps = any(below.role is Role.INSTRUCTION for below in blocks[at + 1 : stop])
        has_parts = stop < len(blocks) and doc.level[blocks[stop].tokens.start] > doc.level[first]
        has_code = any(doc.block[each.tokens.start] in doc.code for each in blocks[at:stop])
        is_step = block.role is Role.INSTRUCTION and (doc.marker[first] or has_code)
        if has_steps or has_parts or not is_step:
            block.role = Role.HEADING if at else Role.TITLE


def guess_headings(doc: Document, blocks: list[Block], moods: list[Mood]) -> None:
    """A heading is a short line without a full stop, in a text whose other lines show that it is no step."""
    stopped = [
        not FULL_STOPS.isdisjoint(doc.word[max(b.tokens.start, b.tokens.stop - 2) : b.tokens.stop])
        for b in blocks
    ]
    markers = [doc.marker[block.tokens.start] for block in blocks]
    for at, block in enumerate(blocks[:-1]):
        span, text = block.tokens, plain(doc, block.tokens)
        name = " ".join(text)
        if doc.kind[span.start] == HEADING or doc.block[span.start] in doc.code:
            continue
        announces = STEPS.fullmatch(name) or SUPPLIES.fullmatch(name)
        if announces:
            block.role = Role.HEADING
        if announces or stopped[at] or not text or markers[at] == "-":
            continue
        if len(text) > (LONGEST_HEADING if at else LONGEST_TITLE) or (at and text[0][0].isdigit()):
            continue
        opens_list = markers[at + 1] in ("1", "-") and markers[at] != markers[at + 1]
        commands = any(moods[token] is Mood.IMPERATIVE for token in span)
        if commands and (markers[at] or doc.word[span[-1]] == ":") and markers[at + 1] != "1":
            continue
        long_words = [doc.form[token] for token in span if len(doc.form[token]) > 3]
        capitalised = len(long_words) > 1 and all(word[0].isupper() for word in long_words)
        stands_out = stopped[at + 1] and (not at or stopped[at - 1] or blocks[at - 1].role is Role.TITLE)
        if not commands:
            leads_on = blocks[at + 1].role is Role.INSTRUCTION and not markers[at]
            named = capitalised or text[0].endswith("ing") or doc.word[span[-1]] == ":" or text[0] == "how"
            is_heading = not at or opens_list or stands_out or (leads_on and named)
        else:
            # An author who merely left out a full stop goes on with another command of the same kind.
            terse = not at or len(text) <= LONGEST_BARE_ITEM + 1
            has_number = "NUM" in doc.upos[span.start : span.stop]
            is_heading = opens_list or capitalised or (stands_out and terse and not has_number)
            is_heading |= not at and stopped[-1] and not stopped[1] and blocks[1].role is not Role.INSTRUCTION
            is_heading |= not at and bool(SUPPLIES.fullmatch(label(doc, blocks[1].tokens)))
        if is_heading:
            block.role = Role.HEADING if at else Role.TITLE


def mark_announced_lists(doc: Document, blocks: list[Block], moods: list[Mood]) -> None:
    """After "Tools" or "You will need:" come items, up to the first heading or real sentence."""
    listing = False
    for at, block in enumerate(blocks):
        span, name = block.tokens, label(doc, block.tokens)
        following = blocks[min(at + 1, len(blocks) - 1)]
        if SUPPLIES.fullmatch(name):
            inline = ":" in doc.word[span.start : span.stop - 1] and doc.word[span[-1]] != ":"
            if not inline or doc.sentence[span.start] == doc.sentence[span[-1]]:
                block.role = Role.LIST if inline else Role.HEADING
            listing = not inline
        elif listing and continues_bullets(doc, blocks[at - 1], block):
            block.role = Role.LIST
        elif STEPS.fullmatch(name) or is_sentence(doc, span, moods):
            listing = False
        elif listing and block.role is Role.HEADING and is_sentence(doc, following.tokens, moods):
            listing = len(plain(doc, span)) == 0 or not names_a_task(doc, span)
            block.role = Role.LIST if listing else Role.HEADING
        elif listing and doc.word[span[-1]] != ":" and doc.kind[span.start] != HEADING:
            first_step = doc.marker[span.start] == "1" and blocks[at - 1].role is Role.LIST
            listing = not first_step and not starts_commands(doc, blocks[at : at + 3], moods)
            block.role = Role.LIST if listing else block.role


def continues_bullets(doc: Document, above: Block, block: Block) -> bool:
    """Whether a bullet is one more item, even if it reads like a command: "Oil to grease the tin"."""
    bullets = doc.marker[above.tokens.start] == doc.marker[block.tokens.start] == "-"
    return bullets and above.role is Role.LIST and doc.word[block.tokens[-1]] != "."


def names_a_task(doc: Document, span: range) -> bool:
    text = plain(doc, span)
    return (
        doc.kind[span.start] == HEADING
        or doc.word[span[-1]] == ":"
        or text[0].endswith(("ing", "tion", "bly"))
    )


def is_sentence(doc: Document, span: range, moods: list[Mood]) -> bool:
    """Whether a line is surely more than a name: "Drill the hole", "Bake for an hour", not "Drill bits"."""
    if doc.upos[span.start] == "NUM":
        return False
    for token in span:
        if doc.word[token] == "(":
            break
        if doc.deprel[token] in SUBJECTS and len(span) > LONGEST_HEADING and doc.word[span[-1]] == ".":
            return True
        if moods[token] in COMMANDS or moods[token] is Mood.NEGATED:
            after = [doc.upos[other] for other in range(token + 1, span.stop)]
            if {"DET", "PRON"} & set(after[:3]) or (len(after) > 3 and {"DET", "ADP"} & set(after)):
                return True
    return False


def starts_commands(doc: Document, blocks: list[Block], moods: list[Mood]) -> bool:
    """Whether terse steps begin here with no heading: a run of commands such as "Boil water." is no list."""
    spans = [block.tokens for block in blocks]
    return all(moods[span.start] is Mood.IMPERATIVE and doc.word[span[-1]] == "." for span in spans) and (
        len(plain(doc, spans[0])) > 1
        and doc.word[spans[0].start] not in TOOLS | THINGS
        and not any(block.role is Role.HEADING for block in blocks)
    )


def mark_bare_lists(doc: Document, blocks: list[Block]) -> None:
    """Before the first step, a run of names or quantities is a list even if nothing announces it."""
    run: list[Block] = []
    for block in [*blocks, None]:
        if block and block.role not in WITHOUT_ACTIONS and is_bare_item(doc, block):
            run.append(block)
            continue
        names = [at for at, item in enumerate(run) if item.role is Role.DESCRIPTION]
        if len(run) > 1 and names:
            items = run[: names[-1] + 1] if 2 * len(names) < len(run) or len(run) - names[-1] > 2 else run
            for item in items if 3 * len(names) >= len(items) else []:
                item.role = Role.LIST
        if any(b and b.role is Role.INSTRUCTION for b in [*run, block]):
            return
        run = []


def is_bare_item(doc: Document, block: Block) -> bool:
    span = block.tokens
    if doc.upos[span.start] == "NUM" or doc.word[span.start][0].isdigit():
        return block.role is Role.DESCRIPTION and doc.sentence[span.start] == doc.sentence[span[-1]]
    short = len(label(doc, span).split()) <= LONGEST_BARE_ITEM and doc.word[span[-1]] != ":"
    return short and FUNCTION_TAGS.isdisjoint(doc.upos[span.start : span.stop])


def mark_run_in_lists(doc: Document, blocks: list[Block], moods: list[Mood]) -> None:
    """A paragraph may open with items that each end in a full stop."""
    started = False
    for block in blocks:
        numbers = range(doc.sentence[block.tokens.start], doc.sentence[block.tokens[-1]] + 1)
        sentences = [doc.sentences[number] for number in numbers if number in doc.sentences]
        if block.role not in WITHOUT_ACTIONS and len(sentences) > 1:
            items = opening_items(doc, sentences, moods, unannounced=not started)
            block.items_end = items[-1].stop if items else 0
            block.role = Role.LIST if len(items) == len(sentences) else block.role
        started |= block.role is Role.INSTRUCTION


def opening_items(
    doc: Document, sentences: list[range], moods: list[Mood], *, unannounced: bool
) -> list[range]:
    if SUPPLIES.fullmatch(label(doc, sentences[0])):
        return [sentences[0], *takewhile(lambda span: not is_sentence(doc, span, moods), sentences[1:])]
    items = list(takewhile(lambda span: names_tool(doc, span, moods), sentences))
    while items and moods[items[-1].start] in COMMANDS:
        items.pop()
    return items if unannounced and len(items) > 1 else []


def names_tool(doc: Document, span: range, moods: list[Mood]) -> bool:
    could_be_noun = moods[span.start] is Mood.NONE or doc.word[span.start] in TOOLS | THINGS
    return could_be_noun and is_bare_item(doc, Block(span, Role.DESCRIPTION))


def number_procedures(doc: Document, blocks: list[Block]) -> None:
    """A heading that follows instructions opens a new procedure; an author's number holds until the next."""
    top = int(HEADING in doc.kind)  # where headings are marked, all but the first level are subheadings
    procedure, heading, step, has_steps = 0, "", "", False
    sections: dict[int, str] = {}
    for at, block in enumerate(blocks):
        first = block.tokens.start
        marker = doc.marker[first]
        if block.role in (Role.TITLE, Role.HEADING):
            name, level = label(doc, block.tokens), doc.level[first] if doc.kind[first] == HEADING else 0
            number = marker.strip("-") or (found[1] if (found := SECTION.match(name)) else "")
            generic = SUPPLIES.fullmatch(name) or STEPS.fullmatch(name) or name in ASIDES
            following = doc.marker[blocks[min(at + 1, len(blocks) - 1)].tokens.start]
            counts_on = step.isdecimal() and following == str(int(step) + 1)
            goes_on = generic or number or counts_on or level != top or CONTINUATIONS.fullmatch(name)
            if has_steps and not goes_on and not OPENINGS.fullmatch(heading.lower()):
                procedure, has_steps = procedure + 1, False
            if not generic:
                heading = doc.phrase(block.tokens)
            sections = {depth: n for depth, n in sections.items() if depth < level} | {level: number}
            step = marker if marker.isdecimal() else ""  # "Step 2: The frame"
        elif marker not in ("", "-") and block.role is not Role.LIST:
            step = marker
        has_steps |= block.role is Role.INSTRUCTION
        block.procedure, block.heading, block.author_step = procedure, heading, step
        block.sections = tuple(filter(None, sections.values())) or (
            (step,) if doc.kind[first] == HEADING else ()
        )
