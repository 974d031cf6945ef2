import numpy as np
import pytest
from scipy.stats import ttest_1samp

from unrolled.project.comparison import compare, gap_interval


def test_independent_examples_get_about_student_s_interval(rng):
    gaps = rng.normal(0.3, 2, size=400)
    theirs = ttest_1samp(gaps, 0).confidence_interval()
    assert gap_interval(gaps, range(400)) == pytest.approx(tuple(theirs), abs=0.02)


def test_copies_within_a_group_do_not_narrow_the_interval(rng):
    gaps = rng.normal(size=50)
    copied = gap_interval(gaps.repeat(9), np.arange(50).repeat(9))
    assert copied == pytest.approx(gap_interval(gaps, range(50)))


@pytest.mark.parametrize(
    ("shift", "count", "lower_is_better", "verdict"),
    [
        (5, 40, False, "the model is better"),
        (5, 40, True, "the baseline is better"),
        (-5, 40, True, "the model is better"),
        (-5, 40, False, "the baseline is better"),
        (0, 40, True, "do not show which"),
        (5, 18, True, "no interval"),
    ],
)
def test_the_verdict_follows_the_interval(
    capsys, shift, count, lower_is_better, verdict
):
    model = shift + np.resize([1, -1], count)
    compare(model, np.zeros(count), range(count), lower_is_better=lower_is_better)
    assert verdict in capsys.readouterr().out
