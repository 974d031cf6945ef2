"""What a notebook is found to need, against what running its imports really loads."""

import subprocess
import sys
from importlib.metadata import packages_distributions

import pytest
from packaging.utils import canonicalize_name

from unrolled.authoring.import_graph import reached_modules
from unrolled.authoring.needs import IMPORTED_AS, needs
from unrolled.authoring.notebooks import code_cells, read_notebook
from unrolled.install import requirements


@pytest.fixture
def needed(root):
    return lambda *cells: set(
        needs(root / "pyproject.toml", root / "src/unrolled", cells)
    )


def test_each_notebook_needs_only_its_own_libraries(needed):
    assert needed("from unrolled.scratch.lstm import lstm_forward") == {"numpy"}
    assert needed("%matplotlib inline\nimport sklearn.svm", "def (") == {"scikit-learn"}
    assert {"opencc", "sacrebleu"} < needed("from unrolled.data import load_tatoeba")
    assert "d2l" in needed("from unrolled.checks.d2l import import_d2l")
    digits = needed("from unrolled.data import load_mnist")
    assert not digits & {"opencc", "sacrebleu", "pandas", "h5py", "unearth", "torch"}


def test_loading_digits_imports_no_other_data_set_s_library():
    script = "from unrolled.data import load_mnist; import sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "unrolled.data.mnist" in loaded
    assert not {"pandas", "h5py", "opencc", "sacrebleu", "unearth"} & set(loaded)


def test_every_dependency_is_known_by_the_name_that_imports_it():
    homes = packages_distributions()
    for name in requirements():
        assert name in map(canonicalize_name, homes[IMPORTED_AS.get(name, name)])


def test_every_library_that_a_notebook_reaches_is_declared(root):
    modules = {IMPORTED_AS.get(name, name) for name in requirements()}
    folders = ("chapters", "solutions", "projects")
    for path in [path for name in folders for path in root.glob(f"{name}/*.ipynb")]:
        cells = [cell.source for cell in code_cells(read_notebook(path))]
        reached = {
            name.partition(".")[0]
            for name in reached_modules(root / "src/unrolled", cells)
        }
        assert reached - sys.stdlib_module_names - {"unrolled"} <= modules, path


def test_a_stored_model_brings_the_libraries_of_its_own_kind(needed):
    start = "from unrolled.trained import load_trained\n"
    assert "torch" not in needed(start)
    assert "torch" in needed(start + "load_trained('byte_lm')")
    assert "opencc" not in needed(start + "load_trained('byte_lm')")
    assert "opencc" in needed(start, 'model = load_trained(\n    "translator"\n)')
