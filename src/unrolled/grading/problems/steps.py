"""The three kinds of equation, each with its rule for the backward pass."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from unrolled.grading.problems import formulas
from unrolled.grading.problems.formulas import symbol


class Axes(NamedTuple):
    """Each variable's indices, as letters. An axis's size is its letter's capital."""

    of: Mapping[str, str]
    order: str  # every variable has its letters in this order
    shown: bool  # whether the equations write the indices out

    def letters(self, name: str) -> str:
        """Those of a variable, or of its gradient."""
        return self.of[name.removeprefix("d")]

    def joint(self, names: tuple[str, ...]) -> str:
        """The letters that any of these variables has."""
        used = "".join(map(self.letters, names))
        return "".join(letter for letter in self.order if letter in used)

    def entry(self, name: str) -> str:
        """The variable in TeX, with its indices if they are shown."""
        return symbol(name, self.letters(name) if self.shown else "")

    def spread(self, name: str, letters: str) -> str:
        """The variable in NumPy, ready to be broadcast over ``letters``."""
        own = self.letters(name)
        slices = [":" if letter in own else "None" for letter in letters]
        slices = slices[slices.index(":") :]
        return f"{name}[{', '.join(slices)}]" if "None" in slices else name


class Term(NamedTuple):
    """The right side of an equation, or one use's share of a gradient."""

    tex: str
    code: str  # an expression, unless it is in ``lines``
    work: int  # the operations in it
    reason: str = ""  # for the sum in it
    lines: tuple[str, ...] = ()  # statements that set the whole gradient
    is_whole: bool = True  # False if it has yet to be broadcast


@dataclass(frozen=True)
class Entrywise:
    """A formula for each entry, summed or averaged over any index that the output lacks.

    ``shares`` has, for each variable, the output's gradient times the derivative.
    """

    output: str
    formula: str
    shares: Mapping[str, str]
    mean: bool = False

    @property
    def inputs(self) -> tuple[str, ...]:
        """The variables that get a gradient from it."""
        return tuple(self.shares)

    def forward(self, axes: Axes) -> Term:
        """The right side."""
        letters = axes.joint(formulas.variables(self.formula))
        over = _without(letters, axes.letters(self.output))
        tex, code = _summed(self.formula, axes, over, "mean" if self.mean else "sum")
        if self.mean:
            tex = rf"\frac{{1}}{{{over.upper()}}} {tex}"
        return Term(tex, code, formulas.operations(self.formula))

    def backward(self, name: str, axes: Axes) -> Term:
        """What this equation adds to the gradient of ``name``."""
        share = self.shares[name]
        letters = axes.joint(formulas.variables(self.formula))
        over = _without(letters, axes.letters(name))
        tex, code = _summed(share, axes, over, "sum", axes.letters(name))
        if self.mean:
            sizes = _without(letters, axes.letters(self.output)).upper()
            sign = "-" if tex.startswith("-") else ""
            tex = rf"{sign}\frac{{1}}{{{sizes}}} {tex.removeprefix(sign)}"
            code += f" / {sizes}" if len(sizes) == 1 else f" / ({' * '.join(sizes)})"
        reason = ""
        if over:
            reason = f"each entry is used for every ${', '.join(over)}$, so we sum"
        present = axes.joint(formulas.variables(share))
        is_whole = not _without(axes.letters(name), present)
        work = formulas.operations(share) + bool(over)
        return Term(tex, code, work, reason, is_whole=is_whole)


