"""Reading a master notebook in Otter's format, with Otter's own parser."""

import hashlib
import json
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from typing import Any, NamedTuple

import nbformat
from nbformat import NotebookNode
from otter.assign import blocks
from otter.assign.assignment import Assignment as OtterConfig
from otter.assign.notebook_transformer import NotebookTransformer
from otter.assign.solutions import (
    ANSWER_CELL_TAG,
    SOLUTION_CELL_TAG,
    strip_solutions_and_output,
)
from otter.assign.tests_manager import AssignmentTestsManager
from otter.assign.utils import has_tag
from otter.test_files import TestFile

from unrolled.grading import GradingError
from unrolled.grading.assignment import leaks, short_form
from unrolled.grading.assignment.checks_cell import checks_source
from unrolled.grading.assignment.landmarks import QUESTION, is_problem
from unrolled.grading.assignment.model import Assignment, Case, Question
from unrolled.grading.assignment.rules import read_rules, state_rules
from unrolled.grading.assignment.statements import Statement, split
from unrolled.grading.kernel.watch import Rule

__all__ = ["QUESTION", "Master", "parse_master", "read_master"]

RESERVED = {"student", "file", "status", "score", "max_score"}
DOCTEST = """def test(env):
    from unrolled.grading.learner import require_doctest
    require_doctest({!r}, env)"""


class Master(NamedTuple):
    """A master notebook, taken apart."""

    assignment: Assignment
    solved: list[NotebookNode]  # the cells without Otter's blocks and tests
    blank: list[NotebookNode]  # and without the solutions too
    tests: AssignmentTestsManager
    notebook: NotebookNode  # as it was written
    ids: Collection[str]  # the cells' ids that the handout's are made from


def read_master(path: Path) -> Master:
    """Read a master, or say what is wrong with it."""
    with _explained(path):
        text = path.read_text(encoding="utf-8-sig")
        notebook = nbformat.reads(text, as_version=4)
        # nbformat gives a random id to a cell that has none in the file.
        ids = {cell["id"] for cell in json.loads(text).get("cells", []) if "id" in cell}
    return parse_master(notebook, path, ids)


def parse_master(
    notebook: NotebookNode, path: Path, ids: Collection[str] = ()
) -> Master:
    """Take apart a master that is in memory. Only its ``files`` need lie by ``path``.

    A cell whose id is not in ``ids`` is known by its place, so that the same cells
    always give the same handout.
    """
    with _explained(path):
        return _parse(notebook, path.resolve(), ids)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (GradingError, OSError):
        raise
    except Exception as error:  # Otter reports a malformed master in many types
        raise GradingError(f"{path} is not a master notebook: {error}") from None


def _parse(written: NotebookNode, path: Path, ids: Collection[str]) -> Master:
    if any(map(is_problem, written.cells)):
        raise GradingError(
            f"{path.name} sets each student a problem of their own. Give it to `unrolled "
            "assign` with --roster and --secret, and give that folder to `unrolled grade`."
        )
    notebook = deepcopy(written)
    notebook.cells = _labelled(notebook.cells)
    rules = read_rules(notebook.cells)
    state_rules(notebook.cells, rules)
    config = OtterConfig()
    config.lang = "python"
    config.master = path
    is_short = any(map(short_form.is_short, written.cells))
    if is_short:
        config.update({"tests": {"ok_format": False}})
    tests = AssignmentTestsManager(config)
    transformer = NotebookTransformer(config, tests)
    solved = transformer.transform_notebook(notebook).transformed_nb
    solved.cells = [cell for cell in solved.cells if _is_wanted(cell)]
    if config.seed.variable or config.plugins:
        raise GradingError(f"{path.name}: Otter's seed and plugins are not supported.")
    blank = strip_solutions_and_output(config, solved)
    leaks.require_no_stray_solution(path, blank.cells)
    leaks.require_something_removed(solved.cells, blank.cells)
    if is_short:
        leaks.require_no_stray_rubric(blank.cells)
    questions = [
        _question(tests, question, solved.cells, rules.get(question.name, []))
        for question in tests._questions.values()
    ]
    if not questions:
        raise GradingError(
            f"{path} has no `# QUESTION` or `# BEGIN QUESTION` cell, so it is no master."
        )
    files = _support_files(path, config.files)
    answers = _statements(solved.cells, SOLUTION_CELL_TAG)
    answered = {name for statement in answers for name in statement.binds}
    given = [
        statement.source
        for statement in _statements(solved.cells)
        if statement.imports or (statement.defines and not statement.binds & answered)
    ]
    digest = hashlib.sha256(json.dumps([c.source for c in notebook.cells]).encode())
    for file in files.values():
        digest.update(file.read_bytes())
    assignment = Assignment(
        name=config.name or path.stem,
        questions=questions,
        answer_names={
            name for s in _statements(blank.cells, ANSWER_CELL_TAG) for name in s.binds
        },
        answered=answered,
        given=given,
        handout=[(c.metadata.get(QUESTION, ""), c.source) for c in blank.cells],
        files=files,
        master=path,
        digest=digest.hexdigest(),
    )
    assignment = assignment._replace(checks=checks_source(assignment))
    return Master(assignment, solved.cells, blank.cells, tests, written, ids)


