import numpy as np
import pytest
from scipy.stats import ttest_1samp

from unrolled.project.comparison import compare, gap_interval


def test_independent_examples_get_about_student_s_interval(rng):
    gaps = rng.normal(0.3, 2, size=400)
    theirs = ttest_1samp(gaps, 0).confidence_interval()
    assert gap_interval(gaps, range(400)) == pytest.approx(tuple(theirs), abs=0.02)


def test_a_few_get_exactly_student_s(rng):
    gaps = rng.normal(size=5)
    theirs = ttest_1samp(gaps, 0).confidence_interval()
    assert gap_interval(gaps, range(5)) == pytest.approx(tuple(theirs))


@pytest.mark.parametrize("count", [5, 50])
def test_copies_within_a_group_do_not_narrow_the_interval(rng, count):
    gaps = rng.normal(size=count)
    copied = gap_interval(gaps.repeat(9), np.arange(count).repeat(9))
    assert copied == pytest.approx(gap_interval(gaps, range(count)))


@pytest.mark.parametrize(
    ("shift", "count", "lower_is_better", "verdict"),
    [
        (5, 40, False, "the model is better"),
        (5, 40, True, "the baseline is better"),
        (-5, 40, True, "the model is better"),
        (-5, 40, False, "the baseline is better"),
        (0, 40, True, "do not show which"),
        (1, 4, False, "do not show which"),
        (5, 1, True, "no interval"),
    ],
)
def test_the_verdict_follows_the_interval(
    capsys, shift, count, lower_is_better, verdict
):
    model = shift + np.resize([1, -1], count)
    compare(model, np.zeros(count), range(count), lower_is_better=lower_is_better)
    assert verdict in capsys.readouterr().out
