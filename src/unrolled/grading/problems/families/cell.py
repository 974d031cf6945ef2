"""One step of a recurrent cell with two gates."""

from random import Random

from unrolled.grading.problems.functions import GATES, SQUASHES, applied, one_of
from unrolled.grading.problems.layer import Layer
from unrolled.grading.problems.steps import Axes, Products

STORY = (
    "This is one step of a gated recurrent cell. It reads an input $x$ and the previous "
    "state $h$, each with one row for each of $B$ sequences, and gives the next state $y$. "
    "The gates are $r$ and $z$, and the candidate is $n$. Functions, powers and "
    "quotients act on each entry by itself."
)
GATED_STATES = [
    ("r * h", {"r": "dm * h", "h": "dm * r"}),
    ("(1 - r) * h", {"r": "-dm * h", "h": "dm * (1 - r)"}),
    ("r * sin(h)", {"r": "dm * sin(h)", "h": "dm * r * cos(h)"}),
    ("({c} + r) * h", {"r": "dm * h", "h": "dm * ({c} + r)"}),
    ("r ** 2 * h", {"r": "2 * dm * r * h", "h": "dm * r ** 2"}),
    ("h / ({c} + r)", {"r": "-dm * m / ({c} + r)", "h": "dm / ({c} + r)"}),
]
MIXES = [
    ("(1 - z) * h + z * n", {"z": "ds * (n - h)", "h": "ds * (1 - z)", "n": "ds * z"}),
    ("z * m + (1 - z) * n", {"z": "ds * (m - n)", "m": "ds * z", "n": "ds * (1 - z)"}),
    ("z * h + r * n", {"z": "ds * h", "h": "ds * z", "r": "ds * n", "n": "ds * r"}),
    ("z * (h + n)", {"z": "ds * (h + n)", "h": "ds * z", "n": "ds * z"}),
    (
        "z * h + (1 - z ** 2) * n",
        {"z": "ds * (h - 2 * z * n)", "h": "ds * z", "n": "ds * (1 - z ** 2)"},
    ),
    (
        "h + z * (n - m)",
        {"z": "ds * (n - m)", "h": "ds", "n": "ds * z", "m": "-ds * z"},
    ),
    (
        "h + z * r * n",
        {"h": "ds", "z": "ds * r * n", "r": "ds * z * n", "n": "ds * z * r"},
    ),
    (
        "(h + z * n) / (1 + z)",
        {"h": "ds / (1 + z)", "z": "ds * (n - s) / (1 + z)", "n": "ds * z / (1 + z)"},
    ),
]
PARAMS = {
    f"{kind}_{block}": letters
    for block in "rzn"
    for kind, letters in {"W": "hd", "U": "hh", "b": "h"}.items()
}
STATES = dict.fromkeys(["h", "a_r", "r", "m", "a_z", "z", "a_n", "n", "s", "y"], "bh")


def any_layer(rng: Random) -> Layer:
    """A cell of any difficulty."""
    seen_by_z, seen_by_n = rng.choice([("h", "m"), ("m", "m"), ("m", "h")])
    steps = (
        _affine("r", "h"),
        applied(GATES, "r", "a_r", rng),
        one_of(GATED_STATES, "m", rng),
        _affine("z", seen_by_z),
        applied(GATES, "z", "a_z", rng),
        _affine("n", seen_by_n),
        applied(SQUASHES, "n", "a_n", rng),
        one_of(MIXES, "s", rng),
        applied(SQUASHES, "y", "s", rng),
    )
    return Layer(
        "A gated cell",
        STORY,
        Axes({"x": "bd", **STATES, **PARAMS}, order="bhd", shown=False),
        inputs=("x", "h"),
        params=tuple(PARAMS),
        steps=steps,
        sizes=({"b": 2, "d": 3, "h": 4}, {"b": 5, "d": 4, "h": 3}),
    )


def _affine(block: str, state: str) -> Products:
    pairs = ("x", f"W_{block}"), (state, f"U_{block}")
    return Products(f"a_{block}", pairs, bias=f"b_{block}")
