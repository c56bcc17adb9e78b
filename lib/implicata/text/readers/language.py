"""Tell whether a text is clearly not English. In doubt it is English."""

import re
from functools import cache
from typing import Any

WINDOW, MOST_WINDOWS = 600, 12  # characters; a manual in six languages is kept for its English part
FEWEST_BYTES = 80  # of letters in UTF-8, so that a Chinese character weighs three
ENGLISH_SHARE = 0.06
# Common in English and rare in other languages, unlike "a", "in", "to", "is", "on", "was" and "for".
ENGLISH = frozenset(
    """the and of with that this from were been has have had it its into until then when which while after
    before you your they their them she his who said not are be by or out up off each if should would
    about""".split()
)
SHORT_WORD, SHORT_SHARE, ACCENT_SHARE = 3, 0.12, 0.01
WORD = re.compile(r"[^\W\d_]+")
# Short English words and units, which say nothing for another language.
NEUTRAL = frozenset(
    """a an as at do for in is no on so to was all add cut mix put set use let dry fry top oil egg pan pot
    lid ice hot cup tsp oz lb g kg mg ug ng l ml ul m mm nm cm c f x s h hr min sec
    rpm ph um dna rna pcr pbs gel run uv""".split()
)


def is_foreign(text: str) -> bool:
    """False for a text that is English, partly English, short or unclear."""
    starts = range(0, len(text), max(WINDOW, len(text) // MOST_WINDOWS))
    windows = []
    for start in starts:
        windows.append(text[start : start + WINDOW])
        words = windows[-1].lower().split()
        english = sum(map(ENGLISH.__contains__, words))
        if english > 1 and english >= ENGLISH_SHARE * len(words):
            return False
    sample = " ".join(windows)
    words = WORD.findall(sample.lower())  # the detector ignores words in capitals
    if len("".join(words).encode()) < FEWEST_BYTES or not _looks_foreign(sample):
        return False
    from langdetect import LangDetectException

    detector = _detectors().create()
    detector.append(" ".join(words))
    try:
        guesses = detector.get_probabilities()
    except LangDetectException:  # a script that it does not know
        return True
    return all(guess.lang != "en" for guess in guesses)


def _looks_foreign(text: str) -> bool:
    """Terse English ("Drain pasta. Grate parmesan.") fools detectors, but has no accents or odd particles.

    Names, codes and acronyms have both in any language, so only plain words count.
    """
    tokens = (text.lower() if text.isupper() else text).replace("µ", "u").replace("μ", "u").split()
    words = [word for token in tokens if (word := token.strip(".,;:!?()")) == word.lower()]
    english = sum(word in ENGLISH for word in words)
    odd = [word for word in words if word not in ENGLISH and word not in NEUTRAL]
    accents = sum(not letter.isascii() for letter in "".join(WORD.findall(" ".join(odd))))
    particles = sum(1 < len(word) <= SHORT_WORD and word.isalpha() for word in odd)
    return accents > ACCENT_SHARE * len(text) + 1 or particles > SHORT_SHARE * len(tokens) + 2 * english


@cache
def _detectors() -> Any:
    from langdetect import PROFILES_DIRECTORY, DetectorFactory

    factory = DetectorFactory()
    factory.load_profile(PROFILES_DIRECTORY)
    factory.set_seed(0)
    return factory
