"""What each verb does in its sentence: command, forbid, describe, set a condition."""

from enum import StrEnum

from implicata.causal.actions.document import Document, words
from implicata.causal.actions.openings import (
    SUBJECTS,
    is_auxiliary_command,
    is_false_subject,
    opens_clause,
)
from implicata.text.verbs import THINGS, can_command


class Mood(StrEnum):
    NONE = ""
    IMPERATIVE = "imperative"  # Drain the pasta.
    DELEGATED = "delegated"  # Use a spanner to *tighten* it. Let it *dry*.
    OBLIGED = "obliged"  # You should *rinse* it. The gaps must be *sealed*.
    REPORTED = "reported"  # The reaction is then *heated*.
    TEMPORAL = "temporal"  # Before *starting*, ...
    MEANS = "means"  # Mix by *inverting*. Cook, *stirring* often.
    PURPOSE = "purpose"  # Stir to *combine*.
    MODIFIER = "modifier"  # the *melted* butter
    POSSIBLE = "possible"  # You can *freeze* it.
    CONDITION = "condition"  # If the lamp *blinks*, ...
    CHECKED = "checked"  # Check that the hose is not *kinked*.
    NEGATED = "negated"  # Don't *overfill* it. Avoid *touching* it.
    STATEMENT = "statement"  # Water *boils* at 100 C.
    NAME = "name"  # Time *estimate*: 20 minutes.


COMMANDS = frozenset({Mood.IMPERATIVE, Mood.DELEGATED, Mood.OBLIGED})
NEVER_ACTIONS = frozenset({Mood.CHECKED, Mood.NEGATED, Mood.STATEMENT, Mood.NAME})


NEGATIONS = words("not n't never dont cannot")
FORBIDDING = words("avoid refrain")
REMINDING = words("forget hesitate")  # "Don't forget to rinse it" asks for the rinsing
CHECKING = words("check ensure verify confirm sure certain determine note see test")
DELEGATING = words("use let allow leave continue start begin try remember sure careful care proceed finish")
MODALS_OF_DUTY = words("should must shall need have")
MODALS_OF_CHOICE = words("can may could might")
READER = words("you we i")
WORKERS = words(
    """operator technician user engineer analyst worker nurse staff personnel crew team administrator admin
    supervisor manager employee person driver pilot contractor inspector mechanic electrician attendant
    installer fitter officer clerk researcher student reviewer he she"""
)
STATIVE = words(
    "be have include contain remain apply exceed comply meet stay appear consist conform mean cover"
)
SEQUENCE = words("then next first afterwards finally subsequently")
ASIDES = words("note notes tip tips hint warning caution remark notice example result")
CONDITIONALS = words("if unless when whenever once until till til untill whether because since as so")
TEMPORALS = words("before after while whilst prior upon")
LOOSE_LINKS = words("root conj parataxis dep ccomp advcl appos list")
OPEN_CLASSES = words("NOUN PROPN VERB ADJ X INTJ")


def find_moods(doc: Document) -> list[Mood]:
    moods = [Mood.NONE] * len(doc)
    for token in doc.top_down:
        if doc.upos[token] in OPEN_CLASSES:
            moods[token] = mood_of(doc, token, moods)
        elif doc.word[token] in ("be", "get") and is_auxiliary_command(doc, token):
            moods[token] = Mood.IMPERATIVE
    mark_checks(doc, moods)
    return moods


def mark_checks(doc: Document, moods: list[Mood]) -> None:
    """All that follows "check that", up to the next command, is one check, however it was parsed."""
    for token, lemma in enumerate(doc.lemma):
        if lemma in CHECKING and (lemma == "sure" or doc.neighbour(token, 1) in ("that", "whether", "if")):
            for later in range(token + 1, doc.sentence_of(token).stop):
                if moods[later] in (Mood.IMPERATIVE, Mood.DELEGATED) or doc.word[later] in (
                    ";",
                    "before",
                    "then",
                ):
                    break
                if doc.upos[later] in ("VERB", "ADJ") and moods[later] is not Mood.NEGATED:
                    moods[later] = Mood.CHECKED


