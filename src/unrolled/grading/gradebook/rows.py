"""Each student's line of grades.csv, which the exports and the pages also show."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from unrolled.grading.gradebook import status
from unrolled.grading.gradebook.columns import EXTENSION, PENALTY, SUBMITTED
from unrolled.grading.gradebook.entries import Entry
from unrolled.grading.gradebook.late_rule import LateRule
from unrolled.grading.gradebook.lateness import Lateness
from unrolled.grading.gradebook.scheme import Scheme
from unrolled.grading.gradebook.scores import counted_questions, tally
from unrolled.grading.gradebook.spreadsheet import figure
from unrolled.grading.marking.runner import Result
from unrolled.grading.submissions.matching import ANONYMOUS


class Row(NamedTuple):
    """One student's marks and status."""

    entry: Entry
    result: Result  # without the student's writing and pictures, which are large
    status: str
    status_for_student: str  # without the lecturer's queries, which name classmates
    marks: dict[str, float | None]
    queried: set[str]  # the columns whose marks the lecturer must look at again
    late: Lateness | None  # None if the folder has no late rule
    score: float | None
    max_score: float
    finished: bool  # fit to return, though its owner may be anonymous

    @property
    def final(self) -> bool:
        """Whether it is fit to import."""
        return self.finished and not self.entry.doubt

    @property
    def penalty(self) -> float:
        """The points that were taken off for lateness."""
        return self.late.points if self.late else 0

    def cells(self) -> dict[str, str]:
        """The row by column, with comments and the lecturer's own columns last."""
        cells = {
            "student": self.entry.student,
            "file": "; ".join(self.entry.files),
            "status": self.status,
            "score": figure(self.score),
            "max_score": figure(self.max_score),
        }
        cells |= {name: figure(mark) for name, mark in self.marks.items()}
        if self.late:
            cells |= {c: self.entry.by_hand.get(c, "") for c in (SUBMITTED, EXTENSION)}
            cells[PENALTY] = figure(self.penalty or None)
        return cells | {
            c: cell for c, cell in self.entry.by_hand.items() if c not in cells
        }


def make_rows(
    scheme: Scheme,
    rule: LateRule,
    entries: list[Entry],
    load: Callable[[str], Result | None],
) -> list[Row]:
    """A row for each entry, in their order. ``load`` gives the result with a key."""
    counted = counted_questions(scheme, entries)
    unsure = defaultdict(list)
    for entry in entries:
        for name in entry.candidates:
            unsure[name].append(entry)
    rows = []
    for entry in entries:
        result = load(entry.key) or Result(problem=entry.problem or "not marked")
        figures = tally(scheme, counted, entry, result.marks, rule)
        unfinished = status.unfinished(scheme, result, figures)
        queries = status.queries(entry, result, figures, unsure[entry.student])
        public = status.notes(entry, result, figures) + unfinished
        is_held = queries not in ([], [ANONYMOUS])
        row = Row(
            entry,
            result,
            status="; ".join(public + queries + status.remarks(entry, figures)),
            status_for_student="; ".join([*public, "not final"] if is_held else public),
            marks=figures.marks,
            queried={*figures.outdated, *entry.disputed},
            late=figures.late if rule.is_set() else None,
            score=figures.score,
            max_score=figures.max_score,
            finished=figures.score is not None and not unfinished and not is_held,
        )
        rows.append(row)
    return rows
