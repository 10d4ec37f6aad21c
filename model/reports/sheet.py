"""A small table of results, before it is given any format."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ..base.formatting import exact, probability, share, short

Entry = str | int | float
"""NaN is undefined."""


class PValue(float):
    """Shown as a p-value."""


class Share(float):
    """Shown with enough digits not to read as 1 unless it is."""


@dataclass(frozen=True)
class Sheet:
    title: str
    headers: Sequence[str]
    rows: Sequence[Sequence[Entry]]
    notes: Sequence[str] = ()


def is_undefined(entry: Entry) -> bool:
    return isinstance(entry, float) and not math.isfinite(entry)


def for_reading(entry: Entry, digits: int = 4) -> str:
    if isinstance(entry, str):
        return entry
    if isinstance(entry, int):
        return f"{entry:,}"
    if isinstance(entry, PValue):
        return probability(entry, min(digits, 3))
    return share(entry, digits) if isinstance(entry, Share) else short(entry, digits)


def in_full(entry: Entry) -> str:
    """Every digit, and nothing for what is undefined."""
    if isinstance(entry, float):
        return "" if is_undefined(entry) else exact(entry)
    return str(entry)
