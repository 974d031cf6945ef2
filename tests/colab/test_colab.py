"""The wheel and the notebooks, under the Python and the versions that Colab publishes."""

import re
from pathlib import Path

import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from unrolled.authoring.exercises import as_published
from unrolled.authoring.notebooks import code_cells, read_notebook, write_notebook
from unrolled.authoring.setup_cell import setup_cell
from unrolled.cli import main
from unrolled.data import LOADERS, cache_folder
from unrolled.install import requirements

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[2]
# What a test is given by default, and with --every-chapter.
CHAPTERS = {"chapter": ("25_*", "*"), "chapter_with_glove": ("11_*", "1[12]_*")}


def pytest_generate_tests(metafunc):
    for name, (short, every) in CHAPTERS.items():
        if name in metafunc.fixturenames:
            wanted = every if metafunc.config.getoption("every_chapter") else short
            paths = sorted(ROOT.glob(f"chapters/{wanted}.ipynb"))
            if name == "chapter" and wanted == every:
                paths += sorted(ROOT.glob("projects/*.ipynb"))
            metafunc.parametrize(name, paths, ids=lambda path: path.stem)


def printed(notebook, stream="stdout"):
    outputs = (output for cell in code_cells(notebook) for output in cell.outputs)
    return "".join(o.text for o in outputs if o.get("name") == stream)


def added(before, after):
    """The packages that are new. Every other must be as it was."""
    assert {name: after[name] for name in before} == before
    return after.keys() - before.keys()


@pytest.fixture(scope="module")
def shared_runtime(new_runtime):
    return new_runtime()


def test_the_environment_is_colab_s(new_runtime):
    versions = new_runtime().versions()
    assert versions["numpy"] == "2.1.3" and versions["torch"].startswith("2.11.")
    assert not versions.keys() & {"unrolled", "d2l", "onnx", "opencc", "jupyterlab"}


def test_the_wheel_installs_as_it_is_and_every_loader_gives_the_same_data(
    new_runtime, request
):
    usual = cache_folder()
    prepared = request.getfixturevalue("unprepared_data")
    runtime = new_runtime()
    before = runtime.versions()
    runtime.run("-m", "pip", "install", runtime.wheel)
    assert "jupyterlab" not in added(before, runtime.versions())
    assert runtime.run("-m", "unrolled", "data").startswith(", ".join(LOADERS))
    files = [path for path in prepared.glob("*.npz") if path.name != "glove-1.npz"]
    assert len(files) > 10
    for path in files:
        with np.load(path) as theirs, np.load(usual / path.name) as ours:
            assert theirs.files == ours.files
            for key in ours.files:
                if ours[key].dtype.kind == "f":  # pandas 2 and 3 parse a last bit apart
                    np.testing.assert_allclose(theirs[key], ours[key], rtol=1e-14)
                else:
                    np.testing.assert_array_equal(theirs[key], ours[key])


def test_the_set_up_cell_changes_no_version_whatever_it_has_to_install(new_runtime):
    runtime = new_runtime()
    before = runtime.versions()
    uses = "from unrolled.checks import d2l, onnx\nd2l.import_d2l()"
    cells = [setup_cell(requirements()), uses]
    runtime.execute(new_notebook(cells=[new_code_cell(cell) for cell in cells]))
    new = added(before, runtime.versions())
    assert new >= {"unrolled", "d2l", "onnx", "onnxruntime", "opencc", "sacrebleu"}
    assert not [name for name in new if "jupyter" in name or name == "notebook"]


@pytest.mark.parametrize(
    "master", sorted(ROOT.glob("solutions/*.ipynb")), ids=lambda path: path.stem
)
def test_the_solutions_earn_full_marks(master, shared_runtime, unprepared_data):
    notebook = shared_runtime.execute(as_published(master))
    assert re.search(r"Total: (\d+) of \1 points", printed(notebook))
    assert printed(notebook, "stderr") == ""


def test_a_chapter_runs_to_its_end(chapter, new_runtime, unprepared_data):
    runtime = new_runtime()
    before = runtime.versions()
    notebook = runtime.execute(read_notebook(chapter))
    assert printed(notebook, "stderr") == ""
    assert "without the published vectors" not in printed(notebook)
    new = added(before, runtime.versions())
    listed = code_cells(notebook)[0].source.split('"""')[1].split()
    assert new & requirements().keys() <= set(listed)


def test_without_glove_a_chapter_says_so_and_runs(
    chapter_with_glove, shared_runtime, unprepared_data, serve, tmp_path, monkeypatch
):
    (unprepared_data / "glove.6B.50d.txt").unlink()
    monkeypatch.setenv("HF_ENDPOINT", serve(tmp_path))
    notebook = shared_runtime.execute(read_notebook(chapter_with_glove))
    assert re.search(r"404.*\n.*without the published vectors", printed(notebook))


def test_a_private_handout_starts_from_what_assign_writes(new_runtime, tmp_path):
    master = read_notebook(ROOT / "solutions/06_lstm.ipynb")
    master.cells.remove(code_cells(master)[0])  # as in one written from nothing
    write_notebook(master, tmp_path / "quiz.ipynb")
    runtime = new_runtime()
    Path(runtime.wheel).unlink()
    before = runtime.versions()
    command = ["assign", str(tmp_path / "quiz.ipynb"), "--out", str(runtime.folder)]
    assert main(command) == 0
    handout = runtime.execute(read_notebook(runtime.folder / "quiz.ipynb"))
    assert "Total: 0 of 17 points" in printed(handout)
    assert added(before, runtime.versions()) == {"unrolled"}
