"""A notebook's Markdown as HTML that can run, fetch and link to nothing.

As in Jupyter, the formulas are lifted out first, and are left for MathJax to typeset.
"""

import re
import secrets
from functools import lru_cache

import nh3
from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer
from pygments.token import STANDARD_TYPES

from unrolled.grading.typeset import Formula, with_formulas

MAX_CHARACTERS = 30_000  # a longer cell could take seconds, and is shown as typed
TAGS = (
    "b blockquote br code dd del details div dl dt em h1 h2 h3 h4 h5 h6 hr i img ins kbd "
    "li mark ol p pre s small span strong sub summary sup table tbody td th thead tr u ul"
)
COUNTS = {str(count) for count in range(1, 100)}
CLEANER = nh3.Cleaner(
    tags=set(TAGS.split()),
    attributes={"*": set()},
    tag_attribute_values={"ol": {"start": COUNTS}, "td": {"colspan": COUNTS}},
    allowed_classes={"span": {f"py-{name}" for name in STANDARD_TYPES.values()}},
)
PICTURE = "<em>(a picture, shown below if it was handed in)</em>"
CODE = re.compile(r"<code>.*?</code>", re.S)
LEXER = PythonLexer()
COLOURS = HtmlFormatter(nowrap=True, classprefix="py-")


def code(source: str) -> Markup:
    """Python, in colour."""
    return Markup("<pre><code>{}</code></pre>").format(_coloured(source))


@lru_cache(256)  # a rubric is on every page
def markdown(text: str) -> Markup:
    """``text`` as Jupyter shows it, without its links, styles and remote pictures."""
    text = text.encode(errors="replace").decode()
    if len(text) > MAX_CHARACTERS:
        return Markup("<pre>{}</pre>").format(text)
    nonce = secrets.token_hex(8)  # so that no text can pass for a formula's place
    formulas: list[Formula] = []

    def lift(found: Formula) -> Markup:
        formulas.append(found)
        return Markup(f"x{nonce}n{len(formulas) - 1}x")

    def as_typed(block: re.Match[str]) -> str:
        return place.sub(lambda found: escape(formulas[int(found[1])].typed), block[0])

    place = re.compile(rf"x{nonce}n(\d+)x")
    html = CLEANER.clean(PARSER.render(str(with_formulas(text, lift, Markup))))
    html = CODE.sub(as_typed, html.replace("<img>", PICTURE))
    html = re.sub(r"<h\d>", '<p class="heading">', re.sub(r"</h\d>", "</p>", html))
    return Markup(place.sub(lambda found: _tex(formulas[int(found[1])]), html))


def _tex(found: Formula) -> Markup:
    kind = "tex display" if found.is_display else "tex"
    return Markup('<span class="{}">{}</span>').format(kind, found.tex)


def _coloured(source: str) -> Markup:
    if len(source) > MAX_CHARACTERS:
        return escape(source)
    return Markup(highlight(source, LEXER, COLOURS))


def _fence(source: str, language: str, _: str) -> str:
    return str(_coloured(source)) if language in ("py", "python") else ""


PARSER = MarkdownIt("commonmark", {"highlight": _fence})
PARSER.enable(["table", "strikethrough"])
