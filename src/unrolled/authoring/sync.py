"""Filling a chapter's marked cells from the package, which is the only source.

A cell that starts with ``# source: unrolled.scratch.lstm:lstm_forward`` holds that
whole function or class. Several names may follow the colon, separated by commas.
"""

import ast
import re
from pathlib import Path

from nbformat import NotebookNode

from unrolled.authoring import AuthoringError
from unrolled.authoring.course import package_of
from unrolled.authoring.import_graph import module_file
from unrolled.authoring.needs import needs
from unrolled.authoring.notebooks import code_cells
from unrolled.authoring.setup_cell import is_setup_cell, setup_cell
from unrolled.grading.assignment.folding import (
    fold,
    is_folded,
    is_hidden_on_site,
    match_output_to_tags,
    unfold,
)
from unrolled.grading.assignment.landmarks import SETUP_HEADING
from unrolled.grading.assignment.stamps import digest

FILLED_WITH = "unrolled_digest"  # in a cell's metadata: what sync last put there
MARKER = re.compile(r"# source: (unrolled(?:\.\w+)+):(\w+(?:, \w+)*)")
MEANT_AS_MARKER = re.compile(r"^\s*#+\s*(source\s*:|\w+\W+unrolled\.[\w.]+\s*:)", re.I)


def marker_of(source: str) -> re.Match[str] | None:
    """The cell's marker, if it has one. A near miss is an error, not a comment."""
    for number, line in enumerate(source.splitlines()):
        if MEANT_AS_MARKER.match(line) and (number or not MARKER.fullmatch(line)):
            raise AuthoringError(
                f"Malformed marker {line!r}: it must be the first line of its cell "
                "and read `# source: unrolled.package.module:name`."
            )
    return MARKER.match(source)


def definition(root: Path, module: str, name: str) -> str:
    """The text of a top-level function or class, decorators included."""
    if path := module_file(package_of(root), module):
        text = path.read_text(encoding="utf-8")
        for node in ast.parse(text).body:
            if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name == name:
                first = min(part.lineno for part in [node, *node.decorator_list])
                return "\n".join(text.split("\n")[first - 1 : node.end_lineno])
    raise AuthoringError(f"A marker names {module}:{name}, which does not exist.")


def sync_cells(root: Path, notebook: NotebookNode) -> list[str]:
    """Refill the marked cells and the set-up cell, and fold what tags hide.

    Returns the first line of each cell that changed.
    """
    changed = []
    for cell in code_cells(notebook):
        before = (cell.source, is_folded(cell))
        is_setup = is_setup_cell(cell.source)
        if marker := marker_of(cell.source):
            bodies = [definition(root, marker[1], n) for n in marker[2].split(", ")]
            _fill(cell, marker[0] + "\n" + "\n\n\n".join(bodies))
        elif is_setup:
            _fill(cell, setup_cell(_needs(root, notebook)))
        if is_setup or is_hidden_on_site(cell):
            fold(cell)
        elif is_folded(cell):
            unfold(cell)
        match_output_to_tags(cell)
        if (cell.source, is_folded(cell)) != before:
            changed.append(cell.source.partition("\n")[0])
    return changed


def may_be_edited(cell: NotebookNode) -> bool:
    """Whether a cell that is due to be refilled holds more than sync put there."""
    body = _body(cell.source)
    return bool(body) and cell.metadata.get(FILLED_WITH) != digest(body)


def _needs(root: Path, notebook: NotebookNode) -> dict[str, str]:
    sources = [cell.source for cell in code_cells(notebook)]
    return needs(root / "pyproject.toml", package_of(root), sources)


def _fill(cell: NotebookNode, source: str) -> None:
    cell.source = source
    cell.metadata[FILLED_WITH] = digest(_body(source))


def _body(source: str) -> str:
    """What follows the marker, which is the author's to change."""
    marker = MARKER.match(source)
    return source.removeprefix(marker[0] if marker else SETUP_HEADING).strip()
