"""A master's ``may_not_use`` settings: checked, and stated in each question."""

import importlib.util
import inspect
import pkgutil
import re
from contextlib import suppress
from difflib import get_close_matches
from functools import cache
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell
from otter.assign import blocks

from unrolled.grading.kernel.bans import KINDS, sentence

KEY = "may_not_use"


def read_rules(cells: list[NotebookNode]) -> dict[str, list[str]]:
    """The entries of each coded question. Its own list replaces the assignment's."""
    default: list[str] = []
    for cell in filter(blocks.is_assignment_config_cell, cells):
        default = _entries(blocks.get_cell_config(cell), default)
    rules = {}
    for config in map(blocks.get_cell_config, filter(_begins_question, cells)):
        if not config.get("manual"):
            rules[config["name"]] = _entries(config, default)
        elif _entries(config, []):
            raise ValueError(f"{config['name']} has no tests, so `{KEY}` cannot apply")
    return rules


def state_rules(cells: list[NotebookNode], rules: dict[str, list[str]]) -> None:
    """Add each question's sentence to its first cell of text, above any hint."""
    for start in reversed(range(len(cells))):
        if not _begins_question(cells[start]):
            continue
        entries = rules.get(blocks.get_cell_config(cells[start])["name"])
        if not entries:
            continue
        if cells[start + 1].cell_type != "markdown":
            cells.insert(start + 1, new_markdown_cell(metadata=cells[start].metadata))
        prompt = cells[start + 1]
        before, *hint = re.split(r"(?m)^(?=<details)", prompt.source, maxsplit=1)
        paragraphs = [before.rstrip(), sentence(entries), *hint]
        prompt.source = "\n\n".join(filter(None, paragraphs))


def _begins_question(cell: NotebookNode) -> bool:
    return blocks.is_block_boundary_cell(cell, blocks.BlockType.QUESTION)


def _entries(config: dict[str, Any], default: list[str]) -> list[str]:
    for key in config:  # Otter passes over a setting that it does not know
        if key != KEY and get_close_matches(str(key).lower(), [KEY]):
            raise ValueError(f"`{key}` is no setting. Did you mean `{KEY}`?")
    entries = config.get(KEY, default) or []
    if isinstance(entries, str):
        entries = entries.replace(",", " ").split()
    if not isinstance(entries, list) or not all(isinstance(e, str) for e in entries):
        raise ValueError(f"`{KEY}` needs a list of names, such as [autograd]")
    for entry in entries:
        _require_watchable(entry)
    return list(dict.fromkeys(entries))


@cache
def _require_watchable(entry: str) -> None:
    with suppress(ImportError, ValueError, AttributeError):
        if entry in KINDS or importlib.util.find_spec(entry):
            return
    try:
        thing = inspect.unwrap(pkgutil.resolve_name(entry))
    except (ImportError, ValueError, AttributeError):
        raise ValueError(
            f"`{KEY}` has `{entry}`, which is no installed module or function, and "
            f"none of {', '.join(KINDS)}"
        ) from None
    members = vars(thing).values() if inspect.isclass(thing) else [thing]
    is_c_function = inspect.isbuiltin(thing) and thing.__module__
    if not (is_c_function or any(map(inspect.isfunction, members))):
        raise ValueError(f"`{KEY}` has `{entry}`, whose calls Python does not report")
