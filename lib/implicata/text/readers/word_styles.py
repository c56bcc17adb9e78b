"""What a Word document's styles and list definitions say of its paragraphs and runs."""

import re
from collections import defaultdict

from lxml.etree import _Element as Element

NAMESPACE = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
W = f"{{{NAMESPACE}}}"
LETTERS = "abcdefgh"  # the letters that layout takes for list markers
Settings = dict[str, str]


def value(element: Element | None, path: str) -> str:
    found = None if element is None else element.find(path, {"": NAMESPACE})
    return "" if found is None else found.get(f"{W}val", "true")


def is_on(setting: str | None) -> bool:
    return setting not in (None, "", "0", "false", "off")


class Styles:
    def __init__(self, styles: Element) -> None:
        self.styles = {style.get(f"{W}styleId"): style for style in styles.iterchildren(f"{W}style")}
        self.resolved: dict[str, Settings] = {}

    def of(self, properties: Element | None) -> Settings:
        """The settings of a paragraph or run: its style's, and its own over those."""
        own = _settings(properties)
        return self.named(own.get("pStyle") or own.get("rStyle", "")) | own

    def named(self, name: str) -> Settings:
        if name not in self.resolved:
            self.resolved[name] = {}  # styles may be based on each other in a ring
            if (style := self.styles.get(name)) is not None:
                own = _settings(style.find(f"{W}pPr")) | _settings(style.find(f"{W}rPr"))
                own["name"] = value(style, "name")
                self.resolved[name] = self.named(value(style, "basedOn")) | own
        return self.resolved[name]


def _settings(properties: Element | None) -> Settings:
    found = {}
    for setting in () if properties is None else [*properties, *properties.iterfind(f"{W}numPr/*")]:
        name = setting.tag.removeprefix(W)
        found[name] = setting.get(f"{W}ascii", "") if name == "rFonts" else setting.get(f"{W}val", "true")
    return {name: setting for name, setting in found.items() if setting}


class Lists:
    """Counts list items as Word does: lists of one definition carry on, unless one is told to restart."""

    def __init__(self, numbering: Element, styles: Styles) -> None:
        self.lists = {each.get(f"{W}numId"): each for each in numbering.iter(f"{W}num")}
        self.definitions = {each.get(f"{W}abstractNumId"): each for each in numbering.iter(f"{W}abstractNum")}
        self.styles = styles
        self.counts: dict[Element | None, dict[int, int]] = defaultdict(dict)
        self.begun: set[tuple[str, int]] = set()

    def marker(self, paragraph: Settings) -> tuple[str, int]:
        """The paragraph's marker, if it has one, and its depth from 1."""
        list_id = paragraph.get("numId", "")
        if list_id not in self.lists:
            return "", 0
        definition = self._definition(list_id)
        if link := value(definition, "numStyleLink"):  # the levels are those of a list style
            definition = self._definition(self.styles.named(link).get("numId", ""))
        levels = [] if definition is None else definition.findall(f"{W}lvl")
        linked = {value(level, "pStyle"): level.get(f"{W}ilvl") for level in levels}
        depth = int(paragraph.get("ilvl") or linked.get(paragraph.get("pStyle", "none")) or 0)
        levels += self.lists[list_id].findall(f"{W}lvlOverride/{W}lvl")
        level = {each.get(f"{W}ilvl"): each for each in levels}.get(str(depth))
        counts = self.counts[definition] = {d: n for d, n in self.counts[definition].items() if d <= depth}
        restart = value(self.lists[list_id], f"lvlOverride[@{W}ilvl='{depth}']/startOverride")
        if restart and (list_id, depth) not in self.begun:
            counts[depth] = int(restart)
        else:
            counts[depth] = counts[depth] + 1 if depth in counts else int(value(level, "start") or 1)
        self.begun.add((list_id, depth))
        style, shown = value(level, ".//numFmt"), re.findall(r"%(\d)", value(level, "lvlText"))
        if style.startswith("decimal") and shown:
            return ".".join(str(counts.get(int(place) - 1, 1)) for place in shown) + ". ", depth + 1
        if style.endswith("Letter") and 0 < counts[depth] <= len(LETTERS):
            return f"{LETTERS[counts[depth] - 1]}) ", depth + 1
        return "" if style == "none" else "- ", depth + 1

    def _definition(self, list_id: str) -> Element | None:
        return self.definitions.get(value(self.lists.get(list_id), "abstractNumId"))
