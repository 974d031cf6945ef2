"""Subtracting an average and dividing by a spread, each over some of the axes."""

from random import Random

from unrolled.grading.problems.functions import RECTIFIERS, SQUASHES, applied, one_of
from unrolled.grading.problems.layer import Layer
from unrolled.grading.problems.steps import Axes, Entrywise

STORY = (
    "This layer normalises $N$ signals, each with $C$ channels and $T$ time steps. It "
    "centres them on an average $\\mu$, divides by a scale $s$, and applies an "
    "activation with two parameters for each channel. Look closely at which indices "
    "each average runs over."
)
KEPT_BY_AN_AVERAGE = ["nc", "nt", "ct", "n", "c"]
CENTRINGS = [
    ("x - rho * mu", {"x": "du", "rho": "-du * mu", "mu": "-du * rho"}),
    ("rho * x - mu", {"x": "du * rho", "rho": "du * x", "mu": "-du"}),
    (
        "x - (1 + rho ** 2) * mu",
        {"x": "du", "rho": "-2 * du * rho * mu", "mu": "-du * (1 + rho ** 2)"},
    ),
]
SPREADS = [
    ("u ** 2", {"u": "2 * dv * u"}),
    ("sqrt({c} + u ** 2)", {"u": "dv * u / sqrt({c} + u ** 2)"}),
    ("log(cosh(u))", {"u": "dv * tanh(u)"}),
    ("log(1 + u ** 2)", {"u": "2 * dv * u / (1 + u ** 2)"}),
    ("u ** 4", {"u": "4 * dv * u ** 3"}),
]
SCALES = [
    ("sqrt(v + {c})", {"v": "ds / (2 * s)"}),
    ("({c} + v) ** 0.75", {"v": "0.75 * ds / ({c} + v) ** 0.25"}),
    ("log(2 + {c} * v)", {"v": "{c} * ds / (2 + {c} * v)"}),
    ("{c} + arctan(v)", {"v": "ds / (1 + v ** 2)"}),
]
OUTPUTS = [
    ("gamma * f + beta", {"gamma": "dy * f", "f": "dy * gamma", "beta": "dy"}),
    (
        "gamma * f + beta * z",
        {"gamma": "dy * f", "f": "dy * gamma", "beta": "dy * z", "z": "dy * beta"},
    ),
    (
        "x * (gamma * f + beta)",
        {
            "x": "dy * (gamma * f + beta)",
            "gamma": "dy * x * f",
            "f": "dy * x * gamma",
            "beta": "dy * x",
        },
    ),
    (
        "gamma * f + beta * mu",
        {"gamma": "dy * f", "f": "dy * gamma", "beta": "dy * mu", "mu": "dy * beta"},
    ),
]
PARAMS = ("rho", "gamma", "beta")


def any_layer(rng: Random) -> Layer:
    """A normalising layer of any difficulty."""
    letters = (
        dict.fromkeys("xuzfy", "nct")
        | dict.fromkeys(PARAMS, "c")
        | {"mu": rng.choice(KEPT_BY_AN_AVERAGE)}
        | dict.fromkeys("vs", rng.choice(KEPT_BY_AN_AVERAGE))
    )
    steps = (
        Entrywise("mu", "x", {"x": "dmu"}, mean=True),
        one_of(CENTRINGS, "u", rng),
        one_of(SPREADS, "v", rng, mean=True),
        one_of(SCALES, "s", rng),
        Entrywise("z", "u / s", {"u": "dz / s", "s": "-dz * z / s"}),
        applied(SQUASHES + RECTIFIERS, "f", "z", rng),
        one_of(OUTPUTS, "y", rng),
    )
    return Layer(
        "A normalising layer",
        STORY,
        Axes(letters, order="nct", shown=True),
        inputs=("x",),
        params=PARAMS,
        steps=steps,
        sizes=({"n": 2, "c": 3, "t": 4}, {"n": 5, "c": 2, "t": 3}),
    )
