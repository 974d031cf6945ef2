"""Sentences and their translations, as the arrays that a translator trains on."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from unrolled.data.vocabulary import END, PAD, START, length_batches, pad


class PairBatch(NamedTuple):
    """Sentences and their translations, numbered and padded for teacher forcing."""

    source: NDArray[np.int64]  # (B, S)
    lengths: NDArray[np.int64]  # (B,)
    inputs: NDArray[np.int64]  # (B, T): START, then the translation
    targets: NDArray[np.int64]  # (B, T): the translation, then END
    mask: NDArray[np.bool_]  # (B, T): true where a target is real


def pair_batch(pairs: Sequence[tuple[list[int], list[int]]]) -> PairBatch:
    """Each source gains an END too, so that even an empty one has a state."""
    source, lengths = pad([[*tokens, END] for tokens, _ in pairs])
    inputs, _ = pad([[START, *tokens] for _, tokens in pairs])
    targets, _ = pad([[*tokens, END] for _, tokens in pairs])
    return PairBatch(source, lengths, inputs, targets, targets != PAD)


def pair_batches(
    rng: np.random.Generator,
    pairs: Sequence[tuple[list[int], list[int]]],
    B: int,
    *,
    epochs: int,
) -> list[PairBatch]:
    """Batches with little padding: sorted by target length, then roughly by source."""
    order = [1000 * len(target) + len(source) // 4 for source, target in pairs]
    steps = length_batches(rng, order, B, epochs=epochs)
    return [pair_batch([pairs[k] for k in rows]) for rows in steps]
