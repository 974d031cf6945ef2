"""What a lecturer hands out: the students' notebook, and Gradescope's autograder."""

import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from unrolled.authoring import AuthoringError
from unrolled.authoring.course import PACKAGE, installed_course, write_course
from unrolled.authoring.needs import needs
from unrolled.authoring.notebooks import code_cells
from unrolled.authoring.setup_cell import is_setup_cell, setup_cell
from unrolled.authoring.stored_models import loaded_files
from unrolled.authoring.wheel import build_code_wheel
from unrolled.grading.assignment.gradescope import write_autograder
from unrolled.grading.assignment.handout import FOLDED, exercise_notebook
from unrolled.grading.assignment.master import Master
from unrolled.user_files import replace_file


def write_handout(master: Master, out: Path) -> list[Path]:
    """The students' notebook, the files and models that it loads, and a wheel for Colab.

    A file in ``out`` that holds something else stops it, before anything is written.
    """
    notebook = with_setup_cell(exercise_notebook(master), requirements(master))
    files = {master.assignment.master.name: as_bytes(notebook)} | companions(master)
    paths = {out / name: data for name, data in files.items()}
    write_unless_in_use(paths)
    return [*paths, write_wheel(out)]


def write_gradescope(master: Master, out: Path) -> Path:
    """Otter's autograder, which installs only what this assignment imports."""
    with tempfile.TemporaryDirectory() as folder:
        wheel = _installed_code_wheel(Path(folder), list(requirements(master).values()))
        write_autograder(master, wheel, out / "autograder.zip")
    return out / "autograder.zip"


def companions(master: Master) -> dict[str, bytes]:
    """The files and the reference models that the students' notebook loads."""
    files = {name: path.read_bytes() for name, path in master.assignment.files.items()}
    sources = (cell.source for cell in master.blank if cell.cell_type == "code")
    return files | {p.name: p.read_bytes() for p in loaded_files(PACKAGE, sources)}


def requirements(master: Master) -> dict[str, str]:
    """Those of the packages that the master imports, by their names."""
    sources = [cell.source for cell in code_cells(master.notebook)]
    sources.append("import unrolled.grading.learner")  # the cell of checks does
    return needs(installed_course() / "pyproject.toml", PACKAGE, sources)


def with_setup_cell(notebook: NotebookNode, packages: Iterable[str]) -> NotebookNode:
    """A private master may lack the cell, or have one that lists another set's needs."""
    cells = notebook.cells
    first = next(k for k, cell in enumerate(cells) if cell.cell_type == "code")
    if not is_setup_cell(cells[first].source):
        cells.insert(first, new_code_cell(id="set-up", metadata=FOLDED))
    cells[first].source = setup_cell(packages)
    return notebook


def as_bytes(notebook: NotebookNode) -> bytes:
    """The notebook's file."""
    return f"{nbformat.writes(notebook)}\n".encode()


def write_unless_in_use(files: Mapping[Path, bytes]) -> None:
    """Write all of them, or none if one's place holds something else."""
    for path, data in files.items():
        if path.exists() and path.read_bytes() != data:
            raise AuthoringError(
                f"{path} is in use, and was kept: choose another --out."
            )
    for path, data in files.items():
        replace_file(path, data)


def write_wheel(out: Path) -> Path:
    """The course's code, for a notebook's first cell to install."""
    with tempfile.TemporaryDirectory() as folder:
        wheel = _installed_code_wheel(Path(folder))
        replace_file(out / wheel.name, wheel.read_bytes())
    return out / wheel.name


def _installed_code_wheel(folder: Path, dependencies: list[str] | None = None) -> Path:
    write_course(course := folder / "course")
    return build_code_wheel(course, folder, dependencies)
