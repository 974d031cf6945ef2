"""What each fingerprint counts for in this class, and which pairs are worth comparing."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import CountVectorizer

from unrolled.grading.copies.fingerprints import WORDS_WORTH, Work
from unrolled.grading.copies.similarity import ENOUGH, Weights, is_matched

COMMON_SHARE = 0.1  # what this share of the class has counts for nothing,
COMMON_COUNT = 6  # but it takes at least this many
NEAR_COPY = 0.5  # the share of the longer notebook that makes two of them one voice,
NEAR_COPY_RUNS = 80  # if they have this many runs in common
NEIGHBOURS = 10  # compared in full with each notebook


def weigh_class(works: Sequence[Work]) -> tuple[Weights, list[tuple[int, int]]]:
    """The weights, and the pairs that might be unusually alike, likeliest first.

    Near copies of one another share one vote, or a large ring would make its own text
    commonplace.
    """
    if not any(work.prints for work in works):
        return {}, []
    index = CountVectorizer(analyzer=list, dtype=np.float32)
    has = index.fit_transform(work.prints for work in works)
    common = (has @ has.T).toarray()
    sizes = common.diagonal()
    needed = np.maximum(NEAR_COPY * np.maximum.outer(sizes, sizes), NEAR_COPY_RUNS)
    votes = 1 / np.maximum((common >= needed).sum(axis=1), 1)
    weights = _rarity(votes @ has, votes.sum())
    weighted = has.multiply(weights).tocsr()
    weighted.eliminate_zeros()
    pairs = _closest((weighted @ has.T).toarray())
    by_column = weights.tolist()
    return {each: by_column[k] for each, k in index.vocabulary_.items()}, pairs


def weigh_solutions(works: Sequence[Work], solutions: Sequence[Work]) -> Weights:
    """The weights for comparing each notebook with the solution to its own problem.

    Only answers that are unlike the solution can show that part of it is commonplace.
    The others may all be copies, however many they are.
    """
    holders = Counter[int]()
    for work, solution in zip(works, solutions, strict=True):
        copied = [a.prints for a in solution.answers if is_matched(a, work)]
        own = [a.prints for a in work.answers if not is_matched(a, solution)]
        holders.update(frozenset().union(*own).difference(*copied))
    prints = list(frozenset().union(*(each.prints for each in [*works, *solutions])))
    counts = np.array([2 + holders[each] for each in prints])  # with the two compared
    return dict(zip(prints, _rarity(counts, len(works)).tolist(), strict=True))


def _rarity(holders: NDArray[np.floating], students: float) -> NDArray[np.floating]:
    """Inverse document frequency, scaled to be 1 for a pair and 0 for the commonplace."""
    common = max(COMMON_COUNT, COMMON_SHARE * students)
    return np.clip(np.log(common / holders) / np.log(common / 2), 0, 1)


def _closest(overlap: NDArray[np.floating]) -> list[tuple[int, int]]:
    np.fill_diagonal(overlap, 0)
    overlap = overlap.round(2)  # so that the order of summing settles no tie
    nearest = np.argsort(-overlap, axis=1, kind="stable")[:, :NEIGHBOURS]
    pairs = {
        (min(first, second), max(first, second))
        for first, row in enumerate(nearest.tolist())
        for second in row
        if WORDS_WORTH * overlap[first, second] >= ENOUGH
    }
    return sorted(pairs, key=lambda pair: (-overlap[pair], pair))
