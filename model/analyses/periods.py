"""A schedule is the rhythm of a column's values, by which it goes on into the future."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.errors import InputError
from ..base.formatting import SECONDS_PER_DAY
from ..base.messages import tr
from ..data.column import Column, Kind
from ..design.terms import DAYS_PER
from ..formulas import calendar

_LATEST_VALUES = 400
_SHORTEST_MONTH = 28
_TWO_WEEKS = 14


@dataclass(frozen=True)
class Schedule:
    last: float
    step: float
    """This is the usual distance between values, on average."""
    of_dates: bool = True
    months: int = 0
    """If it goes by the calendar, a step is this many months."""
    at_month_ends: bool = False
    skips_weekends: bool = False

    @staticmethod
    def of(column: Column, values: Floats) -> Schedule:
        values = np.unique(values[~np.isnan(values)])[-_LATEST_VALUES:]
        if len(values) < 2:
            raise InputError(tr("“{name}” needs two different values to show its period.", name=column.name))
        steps, last = np.diff(values), float(values[-1])
        step = float(np.sort(steps)[(len(steps) - 1) // 2])
        if column.kind is not Kind.DATE:
            # Values such as 1959.083 are rounded, and their mean step is the truer one.
            return Schedule(last, float(steps[np.abs(steps / step - 1) < 0.03].mean()), of_dates=False)
        step = max(round(step * SECONDS_PER_DAY, 3), 0.001) / SECONDS_PER_DAY
        months = round(step / DAYS_PER["month"])
        ends = bool((calendar.months_of(values + 1) > calendar.months_of(values)).all())
        same_day = (
            len({*(calendar.day_of(values) - calendar.start_of(calendar.months_of(values))).tolist()}) == 1
        )
        is_nearly = abs(step - months * DAYS_PER["month"]) < 3 and not (steps == steps[0]).all() and step % 7
        if step >= _SHORTEST_MONTH and (ends or same_day or is_nearly):
            return Schedule(last, months * DAYS_PER["month"], months=months, at_month_ends=ends)
        is_workdays = step == 1 and last - values[0] >= _TWO_WEEKS and calendar.weekday(values).max() <= 5
        return Schedule(last, 7 / 5 if is_workdays else step, skips_weekends=bool(is_workdays))

    def at(self, counts: Ints) -> Floats:
        """Return the values that lie so many periods after the last."""
        last = np.array([self.last])
        if self.months:
            months = calendar.months_of(last) + self.months * counts
            day, time = divmod(self.last - calendar.start_of(calendar.months_of(last))[0], 1)
            month_ends = calendar.start_of(months + 1) - 1
            days = (
                month_ends if self.at_month_ends else np.minimum(calendar.start_of(months) + day, month_ends)
            )
            return np.asarray(days + time)
        if self.skips_weekends:
            return np.asarray(self.last + counts + 2 * ((calendar.weekday(last) - 1 + counts) // 5))
        values = self.last + self.step * counts
        if self.of_dates:
            return np.asarray((values * SECONDS_PER_DAY).round(3) / SECONDS_PER_DAY)
        # 0.1 + 0.2 is to come out as 0.3.
        return np.asarray(values.round(14 - int(np.log10(np.abs(values).max(initial=self.step)))))

    def between(self, low: float, high: float) -> Floats:
        """Return the values that reach from before `low` to past `high`."""
        first, last = (int((end - self.last) // self.step) for end in (low, high))
        return self.at(np.arange(first - 2, last + 4))
