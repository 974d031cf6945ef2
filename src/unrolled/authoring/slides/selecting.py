"""Choosing among lines, cells or rows by their text, which outlasts their numbers."""

import re
from collections.abc import Sequence

from unrolled.authoring.slides import SlideError

QUOTED = r"`[^`]+`"
SPAN = rf"{QUOTED}(?: +(?:to|until) +{QUOTED}| +onwards)?"
SELECTION = rf"{SPAN}(?:, *{SPAN})*"


def only_match(text: str, candidates: Sequence[str], kind: str) -> int:
    """The index of the candidate that has ``text``: of several, the one that starts so."""
    having = [index for index, whole in enumerate(candidates) if text in whole]
    starting = [index for index in having if candidates[index].strip().startswith(text)]
    equal = [index for index in starting if candidates[index].strip() == text]
    for found in (having, starting, equal):
        if len(found) == 1:
            return found[0]
    if not having:
        raise SlideError(f"No {kind} has `{text}`.")
    raise SlideError(f"{len(having)} {kind}s have `{text}`: quote more of one.")


def select(selection: str, lines: Sequence[str], kind: str = "line") -> list[int]:
    """The indices that a selection such as ```a`, `b` to `c``` names, in order."""
    chosen: set[int] = set()
    for span in re.findall(SPAN, selection):
        start, *end = (quoted.strip("`") for quoted in re.findall(QUOTED, span))
        first = only_match(start, lines, kind)
        last = _next_with(end[0], lines, first, kind) if end else first
        joint = re.sub(QUOTED, "", span).strip()
        if joint == "until":
            last -= 1
        elif joint == "onwards":
            last = len(lines) - 1
        chosen.update(range(first, last + 1))
    return sorted(chosen)


def _next_with(text: str, lines: Sequence[str], first: int, kind: str) -> int:
    for index in range(first + 1, len(lines)):
        if text in lines[index]:
            return index
    raise SlideError(f"No {kind} after `{lines[first].strip()}` has `{text}`.")
