"""A formula is written once, as a Python expression, and printed as NumPy and as TeX.

So the equations that a student reads cannot differ from the code that is tested.
"""

import ast
from collections.abc import Callable
from functools import cache

GREEK = {"alpha", "beta", "gamma", "mu", "rho"}
OWN_FUNCTIONS = {"sigmoid"}  # which the notebook defines; the rest are NumPy's
FUNCTIONS_IN_TEX = {
    "sigmoid": r"\sigma",
    "log": r"\ln",
    "arcsinh": r"\operatorname{arsinh}",
}
# How tightly each kind of expression holds together.
SUM, PRODUCT, POWER, ATOM = range(4)

Spelling = Callable[[str], str]  # of a variable, given its name


@cache
def parse(formula: str) -> ast.expr:
    """The formula's tree, which is shared and so must not be changed."""
    return ast.parse(formula, mode="eval").body


@cache
def variables(formula: str) -> tuple[str, ...]:
    """The names in it that are not functions, from left to right."""
    nodes = list(ast.walk(parse(formula)))
    functions = {node.func for node in nodes if isinstance(node, ast.Call)}
    names = [n for n in nodes if isinstance(n, ast.Name) and n not in functions]
    names.sort(key=lambda name: name.col_offset)
    return tuple(dict.fromkeys(name.id for name in names))


@cache
def operations(formula: str) -> int:
    """How many operators and functions it applies."""
    nodes = ast.walk(parse(formula))
    return sum(isinstance(node, ast.BinOp | ast.Call) for node in nodes)


def is_sum(formula: str) -> bool:
    """Whether it needs brackets to be a factor."""
    node = parse(formula)
    return isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub)


def as_code(formula: str, spell: Spelling) -> str:
    """The formula in NumPy."""

    class Speller(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.expr:
            return ast.Name(spell(node.id))

        def visit_Call(self, node: ast.Call) -> ast.expr:
            name = ast.unparse(node.func)
            function = ast.Name(name if name in OWN_FUNCTIONS else f"np.{name}")
            return ast.Call(function, [self.visit(node.args[0])], [])

    return ast.unparse(Speller().visit(ast.parse(formula, mode="eval")))


def symbol(name: str, indices: str = "") -> str:
    """A variable in TeX. ``dW_r`` is the gradient of ``W_r``, so no other starts with d."""
    is_gradient = name.startswith("d")
    letter, _, label = name.removeprefix("d").partition("_")
    if letter in GREEK:
        letter = f"\\{letter}"
    if is_gradient:
        letter = rf"\bar{{{letter}}}"
    subscript = label + indices
    return f"{letter}_{{{subscript}}}" if subscript else letter


def as_tex(formula: str, spell: Spelling, times: str = r"\,") -> str:
    """The formula in TeX, with ``times`` between two arrays that are multiplied."""
    return _Typesetter(spell, times).tex(parse(formula), SUM)


class _Typesetter:
    def __init__(self, spell: Spelling, times: str) -> None:
        self.spell = spell
        self.times = times

    def tex(self, node: ast.expr, at_least: int) -> str:
        """``node``, in brackets if it holds together less tightly than ``at_least``."""
        text, tightness = self._bare(node)
        return text if tightness >= at_least else rf"\left({text}\right)"

    def _bare(self, node: ast.expr) -> tuple[str, int]:
        match node:
            case ast.Constant(value):
                return f"{value!r}", ATOM
            case ast.Name(name):
                return self.spell(name), ATOM
            case ast.UnaryOp(ast.USub(), operand):
                return f"-{self.tex(operand, PRODUCT)}", PRODUCT
            case ast.Call(ast.Name("sqrt"), [argument]):
                return rf"\sqrt{{{self.tex(argument, SUM)}}}", POWER
            case ast.Call(ast.Name(name), [argument]):
                function = FUNCTIONS_IN_TEX.get(name, f"\\{name}")
                return f"{function}({self.tex(argument, SUM)})", ATOM
            case ast.BinOp(left, ast.Add(), right):
                return f"{self.tex(left, SUM)} + {self.tex(right, SUM)}", SUM
            case ast.BinOp(left, ast.Sub(), right):
                return f"{self.tex(left, SUM)} - {self.tex(right, PRODUCT)}", SUM
            case ast.BinOp(left, ast.Mult(), right):
                times = self.times if variables(ast.unparse(left)) else r"\,"
                factors = self.tex(left, PRODUCT), self.tex(right, PRODUCT)
                return f" {times} ".join(factors), PRODUCT
            case ast.BinOp(left, ast.Div(), right):
                above = self.tex(left, SUM)
                sign = "-" if above.startswith("-") and not _adds(left) else ""
                below = self.tex(right, SUM)
                return rf"{sign}\frac{{{above.removeprefix(sign)}}}{{{below}}}", PRODUCT
            case ast.BinOp(left, ast.Pow(), right):
                return f"{self.tex(left, ATOM)}^{{{self.tex(right, SUM)}}}", POWER
        raise ValueError(f"{ast.unparse(node)} is not allowed in a formula")


def _adds(node: ast.expr) -> bool:
    return is_sum(ast.unparse(node))
