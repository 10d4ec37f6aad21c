"""These take dates apart and put them together. A date is a number of days since 1970."""

import numpy as np

from ..base.arrays import Floats

_MILLISECONDS = 86_400_000
_LATEST = 1e8


def _whole_milliseconds(days: Floats) -> Floats:
    """A fraction of a day is rarely exact, and 13:00 must not count as a moment before it."""
    return np.asarray(np.rint(np.where(np.abs(days) < _LATEST, days, np.nan) * _MILLISECONDS))


def day_of(days: Floats) -> Floats:
    return np.floor(_whole_milliseconds(days) / _MILLISECONDS)


def months_of(days: Floats) -> Floats:
    """Count the whole months since January 1970."""
    whole = day_of(days)
    months = np.nan_to_num(whole).astype(np.int64).astype("datetime64[D]").astype("datetime64[M]")
    return np.where(np.isnan(whole), np.nan, months.astype(np.int64))


def start_of(months: Floats) -> Floats:
    """Return the first day of each month, counted since January 1970."""
    known = np.abs(months) < _LATEST / 31
    starts = np.where(known, months, 0).astype(np.int64).astype("datetime64[M]").astype("datetime64[D]")
    return np.where(known, starts.astype(np.int64), np.nan)


def year(days: Floats) -> Floats:
    return np.floor(months_of(days) / 12) + 1970


def month(days: Floats) -> Floats:
    return months_of(days) % 12 + 1


def weekday(days: Floats) -> Floats:
    """Monday is 1, and Sunday is 7."""
    return (day_of(days) + 3) % 7 + 1


def hour(days: Floats) -> Floats:
    return np.asarray(np.floor(_whole_milliseconds(days) / (_MILLISECONDS / 24)) % 24)


def date(years: Floats, months: Floats, days: Floats) -> Floats:
    """A day that the calendar does not have is NaN."""
    count = (years - 1970) * 12 + months - 1
    found = start_of(count) + days - 1
    whole = (years % 1 == 0) & (months % 1 == 0) & (days % 1 == 0)
    return np.where(whole & (months >= 1) & (months <= 12) & (months_of(found) == count), found, np.nan)


def from_years(years: Floats) -> Floats | None:
    """Read numbers such as 1959.083 as dates, if all can be years. Twelfths of a year are months."""
    if not 1000 <= np.fmin.reduce(years) <= np.fmax.reduce(years) < 3000:
        return None
    months = (years - 1970) * 12
    if np.fmax.reduce(np.abs(months - np.rint(months))) < 0.07:
        return start_of(np.rint(months))
    start, end = (start_of((np.floor(years) - 1970 + later) * 12) for later in (0, 1))
    return np.asarray(np.rint((start + years % 1 * (end - start)) * 86_400) / 86_400)
