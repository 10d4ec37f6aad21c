"""The figures of a column are rounded together: in one notation, and with their decimal points in line."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

from ..base.formatting import DASH, needs_powers, scientific, share
from .sheet import Bracketed, Entry, PValue, Share, Sheet, Spelled, Starred

_JUDGED_ROWS = 120
LEAST_P = 0.0001
_ENDING = re.compile(r"[^0-9]*[0-9,]*(.*)")


class Rounding:
    """It judges a column by some of its entries, and can then spell any."""

    def __init__(self, entries: Sequence[Entry], digits: int, *, is_mixed: bool = False) -> None:
        self._digits = digits
        figures = [e for e in entries if isinstance(e, float) and not isinstance(e, PValue | Spelled) and e]
        figures = [figure for figure in figures if math.isfinite(figure)]
        self._has_powers, self._is_mixed = not is_mixed and needs_powers(figures), is_mixed
        figures = [figure for figure in figures if not self._takes_power(figure)]
        # Zeros that all would end in are left off, so that 0.8 and 0.4 stay as they are.
        needed = (len(f"{f:.{self._decimals(f)}f}".rstrip("0").partition(".")[2]) for f in figures)
        self._most_decimals = max(needed, default=0)
        self._ending = max(
            (_ending(self._text(e)) for e in entries if not isinstance(e, str)), key=len, default=""
        )

    def _takes_power(self, figure: float) -> bool:
        if self._is_mixed:
            return needs_powers([figure])
        return self._has_powers or not 1e-12 < abs(figure) < 1e15

    def _digits_of(self, figure: float) -> int:
        if isinstance(figure, Share) and 0.99 < figure < 1:
            return max(self._digits, len(share(figure, self._digits)) - 2)
        return min(
            self._digits, 3 if isinstance(figure, Bracketed) else 4 if isinstance(figure, Starred) else 17
        )

    def _decimals(self, figure: float) -> int:
        digits = self._digits_of(figure)
        return max(digits - 1 - int(f"{figure:.{digits - 1}e}".partition("e")[2]), 0)

    def _text(self, entry: float) -> str:
        if isinstance(entry, Spelled | int):
            return entry.text if isinstance(entry, Spelled) else f"{entry:,}"
        if not math.isfinite(entry):
            return DASH
        if isinstance(entry, PValue):
            return f"< {LEAST_P}" if entry < LEAST_P else f"{entry:.4f}"
        if not entry:
            text = "0"
        elif self._takes_power(entry):
            text = scientific(entry, self._digits_of(entry))
        else:
            whole, _, decimals = f"{entry:.{self._decimals(entry)}f}".partition(".")
            kept = max(len(decimals.rstrip("0")), self._most_decimals)
            text = f"{whole}.{decimals[:kept]}".removesuffix(".")
        return f"({text})" if isinstance(entry, Bracketed) else text + getattr(entry, "stars", "")

    def __call__(self, entry: Entry) -> str | Spelled:
        if isinstance(entry, str):
            return entry
        text = self._text(entry)
        return Spelled(entry, text, re.sub("[0-9]", "0", self._ending[len(_ending(text)) :]))


def _ending(text: str) -> str:
    """Return what follows the whole part of a number."""
    found = _ENDING.fullmatch(text)
    return found[1] if found else ""


def rounding_of(sheet: Sheet, column: int, digits: int) -> Rounding:
    entries = [row[column] for row in sheet.rows[:: len(sheet.rows) // _JUDGED_ROWS + 1]]
    return Rounding(entries, digits, is_mixed=sheet.is_mixed)


def rounded(sheet: Sheet, digits: int) -> Sheet:
    columns = [
        rounding_of(sheet, column, digits) for column in range(len(sheet.rows[0]) if sheet.rows else 0)
    ]
    return replace(
        sheet, rows=[[spell(e) for spell, e in zip(columns, row, strict=True)] for row in sheet.rows]
    )
