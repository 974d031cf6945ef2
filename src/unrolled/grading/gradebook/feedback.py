"""What a student is told: as a page, as a notebook, and as a comment in Moodle."""

import re
from functools import lru_cache
from typing import NamedTuple

from markupsafe import Markup, escape
from nbformat import writes
from nbformat.v4 import new_markdown_cell, new_notebook

from unrolled.grading.gradebook.columns import FEEDBACK, feedback_on
from unrolled.grading.gradebook.pages import PAGES
from unrolled.grading.gradebook.record import Gradebook
from unrolled.grading.gradebook.rows import Row
from unrolled.grading.gradebook.scheme import Item
from unrolled.grading.gradebook.spreadsheet import figure
from unrolled.grading.typeset import Formula, with_formulas

REMEMBERED = 4096  # so that marking in the page renders only the feedback that changed


class Line(NamedTuple):
    """The feedback on one question."""

    question: str
    points: str
    verdict: str
    message: str  # of a test
    comment: str


class Feedback(NamedTuple):
    """All that one student reads. Nothing in it comes from a solution or a hidden test."""

    title: str
    score: str
    late: str
    status: str
    files: str
    comment: str
    lines: tuple[Line, ...]
    errors: tuple[str, ...]


def feedback_for(book: Gradebook, row: Row, name: str = "") -> Feedback:
    """The feedback on ``row``, addressed to its student or else to ``name``."""
    scored = book.scheme.questions if row.score is not None else []
    return Feedback(
        title=f"{book.scheme.name}: {name or row.entry.student}",
        score=(
            "No score yet."
            if row.score is None
            else f"{figure(row.score)} of {figure(row.max_score)} points."
        ),
        late=_late(book, row),
        status=row.status_for_student,
        files=", ".join(row.entry.files),
        comment=row.entry.by_hand.get(FEEDBACK, ""),
        lines=tuple(_line(question, row) for question in scored),
        errors=tuple(row.result.errors),
    )


@lru_cache(REMEMBERED)
def as_page(feedback: Feedback) -> bytes:
    """HTML that needs no script and no other file."""
    page = PAGES.get_template("feedback.html").render(feedback=feedback)
    return page.encode(errors="replace")


@lru_cache(REMEMBERED)
def as_notebook(feedback: Feedback) -> bytes:
    """A notebook of one Markdown cell."""
    template = PAGES.get_template("feedback.md")
    text = template.render(feedback=feedback, text=_in_markdown, block=_fenced)
    cell = new_markdown_cell(text.encode(errors="replace").decode(), id="feedback")
    return writes(new_notebook(cells=[cell])).encode()


def as_moodle_comment(feedback: Feedback) -> str:
    """The penalty and the lecturer's comments as HTML, or nothing if there are none."""
    paragraphs = [_for_moodle(t) for t in (feedback.late, feedback.comment) if t]
    for line in feedback.lines:
        if line.comment:
            start = Markup("<strong>{}, {}:</strong> ").format(
                line.question, line.points
            )
            paragraphs.append(start + _for_moodle(line.comment))
    return "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)


def _late(book: Gradebook, row: Row) -> str:
    if not row.late or not row.penalty or row.score is None:
        return ""
    return (
        f"Your work was {row.late.note}. Its marks add up to "
        f"{figure(row.score + row.penalty)}, less a penalty of {figure(row.penalty)}. "
        f"{book.rule.in_words()}"
    )


def _line(question: Item, row: Row) -> Line:
    mark = row.marks[question.name]
    comment = row.entry.by_hand.get(feedback_on(question.name), "")
    message = ""
    if question.name in row.entry.by_hand:
        verdict = "" if comment else "Marked by hand."
    elif mark is None:
        verdict = "Not marked yet."
    else:
        message = row.result.messages.get(question.name, "")
        verdict = "" if message else "Every test passed."
    points = f"{figure(mark) or '–'} of {figure(question.points)}"
    return Line(question.name, points, verdict, message, comment)


def _for_moodle(text: str) -> Markup:
    """With the delimiters that Moodle's MathJax filter looks for."""

    def formula(found: Formula) -> Markup:
        tex = found.tex.replace("\n", " ")
        return escape(f"$${tex}$$" if found.is_display else rf"\({tex}\)")

    return with_formulas(text, formula).replace("\n", Markup("<br>"))


def _in_markdown(text: str, has_tex: bool = False) -> Markup:
    """Markdown that shows ``text`` as it was typed, apart from any formulas."""

    def literal(part: str) -> Markup:
        part = part.replace(r"\$", "$") if has_tex else part
        part = re.sub(r"[\\`*_\[\]<>&#|~]|^\s*[-+=]", _escaped, part, flags=re.M)
        return Markup(part.replace("$", r"\\$").replace("\n", "  \n"))

    def formula(found: Formula) -> Markup:
        sign = "$$" if found.is_display else "$"
        return Markup(f"{sign}{found.tex}{sign}")

    return with_formulas(text, formula, literal) if has_tex else literal(text)


def _escaped(match: re.Match[str]) -> str:
    return f"{match[0][:-1]}&#{ord(match[0][-1])};"


def _fenced(text: str) -> Markup:
    fence = "```" + max(re.findall("`+", text), key=len, default="")
    return Markup(f"{fence}text\n{text}\n{fence}")
