"""Losses for a forecast that is a number. A target of NaN is left out."""

from typing import NamedTuple

import numpy as np

from unrolled.scratch.arrays import Array, like, require_shape


class ErrorCache(NamedTuple):
    error: Array  # target less forecast; 0 where there is no target
    weight: Array  # each term's share of the mean


def errors(forecast: Array, target: Array) -> ErrorCache:
    """Target less forecast, and weights that average over the targets not NaN."""
    known = np.broadcast_to(~np.isnan(target), forecast.shape)
    error = np.where(known, like(forecast, target) - forecast, 0)
    return ErrorCache(error, like(forecast, known / max(known.sum(), 1)))


def mse_forward(forecast: Array, target: Array) -> tuple[float, ErrorCache]:
    """The mean squared error."""
    require_shape("target", target, forecast.shape)  # (B, 1) less (B,) would be (B, B)
    error, weight = cache = errors(forecast, target)
    return float((weight * error**2).sum()), cache


def mse_backward(cache: ErrorCache) -> Array:
    """The gradient of the forecast."""
    return -2 * cache.weight * cache.error


def pinball_forward(
    forecast: Array, target: Array, tau: Array
) -> tuple[float, ErrorCache]:
    """``forecast`` has one more axis than ``target``, for the levels ``tau``."""
    require_shape("forecast", forecast, (*target.shape, len(tau)))
    error, weight = cache = errors(forecast, target[..., None])
    return float((weight * error * (tau - (error < 0))).sum()), cache


def pinball_backward(cache: ErrorCache, tau: Array) -> Array:
    """The gradient of the forecast: only the error's sign matters."""
    return cache.weight * like(cache.error, (cache.error < 0) - tau)
