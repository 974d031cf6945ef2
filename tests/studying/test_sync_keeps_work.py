"""`unrolled sync` keeps what was typed, folds what tags hide, and keeps ids."""

import json
import shutil
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from unrolled.authoring import AuthoringError
from unrolled.authoring.course import notebook_paths
from unrolled.authoring.exercises import as_published
from unrolled.authoring.notebooks import code_cells, read_notebook
from unrolled.authoring.refresh import refresh
from unrolled.grading.assignment.landmarks import SETUP_HEADING

CHAPTER = "chapters/01_sums"
EXERCISES = "exercises/01_sums"
MASTER = "solutions/01_sums"
FORMAT_1 = Path(__file__).parent / "format_1"


def kept(course):
    return sorted(course.files("my_answers").values())


def is_folded(cell):
    hidden = cell.metadata.get("jupyter", {}).get("source_hidden") is True
    return hidden and cell.metadata.get("cellView") == "form"


@pytest.mark.parametrize(
    ("name", "text", "fields"),
    [
        (EXERCISES, "def double", {"source": "def double(x):\n    return x + x"}),
        (EXERCISES, "_Type your", {"source": "It is twice x."}),
        (EXERCISES, "_Type your", {"attachments": {"a.png": {"image/png": "AAAA"}}}),
        (EXERCISES, "import math", {"outputs": [new_output("stream", text="ran")]}),
        (CHAPTER, "# source", {"source": "# source: unrolled.toy:f\ndef f(): mine"}),
    ],
)
def test_what_was_typed_is_kept_byte_for_byte(course, name, text, fields):
    generated = course.sources(name)
    course.set(name, text, **fields)
    typed = course.path(name).read_bytes()
    course.sync()
    assert kept(course) == [typed]
    assert course.sources(name) == generated


def test_an_edited_set_up_cell_is_kept(course):
    course.insert(CHAPTER, "# source", new_code_cell(SETUP_HEADING))
    course.sync()
    assert kept(course) == []
    course.replace(CHAPTER, 'WHEEL_URL = ""', 'WHEEL_URL = "mine"')
    typed = course.path(CHAPTER).read_bytes()
    course.sync()
    assert kept(course) == [typed]


def test_stale_cells_and_notebooks_are_replaced_with_no_copy(course):
    (course.root / "src/unrolled/toy.py").write_text("def f(): 2\ndef g(): 3\n")
    course.replace(CHAPTER, "toy:f", "toy:f, g")
    course.replace(MASTER, "twice x", "2x")
    course.sync()
    assert course.cell(CHAPTER, "# source").source.endswith("2\n\n\ndef g(): 3")
    assert "2x" in course.cell(EXERCISES, "## q1").source
    assert kept(course) == []


def test_a_stale_cell_with_no_digest_is_kept(course):
    course.set(CHAPTER, "# source", metadata={})
    before = course.path(CHAPTER).read_bytes()
    (course.root / "src/unrolled/toy.py").write_text("def f(): 2\n")
    course.sync()
    assert kept(course) == [before]


def test_backups_never_overwrite_each_other(course):
    typed = [b"<<<<<<< Updated upstream\n{ my answer"]
    course.path(EXERCISES).write_bytes(typed[0])
    course.sync()
    for answer in ("x + x", "x * 2", "x * 2"):
        course.replace(EXERCISES, "...", answer)
        typed.append(course.path(EXERCISES).read_bytes())
        course.sync()
    assert kept(course) == sorted(set(typed))


@pytest.mark.parametrize("answer", ["...", "return 1"])
def test_an_exercise_of_format_1_is_kept_only_if_it_was_worked_in(course, answer):
    name = "exercises/21_pruning"
    shutil.copy(course.path(MASTER), course.path("solutions/21_pruning"))
    shutil.copy(FORMAT_1 / "exercises.json", course.path(name))
    course.replace(name, "count):\n    ...", f"count):\n    {answer}")
    before = course.path(name).read_bytes()
    course.sync()
    assert kept(course) == ([] if answer == "..." else [before])


def test_exercises_whose_master_is_absent_are_left_alone(course):
    shutil.rmtree(course.root / "solutions")
    course.replace(EXERCISES, "...", "x + x")
    before = course.files("exercises")
    course.sync()
    assert course.files("exercises") == before


def test_an_edit_made_while_a_notebook_runs_is_kept(course):
    path = course.path(CHAPTER)
    course.set(CHAPTER, "SEED", source=f"_ = open({str(path)!r}, 'w').write('typed')")
    with pytest.raises(AuthoringError, match="edited meanwhile"):
        refresh(path)
    assert path.read_text() == "typed"


def test_refresh_runs_the_source_beside_the_notebook(course):
    (course.root / "src/only_here.py").write_text("print(42)")
    course.set(CHAPTER, "SEED", source="import only_here")
    refresh(course.path(CHAPTER))
    assert course.cell(CHAPTER, "only_here").outputs[0].text == "42\n"


def test_folding_follows_the_tags_into_every_notebook(course):
    setup = new_code_cell(SETUP_HEADING, metadata={"tags": ["remove-cell"]})
    course.insert(MASTER, "import math", setup)
    course.set(MASTER, "import math", metadata={"tags": ["hide-input"]})
    course.sync()
    course.lab()
    for name in (MASTER, EXERCISES, f"my_course/{MASTER}", f"my_course/{EXERCISES}"):
        assert is_folded(course.cell(name, SETUP_HEADING))
        assert is_folded(course.cell(name, "import math"))
        assert not is_folded(course.cell(name, "def double"))
    assert is_folded(course.cell(f"my_course/{CHAPTER}", "a figure"))
    course.change(CHAPTER, lambda cells: cells[3].metadata.pop("tags"))
    course.sync()
    assert course.cell(CHAPTER, "a figure").metadata == {}


def test_the_committed_notebooks_fold_what_the_site_hides(root):
    for path in notebook_paths(root):
        for cell in code_cells(read_notebook(path)):
            hidden = "hide-input" in cell.metadata.get("tags", [])
            if hidden or cell.source.startswith(SETUP_HEADING):
                assert is_folded(cell), f"{path}: run `unrolled sync`"


@pytest.mark.parametrize("editor", ["jupyterlab", "colab"])
def test_generated_ids_do_not_depend_on_position(course, editor):
    def ids():
        course.save_with(editor, MASTER)
        cells = as_published(course.path(MASTER)).cells
        return [cell.id for cell in cells]

    original = course.path(MASTER).read_bytes()
    before = ids()
    course.path(MASTER).write_bytes(original)
    course.insert(MASTER, "name: q1", *course.question("q0", "first"))
    after = ids()
    assert [old for old in after if old in before] == before
    assert len(set(after)) == len(before) + 3


def test_the_place_for_a_derivation_keeps_its_id(course):
    before = course.read(EXERCISES).cells[course.place(EXERCISES, "## d2") + 1]
    course.delete(MASTER, "name: d1", 6)
    course.sync()
    assert course.cell(EXERCISES, "_Type your").id == before.id


def test_sync_keeps_ids_and_gives_new_cells_their_own(course):
    before = [cell.id for cell in course.read(CHAPTER).cells]
    notebook = course.read(CHAPTER)
    bare = new_markdown_cell("No id.")
    del bare["id"]
    notebook.cells = [bare, *notebook.cells, notebook.cells[-1]]
    course.path(CHAPTER).write_text(json.dumps(notebook))
    course.sync()
    after = [cell.id for cell in course.read(CHAPTER).cells]
    assert after[1:-1] == before
    assert len(set(after)) == len(before) + 2
