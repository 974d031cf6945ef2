"""Layer normalisation over the last axis, with no learned scale or shift."""

from typing import NamedTuple

import numpy as np

from unrolled.scratch.arrays import Array, like, require_shape


class LayerNormCache(NamedTuple):
    y: Array
    s: Array


def layer_norm_forward(x: Array, eps: float = 1e-5) -> tuple[Array, LayerNormCache]:
    """Standardise over the last axis, with no learned gain or bias."""
    s = np.sqrt(x.var(axis=-1, keepdims=True) + eps)
    y = (x - x.mean(axis=-1, keepdims=True)) / s
    return y, LayerNormCache(y, s)


def layer_norm_backward(cache: LayerNormCache, dy: Array) -> Array:
    """The gradient of x, through the mean and the spread too."""
    y, s = cache
    require_shape("dy", dy, y.shape)
    dy = like(y, dy)
    along_y = y * (dy * y).mean(axis=-1, keepdims=True)
    return (dy - dy.mean(axis=-1, keepdims=True) - along_y) / s
