"""What must hold of every notebook in the repository."""

import json
import re
from itertools import pairwise
from pathlib import Path

import nbformat
import pytest

from unrolled.authoring.contents import WHOLE_TOC
from unrolled.authoring.course import PACKAGE, notebook_paths
from unrolled.authoring.imports import shown_and_imported
from unrolled.authoring.notebooks import code_cells, read_notebook
from unrolled.authoring.outputs import output_faults
from unrolled.authoring.setup_cell import is_setup_cell
from unrolled.authoring.stored_models import LOADING, weights_files
from unrolled.authoring.sync import sync_cells
from unrolled.grading.assignment.folding import is_hidden_on_site

PATHS = notebook_paths(Path(__file__).parents[2])
WITH_CHECKS = {*range(1, 17), "P", 26, 27}


def each(paths):
    return pytest.mark.parametrize(
        "path", paths, ids=lambda p: f"{p.parent.name}/{p.stem}"
    )


every_notebook = each(PATHS)
every_chapter = each([path for path in PATHS if path.parent.name == "chapters"])


def label(path):
    """What its figures and equations start with: a number, or an appendix's initial."""
    return int(path.stem[:2]) if path.stem[0].isdigit() else path.stem[0].upper()


def prose(path):
    cells = read_notebook(path).cells
    return "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


@each([path for path in PATHS if path.parent.name != "exercises"])
def test_shown_code_is_the_package_s(path, root):
    assert sync_cells(root, read_notebook(path)) == [], "run `unrolled refresh`"


@each([path for path in PATHS if path.parent.name != "exercises"])
def test_outputs_are_fresh_and_clean(path):
    assert output_faults(read_notebook(path)) == [], "run `unrolled refresh`"


@every_notebook
def test_nothing_shown_is_also_imported(path, root):
    assert shown_and_imported(root, read_notebook(path)) == set()


@every_notebook
def test_is_valid_small_listed_and_ready_for_colab(path, root):
    notebook = read_notebook(path)
    nbformat.validate(notebook)
    assert path.stat().st_size < 1.5e6
    assert f"{path.parent.name}/{path.stem}\n" in (root / WHOLE_TOC).read_text(), (
        f"list it in {WHOLE_TOC}"
    )
    assert is_setup_cell(code_cells(notebook)[0].source)


@every_notebook
def test_cells_have_ids_of_their_own_that_are_not_positions(path):
    ids = [cell["id"] for cell in json.loads(path.read_bytes())["cells"]]
    assert len(set(ids)) == len(ids)
    assert not [name for name in ids if re.fullmatch(r"(cell-)?\d{1,4}", name)]


def test_models_are_loaded_by_literal_names_and_each_is_used():
    code = "\n".join(
        c.source for path in PATHS for c in code_cells(read_notebook(path))
    )
    names = LOADING.findall(code)
    own = code.count("load_trained(saved)")  # the file that a project has just written
    assert len(names) + own == code.count("load_trained("), (
        "the tools find no other form"
    )
    assert set(names) == {path.stem for path in weights_files(PACKAGE)}


@every_notebook
def test_markdown_is_portable(path):
    assert re.findall(r"```\{|:::|\{\w+\}`", prose(path)) == []


@every_chapter
def test_every_figure_has_alternative_text_and_the_next_caption(path):
    number = 0
    for cell, following in pairwise(read_notebook(path).cells):
        for output in cell.get("outputs", []):
            if "image/png" in output.get("data", {}):
                number += 1
                assert len(output.metadata["image/png"]["alt"]) > 30
                assert following.source.startswith(
                    f"**Figure {label(path)}.{number}.**"
                )
    assert number > 0


@every_chapter
def test_equations_are_numbered_in_order(path):
    tags = re.findall(r"\\tag\{(.*?)\}", prose(path))
    assert tags == [f"{label(path)}.{k + 1}" for k in range(len(tags))]


@every_chapter
def test_concept_checks_are_numbered_and_have_folded_answers(path):
    cells = read_notebook(path).cells
    checks = [c.source for c in cells if "concept-check" in c.metadata.get("tags", [])]
    assert len(checks) == prose(path).count("**Check ")
    for number, check in enumerate(checks, start=1):
        question, _, answer = check.partition(
            "\n\n<details>\n<summary>Answer</summary>\n\n"
        )
        assert question.startswith(f"**Check {label(path)}.{number}.** ")
        assert "\n\n" not in question, "the site's box holds one paragraph"
        assert answer.endswith("\n\n</details>") and len(answer.split()) > 20
    if label(path) in WITH_CHECKS:
        assert 3 <= len(checks) <= 5


@every_chapter
def test_a_result_to_predict_is_folded_and_no_assertion_gives_it_away(path):
    cells = read_notebook(path).cells
    for k, cell in enumerate(cells):
        if "**Predict first" in cell.source:
            result = next(c for c in cells[k:] if c.get("outputs"))
            assert "hide-output" in result.metadata.get("tags", [])
            on_view = [
                c.source
                for c in cells[k : cells.index(result, k) + 1]
                if c.cell_type == "code" and not is_hidden_on_site(c)
            ]
            assert "assert " not in "".join(on_view)


@every_notebook
def test_equations_and_figures_that_are_cited_exist(path):
    book = "".join(prose(other) for other in PATHS)
    text = re.sub(r"\$\$.*?\$\$|\$.*?\$|`.*?`", "", prose(path), flags=re.S)
    for number in re.findall(r"\(((?:\d+|[A-Z])\.\d+)\)", text):
        assert f"\\tag{{{number}}}" in book
    for number in re.findall(r"Figure (\w+\.\d+)", text):
        assert f"**Figure {number}.**" in book
