"""The tables that Canvas and Moodle import.

They hold only finished marks, since in Canvas an empty cell erases a grade.
"""

from unrolled.grading.gradebook.feedback import as_moodle_comment, feedback_for
from unrolled.grading.gradebook.record import Gradebook
from unrolled.grading.gradebook.rows import Row
from unrolled.grading.gradebook.spreadsheet import FORMULA, as_text, figure

CANVAS = {
    "Student": "name",
    "ID": "id",
    "SIS User ID": "number",
    "SIS Login ID": "login",
    "Section": "section",
}


def canvas_table(book: Gradebook) -> list[list[str]]:
    """The lines of ``canvas.csv``."""
    most = figure(book.rows[0].max_score)
    table = [[*CANVAS, as_text(book.scheme.name)], ["Points Possible", *[""] * 4, most]]
    for row in book.rows:
        if row.final:
            cells = _details(row)
            table.append(
                [*(cells.get(f, "") for f in CANVAS.values()), figure(row.score)]
            )
    return table


def moodle_table(book: Gradebook) -> list[list[str]]:
    """The lines of ``moodle.csv``, in the layout of Moodle's worksheet."""
    rows = [row for row in book.rows if row.final]
    comments = [as_moodle_comment(feedback_for(book, row)) for row in rows]
    headings = dict(book.layout.headings)
    if not any(comments):
        headings.pop("comment", None)
    table = [[as_text(heading) for heading in headings.values()]]
    for row, comment in zip(rows, comments, strict=True):
        cells = _details(row)
        for field, value in [("grade", row.score), ("maximum", row.max_score)]:
            cells[field] = figure(value).replace(".", book.layout.decimal_sign)
        # Moodle compares this date with its own, and writes "-" for never.
        if row.entry.details.get("modified", "-") == "-":
            cells["modified"] = "-"
        # An empty cell would erase the comment that Moodle has.
        cells["comment"] = comment or _as_html(row.entry.details.get("comment", ""))
        table.append([cells.get(field, "") for field in headings])
    return table


def _details(row: Row) -> dict[str, str]:
    return {field: as_text(cell) for field, cell in row.entry.person.details.items()}


def _as_html(comment: str) -> str:
    """The same HTML, in a form that no spreadsheet calculates."""
    return f"&#{ord(comment[0])};{comment[1:]}" if FORMULA.match(comment) else comment
