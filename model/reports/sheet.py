"""A small table of results, before it is given any format."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from ..base.formatting import exact, probability, share, short
from ..base.lazy import lazy
from ..data.collation import in_natural_order

Entry = str | int | float
"""NaN is undefined."""


class PValue(float):
    """It is shown as a p-value."""


class Share(float):
    """Shown with enough digits not to read as 1 unless it is."""


class Starred(float):
    """This is an estimate as papers print it, with stars for its p-value."""

    stars: str

    def __new__(cls, estimate: float, p: float = math.nan) -> Self:
        made = super().__new__(cls, estimate)
        made.stars = "*" * sum(p < bound for bound in (0.05, 0.01, 0.001))
        return made


class Bracketed(float):
    """This is a standard error, as papers print it beneath its estimate."""


class Spelled(float):
    """This is a figure as it is shown. Its `tail` is the room that it needs to line up with its column."""

    text: str
    tail: str

    def __new__(cls, value: float, text: str, tail: str = "") -> Self:
        made = super().__new__(cls, value)
        made.text, made.tail = text, tail
        return made


class Sorting(NamedTuple):
    column: int
    descending: bool


@dataclass(frozen=True)
class Sheet:
    title: str
    headers: Sequence[str]
    rows: Sequence[Sequence[Entry]]
    notes: Sequence[str] = ()
    is_mixed: bool = False
    """Its rows are different quantities, so that one's power of ten says nothing of another's."""

    @lazy
    def numeric(self) -> list[bool]:
        """These columns hold numbers, and any text in them is aligned as they are."""
        return [any(not isinstance(row[i], str) for row in self.rows) for i in range(len(self.headers))]

    def order(self, sorting: Sorting | None) -> list[int]:
        """Sort the rows' places. Numbers come before text, and blanks and undefined figures are last."""
        if sorting is None:
            return [*range(len(self.rows))]
        entries = [row[sorting.column] for row in self.rows]
        numbers = {i: e for i, e in enumerate(entries) if not isinstance(e, str) and not is_undefined(e)}
        texts = {i: e for i, e in enumerate(entries) if isinstance(e, str) and e}
        ranks = {text: rank for rank, text in enumerate(in_natural_order({*texts.values()}))}
        order = sorted(numbers, key=numbers.__getitem__, reverse=sorting.descending)
        order += sorted(texts, key=lambda i: ranks[texts[i]], reverse=sorting.descending)
        return order + [i for i in range(len(entries)) if i not in numbers and i not in texts]


def is_undefined(entry: Entry) -> bool:
    return isinstance(entry, float) and not math.isfinite(entry)


def for_reading(entry: Entry, digits: int = 4) -> str:
    if isinstance(entry, str):
        return entry
    if isinstance(entry, Spelled):
        return entry.text
    if isinstance(entry, int):
        return f"{entry:,}"
    if isinstance(entry, PValue):
        return probability(entry, min(digits, 3))
    if isinstance(entry, Starred):
        return short(entry, min(digits, 4)) + entry.stars
    if isinstance(entry, Bracketed):
        return f"({short(entry, 3)})"
    return share(entry, digits) if isinstance(entry, Share) else short(entry, digits)


def in_full(entry: Entry) -> str:
    """Spell every digit that it has kept, and nothing for what is undefined."""
    if isinstance(entry, float):
        return "" if is_undefined(entry) else entry.text if isinstance(entry, Spelled) else exact(entry)
    return str(entry)
