"""The evenly spaced times that a series was meant to have."""

import numpy as np
import pandas as pd

SPARSEST = 20  # places on the grid for each time that is there


def regular_times(times: pd.Index) -> pd.DatetimeIndex:
    """The grid from the first of the sorted ``times`` to the last, with all of them on it.

    Its step is a number of months if they share a day of the month, else a fixed time.
    """
    times = pd.DatetimeIndex(times)
    if len(times) < 2:
        return times
    ends = times.is_month_end.all()
    if (ends or times.day.nunique() == 1) and len(set(times.time)) == 1:
        months = int(np.gcd.reduce(np.diff(12 * times.year + times.month)))
        step = pd.offsets.MonthEnd(months) if ends else pd.DateOffset(months=months)
        return pd.date_range(times[0], times[-1], freq=step).union(times)
    monthly = times.to_period("M")
    if monthly.is_unique and times.day.min() > 22 and np.diff(monthly.asi8).min() == 1:
        absent = pd.period_range(monthly[0], monthly[-1]).difference(monthly)
        # The times are each month's last working day.
        return times.union(absent.to_timestamp(how="end").normalize())
    steps = np.diff(times.to_numpy())
    shortest = steps.min()
    if (steps % shortest).any() or steps.sum() / shortest > SPARSEST * len(times):
        raise ValueError(
            f"the times are not evenly spaced; steps run from "
            f"{pd.Timedelta(shortest)} to {pd.Timedelta(steps.max())}. "
            "Even them out with pandas's resample"
        )
    return pd.date_range(times[0], times[-1], freq=pd.Timedelta(shortest))
