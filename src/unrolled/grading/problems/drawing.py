"""Drawing one problem, and writing it as the cells of a master."""

import hashlib
import re
from collections.abc import Container
from random import Random
from typing import NamedTuple

import yaml
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_raw_cell

from unrolled.grading.problems import code, wording
from unrolled.grading.problems.families import FAMILIES
from unrolled.grading.problems.layer import Layer

MAY_NOT_USE = ["autograd", "finite_differences"]
DECIMAL = re.compile(r"\d+\.\d+")


class Slot(NamedTuple):
    """A place in a master for a problem of each student's own."""

    family: str
    name: str  # of its functions and questions
    code_points: float = 6
    derivation_points: float = 4


class Problem(NamedTuple):
    """A layer, and the seeds of its two tests."""

    layer: Layer
    public_seed: int
    hidden_seed: int

    @property
    def label(self) -> str:
        """A digest of the answer. Problems that differ only in constants share it."""
        answer = DECIMAL.sub("", "\n".join(code.backward_lines(self.layer)))
        return hashlib.sha256(answer.encode()).hexdigest()[:10]

    def sources(self, name: str) -> tuple[str, str, str, str]:
        """The given code, the answer, the public test and the hidden test."""
        return (
            code.given_code(self.layer, name, self.label),
            code.answer_code(self.layer, name),
            code.check_code(self.layer, name, hidden=False, seed=self.public_seed),
            code.check_code(self.layer, name, hidden=True, seed=self.hidden_seed),
        )


def draw_problem(family: str, rng: Random, taken: Container[str] = ()) -> Problem:
    """A problem whose label is not ``taken``, and whose solution passes its tests."""
    while True:
        layer = FAMILIES[family].draw(rng)
        problem = Problem(layer, rng.randrange(10**6), rng.randrange(10**12))
        if problem.label not in taken and _is_fair(problem):
            return problem


def _is_fair(problem: Problem) -> bool:
    """Finite differences can miss a right answer, at an input where the layer is steep."""
    try:
        exec("\n".join(problem.sources("layer")), {})
    except AssertionError:
        return False
    return True


def question_names(name: str) -> tuple[str, str]:
    """Those of a problem's derivation, and of its code."""
    return f"{name}_derivation", f"{name}_code"


def problem_cells(problem: Problem, slot: Slot) -> list[NotebookNode]:
    """Two questions: the derivation, and then the code."""
    layer = problem.layer
    derivation, coded = question_names(slot.name)
    return [
        _begin(name=derivation, points=slot.derivation_points),
        new_markdown_cell(
            f"## {layer.title}: the derivation\n\n"
            f"*{wording.points(slot.derivation_points)}, about 45 minutes.*\n\n"
            + wording.derivation_prompt(layer)
        ),
        new_markdown_cell(wording.HINT),
        new_markdown_cell(wording.worked_solution(layer)),
        new_markdown_cell(wording.rubric(layer, slot.derivation_points)),
        _begin(
            name=coded,
            points=slot.code_points,
            all_or_nothing=True,
            may_not_use=MAY_NOT_USE,
        ),
        new_markdown_cell(
            f"## {layer.title}: the code\n\n"
            f"*{wording.points(slot.code_points)}, about 30 minutes.*\n\n"
            + wording.code_prompt(layer, slot.name, code.results(layer))
        ),
        *map(new_code_cell, problem.sources(slot.name)),
        new_raw_cell("# END QUESTION"),
    ]


def _begin(**settings: object) -> NotebookNode:
    lines = yaml.safe_dump(settings, sort_keys=False).strip()
    return new_raw_cell(f"# QUESTION\n{lines}")
