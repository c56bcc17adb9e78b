"""An equation of Word or of a web page (MathML) on one line, as one would type it."""

from lxml.etree import _Element as Element

from implicata.text.readers.typography import DOWN, LEVEL, UP

UNSEEN = frozenset({"annotation", "annotation-xml", "del"})
FORMS = {
    ("f", "mfrac"): "{0}/{1}",
    ("sSup", "msup"): f"{{0}}{UP}{{1}}{LEVEL}",
    ("sSub", "msub"): f"{{0}}{DOWN}{{1}}{LEVEL}",
    ("sSubSup", "msubsup"): f"{{0}}{DOWN}{{1}}{LEVEL}{UP}{{2}}{LEVEL}",
    ("rad",): f"{UP}{{0}}{LEVEL}√({{1}})",
    ("mroot",): f"{UP}{{1}}{LEVEL}√({{0}})",
}


def linear(element: Element) -> str:
    name = element.tag.rpartition("}")[2]
    if name in UNSEEN or name.endswith("Pr"):
        return ""
    parts = [linear(child) for child in element if not child.tag.endswith("Pr")]
    if name in ("f", "mfrac"):
        parts = [part if part.replace(".", "").isalnum() else f"({part})" for part in parts]
    for names, form in FORMS.items():
        if name in names:
            return form.format(*parts, "", "", "")
    if name == "d":
        return _sign(element, "begChr", "(") + ", ".join(parts) + _sign(element, "endChr", ")")
    if name == "nary":
        return _sign(element, "chr", "∫") + " ".join(parts)
    if name in ("func", "eqArr", "m", "mr", "mtable", "mtr"):
        return " ".join(parts)
    text = (element.text or "") if name in ("t", "mi", "mn", "mo", "mtext") else ""
    for part in parts:  # "1" and a half are not "11/2"
        text += " " * (text[-1:].isdigit() and part[:1].isdigit() and "/" in part) + part
    return f"√({text})" if name == "msqrt" else text


def _sign(element: Element, name: str, default: str) -> str:
    found = element.find(f"*/{{*}}{name}")
    return default if found is None else "".join(found.values())
