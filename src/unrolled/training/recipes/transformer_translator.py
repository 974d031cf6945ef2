"""A Transformer translator, on the data and the loss of the recurrent ones."""

from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from unrolled.data.pairs import PairBatch, pair_batch
from unrolled.data.vocabulary import END, PAD, START, UNKNOWN
from unrolled.trained.kinds.transformer_translator import SIZES, make_network
from unrolled.training import TrainingError
from unrolled.training.muon import MuonAndAdamW
from unrolled.training.recipes.translator import Numbered, PairsRecipe, PairsTraining
from unrolled.training.settings import setting


@dataclass(frozen=True)
class TransformerRecipe(PairsRecipe):
    """The defaults are those of ``transformer_translator``."""

    width: int = setting(192, "of a token's vector in every layer", least=2)
    heads: int = setting(4, "in each attention")
    hidden: int = setting(384, "the width inside a feed-forward sublayer")
    encoder_blocks: int = setting(3, "the depth of the encoder")
    decoder_blocks: int = setting(2, "the depth of the decoder")
    token_dropout: float = setting(
        0.1, "the share of tokens read as unknown", least=0, most=0.9
    )


# Fourteen passes take as long as the GRU's eighteen.
RECIPES = {
    "transformer_translator": TransformerRecipe(
        rate=4e-3, epochs=14, batch=256, dropout=0.15, weight_decay=0.4
    )
}


class Training(PairsTraining[TransformerRecipe]):
    """The network and its optimiser differ from the recurrent translators'."""

    kind = "transformer_translator"
    optimiser_kind = MuonAndAdamW

    def sizes(self) -> dict[str, int]:
        if self.recipe.width % 2 or self.recipe.width % self.recipe.heads:
            raise TrainingError("--width must be even, and a multiple of --heads.")
        return {name: getattr(self.recipe, name) for name in ("width", *SIZES)}

    def network(self) -> nn.Module:
        return make_network(self.config, self.recipe.dropout)

    def batch(self, pairs: list[Numbered]) -> PairBatch:
        whole = pair_batch(pairs)
        source = self._with_gaps(whole.source)
        return whole._replace(source=source, inputs=self._with_gaps(whole.inputs))

    def _with_gaps(self, tokens: NDArray[np.int64]) -> NDArray[np.int64]:
        drawn = torch.rand(tokens.shape).numpy() < self.recipe.token_dropout
        return np.where(drawn & ~np.isin(tokens, [PAD, START, END]), UNKNOWN, tokens)
