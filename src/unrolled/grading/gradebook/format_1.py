"""Opening a record in format 1, whose sheet had no stamps."""

import re
from typing import Any

from unrolled.grading.gradebook.entries import Entry, Version
from unrolled.grading.gradebook.scheme import Scheme
from unrolled.grading.gradebook.spreadsheet import figure
from unrolled.grading.marking.store import Results
from unrolled.grading.submissions.matching import NOT_LISTED
from unrolled.grading.submissions.senders import Sender
from unrolled.grading.submissions.worksheet import PARTICIPANT

UNSTAMPED = -1  # the generation before any sheet with stamps
WORKED_OUT = re.compile("from an earlier run|not on the roster|could be .*")


def migrate(stored: dict[str, Any], scheme: Scheme, results: Results) -> Entry:
    """One entry of format 1 as an entry of today's."""
    kept = ("student", "details", "files", "problem", "key", "work", "sources")
    entry = Entry(**{name: stored[name] for name in (*kept, "by_hand", "seen_by_hand")})
    entry.notes = [note for note in stored["notes"] if not WORKED_OUT.fullmatch(note)]
    entry.replaced = sorted(set(entry.sources.values()) - {entry.work})
    entry.inherited = sorted({entry.work, entry.seen_by_hand, *entry.replaced} - {""})
    if PARTICIPANT.fullmatch(entry.details.get("id", "")):  # German Moodle's `ID`
        entry.details["participant"] = entry.details.pop("id")
    if "name" not in entry.details:  # only a roster gave one
        entry.sender = _sender(entry)
        entry.doubt = "" if stored["listed"] else NOT_LISTED
    result = results.load(entry.key)
    tested = (
        {name: figure(mark) for name, mark in result.marks.items()} if result else {}
    )
    entry.versions = [
        Version(f"{entry.student}/{index}", UNSTAMPED, cells, tested)
        for index, cells in enumerate(stored["written"])
    ]
    for question in scheme.questions:
        if question.name in entry.by_hand and not question.by_hand:
            entry.based_on[question.name] = {
                question.name: tested.get(question.name, "")
            }
    if "score" in entry.by_hand:
        entry.based_on["score"] = _first_with_score(entry)
    return entry


def update_digests(entries: list[Entry], current: dict[str, str]) -> None:
    """Replace inherited digests by the ``current`` ones of the same notebooks."""
    for entry in entries:
        new = {old: current[old] for old in entry.inherited if old in current}
        entry.inherited = [old for old in entry.inherited if old not in new]
        entry.work = new.get(entry.work, entry.work)
        entry.seen_by_hand = new.get(entry.seen_by_hand, entry.seen_by_hand)
        entry.replaced = [new.get(work, work) for work in entry.replaced]
        entry.sources = {place: new.get(w, w) for place, w in entry.sources.items()}


def _sender(entry: Entry) -> Sender:
    """A row had its sender's name, and after it whatever told namesakes apart."""
    label = entry.student
    for suffix in [*entry.details.values(), *entry.files]:
        label = label.removesuffix(f" ({suffix})")
    is_unnamed = label in entry.details.values() or PARTICIPANT.fullmatch(label)
    return Sender("" if is_unnamed else label, dict(entry.details))


def _first_with_score(entry: Entry) -> dict[str, str]:
    """The row as it was first written with the score that is set by hand."""
    first = entry.versions[-1].cells
    for cells in (version.cells for version in reversed(entry.versions)):
        is_override = re.search(r"\bscore\b[^;]* set by hand", cells["status"])
        if not is_override or cells["score"] != entry.by_hand["score"]:
            break
        first = cells
    return first