@dataclass(frozen=True)
class Products:
    """A sum of matrix products, each ``left @ right.T``, and perhaps a bias."""

    output: str
    pairs: tuple[tuple[str, str], ...]
    bias: str = ""
    transposed: bool = True  # False for ``left @ right``

    @property
    def inputs(self) -> tuple[str, ...]:
        """The variables that get a gradient from it."""
        factors = [name for pair in self.pairs for name in pair]
        return (*factors, self.bias) if self.bias else tuple(factors)

    def forward(self, axes: Axes) -> Term:
        """The right side."""
        turn = ".T" if self.transposed else ""
        terms = [_product(left, right + turn) for left, right in self.pairs]
        if self.bias:
            terms.append(Term(symbol(self.bias), self.bias, 0))
        return added(terms)

    def backward(self, name: str, axes: Axes) -> Term:
        """What this equation adds to the gradient of ``name``."""
        upstream = f"d{self.output}"
        if name == self.bias:
            tex = rf"\sum_{{\text{{rows}}}} {symbol(upstream)}"
            reason = "one bias serves every row, so we sum over the rows"
            return Term(tex, f"{upstream}.sum(axis=0)", 1, reason)
        left, right = next(pair for pair in self.pairs if name in pair)
        if name == left:
            return _product(upstream, right if self.transposed else f"{right}.T")
        if self.transposed:
            return _product(f"{upstream}.T", left)
        return _product(f"{left}.T", upstream)


@dataclass(frozen=True)
class Windows:
    """The windows of a signal (N, C, T), as (N, C, J, K). They may overlap."""

    output: str
    signal: str
    size: int
    stride: int

    @property
    def inputs(self) -> tuple[str, ...]:
        """The variables that get a gradient from it."""
        return (self.signal,)

    def forward(self, axes: Axes) -> Term:
        """The right side."""
        view = f"sliding_window_view({self.signal}, {self.size}, axis=2)"
        code = f"{view}[:, :, ::{self.stride}]" if self.stride > 1 else view
        return Term(symbol(self.signal, f"nc,\\,{self._time}"), code, 0)

    def backward(self, name: str, axes: Axes) -> Term:
        """The signal's whole gradient."""
        upstream = f"d{self.output}"
        times = f"k : k + {self.stride} * J : {self.stride}"
        lines = (
            f"d{name} = np.zeros_like({name})",
            "for k in range(K):",
            f"    d{name}[:, :, {times if self.stride > 1 else 'k : k + J'}]"
            f" += {upstream}[:, :, :, k]",
        )
        tex = rf"\sum_{{j,\,k \,:\, {self._time} = t}} {axes.entry(upstream)}"
        reason = "an entry gets a term from each window that it lies in"
        return Term(tex, "", 2, reason, lines)

    @property
    def _time(self) -> str:
        return f"{self.stride}j + k" if self.stride > 1 else "j + k"


Step = Entrywise | Products | Windows


def added(terms: list[Term]) -> Term:
    """The sum of the terms."""
    tex = " + ".join(term.tex for term in terms).replace("+ -", "- ")
    code = " + ".join(term.code for term in terms).replace("+ -", "- ")
    work = sum(term.work for term in terms) + len(terms) - 1
    lines = tuple(line for term in terms for line in term.lines)
    return Term(tex, code, work, "", lines, any(term.is_whole for term in terms))


def _product(left: str, right: str) -> Term:
    def tex(factor: str) -> str:
        name, turned, _ = factor.partition(".T")
        return rf"{symbol(name)}^\top" if turned else symbol(name)

    return Term(f"{tex(left)} {tex(right)}", f"{left} @ {right}", 1)


def _without(letters: str, others: str) -> str:
    return "".join(letter for letter in letters if letter not in others)


def _summed(
    formula: str, axes: Axes, over: str, method: str, result: str = ""
) -> tuple[str, str]:
    """TeX and code for a formula that is reduced ``over`` some letters to ``result``."""
    used = axes.joint(formulas.variables(formula)) + result
    letters = "".join(letter for letter in axes.order if letter in used)
    tex = formulas.as_tex(formula, axes.entry, r"\," if axes.shown else r"\odot")
    code = formulas.as_code(formula, lambda name: axes.spread(name, letters))
    if not over:
        return tex, code
    if formulas.is_sum(formula):
        tex = rf"\left({tex}\right)"
    sign = "-" if tex.startswith("-") else ""
    positions = tuple(letters.index(letter) for letter in over)
    axis = positions[0] if len(over) == 1 else positions
    return (
        rf"{sign}\sum_{{{','.join(over)}}} {tex.removeprefix(sign)}",
        f"np.{method}({code}, axis={axis})",
    )
