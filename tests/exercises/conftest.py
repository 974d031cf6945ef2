"""The exercise sets and their coded questions, as fixtures that run over them all."""

import inspect
import re
import tomllib
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from otter.assign.solutions import ANSWER_CELL_TAG, SOLUTION_CELL_TAG

from unrolled.grading.assignment.master import read_master

ROOT = Path(__file__).parents[2]
SETS = [path.stem for path in sorted(ROOT.glob("solutions/*.ipynb"))]
ANSWERS = {
    name: tomllib.loads(
        (ROOT / f"tests/exercises/answers/{name}.toml").read_text("utf-8")
    )
    for name in SETS
}
TABLE = re.compile(r"^\| `(\w+)` \| Shape or type \|\n.*\n((?:\|.*\n?)+)", re.M)


@cache
def _master(name):
    return read_master(ROOT / f"solutions/{name}.ipynb")


class Exercise:
    """One coded question, with its known answers."""

    def __init__(self, set_name, name):
        self.master = _master(set_name)
        questions = {each.name: each for each in self.master.assignment.questions}
        self.prompt = questions[name].prompt
        self.cases = questions[name].cases
        self.rule = questions[name].rule
        self.wrong = ANSWERS[set_name][name]["wrong"]
        self.right = ANSWERS[set_name][name]["right"]
        self.solution = _code(self.master.solved, name, SOLUTION_CELL_TAG)[0]
        self.handed_out = _code(self.master.blank, name, ANSWER_CELL_TAG)

    def stated_shapes(self):
        """For each function, its arguments and its results, as (name, shape or type)."""
        stated = {}
        for function, rows in TABLE.findall(self.prompt):
            arguments, results = [], []
            for label, form in re.findall(r"\| (.+?) \| (.+) \|", rows):
                side = results if label.startswith("returns") else arguments
                side += [(name, form) for name in re.findall(r"`(\w+)`", label) or [""]]
            stated[function] = arguments, results
        return stated

    def notebook(self, answer):
        """The names of a notebook in which nothing else has been answered."""
        namespace = {}
        for cell in self.master.blank:
            if cell.cell_type == "code" and not cell.source.startswith("grader."):
                exec(cell.source, namespace)
        exec(answer, namespace)
        return namespace

    def objections(self, namespace):
        """What the public and the hidden test each assert, or None. A crash is raised."""
        public, hidden = self.cases
        assert hidden.hidden and not public.hidden
        return _objection(public, namespace), _objection(hidden, namespace)


def _code(cells, question, tag):
    return [
        cell.source
        for cell in cells
        if cell.metadata.get("unrolled_question") == question
        and cell.cell_type == "code"
        and tag in cell.metadata.get("tags", [])
    ]


def _objection(case, namespace):
    defined = {}
    exec(case.source, defined)  # with no globals, as under Otter on Gradescope
    _, test = defined.popitem()
    try:
        with np.errstate(all="ignore"):
            test(*(namespace[name] for name in inspect.signature(test).parameters))
    except AssertionError as error:
        return str(error)
    return None


@pytest.fixture(params=SETS)
def name(request):
    return request.param


@pytest.fixture
def master(name):
    return _master(name)


@pytest.fixture
def exercise_called():
    return Exercise


@pytest.fixture
def known_answers(name):
    return ANSWERS[name]


@pytest.fixture(
    params=[(name, question) for name in SETS for question in ANSWERS[name]],
    ids="-".join,
)
def exercise(request):
    return Exercise(*request.param)
