"""The subcommands of ``unrolled``. Each imports its tools only when it is run."""

import importlib.util
from argparse import ArgumentParser, Namespace
from collections.abc import Callable

from unrolled.authoring import AuthoringError

# Takes a subcommand's name, the function that runs it and its line of help.
AddCommand = Callable[[str, Callable[[Namespace], None], str], ArgumentParser]

GRADING_TOOLS = (
    *("otter", "hatchling", "math_core", "psutil"),
    *("flask", "nh3", "sphinx-mathjax-offline", "waitress"),
)
SITE_TOOLS = (
    *GRADING_TOOLS,
    *("jupyter_book", "jupyterlite_pyodide_kernel", "pybtex", "sphinx_revealjs"),
)
EXTRAS = {
    "grading": GRADING_TOOLS,
    "site": SITE_TOOLS,
    "pdf": (*SITE_TOOLS, "bs4", "playwright", "pypdf"),
}


def require_extra(extra: str) -> None:
    """Stop, saying what to install, unless the extra's tools are there."""
    if not all(map(importlib.util.find_spec, EXTRAS[extra])):
        raise AuthoringError(
            f'This needs more tools. In a copy of the course: pip install ".[{extra}]"'
        )
