"""Times of day and durations are read as seconds."""

from __future__ import annotations

import numpy as np
import polars as pl

from ...base.arrays import Floats
from ...base.formatting import SECONDS_PER_DAY
from .spellings import TIME

_HOUR = 3600
_SURELY_NEXT = 0.25
"""A time that comes within this share of a clock's round after the one before it is the next of a log."""


def parts_of(texts: pl.Series, pattern: str) -> pl.DataFrame:
    return texts.str.extract_groups(f"^(?:{pattern})$").struct.unnest()


def number_in(parts: pl.DataFrame, name: str) -> Floats:
    return parts[name].str.replace("[,:]", ".").cast(pl.Float64, strict=False).to_numpy()


def clock_seconds(parts: pl.DataFrame) -> Floats:
    hour = number_in(parts, "hour")
    if parts["half"].null_count() < len(parts):
        half = parts["half"].str.to_lowercase().fill_null("").to_numpy()
        hour = np.where(half == "", hour, hour % 12 + 12 * (half == "p"))
    return hour * 3600 + number_in(parts, "minute") * 60 + np.nan_to_num(number_in(parts, "second"))


class Times:
    """This has one column's times as they stand, and as a log that runs on when its clock starts again."""

    def __init__(self, texts: pl.Series, *, in_minutes: bool = False) -> None:
        """With `in_minutes`, 1:30 is a minute and a half."""
        parts = parts_of(texts, TIME)
        is_short, has_laps = parts["last_minute"].is_not_null().to_numpy(), parts["laps"].is_not_null().any()
        parts = parts.with_columns(pl.col("minute").fill_null(pl.col("last_minute")))
        self.starts_with_minutes = (in_minutes or has_laps) and parts["second"].is_null().all()
        clock = np.fmax(clock_seconds(parts), number_in(parts, "laps") * 60 + number_in(parts, "lap_seconds"))
        clock[is_short] /= 60 if in_minutes or has_laps else 1
        sign, days = np.where(parts["sign"].is_null(), 1, -1), number_in(parts, "days")
        # In "-1 days +23:00:00" the sign is that of the days alone.
        self.daily = np.where(np.isnan(days), sign * clock, sign * days * SECONDS_PER_DAY + clock) + 0.0
        self.running = self.daily.copy()
        self.is_log: bool | None = False
        """This says whether the times run on when the clock starts again. None if they may or may not."""
        known = np.flatnonzero(~np.isnan(self.daily))
        times = self.daily[known]
        on_a_dial = parts["half"].is_null().all() and ((times >= _HOUR) & (times < 13 * _HOUR)).all()
        self.period = _HOUR if self.starts_with_minutes else 12 * _HOUR if on_a_dial else SECONDS_PER_DAY
        if (
            len(times) > 1
            and times.min() >= 0
            and np.ptp(times) <= self.period
            and times.max() <= SECONDS_PER_DAY
        ):
            steps, surely_next = np.diff(times, prepend=times[0]), self.period * _SURELY_NEXT
            wraps = steps < -surely_next
            self.running[known] += np.cumsum(wraps) * self.period
            steps = (steps + wraps * self.period)[1:]
            if wraps.any() and steps.min() >= 0 and steps.max() <= self.period / 2:
                # Durations in no order may wrap by chance on a short clock, so there it takes even steps.
                is_near = self.period == SECONDS_PER_DAY and steps[wraps[1:]].max() <= surely_next
                self.is_log = bool(is_near or (np.ptp(steps) < 1e-6 and len(steps) > 1)) or None
