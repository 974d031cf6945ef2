"""Otter's autograder for Gradescope, with the course's code inside."""

import ast
import json
import shutil
import sys
import tempfile
from contextlib import chdir
from copy import deepcopy
from pathlib import Path

from otter.assign.tests_manager import AssignmentTestsManager
from otter.generate import main as generate
from otter.nbmeta_config import NBMetadataConfig

from unrolled.grading.assignment.master import Master
from unrolled.grading.kernel.scope import bound_by

FILES = "/autograder/source/files"  # where Gradescope unpacks them
# PyTorch's own builds for the CPU. Its default build loads CUDA's libraries, which a
# container with Gradescope's 768 MB has no room for.
CPU_TORCH = "https://download.pytorch.org/whl/cpu"
WATCHED = """def {name}(env):
    from unrolled.grading.kernel.watch import Rule
    from unrolled.grading.learner import require_honest
    defined = {{}}
    exec({source!r}, defined)
    require_honest(defined[{inner!r}], {rule!r}, {given!r}, env)"""


def write_autograder(master: Master, wheel: Path, path: Path) -> None:
    """Write the zip to ``path``. It holds the hidden tests, and installs ``wheel``."""
    path = path.resolve()
    files = master.assignment.files | {wheel.name: wheel}
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        settings = Path(folder, "settings")
        support = Path(folder, "support")
        settings.mkdir()
        _tests(master).write_tests(NBMetadataConfig({}), settings, force_files=True)
        config = {"assignment_name": master.assignment.name, "show_hidden": False}
        (settings / "config.json").write_text(json.dumps(config))
        requirements = f"--extra-index-url {CPU_TORCH}\n{FILES}/{wheel.name}\n"
        (settings / "requirements.txt").write_text(requirements)
        for name, origin in files.items():
            (support / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(origin, support / name)
        with chdir(support):  # Otter takes files only from the working folder
            generate(
                tests_dir=str(settings),
                output_path=str(path),
                config=str(settings / "config.json"),
                requirements=str(settings / "requirements.txt"),
                no_environment=True,
                files=list(files),
                python_version="{}.{}".format(*sys.version_info),
            )


def _tests(master: Master) -> AssignmentTestsManager:
    """Otter's tests, under the watch if any question has a rule."""
    assignment = master.assignment
    if not any(question.rule.entries for question in assignment.questions):
        return master.tests
    tests = deepcopy(master.tests)
    tests.assignment.tests.ok_format = False  # a case's source is always a function
    for question in assignment.questions:
        theirs = tests._tests_by_question[question.name]
        for number, case in enumerate(question.cases):
            (function,) = ast.parse(case.source).body
            theirs[number].body = WATCHED.format(
                name=f"test_{number}",
                source=case.source,
                inner=bound_by(function).pop(),
                rule=question.rule,
                given=assignment.definitions,
            )
    return tests