def mood_of(doc: Document, token: int, moods: list[Mood]) -> Mood:
    """The mood of a word, given the moods of the words above it."""
    if follows_prohibition(doc, token):
        return Mood.NEGATED
    if is_label(doc, token):
        return Mood.NAME
    if doc.upos[token] != "VERB":
        if doc.word[token].endswith("ed") and doc.deprel[token] in ("amod", "compound"):
            return Mood.MODIFIER
        return Mood.DELEGATED if is_let(doc, token, moods) else Mood.NONE
    head, deprel, xpos = doc.head[token], doc.deprel[token], doc.xpos[token]
    above = moods[head] if head >= 0 else Mood.NONE
    subjects = [child for child in doc.dependents(token, *SUBJECTS) if child < token]
    subjects = [subject for subject in subjects if not is_false_subject(doc, subject)]
    # In "If in doubt, ask" the "if" may hang on the command.
    introducer = (
        "" if xpos == "VB" and not subjects and doc.neighbour(token, -1) == "," else doc.introducer(token)
    )
    joined = deprel == "conj" or continues_passive(doc, token)
    shares_clause = joined and not subjects and not introducer and above is not Mood.NONE

    if is_negated(doc, token) or is_avoided(doc, token):
        return Mood.NEGATED
    if above is Mood.NEGATED and doc.lemma[head] in REMINDING and deprel == "xcomp":
        return Mood.DELEGATED
    if above is Mood.NEGATED and is_in_scope(doc, token):
        return Mood.NEGATED
    if is_checked(doc, token, subjects) or (shares_clause and above is Mood.CHECKED and xpos != "VB"):
        return Mood.CHECKED
    if is_due(doc, token):
        return Mood.OBLIGED
    if is_delegated(doc, token, above):
        return Mood.DELEGATED
    if deprel in ("amod", "acl", "compound") and xpos in ("VBN", "VBD", "VBG"):
        return Mood.MODIFIER
    if introducer in TEMPORALS and (not subjects or doc.word[subjects[0]] in READER):
        return Mood.TEMPORAL
    if introducer in CONDITIONALS or introducer in TEMPORALS:
        return Mood.CONDITION
    if subjects and not (xpos == "VB" and opens_clause(doc, token) and not doc.dependents(token, "aux")):
        return mood_with_subject(doc, token, subjects[0])
    if introducer == "to":
        return Mood.PURPOSE
    if shares_clause and inherits_mood(doc, token, above):
        return above
    if xpos == "VBG":
        return Mood.MEANS
    if xpos in ("VB", "VBP") and (deprel in LOOSE_LINKS or opens_clause(doc, token)):
        return Mood.IMPERATIVE
    return Mood.MODIFIER if xpos in ("VBN", "VBD") else Mood.NONE


def is_label(doc: Document, token: int) -> bool:
    """Whether a word is in the label of a line such as "Time estimate: 20 minutes". "Run: ls" has none."""
    sentence = doc.sentence_of(token)
    opening = doc.word[sentence.start : min(sentence.start + 4, sentence.stop)]
    if ":" not in opening or token > (colon := sentence.start + opening.index(":")):
        return False
    first = doc.word[sentence.start]
    plain = all(doc.upos[at] in OPEN_CLASSES for at in range(sentence.start, colon))
    is_order = can_command(first) and (first not in THINGS or colon == sentence.start + 1) and first != "time"
    return plain and (first in ASIDES or not is_order) and doc.xpos[sentence.start] not in ("VBG", "VBN")


def continues_passive(doc: Document, token: int) -> bool:
    """Whether a participle is one more of "was ground, pressed and sintered", however it was attached."""
    listed = "and" in doc.word[token : doc.sentence_of(token).stop] and doc.neighbour(token, -1) == ","
    passive = doc.xpos[doc.head[token]] in ("VBN", "VBD") and doc.xpos[token] in ("VBN", "VBD")
    return (
        doc.head[token] in range(token)
        and passive
        and listed
        and doc.deprel[token] in ("advcl", "dep")
        and doc.neighbour(token, 1) != "by"
    )


