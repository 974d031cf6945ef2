"""Pooling over overlapping windows, with weights that depend on the window."""

from random import Random

from unrolled.grading.problems.functions import (
    RECTIFIERS,
    SQUASHES,
    applied,
    normalised,
    one_of,
)
from unrolled.grading.problems.layer import Layer
from unrolled.grading.problems.steps import Axes, Entrywise, Step, Windows

STORY = (
    "This layer pools $N$ signals, each with $C$ channels and $T$ time steps. It takes "
    "the $J$ windows that fit, of $K = {size}$ steps each and with a stride of {stride}, "
    "so they overlap. In window $j$, step $k$ gets a weight $\\alpha$. The output "
    "combines a weighted average $m$ with a plain one $\\mu$. Indices start at 0."
)
SIZES_AND_STRIDES = [(2, 1), (3, 1), (3, 2), (4, 2), (4, 3), (5, 2), (5, 3)]
SCORES = [
    ("gamma * p + w", {"gamma": "da * p", "p": "da * gamma", "w": "da"}),
    (
        "gamma * w * p",
        {"gamma": "da * w * p", "w": "da * gamma * p", "p": "da * gamma * w"},
    ),
    (
        "gamma * (p - w)",
        {"gamma": "da * (p - w)", "p": "da * gamma", "w": "-da * gamma"},
    ),
    ("(gamma + w) * p", {"gamma": "da * p", "w": "da * p", "p": "da * (gamma + w)"}),
    (
        "w * p + gamma * sin(p)",
        {"w": "da * p", "gamma": "da * sin(p)", "p": "da * (w + gamma * cos(p))"},
    ),
]
OUTPUTS = [
    (
        "beta * m + (1 - beta) * mu",
        {"beta": "dy * (m - mu)", "m": "dy * beta", "mu": "dy * (1 - beta)"},
    ),
    ("m - beta * mu", {"m": "dy", "beta": "-dy * mu", "mu": "-dy * beta"}),
    ("m * (beta + mu)", {"m": "dy * (beta + mu)", "beta": "dy * m", "mu": "dy * m"}),
    (
        "m + beta * mu ** 2",
        {"m": "dy", "beta": "dy * mu ** 2", "mu": "2 * dy * beta * mu"},
    ),
    (
        "beta * m * cos(mu)",
        {
            "beta": "dy * m * cos(mu)",
            "m": "dy * beta * cos(mu)",
            "mu": "-dy * beta * m * sin(mu)",
        },
    ),
]
LETTERS = (
    {"x": "nct", "gamma": "c", "w": "k", "beta": "c"}
    | dict.fromkeys(["p", "a", "e", "alpha", "u"], "ncjk")
    | dict.fromkeys(["Z", "m", "mu", "y"], "ncj")
)


def any_layer(rng: Random) -> Layer:
    """A pooling layer of any difficulty."""
    size, stride = rng.choice(SIZES_AND_STRIDES)
    averaged = rng.choice("pu")
    steps: tuple[Step, ...] = (
        Windows("p", "x", size, stride),
        one_of(SCORES, "a", rng),
        *normalised("alpha", "a", rng),
        applied(SQUASHES + RECTIFIERS, "u", "p", rng),
        Entrywise("m", "alpha * u", {"alpha": "dm * u", "u": "dm * alpha"}),
        Entrywise("mu", averaged, {averaged: "dmu"}, mean=True),
        one_of(OUTPUTS, "y", rng),
    )
    return Layer(
        "A pooling layer",
        STORY.format(size=size, stride=stride),
        Axes(LETTERS, order="ncjkt", shown=True),
        inputs=("x",),
        params=("gamma", "w", "beta"),
        steps=steps,
        # In the first, no window reaches the last step, unless the stride is 1.
        sizes=(
            {"n": 1, "c": 2, "t": size + 5 * stride + 1, "k": size},
            {"n": 3, "c": 4, "t": size + stride, "k": size},
        ),
    )
