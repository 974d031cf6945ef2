"""The sets of notebooks that are unusually like one another, or like the solution."""

from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from functools import cache
from typing import NamedTuple

from scipy.cluster.hierarchy import DisjointSet

from unrolled.grading.copies.fingerprints import Work, fingerprint
from unrolled.grading.copies.pieces import Piece, Sources
from unrolled.grading.copies.rarity import weigh_class, weigh_solutions
from unrolled.grading.copies.similarity import ENOUGH, Similarity, Weights, compare

SOLUTION = "the solution"


class Notebook(NamedTuple):
    """The work of one student, or of one group."""

    name: str
    pieces: list[Piece]
    sources: Sources


class Match(NamedTuple):
    """Two things to show side by side."""

    names: tuple[str, str]
    works: tuple[Work, Work]
    similarity: Similarity
    weights: Weights
    is_identical: bool = False

    @property
    def rank(self) -> tuple[float, float]:
        """Sorts the most alike first."""
        return -round(self.similarity.share, 2), -round(self.similarity.amount, 2)


class Cluster(NamedTuple):
    """Notebooks, and just enough matches to join them, the closest first."""

    names: list[str]
    matches: list[Match]
    is_solution: bool = False


def find_clusters(
    notebooks: Sequence[Notebook], shown: Set[int] = frozenset()
) -> list[Cluster]:
    """The clusters, most alike first. ``shown`` is what the book gave everyone."""

    @cache
    def given(sources: Sources) -> Set[int]:
        return fingerprint(sources.given).prints

    def added_to(sources: Sources, pieces: Sequence[Piece]) -> Work:
        work = fingerprint(pieces)._replace(given_lines=sources.given_lines)
        return work.without(given(sources)).without(shown)

    @cache
    def solution(sources: Sources) -> Work:
        return added_to(sources, sources.solution)

    names = [notebook.name for notebook in notebooks]
    works = [added_to(notebook.sources, notebook.pieces) for notebook in notebooks]
    solutions = [solution(notebook.sources) for notebook in notebooks]
    clusters = [
        *_among_students(names, works, solutions),
        *_like_the_solution(names, works, solutions),
    ]
    return sorted(clusters, key=lambda cluster: cluster.matches[0].rank)


def _among_students(
    names: list[str], works: list[Work], solutions: list[Work]
) -> Iterator[Cluster]:
    # Two who each took from the solution need not have taken from each other.
    own = [w.without(s.prints) for w, s in zip(works, solutions, strict=True)]
    weights, pairs = weigh_class(own)
    joined = DisjointSet(range(len(names)))
    matches = []

    def join(
        a: int, b: int, similarity: Similarity, is_identical: bool = False
    ) -> None:
        joined.merge(a, b)
        sides = (names[a], names[b]), (own[a], own[b])
        matches.append((a, Match(*sides, similarity, weights, is_identical)))

    for a, b in _identical(works, own):
        questions = list(dict.fromkeys(piece.question for piece in works[a].pieces))
        join(a, b, Similarity(len(works[a].prints), 1, questions), is_identical=True)
    for a, b in pairs:
        if not joined.connected(a, b):
            similarity = compare(own[a], own[b], weights)
            if similarity.is_unusual:
                join(a, b, similarity)
    by_cluster = defaultdict(list)
    for member, match in sorted(matches, key=lambda pair: pair[1].rank):
        by_cluster[joined[member]].append(match)
    for root, found in by_cluster.items():
        yield Cluster([names[k] for k in sorted(joined.subset(root))], found)


def _identical(works: list[Work], own: list[Work]) -> Iterator[tuple[int, int]]:
    """Pairs that agree to the letter, which no discount excuses.

    They have typed a fair amount, and not all of it is the solution.
    """
    first: dict[tuple[Piece, ...], int] = {}
    for k, work in enumerate(works):
        if len(work.prints) >= ENOUGH and own[k].prints:
            earlier = first.setdefault(tuple(work.pieces), k)
            if earlier != k:
                yield earlier, k


def _like_the_solution(
    names: list[str], works: list[Work], solutions: list[Work]
) -> Iterator[Cluster]:
    weights = weigh_solutions(works, solutions)
    matches = []
    for name, work, solution in zip(names, works, solutions, strict=True):
        similarity = compare(work, solution, weights)
        if similarity.is_unusual:
            matches.append(
                Match((name, SOLUTION), (work, solution), similarity, weights)
            )
    matches.sort(key=lambda match: match.rank)
    if matches:
        yield Cluster([match.names[0] for match in matches], matches, is_solution=True)