def is_due(doc: Document, token: int) -> bool:
    """Whether the verb is that of "is to close", "is to be closed", "has to be" or "is required to"."""
    at = token
    while doc.neighbour(at, -1) == "be" or doc.neighbour(at, -1).endswith("ly"):
        at -= 1
    if doc.neighbour(at, -1) != "to":
        return False
    before, passive = doc.neighbour(at, -2), "be" in doc.word[at:token]
    someone = not WORKERS.isdisjoint(doc.lemma[doc.sentence_of(token).start : at])
    return before in ("is", "are", "has", "have", "needs", "need", "required") and (passive or someone)


def is_narrated(doc: Document, token: int) -> bool:
    """Whether a reported verb tells a step: in the past, in a sequence, numbered, or done by a worker."""
    first = token
    while (doc.deprel[first] == "conj" or continues_passive(doc, first)) and not doc.dependents(
        first, "aux", "aux:pass", *SUBJECTS
    ):
        first = doc.head[first]
    helpers = {doc.word[at] for at in doc.dependents(first, "aux", "aux:pass")}
    if helpers & {"was", "were"} or doc.xpos[first] == "VBD":
        return True
    opening = doc.word[doc.sentence_of(token).start : token]
    worker = any(doc.lemma[at] in WORKERS for at in doc.dependents(first, "nsubj"))
    return worker or not SEQUENCE.isdisjoint(opening) or doc.marker[token][:1].isdigit()


def is_let(doc: Document, token: int, moods: list[Mood]) -> bool:
    """Whether a word that was taken for an adjective or a noun is the verb in "Let the drum dry"."""
    head = doc.head[token]
    if not 0 <= head < token or doc.lemma[head] != "let" or moods[head] not in COMMANDS:
        return False
    has_verb = any(doc.upos[child] == "VERB" for child in doc.dependents(head, "xcomp", "ccomp"))
    follows = token - 1 == head or doc.upos[token - 1] in ("NOUN", "PROPN", "PRON")
    return follows and not has_verb and doc.deprel[token] != "conj" and can_command(doc.word[token])


def is_negated(doc: Document, token: int) -> bool:
    for child in doc.children[token]:
        word = doc.word[child]
        if child < token and word in NEGATIONS and doc.neighbour(child, 1) not in (",", "only"):
            return True
        if word == "without" and doc.deprel[child] in ("mark", "case"):
            return True
    before = [doc.neighbour(token, -1), doc.neighbour(token, -2)]
    return before[0] in NEGATIONS or (before[1] in NEGATIONS and before[0] in ("to", "over", "ever"))


def follows_prohibition(doc: Document, token: int) -> bool:
    """In "Do not vortex" neither word is an action, even if the parser makes "do" the verb."""
    if doc.word[token] == "do":
        return doc.neighbour(token, 1) in NEGATIONS
    return doc.neighbour(token, -1) in NEGATIONS and doc.neighbour(token, -2) == "do"


def is_avoided(doc: Document, token: int) -> bool:
    """The deed in "Avoid touching it", and the aim in "to avoid"."""
    if doc.lemma[token] in FORBIDDING:
        return doc.xpos[token] not in ("VB", "VBP") or doc.introducer(token) == "to"
    return doc.xpos[token] == "VBG" and not FORBIDDING.isdisjoint(doc.neighbour(token, -d) for d in (1, 2))


def is_in_scope(doc: Document, token: int) -> bool:
    """Whether the head's negation reaches this verb: "Don't bend or twist it", but not "..., but lift it"."""
    if doc.deprel[token] != "conj":
        return doc.deprel[token] == "xcomp" or (
            doc.deprel[token] in ("ccomp", "obj", "advcl")
            and not opens_clause(doc, token)
            and doc.introducer(token) not in TEMPORALS | CONDITIONALS
        )
    conjuncts = doc.dependents(doc.head[token], "conj")
    joins = [doc.word[cc] for other in conjuncts if other >= token for cc in doc.dependents(other, "cc")]
    adjacent = doc.neighbour(token, -1) == "and" and token - doc.head[token] == 2
    return adjacent or joins[:1] in (["or"], ["nor"])


