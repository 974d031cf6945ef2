"""The wording of the `status` column."""

from unrolled.grading.gradebook.entries import LATE, Entry
from unrolled.grading.gradebook.scheme import Scheme
from unrolled.grading.gradebook.scores import Tally
from unrolled.grading.gradebook.spreadsheet import figure
from unrolled.grading.marking.runner import Result


def notes(entry: Entry, result: Result, figures: Tally) -> list[str]:
    """What is worth knowing, but does not hold a mark back."""
    found = [result.problem or "graded"]
    if figures.late.note:
        found.append(figures.late.note)
    found += [note for note in entry.notes if note != LATE]
    found += [*result.stops, *result.notes]
    if result.packages:
        found.append(f"imports {', '.join(result.packages)}, not installed here")
    if overridden := [n for n in entry.by_hand if n in result.marks or n == "score"]:
        found.append(f"{', '.join(overridden)} set by hand")
    if entry.seen_by_hand not in ("", entry.work):
        found.append("the notebook has changed since it was marked by hand")
    return list(dict.fromkeys(found))


def unfinished(scheme: Scheme, result: Result, figures: Tally) -> list[str]:
    """Why the marking is not done."""
    found = []
    if figures.unmarked:
        found.append(f"{', '.join(figures.unmarked)} still to mark")
    if result.master not in ("", scheme.digest):
        found.append("marked against an earlier master")
    if figures.too_high:
        found.append(f"{', '.join(figures.too_high)} is above its maximum")
    return found


def queries(
    entry: Entry, result: Result, figures: Tally, unsure: list[Entry]
) -> list[str]:
    """What only the lecturer can decide. The ``unsure`` entries may be this student's."""
    found = [entry.doubt] if entry.doubt else []
    found += [f"the row {other.student} may be theirs: settle it" for other in unsure]
    if figures.late.query:
        found.append(figures.late.query)
    for column in figures.outdated:
        if column == "score":
            less = (
                f", less {figure(figures.late.points)}" if figures.late.points else ""
            )
            found.append(
                f"the score of {entry.by_hand['score']} was typed for other marks, which now "
                f"add up to {figure(figures.total)} of {figure(figures.max_score)}{less}: "
                "type the score again"
            )
        else:
            found.append(
                f"the tests now give {figure(result.marks.get(column)) or 'no mark'} for "
                f"{column}: empty its cell to accept that, or this status to keep yours"
            )
    for column, other in entry.disputed.items():
        if column == "score" or column in figures.marks:
            found.append(
                f"{column} was also given as {other}: reopen grades.csv, and type the right "
                "mark, or empty this status to keep this one"
            )
    return found


def remarks(entry: Entry, figures: Tally) -> list[str]:
    """What happened to the lecturer's edits, where that holds no mark back."""
    comments = entry.disputed.keys() - figures.marks.keys() - {"score"}
    return entry.remarks + [
        f"{c} also said {entry.disputed[c]!r}" for c in sorted(comments)
    ]