def _labelled(cells: list[NotebookNode]) -> list[NotebookNode]:
    """Each cell with the name of its question, which Otter's output does not keep."""
    cells = [cell for cell in cells if cell.source.strip()]
    cells = blocks.extract_all_fenced_otter_cells(short_form.spelt_out(cells))
    current = ""
    seen = set()
    for cell in cells:
        # Otter reads markers from the first line.
        cell.source = cell.source.lstrip("\n")
        if cell.cell_type == "code" and re.search(
            r"\n\s*#\s*HIDDEN\s*$", cell.source, re.M
        ):
            raise ValueError(f"in {current}, `# HIDDEN` must be its cell's first line")
        if blocks.is_block_boundary_cell(cell, blocks.BlockType.QUESTION):
            current = blocks.get_cell_config(cell)["name"]
            if not re.fullmatch(r"\w[\w.-]*", str(current)) or current in RESERVED:
                raise ValueError(f"a question cannot be called {current!r}")
            if not isinstance(current, str) or current in seen:
                raise ValueError(f"give question {current} a name of its own, like q1")
            seen.add(current)
        elif blocks.is_block_boundary_cell(cell, blocks.BlockType.QUESTION, end=True):
            current = ""
        cell.metadata[QUESTION] = current
    if current:
        raise ValueError(f"question {current} has no `# END QUESTION` cell")
    return cells


def _is_wanted(cell: NotebookNode) -> bool:
    """Drop the cells and comments that only Otter's own client and PDF export use."""
    cell.source = re.sub(r"<!-- (BEGIN|END) QUESTION -->\s*", "", cell.source)
    added_by_otter = QUESTION not in cell.metadata
    return bool(cell.source) and (
        not added_by_otter
        or has_tag(cell, ANSWER_CELL_TAG)
        or cell.source.startswith("grader.check(")
    )


def _question(
    tests: AssignmentTestsManager,
    config: Any,
    cells: list[NotebookNode],
    banned: list[str],
) -> Question:
    own = [cell for cell in cells if cell.metadata.get(QUESTION) == config.name]

    def text(solution: bool) -> str:
        return "\n\n".join(
            cell.source
            for cell in own
            if cell.cell_type == "markdown"
            and has_tag(cell, SOLUTION_CELL_TAG) == solution
        )

    info = tests._create_test_file_info(config.name)
    cases = []
    if info["test_cases"]:
        for case in TestFile.resolve_test_file_points(
            info["points"], info["test_cases"]
        ):
            doctest = tests.assignment.tests.ok_format
            source = DOCTEST.format(case.body) if doctest else case.body
            cases.append(
                Case(source, case.points, case.hidden, case.failure_message or "")
            )
    if bool(cases) == config.manual:
        raise ValueError(f"{config.name} needs either tests or `manual: true`")
    points = tests.determine_question_point_value(config)
    answers = {name for s in _statements(own, SOLUTION_CELL_TAG) for name in s.binds}
    taken = set(re.findall(r"\w+", "\n".join(case.source for case in cases)))
    return Question(
        config.name,
        points,
        config.manual,
        config.all_or_nothing,
        cases,
        text(False),
        text(True),
        Rule(banned, sorted(answers & taken)),
    )


def _statements(cells: list[NotebookNode], tag: str = "") -> list[Statement]:
    code = [cell for cell in cells if cell.cell_type == "code"]
    return split(cell.source for cell in code if not tag or has_tag(cell, tag))[0]


def _support_files(master: Path, names: list[str]) -> dict[str, Path]:
    files = {}
    for name in names:
        path = (master.parent / name).resolve(strict=True)
        if not path.is_relative_to(master.parent) or master.is_relative_to(path):
            raise ValueError(f"`files` must lie beside the master, and {name} does not")
        for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
            if file.is_file():
                files[file.relative_to(master.parent).as_posix()] = file
    return files
