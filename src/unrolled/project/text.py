"""A student's text in three parts, and writing with a model of it."""

import re
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from unrolled.models.language_model import LanguageModel
from unrolled.project import ProjectError, reading
from unrolled.scratch.sampling import sample_token
from unrolled.training.own_data import OwnData

SENTENCE = re.compile(r"[^.!?。！？\n]{1,300}[.!?。！？\n]*|[.!?。！？\n]{1,300}")
# All in bytes.
SMALLEST = 20_000
LARGEST = 10_000_000
MOST_HELD_OUT = 100_000
GAP = 500
LONG = 30  # a shorter sentence, such as "Yes, sir.", comes again without being a copy


def read_own_text(data: str | Path, encoding: str) -> str:
    """The file's text, as `unrolled train` reads it."""
    with reading(data) as path:
        return OwnData(path, encoding).text(LARGEST).strip()


def split_text(text: str) -> list[NDArray[np.uint8]]:
    """Training, validation and test bytes, in the text's order and with gaps between.

    A long sentence is kept only where it first occurs.
    """
    sentences = _without_copies(SENTENCE.findall(text))
    starts = np.cumsum([0, *map(len, sentences)])
    size = starts[-1]
    if size < SMALLEST:
        raise ProjectError(
            f"Without its repeated sentences the text has {size:,} bytes, and three "
            f"parts need {SMALLEST:,}: add more text."
        )
    held_out = min(size // 10, MOST_HELD_OUT)
    whole = np.frombuffer(b"".join(sentences), np.uint8)
    parts: list[NDArray[np.uint8]] = []
    end = size
    for _ in range(2):
        start = _sentence_start(starts, end - held_out)
        parts.insert(0, whole[start:end])
        end = _sentence_start(starts, start - GAP)
    return [whole[:end], *parts]


def _sentence_start(starts: NDArray[np.int64], place: int) -> int:
    return int(starts[starts <= place][-1])


def _without_copies(sentences: list[str]) -> list[bytes]:
    seen = set()
    kept = []
    for sentence in sentences:
        bare = re.sub(r"\W", "", sentence.casefold()).encode()
        if len(bare) < LONG or bare not in seen:
            kept.append(sentence.encode())
        seen.add(bare)
    print(f"Repeated sentences left out: {len(sentences) - len(kept):,}.")
    return kept


@torch.no_grad()
def continue_text(
    network: LanguageModel,
    prompt: str,
    length: int = 200,
    temperature: float = 0.7,
    seed: int = 0,
) -> str:
    """The prompt and ``length`` more bytes, drawn from a network on the CPU."""
    rng = np.random.default_rng(seed)
    text = list(b"\n" + prompt.encode())
    unread = text
    state = None
    for _ in range(length):
        logits, state = network(torch.tensor([unread]), state)
        unread = [sample_token(logits[0, -1].numpy(), temperature, rng)]
        text = text + unread
    return bytes(text[1:]).decode(errors="replace")
