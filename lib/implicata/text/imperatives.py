"""Parse commands as commands.

Parsers are trained on news, where "Drain pasta." can only be a noun phrase. With "You must " in front they
find the verb. That would wreck "Water boils at 100 C.", so the subject is lent only where a command may
begin, and the second parse is kept only if it does better than the first.
"""

import re
from bisect import bisect_right
from dataclasses import replace

from implicata.text.models import Parser
from implicata.text.tokens import Word
from implicata.text.verbs import COMMANDS, THINGS, can_command, happens

SUBJECT = "you must "
FINITE = frozenset({"VBZ", "VBP", "VBD", "MD"})
OPEN_CLASS = frozenset({"NOUN", "PROPN", "ADJ", "VERB", "INTJ", "X", "ADV"})
OBJECT_OPENERS = frozenset("the a an your it them each all both any this these some everything".split())
SEQUENCE_WORDS = frozenset(
    "and but or then now next first second third just also please meanwhile afterwards always never".split()
)
CLAUSE_BREAKS = frozenset({",", ":", ";", "(", '"', "-", "–", "—"})
SUBORDINATORS = frozenset("until till when while before after once if so".split())
CONDITIONS = frozenset({"if", "when", "once", "unless", "after"})
CAUSATIVES = frozenset("let make have help see watch hear ensure check".split())  # "Let the water drain"
JOINERS = frozenset({"and", "or", "then", ","})
PREFIX = re.compile(r"\b(de|re|un|dis|pre)-(?=[a-z]{3})", re.IGNORECASE)
INFLECTED = re.compile(r"(?:[^s]s|ed|ing)$")


def parse_instructions(parser: Parser, passages: list[str]) -> list[list[Word]]:
    """Parse sentences, most of which may be commands."""
    # Tokenisers cut "de-solder" in three, but not "de_solder".
    parses = _parse_commands(parser, [PREFIX.sub(r"\1_", passage) for passage in passages])
    for passage, words in zip(passages, parses, strict=True):
        _mend_names(words)
        _mend_numbered(words)
        for word in words:
            if "_" in word.form and PREFIX.search(passage[word.start : word.end]):
                word.form, word.lemma = (text.replace("_", "-", 1) for text in (word.form, word.lemma))
    return parses


def _parse_commands(parser: Parser, passages: list[str]) -> list[list[Word]]:
    parses = parser(passages)
    openings = {number: _openings(words) for number, words in enumerate(parses)}
    doubtful = {
        number: [parses[number][at].start for at in found]
        for number, found in openings.items()
        if not all(_is_command(parses[number], at) for at in found)
    }
    lent = parser([_with_subjects(passages[number], starts) for number, starts in doubtful.items()])
    for (number, starts), words in zip(doubtful.items(), lent, strict=True):
        command = _without_subjects(passages[number], words, starts)
        if command and not _strands_verb(parses[number], command, openings[number][0]):
            parses[number] = command
    return parses


def _mend_numbered(words: list[Word]) -> None:
    """In "Close valve V-101" a parser may take the numbered thing for a second verb."""
    for at, word in enumerate(words[1:-1], start=1):
        number, verb = words[at + 1], words[at - 1]
        if (word.xpos, word.deprel, word.head) != ("VB", "xcomp", at - 1) or verb.lemma in CAUSATIVES | {
            "go"
        }:
            continue
        if number.head == at and any(map(str.isdigit, number.form)):
            word.upos, word.xpos, word.deprel = "NOUN", "NN", "obj"
            number.upos, number.xpos, number.deprel = "NUM", "CD", "nummod"


def _mend_names(words: list[Word]) -> None:
    """In "Replace the retainer screw" a parser may take the object's last word for a second verb."""
    for at, word in enumerate(words[2:], start=2):
        noun = words[at - 1]
        if word.xpos not in ("VB", "VBP") or word.form not in THINGS or noun.xpos not in ("NN", "NNP"):
            continue
        verb = words[word.head]
        closes = at + 1 == len(words) or words[at + 1].upos in ("PUNCT", "ADP", "CCONJ")
        if (
            closes
            and word.head < at - 1
            and word.deprel in ("ccomp", "xcomp")
            and verb.xpos == "VB"
            and verb.lemma not in CAUSATIVES
        ):
            for other in words:
                other.head = at if other.head == at - 1 else other.head
            word.upos, word.xpos, word.deprel = "NOUN", "NN", "obj"
            noun.head, noun.deprel = at, "compound"


