"""These spell numbers as text. A value that is not zero never reads as 0, and an undefined one is a dash."""

import math
import re
import string
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from decimal import Decimal
from functools import lru_cache
from typing import TypeVar

import numpy as np

from .messages import joined, tr, trn

T = TypeVar("T")
DASH = "—"
SUPERSCRIPTS = "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"
SECONDS_PER_DAY = 86_400
_EPOCH = datetime(1970, 1, 1)


def exact(value: float) -> str:
    """Return the shortest text that reads back as the same double."""
    return repr(float(value)).removesuffix(".0")


def short(value: float, digits: int = 4) -> str:
    """Spell `digits` significant digits, but all of a whole part of ordinary size."""
    if not math.isfinite(value):
        return DASH
    if value == 0:
        return "0"
    if 10 ** min(digits, 9) - 0.5 <= abs(value) < 1e9:
        return f"{value:.0f}"
    return f"{value:.{digits}g}".replace("e+0", "e").replace("e+", "e").replace("e-0", "e-")


def scientific(value: float, digits: int) -> str:
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    return f"{mantissa}e{int(exponent)}"


def needs_powers(values: Iterable[float], largest: float = 1e10) -> bool:
    """Tell whether a column of these would have too many zeros in plain notation."""
    sizes = [abs(value) for value in values if value and math.isfinite(value)]
    return bool(sizes) and (min(sizes) < 1e-7 or max(sizes) < 1e-4 or max(sizes) >= largest)


def ever_shorter(value: float, most: int = 10) -> Iterator[str]:
    """Offer ever fewer digits for a cell that is too narrow, as a number must never be cut."""
    if math.isfinite(value):
        yield from (short(value, digits) for digits in range(min(most, 10), 1, -1))
        if 1e-7 <= abs(value) < 1:
            yield f"{Decimal(f'{value:.1g}'):f}"
        yield from (scientific(value, digits) for digits in (2, 1))


def share(value: float, digits: int = 4) -> str:
    """Spell a figure such as R², with enough digits not to read as 1 unless it is."""
    if 0.99 < value < 1:
        digits = max(digits, min(16, math.ceil(-math.log10(1 - value)) + 1))
    return short(value, digits)


def probability(p: float, digits: int = 3) -> str:
    """Spell a p-value. One that underflows is still not zero."""
    return "< 1e-300" if p < 1e-300 else short(p, digits)


def p_clause(p: float) -> str:
    return f"p {probability(p)}" if p < 1e-300 else f"p = {probability(p)}"


def percent(fraction: float, digits: int = 6) -> str:
    return f"{short(100 * fraction, digits)}%"


def raised(exponent: str) -> str:
    """Spell a whole exponent in superscript, and any other after a caret."""
    if not re.fullmatch("-?[0-9]+", exponent):
        return f"^{exponent}"
    return exponent.translate(str.maketrans(f"-{string.digits}", SUPERSCRIPTS))


def lowered(text: str) -> str:
    return text.translate(str.maketrans(SUPERSCRIPTS, f"-{string.digits}"))


@lru_cache(1024)  # In a drag, most groups keep their figures.
def with_error(value: float, error: float) -> str:
    """Give the error two digits if they are at most 35, and else one. The value is rounded to match."""
    if not (math.isfinite(value) and 0 < error < math.inf):
        return short(value, 6)
    leading, power = f"{error:.2e}".split("e")
    last = int(power) - (float(leading) < 3.545)
    largest = math.floor(math.log10(max(abs(value), error)))
    if largest - last > 25:  # The error lies far below the last digit of the value.
        return short(value, 6)
    shift = largest if last > 2 or largest < -3 else 0
    spelled = (f"{round(Decimal(v), -last).scaleb(-shift) + 0:f}" for v in (value, error))
    text = " ± ".join(spelled)
    return f"({text}) × 10{raised(str(shift))}" if shift else text


def date_text(days: float) -> str:
    try:
        moment = _EPOCH + timedelta(milliseconds=round(days * SECONDS_PER_DAY * 1000))
    except (OverflowError, ValueError):
        return str(np.datetime64(math.floor(days), "D")) if abs(days) < 1e11 else exact(days)
    precision = "milliseconds" if moment.microsecond else "seconds"
    return moment.isoformat(" ", precision).removesuffix(" 00:00:00")


def duration_text(seconds: float) -> str:
    """Spell a number of seconds as hours, minutes and seconds."""
    whole, microseconds = divmod(round(abs(seconds) * 1e6), 10**6)
    fraction = f".{microseconds:06}".rstrip("0.") if microseconds else ""
    sign = "-" if seconds < 0 else ""
    return f"{sign}{whole // 3600}:{whole // 60 % 60:02}:{whole % 60:02}{fraction}"


def printable(text: str) -> str:
    """Replace the characters that a terminal would obey, or that XML and UTF-8 cannot hold."""
    return re.sub("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", "�", text)


def listed(names: Sequence[T], most: int = 8, spell: Callable[[T], str] = str) -> str:
    """Join names into a list that fills one field of a sentence."""
    shown = joined(tr(", "), [*map(spell, names[:most])])
    if (more := len(names) - most) <= 0:
        return shown
    return trn("{names} and {count} more", "{names} and {count:,} more", more, names=shown)


def clauses(parts: Sequence[str]) -> str:
    """Make one sentence of some statements, each of which could stand alone."""
    return tr("{statement}.", statement=joined(tr("; "), parts))