def is_checked(doc: Document, token: int, subjects: list[int]) -> bool:
    """Whether the verb says what a check should find. "Make sure you rinse it" still asks for rinsing."""
    head = doc.head[token]
    if head < 0 or head > token or doc.deprel[token] not in ("ccomp", "advcl") or not subjects:
        return False
    checks = doc.lemma[head] in CHECKING or doc.neighbour(head, 1) in ("sure", "certain")
    return checks and doc.word[subjects[0]] not in READER


def is_delegated(doc: Document, token: int, above: Mood) -> bool:
    """Whether the verb is the real action of a command such as "let", "use", "continue" or "be sure"."""
    head = doc.head[token]
    if head < 0 or head > token or doc.xpos[token] not in ("VB", "VBP", "VBG"):
        return False
    if doc.deprel[token] not in ("xcomp", "ccomp", "advcl", "acl", "acl:relcl"):
        return False
    introducer = doc.introducer(token)
    if doc.deprel[head] == "obj" and introducer == "to":  # parsers often hang "to tighten" on the spanner
        verb = doc.head[head]
        return doc.lemma[verb] in ("use", "take") and doc.xpos[verb] == "VB" and opens_clause(doc, verb)
    if doc.lemma[head] in ("sure", "careful") or doc.neighbour(head, 1) == "sure":
        return introducer in ("", "to", "that")
    if doc.lemma[head] in ("need", "have", "want") and above is Mood.OBLIGED:
        return introducer == "to"
    if above not in COMMANDS or doc.lemma[head] not in DELEGATING:
        return False
    if doc.xpos[token] == "VBG":
        return doc.deprel[token] == "xcomp" or introducer == "by"
    return introducer == "to" or (doc.lemma[head] == "let" and not introducer)


def mood_with_subject(doc: Document, token: int, subject: int) -> Mood:
    auxiliaries = {doc.lemma[child] for child in doc.dependents(token, "aux", "aux:pass")}
    passive = doc.xpos[token] == "VBN" and "be" in auxiliaries
    if doc.deprel[token].startswith("acl"):
        return Mood.MODIFIER if passive else Mood.STATEMENT
    if not passive and doc.lemma[subject] in WORKERS and doc.lemma[token] in STATIVE | {"need"}:
        return Mood.STATEMENT
    if not passive and auxiliaries & {"shall", "must"} and doc.dependents(token, "obj"):
        return Mood.STATEMENT if doc.lemma[token] in STATIVE else Mood.OBLIGED
    if not passive and doc.word[subject] not in READER and doc.lemma[subject] not in WORKERS:
        # A bare verb does not agree with a singular subject, so the parse is in doubt.
        bare = doc.word[token] == doc.lemma[token] and doc.xpos[token] in ("VB", "VBP") and not auxiliaries
        doubtful = bare and (doc.xpos[subject] not in ("NNS", "PRP") or doc.xpos[token] == "VB")
        return Mood.NONE if doubtful else Mood.STATEMENT
    if auxiliaries & MODALS_OF_CHOICE:
        return Mood.POSSIBLE
    if auxiliaries & {"should", "must", "shall"} or doc.lemma[token] in MODALS_OF_DUTY:
        return Mood.OBLIGED
    return Mood.REPORTED


def inherits_mood(doc: Document, token: int, above: Mood) -> bool:
    """Conjoined verbs of one form share a mood, but a command may follow a condition or a statement."""
    head = doc.head[token]
    if (
        above is Mood.IMPERATIVE
        and doc.word[token] == doc.lemma[token]
        and not doc.word[token].endswith("ed")
    ):
        return opens_clause(doc, token)  # "and put", "and cast on", which may be tagged as past forms
    if doc.xpos[token] in ("VB", "VBP"):
        if above in (Mood.PURPOSE, Mood.CONDITION, Mood.TEMPORAL):
            return token - head == 2 and doc.xpos[head] == doc.xpos[token]
        return above in (Mood.OBLIGED, Mood.POSSIBLE) or (
            above is Mood.STATEMENT and doc.xpos[head] in ("VB", "VBP") and doc.neighbour(token, -1) != "so"
        )
    return doc.xpos[token] == doc.xpos[head] or {doc.xpos[token], doc.xpos[head]} == {"VBN", "VBD"}
