"""Dates as days since 1970, and times of day or durations as seconds."""

from __future__ import annotations

import re

import numpy as np
import polars as pl

from ...arrays import Floats
from ...formatting import SECONDS_PER_DAY
from ..options import DATE_ORDERS
from .spellings import DATE, MONTHS, RESPELLINGS, TIME

_USUAL = (
    re.compile("^[0-9]{1,2}(?P<mark>[-/.])[0-9]{1,2}[-/.][0-9]{4}(?P<clock>.*)"),
    re.compile("^[0-9]{4}(?P<mark>[-/.])[0-9]{1,2}[-/.][0-9]{1,2}(?P<clock>.*)"),
)
_CLOCKS = {" 0:0": " %H:%M", " 0:0:0": " %H:%M:%S%.f", "T0:0:0": "T%H:%M:%S%.f", "T0:0:0Z": "T%H:%M:%S%.fZ"}
_CENTURY_PIVOT = 50
"""A year written as 49 is 2049, and 50 is 1950."""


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
    """Times of day that run on past midnight keep counting."""
    parts = _parts(texts, TIME)
    seconds = np.fmax(_seconds(parts), _number(parts, "laps") * 60 + _number(parts, "lap_seconds"))
    known = np.flatnonzero(~np.isnan(seconds))
    steps = np.diff(seconds[known], prepend=seconds[known[:1]])
    midnights = steps < -0.9 * SECONDS_PER_DAY
    if (steps[~midnights] >= 0).all() and (seconds[known] < SECONDS_PER_DAY).all():
        seconds[known] += np.cumsum(midnights) * SECONDS_PER_DAY
    return seconds


def compact_days(numbers: Floats) -> Floats | None:
    """If every number is a date such as 20240131."""
    known = numbers[~np.isnan(numbers)]
    if not len(known) or not 1800_00_00 < known[0] < 2200_00_00 or (known % 1).any():
        return None
    days = _days(numbers // 10_000, numbers // 100 % 100, numbers % 100)
    return days if np.count_nonzero(~np.isnan(days)) == len(known) and known.max() < 2200_00_00 else None


class Dates:
    """The texts of one column, tried in each order of day, month and year."""

    def __init__(self, texts: pl.Series) -> None:
        iso = _usual_days(texts, "ymd")
        self._readings = {order: np.fmax(iso, _usual_days(texts, order)) for order in ("dmy", "mdy")}
        self._readings["ymd"] = iso.copy()
        self.dotted = bool(texts.head(20).str.contains(r"^[0-9]+\.").any())
        if len(rest := np.flatnonzero(np.isnan(np.fmax(self._readings["dmy"], self._readings["mdy"])))):
            spelled = texts.gather(rest)
            for old, new in RESPELLINGS if spelled.str.contains("[A-Za-z]").any() else ():
                spelled = spelled.str.replace(old, new)
            parts = _parts(spelled, DATE)
            for order, values in _spelled_days(parts).items():
                self._readings[order][rest] = values
        valid = {order: ~np.isnan(values) for order, values in self._readings.items()}
        readable = np.count_nonzero(np.any([*valid.values()], axis=0))
        self.possible = [order for order, ok in valid.items() if np.count_nonzero(ok) == readable]
        """The orders in which every date of the column makes sense."""
        first, *others = [self._readings[order] for order in self.possible] or [iso]
        self.ambiguous = np.any([np.abs(first - other) > 0 for other in [first, *others]], axis=0)

    def values(self, order: str) -> Floats:
        return self._readings[order]


def _usual_days(texts: pl.Series, order: str) -> Floats:
    """The spellings with four-digit years that polars reads many times faster than a pattern can."""
    head = texts.head(20)
    if len(texts) > len(head) and (shape := _USUAL[order == "ymd"].match(head[len(head) // 2])):
        day = shape["mark"].join(
            {"ymd": ("%Y", "%m", "%d"), "dmy": ("%d", "%m", "%Y"), "mdy": ("%m", "%d", "%Y")}[order]
        )
        spelling = day + _CLOCKS.get(re.sub(r"[0-9]+(\.[0-9]+)?", "0", shape["clock"]), "")
        alike = texts.str.contains(_USUAL[order == "ymd"].pattern)
        moments = texts.str.to_datetime(spelling, time_unit="us", strict=False, cache=False)
        return np.where(alike.to_numpy(), days_of(moments), np.nan)
    return np.full(len(texts), np.nan)


def days_of(moments: pl.Series) -> Floats:
    microseconds: Floats = moments.dt.epoch("us").cast(pl.Float64).to_numpy()
    return microseconds / 1e6 / SECONDS_PER_DAY


def _spelled_days(parts: pl.DataFrame) -> dict[str, Floats]:
    a, b, c = (_number(parts, name) for name in "abc")
    named_a, named_b = (_month_numbers(parts[name]) for name in "ab")
    long_a, long_c = ((parts[name].str.len_bytes() == 4).fill_null(False).to_numpy() for name in "ac")
    dashed = (parts["mark"] == "-").fill_null(False).to_numpy()
    no_day, has_name = np.isnan(c), ~np.isnan(named_a) | ~np.isnan(named_b)
    certainly_year_first = long_a & ~np.isnan(a)
    a, b = np.fmax(a, named_a), np.fmax(b, named_b)
    if (no_day & (b == (a + 1) % 100))[~np.isnan(a)].all():
        b = np.ones(len(b))  # Years such as 2005-06 count from their first year.
    hours = np.nan_to_num(_number(parts, "zone_hours"))
    zone = hours * 3600 + np.copysign(np.nan_to_num(_number(parts, "zone_minutes")) * 60, hours)
    seconds = np.nan_to_num(_seconds(parts)) - zone
    readings: dict[str, Floats] = {}
    for order in DATE_ORDERS:
        year_first = certainly_year_first | (~has_name & (order == "ymd"))
        month_first = ~year_first & (~np.isnan(named_a) | no_day | (~has_name & (order == "mdy")))
        year = np.select([year_first, no_day], [a, b], c)
        year = np.where(year < 100, year + np.where(year < _CENTURY_PIVOT, 2000, 1900), year)
        year[year_first & ~certainly_year_first & (long_c | ~dashed)] = np.nan
        day = np.select([no_day, year_first, month_first], [1, c, b], a)
        days = _days(year, np.where(month_first, a, b), day)
        readings[order] = (days * SECONDS_PER_DAY + seconds) / SECONDS_PER_DAY
    return readings


def _month_numbers(texts: pl.Series) -> Floats:
    names = texts.filter(texts.str.contains("^[^0-9]")).unique()
    if not len(names):
        return np.full(len(texts), np.nan)
    numbers = {
        name: number for name in names for number, month in enumerate(MONTHS, 1) if month.fullmatch(name)
    }
    return texts.replace_strict(numbers, default=None, return_dtype=pl.Float64).to_numpy()


def _days(year: Floats, month: Floats, day: Floats) -> Floats:
    valid = (year >= 1000) & (month >= 1) & (month <= 12) & (day >= 1)
    months = np.where(valid, (year - 1970) * 12 + month - 1, 0).astype(np.int64).view("datetime64[M]")
    start, end = ((months + step).astype("datetime64[D]").view(np.int64) for step in (0, 1))
    return np.where(valid & (start + day <= end), start + day - 1, np.nan)
