"""What an exercise's test is written with. A failure names the likely mistake.

Notebooks that students have saved call this module, so its names must keep working.
"""

import sys
from collections.abc import Callable, Mapping
from copy import deepcopy
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from unrolled.checks.finite_differences import numerical_gradient
from unrolled.checks.returns import Returns, parts
from unrolled.checks.wording import difference, in_words, is_close, is_tensor

ROUNDING = 1e-3  # the share of a value that float32's errors can add up to


class Trial:
    """Seeded inputs for an answer, and the judging of what it returns.

    Make one in each test. ``rng`` is its NumPy generator, for inputs of other kinds.
    """

    def __init__(self, seed: int) -> None:
        self.rng = np.random.default_rng(seed)
        self._returns = Returns()
        self._arguments: tuple[Any, ...] | None = None  # until the answer returns

    def normal(self, *shape: int) -> NDArray[np.float64]:
        """An array of standard normal draws."""
        return self.rng.normal(size=shape)

    def call(self, answer: Callable[..., Any], *args: Any, gives: str = "") -> Any:
        """Run ``answer`` on copies. ``gives`` names a tuple's parts, as in "y, cache".

        It fails an answer that returns nothing, or that changes an array it was given.
        """
        name = _name_of(answer, sys._getframe(1).f_locals)
        if not callable(answer):
            _fail(f"{name} should be a function, but is {in_words(answer)}.")
        copies = deepcopy(args)
        self._arguments = args
        value = answer(*copies)
        self._arguments = None
        count = gives.count(",") + 1
        wanted = f"It should return {count} things: {gives}."
        if value is None or value is ...:
            advice = wanted if gives else "Is `return` missing?"
            _fail(f"Not attempted: {name} returns nothing. {advice}")
        if not all(map(np.array_equal, _arrays(args), _arrays(copies))):
            _fail(
                f"{name} changes one of its arguments. "
                "Look for +=, *= or x[...] = on an input."
            )
        self._returns.add(name, value)
        if gives and not (isinstance(value, tuple | list) and len(value) == count):
            _fail(self._returns.sentence(name), wanted)
        return value

    def require(self, condition: Any, message: str) -> None:
        """``assert``, which also says what the answer returned, and survives ``-O``."""
        if not condition:
            finished = self._arguments is None
            _fail(message, *(self._returns.sentences() if finished else []))

    def slope(self, loss: Callable[[Any], Any], point: Any) -> Any:
        """The gradient of ``loss`` at an array, or a dict of them, by finite differences.

        The arrays must be float64. What ``loss`` returns is summed, so ``f(x) * dy``
        gives the result of the backward pass of ``f``.
        """
        point = deepcopy(point)
        returns = self._returns

        def total() -> float:
            count = returns.count
            value = loss(point)
            if returns.count > count and (name := returns.in_single_precision()):
                reason = "The check takes finite differences of it, which need float64."
                _fail(returns.sentence(name), reason)
            return float(np.sum(value))

        if isinstance(point, dict):
            return {key: numerical_gradient(total, point[key]) for key in point}
        return numerical_gradient(total, point)

    def expect(
        self,
        name: str,
        got: Any,
        want: Any,
        hint: str = "",
        *,
        slips: Mapping[str, Any] | None = None,
        tolerance: float = 1e-6,
    ) -> None:
        """Require ``got`` to be ``want``: a number, an array or a dict of them.

        A failure calls it ``name`` and ends in ``hint``, unless ``got`` is one of the
        wrong values in ``slips``, whose key is then the message. ``tolerance`` is
        relative for values above 1 in size, and absolute for the rest.
        """
        if isinstance(want, dict):
            self.require(
                isinstance(got, dict) and got.keys() == want.keys(),
                f"{name} should be a dict with the keys {', '.join(map(str, want))}.",
            )
            for key in want:
                label = f'{name}["{key}"]'
                self.expect(label, got[key], want[key], hint, tolerance=tolerance)
            return
        want = np.asarray(want, dtype=float)
        numbers = self._numbers(name, got, want.shape)
        if is_close(numbers, want, tolerance):
            return
        known = [m for m, v in (slips or {}).items() if is_close(numbers, v, tolerance)]
        advice = known[0] if known else self._advice(hint, numbers, want)
        message = f"{name} {difference(numbers, want, tolerance)}. {advice}".strip()
        source = self._returns.source(got) or " and ".join(self._returns.values)
        _fail(f"{source}: {message}" if source else message)

    def explain_error(self, error: Exception, report: str, in_answer: bool) -> str:
        """``report`` of an error that ended the test, in terms of the answer's results."""
        returns = self._returns
        if self._arguments is not None:  # an earlier result may be the cause
            sources = dict.fromkeys(filter(None, map(returns.source, self._arguments)))
            return "\n".join([report, *map(returns.sentence, sources)])
        if in_answer or not returns.values:
            return "\n".join([report, *returns.sentences()])
        lack = f", which lacks the key {error}" if type(error) is KeyError else ""
        verdict = f"The check cannot use that{lack}. {returns.demand()}"
        return "\n".join([*returns.sentences(), verdict])

    def _numbers(self, name: str, got: Any, shape: tuple[int, ...]) -> NDArray[Any]:
        """``got`` as an array of floats, which must have ``shape``."""
        try:
            array = np.asarray(got.detach().cpu() if is_tensor(got) else got)
        except (TypeError, ValueError, LookupError, RuntimeError):  # as when ragged
            array = np.asarray(None)
        if array.dtype.kind not in "biuf":
            form = (
                f"an array of real numbers, of shape {shape}" if shape else "a number"
            )
            fault = f"{name} should be {form}."
        elif array.shape == shape:
            return array.astype(float)
        elif shape:
            fault = f"{name} has shape {array.shape}, not {shape}."
        else:
            fault = f"{name} has shape {array.shape}, but should be one number."
        returns = self._returns
        if source := returns.source(got):
            _fail(fault, returns.sentence(source))
        if returns.values:  # the shape is of something that the test has computed
            lead = "The check computes with that, and finds:"
            _fail(*returns.sentences(), f"{lead} {fault}", returns.demand())
        _fail(fault)

    def _advice(self, hint: str, got: NDArray[Any], want: NDArray[Any]) -> str:
        """The test's hint, and whether rounding may be the cause."""
        near = np.abs(got - want).max() <= ROUNDING * (np.abs(want).max() or 1)
        if name := self._returns.in_single_precision():
            advice = (
                f"Use float64 in {name}: float32 has too few digits for this check."
            )
            return advice if near else f"{hint} {advice}".strip()
        if near:
            return f"{hint} So small a gap can also be rounding, as in float32.".strip()
        return hint


def _fail(*lines: str) -> NoReturn:
    raise AssertionError("\n".join(lines))


def _name_of(answer: Any, variables: Mapping[str, Any]) -> str:
    """What the test calls ``answer``. A proxy from the sandbox has no name of its own."""
    names = (name for name, value in variables.items() if value is answer)
    name = next(names, None) or getattr(answer, "__name__", None)
    return f"`{name}`" if name else "Your answer"


def _arrays(value: Any) -> list[NDArray[Any]]:
    """The arrays inside ``value``, with NaN made comparable."""
    arrays = (part for part in parts(value) if isinstance(part, np.ndarray))
    return [np.nan_to_num(array, nan=np.pi) for array in arrays]
