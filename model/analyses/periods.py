"""A schedule is the rhythm of a column's values, by which it goes on into the future."""

from __future__ import annotations

from dataclasses import dataclass, replace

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
_LAST_DAY = 30


@dataclass(frozen=True)
class Schedule:
    last: float
    step: float
    """This is the usual distance between values, on average."""
    of_dates: bool = True
    months: int = 0
    """If it goes by the calendar, it comes round again after this many months."""
    days: tuple[float, ...] = ()
    """These are then the days within a month, from 0. Those past a month's end stand for its last day."""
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
        on_workdays = bool(calendar.weekday(values).max() <= 5)
        if step == 1 and on_workdays and (steps == 3).any():
            return Schedule(last, 7 / 5, skips_weekends=True)
        return Schedule._by_calendar(values, step) or Schedule(last, step)

    @staticmethod
    def _by_calendar(values: Floats, step: float) -> Schedule | None:
        """Take the first rule that gives the dates so far; failing that, whole months if they nearly are."""
        last, months, steps = float(values[-1]), round(step / DAYS_PER["month"]), np.diff(values)
        days = (calendar.day_of(values) - calendar.start_of(calendar.months_of(values))).tolist()
        own, length = Schedule(last, months * DAYS_PER["month"], months=months, days=(days[-1],)), len(values)
        rules = [replace(own, days=(_LAST_DAY,)), own, replace(own, days=(max(days),))]
        rules += [replace(own, days=(day,), skips_weekends=True) for day in (_LAST_DAY, 0) if length > 2]
        if step < _SHORTEST_MONTH:
            twice = Schedule(last, DAYS_PER["month"] / 2, months=1)
            pairs = ((min(days), max(days)), (min(days), _LAST_DAY)) if 10 < step < 20 and length > 3 else ()
            rules = [replace(twice, days=pair) for pair in pairs]
        for rule in rules:
            if np.isin(calendar.day_of(values[-12:]), calendar.day_of(rule.at(np.arange(-36, 1)))).all():
                return rule
        is_nearly = abs(step - own.step) < 3 and (steps != steps[0]).any() and step % 7
        return own if step >= _SHORTEST_MONTH and is_nearly else None

    def at(self, counts: Ints) -> Floats:
        """Return the values that lie so many periods after the last."""
        last = np.array([self.last])
        if self.months:
            month = calendar.months_of(last)
            is_second = len(self.days) > 1 and self.last - calendar.start_of(month)[0] >= self.days[0] + 1
            rounds, which = np.divmod(counts + is_second, len(self.days))
            starts, next_starts = (calendar.start_of(month + self.months * rounds + i) for i in (0, 1))
            days = np.minimum(starts + np.take(self.days, which), next_starts - 1)
            if self.skips_weekends:
                weekday = calendar.weekday(days)
                days += np.where(weekday > 5, (5 if self.days[0] else 8) - weekday, 0)
            return np.asarray(days + self.last % 1)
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
