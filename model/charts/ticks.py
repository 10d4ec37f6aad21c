"""Round values for an axis, with labels that tell them apart."""

import math

import numpy as np

from ..base.formatting import SECONDS_PER_DAY, date_text, short
from .chart import Axis

Ticks = list[tuple[float, str]]
_CHARACTER_PIXELS = 7.5
_SECOND_STEPS = (
    1,
    2,
    5,
    15,
    30,
    60,
    120,
    300,
    900,
    1800,
    3600,
    7200,
    10800,
    21600,
    43200,
    86400,
    172800,
    604800,
    1209600,
)
_CALENDAR = (-719_000, 2_900_000)


def round_step(least: float) -> float:
    """Return the smallest of 1, 2 or 5 times a power of ten that is at least this."""
    exponent = math.floor(math.log10(least))
    return next(step for digit in (1, 2, 5, 10) if (step := float(f"{digit}e{exponent}")) >= least * 0.999999)


def ticks(axis: Axis, low: float, high: float, pixels: float, *, across: bool) -> Ticks:
    """Labels that stand side by side `across` the plot need room for their length."""
    room = min(60.0 if across else 34.0, pixels / 5.2)
    for _ in range(8):
        found = _ticks(axis, low, high, (high - low) * room / max(pixels, 1))
        gap = (found[1][0] - found[0][0]) / (high - low) * pixels if len(found) > 1 else pixels
        if not across or gap >= _CHARACTER_PIXELS * max((len(text) for _, text in found), default=0) + 10:
            break
        room *= 1.4
    return found


def _ticks(axis: Axis, low: float, high: float, least: float) -> Ticks:
    if axis.levels:
        inside = sorted((key, name[:18]) for key, name in axis.levels.items() if low <= key <= high)
        return inside[:: max(1, round(len(inside) * least / (high - low)))]
    if axis.dates and _CALENDAR[0] < low < high < _CALENDAR[1] and least * SECONDS_PER_DAY > 0.001:
        return _dates(low, high, least)
    step, size = round_step(least), max(abs(low), abs(high))
    values = _multiples(step, low, high)
    last_digit = math.floor(math.log10(step) + 1e-9)
    if 1e-4 <= size < 1e7 or (size >= 1e7 and step < 1e-4 * size and size < 1e15):
        return [(value, f"{value:.{max(-last_digit, 0)}f}" if value else "0") for value in values]
    digits = math.floor(math.log10(size)) - last_digit + 1
    return [
        (value, short(value, digits) if abs(value) < 1 else _scientific(value, digits)) for value in values
    ]


def _scientific(value: float, digits: int) -> str:
    mantissa, exponent = f"{value:.{digits}e}".split("e")
    return f"{mantissa.rstrip('0').rstrip('.')}e{int(exponent)}"


def _multiples(step: float, low: float, high: float) -> list[float]:
    return [i * step for i in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _dates(low: float, high: float, least: float) -> Ticks:
    seconds = least * SECONDS_PER_DAY
    if seconds <= _SECOND_STEPS[-1]:
        step = round_step(seconds) if seconds < 1 else next(step for step in _SECOND_STEPS if step >= seconds)
        days = [
            value / SECONDS_PER_DAY
            for value in _multiples(step, low * SECONDS_PER_DAY, high * SECONDS_PER_DAY)
        ]
        clock = slice(11, 16 if step >= 60 else None)
        texts = [date_text(day) for day in days]
        # A time stands alone, except that the first one says which day it is.
        labels = [text[clock] or text for text in texts]
        if texts and texts[0][clock] and all(text[clock] for text in texts):
            labels[0] = f"{texts[0][:10]} {labels[0]}"
        return [*zip(days, labels, strict=True)]
    months = next((m for m in (1, 2, 3, 6) if m * 30.5 >= least), 0) or 12 * int(
        round_step(max(least / 365.25, 1))
    )
    first, last = (
        np.datetime64(int(day), "D").astype("datetime64[M]").astype(int) + 1970 * 12 for day in (low, high)
    )
    starts = (np.arange(first // months * months, last + 1, months) - 1970 * 12).astype("datetime64[M]")
    places = starts.astype("datetime64[D]").astype(float).tolist()
    labels = [str(start)[: 4 if months >= 12 else 7] for start in starts]
    return [(day, label) for day, label in zip(places, labels, strict=True) if low <= day <= high]
