"""Where the course's files are, and writing them out of the installed package."""

import shutil
import tomllib
from pathlib import Path

from unrolled.authoring import AuthoringError

PACKAGE = Path(__file__).parents[1]
NOTEBOOK_FOLDERS = ("chapters", "exercises", "solutions", "projects")
CLUTTER = shutil.ignore_patterns("__pycache__", ".ipynb_checkpoints")
SMALL_WHEEL = (
    "This is the site's small wheel, which holds what the notebooks need, but not the "
    "course's pages or the lecturer's tools: install from a clone of the repository."
)


def installed_course() -> Path:
    """The course that came with the package: around a checkout, or from a wheel."""
    for folder in (PACKAGE.parents[1], PACKAGE.parent / "unrolled_course"):
        if (folder / "_toc.yml").is_file():
            return folder
    raise AuthoringError(SMALL_WHEEL)


def require_course(root: Path) -> Path:
    """``root`` as an absolute path, if a course is there."""
    for needed in ("_config.yml", "_toc.yml", "pyproject.toml", "src"):
        if not (root / needed).exists():
            raise AuthoringError(
                f"There is no course in {root.resolve()} ({needed} is missing): "
                "`unrolled new DIR` writes one."
            )
    return root.resolve()


def package_of(root: Path) -> Path:
    """The folder of the code that the course in ``root`` shows and runs."""
    return root / "src" / "unrolled"


def notebook_paths(root: Path) -> list[Path]:
    """Every notebook of the course."""
    return [
        path
        for folder in NOTEBOOK_FOLDERS
        for path in sorted((root / folder).glob("*.ipynb"))
    ]


def find_master(name: str) -> Path:
    """The master that ``name`` means: a path, or a chapter such as 06 or 06_lstm."""
    if Path(name).is_file():
        return Path(name)
    # Inside a copy of the course, its own masters are the ones that the class was set.
    root = Path() if Path("_toc.yml").is_file() else installed_course()
    masters = sorted((root / "solutions").glob("*.ipynb"))
    for path in masters:
        if name in (path.stem, path.stem[:2]):
            return path
    if not masters:
        raise AuthoringError(f"{name} is not a file, and solutions/ holds no masters.")
    known = ", ".join(path.stem for path in masters)
    raise AuthoringError(
        f"{name} is neither a file nor a chapter, nor a folder that `unrolled assign "
        f"--roster` wrote. The chapters are: {known}."
    )


def write_course(target: Path) -> None:
    """Make ``target`` a copy of the whole course. It overwrites nothing."""
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise AuthoringError(f"{target} is in use: name a new or an empty folder.")
    course = installed_course()
    project = tomllib.loads((course / "pyproject.toml").read_text(encoding="utf-8"))
    wheel = project["tool"]["hatch"]["build"]["targets"]["wheel"]
    shipped = [*wheel["only-include"], *wheel["force-include"]]
    origins = {name: course / name for name in shipped if name != "src"}
    origins["src/unrolled"] = PACKAGE
    if any(target.resolve().is_relative_to(origin) for origin in origins.values()):
        raise AuthoringError(f"{target} is inside the course that is being copied.")
    target.mkdir(parents=True, exist_ok=True)
    for name, origin in origins.items():
        if origin.is_dir():
            shutil.copytree(origin, target / name, ignore=CLUTTER)
        elif origin.exists():  # a lecturer's course may have no solutions/
            shutil.copy(origin, target / name)
