"""Times of day and durations as seconds."""

from __future__ import annotations

import numpy as np
import polars as pl

from ...arrays import Floats
from ...formatting import SECONDS_PER_DAY
from .spellings import TIME

_SURELY_NEXT = 6 * 3600
"""A time that comes no later than this after the one before it, across midnight, is the next of a log."""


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
    """The texts of one column, as they stand and as a log that runs on past midnight."""

    def __init__(self, texts: pl.Series) -> None:
        parts = parts_of(texts, TIME)
        parts = parts.with_columns(pl.col("minute").fill_null(pl.col("last_minute")))
        clock = np.fmax(clock_seconds(parts), number_in(parts, "laps") * 60 + number_in(parts, "lap_seconds"))
        sign, days = np.where(parts["sign"].is_null(), 1, -1), number_in(parts, "days")
        # In "-1 days +23:00:00" the sign is that of the days alone.
        self.daily = np.where(np.isnan(days), sign * clock, sign * days * SECONDS_PER_DAY + clock) + 0.0
        self.running = self.daily.copy()
        self.is_log: bool | None = False
        """Whether the times run on past midnight. None if they may or may not."""
        known = np.flatnonzero(~np.isnan(self.daily))
        times = self.daily[known]
        if len(times) > 1 and times.min() >= 0 and times.max() <= SECONDS_PER_DAY:
            steps = np.diff(times, prepend=times[0])
            midnights = steps < -_SURELY_NEXT
            self.running[known] += np.cumsum(midnights) * SECONDS_PER_DAY
            steps = (steps + midnights * SECONDS_PER_DAY)[1:]
            if midnights.any() and steps.min() >= 0 and steps.max() <= SECONDS_PER_DAY / 2:
                self.is_log = bool(steps[midnights[1:]].max() <= _SURELY_NEXT or np.ptp(steps) == 0) or None
