"""How alike two pieces of work are, given what each fingerprint counts for."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from unrolled.grading.copies.fingerprints import Answer, Work

Weights = Mapping[int, float]  # from 0 for the commonplace to 1 for the rare

SHORT = 30  # an answer that counts for less is bound to agree
MATCHED = 0.5  # the share of an answer that must be found in the other work
ENOUGH = 40  # what the matching answers must count for together


class Similarity(NamedTuple):
    """What one piece of work has of another."""

    amount: float  # of the answers that match, in weighted runs
    share: float  # of all that counts in that work
    questions: list[str]

    @property
    def is_unusual(self) -> bool:
        """Whether a person should look."""
        return self.amount >= ENOUGH


def compare(first: Work, second: Work, weights: Weights) -> Similarity:
    """The closer of the two directions, so that padding a copy does not hide it."""
    return max(_found_in(first, second, weights), _found_in(second, first, weights))


def is_matched(answer: Answer, other: Work) -> bool:
    """Whether enough of it is anywhere in ``other``, however common that is."""
    return len(answer.prints & other.prints) >= MATCHED * len(answer.prints)


def _found_in(work: Work, other: Work, weights: Weights) -> Similarity:
    def worth(answer: Answer, prints: Iterable[int]) -> float:
        return sum(map(weights.__getitem__, prints)) * answer.worth

    amount = total = 0.0
    questions = []
    for answer in work.answers:
        whole = worth(answer, answer.prints)
        shared = worth(answer, answer.prints & other.prints)
        if whole >= SHORT:
            total += whole
            if shared >= MATCHED * whole:
                amount += shared
                questions.append(answer.question)
    share = amount / total if total else 0
    return Similarity(amount, share, list(dict.fromkeys(questions)))
