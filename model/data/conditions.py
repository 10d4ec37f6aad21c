"""Some levels, or a range, are short ways to write a condition. These write it out."""

from collections.abc import Iterable

from ..base.formatting import exact
from ..formulas.write import bracketed, quoted
from .column import Column, Kind
from .entry import is_whole_day, typed_value


def literal(column: Column, value: float, *, whole_day: bool = False) -> str:
    """Spell a value as the column shows it, if that reads back as the very same value."""
    text = column.name_of(value)
    if column.kind is Kind.TEXT:
        return quoted(text)
    if is_whole_day(column, text) and not whole_day:
        text += " 00:00"
    try:
        return quoted(text) if text != exact(value) and typed_value(column, text) == value else exact(value)
    except ValueError:
        return exact(value)


def among(column: Column, levels: Iterable[float], *, whole_days: bool = False, negated: bool = False) -> str:
    sign, joint = ("!=", " and ") if negated else ("=", " or ")
    name = bracketed(column.name)
    return joint.join(f"{name} {sign} {literal(column, level, whole_day=whole_days)}" for level in levels)


def between(column: Column, low: float | None, high: float | None, *, whole_days: bool = False) -> str:
    """With `whole_days`, the high end stands for every moment of its day. With no end, any value will do."""
    name, parts = bracketed(column.name), []
    if low is not None:
        parts.append(f"{name} >= {literal(column, low, whole_day=True)}")
    if high is not None:
        parts.append(f"{name} <= {literal(column, high, whole_day=whole_days)}")
    return " and ".join(parts) or f"{name} = {name}"


def between_typed(column: Column, low: str, high: str) -> str:
    """A blank end is open."""
    first, last = (typed_value(column, end) if end.strip() else None for end in (low, high))
    return between(column, first, last, whole_days=is_whole_day(column, high))
