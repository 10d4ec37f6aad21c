"""Dates are read as days since 1970."""

from __future__ import annotations

import re

import numpy as np
import polars as pl

from ...base.arrays import Floats
from ...base.formatting import SECONDS_PER_DAY
from ...data.collation import MONTHS, place_in
from ...formulas import calendar
from ..options import DATE_ORDERS
from .spellings import DATE, RESPELLINGS
from .times import clock_seconds, number_in, parts_of

TICKS_PER_SECOND = {"ms": 1e3, "us": 1e6, "ns": 1e9}
_USUAL = (
    re.compile("^[0-9]{1,2}(?P<mark>[-/.])[0-9]{1,2}[-/.][0-9]{4}(?P<clock>.*)"),
    re.compile("^[0-9]{4}(?P<mark>[-/.])[0-9]{1,2}[-/.][0-9]{1,2}(?P<clock>.*)"),
)
_CLOCKS = {" 0:0": " %H:%M", " 0:0:0": " %H:%M:%S%.f", "T0:0:0": "T%H:%M:%S%.f", "T0:0:0Z": "T%H:%M:%S%.fZ"}
_LATEST_SHORT_YEAR = 2049
_SERIAL_EPOCH = 25569
"""This is 1970-01-01, as a spreadsheet counts."""


