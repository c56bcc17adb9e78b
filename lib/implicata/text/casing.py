"""Give text in capitals, and headlines in title case, the case of an ordinary sentence."""

import re
from functools import cached_property

WORD = re.compile(r"(?<![\w°])[^\W\d_]+(?:'[^\W\d_]+)?(?!\w)")
NAME_IN_SENTENCE = re.compile(r"(?<=[a-z,] )[A-Z][A-Za-z]+(?: [A-Z][A-Za-z]+)*")
UNIT_AFTER_NUMBER = re.compile(r"(?<=\d)(?:K?G|[MC]?L|[MCK]M|OZ|LBS?|ST|ND|RD|TH|[AP]M)\b")
SHORTEST_HEADLINE = 5  # words; a shorter run of capitals is as likely a name


def is_headline(sentence: str) -> bool:
    if sentence.endswith("."):
        return False
    words = WORD.findall(sentence)
    lower = [word for word in words if not word[0].isupper()]
    return len(words) >= max(SHORTEST_HEADLINE, 2 * len(lower)) and all(len(word) <= 4 for word in lower)


class Recaser:
    """Lowers words, but for those that the same document capitalises within its ordinary sentences."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def names(self) -> dict[str, str]:
        lines = (line.strip() for line in self.text.splitlines())
        prose = " ".join(line for line in lines if not line.isupper() and not is_headline(line))
        lower = set(WORD.findall(prose))
        found = (word for name in NAME_IN_SENTENCE.findall(prose) for word in name.split())
        return {word.lower(): word for word in found if word.lower() not in lower}

    def _lowered(self, passage: str) -> str:
        return WORD.sub(self._lowered_word, UNIT_AFTER_NUMBER.sub(lambda unit: unit[0].lower(), passage))

    def sentence(self, sentence: str) -> str:
        """The sentence at the same length, so that offsets hold."""
        if sentence.isupper() and (" " in sentence or sentence.endswith(".") or self.text.isupper()):
            return capitalised(self._lowered(sentence), 0)
        if is_headline(sentence):
            lowered = WORD.sub(lambda w: w[0] if w[0].isupper() else self._lowered_word(w), sentence)
            return capitalised(lowered, 0)
        return sentence

    def _lowered_word(self, match: re.Match[str]) -> str:
        word = match[0]
        if word in ("C", "F", "I"):
            return word
        stem, apostrophe, ending = word.lower().partition("'")
        lowered = self.names.get(stem, stem) + apostrophe + ending
        return lowered if len(lowered) == len(word) else word


def capitalised(text: str, at: int) -> str:
    capital = text[at].upper()
    return text[:at] + capital + text[at + 1 :] if len(capital) == 1 else text
