"""Where a clause opens, and whether it has a subject of its own."""

from implicata.causal.actions.document import Document, words

SUBJECTS = ("nsubj", "nsubj:pass", "csubj", "expl")
OPENERS = words(", ; : and or but then first next finally now please") | {""}
JOINERS = words("and or but then since so because")
WARY = words("careful cautious aware warned mindful wary")


def opens_clause(doc: Document, token: int) -> bool:
    before = doc.neighbour(token, -1)
    is_adverb = before.endswith("ly") or before in ("always", "just", "also")
    return before in OPENERS or (is_adverb and doc.neighbour(token, -2) in OPENERS)


def is_auxiliary_command(doc: Document, token: int) -> bool:
    """Commands such as "Be patient" and "Get dressed". "Be careful" only opens a warning."""
    head = doc.head[token]
    has_subject = head >= 0 and doc.dependents(head, *SUBJECTS)
    opens = doc.neighbour(token, -1) in ("", ",", "then", "always")
    return opens and not has_subject and doc.neighbour(token, 1) not in WARY


def is_false_subject(doc: Document, subject: int) -> bool:
    """Whether a "subject" is really a clause of its own: "Greet shoppers, then give them space"."""
    verb = doc.head[subject]
    if doc.xpos[verb] not in ("VB", "VBP") or doc.xpos[doc.sentence_of(subject).start] in ("NNS", "NNPS"):
        return False
    if (
        verb == subject + 2 and doc.word[subject + 1] == "," and doc.neighbour(subject, -1) == ""
    ):  # "Crouch, jump and land"
        return True
    between = range(subject + 1, verb - 1)
    parted = any(doc.word[at] == "," and doc.word[at + 1] in JOINERS for at in between)
    return parted and (opens_clause(doc, verb) or len(doc.dependents(verb, *SUBJECTS)) > 1)
