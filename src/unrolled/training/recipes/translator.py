"""Translators with and without attention, by teacher forcing."""

import math
from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from unrolled.data import load_tatoeba
from unrolled.data.pairs import PairBatch, pair_batch
from unrolled.data.vocabulary import Vocabulary, length_batches
from unrolled.models.translation import start_from_targets, translation_loss
from unrolled.trained.kinds.translator import make_network
from unrolled.training import TrainingError
from unrolled.training.job import ModelJob
from unrolled.training.optimisers import adamw
from unrolled.training.own_data import OwnData
from unrolled.training.processes import share_of_loss
from unrolled.training.sentence_pairs import Pair, hold_out, read_pairs
from unrolled.training.settings import Recipe, rate_setting, setting

Numbered = tuple[list[int], list[int]]

SMALL_VOCABULARY = 3_000  # tokens: one of this size keeps even those that occur once
LARGEST_VOCABULARY = 20_000
LEAST_BATCHES = 20  # in an epoch: a small data set gets smaller batches
LEAST_STEPS = 30  # for each epoch asked for: a small data set is gone through again
POINTS = 18  # on the learning curve
LONGEST_INTERVAL = 1000  # steps


@dataclass(frozen=True)
class PairsRecipe(Recipe):
    """What every translator's recipe has. The defaults are those of ``translator``."""

    rate: float = rate_setting(5e-3)
    table_speed: float = setting(
        2.5, "the embeddings' rate over the rest's", least=0.01
    )
    epochs: int = setting(18, "passes over the pairs")
    batch: int = setting(128, "pairs in a step, over all processes")
    dropout: float = setting(0.25, "the share of units dropped", least=0, most=0.9)
    smoothing: float = setting(0.1, "label smoothing", least=0, most=0.9)
    weight_decay: float = setting(0.12, "of AdamW", least=0)
    skip_rows: int = setting(0, "rows of headings above the pairs of --data", least=0)


@dataclass(frozen=True)
class TranslatorRecipe(PairsRecipe):
    """The defaults are those of ``translator``."""

    embedding: int = setting(160, "the width of a token's vector")
    hidden: int = setting(320, "the width of the hidden state, an even number", least=2)
    score_units: int = setting(128, "of additive attention, or 0 for none", least=0)


AnyPairs = TypeVar("AnyPairs", bound=PairsRecipe)

RECIPES = {
    "translator": TranslatorRecipe(),
    "translator_plain": TranslatorRecipe(score_units=0),
}