def _is_command(words: list[Word], at: int) -> bool:
    return words[at].xpos == "VB" and words[at].deprel in ("root", "conj")


def _openings(words: list[Word]) -> list[int]:
    """The words at which commands may begin."""
    found: list[int] = []
    clause_start = True
    # In "Darks include ..." or "The kit has a pump, filter and hose" no later word opens a command.
    main_clause = words[0].upos not in ("ADP", "SCONJ", "ADV", "PART", "VERB", "PUNCT") if words else False
    for at, word in enumerate(words):
        form = word.form.lower()
        if form in CLAUSE_BREAKS and (form != "-" or words[at - 1].end < word.start):
            clause_start, main_clause = True, main_clause and form not in (":", ";")
        elif form in SEQUENCE_WORDS or (form.endswith("ly") and word.xpos == "RB"):
            clause_start = clause_start or (bool(found) and form in JOINERS) or form == "then"
        elif clause_start:
            clause_start = False
            opens = not found and (at == 0 or not main_clause) and _opens_command(words, at)
            if opens or (_adds_command(words, at) and (found or _has_object(words, at))):
                found.append(at)
    return found or _after_condition(words)


def _after_condition(words: list[Word]) -> list[int]:
    """The command in "If swap is enabled run swapoff", where no comma ends the condition."""
    if not words or words[0].form.lower() not in CONDITIONS or any(word.form == "," for word in words):
        return []
    verb = next((at for at, word in enumerate(words) if word.xpos in FINITE), len(words))
    for at in range(verb + 1 + (verb < len(words) and words[verb].upos == "AUX"), len(words) - 1):
        form, before = _compound(words, at)[0], words[at - 1]
        if before.upos in ("DET", "AUX", "PART", "CCONJ") or (
            before.xpos in ("IN", "PRP$") and before.form not in ("on", "off")
        ):
            continue
        if can_command(form) and (form not in THINGS or _has_object(words, at)):
            return [at]
    return []


def _compound(words: list[Word], at: int) -> tuple[str, int]:
    """The word with whatever is hyphenated to it ("stir-fry"), and the index after it."""
    end = at + 1
    while end + 1 < len(words) and words[end].form == "-" and words[end - 1].end + 1 == words[end + 1].start:
        end += 2
    return "".join(word.form for word in words[at:end]).lower().replace("_", "-"), end


def _has_object(words: list[Word], at: int) -> bool:
    after = _compound(words, at)[1]
    return after < len(words) and words[after].form.lower() in OBJECT_OPENERS


def _opens_command(words: list[Word], at: int) -> bool:
    form, after = _compound(words, at)
    following = words[after].form.lower() if after < len(words) else ""
    verb = _verb_of_subject(words, at)
    if following in (":", "#", "'s"):
        return False
    if verb is not None and words[verb].upos == "AUX":
        # In "Simmer until a syrup is formed" that auxiliary belongs to another clause.
        return form in COMMANDS and any(word.form in SUBORDINATORS for word in words[after:verb])
    if verb is not None and verb <= after + 1 and happens(words[verb].form):
        return False
    if form in THINGS:
        return not happens(following) and (verb != after or not following.endswith("ed"))
    named = verb is not None and verb > after + 1 and words[after].upos == "PROPN"
    if named or (form not in COMMANDS and words[at].upos == "ADJ" and form.endswith(("ate", "en"))):
        return _has_object(words, at) or (not named and following[:1].isdigit())
    if can_command(form):
        return True
    if not form.isalpha() or INFLECTED.search(form) or words[at].upos not in OPEN_CLASS:
        return False
    if words[at].xpos == "VB" or _has_object(words, at):
        return words[at].upos != "ADV"
    # An unknown word opens a command only if the sentence would otherwise have no verb at all.
    verbless = not any(word.xpos in FINITE or word.xpos == "VB" for word in words)
    verbless = verbless and after < len(words) and not words[after].form.istitle() and following.isalpha()
    prose = len(words) > 3 and words[-1].form == "." and following != "of"
    return at == 0 and verbless and prose and words[0].form.istitle() and words[0].upos in ("NOUN", "PROPN")


