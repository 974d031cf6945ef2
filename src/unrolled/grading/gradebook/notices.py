"""What the lecturer must know before importing anything."""

from unrolled.grading.gradebook.columns import SUBMITTED
from unrolled.grading.gradebook.lateness import is_untimed
from unrolled.grading.gradebook.record import Gradebook
from unrolled.grading.gradebook.returns import Bundle
from unrolled.grading.gradebook.rows import Row
from unrolled.grading.gradebook.spreadsheet import figure
from unrolled.grading.submissions.matching import NOT_LISTED, SETTLE
from unrolled.grading.submissions.names import joined
from unrolled.grading.submissions.senders import canvas_upload

NAMES_SHOWN = 10


def notices(book: Gradebook, bundles: dict[str, Bundle]) -> list[str]:
    """Sentences for the terminal and the summary. ``bundles`` are by their zips' names."""
    return [*_marks(book), *_lateness(book), *_maximum(book), *_returns(book, bundles)]


def _marks(book: Gradebook) -> list[str]:
    rows = book.rows
    lines = []
    if waiting := sum(not row.final for row in rows):
        lines.append(
            f"canvas.csv and moodle.csv leave out {waiting}: see `status` in grades.csv."
        )
    if any(row.entry.doubt == NOT_LISTED and not row.entry.disowned for row in rows):
        lines.append(f"To settle a file that is {NOT_LISTED}, {SETTLE}.")
    if noted := sum(row.final and row.status != "graded" for row in rows):
        lines.append(
            f"{noted} of the exported marks have a note in `status`: read it first."
        )
    unmarked = [
        question.name
        for question in book.scheme.questions
        if question.by_hand and all(row.marks[question.name] is None for row in rows)
    ]
    if unmarked:
        lines.append(
            f"Not counted until you mark them with `unrolled mark`: {', '.join(unmarked)}."
        )
    return lines


def _lateness(book: Gradebook) -> list[str]:
    if not book.rule.is_set():
        return []
    penalised = [row for row in book.rows if row.penalty]
    lines = [f"{book.rule.in_words()} Students penalised: {len(penalised)}."]
    if not book.rule.penalty:
        lines = [f"{book.rule.in_words()} Without --late-penalty nobody loses points."]
    if untimed := sum(is_untimed(row.entry) for row in book.rows):
        lines.append(
            f"{untimed} count as on time, since nothing says when they came: "
            f"type it in `{SUBMITTED}`."
        )
    if book.rule.deadline and _from_canvas(book.rows):
        lines.append(
            "Canvas's download has no times, so work that it does not call late is "
            "on time, whatever the deadline."
        )
    if _from_canvas(penalised):
        lines.append(
            "If the course in Canvas has a late policy, it will penalise them again: "
            "turn it off, or give --late-penalty none."
        )
    return lines


def _from_canvas(rows: list[Row]) -> bool:
    return any(canvas_upload(name) for row in rows for name in row.entry.files)


def _maximum(book: Gradebook) -> list[str]:
    """Canvas's export has every assignment, so ours is known only by its title."""
    ours = book.rows[0].max_score
    name = joined(book.scheme.name)
    named = {t: most for t, most in book.maxima.items() if name in joined(t)}
    maxima = named or book.maxima
    if not maxima or figure(ours) in map(figure, maxima.values()):
        return []
    whole = figure(sum(question.points for question in book.scheme.questions))
    if whole in map(figure, maxima.values()):
        return [
            f"The roster's maximum is {whole}, but until the derivations are marked "
            f"these scores are out of {figure(ours)}."
        ]
    (title, most), *others = maxima.items()
    theirs = f"The roster has {title or 'the assignment'} out of {figure(most)}"
    if others:
        theirs = "The roster has no assignment with this maximum"
    return [
        f"{theirs}, but these scores are out of {figure(ours)}. Nothing is scaled: "
        "set the maximum on the platform before you import."
    ]


def _returns(book: Gradebook, bundles: dict[str, Bundle]) -> list[str]:
    lines = []
    for name, bundle in bundles.items():
        for reason, students in bundle.left_out.items():
            shown = "; ".join(students[:NAMES_SHOWN])
            if len(students) > NAMES_SHOWN:
                shown += f" and {len(students) - NAMES_SHOWN} more"
            lines.append(
                f"{name} leaves out {shown}, since {reason}: return their pages in "
                "feedback/ yourself."
            )
    typed = {column for row in book.rows for column in row.entry.by_hand}
    has_comments = not typed.isdisjoint(book.scheme.feedback_columns())
    if has_comments and "comment" not in book.layout.headings:
        lines.append(
            "moodle.csv has no comments, since the worksheet had no column for them: "
            "turn on Feedback comments in Moodle, and give the worksheet again."
        )
    return lines