class PairsTraining(ModelJob[AnyPairs]):
    """Sentences of like length share a batch, and every token has the same weight."""

    measure = "validation nats per token"
    own_data = "a .tsv or .csv file with two columns: a sentence, then its translation"
    data = (
        "47,929 Chinese sentences with English translations, by Tatoeba's contributors"
    )
    licence = "CC BY 2.0 FR, as Tatoeba's sentences are"
    mixed_precision = True
    parallel = True
    optimiser_kind = torch.optim.AdamW

    def __init__(
        self, recipe: AnyPairs, device: torch.device, own: OwnData | None
    ) -> None:
        self.recipe = recipe
        sizes = self.sizes()
        train, valid = (
            hold_out(read_pairs(own, recipe.skip_rows)) if own else _tatoeba()
        )
        source, target = (_vocabulary(side) for side in zip(*train, strict=True))
        self.train, self.valid = (
            [(source.encode(x), target.encode(y)) for x, y in pairs]
            for pairs in (train, valid)
        )
        self.config = {
            "tokeniser": "any language" if own else "chinese",
            "longest": max(len(x) for x, _ in train),
            "source_tokens": source.tokens,
            "target_tokens": target.tokens,
            **sizes,
        }
        self.model = self.network()
        sample = self.train[:: math.ceil(len(train) / 20_000)]
        start_from_targets(self.model, [pair_batch(sample)])
        self.model.to(device)
        self.optimiser = _optimiser(self.model, recipe, self.optimiser_kind)
        self.batches = _batches(self.train, recipe)
        self.steps = len(self.batches)
        self.interval = min(math.ceil(self.steps / POINTS), LONGEST_INTERVAL)
        tokens_a_pair = _target_tokens(self.train) / len(train)
        self.usual_tokens = round(tokens_a_pair * max(map(len, self.batches)))

    @abstractmethod
    def sizes(self) -> dict[str, int]:
        """The network's sizes, for the configuration, or a `TrainingError`."""

    @abstractmethod
    def network(self) -> nn.Module:
        """The untrained network, which has start, decode and logits."""

    def loss(self, step: int) -> Tensor:
        """The batch's summed loss, over the number of tokens in an average batch."""
        pairs = [self.train[row] for row in self.batches[step]]
        return share_of_loss(self._summed_loss, pairs, self.usual_tokens)

    def _summed_loss(self, pairs: list[Numbered]) -> Tensor:
        mean = translation_loss(self.model, self.batch(pairs), self.recipe.smoothing)
        return mean * _target_tokens(pairs)

    def batch(self, pairs: list[Numbered]) -> PairBatch:
        """The pairs as the model sees them in training."""
        return pair_batch(pairs)

    def validate(self) -> float:
        """Cross-entropy of the held-out translations, with no smoothing."""
        pairs = sorted(self.valid, key=lambda pair: len(pair[1]))
        parts = [pairs[k : k + 200] for k in range(0, len(pairs), 200)]
        means = [translation_loss(self.model, pair_batch(p)).item() for p in parts]
        return float(np.average(means, weights=[*map(_target_tokens, parts)]))


class Training(PairsTraining[TranslatorRecipe]):
    """The recurrent translators."""

    kind = "translator"

    def sizes(self) -> dict[str, int]:
        if self.recipe.hidden % 2:
            raise TrainingError("--hidden must be even: two directions share it.")
        names = ("embedding", "hidden", "score_units")
        return {name: getattr(self.recipe, name) for name in names}

    def network(self) -> nn.Module:
        return make_network(self.config, self.recipe.dropout)


def _tatoeba() -> tuple[list[Pair], list[Pair]]:
    train, valid, _ = (list(zip(*split, strict=True)) for split in load_tatoeba())
    return train, valid


def _vocabulary(sentences: tuple[list[str], ...]) -> Vocabulary:
    whole = Vocabulary(sentences)
    if len(whole) <= SMALL_VOCABULARY:
        return whole
    return Vocabulary(sentences, min_count=2, size=LARGEST_VOCABULARY)


def _optimiser(
    model: nn.Module, recipe: PairsRecipe, kind: type[torch.optim.AdamW]
) -> torch.optim.AdamW:
    """The two tables learn faster than the other weights, and decay no faster."""
    tables = [m.weight for m in model.modules() if isinstance(m, nn.Embedding)]
    optimiser = adamw(model, recipe.weight_decay, kind)
    matrices = optimiser.param_groups[0]
    matrices["params"] = [p for p in matrices["params"] if p not in set(tables)]
    speed = recipe.table_speed
    optimiser.add_param_group(
        {"params": tables, "speed": speed, "weight_decay": recipe.weight_decay / speed}
    )
    return optimiser


def _batches(pairs: list[Numbered], recipe: PairsRecipe) -> list[Any]:
    """The rows of each step."""
    size = min(recipe.batch, math.ceil(len(pairs) / LEAST_BATCHES))
    repeats = math.ceil(LEAST_STEPS / math.ceil(len(pairs) / size))
    rng = np.random.default_rng(recipe.seed)
    order = [1000 * len(y) + len(x) // 4 for x, y in pairs]
    return length_batches(rng, order, size, epochs=recipe.epochs * repeats)


def _target_tokens(pairs: list[Numbered]) -> int:
    return sum(len(y) + 1 for _, y in pairs)  # each has its end too
