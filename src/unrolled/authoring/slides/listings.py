"""Code, printed output and tables, cut down to the lines that a slide needs."""

import re
from html import escape
from textwrap import dedent

from unrolled.authoring.slides import SlideError
from unrolled.authoring.slides.layers import layers_html
from unrolled.authoring.slides.markup import MARKDOWN, coloured_python
from unrolled.authoring.slides.selecting import SELECTION, select

STEP = re.compile(rf"(?P<lines>{SELECTION})(?::\s*(?P<remark>.*))?")
BAR = re.compile(r"(?<!\\)\|")


def listing_html(text: str, kind: str, selection: str | None, steps: list[str]) -> str:
    """``kind`` is "code" or "output". Each step highlights some lines, with a remark."""
    lines = dedent(_excerpt(text, selection)).split("\n")
    colour = coloured_python if kind == "code" else escape
    marked_up = colour("\n".join(lines)).split("\n")[: len(lines)]
    layers = [_lines_html(marked_up, [])]
    for step in steps:
        if not (match := STEP.fullmatch(step)):
            raise SlideError(f"Write a step as `text` to `text`: remark, not as {step}")
        remark = MARKDOWN.renderInline(match["remark"] or "")
        listing = _lines_html(marked_up, select(match["lines"], lines))
        layers.append(f'{listing}<p class="remark">{remark}</p>')
    size = f"--lines: {len(lines)}; --columns: {max(map(len, lines))}"
    html = layers_html(layers, kind, printed=len(layers) - 1)
    return f'<div class="listing" style="{size}">{html}</div>'


def table_html(table: str, rows: str | None, columns: str | None, by_rows: bool) -> str:
    """A column with no heading names the rows, and is always kept."""
    heading, rule, *body = table.split("\n")
    if rows:
        body = [body[index] for index in select(rows, body, "row")]
    grid = [_cells(line) for line in (heading, rule, *body)]
    if columns:
        kept = select(columns, grid[0], "column")
        kept += [index for index, name in enumerate(grid[0]) if not name.strip()]
        grid = [[cell for i, cell in enumerate(row) if i in kept] for row in grid]
    tokens = MARKDOWN.parse("\n".join(f"|{'|'.join(row)}|" for row in grid))
    if by_rows:
        for row in [token for token in tokens if token.type == "tr_open"][2:]:
            row.attrSet("class", "fragment")
    return MARKDOWN.renderer.render(tokens, MARKDOWN.options, {})


def _cells(row: str) -> list[str]:
    return BAR.split(row.strip().removeprefix("|").removesuffix("|"))


def _excerpt(text: str, selection: str | None) -> str:
    """The selected lines, with dots for each gap between them."""
    lines = text.rstrip().split("\n")
    kept = select(selection, lines) if selection else range(len(lines))
    shown: list[str] = []
    for index in kept:
        if shown and index - 1 not in kept:
            indent = len(lines[index]) - len(lines[index].lstrip())
            shown.append(" " * indent + "...")
        shown.append(lines[index])
    return "\n".join(shown)


def _lines_html(lines: list[str], highlighted: list[int]) -> str:
    shown = [
        f"<mark>{line}</mark>" if index in highlighted else line
        for index, line in enumerate(lines)
    ]
    return "<pre><code>" + "\n".join(shown) + "</code></pre>"
