"""Sentences as ELMo reads them: each token is a row of bytes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Spelled(NamedTuple):
    """A batch of sentences, as the bytes of their tokens."""

    spellings: NDArray[np.int64]  # (U, slots): each distinct token, once
    rows: NDArray[np.int64]  # (B, T): the row of spellings at each position
    lengths: NDArray[np.int64]  # (B,), with the two markers


def spell(sentences: Sequence[Sequence[str]], slots: int) -> Spelled:
    """Put a marker at each end of every sentence, and cut tokens to fit ``slots``."""
    if any(isinstance(sentence, str) for sentence in sentences):
        raise TypeError("a sentence is a list of tokens; for just one, pass [tokens]")
    lengths = np.array([len(sentence) + 2 for sentence in sentences], np.int64)
    index = np.zeros((len(sentences), lengths.max(initial=2)), np.int64)
    rows: dict[str, int] = {}  # rows 0 and 1 are the markers
    for k, sentence in enumerate(sentences):
        inner = [rows.setdefault(token, len(rows) + 2) for token in sentence]
        index[k, : lengths[k]] = [0, *inner, 1]
    bodies = [[256], [257], *(list(t.encode(errors="ignore")) for t in rows)]
    spellings = np.full((len(bodies), slots), 260, np.int64)
    for row, body in zip(spellings, bodies, strict=True):
        kept = body[: slots - 2]
        row[: len(kept) + 2] = [258, *kept, 259]
    return Spelled(spellings, index, lengths)
