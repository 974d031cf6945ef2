"""Attention, with a score that compares each query with each key."""

from random import Random

from unrolled.grading.problems.functions import (
    RECTIFIERS,
    SQUASHES,
    applied,
    normalised,
    one_of,
)
from unrolled.grading.problems.layer import Layer
from unrolled.grading.problems.steps import Axes, Products, Step

STORY = (
    "In this attention layer, $I$ queries $q$ attend to $J$ keys $k$, whose values are "
    "$v$. Queries and keys are each projected to $H$ features. Query $i$ is compared "
    "with key $j$ one feature at a time, and the results are summed into a score $s$. "
    "The scores become weights $\\alpha$, which average the values."
)
COMPARISONS = [
    ("a + g", {"a": "du", "g": "du"}),
    ("a * g", {"a": "du * g", "g": "du * a"}),
    ("(a - g) ** 2", {"a": "2 * du * (a - g)", "g": "-2 * du * (a - g)"}),
    ("a * (1 + g) - g", {"a": "du * (1 + g)", "g": "du * (a - 1)"}),
    ("a * cos(g)", {"a": "du * cos(g)", "g": "-du * a * sin(g)"}),
    (
        "a / ({c} + g ** 2)",
        {"a": "du / ({c} + g ** 2)", "g": "-2 * du * u * g / ({c} + g ** 2)"},
    ),
]
SCORES = [
    ("w * f", {"w": "ds * f", "f": "ds * w"}),
    ("w ** 2 * f", {"w": "2 * ds * w * f", "f": "ds * w ** 2"}),
    ("(w + a) * f", {"w": "ds * f", "a": "ds * f", "f": "ds * (w + a)"}),
    ("w * g * f", {"w": "ds * g * f", "g": "ds * w * f", "f": "ds * w * g"}),
]
LETTERS = (
    {"q": "ip", "k": "jr", "v": "jd", "W": "hp", "U": "hr", "w": "h"}
    | {"a": "ih", "b": "jh", "g": "jh", "u": "ijh", "f": "ijh", "Z": "i", "y": "id"}
    | dict.fromkeys(["s", "e", "alpha"], "ij")
)


def any_layer(rng: Random) -> Layer:
    """An attention layer of any difficulty."""
    steps: tuple[Step, ...] = (
        Products("a", (("q", "W"),)),
        Products("b", (("k", "U"),)),
        applied(SQUASHES + RECTIFIERS, "g", "b", rng),
        one_of(COMPARISONS, "u", rng),
        applied(SQUASHES, "f", "u", rng),
        one_of(SCORES, "s", rng, mean=rng.choice([False, True])),
        *normalised("alpha", "s", rng),
        Products("y", (("alpha", "v"),), transposed=False),
    )
    return Layer(
        "An attention score",
        STORY,
        Axes(LETTERS, order="ijhprd", shown=True),
        inputs=("q", "k", "v"),
        params=("W", "U", "w"),
        steps=steps,
        sizes=(
            {"i": 2, "j": 5, "h": 4, "p": 3, "r": 6, "d": 7},
            {"i": 4, "j": 3, "h": 5, "p": 6, "r": 2, "d": 1},
        ),
    )
