"""The pages and the requests that their script makes."""

from typing import Any

from flask import (
    redirect,
    render_template,
    request,
    url_for,
)
from flask.typing import ResponseReturnValue

from unrolled.grading.desk.entering import Outdated, Refused, enter
from unrolled.grading.desk.folder import Folder
from unrolled.grading.desk.papers import (
    Paper,
    next_open,
    papers_of,
    unmarked_blanks,
)
from unrolled.grading.desk.reusable import Reusable
from unrolled.grading.gradebook import columns
from unrolled.grading.gradebook.record import Gradebook
from unrolled.grading.gradebook.scheme import as_set
from unrolled.grading.marking.runner import Result
from unrolled.grading.typeset import typeset

WHOLE = columns.FEEDBACK  # in place of a question, none of which can have this name


class Desk:
    """One marker's view of a folder."""

    def __init__(self, folder: Folder, hide_names: bool) -> None:
        self.folder = folder
        self.hide_names = hide_names
        self.reusable = Reusable(folder.out)

    def overview(self) -> ResponseReturnValue:
        """Every piece of work with its marks, and what is left to do."""
        notices = self.folder.publish()
        with self.folder.reading() as book:
            waiting = next_open(self._papers(book), book.scheme.questions, "", -1)
            return self._render(
                "class.html", book, here="", notices=notices[1:], waiting=waiting
            )

    def start(self, question: str = "", after: str = "") -> ResponseReturnValue:
        """Go to the next unmarked answer, or to the overview if there is none."""
        with self.folder.reading() as book:
            papers = self._papers(book)
            place = next((k for k, p in enumerate(papers) if p.id == after), -1)
            found = next_open(papers, book.scheme.questions, question, place)
        if not found:
            return redirect(url_for("overview"))
        return redirect(url_for("answer", question=found[0], paper_id=found[1].id))

    def answer(self, question: str, paper_id: str) -> ResponseReturnValue:
        """One answer, or the whole of one piece of work."""
        with self.folder.reading() as book:
            papers = self._papers(book)
            paper = _find(papers, paper_id)
            items = {item.name: item for item in book.scheme.questions}
            if not paper or question not in (*items, WHOLE):
                return redirect(url_for("overview"))
            result = book.results.load(paper.rows[0].entry.key) or Result()
            item = as_set(items[question], result) if question in items else None
            return self._render(
                "answer.html",
                book,
                here=question,
                question=item,
                paper=paper,
                place=papers.index(paper),
                result=result,
                kept=self.reusable.of(question),
                blanks=unmarked_blanks(papers, question, book.out),
            )

    def save(self) -> ResponseReturnValue:
        """Take one cell."""
        paper_id, work, column, typed = _posted("paper", "work", "column", "typed")
        with self.folder.reading() as book:
            paper = _find(self._papers(book), paper_id)
            if not paper or paper.work != work:
                raise Refused(
                    "This work has been replaced or removed. Reload the page."
                )
            try:
                enter(book.scheme, paper, column, typed, request.form.getlist("was"))
            except Outdated as error:
                return {"error": str(error), "was": paper.typed(column)}, 409
            self.folder.save(book)
            papers = self._papers(book)
            return {
                "was": paper.typed(column),
                "preview": typeset(paper.typed(column)[0]),
                "marked": _marked(book, papers),
                "standing": render_template(
                    "standing.html",
                    paper=_find(papers, paper_id),
                    hide_names=self.hide_names,
                ),
                "warning": self.folder.warning,
            }

    def zero_blanks(self) -> ResponseReturnValue:
        """Give 0 to a question's blank answers that have no mark."""
        (question,) = _posted("question")
        with self.folder.reading() as book:
            for paper in unmarked_blanks(self._papers(book), question, book.out):
                enter(book.scheme, paper, question, "0", paper.typed(question))
            self.folder.save(book)
        return {}

    def reuse(self) -> ResponseReturnValue:
        """Keep a comment for a question, or remove one."""
        question, action, text = _posted("question", "action", "text")
        with self.folder.reading():
            change = self.reusable.keep if action == "keep" else self.reusable.remove
            change(question, text)
            return {
                "kept": render_template("kept.html", kept=self.reusable.of(question))
            }

    def names(self) -> ResponseReturnValue:
        """Hide the names, or show them, in every tab."""
        self.hide_names = _posted("hide") == ["true"]
        return {}

    def _papers(self, book: Gradebook) -> list[Paper]:
        return papers_of(book.rows, self.hide_names)

    def _render(self, template: str, book: Gradebook, **values: Any) -> str:
        papers = self._papers(book)
        return render_template(
            template,
            scheme=book.scheme,
            papers=papers,
            marked=_marked(book, papers),
            hide_names=self.hide_names,
            warning=self.folder.warning,
            **values,
        )


def _posted(*names: str) -> list[str]:
    return [request.form[name] for name in names]


def _find(papers: list[Paper], paper_id: str) -> Paper | None:
    return next((paper for paper in papers if paper.id == paper_id), None)


def _marked(book: Gradebook, papers: list[Paper]) -> dict[str, int]:
    return {
        question.name: sum(not paper.is_open(question.name) for paper in papers)
        for question in book.scheme.questions
    }
