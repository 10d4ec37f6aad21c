"""Round values for an axis, with labels that tell them apart."""

import math
from collections.abc import Callable
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..base.formatting import SECONDS_PER_DAY, date_text, raised
from ..base.markup import shortened
from .chart import Axis

Ticks = list[tuple[float, str]]
_MOST_DECADES = 300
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


class Font(NamedTuple):
    """This is what ticks need to know of their font."""

    width_of: Callable[[str], float] = lambda text: 7.5 * len(text)
    height: float = 15


_USUAL = Font()


def ticks(
    axis: Axis,
    low: float,
    high: float,
    pixels: float,
    *,
    across: bool,
    font: Font = _USUAL,
    widest: float = 150,
) -> Ticks:
    """The ends and the places are in the plot's units. A tick without a label is a minor one.

    Labels that stand side by side `across` the plot need room for their length. Names are cut to `widest`.
    """
    per_unit = max(pixels, 1) / (high - low)

    def room_for(text: str) -> float:
        return font.width_of(text) + 0.6 * font.height if across else 1.05 * font.height

    def are_apart(found: Ticks) -> bool:
        pairs = pairwise((place, room_for(text)) for place, text in found if text)
        return all((b - a) * per_unit >= (first + second) / 2 for (a, first), (b, second) in pairs)

    if axis.levels:
        inside = sorted((key, name) for key, name in axis.levels.items() if low <= key <= high)
        gap = min((b - a for (a, _), (b, _) in pairwise(inside)), default=high - low) * per_unit
        longest = max((room_for(name) for _, name in inside[:50]), default=0)
        every = min(max(math.ceil(min(longest, 4 * font.height) / gap), 1), len(inside) or 1)
        room = min(every * gap - 0.6 * font.height, widest) if across else widest
        return [(key, shortened(name, room, font.width_of)) for key, name in inside[::every]]
    room = min((4 if across else 2.3) * font.height, pixels / 5.2)
    for _ in range(12):
        found = _ticks(axis, low, high, max(room, 1) / per_unit)
        if len(found) == 1 and low < 0 < high and not (axis.is_log or axis.dates):  # 0 alone gives no scale.
            unit = 10.0 ** math.floor(math.log10(reach := min(-low, high)))
            ends = _numbers(-(end := reach // unit * unit) * 1.000001, end * 1.000001, unit)
            found = wider if are_apart(wider := [ends[0], *found, ends[-1]]) else found
        if are_apart(found):
            return [(place, text if axis.dates else text.replace("-", "−")) for place, text in found]
        room *= 1.4
    return []


def _ticks(axis: Axis, low: float, high: float, least: float) -> Ticks:
    if axis.is_log:
        return _decades(max(low, -_MOST_DECADES), min(high, _MOST_DECADES), least)
    if axis.dates and _CALENDAR[0] < low < high < _CALENDAR[1] and least * SECONDS_PER_DAY > 0.001:
        return _dates(low, high, least)
    return _numbers(low, high, least)


def _numbers(low: float, high: float, least: float) -> Ticks:
    step, size = round_step(least), max(abs(low), abs(high))
    values = _multiples(step, low, high)
    last_digit = math.floor(math.log10(step) + 1e-9)
    if 1e-3 <= size < 1e7 or (size >= 1e7 and step < 1e-4 * size and size < 1e15):
        return [(value, f"{value:.{max(-last_digit, 0)}f}" if value else "0") for value in values]
    power = math.floor(math.log10(max(map(abs, values), default=0) or size) + 1e-9)
    spelled = f"{{:.{max(power - last_digit, 0)}f}}×10{raised(str(power))}"
    return [(v, spelled.format(Decimal(v).scaleb(-power)) if v else "0") for v in values]


def _decades(low: float, high: float, least: float) -> Ticks:
    if low >= high:
        return []
    if high - low < 0.8:  # Within a decade, even steps read best.
        plain = _numbers(10**low, 10**high, 10 ** (low / 2 + high / 2) * math.log(10) * min(least, 1))
        return [(math.log10(value), text) for value, text in plain if value > 0]
    named = (1, 2, 5) if least <= 0.3 else (1, 3) if least <= 0.48 and high - low < 2 else (1,)
    every, is_plain, found = math.ceil(least / 1.2), low > -4 and high < 6, []
    for power in range(math.floor(low), math.ceil(high) + 1):
        for digit in range(1, 10) if least < 2 else (1,):
            text = f"{digit * 10.0**power:.{max(-power, 0)}f}"
            if not is_plain:
                text = f"{'' if digit == 1 else f'{digit}×'}10{raised(str(power))}"
            found.append((power + math.log10(digit), text if digit in named and not power % every else ""))
    return [tick for tick in found if low <= tick[0] <= high]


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
