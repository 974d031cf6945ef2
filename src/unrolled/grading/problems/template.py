"""A master with places for problems, and filling those for one student."""

import math
import re
from collections.abc import Mapping
from copy import deepcopy
from pathlib import Path
from typing import NamedTuple

import nbformat
import yaml
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook, new_raw_cell
from otter.assign.blocks import BlockType, is_block_boundary_cell

from unrolled.grading import GradingError
from unrolled.grading.assignment.landmarks import PROBLEM, is_problem
from unrolled.grading.assignment.short_form import is_short
from unrolled.grading.assignment.stamps import digest
from unrolled.grading.problems.drawing import Problem, Slot, problem_cells
from unrolled.grading.problems.families import FAMILIES

INTRODUCTION = """# Exercises: a backward pass of your own

The layer below was drawn at random from a large family, so you will find its backward \
pass in no book. Derive it, and then write it in NumPy.

Run the cells above the first question. Then fill in your answer, run it, and run the \
check below it. Do not change a function's arguments in place. When a course marks the \
notebook, it also tries your answer on other inputs, and a person reads the derivation."""


class Template(NamedTuple):
    """A notebook, and its places by the number of their cell."""

    notebook: NotebookNode
    path: Path
    slots: dict[int, Slot]

    @property
    def digest(self) -> str:
        """Of what its cells say."""
        return digest([cell.source for cell in self.notebook.cells])

    def filled(
        self, problems: Mapping[str, Problem], student: str = ""
    ) -> NotebookNode:
        """An ordinary master, given a problem for each place's name."""
        cells: list[NotebookNode] = []
        for number, cell in enumerate(deepcopy(self.notebook.cells)):
            slot = self.slots.get(number)
            cells += problem_cells(problems[slot.name], slot) if slot else [cell]
        if student:
            heading = f"**This notebook is for {_as_text(student)}.**"
            cells.insert(_first_question(cells), new_markdown_cell(heading))
        for number, cell in enumerate(cells):
            cell["id"] = f"cell-{number}"
        return new_notebook(cells=cells, metadata=self.notebook.metadata)


def family_template(family: str) -> Template:
    """An assignment of one problem."""
    name = f"own_{family}"
    cells = [
        new_raw_cell(f"# ASSIGNMENT CONFIG\nname: {name}"),
        new_markdown_cell(INTRODUCTION),
        new_raw_cell(f"{PROBLEM}\nfamily: {family}"),
    ]
    return _template(new_notebook(cells=cells), Path(f"{name}.ipynb"))


def read_template(path: Path) -> Template:
    """A lecturer's master, which must have a place for a problem."""
    try:
        notebook = nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise GradingError(f"{path} is not a master notebook: {error}") from None
    template = _template(notebook, path)
    if not template.slots:
        raise GradingError(
            f"{path} has no `{PROBLEM}` cell, so every student would get the same "
            f"notebook. Add one, or name a family in its place: {', '.join(FAMILIES)}."
        )
    return template


def _template(notebook: NotebookNode, path: Path) -> Template:
    slots = {
        number: _slot(path, cell.source)
        for number, cell in enumerate(notebook.cells)
        if is_problem(cell)
    }
    names = [slot.name for slot in slots.values()]
    if len(set(names)) < len(names):
        raise GradingError(f"{path}: give each `{PROBLEM}` a `name:` of its own.")
    return Template(notebook, path, slots)


def _slot(path: Path, source: str) -> Slot:
    place = f"{path}, in a `{PROBLEM}` cell"
    try:
        settings = yaml.safe_load(source)
        slot = Slot(**{"name": settings["family"]} | settings)
    except (yaml.YAMLError, TypeError, KeyError):
        raise GradingError(
            f"{place}: write a line such as `family: cell`. The other settings are "
            f"{', '.join(Slot._fields[1:])}."
        ) from None
    if slot.family not in list(FAMILIES):
        raise GradingError(f"{place}: the families are {', '.join(FAMILIES)}.")
    if not re.fullmatch(r"[a-z][a-z0-9_]*", str(slot.name)):
        raise GradingError(f"{place}: a name has small letters, digits and _ only.")
    for points in slot.code_points, slot.derivation_points:
        if type(points) not in (int, float) or not 0 < points < math.inf:
            raise GradingError(f"{place}: points must be a number above 0.")
    return slot


def _first_question(cells: list[NotebookNode]) -> int:
    return next(
        number
        for number, cell in enumerate(cells)
        if is_short(cell) or is_block_boundary_cell(cell, BlockType.QUESTION)
    )


def _as_text(name: str) -> str:
    """With character references, so that neither Markdown nor TeX reads its marks."""
    return re.sub(r"[^\w ,.'-]|_", lambda mark: f"&#{ord(mark[0])};", name)
