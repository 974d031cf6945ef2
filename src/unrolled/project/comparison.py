"""The gap between a model and its baseline, with its uncertainty."""

from typing import Any

import numpy as np
from scipy import stats

DRAWS = 2000
MANY = 20  # groups: with fewer, a bootstrap interval is far too narrow


def gap_interval(gaps: Any, groups: Any) -> tuple[float, float] | None:
    """A 95% interval of the mean gap, or None if a few groups show no spread.

    Examples of one group are not independent, so whole groups are drawn.
    """
    _, group_of = np.unique(groups, return_inverse=True)
    sums = np.bincount(group_of, weights=gaps)
    sizes = np.bincount(group_of)
    if len(sizes) < MANY:
        return _student_interval(sums, sizes)
    drawn = np.random.default_rng(0).integers(len(sizes), size=(DRAWS, len(sizes)))
    means = sums[drawn].sum(axis=1) / sizes[drawn].sum(axis=1)
    low, high = np.percentile(means, [2.5, 97.5])
    return float(low), float(high)


def _student_interval(sums: Any, sizes: Any) -> tuple[float, float] | None:
    """From the cluster-robust standard error."""
    count = len(sizes)
    mean = sums.sum() / sizes.sum()
    residuals = sums - mean * sizes
    if np.allclose(residuals, 0):
        return None
    error = np.sqrt(count / (count - 1) * np.sum(residuals**2)) / sizes.sum()
    low, high = stats.t.interval(0.95, count - 1, mean, error)
    return float(low), float(high)


def compare(model: Any, baseline: Any, groups: Any, *, lower_is_better: bool) -> None:
    """Print both means, their gap and what it shows, from each example's two scores."""
    gaps = np.subtract(model, baseline, dtype=float)
    print(f"model    {np.mean(model):8.3f}\nbaseline {np.mean(baseline):8.3f}")
    print(f"gap      {gaps.mean():+8.3f}", end=", ")
    interval = gap_interval(gaps, groups)
    if interval is None:
        print("with no interval: there are too few independent examples.")
        return
    low, high = interval
    print(f"95% interval {low:+.3f} to {high:+.3f}")
    if low <= 0 <= high:
        print("The interval includes zero: these data do not show which is better.")
    else:
        winner = "model" if (high < 0) == lower_is_better else "baseline"
        print(f"The interval excludes zero: the {winner} is better on data like these.")
