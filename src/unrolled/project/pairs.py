"""A student's sentence pairs in three parts."""

from pathlib import Path

from unrolled.project import ProjectError, reading
from unrolled.training import TrainingError
from unrolled.training.own_data import OwnData
from unrolled.training.sentence_pairs import Pair, hold_out, read_pairs

FEWEST = 200


def read_own_pairs(data: str | Path, encoding: str, skip_rows: int) -> list[Pair]:
    """The different pairs, as `unrolled train` reads them."""
    with reading(data) as path:
        pairs = read_pairs(OwnData(path, encoding), skip_rows)
    different = {(tuple(x), tuple(y)): (x, y) for x, y in pairs}
    print(f"Repeated pairs left out: {len(pairs) - len(different):,}.")
    return list(different.values())


def split_pairs(pairs: list[Pair]) -> tuple[list[Pair], list[Pair], list[Pair]]:
    """Training, validation and test pairs. No sentence is in two of them."""
    if len(pairs) < FEWEST:
        raise ProjectError(
            f"There are {len(pairs)} different pairs, and three parts need {FEWEST}: "
            "add more."
        )
    try:
        rest, test = hold_out(pairs)
        train, valid = hold_out(rest)
    except TrainingError as error:
        raise ProjectError(str(error)) from None
    return train, valid, test
