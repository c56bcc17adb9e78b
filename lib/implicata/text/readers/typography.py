"""Characters whose meaning lies in how they are set: raised, lowered, or in a font of symbols."""

import re

# Noncharacters, which no text holds. Readers put them around raised and lowered characters.
UP, DOWN, LEVEL = "\ufdd0", "\ufdd1", "\ufdd2"
SHIFTED = re.compile(rf"([{UP}{DOWN}])([^{UP}{DOWN}{LEVEL}]*){LEVEL}")
PIECES = re.compile(rf"([{UP}{DOWN}])[^{UP}{DOWN}{LEVEL}]*{LEVEL}(?:\1[^{UP}{DOWN}{LEVEL}]*{LEVEL})+")
FRACTION = re.compile(rf"(\d?){UP}(\d+){LEVEL}([/⁄]){DOWN}(\d+){LEVEL}")
NUMERAL = re.compile(r"[\d\s,.()+−–-]*\d[\d\s,.()+−–-]*")
RAISED_SIGNS = str.maketrans("0123456789+-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")
RAISED_LETTERS = str.maketrans("abcdefghijklmnox", "ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿ°ˣ")
LOWERED_SIGNS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
MONOSPACED = re.compile(
    r"courier|consolas|menlo|monaco|mono(?!type)|lucida ?console|cmtt|\bcode\b", re.IGNORECASE
)
SYMBOL = re.compile(r"""(?:\w+\+)?["' ]*(?:open)?symbol(?:\s?mt)?["' ]*(?:,.*)?""", re.IGNORECASE)


def settled(text: str) -> str:
    """Keep a raised 2 apart from the number before it: "$450²". What is clear stays: "4th", "H2O"."""
    if LEVEL not in text:
        return text
    text = PIECES.sub(lambda run: run[1] + run[0].replace(run[1], "").replace(LEVEL, "") + LEVEL, text)
    text = FRACTION.sub(lambda m: f"{m[1]} "[: 2 * len(m[1])] + m[2] + m[3] + m[4], text)
    return re.sub(f"[{UP}{DOWN}{LEVEL}]", "", SHIFTED.sub(_shifted, text))


def _shifted(match: re.Match[str]) -> str:
    before, signs = match.string[match.start() - 1 : match.start()], match[2]
    after = match.string[match.end() : match.end() + 1]
    if match[1] == DOWN:
        return signs.translate(LOWERED_SIGNS) if before.isdigit() else signs
    if signs in ("o", "0") and after in ("C", "F"):
        return "°"
    if NUMERAL.fullmatch(signs):
        return signs.translate(RAISED_SIGNS)
    return signs.translate(RAISED_LETTERS) if len(signs) == 1 and before.isdigit() else signs


def in_font(text: str, font: str) -> str:
    """What a font of symbols shows for these characters: in Symbol, "m" is the "μ" of "μl"."""
    from mammoth.docx.dingbats import dingbats

    font = "Symbol" if SYMBOL.fullmatch(font) else font
    codes = (code - 0xF000 * (code >> 8 == 0xF0) for code in map(ord, text))
    shown = (chr(dingbats.get((font, code), code)) for code in codes)
    return "".join(old if old in "µ-" else new for old, new in zip(text, shown, strict=True))
