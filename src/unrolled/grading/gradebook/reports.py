"""The pages: feedback for each student, the class summary, and the work to mark by hand."""

import re
from collections import Counter
from collections.abc import Iterator
from statistics import mean, median
from typing import Any, NamedTuple

from unrolled.grading.copies.section import summary_section
from unrolled.grading.gradebook.feedback import as_page, feedback_for
from unrolled.grading.gradebook.pages import PAGES
from unrolled.grading.gradebook.record import Gradebook
from unrolled.grading.gradebook.rows import Row
from unrolled.grading.gradebook.scheme import Item, Scheme, as_set
from unrolled.grading.marking.runner import Result
from unrolled.user_files import replace_file, replacing

DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.I)  # no file's name on Windows


class Difficulty(NamedTuple):
    """How the class did on one question."""

    question: Item
    share: float  # of its points, on average
    full: int
    marked: int
    commonest: list[tuple[str, int]]  # the message that most students got


def write_feedback(book: Gradebook) -> None:
    """Write each page in ``feedback/`` that has changed."""
    folder = book.out / "feedback"
    names = _page_names(book.rows)
    for row in book.rows:
        path = folder / names[row.entry.student]
        page = as_page(feedback_for(book, row))
        if not path.exists() or path.read_bytes() != page:
            replace_file(path, page)
    for name in {path.name for path in folder.glob("*.html")} - set(names.values()):
        if b"unrolled grade" in (folder / name).read_bytes():
            (folder / name).unlink()  # ours, for a student who now has another name


def remove_feedback(book: Gradebook, rows: list[Row]) -> None:
    """Remove the pages of ``rows``, until `write_feedback` has time for them."""
    names = _page_names(book.rows)
    for row in rows:
        (book.out / "feedback" / names[row.entry.student]).unlink(missing_ok=True)


def write_summary(book: Gradebook, notices: list[str]) -> None:
    """Write ``summary.html``."""
    scores = [row.score for row in book.rows if row.score is not None]
    _render(
        book,
        "summary.html",
        rows=book.rows,
        notices=notices,
        names=_page_names(book.rows),
        copies=summary_section(book.out),
        scores=scores,
        median=median(scores) if scores else None,
        questions=_hardest_first(book.scheme, book.rows),
    )


def write_by_hand(book: Gradebook) -> None:
    """Write ``by_hand.html``. It shows no marks, so only new work changes it."""

    def with_results() -> Iterator[tuple[Row, Result]]:  # one in memory at a time
        return (
            (row, book.results.load(row.entry.key) or Result()) for row in book.rows
        )

    _render(book, "by_hand.html", with_results=with_results, as_set=as_set)


def _render(book: Gradebook, name: str, **values: Any) -> None:
    page = PAGES.get_template(name).stream(scheme=book.scheme, **values)
    with replacing(book.out / name) as file:
        page.dump(file, encoding="utf-8", errors="replace")


def _hardest_first(scheme: Scheme, rows: list[Row]) -> list[Difficulty]:
    found = []
    for question in scheme.questions:
        marks = [m for row in rows if (m := row.marks[question.name]) is not None]
        if marks and question.points:
            share = mean(marks) / question.points
            full = marks.count(question.points)
            messages = filter(
                None, (r.result.messages.get(question.name) for r in rows)
            )
            commonest = Counter(m.partition("\n")[0] for m in messages).most_common(1)
            found.append(Difficulty(question, share, full, len(marks), commonest))
    return sorted(found, key=lambda difficulty: difficulty.share)


def file_stem(student: str) -> str:
    """The student's name, made safe as a file's on any system."""
    stem = re.sub(r"\W+", "_", student).strip("_")[:60] or "student"
    return f"{stem}-1" if DEVICE.fullmatch(stem) else stem


def _page_names(rows: list[Row]) -> dict[str, str]:
    """A safe file name for each student, unlike the others on any file system."""
    names = {}
    taken = Counter[str]()
    for row in rows:
        stem = file_stem(row.entry.student)
        taken[stem.casefold()] += 1
        if taken[stem.casefold()] > 1:
            stem += f"-{taken[stem.casefold()]}"
        names[row.entry.student] = f"{stem}.html"
    return names
