"""Put the values of each cell in order, and tell rivals from values that are true as well."""

from collections import defaultdict
from dataclasses import dataclass, field

from implicata.schema.attributes import Attribute

REVISED = ("count", "money", "measure", "percent")  # the types whose figures later reports correct
SUPERSEDED = 0.2  # what is left of a figure's support once later reports give another
STRONG = 0.45  # the weight of a mention that can revise a figure, or name a further true value
NEARLY, RISE = 0.75, 1.5  # the least support and the largest size of a risen count, relative to the best
ALSO = 0.25  # the least support of a further true value, as a share of the best one's


@dataclass(slots=True)
class Candidate:
    """One value of one cell, with what its evidence says."""

    value_id: int
    support: float
    number: float
    row: int  # of its weightiest mention in the evidence
    weight: float
    worded: bool = False  # False if it only comes first
    exact: bool = False  # False if it is only ever a lower bound
    revised: bool = False  # True if a report gives it as the new figure
    latest: int = 0
    stories: set[str] = field(default_factory=set)
    bearers: set[int] = field(default_factory=set)
    status: str = "rival"


def _discount_outdated(figures: list[Candidate]) -> None:
    """A figure is outdated by a later report's, by a revision or, if it is a lower bound, by a larger one."""
    strong = [figure for figure in figures if figure.weight >= STRONG]
    latest = max((figure.latest for figure in strong), default=0)
    largest = max((figure.number for figure in strong if figure.exact), default=0)
    replaced = {old for figure in strong for old in figure.bearers}
    revisions = (f for f in strong if f.revised and f.value_id not in replaced and f.latest in (0, latest))
    revision = max(revisions, key=lambda figure: figure.number, default=None)
    if revision:
        revision.support = max(figure.support for figure in figures)
    for figure in figures:
        exceeded = not figure.exact and largest > 0 and not figure.number >= largest  # words have no number
        if figure is not revision and (revision or exceeded or 0 < figure.latest < latest):
            figure.support *= SUPERSEDED


def rank(candidates: list[Candidate], attribute: Attribute) -> None:
    """Sort one cell's values, which come in the order of their first mention, and give each its status."""
    if attribute.type in REVISED and not attribute.several:
        _discount_outdated(candidates)
    candidates.sort(key=lambda candidate: -candidate.support)
    if attribute.type == "count":
        # Tolls rise, so of two figures with nearly equal support the slightly larger is the later.
        top = candidates[0]
        near = (c for c in candidates if c.support >= NEARLY * top.support and c.number <= RISE * top.number)
        risen = max(near, key=lambda candidate: candidate.number, default=top)
        candidates.sort(key=lambda candidate: candidate is not risen)
    best = candidates[0]
    best.status, borne = "best", set(best.bearers)
    for candidate in candidates[1:] if attribute.several else ():
        together = attribute.type in ("person", "age") or candidate.stories & best.stories
        contradicts = candidate.bearers and candidate.bearers <= borne
        if (
            together
            and not contradicts
            and candidate.weight >= STRONG
            and candidate.support >= ALSO * best.support
        ):
            candidate.status = "also"
            borne |= candidate.bearers


def align(cells: list[list[Candidate]], attributes: list[Attribute]) -> None:
    """Make the best values of one incident's group of attributes describe the same person or thing."""
    stated = defaultdict(list)
    for at, cell in enumerate(cells):
        for candidate in cell:
            for bearer in candidate.bearers:
                stated[bearer].append((at, candidate))
    lead = next((at for at, cell in enumerate(cells) if any(c.value_id in stated for c in cell)), None)
    if lead is None:
        lead = next((at for at, a in enumerate(attributes) if a.type == "person" and cells[at]), None)
    if lead is None:
        return
    is_person = attributes[lead].type == "person"
    if is_person:
        true = [c for c in cells[lead] if c.status != "rival"]
        _put_first(cells[lead], next((c for c in true if c.value_id in stated), true[0]))
    bearer = cells[lead][0].value_id
    for at, cell in enumerate(cells):
        own = next((candidate for place, candidate in stated.get(bearer, ()) if place == at), None)
        if at != lead and own:
            _put_first(cell, own)
        elif at != lead and is_person:
            # With several people about, a value that stands beside no name may be any of theirs.
            crowd = max(sum(c.status != "rival" for c in values) for values in (cell, cells[lead])) > 1
            cell[:] = [candidate for candidate in cell if not candidate.bearers and not crowd]
            if cell:
                cell[0].status = "best"


def _put_first(cell: list[Candidate], chosen: Candidate) -> None:
    if chosen is not cell[0]:
        cell[0].status, chosen.status = chosen.status, "best"
        cell.sort(key=lambda candidate: candidate is not chosen)
