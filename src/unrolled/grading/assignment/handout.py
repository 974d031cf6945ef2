"""The two notebooks made from a master: the exercises, and the worked solutions."""

import re
from collections import Counter
from collections.abc import Collection
from copy import deepcopy

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from unrolled.grading.assignment.checks_cell import checks_source, guarded
from unrolled.grading.assignment.folding import fold, is_folded, is_hidden_on_site
from unrolled.grading.assignment.landmarks import CHECKS_ID, PLACEHOLDER, QUESTION
from unrolled.grading.assignment.master import Master
from unrolled.grading.assignment.stamps import digest, stamp_cells, store_stamps

KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
LANGUAGE = {"name": "python", "pygments_lexer": "ipython3"}
FOLDED = {
    "tags": ["hide-input"],
    "cellView": "form",
    "jupyter": {"source_hidden": True},
}
PROMPT = re.compile(r"^[^\n]*# BEGIN PROMPT.*?# END PROMPT *$\n?", re.S | re.M)
MARKER = re.compile(
    r"^ *# (BEGIN|END) SOLUTION.*\n?| *# ?(SOLUTION( NO PROMPT)?|SEED) *$", re.M
)


def exercise_notebook(master: Master) -> NotebookNode:
    """What a student gets: no solution, no hidden test, and no need for other files."""
    return _finished(master, deepcopy(master.blank))


def solution_notebook(master: Master) -> NotebookNode:
    """The same notebook with its answers, explanations and rubrics, free of markers."""
    cells = [c for c in deepcopy(master.solved) if PLACEHOLDER not in c.source]
    for cell in cells:
        if cell.cell_type == "code":
            cell.source = MARKER.sub("", PROMPT.sub("", cell.source)).rstrip()
    cells[0].source = cells[0].source.replace("# Exercises", "# Solutions", 1)
    return _finished(master, cells)


def _finished(master: Master, cells: list[NotebookNode]) -> NotebookNode:
    assignment = master.assignment
    cells = [cell for cell in cells if cell.source.strip()]
    first = next(k for k, cell in enumerate(cells) if cell.metadata.get(QUESTION))
    _give_stable_ids(master.ids, cells)
    _tag(cells[0], "navigation")
    for cell in cells:
        if QUESTION not in cell.metadata:  # then Otter added it
            _tag(cell, "check" if cell.cell_type == "code" else "answer")
    checks = new_code_cell(checks_source(assignment), id=CHECKS_ID, metadata=FOLDED)
    cells.insert(first, _tag(checks, "checks"))
    cells.append(_tag(new_markdown_cell("## Your total", id="total-heading"), "total"))
    cells.append(_tag(new_code_cell("grader.total()", id="total"), "total"))
    for cell in cells:
        cell.source = guarded(cell.source)
        folded = is_hidden_on_site(cell) or is_folded(cell)
        tags = [tag for tag in cell.metadata.get("tags", []) if "otter" not in tag]
        cell.metadata = {"tags": tags} if tags else {}
        if folded:
            fold(cell)
    metadata = {"kernelspec": KERNEL, "language_info": LANGUAGE}
    metadata["otter"] = {"assignment_name": assignment.name}
    notebook = new_notebook(cells=cells, metadata=metadata)
    store_stamps(notebook, stamp_cells(notebook))
    return notebook


def _tag(cell: NotebookNode, role: str) -> NotebookNode:
    """Say what a cell is for, so that the PDF can leave it out."""
    cell.metadata["tags"] = [*cell.metadata.get("tags", []), role]
    return cell


def _give_stable_ids(saved_ids: Collection[str], cells: list[NotebookNode]) -> None:
    """From the master's own ids, or else from a cell's question and its role there."""
    roles: Counter[tuple[str, str, bool]] = Counter()
    question = ""
    for cell in cells:
        question = cell.metadata.get(QUESTION, question)
        if cell.get("id") in saved_ids:
            cell["id"] = digest(cell.id)
        else:
            added_by_otter = QUESTION not in cell.metadata
            role = (question, cell.cell_type, added_by_otter)
            roles[role] += 1
            cell["id"] = digest(role, roles[role])
