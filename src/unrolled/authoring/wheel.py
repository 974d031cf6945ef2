"""The small wheel that the site offers: what notebooks import, without pages or weights."""

import json
import tempfile
import tomllib
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

from unrolled.authoring.course import package_of
from unrolled.authoring.stored_models import WEIGHTS, hashes, weights_files

# A reader runs notebooks and `unrolled train`, and needs none of the lecturer's tools.
LEFT_OUT = [
    "*.safetensors",
    "**/authoring/**/*.py",
    "**/authoring/slides/page/*",
    *(f"**/grading/{stage}/*" for stage in ("submissions", "sandbox", "marking")),
    "**/grading/gradebook/*",
    "**/grading/copies/*",
    "**/grading/desk/*",
    "**/grading/run.py",
    "**/grading/assignment/format_1.*",
    "**/grading/problems/**/*.py",
    # But the command imports these to list its options.
    *(f"!**/authoring/{name}.py" for name in ("__init__", "course", "own_source")),
    "!**/authoring/working_copy/__init__.py",
    "!**/grading/problems/__init__.py",
]


def build_code_wheel(
    root: Path,
    folder: Path,
    dependencies: list[str] | None = None,
    *,
    weights_url: str | None = None,
) -> Path:
    """Build it from ``root/src`` into ``folder``, with no network.

    ``dependencies`` replaces the course's own list. In place of the reference models
    it holds the index that `unrolled.trained.finding` reads, with ``weights_url`` as
    the folder to fetch them from.
    """
    project = tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8"))
    del project["project"]["readme"]  # it lists chapters that the site may leave out
    if dependencies is not None:
        project["project"]["dependencies"] = dependencies
    index = {"address": weights_url, "sha256": hashes(weights_files(package_of(root)))}
    with tempfile.TemporaryDirectory() as scratch:
        index_file = Path(scratch, "index.json")
        index_file.write_text(json.dumps(index))
        inside = Path("unrolled", WEIGHTS, index_file.name)
        project["tool"]["hatch"]["build"]["targets"]["wheel"] = {
            "packages": ["src/unrolled"],
            "exclude": LEFT_OUT,
            "force-include": {str(index_file): inside.as_posix()},
        }
        builder = WheelBuilder(str(root), config=project)
        (wheel,) = builder.build(directory=str(folder), versions=["standard"])
    return Path(wheel)
