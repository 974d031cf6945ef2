"""An activation with parameters, turned into probabilities and scored by a loss."""

from random import Random

from unrolled.grading.problems.functions import (
    RECTIFIERS,
    SQUASHES,
    applied,
    normalised,
    one_of,
)
from unrolled.grading.problems.layer import Layer
from unrolled.grading.problems.steps import Axes

STORY = (
    "A classifier gives scores $x$ to $K$ classes, for each of $B$ examples. An "
    "activation with two parameters for each class turns them into $a$, and those become "
    "probabilities $p$. Each row of $t$ holds an example's target probabilities, which "
    "need no gradient. The output $y$ is each example's loss, and $L$ is some weighted "
    "sum of those."
)
ACTIVATIONS = [
    ("gamma * f + beta", {"gamma": "da * f", "f": "da * gamma", "beta": "da"}),
    (
        "gamma * f + beta * x",
        {"gamma": "da * f", "f": "da * gamma", "beta": "da * x", "x": "da * beta"},
    ),
    (
        "gamma * (f - beta) + x",
        {
            "gamma": "da * (f - beta)",
            "f": "da * gamma",
            "beta": "-da * gamma",
            "x": "da",
        },
    ),
    (
        "f * (gamma + beta * x)",
        {
            "f": "da * (gamma + beta * x)",
            "gamma": "da * f",
            "beta": "da * f * x",
            "x": "da * f * beta",
        },
    ),
]
DIVERGENCES = [
    ("-t * log(p)", {"p": "-dR * t / p"}),
    ("(p - t) ** 2", {"p": "2 * dR * (p - t)"}),
    ("-t * (1 - p) * log(p)", {"p": "dR * t * (log(p) - (1 - p) / p)"}),
    ("(sqrt(p) - sqrt(t)) ** 2", {"p": "dR * (1 - sqrt(t / p))"}),
    ("(p - t) ** 2 / (p + t)", {"p": "dR * (1 - (2 * t / (p + t)) ** 2)"}),
    ("t * (1 - sqrt(p))", {"p": "-dR * t / (2 * sqrt(p))"}),
    ("p * log(p / t)", {"p": "dR * (1 + log(p / t))"}),
    ("(p - t) * log(p / t)", {"p": "dR * (log(p / t) + 1 - t / p)"}),
]
TOTALS = [
    ("R + {c} * log(Z) ** 2", {"R": "dy", "Z": "2 * dy * log(Z) * {c} / Z"}),
    (
        "log(1 + R) + {c} * sqrt(Z)",
        {"R": "dy / (1 + R)", "Z": "{c} * dy / (2 * sqrt(Z))"},
    ),
    ("R * log({c} + Z)", {"R": "dy * log({c} + Z)", "Z": "dy * R / ({c} + Z)"}),
    ("sqrt({c} + R) + 1 / Z", {"R": "dy / (2 * sqrt({c} + R))", "Z": "-dy / Z ** 2"}),
    ("R ** 2 / ({c} + Z)", {"R": "2 * dy * R / ({c} + Z)", "Z": "-dy * y / ({c} + Z)"}),
]
LETTERS = (
    dict.fromkeys("xtfaep", "bk")
    | dict.fromkeys(["gamma", "beta"], "k")
    | dict.fromkeys("ZRy", "b")
)


def any_layer(rng: Random) -> Layer:
    """An activation and a loss, of any difficulty."""
    steps = (
        applied(SQUASHES + RECTIFIERS, "f", "x", rng),
        one_of(ACTIVATIONS, "a", rng),
        *normalised("p", "a", rng),
        one_of(DIVERGENCES, "R", rng),
        one_of(TOTALS, "y", rng),
    )
    return Layer(
        "An activation with its loss",
        STORY,
        Axes(LETTERS, order="bk", shown=True),
        inputs=("x",),
        params=("gamma", "beta"),
        steps=steps,
        sizes=({"b": 3, "k": 4}, {"b": 5, "k": 3}),
        target="t",
    )
