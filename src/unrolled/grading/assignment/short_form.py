"""Questions that start with ``# QUESTION``, spelt out in Otter's blocks.

Such a question needs no other marker, since each of its cells shows what it is.
"""

import re
from copy import deepcopy

from nbformat import NotebookNode
from nbformat.v4 import new_raw_cell
from otter.assign import blocks

MARKER = re.compile(r"\s*# *QUESTION[ \r]*$", re.M | re.I)
FENCED = re.compile(rf"\s*```otter({MARKER.pattern}.*?)^```\s*", re.S | re.M | re.I)
ANSWER = re.compile(r"#\s*(BEGIN\s+SOLUTION|SOLUTION\b)")
TEST = re.compile(r"^def test", re.M)
RUBRIC = re.compile(r"\s*\*\*(Solution|Rubric)[.:]?\*\*")


def is_short(cell: NotebookNode) -> bool:
    """Whether the cell starts such a question."""
    pattern = {"raw": MARKER, "markdown": FENCED}.get(cell.cell_type)
    return bool(pattern and pattern.match(cell.source))


def spelt_out(cells: list[NotebookNode]) -> list[NotebookNode]:
    """The cells with Otter's markers. A question in Otter's own form is left as it is."""
    done = []
    question: list[NotebookNode] = []
    for cell in cells:
        begins = blocks.is_block_boundary_cell(cell, blocks.BlockType.QUESTION)
        ends = blocks.is_block_boundary_cell(cell, blocks.BlockType.QUESTION, end=True)
        if question and (is_short(cell) or begins or ends):
            done += _blocks(question)
            question = []
            if ends:
                continue
        (question if question or is_short(cell) else done).append(cell)
    return done + (_blocks(question) if question else [])


def _blocks(question: list[NotebookNode]) -> list[NotebookNode]:
    first, *cells = question
    settings = first.source
    if first.cell_type == "markdown" and (fence := FENCED.match(first.source)):
        settings = fence[1]
        cells.insert(0, deepcopy(first))  # which keeps its id and its pictures
        cells[0].source = first.source[fence.end() :]
    start = new_raw_cell(MARKER.sub("# BEGIN QUESTION", settings, count=1))
    name = blocks.get_cell_config(start).get("name")
    if name is None:
        raise ValueError("each `# QUESTION` needs a `name:`")
    prompt, solution, tests = _sorted(name, [c for c in cells if c.source.strip()])
    if not any(cell.cell_type == "code" for cell in solution):
        if tests:
            raise ValueError(f"{name} has tests, but no code marked `# BEGIN SOLUTION`")
        start.source += "\nmanual: true"
    inside = [*prompt, *_block("SOLUTION", solution), *_block("TESTS", tests)]
    return [start, *inside, new_raw_cell("# END QUESTION")]


def _sorted(name: str, cells: list[NotebookNode]) -> list[list[NotebookNode]]:
    """The prompt, the solution and the tests. A cell in doubt could be a secret."""
    prompt: list[NotebookNode] = []
    solution = []
    tests = []
    for cell in cells:
        is_code = cell.cell_type == "code"
        if ANSWER.search(cell.source) if is_code else RUBRIC.match(cell.source):
            solution.append(cell)
        elif is_code and TEST.search(cell.source):
            tests.append(cell)
        elif not solution and not tests:
            prompt.append(cell)
        else:
            line = cell.source.strip().partition("\n")[0]
            raise ValueError(
                f"after {name}'s answer, the cell that starts {line!r} is neither a "
                "test (`def test...`) nor a solution (`**Solution.**`). If it is for "
                "the students, put a raw cell `# END QUESTION` above it"
            )
    if not solution:
        raise ValueError(
            f"{name} has no solution: mark its code with `# BEGIN SOLUTION`, or start "
            "its text with `**Solution.**`"
        )
    return [prompt, solution, tests]


def _block(kind: str, cells: list[NotebookNode]) -> list[NotebookNode]:
    if not cells:
        return []
    return [new_raw_cell(f"# BEGIN {kind}"), *cells, new_raw_cell(f"# END {kind}")]
