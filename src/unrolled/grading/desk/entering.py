"""Taking a mark or a comment from the page, as if it were typed in the latest sheet."""

import re

from unrolled.grading.desk.papers import Paper
from unrolled.grading.gradebook.columns import EXTENSION, SUBMITTED
from unrolled.grading.gradebook.scheme import Scheme
from unrolled.grading.gradebook.spreadsheet import figure, number

MAX_COMMENT = 10_000  # characters. A cell of Excel's holds three times as many.
UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]")


class Refused(Exception):
    """Why an entry was not saved."""


class Outdated(Refused):
    """The page was showing something that has since changed."""


def enter(
    scheme: Scheme, paper: Paper, column: str, typed: str, was: list[str]
) -> None:
    """Give every member the cell, unless it no longer holds what the page ``was`` showing."""
    cell = _cell(scheme, column, typed)
    for standing in set(paper.typed(column)) - {cell}:
        if paper.typed(column) != was:
            raise Outdated(
                f"Meanwhile this became “{standing}”, in another tab or in grades.csv. "
                "Press Enter to save yours over it, or reload the page to keep it."
                if standing
                else "Meanwhile this was emptied, in another tab or in grades.csv. "
                "Press Enter to save yours, or reload the page."
            )
    for row in paper.rows:
        row.entry.enter(column, cell, scheme, row.entry.versions[-1].tested)


def comment(typed: str) -> str:
    """Text as a cell of grades.csv can hold it."""
    if len(typed) > MAX_COMMENT:
        raise Refused(f"A comment can have {MAX_COMMENT:,} characters.")
    return UNPRINTABLE.sub("", typed).strip()


def _cell(scheme: Scheme, column: str, typed: str) -> str:
    if column in (*scheme.feedback_columns(), SUBMITTED, EXTENSION):
        return comment(typed)
    points = {question.name: question.points for question in scheme.questions}
    if column not in points:
        raise Refused(f"The assignment has no question {column}. Reload the page.")
    if not typed.strip():
        return ""
    mark = number(typed)
    if mark is None or not 0 <= mark <= points[column]:
        raise Refused(f"The mark must be a number from 0 to {figure(points[column])}.")
    return figure(abs(mark))
