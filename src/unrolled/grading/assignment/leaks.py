"""Refusing a master whose handout would show a solution."""

import re
from pathlib import Path

from nbformat import NotebookNode
from otter.assign.solutions import SOLUTION_CELL_TAG
from otter.assign.utils import has_tag

from unrolled.grading import GradingError
from unrolled.grading.assignment.landmarks import QUESTION
from unrolled.grading.assignment.short_form import RUBRIC


def require_no_stray_solution(path: Path, cells: list[NotebookNode]) -> None:
    """No marker may be left among the handout's cells."""
    for cell in cells:
        if line := re.search(
            r".*#\s*(BEGIN\s+SOLUTION|SOLUTION\s*$)", cell.source, re.M
        ):
            raise GradingError(
                f"{path.name}: `{line[0].strip()}` is misspelt or lies outside a "
                "solution block, so students would see that solution."
            )


def require_something_removed(
    solved: list[NotebookNode], blank: list[NotebookNode]
) -> None:
    """Each answer must differ from its blank."""

    def code(cells: list[NotebookNode], name: str) -> list[str]:
        own = (cell for cell in cells if cell.metadata.get(QUESTION) == name)
        return [cell.source for cell in own if cell.cell_type == "code"]

    for cell in solved:
        if cell.cell_type == "code" and has_tag(cell, SOLUTION_CELL_TAG):
            name = cell.metadata[QUESTION]
            if code(solved, name) == code(blank, name):
                raise ValueError(
                    f"no line of {name}'s answer is marked with `# BEGIN SOLUTION` or "
                    "`# SOLUTION`, so students would see all of it"
                )


def require_no_stray_rubric(handout: list[NotebookNode]) -> None:
    """A mistyped ``# QUESTION`` leaves its solution outside any question."""
    for cell in handout:
        if cell.cell_type == "markdown" and (start := RUBRIC.match(cell.source)):
            raise ValueError(
                f"a cell that starts `{start[0].strip()}` is under no question, so "
                "students would see it. Does its question's cell start with the settings?"
            )
