"""The families of layers, and drawing one of the usual difficulty."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from unrolled.grading.problems.families import (
    attention,
    cell,
    loss,
    normalisation,
    pooling,
)
from unrolled.grading.problems.layer import Layer

SPREAD = 0.07  # how far a layer's work may lie from its family's usual work


class Family(NamedTuple):
    """Layers with one skeleton."""

    any_layer: Callable[[Random], Layer]
    usual_work: int  # the median of `Layer.work`

    def draw(self, rng: Random) -> Layer:
        """A layer that is neither easier nor harder than usual."""
        while True:
            layer = self.any_layer(rng)
            if abs(layer.work - self.usual_work) <= SPREAD * self.usual_work:
                return layer


FAMILIES = {
    "cell": Family(cell.any_layer, 47),
    "pooling": Family(pooling.any_layer, 32),
    "normalisation": Family(normalisation.any_layer, 31),
    "attention": Family(attention.any_layer, 36),
    "loss": Family(loss.any_layer, 32),
}
