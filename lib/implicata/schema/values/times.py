"""Times of day, on the 24-hour clock, and ranges of them."""

import re
from typing import NamedTuple

from implicata.schema.values.figures import DASH, JOIN, TENS, pattern, read_number
from implicata.schema.values.lexicon import WEEKDAYS
from implicata.schema.values.ranges import lead_at, link_at
from implicata.schema.values.syntax import Reading

NAMED_TIMES = {"noon": 12, "midday": 12, "midnight": 0}
HALF_DAY = 12 * 60  # minutes
NIGHT_ENDS = 6

_PERIOD = r"(?:morning|afternoon|evening|night)\b"
OFFSET = pattern(
    rf"(?:(?P<part>half|(?:a )?quarter)|(?P<count>\d\d?|{TENS})(?: minutes?|(?= past)))"
    rf"{JOIN}(?:past|after|(?P<back>to|before)) "
)
CLOCK = pattern(
    rf"(?:(?:12(?::00)?|twelve) )?(?P<named>{'|'.join(NAMED_TIMES)})\b|(?P<hour>2[0-3]|[01]?\d|{TENS})"
    r"(?:(?P<mark>[:.h]?)(?P<minute>[0-5]\d)(?:(?=[:.])(?P=mark)(?P<second>[0-5]\d(?:\.\d+)?))?"
    rf"|{JOIN}(?:oh{JOIN})?(?P<spoken>{TENS}))?(?!\d|[:.,]\d)(?P<oclock> o['’] ?clock)?"
    rf"(?: ?(?P<half>[ap])(?:\. ?m\b\.?|m\b)| (?:in the|at) (?P<period>{_PERIOD})"
    rf"|(?= (?:on )?(?:{'|'.join(WEEKDAYS)}|this|that|last|yesterday) (?P<later>{_PERIOD})))?"
    r"(?P<zone>Z\b| ?(?:(?P<hours>hours|hrs)|UTC|GMT|[ECMP][DS]T|local"
    r"|(?:\w+ )?(?:daylight|standard) time)\b)?"
)
# Most numbers are no time, and this tells so soonest.
MAY_BE_TIME = pattern(
    rf"between|noon|mid|half|(?:a )?quarter|\d\d?[:.h]?\d\d|(?:\d\d?|{TENS})"
    rf"(?: ?[ap]\.? ?m| ?{DASH}|{JOIN}(?:o['’hr]|in the|at night|min|past|noon|mid|to|th|till|until|{TENS}))"
)
AT = pattern(r"(?:\bat|(?<!\bin\s)\babout|ately|round|(?P<label>time:))\s+$")
COUNTS_NOTHING = pattern(r"[,.;)](?!\d)| (?:on|and|the|when|without|after)\b")


class _Clock(NamedTuple):
    end: int
    minutes: int  # since midnight
    second: str = ""
    has_half: bool = True  # whether it says which half of the day
    is_sure: bool = True  # or else only the other end of a range can show that it is a time
    military: str = ""  # its four digits

    def __str__(self) -> str:
        hour, minute = divmod(self.minutes % (2 * HALF_DAY), 60)
        return f"{hour:02}:{minute:02}" + (f":{self.second}" if self.second not in ("", "00") else "")


def time_at(text: str, at: int, *, ranges: bool = True) -> Reading | None:
    """The time or range of times that begins at `at`. Without `ranges`, only a range's first end."""
    if not MAY_BE_TIME.match(text, at):
        return None
    lead, start = lead_at(text, at)
    if not (low := _time_at(text, start)):
        return None
    link = link_at(text, low.end, lead)
    if link and (high := _time_at(text, link.end)) and _is_range(low, high, is_led=bool(lead)):
        if high.has_half and not low.has_half and low.minutes < HALF_DAY + 60:
            # The last such hour before the other end: "11-1 p.m." begins in the morning.
            low = low._replace(minutes=high.minutes - (high.minutes - low.minutes) % HALF_DAY)
        if ranges:
            return Reading(at, high.end, "time", f"{low}{link.word}{high}", "clock")
        low = low._replace(is_sure=True)
    return Reading(at, low.end, "time", str(low), "clock") if low.is_sure and lead != "between" else None


def _is_range(low: _Clock, high: _Clock, *, is_led: bool) -> bool:
    if low.military and high.military:
        return high.is_sure or (is_led and "0" in (low.military[0], high.military[0]))
    return (high.is_sure and (low.is_sure or high.has_half)) or (is_led and high.has_half)


def _time_at(text: str, at: int) -> _Clock | None:
    """A time on the clock, or so many minutes from one: "half past ten"."""
    offset = OFFSET.match(text, at)
    if offset and (clock := _clock_at(text, offset.end())) and (clock.is_sure or "past" in offset[0].lower()):
        minutes = _whole(offset["count"] or ("30" if offset["part"].lower() == "half" else "15"))
        return clock._replace(minutes=clock.minutes + (-minutes if offset["back"] else minutes), is_sure=True)
    return _clock_at(text, at)


def _clock_at(text: str, at: int) -> _Clock | None:
    if not (match := CLOCK.match(text, at)):
        return None
    if match["named"]:
        return _Clock(match.end(), 60 * NAMED_TIMES.get(match["named"].casefold(), 0))
    hour, minute = (_whole(n) for n in (match["hour"], match["minute"] or match["spoken"] or "0"))
    runs_on = text[match.end() : match.end() + 1].isalpha() and not match["half"]
    if hour > 23 or minute > 59 or runs_on:
        return None
    half = (match["half"] or match["period"] or match["later"] or "").casefold()
    if half and hour <= 12:
        hour %= 12
        hour += 0 if half in ("a", "morning") or (half == "night" and hour < NIGHT_ENDS) else 12
    military = text[at : at + 4] if match["mark"] == "" and len(match["hour"]) == 2 else ""
    is_sure = _is_sure(text, match, military)
    return _Clock(match.end(), 60 * hour + minute, match["second"] or "", bool(half), is_sure, military)


def _whole(written: str) -> int:
    return int(written if written.isdecimal() else read_number(written) or 0)


def _is_sure(text: str, match: re.Match[str], military: str) -> bool:
    if match["half"] or match["oclock"] or match["mark"] in (":", "h"):
        return True
    # "Logged 1200 hours" tells a duration.
    if match["zone"] and (military[:1] == "0" or ((military or match["mark"]) and not match["hours"])):
        return True
    if not (military or match["period"]) or not (
        at := AT.search(text[max(match.start() - 12, 0) : match.start()])
    ):
        return False
    return bool(at["label"] or match["period"] or match["zone"] or COUNTS_NOTHING.match(text, match.end()))
