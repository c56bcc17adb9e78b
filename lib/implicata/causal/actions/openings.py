"""Commands that the parser took for something else, found by their place at the opening of a clause."""

from implicata.causal.actions.document import Document, words
from implicata.text.verbs import THINGS, can_command

SUBJECTS = ("nsubj", "nsubj:pass", "csubj", "expl")
OPENERS = words(", ; : and or but then first next finally now please") | {""}
JOINERS = words("and or but then since so because")
OBJECT_OPENERS = words("the a an your it them him yourself anyone someone anything something everything")
ADVERBS = words("well together around along up down until again")
PREPOSITIONS = words("with in into on onto at over")
ADJECTIVES = words("clean clear close cool dry empty open smooth thin warm wet complete separate lower back")
WARY = words("careful cautious aware warned mindful wary")
NO_COMMANDS = words("half such twice once next last first note")


def opens_clause(doc: Document, token: int) -> bool:
    before = doc.neighbour(token, -1)
    is_adverb = before.endswith("ly") or before in ("always", "just", "also")
    return before in OPENERS or (is_adverb and doc.neighbour(token, -2) in OPENERS)


def is_mistagged_command(doc: Document, token: int) -> bool:
    """Whether a bare word at the opening of a clause is a verb whatever its tag: "Season the fish"."""
    word, before, after = doc.word[token], doc.neighbour(token, -1), doc.neighbour(token, 1)
    if before not in OPENERS or word.endswith("ing") or word in NO_COMMANDS or word != doc.lemma[token]:
        return False
    if after in OBJECT_OPENERS:
        return before in ("", "then") or can_command(word)
    if after in ("of", "-", ":", "/") or not word.isalpha():
        return False
    phrase = token
    while doc.deprel[phrase] in ("compound", "amod") and doc.head[phrase] >= 0:
        phrase = doc.head[phrase]
    if doc.deprel[phrase] in SUBJECTS:
        return before == "" and is_false_subject(doc, phrase)
    adverb_follows = after in ADVERBS or (after.endswith("ly") and doc.upos[token + 1] == "ADV")
    opening = doc.word[doc.sentence_of(token).start : token] if before == "," else [before]
    if before == "" or (len(opening) == 2 and (opening[0] in OPENERS or opening[0].endswith("ly"))):
        return (adverb_follows and can_command(word)) or opens_verbless(doc, token, adverb_follows)
    head = doc.head[token]
    joins_verb = doc.deprel[token] == "conj" and doc.xpos[token] == "NN" and doc.xpos[head] == "VB"
    if joins_verb and (doc.dependents(token, "obj") or (after in PREPOSITIONS and before == ",")):
        return True  # "Stow the tent, and wedge clothes around it"
    if not can_command(word):
        return False
    first = doc.sentence_of(token).start
    joined = before in ("and", "or") and token == first + 2 and doc.xpos[first] == "VB"  # "Peel and dice"
    plain_verb = word not in THINGS and (adverb_follows or (joined and word not in ADJECTIVES))
    return before == "then" or plain_verb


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


def opens_verbless(doc: Document, token: int, adverb_follows: bool) -> bool:
    """A sentence of instructions that seems to have no main verb has one, in first place: "Hum along"."""
    sentence, word, after = doc.sentence_of(token), doc.word[token], doc.neighbour(token, 1)
    root = next((other for other in sentence if doc.head[other] < 0), token)
    if doc.upos[root] in ("VERB", "AUX") or doc.dependents(root, "cop", *SUBJECTS):
        return False
    if can_command(word) and (
        after in PREPOSITIONS or (word not in THINGS | ADJECTIVES and len(sentence) > 5)
    ):
        return True
    # A short line by itself may be an item of a list, such as "Bucket."
    in_prose = doc.word[sentence[-1]] in (".", "!") and len(doc.blocks[doc.block[token]]) > len(sentence) + 3
    if len(sentence) == 2:
        return in_prose and can_command(word)
    could_be_verb = doc.xpos[token] in ("NN", "NNP") and after.isalpha() and doc.form[token + 1].islower()
    return could_be_verb and (adverb_follows or (in_prose and len(sentence) > 4))
