"""Times and lengths of time, as a lecturer types them and as Moodle writes them.

A date in figures alone is read only with its year first, since 02/03 has two meanings.
"""

import re
import unicodedata
from contextlib import suppress
from datetime import datetime, tzinfo
from functools import cache
from typing import NamedTuple

from babel.dates import get_month_names

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
UNITS = {
    7 * DAY: "w|week|weeks",
    DAY: "d|day|days|tag|tage|jour|jours|día|días|天|日",
    HOUR: "h|hour|hours|stunde|stunden|heure|heures|hora|horas|小时|小時",
    MINUTE: "min|mins|minute|minutes|minuten|minuto|minutos|分钟|分鐘|分",
    1: "s|sec|secs|second|seconds|sek|sekunde|sekunden|seconde|secondes|segundo|segundos|秒",
}
SECONDS_IN = {word: unit for unit, words in UNITS.items() for word in words.split("|")}
TERM = re.compile(
    rf"(\d{{1,6}}(?:[.,]\d{{1,2}})?) ?({'|'.join(SECONDS_IN)})(?![a-zà-ÿ])"
)
ISO = re.compile(r"\d{4}-\d\d-\d\d[t ]\d\d:\d\d.*")
IN_WORDS = re.compile(
    r"\D*(?P<day>\d\d?)\.? (?:de )?(?P<month>[^\W\d]+) (?:de )?(?P<year>\d{4})(?P<clock>.*)"
)
IN_CHINESE = re.compile(
    r"\D*(?P<year>\d{4}) ?年 ?(?P<month>\d\d?) ?月 ?(?P<day>\d\d?) ?日(?P<clock>.*)"
)
CLOCK = re.compile(r"\D+?(?P<hour>\d\d?):(?P<minute>\d\d)(?: ?[ap]m)?")


class Span(NamedTuple):
    """Seconds that are known only to lie between two bounds."""

    least: float
    most: float

    def less(self, other: "Span") -> "Span":
        """The bounds of the difference."""
        return Span(self.least - other.most, self.most - other.least)


def plain(text: str) -> str:
    """``text`` with its case, width and spacing ironed out."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def read_length(text: str) -> float | None:
    """The seconds in ``2 days 3 hours`` or ``90min``, if the text has nothing else."""
    terms = TERM.findall(plain(text))
    if not terms or not re.fullmatch(r"( |,|and)*", TERM.sub("", plain(text))):
        return None
    return _seconds(terms)


def read_moodle_length(text: str) -> Span | None:
    """Moodle gives the two largest units and drops the rest: ``2 days`` is a bit more."""
    terms = TERM.findall(plain(text))
    if not terms or re.search(r"\d", TERM.sub("", plain(text))):
        return None
    seconds = _seconds(terms)
    dropped = {DAY: HOUR, HOUR: MINUTE}.get(SECONDS_IN[terms[0][1]])
    return (
        Span(seconds + 1, seconds + dropped - 1) if dropped else Span(seconds, seconds)
    )


def read_time(text: str) -> datetime | None:
    """A date with its time of day, in ISO 8601 or with the month's name."""
    text = plain(text)
    with suppress(ValueError, KeyError):
        if ISO.fullmatch(text):
            return datetime.fromisoformat(text.upper())
        date = IN_WORDS.fullmatch(text) or IN_CHINESE.fullmatch(text)
        if date and (clock := CLOCK.fullmatch(date["clock"])):
            hour = int(clock["hour"])
            if half := re.search("[ap]m$|[上下]午", date["clock"]):
                hour = hour % 12 + (12 if half[0] in ("pm", "下午") else 0)
            day = int(date["year"]), _months()[date["month"]], int(date["day"])
            return datetime(*day, hour, int(clock["minute"]))
    return None


def instants(time: datetime, zone: tzinfo | None) -> Span:
    """Its timestamp, or its two if the clocks changed in that hour."""
    time = time.replace(tzinfo=time.tzinfo or zone)
    return Span(*sorted(time.replace(fold=fold).timestamp() for fold in (0, 1)))


def in_words(seconds: float) -> str:
    """A length of time in its two largest units."""
    terms: list[str] = []
    for name in ("day", "hour", "minute", "second"):
        count, seconds = divmod(seconds, SECONDS_IN[name])
        if count or terms:
            terms.append(f"{count:.0f} {name}{'s' * (count != 1)}" if count else "")
    return " ".join(terms[:2]).strip()


def _seconds(terms: list[tuple[str, str]]) -> float:
    return sum(float(n.replace(",", ".")) * SECONDS_IN[unit] for n, unit in terms)


@cache
def _months() -> dict[str, int]:
    months = {
        f"{number:{width}}": number for number in range(1, 13) for width in ("", "02")
    }
    for language in ("en", "de", "fr", "es"):
        names = get_month_names("wide", locale=language)
        months |= {plain(name): number for number, name in names.items()}
    return months
