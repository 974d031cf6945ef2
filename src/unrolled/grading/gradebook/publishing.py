"""Everything in a marks folder that follows from its saved record."""

from contextlib import suppress
from pathlib import Path

from unrolled.grading.gradebook.lms import canvas_table, moodle_table
from unrolled.grading.gradebook.notices import notices
from unrolled.grading.gradebook.record import Gradebook
from unrolled.grading.gradebook.reports import write_feedback, write_summary
from unrolled.grading.gradebook.returns import canvas_bundle, moodle_bundle, zipped
from unrolled.grading.gradebook.spreadsheet import write_table
from unrolled.user_files import replace_file

TABLES = {"canvas.csv": canvas_table, "moodle.csv": moodle_table}
ZIPS = {"canvas_feedback.zip": canvas_bundle, "moodle_feedback.zip": moodle_bundle}


def publish(book: Gradebook) -> list[str]:
    """Write the feedback, the summary and the uploads. Returns what to tell the lecturer."""
    bundles = {name: bundle(book) for name, bundle in ZIPS.items()}
    lines = notices(book, bundles)
    write_feedback(book)
    write_summary(book, lines)
    for name, bundle in bundles.items():
        if bundle.files:
            replace_file(book.out / name, zipped(bundle.files))
        else:
            (book.out / name).unlink(missing_ok=True)
    for name, table in TABLES.items():
        write_table(book.out / name, table(book))
    scored = sum(row.score is not None for row in book.rows)
    summary = book.out / "summary.html"
    return [
        f"{scored} of {len(book.rows)} students have a score. Open {summary}",
        *lines,
    ]


def withdraw(out: Path) -> None:
    """Remove the uploads before the marks change, so that none is ever out of date."""
    for name in (*TABLES, *ZIPS):
        with suppress(PermissionError):  # it is open in Excel, as `publish` will say
            (out / name).unlink(missing_ok=True)
