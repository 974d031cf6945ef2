"""What an entry of ``may_not_use`` stands for: in words, and among running functions."""

import re
import sys
from collections.abc import Iterator, Sequence
from types import FrameType, ModuleType
from typing import Any, NamedTuple


class Kind(NamedTuple):
    """A named kind of shortcut."""

    words: str
    pattern: str  # of the full names of its functions, where they are defined


FINITE_DIFFERENCES = "finite_differences"
KINDS = {
    "autograd": Kind(
        "automatic differentiation",
        r"torch\.autograd\.(backward|grad|functional|forward_ad\.make_dual)"
        r"|torch\._functorch\.eager_transforms|torch\.nn\.grad"
        r"|jax\._src\.interpreters\.ad|tensorflow\.python\.eager\.backprop"
        r"|autograd\.core|unrolled\.scratch\.autodiff\.gradients",
    ),
    FINITE_DIFFERENCES: Kind(
        "finite differences",
        r"unrolled\.checks\.finite_differences\.numerical_gradient"
        r"|scipy\.optimize\._numdiff|scipy\.differentiate|torch\.autograd\.gradcheck",
    ),
    "course_backward": Kind(
        "the course's own backward passes",
        r"unrolled\.scratch\.\w+\.\w*(backward|gradient)\w*",
    ),
    "course_layers": Kind(
        "the course's own layers",
        r"unrolled\.scratch\.\w+\.\w*(forward|backward|gradient)\w*|unrolled\.models",
    ),
}


def in_words(entry: str) -> str:
    """An entry as a student reads it."""
    return KINDS[entry].words if entry in KINDS else f"`{entry}`"


def sentence(entries: Sequence[str]) -> str:
    """What a question says of its entries."""
    *others, last = map(in_words, entries)
    listed = f"{', '.join(others)} or {last}" if others else last
    return f"Your answer may not use {listed}."


def full_name(frame: FrameType) -> str:
    """Of the function that runs in ``frame``."""
    return f"{frame.f_globals.get('__name__')}.{frame.f_code.co_qualname}"


def covers_frame(entry: str, frame: FrameType) -> bool:
    """Whether ``entry`` forbids the Python function that runs in ``frame``."""
    pattern = KINDS[entry].pattern if entry in KINDS else re.escape(entry)
    if re.match(rf"({pattern})(\.|$)", full_name(frame)):
        return True
    # A public name, such as numpy.convolve, is seldom where its function is defined.
    banned = _loaded(entry)
    owners = _along(frame.f_globals, frame.f_code.co_qualname)
    return banned is not None and any(owner is banned for owner in owners)


def covers_builtin(entry: str, function: Any) -> bool:
    """Whether ``entry`` forbids a function that is written in C."""
    banned = _loaded(entry)
    if not isinstance(banned, ModuleType):
        return banned is function
    home = f"{function.__module__}."
    package = entry.partition(".")[0]
    is_offered = any(value is function for value in vars(banned).values())
    return home.startswith(f"{package}." if is_offered else f"{entry}.")


def _loaded(entry: str) -> Any:
    """What a dotted name stands for, or None while that has not been imported."""
    found = [] if entry in KINDS else list(_along(sys.modules, entry))
    return found[-1] if len(found) == entry.count(".") + 1 else None


def _along(names: Any, path: str) -> Iterator[Any]:
    """The objects on a dotted path, as far as it leads. It runs no lazy import."""
    for name in path.split("."):
        if name not in names:
            return
        yield names[name]
        names = getattr(names[name], "__dict__", {})
