"""A match laid out question by question, with its matching passages marked."""

import re
from collections.abc import Sequence, Set
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from unrolled.grading.copies.clusters import Match
from unrolled.grading.copies.fingerprints import Runs, Work, fingerprint, runs_of
from unrolled.grading.copies.pieces import Piece

KINDS = ("plain", "discounted", "counted")
PLAIN, DISCOUNTED, COUNTED = range(3)
BETWEEN_CODE = re.compile(r"""[\s(),;\\'"]*""")
BETWEEN_WORDS = re.compile(r"[^\n]*")

Layers = Sequence[tuple[int, Set[int]]]  # a kind, and the fingerprints that have it


class Stretch(NamedTuple):
    """Text that is all of one kind."""

    kind: str
    text: str


class Section(NamedTuple):
    """One question. Each side is a list of pieces, and each piece one of stretches."""

    question: str
    is_alike: bool
    sides: list[list[list[Stretch]]]


def sections(match: Match) -> list[Section]:
    """Every question that either side answers, with those that are alike first."""
    first, second = match.works
    shared = fingerprint(first.pieces).prints & fingerprint(second.pieces).prints
    counted = {each for each in first.prints & second.prints if match.weights[each]}
    layers = [(DISCOUNTED, shared), (COUNTED, counted)]

    def side(work: Work, question: str) -> list[list[Stretch]]:
        pieces = (piece for piece in work.pieces if piece.question == question)
        return [_stretches(piece, layers, work.given_lines) for piece in pieces]

    alike = match.similarity.questions
    answered = [piece.question for piece in first.pieces + second.pieces]
    return [
        Section(name, name in alike, [side(first, name), side(second, name)])
        for name in dict.fromkeys(alike + answered)
    ]


def _stretches(piece: Piece, layers: Layers, given: Set[str]) -> list[Stretch]:
    kinds = np.full(len(piece.text), PLAIN)
    for runs in runs_of(piece.text, piece.is_code):
        between = BETWEEN_CODE if runs.is_code else BETWEEN_WORDS
        before, last_end = PLAIN, 0
        by_token = _paint(runs, layers)
        for kind, (start, end) in zip(by_token, runs.spans.tolist(), strict=True):
            if kind != PLAIN:
                kinds[start:end] = kind
                # Join it to the token before, but not across a comment or other code.
                if before != PLAIN and between.fullmatch(piece.text, last_end, start):
                    kinds[last_end:start] = min(before, kind)
            before, last_end = kind, end
    for line in re.finditer(".+", piece.text):
        if line[0].strip() in given:  # where a run that counts may begin or end
            span = slice(line.start(), line.end() + 1)
            kinds[span] = np.minimum(kinds[span], DISCOUNTED)
    edges = [0, *(np.flatnonzero(np.diff(kinds)) + 1).tolist(), len(kinds)]
    return [
        Stretch(KINDS[kinds[start]], piece.text[start:end])
        for start, end in pairwise(edges)
        if start < end
    ]


def _paint(runs: Runs, layers: Layers) -> list[int]:
    """Each token's kind, by the last layer that has a run through it."""
    kinds = [PLAIN] * len(runs.spans)
    size = runs.size
    for kind, prints in layers:
        for k, each in enumerate(runs.prints):
            if each in prints:
                kinds[k : k + size] = [kind] * size
    return kinds
