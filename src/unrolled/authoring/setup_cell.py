"""The first cell of every notebook, which installs what is missing."""

import textwrap
from collections.abc import Iterable

from unrolled.grading.assignment.landmarks import SETUP_HEADING

SETUP_BODY = '''
import importlib.util
import subprocess
import sys
from pathlib import Path

WHEEL_URL = ""
NEEDS = """
{needs}
"""
if importlib.util.find_spec("unrolled") is None:
    wheel = max(Path().glob("unrolled-*-any.whl"), default=WHEEL_URL)
    if not wheel:
        raise RuntimeError(
            "The course is not installed. Download its wheel, which comes with a "
            "handout or from the site's page 'Run on Colab', put it beside this "
            "notebook, and run this cell again."
        )
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", str(wheel)]
    result = subprocess.run(pip, capture_output=True, text=True)
    if result.returncode:
        raise RuntimeError("pip could not install the course: " + result.stderr)
    importlib.invalidate_caches()
importlib.import_module("unrolled.install").install_missing(NEEDS.split())'''


def setup_cell(needs: Iterable[str] = ()) -> str:
    """The first code cell of a notebook that imports the packages named in ``needs``."""
    names = textwrap.fill(" ".join(sorted(needs)), 88, break_on_hyphens=False)
    return SETUP_HEADING + SETUP_BODY.format(needs=names)


def is_setup_cell(source: str) -> bool:
    """Whether a code cell is the set-up cell."""
    return source.startswith(SETUP_HEADING)


def with_wheel_address(source: str, wheel_url: str) -> str:
    """A set-up cell that can fetch the wheel. Any other cell is returned as it is."""
    if not is_setup_cell(source):
        return source
    return source.replace('WHEEL_URL = ""', f'WHEEL_URL = "{wheel_url}"')