def _adds_command(words: list[Word], at: int) -> bool:
    """ "... and bake until golden" goes on with a command; "... and butter to the pan" with a thing."""
    form, after = _compound(words, at)
    if not can_command(form):
        return False
    following = words[after] if after < len(words) else None
    if _has_object(words, at) or words[at - 1].form.lower() == "then" or _is_command(words, at):
        return True
    if following and following.xpos == "RB":
        return following.form.endswith("ly") or form not in THINGS
    if form in THINGS:
        return (
            form in ("heat", "wash", "filter") and bool(following) and words[after].form in ("for", "until")
        )
    if not following or following.upos in ("ADP", "SCONJ", "PUNCT", "CCONJ"):
        return not following or following.form != "of"
    return words[at].upos == "VERB"


def _verb_of_subject(words: list[Word], at: int) -> int | None:
    """The finite verb or auxiliary whose subject this word belongs to."""
    if words[at].upos == "VERB":
        return None
    while words[at].head >= 0 and not words[at].deprel.startswith("nsubj"):
        at = words[at].head
    head = words[at].head
    if head < 0:
        return None
    helpers = [n for n, w in enumerate(words) if w.head == head and w.deprel in ("aux", "aux:pass", "cop")]
    return next((n for n in [*helpers, head] if words[n].xpos in FINITE), None)


def _strands_verb(statement: list[Word], command: list[Word], at: int) -> bool:
    """Whether the statement's verb is still a verb, now with no subject: "(You must) drain pumps fail"."""
    verb = _verb_of_subject(statement, at)
    if verb != at + 2 or statement[at + 1].xpos != "NNS":
        return False
    same = next((word for word in command if word.start == statement[at + 2].start), None)
    return same is not None and same.xpos in ("VB", "VBP", "VBD") and same.deprel != "conj"


def _with_subjects(passage: str, starts: list[int]) -> str:
    for start in reversed(starts):
        rest = re.sub(r"^[A-Za-z]+", lambda verb: verb[0].lower(), passage[start:])
        passage = passage[:start] + (SUBJECT if start else SUBJECT.capitalize()) + rest
    return passage


def _without_subjects(passage: str, words: list[Word], starts: list[int]) -> list[Word] | None:
    """Take the lent words out of the parse again, unless others hang on them."""
    lent = [start + n * len(SUBJECT) for n, start in enumerate(starts)]
    shifts = [bisect_right(lent, word.start) for word in words]
    kept = [
        n for n, shift in enumerate(shifts) if not shift or words[n].start >= lent[shift - 1] + len(SUBJECT)
    ]
    for n in kept:
        if n - 1 not in kept and n and words[n - 1].xpos == "MD":
            _make_verb(words, n)
    position = {old: new for new, old in enumerate(kept)} | {-1: -1}
    if any(words[n].head not in position for n in kept):
        return None
    command = []
    for n in kept:
        word, shift = words[n], shifts[n] * len(SUBJECT)
        start, end = word.start - shift, word.end - shift
        entity_id = position.get(word.entity_id, -1)
        command.append(
            replace(
                word,
                start=start,
                end=end,
                form=passage[start:end] if len(word.form) == end - start else word.form,
                head=position[word.head],
                deprel="conj" if start in starts[1:] and word.deprel in ("dep", "parataxis") else word.deprel,
                entity=word.entity if entity_id >= 0 else "",
                entity_id=entity_id,
            )
        )
    return command


def _make_verb(words: list[Word], at: int) -> None:
    """A parser that will not have a rare verb even after "must" hangs the clause on "must" instead."""
    modal, verb = words[at - 1], words[at]
    if modal.deprel in ("root", "conj"):
        verb.head, verb.deprel = modal.head, modal.deprel
    elif modal.head != at:
        return
    for word in words:
        if word.head == at - 1:
            word.head = at
    verb.upos, verb.xpos, verb.lemma = "VERB", "VB", verb.form.lower()
