"""Dates as days since 1970, and times of day or durations as seconds."""

from __future__ import annotations

from collections import Counter

import numpy as np
import polars as pl

from ...arrays import Floats
from ...formatting import SECONDS_PER_DAY
from .spellings import DATE, MONTHS, TIME

_ISO_FORMATS = ("%Y-%m-%d", "%Y-%m-%d %H:%M:%S%.f", "%Y-%m-%dT%H:%M:%S%.f", "%Y-%m-%dT%H:%M:%S%.fZ")
_CENTURY_PIVOT = 69
"""As in POSIX: 68 is 2068, and 69 is 1969."""


def _number(parts: pl.DataFrame, name: str) -> Floats:
    return parts[name].str.replace(",", ".", literal=True).cast(pl.Float64, strict=False).to_numpy()


def _parts(texts: pl.Series, pattern: str) -> pl.DataFrame:
    return texts.str.extract_groups(f"^(?:{pattern})$").struct.unnest()


def _seconds(parts: pl.DataFrame) -> Floats:
    hour = _number(parts, "hour")
    if parts["half"].null_count() < len(parts):
        half = parts["half"].str.to_lowercase().fill_null("").to_numpy()
        hour = np.where(half == "", hour, hour % 12 + 12 * (half == "p"))
    return hour * 3600 + _number(parts, "minute") * 60 + np.nan_to_num(_number(parts, "second"))


def times_in_seconds(texts: pl.Series) -> Floats:
    return _seconds(_parts(texts, TIME))


class Dates:
    """The texts of one column, tried with the day first and with the month first."""

    def __init__(self, texts: pl.Series) -> None:
        days = _iso_days(texts)
        self._readings = {"dmy": days, "mdy": days.copy()}
        self.dotted = False
        if len(rest := np.flatnonzero(np.isnan(days))):
            parts = _parts(texts.gather(rest), DATE)
            self.dotted = bool(parts["mark"].str.starts_with(".").any())
            for order, values in _spelled_days(parts).items():
                self._readings[order][rest] = values
        valid = {order: ~np.isnan(values) for order, values in self._readings.items()}
        both = valid["dmy"] & valid["mdy"]
        self.votes = +Counter({order: int(np.count_nonzero(ok & ~both)) for order, ok in valid.items()})
        self.ambiguous = both & (self._readings["dmy"] != self._readings["mdy"])

    def values(self, order: str) -> Floats:
        return self._readings[order]


def _iso_days(texts: pl.Series) -> Floats:
    """The usual spellings, which polars reads many times faster than a pattern can."""
    if texts.head(20).str.contains("^[0-9]{4}-[0-9]{2}-").any():
        for spelling in _ISO_FORMATS:
            if texts.head(20).str.to_datetime(spelling, strict=False).count():
                moments = texts.str.to_datetime(spelling, time_unit="us", strict=False, cache=False)
                return days_of(moments)
    return np.full(len(texts), np.nan)


def days_of(moments: pl.Series) -> Floats:
    microseconds: Floats = moments.dt.epoch("us").cast(pl.Float64).to_numpy()
    return microseconds / 1e6 / SECONDS_PER_DAY


def _spelled_days(parts: pl.DataFrame) -> dict[str, Floats]:
    a, b, c = (_number(parts, name) for name in "abc")
    named_a, named_b = (_month_numbers(parts[name]) for name in "ab")
    long_a, long_b = ((parts[name].str.len_bytes() == 4).fill_null(False).to_numpy() for name in "ab")
    year_first, no_day = long_a & ~np.isnan(a), np.isnan(c)
    month_then_year = no_day & long_b & ~np.isnan(b)
    a, b = np.fmax(a, named_a), np.fmax(b, named_b)
    year = np.select([year_first, month_then_year], [a, b], c)
    year = np.where(year < 100, year + np.where(year < _CENTURY_PIVOT, 2000, 1900), year)
    hours = np.nan_to_num(_number(parts, "zone_hours"))
    zone = hours * 3600 + np.copysign(np.nan_to_num(_number(parts, "zone_minutes")) * 60, hours)
    seconds = np.nan_to_num(_seconds(parts)) - zone
    readings: dict[str, Floats] = {}
    for order in ("dmy", "mdy"):
        month_first = ~np.isnan(named_a) | month_then_year | (np.isnan(named_b) & (order == "mdy"))
        month = np.where(month_first & ~year_first, a, b)
        day = np.select([no_day, year_first, month_first], [1, c, b], a)
        readings[order] = (_days(year, month, day) * SECONDS_PER_DAY + seconds) / SECONDS_PER_DAY
    return readings


def _month_numbers(texts: pl.Series) -> Floats:
    if not texts.str.contains("^[a-zA-Z]").any():
        return np.full(len(texts), np.nan)
    starts = texts.str.slice(0, 3).str.to_lowercase()
    return starts.replace_strict(MONTHS, range(1, 13), default=None, return_dtype=pl.Float64).to_numpy()


def _days(year: Floats, month: Floats, day: Floats) -> Floats:
    valid = (year >= 1000) & (month >= 1) & (month <= 12) & (day >= 1)
    months = np.where(valid, (year - 1970) * 12 + month - 1, 0).astype(np.int64).view("datetime64[M]")
    start, end = ((months + step).astype("datetime64[D]").view(np.int64) for step in (0, 1))
    return np.where(valid & (start + day <= end), start + day - 1, np.nan)
