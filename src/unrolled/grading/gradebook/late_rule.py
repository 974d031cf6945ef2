"""The deadline and the penalty for missing it, which a marks folder remembers."""

import math
import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo

from unrolled.grading import GradingError
from unrolled.grading.gradebook import times

AMOUNT = r"(?P<amount>\d{1,4}(?:[.,]\d{1,2})?) ?(?:(?P<percent>%)|points?)?"
PENALTY = re.compile(rf"{AMOUNT}(?: ?(?:/|per |an? ) ?(?P<period>week|day|hour))?")
CAP = re.compile(AMOUNT)
OPTIONS = {
    "deadline": "--deadline needs a date with its year first, a time and a time zone, as "
    "in '2027-03-01 17:00 Europe/London', and not an hour in which the clocks change",
    "penalty": "--late-penalty is a percentage of the maximum or a number of points, "
    "taken once or for each week, day or hour, as in 25%, 10%/day or 0.5/hour",
    "cap": "--late-cap is a percentage of the maximum or a number of points, as in 50%",
    "grace": "--grace is a length of time, as in 15min or '2 hours'",
}


class LateRule(NamedTuple):
    """Each part as it was typed, or empty."""

    deadline: str = ""
    penalty: str = ""
    cap: str = ""
    grace: str = ""

    def changed(self, typed: Mapping[str, str]) -> "LateRule":
        """With the ``typed`` parts in place of these. The word none removes a part."""
        parts = {p: "" if times.plain(t) == "none" else t for p, t in typed.items()}
        rule = self._replace(**{part: text.strip() for part, text in parts.items()})
        is_sound = {
            "deadline": rule.due() is not None,
            "penalty": bool(_amount(PENALTY, rule.penalty)),
            "cap": bool(_amount(CAP, rule.cap)),
            "grace": times.read_length(rule.grace) is not None,
        }
        for part, text in parts.items():
            if text and not is_sound[part]:
                raise GradingError(f"{text!r} will not do. {OPTIONS[part]}.")
        return rule

    def is_set(self) -> bool:
        """Whether lateness is worked out at all."""
        return bool(self.deadline or self.penalty)

    def due(self) -> datetime | None:
        """The deadline, with its time zone."""
        time = times.read_time(self.deadline)
        start, _, zone = self.deadline.rpartition(" ")
        if not time and (time := times.read_time(start)) and not time.tzinfo:
            with suppress(KeyError, ValueError, OSError):
                time = time.replace(tzinfo=ZoneInfo(zone))
        if not time or not time.tzinfo:
            return None
        return time if len(set(times.instants(time, None))) == 1 else None

    def points_off(self, seconds: float, max_score: float) -> float:
        """The penalty for being so late. A day that has begun counts in full."""
        penalty = _amount(PENALTY, self.penalty)
        if not penalty or seconds <= (times.read_length(self.grace) or 0):
            return 0
        points = _points(penalty, max_score)
        if penalty["period"]:
            points *= math.ceil(seconds / times.SECONDS_IN[penalty["period"]])
        cap = _amount(CAP, self.cap)
        return round(min(points, _points(cap, max_score) if cap else max_score), 4)

    def in_words(self) -> str:
        """The rule as a sentence or two, for the lecturer and the students."""
        sentences = [f"The deadline was {self.deadline}."] if self.deadline else []
        if penalty := _amount(PENALTY, self.penalty):
            rule = f"Late work loses {_in_words(penalty)}"
            if penalty["period"]:
                rule += f" for each {penalty['period']} or part of one"
            if cap := _amount(CAP, self.cap):
                rule += f", up to {_in_words(cap)}"
            if grace := times.read_length(self.grace):
                rule += f", unless it is at most {times.in_words(grace)} late"
            sentences.append(f"{rule}.")
        return " ".join(sentences)


def _amount(pattern: re.Pattern[str], text: str) -> re.Match[str] | None:
    match = pattern.fullmatch(times.plain(text))
    return None if match and match["percent"] and _points(match, 1) > 1 else match


def _points(amount: re.Match[str], max_score: float) -> float:
    number = float(amount["amount"].replace(",", "."))
    return number * max_score / 100 if amount["percent"] else number


def _in_words(amount: re.Match[str]) -> str:
    if amount["percent"]:
        return f"{amount['amount']}% of the maximum"
    return f"{amount['amount']} point{'s' * (amount['amount'] != '1')}"
