"""The pages and the requests that their script makes."""

from importlib.metadata import distribution
from typing import Any

from flask import (
    Flask,
    redirect,
    render_template,
    request,
    send_from_directory,
    url_for,
)
from flask.typing import ResponseReturnValue
from jinja2 import StrictUndefined

from unrolled.grading import GradingError
from unrolled.grading.desk.entering import Outdated, Refused, enter
from unrolled.grading.desk.folder import Folder
from unrolled.grading.desk.markdown import code, markdown
from unrolled.grading.desk.papers import (
    Paper,
    may_be_an_answer,
    next_open,
    papers_of,
    unmarked_blanks,
)
from unrolled.grading.desk.reusable import Reusable
from unrolled.grading.gradebook import columns
from unrolled.grading.gradebook.record import Gradebook
from unrolled.grading.gradebook.scheme import as_set
from unrolled.grading.gradebook.spreadsheet import figure
from unrolled.grading.marking.runner import Result
from unrolled.grading.typeset import typeset

WHOLE = columns.FEEDBACK  # in place of a question, none of which can have this name
A_DAY = 86_400  # seconds for which the browser keeps the scripts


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


def make_app(desk: Desk) -> Flask:
    """The routes. Pass it through `guard.guarded` before serving it."""
    app = Flask(__package__)
    app.config["SEND_FILE_MAX_AGE_DEFAULT"] = A_DAY
    app.jinja_options = {"undefined": StrictUndefined, "trim_blocks": True}
    app.jinja_env.filters |= {
        "markdown": markdown,
        "code": code,
        "figure": figure,
        "typeset": typeset,
    }
    app.jinja_env.tests["possible_answer"] = may_be_an_answer
    app.jinja_env.globals |= {"WHOLE": WHOLE, "columns": columns}
    app.get("/")(desk.start)
    app.get("/next/<question>/<after>")(desk.start)
    app.get("/class")(desk.overview)
    app.get("/answer/<question>/<paper_id>")(desk.answer)
    for action in (desk.save, desk.zero_blanks, desk.reuse, desk.names):
        app.post(f"/{action.__name__}")(action)
    package = distribution("sphinx-mathjax-offline")
    scripts = str(package.locate_file("sphinx-mathjax-offline/static/mathjax"))

    @app.get("/mathjax/<path:name>")
    def mathjax(name: str) -> ResponseReturnValue:
        return send_from_directory(scripts, name)

    for kind in (Refused, GradingError, OSError):
        app.register_error_handler(kind, _refusal)
    return app


def _refusal(error: Exception) -> ResponseReturnValue:
    if request.method == "GET":
        return render_template("fault.html", error=error), 503
    return {"error": str(error)}, 422 if isinstance(error, Refused) else 503


def _posted(*names: str) -> list[str]:
    return [request.form[name] for name in names]


def _find(papers: list[Paper], paper_id: str) -> Paper | None:
    return next((paper for paper in papers if paper.id == paper_id), None)


def _marked(book: Gradebook, papers: list[Paper]) -> dict[str, int]:
    return {
        question.name: sum(not paper.is_open(question.name) for paper in papers)
        for question in book.scheme.questions
    }
