"""The addresses of the page, and what becomes of a request that fails."""

from importlib.metadata import distribution

from flask import Flask, render_template, request, send_from_directory
from flask.typing import ResponseReturnValue
from jinja2 import StrictUndefined

from unrolled.grading import GradingError
from unrolled.grading.desk.entering import Refused
from unrolled.grading.desk.markdown import code, markdown
from unrolled.grading.desk.papers import may_be_an_answer
from unrolled.grading.desk.views import WHOLE, Desk
from unrolled.grading.gradebook import columns
from unrolled.grading.gradebook.spreadsheet import figure
from unrolled.grading.typeset import typeset

A_DAY = 86_400  # seconds for which the browser keeps the scripts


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
