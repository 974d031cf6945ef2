"""A fingerprint for every run of a few tokens (a k-gram).

Answers are short, so all are kept, where winnowing would keep a sample.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Set
from functools import cache, lru_cache
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from unrolled.grading import GradingError
from unrolled.grading.assignment.folding import HIDING_TAGS
from unrolled.grading.copies.pieces import Piece
from unrolled.grading.copies.tokens import Token, code_and_comments, words

CODE_RUN = 10
WORD_RUN = 5
# What a run counts for, where one of code counts for 1. Right formulas must agree.
WORDS_WORTH = 2
FORMULA_WORTH = 0.5
EQUATION = re.compile(r"\$\$.+?\$\$", re.S)


class Runs(NamedTuple):
    """The runs of a piece's code, or of its words."""

    is_code: bool
    prints: list[int]
    spans: NDArray[np.int32]  # where each token starts and ends in the text
    worth: float = 1

    @property
    def size(self) -> int:
        """The tokens in one run."""
        return len(self.spans) - len(self.prints) + 1


class Answer(NamedTuple):
    """The code, or the words, under one question."""

    question: str
    prints: frozenset[int]
    worth: float  # of one run, on average


class Work(NamedTuple):
    """A notebook or a solution, without the fingerprints of what was given."""

    pieces: list[Piece]
    answers: list[Answer]
    prints: frozenset[int]
    given_lines: Set[str] = frozenset()

    def without(self, other: Set[int]) -> "Work":
        """The same, less these fingerprints too."""
        prints = self.prints - other
        answers = [each._replace(prints=each.prints & prints) for each in self.answers]
        return self._replace(answers=answers, prints=prints)


def fingerprint(pieces: Iterable[Piece]) -> Work:
    """The fingerprints of these pieces, by question."""
    pieces = list(pieces)
    found = defaultdict(list)
    for piece in pieces:
        for runs in runs_of(piece.text, piece.is_code):
            if runs.prints:
                found[piece.question, runs.is_code].append(runs)
    answers = [_answer(question, runs) for (question, _), runs in found.items()]
    return Work(pieces, answers, frozenset().union(*(a.prints for a in answers)))


def _answer(question: str, parts: list[Runs]) -> Answer:
    prints = frozenset[int]().union(*(runs.prints for runs in parts))
    lengths = [len(runs.prints) for runs in parts]
    return Answer(question, prints, fmean([runs.worth for runs in parts], lengths))


def shown_in(chapters: Iterable[Path]) -> frozenset[int]:
    """The fingerprints of the chapters' unfolded code and displayed equations."""
    return frozenset[int]().union(*map(_shown_in, chapters))


@cache
def _shown_in(chapter: Path) -> frozenset[int]:
    try:
        cells = json.loads(chapter.read_bytes())["cells"]
    except (ValueError, KeyError):
        raise GradingError(f"{chapter} is not a notebook: mend or move it.") from None
    pieces = []
    for cell in cells:
        source = "".join(cell["source"])
        if cell["cell_type"] != "code":
            pieces += [Piece("", tex, False) for tex in EQUATION.findall(source)]
        elif HIDING_TAGS.isdisjoint(cell["metadata"].get("tags", [])):
            pieces.append(Piece("", source, True))
    return fingerprint(pieces).prints


@lru_cache(20_000)  # the pages ask again, and handouts have most cells in common
def runs_of(text: str, is_code: bool) -> list[Runs]:
    """A piece's runs. Those of code are apart from those of its comments."""
    if not is_code:
        return [_runs(list(words(text)), False)]
    code, comments = code_and_comments(text)
    return [_runs(code, True), _runs(comments, False)]


def _runs(tokens: list[Token], is_code: bool) -> Runs:
    """A variable is known by how far back it last came in the run, and not by name.

    So renaming changes nothing, and yet `f * (1 - f)` differs from `f * (1 - g)`.
    """
    size = CODE_RUN if is_code else WORD_RUN
    if len(tokens) < size:
        return Runs(is_code, [], np.empty((0, 2), np.int32))
    last: dict[str, int] = {}
    gaps = []
    for k, token in enumerate(tokens):
        gaps.append(k - last.get(token.text, k))
        if token.is_variable:
            last[token.text] = k
    kinds = [0 if token.is_variable else hash(token.text) for token in tokens]
    back = sliding_window_view(np.array(gaps), size)
    within = np.where(back <= np.arange(size), back, 0)
    runs = sliding_window_view(np.array(kinds, np.int64), size) + within
    spans = np.array([(token.start, token.end) for token in tokens], np.int32)
    prints = [hash(run) for run in map(tuple, runs.tolist())]
    return Runs(is_code, prints, spans, 1 if is_code else _worth_of_text(tokens))


def _worth_of_text(tokens: list[Token]) -> float:
    return fmean(WORDS_WORTH if each.is_word else FORMULA_WORTH for each in tokens)
