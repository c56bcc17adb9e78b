"""Tell whether a text is clearly not English. In doubt it is English."""

import re
from functools import cache
from typing import Any

WINDOW, MOST_WINDOWS = 600, 12  # characters; a manual in six languages is kept for its English part
FEWEST_LETTERS = 80
ENGLISH_SHARE = 0.06
# Common in English and rare in other languages, unlike "a", "in", "to", "is", "on", "was" and "for".
ENGLISH = frozenset(
    """the and of with that this from were been has have had it its into until then when which while after
    before you your they their them she his who said not are be by or out up off each if should would
    about""".split()
)
SHORT_WORD, SHORT_SHARE, ACCENT_SHARE = 3, 0.15, 0.01
WORD = re.compile(r"[^\W\d_]+")
# Short English words and units, which say nothing for another language.
NEUTRAL = frozenset(
    """a an as at do for in is no on so to was all add cut mix put set use let dry fry top oil egg pan pot
    lid ice hot cup tsp oz lb g kg mg ug ng l ml ul µl μl m mm nm cm c f x s h hr min sec rpm ph""".split()
)


def foreign_language(text: str) -> str:
    """The language's two-letter code, or "" for a text that is English, short or unclear."""
    starts = range(0, len(text), max(WINDOW, len(text) // MOST_WINDOWS))
    windows = []
    for start in starts:
        windows.append(text[start : start + WINDOW].lower())  # the detector ignores words in capitals
        words = windows[-1].split()
        english = sum(map(ENGLISH.__contains__, words))
        if english > 1 and english >= ENGLISH_SHARE * len(words):
            return ""
    words = WORD.findall(" ".join(windows))
    if sum(map(len, words)) < FEWEST_LETTERS or not _looks_foreign(words):
        return ""
    detector = _detectors().create()
    detector.append(" ".join(words))
    from langdetect import LangDetectException

    try:
        guesses = detector.get_probabilities()
    except LangDetectException:  # a script that it does not know
        return "unknown"
    return "" if not guesses or any(guess.lang == "en" for guess in guesses) else guesses[0].lang[:2]


def _looks_foreign(words: list[str]) -> bool:
    """Terse English ("Drain pasta. Grate parmesan.") fools detectors, but has no accents or odd particles."""
    letters = "".join(word for word in words if word not in NEUTRAL)
    accents = sum(not letter.isascii() for letter in letters)
    particles = sum(1 < len(word) <= SHORT_WORD and word not in NEUTRAL | ENGLISH for word in words)
    return accents > ACCENT_SHARE * len(letters) + 1 or particles > SHORT_SHARE * len(words)


@cache
def _detectors() -> Any:
    from langdetect import PROFILES_DIRECTORY, DetectorFactory

    factory = DetectorFactory()
    factory.load_profile(PROFILES_DIRECTORY)
    factory.set_seed(0)
    return factory
