"""How late one student's work is, from what was typed, Moodle's worksheet or Canvas.

Where that leaves the penalty open, the lecturer is asked.
"""

from typing import NamedTuple

from unrolled.grading.gradebook import times
from unrolled.grading.gradebook.columns import EXTENSION, SUBMITTED
from unrolled.grading.gradebook.entries import LATE, Entry
from unrolled.grading.gradebook.late_rule import LateRule
from unrolled.grading.gradebook.times import Span
from unrolled.grading.submissions import worksheet
from unrolled.grading.submissions.senders import canvas_upload

FOREVER = 1e10
ON_TIME = Span(-FOREVER, 0)
SOME_TIME = Span(1, FOREVER)
ANY_TIME = Span(-FOREVER, FOREVER)
A_TIME = "a time such as 2027-03-01T17:30"
ASK = f"in `{SUBMITTED}`, type {A_TIME}, or `2 days late`, or `on time`"


class Lateness(NamedTuple):
    """What the rule makes of one student's work."""

    points: float = 0  # to take off
    note: str = ""  # for the student too
    query: str = ""  # why the penalty is not known


class Unclear(Exception):
    """A cell that cannot be read, with what to type in it."""


def judge(entry: Entry, rule: LateRule, max_score: float) -> Lateness:
    """The penalty under ``rule``, for an assignment that is out of ``max_score``."""
    is_flagged = LATE in entry.notes or "late" in entry.details
    if not entry.files or not rule.is_set():
        return Lateness(note=LATE if entry.files and is_flagged else "")
    extension = entry.by_hand.get(EXTENSION, "")
    if times.plain(extension) == "waived":
        return Lateness(note="any late penalty is waived")
    try:
        span, doubt = _past_deadline(entry, rule)
        span = span.less(_extension(extension, rule))
    except Unclear as problem:
        return Lateness(query=str(problem))
    note = _note(span, extension)
    least, most = (rule.points_off(seconds, max_score) for seconds in span)
    if least != most:
        return Lateness(note=note, query=f"{doubt}: {ASK}")
    if rule.penalty and entry.timed.get(stated_time(entry), entry.work) != entry.work:
        query = (
            f"its time is an earlier notebook's: empty this status to keep it, or {ASK}"
        )
        return Lateness(note=note, query=query)
    return Lateness(least, note)


def stated_time(entry: Entry) -> str:
    """What the lecturer, or else Moodle, says of when the work came."""
    details = entry.details
    moodle = details.get("submitted") or worksheet.late_part(details.get("status", ""))
    return entry.by_hand.get(SUBMITTED, moodle)


def is_untimed(entry: Entry) -> bool:
    """Whether there is work of which nothing says if it was late."""
    is_told = stated_time(entry) or "status" in entry.details
    return bool(entry.files) and not (is_told or any(map(canvas_upload, entry.files)))


def _past_deadline(entry: Entry, rule: LateRule) -> tuple[Span, str]:
    """The seconds after the deadline, and what to say if they are too vague."""
    if typed := entry.by_hand.get(SUBMITTED):
        if times.plain(typed) in ("on time", "0"):
            return ON_TIME, ""
        span = _typed(SUBMITTED, typed, times.plain(typed).removesuffix("late"), rule)
        return span, "the clocks changed in that hour, so its time needs an offset"
    if LATE in entry.notes:
        return SOME_TIME, "Canvas does not say how late"
    if entry.details.get("submitted") == "-":
        return ANY_TIME, "Moodle's worksheet does not have this work"
    return _by_moodle(entry.details, rule)


def _by_moodle(details: dict[str, str], rule: LateRule) -> tuple[Span, str]:
    """The status counts from Moodle's own due date. The time is held against ours."""
    status = details.get("status", "")
    stated = SOME_TIME if "late" in details else ON_TIME
    if part := worksheet.late_part(status):
        stated = times.read_moodle_length(part) or SOME_TIME
    doubt = "Moodle does not say just how late"
    due = rule.due()
    time = times.read_time(details.get("submitted", ""))
    if not due or not time or worksheet.has_extension(status):
        return stated, doubt
    start = times.instants(time, due.tzinfo).less(times.instants(due, None))
    timed = Span(start.least, start.most + times.MINUTE - 1)  # it has no seconds
    if not status:
        return timed, doubt
    both = Span(max(stated.least, timed.least), min(stated.most, timed.most))
    if both.least <= both.most:
        return both, doubt
    either = Span(min(stated.least, timed.least), max(stated.most, timed.most))
    return either, (
        f"Moodle has it as {part or 'on time'} at {time:%Y-%m-%dT%H:%M}, which does not "
        "fit the deadline or its time zone"
    )


def _extension(typed: str, rule: LateRule) -> Span:
    if times.plain(typed) in ("", "0"):
        return Span(0, 0)
    return _typed(EXTENSION, typed, typed, rule)


def _typed(column: str, typed: str, length: str, rule: LateRule) -> Span:
    """The seconds after the deadline, from a length of time or from a time."""
    if (seconds := times.read_length(length)) is not None:
        return Span(seconds, seconds)
    time = times.read_time(typed)
    if not time:
        raise Unclear(
            f"`{column}` is {typed[:50]!r}: type a length such as `2 days`, or {A_TIME}, "
            "whose T keeps a spreadsheet from changing it"
        )
    due = rule.due()
    if not due:
        raise Unclear(f"`{column}` is a time, so `unrolled grade` needs a --deadline")
    return times.instants(time, due.tzinfo).less(times.instants(due, None))


def _note(span: Span, extension: str) -> str:
    if span.least <= 0:
        return (
            f"within its extension ({extension})"
            if extension and span.most <= 0
            else ""
        )
    note = LATE
    if span.most < FOREVER / 2:
        over = "over " if span.most > span.least else ""
        note = f"handed in {over}{times.in_words(span.least)} late"
    return f"{note}, beyond its extension ({extension})" if extension else note
