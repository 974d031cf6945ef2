"""A deck's Markdown: the chapters' own, with lines that mark steps, columns and notes."""

import re
from collections.abc import Sequence
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, paragraph
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from unrolled.authoring.contents import WEB_ADDRESS
from unrolled.authoring.slides import SlideError

MARKS = {
    "pause": re.compile(r"\. \. \.\s*$"),
    "column": re.compile(r"\|\|\|\s*$"),
    "reference": re.compile(r"@\w.*"),
    "notes": re.compile(r"Notes? *(?:\((?P<time>[^)]*)\) *:?|:)\s*", re.IGNORECASE),
}
ROWS = re.compile(r"\\begin\{(aligned|gathered|array)\}.*\\\\", re.DOTALL)


def equation_html(tex: str, number: str = "", by_rows: bool = False) -> str:
    """A displayed equation. deck.js makes a step of each row, once it is typeset."""
    if by_rows and not ROWS.search(tex):
        raise SlideError("`by rows` needs several rows, in `aligned` or `gathered`.")
    kind = "equation by-rows" if by_rows else "equation"
    label = f'<span class="number">({number})</span>' if number else ""
    formula = f'<div class="math">\\[{escape(tex.strip())}\\]</div>'
    return f'<div class="{kind}">{formula}{label}</div>\n'


def coloured_python(code: str) -> str:
    """HTML with as many lines as ``code``, each closing its own tags."""
    return highlight(code, PythonLexer(stripnl=False), HtmlFormatter(nowrap=True))


def _read_mark(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A mark needs no blank line before it, so that notes are never projected by a slip."""
    text = state.src[state.bMarks[line] : state.eMarks[line]]
    found = [(kind, m) for kind, mark in MARKS.items() if (m := mark.match(text))]
    if silent or not found:
        return bool(found)
    ((kind, match),) = found
    token = state.push(kind, "", 0)
    state.line = line + 1
    if kind == "reference":
        while state.line < end and state.sCount[state.line] > 0:
            state.line += 1
        token.content = state.getLines(line, state.line, 0, False)
    token.map = [line, state.line]
    if kind == "notes":
        token.info = match["time"] or ""
        if match.end() < len(text):
            state.bMarks[line] += match.end()
            paragraph(state, line, end, False)
    return True


def _step_through_lists(state: StateCore) -> None:
    for token in state.tokens:
        if token.type == "list_item_open" and token.markup == "+":
            token.attrSet("class", "fragment")


def _unlink_pages(state: StateCore) -> None:
    """A deck may be carried away from the site, so a link to a page keeps only its words."""
    for block in state.tokens:
        to_page = False
        for token in block.children or []:
            if token.type == "link_open":
                to_page = not WEB_ADDRESS.match(str(token.attrs["href"]))
            if token.type in ("link_open", "link_close"):
                token.hidden = to_page


def _inline_maths(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    return f'<span class="math">\\({escape(tokens[index].content)}\\)</span>'


def _displayed_maths(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    token = tokens[index]
    label = token.info if token.type == "math_block_label" else ""
    if label not in ("", "by-rows"):
        raise SlideError("Only `(by rows)` may follow an equation.")
    return equation_html(token.content, by_rows=bool(label))


def _colour_fence(code: str, language: str, _: str) -> str:
    return coloured_python(code) if language == "python" else ""


def _make_parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"highlight": _colour_fence}).enable("table")
    parser.disable("lheading")  # `---` under a line would start a slide
    parser.use(dollarmath_plugin, double_inline=True)
    interrupts = ["paragraph", "reference", "blockquote", "list"]
    parser.block.ruler.before("table", "mark", _read_mark, {"alt": interrupts})
    parser.core.ruler.push("steps", _step_through_lists)
    parser.core.ruler.push("unlink", _unlink_pages)
    parser.add_render_rule("math_inline", _inline_maths)
    for kind in ("math_block", "math_block_label", "math_inline_double"):
        parser.add_render_rule(kind, _displayed_maths)
    return parser


MARKDOWN = _make_parser()