def compact_days(numbers: Floats) -> Floats | None:
    """Read numbers such as 202401, 20240131 or 202401311430, if all are dates of one such form."""
    known = numbers[~np.isnan(numbers)] if np.isnan(numbers[0]) else numbers[:1]
    digits = len(f"{known[0]:.0f}") if len(known) else 0
    if digits not in (6, 8, 10, 12, 14) or not 1800 <= known[0] // 10 ** (digits - 4) < 2200 or known[0] % 1:
        return None
    padded = numbers * 10.0 ** (14 - digits) + 1e6 * (digits == 6)
    month, day, hour, minute, second = (padded // 10.0**power % 100 for power in (8, 6, 4, 2, 0))
    year = np.where((padded < 2200e10) & (padded >= 1800e10) & (numbers % 1 == 0), padded // 1e10, np.nan)
    clock = np.where((hour <= 24) & (minute < 60) & (second < 60), hour * 3600 + minute * 60 + second, np.nan)
    days = (_days(year, month, day) * SECONDS_PER_DAY + clock) / SECONDS_PER_DAY
    return days if np.array_equal(np.isnan(days), np.isnan(numbers)) else None


def dotted_months(numbers: Floats) -> Floats | None:
    """Read numbers such as 10.2023, if all are a month and a year."""
    month, year = np.floor(numbers), np.round(numbers % 1 * 1e4)
    is_year = (year >= 1900) & (year < 2100) & (np.abs(month + year / 1e4 - numbers) < 1e-9)
    days = _days(np.where(is_year, year, np.nan), month, np.ones(len(numbers)))
    return days if np.array_equal(np.isnan(days), np.isnan(numbers)) else None


def serial_days(numbers: Floats) -> Floats | None:
    """Read a spreadsheet's day numbers, if all lie between 1982 and 2050."""
    return numbers - _SERIAL_EPOCH if not ((numbers < 30_000) | (numbers > 55_000)).any() else None


class Dates:
    """This tries the texts of one column in each order of day, month and year."""

    def __init__(self, texts: pl.Series) -> None:
        iso = _usual_days(texts, "ymd")
        self._readings = {order: np.fmax(iso, _usual_days(texts, order)) for order in ("dmy", "mdy")}
        self._readings["ymd"] = iso.copy()
        self.short_years: dict[str, tuple[int, int]] = {}
        """For each order, this has the first and the last of the years that were written with two digits."""
        self.zone = 0
        self.dotted = bool(texts.head(20).str.contains(r"^[0-9]+\.").any())
        if len(rest := np.flatnonzero(np.isnan(np.fmax(self._readings["dmy"], self._readings["mdy"])))):
            spelled = texts.gather(rest)
            for old, new in RESPELLINGS if spelled.str.contains("[A-Za-z]").any() else ():
                spelled = spelled.str.replace(old, new)
            parts = parts_of(spelled, DATE)
            if len(zones := _zones(parts)[~np.isnan(number_in(parts, "zone_hours"))]):
                self.zone = int(zones.max())
            for order, values in _spelled_days(parts, self.short_years).items():
                self._readings[order][rest] = values
        valid = {order: ~np.isnan(values) for order, values in self._readings.items()}
        readable = np.count_nonzero(np.any([*valid.values()], axis=0))
        self.possible = [order for order, ok in valid.items() if np.count_nonzero(ok) == readable]
        """Return the orders in which every date of the column makes sense."""
        first, *others = [self._readings[order] for order in self.possible] or [iso]
        self.ambiguous = np.any([np.abs(first - other) > 0 for other in [first, *others]], axis=0)

    def values(self, order: str) -> Floats:
        return self._readings[order]


def _usual_days(texts: pl.Series, order: str) -> Floats:
    """polars reads these spellings with four-digit years many times faster than a pattern can."""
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
    """Count from the stored numbers, which reach further than microseconds do."""
    counts: Floats = moments.to_physical().cast(pl.Float64).to_numpy()
    if isinstance(moments.dtype, pl.Datetime):
        return counts / TICKS_PER_SECOND[moments.dtype.time_unit] / SECONDS_PER_DAY
    return counts


def zone_of(moments: pl.Series) -> int:
    """Return the largest offset from UTC in seconds, so that no local midnight falls on the day before."""
    if not isinstance(kind := moments.dtype, pl.Datetime) or not kind.time_zone:
        return 0
    if fixed := re.fullmatch("([+-])([0-9]{2}):?([0-9]{2})", kind.time_zone):  # polars panics at these.
        return 3600 * int(fixed[1] + fixed[2]) + 60 * int(fixed[1] + fixed[3])
    offsets = (moments.dt.base_utc_offset() + moments.dt.dst_offset()).dt.total_seconds().drop_nulls()
    return int(offsets.to_numpy().max()) if len(offsets) else 0


def _zones(parts: pl.DataFrame) -> Floats:
    hours = np.nan_to_num(number_in(parts, "zone_hours"))
    return np.asarray(hours * 3600 + np.copysign(np.nan_to_num(number_in(parts, "zone_minutes")) * 60, hours))


def _spelled_days(parts: pl.DataFrame, short_years: dict[str, tuple[int, int]]) -> dict[str, Floats]:
    a, b, c = (number_in(parts, name) for name in "abc")
    named_a, named_b = (_month_numbers(parts[name]) for name in "ab")
    long_a, long_c = ((parts[name].str.len_bytes() == 4).fill_null(False).to_numpy() for name in "ac")
    dashed = (parts["mark"] == "-").fill_null(False).to_numpy()
    no_day, has_name = np.isnan(c), ~np.isnan(named_a) | ~np.isnan(named_b)
    certainly_year_first = long_a & ~np.isnan(a)
    a, b = np.fmax(a, named_a), np.fmax(b, named_b)
    if (no_day & (b == (a + 1) % 100))[~np.isnan(a)].all():
        b = np.ones(len(b))  # Years such as 2005-06 count from their first year.
    seconds = np.nan_to_num(clock_seconds(parts)) - _zones(parts)
    readings: dict[str, Floats] = {}
    for order in DATE_ORDERS:
        year_first = certainly_year_first | (~has_name & (order == "ymd"))
        month_first = ~year_first & (~np.isnan(named_a) | no_day | (~has_name & (order == "mdy")))
        year = np.select([year_first, no_day], [a, b], c)
        if (short := year < 100).any():
            year[short] = _with_centuries(year[short])
            short_years[order] = (int(year[short].min()), int(year[short].max()))
        year[year_first & ~certainly_year_first & (long_c | ~dashed)] = np.nan
        day = np.select([no_day, year_first, month_first], [1, c, b], a)
        days = _days(year, np.where(month_first, a, b), day)
        readings[order] = (days * SECONDS_PER_DAY + seconds) / SECONDS_PER_DAY
    return readings


def _with_centuries(years: Floats) -> Floats:
    """Follow the rows if they are in order of time, and otherwise keep the years close together."""
    steps = (np.diff(years, prepend=years[0]) + 50) % 100 - 50
    if (steps >= 0).all() or (steps <= 0).all():
        years = years[0] + np.cumsum(steps)
    else:
        distinct = np.unique(years)
        gaps = np.diff(distinct, append=distinct[0] + 100)
        years = years + 100 * (years <= distinct[gaps.argmax()])
    return np.asarray(years + (_LATEST_SHORT_YEAR - years.max()) // 100 * 100)


def _month_numbers(texts: pl.Series) -> Floats:
    names = texts.filter(texts.str.contains("[^0-9]")).unique()
    if not len(names):
        return np.full(len(texts), np.nan)
    numbers = {name: place_in(MONTHS, name) for name in names}
    return texts.replace_strict(numbers, default=None, return_dtype=pl.Float64).to_numpy()


def _days(year: Floats, month: Floats, day: Floats) -> Floats:
    return calendar.date(np.where(year >= 1000, year, np.nan), month, day)
