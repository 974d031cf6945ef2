"""Recognising home-made finite differences, by the arrays that a function is called on.

A count of calls would accuse honest loops, and a test of precision honest float32. So
only three patterns count, each of which serves no purpose but to estimate a slope.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from types import CodeType, FrameType
from typing import Any

import numpy as np
from numpy.typing import NDArray

SMALL = 0.02  # a perturbation, as a share of the value
ROUNDING = 1e-13  # what adding a step and taking it off again may leave
FEWEST = 3  # entries in an array, and separate perturbations of it
REMEMBERED = 12  # values of one argument
# These bound the cost. Finite differences show within a function's first few calls.
MAX_CALLS = 60
MAX_ENTRIES = 20_000
MAX_PARTS = 24
MAX_DEPTH = 3

Array = NDArray[Any]


class Perturbations:
    """Follows the calls made during one call of an answer, which runs in ``frame``."""

    def __init__(self, frame: FrameType) -> None:
        self.inputs = [array for _, array in _arrays(frame)]
        self.calls: Counter[CodeType] = Counter()
        self.values: dict[Any, deque[Array]] = defaultdict(
            lambda: deque(maxlen=REMEMBERED)
        )

    def evidence(self, frame: FrameType) -> str:
        """What the call that starts in ``frame`` completes, if it is such a pattern."""
        code = frame.f_code
        self.calls[code] += 1
        if self.calls[code] > MAX_CALLS:
            return ""
        with np.errstate(all="ignore"):
            for place, array in _arrays(frame):
                if np.iscomplexobj(array):
                    if self._is_complex_step(array):
                        return "an input plus a tiny imaginary step"
                elif self._is_perturbed(self.values[code, place, array.shape], array):
                    return "values that differ only by tiny steps"
        return ""

    def _is_perturbed(self, earlier: deque[Array], array: Array) -> bool:
        if len(array) >= FEWEST and _are_near(array[0], array[1]):
            rows = array[
                :REMEMBERED
            ]  # a batch may hold all the perturbed copies at once
            if _take_turns(rows.reshape(len(rows), -1)):
                return True
        if earlier and (earlier[-1] == array).all():
            return False
        earlier.append(array)
        if len(earlier) < 2 or not _are_near(earlier[-2], array):
            return False
        rows = np.reshape(earlier, (len(earlier), -1))
        return self._straddle_an_input(earlier[-2], array) or _take_turns(rows)

    def _straddle_an_input(self, first: Array, second: Array) -> bool:
        """As x + h and x - h do."""
        return any(
            not _differ((first + second) / 2, x).any()
            and np.abs(first - x).max() > 1000 * ROUNDING * np.abs(x).max()
            for x in self.inputs
            if x.shape == first.shape
        )

    def _is_complex_step(self, array: Array) -> bool:
        """A Fourier transform leaves tiny imaginary parts too, but unequal ones."""
        steps = np.unique(array.imag[array.imag != 0])
        return (
            len(steps) == 1
            and 0 < steps[0] < SMALL**2 * np.abs(array.real).max()
            and any(np.array_equal(array.real, x) for x in self.inputs)
        )


def _take_turns(rows: Array) -> bool:
    """Whether the rows are one point, with separate parts of it perturbed in turn."""
    point = np.median(rows, axis=0)
    moved = _differ(rows, point)
    is_small = np.abs(rows - point) <= SMALL * np.abs(point)
    perturbed = np.unique(moved[(moved & is_small).any(axis=1)], axis=0)
    is_separate = np.unique(moved, axis=0).sum(axis=0).max() <= 1
    return len(perturbed) >= FEWEST and is_separate


def _differ(values: Array, point: Array) -> Array:
    return ~(np.abs(values - point) <= ROUNDING * np.abs(point))


def _are_near(first: Array, second: Array) -> bool:
    return bool(0 < np.abs(first - second).max() <= SMALL * np.abs(second).max())


def _arrays(frame: FrameType) -> Iterator[tuple[Any, Array]]:
    """A copy of each array among a call's arguments and closure, and where it lies."""
    for place, value in parts(dict(frame.f_locals)):
        if hasattr(type(value), "requires_grad"):  # PyTorch's, without importing it
            try:
                value = value.numpy(force=True)
            except Exception:  # it is sparse, has no storage, or only looks like one
                continue
        is_numeric = type(value) is np.ndarray and value.dtype.kind in "fc"
        if is_numeric and FEWEST <= value.size <= MAX_ENTRIES:
            yield place, value.copy()


def parts(value: Any, place: tuple[int, ...] = ()) -> Iterator[tuple[Any, Any]]:
    """What lies in nested dicts, lists and tuples, each with its position."""
    if not isinstance(value, dict | list | tuple):
        yield place, value
    elif len(place) <= MAX_DEPTH:
        inside = value.values() if isinstance(value, dict) else value
        for number, part in zip(range(MAX_PARTS), inside, strict=False):
            yield from parts(part, (*place, number))
