"""Finding the things in a chapter that a slide can show."""

import ast
import json
import re
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

from markdown_it.token import Token

from unrolled.authoring.slides import SlideError
from unrolled.authoring.slides.markup import MARKDOWN
from unrolled.authoring.slides.selecting import only_match

TAG = re.compile(r"\\tag\{([^}]*)\}")
CHECK = re.compile(r"(.*?)<details>\s*<summary>.*?</summary>(.*)</details>", re.DOTALL)
PREDICTION = re.compile(r"\*\*Predict first:\*\*.*")
Json = dict[str, Any]  # a cell or an output
Definition = ast.FunctionDef | ast.ClassDef


class Chapter:
    """A notebook with its stored outputs. What it lacks raises `SlideError`."""

    def __init__(self, path: Path) -> None:
        try:
            # Importing nbformat would take longer than building a deck.
            notebook = json.loads(path.read_bytes(), object_hook=_join_lines)
            self.cells: list[Json] = notebook["cells"]
        except (ValueError, KeyError) as error:
            raise SlideError(f"It is not a notebook: {error}") from None
        self.prose = self._sources("markdown")

    def equation(self, text: str) -> tuple[str, str]:
        """The TeX of the displayed equation that has ``text``, and its number, if any."""
        equations = [token.content for _, token in self._blocks("math_block")]
        tex = equations[only_match(text, equations, "equation")]
        return TAG.sub("", tex), "".join(TAG.findall(tex))

    def figure(self, number: str) -> Json:
        """The output that stands above the caption of that number."""
        for cell, caption in pairwise(self.cells):
            if caption["source"].startswith(f"**Figure {number}.**"):
                for output in reversed(cell.get("outputs", [])):
                    if "image/png" in output.get("data", {}):
                        return output
        raise SlideError(f"There is no Figure {number}.")

    def definition(self, name: str) -> str:
        """A function, a class or a `Class.method` as last defined, without docstrings."""
        sources = [
            _without_docstrings(node, source)
            for source in self._sources("code")
            if re.search(rf"(def|class) {name.rpartition('.')[2]}\b", source)
            for found, node in _definitions(_parse(source).body)
            if found == name
        ]
        if not sources:
            raise SlideError(f"No cell defines {name}.")
        return sources[-1]

    def code(self, text: str) -> str:
        """The code cell, or the block of code in the prose, that has ``text``."""
        sources = self._sources("code")
        sources += [token.content for _, token in self._blocks("fence")]
        source = sources[only_match(text, sources, "cell")]
        return re.sub(r"\A# source: .*\n", "", source)

    def output(self, text: str) -> str:
        """What was printed by the cell that has ``text`` in its output or its code."""
        cells = [cell for cell in self.cells if _printed(cell)]
        both = [f"{_printed(cell)}\n{cell['source']}" for cell in cells]
        return _printed(cells[only_match(text, both, "printing cell")])

    def table(self, text: str) -> str:
        """The Markdown of the table that has ``text``."""
        tables = [
            "\n".join(source.split("\n")[slice(*token.map)])
            for source, token in self._blocks("table_open")
            if token.map
        ]
        return tables[only_match(text, tables, "table")]

    def check(self, number: str) -> tuple[str, str]:
        """A concept check's question and answer, in Markdown."""
        label = f"**Check {number}.**"
        for source in self.prose:
            if source.startswith(label) and (match := CHECK.match(source)):
                return match[1], match[2]
        raise SlideError(f"There is no Check {number}.")

    def prediction(self, text: str) -> str:
        """The question after "Predict first" that has ``text``."""
        questions = PREDICTION.findall("\n".join(self.prose))
        return questions[only_match(text, questions, "prediction")]

    def _sources(self, kind: str) -> list[str]:
        return [cell["source"] for cell in self.cells if cell["cell_type"] == kind]

    @cached_property
    def _tokens(self) -> list[tuple[str, Token]]:
        return [(text, token) for text in self.prose for token in MARKDOWN.parse(text)]

    def _blocks(self, kind: str) -> list[tuple[str, Token]]:
        return [(text, token) for text, token in self._tokens if token.type == kind]


def _join_lines(entry: Json) -> Json:
    """A notebook's file holds a text as a list of its lines."""
    for key in entry.keys() & {"source", "text", "text/plain"}:
        if isinstance(entry[key], list):
            entry[key] = "".join(entry[key])
    return entry


def _printed(cell: Json) -> str:
    texts = [
        output.get("text") or output.get("data", {}).get("text/plain", "") + "\n"
        for output in cell.get("outputs", [])
        if "image/png" not in output.get("data", {})
    ]
    return "".join(texts).strip("\n")


def _parse(source: str) -> ast.Module:
    try:
        return ast.parse(source)
    except SyntaxError as error:
        raise SlideError(f"Its cell is not plain Python: {error.msg}.") from None


def _definitions(body: list[ast.stmt]) -> Iterator[tuple[str, Definition]]:
    for node in body:
        if isinstance(node, Definition):
            yield node.name, node
            for name, member in _definitions(node.body):
                yield f"{node.name}.{name}", member


def _without_docstrings(node: Definition, source: str) -> str:
    first = min(part.lineno for part in [node, *node.decorator_list])
    kept = set(range(first, (node.end_lineno or first) + 1))
    for inner in ast.walk(node):
        if isinstance(inner, Definition) and ast.get_docstring(inner):
            docstring = inner.body[0]
            kept -= set(range(docstring.lineno, (docstring.end_lineno or 0) + 1))
    lines = source.split("\n")
    return "\n".join(lines[number - 1] for number in sorted(kept))
