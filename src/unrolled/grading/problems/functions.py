"""The functions that the families choose among. All are smooth, for finite differences."""

from random import Random
from typing import NamedTuple

from unrolled.grading.problems.steps import Entrywise

CONSTANTS = (0.5, 0.6, 0.7, 0.8, 1.2, 1.3, 1.4, 1.5)


class Function(NamedTuple):
    """``y`` as a formula in ``a`` and a constant ``c``, and the share of ``a``."""

    formula: str
    share: str

    def applied(self, y: str, a: str, rng: Random) -> Entrywise:
        """The equation that gives the variable ``y`` from the variable ``a``."""
        names = {"y": y, "a": a, "c": rng.choice(CONSTANTS)}
        share = self.share.format_map(names)
        return Entrywise(y, self.formula.format_map(names), {a: share})


def applied(functions: list[Function], y: str, a: str, rng: Random) -> Entrywise:
    """One of the functions, as an equation."""
    return rng.choice(functions).applied(y, a, rng)


def one_of(
    options: list[tuple[str, dict[str, str]]], y: str, rng: Random, mean: bool = False
) -> Entrywise:
    """One of the pairs of a formula and its shares, with a constant put for ``{c}``."""
    formula, shares = rng.choice(options)
    c = rng.choice(CONSTANTS)
    shares = {name: share.format(c=c) for name, share in shares.items()}
    return Entrywise(y, formula.format(c=c), shares, mean)


SIGMOID = Function("sigmoid({c} * {a})", "{c} * d{y} * {y} * (1 - {y})")
SOFTPLUS = Function("log(1 + exp({c} * {a}))", "{c} * d{y} * sigmoid({c} * {a})")

# From 0 to 1.
GATES = [
    SIGMOID,
    Function("exp(-{a} ** 2 / {c})", "-2 * d{y} * {a} * {y} / {c}"),
    Function("{c} / ({c} + {a} ** 2)", "-2 * d{y} * {a} * {y} ** 2 / {c}"),
    Function("(1 + sin({c} * {a})) / 2", "{c} * d{y} * cos({c} * {a}) / 2"),
    Function("exp(-{c} * exp(-{a}))", "{c} * d{y} * {y} * exp(-{a})"),
    Function("1 - exp(-{c} * exp({a}))", "{c} * d{y} * (1 - {y}) * exp({a})"),
]

# Of either sign, and growing more slowly than their argument.
SQUASHES = [
    Function("tanh({c} * {a})", "{c} * d{y} * (1 - {y} ** 2)"),
    Function("arctan({c} * {a})", "{c} * d{y} / (1 + ({c} * {a}) ** 2)"),
    Function("{a} / sqrt({c} + {a} ** 2)", "{c} * d{y} / ({c} + {a} ** 2) ** 1.5"),
    Function("sin({c} * {a})", "{c} * d{y} * cos({c} * {a})"),
    Function("arcsinh({c} * {a})", "{c} * d{y} / cosh({y})"),
]

# Smooth relatives of the ReLU.
RECTIFIERS = [
    SOFTPLUS,
    Function("{a} * sigmoid({a})", "d{y} * (sigmoid({a}) + {y} * (1 - sigmoid({a})))"),
    Function("{a} + sqrt({c} + {a} ** 2)", "d{y} * (1 + {a} / sqrt({c} + {a} ** 2))"),
    Function("{a} + {c} * sin({a}) ** 2", "d{y} * (1 + {c} * sin(2 * {a}))"),
    Function("{a} * tanh({a})", "d{y} * (tanh({a}) + {a} / cosh({a}) ** 2)"),
]

# Above 0, so that they can be normalised into weights.
POSITIVES = [
    Function("exp({a} / {c})", "d{y} * {y} / {c}"),
    SOFTPLUS,
    SIGMOID,
    Function("1 + {a} + {a} ** 2 / 2", "d{y} * (1 + {a})"),
    Function("sqrt({c} + exp({a}))", "d{y} * exp({a}) / (2 * {y})"),
    Function("exp({c} * sin({a}))", "{c} * d{y} * {y} * cos({a})"),
]


def normalised(weights: str, scores: str, rng: Random) -> list[Entrywise]:
    """A softmax with some positive function in the place of the exponential."""
    shares = {"e": f"d{weights} / Z", "Z": f"-d{weights} * {weights} / Z"}
    return [
        applied(POSITIVES, "e", scores, rng),
        Entrywise("Z", "e", {"e": "dZ"}),
        Entrywise(weights, "e / Z", shares),
    ]
