"""Text with TeX in it: finding the formulas, and HTML for them that needs no script."""

import re
from collections.abc import Callable
from typing import NamedTuple

from markupsafe import Markup, escape
from math_core import LatexError, LatexToMathML

# As Jupyter finds them. A blank line ends a formula that is not displayed.
FORMULA = re.compile(
    r"""
      \\\$ | ^\ {0,3}``` .*? (?: ^\ {0,3}``` | \Z ) | `[^`\n]{1,200}`  # not formulas
    | \$\$ (?P<display> .{1,8000}? ) \$\$
    | \\\\\[ (?P<bracketed> .{1,2000}? ) \\\\\]
    | (?P<environment> \\begin\{ (?P<name> [a-z]+\*? ) \} .{1,8000}? \\end\{ (?P=name) \} )
    | \$ (?P<inline> (?:
          \\text\{ (?: [^{}\n] | \{ [^{}\n]{0,50} \} ){0,200} \}  # it may hold a formula
        | \\. | [^$\\\n`] | \n(?!\s*\n)
      ){1,1000}+ ) \$
    | \\\\\( (?P<in_parentheses> [^\n]{1,500}? ) \\\\\)
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
OWN_LINE = re.compile(r'\n?(<math display="block".*?</math>)\n?')  # needs no breaks
NUMBERED = re.compile(r"\s*\\begin\{(equation|align|gather|multline)\*?\}")
CONVERTER = LatexToMathML(allow_unreliable_rendering=True, max_expansions=50)
MAX_CHARACTERS = 100_000  # longer text is no derivation, and would be slow


class Formula(NamedTuple):
    """A formula, without its delimiters and as it was typed."""

    tex: str
    is_display: bool
    typed: str


def with_formulas(
    text: str,
    formula: Callable[[Formula], Markup],
    other: Callable[[str], Markup] = escape,
) -> Markup:
    """``text``, with one function applied to each formula and the other to the rest."""
    if len(text) > MAX_CHARACTERS:
        return other(text)
    parts = []
    end = 0
    for match in FORMULA.finditer(text):
        display = match["display"] or match["bracketed"] or match["environment"]
        if tex := display or match["inline"] or match["in_parentheses"]:
            parts.append(other(text[end : match.start()]))
            parts.append(formula(Formula(tex, bool(display), match[0])))
            end = match.end()
    return Markup().join([*parts, other(text[end:])])


def typeset(text: str) -> Markup:
    """``text``, escaped, with MathML for each formula that can be read."""
    return Markup(OWN_LINE.sub(r"\1", str(with_formulas(text, _mathml))))


def _mathml(found: Formula) -> Markup:
    tex = found.tex
    if r"\tag" in tex and not NUMBERED.match(tex):  # Jupyter takes one in any formula
        tex = rf"\begin{{equation}}{tex}\end{{equation}}"
    try:
        return Markup(
            CONVERTER.convert_with_local_state(tex, displaystyle=found.is_display)
        )
    except (LatexError, UnicodeError):
        return escape(found.typed)
