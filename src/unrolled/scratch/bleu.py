"""BLEU over a corpus, with one reference for each sentence and no smoothing."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from unrolled.scratch.arrays import Array


def bleu_counts(output: Sequence[str], reference: Sequence[str]) -> Array:
    """For n = 1 to 4, rows of: matched n-grams, the output's, and the reference's."""
    if isinstance(output, str) or isinstance(reference, str):
        raise TypeError("a sentence must be a list of tokens, not a string")
    counts = np.zeros((3, 4), np.int64)
    for n in range(1, 5):
        ours, theirs = (
            Counter(tuple(tokens[k : k + n]) for k in range(len(tokens) - n + 1))
            for tokens in (output, reference)
        )
        clipped = ours & theirs  # the smaller of the two counts of each n-gram
        counts[:, n - 1] = clipped.total(), ours.total(), theirs.total()
    return counts


def bleu_score(counts: Array) -> float:
    """From 0 to 100, given the sum of `bleu_counts` over the sentences."""
    matched, offered, wanted = counts
    if not matched.all():
        return 0.0
    brevity = min(0.0, 1 - wanted[0] / offered[0])  # the penalty's logarithm
    return float(100 * np.exp(brevity + np.log(matched / offered).mean()))


def corpus_bleu(
    outputs: Sequence[Sequence[str]], references: Sequence[Sequence[str]]
) -> float:
    """From 0 to 100, with the counts of all the sentences pooled."""
    if len(outputs) != len(references) or not len(outputs):
        raise ValueError(f"{len(outputs)} outputs for {len(references)} references")
    return bleu_score(np.sum([*map(bleu_counts, outputs, references)], axis=0))
