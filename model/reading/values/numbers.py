"""These read numbers from text.

Which mark is the decimal one is decided by the evidence of the whole file.
"""

from __future__ import annotations

from collections import Counter

import numpy as np
import polars as pl

from ...base.arrays import Floats
from ...base.lazy import lazy
from .units import Dressed

OTHER_MARK = {".": ",", ",": "."}
IDENTIFIER = r"^[+-]?(0[0-9]+|[0-9]{16,})$"
"""These are whole numbers whose spelling a double would lose."""


def pattern(decimal: str) -> str:
    """Return the pattern of a number with this decimal mark, and perhaps the other between thousands."""
    grouped = rf"[1-9][0-9]{{0,2}}(?:(?:[{OTHER_MARK[decimal]}][0-9]{{3}})+|(?:,[0-9]{{2}})+,[0-9]{{3}})"
    return rf"^[+-]?(?:(?:[0-9]+|{grouped})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][+-]?[0-9]+)?$"


class Numerals:
    """This tries the texts of one column with each decimal mark."""

    def __init__(self, texts: pl.Series, plain: Floats) -> None:
        """`plain` has the column's other cells, which were read as numbers already, and NaN for these."""
        self.texts = texts
        self.plain = plain[~np.isnan(plain)]
        self.dressed = Dressed(texts, len(self.plain))
        self._bare = self.dressed.bare
        self._fits = {mark: self._bare.str.contains(pattern(mark)) for mark in OTHER_MARK}
        self._either = self._fits["."] & self._fits[","]
        self.ambiguous = self._either & self._bare.str.contains("[.,]")
        self.count = int((self._fits["."] | self._fits[","]).sum())
        both = int(self._either.sum())
        self.votes = +Counter({mark: int(fits.sum()) - both for mark, fits in self._fits.items()})
        """Return cells that make sense with only this decimal mark."""

    @lazy
    def looks_grouped(self) -> bool:
        """So it is with 950 beside 2.500: fixed decimals would be everywhere, and free ones not end in 0."""
        whole = self._bare.filter(self._either & ~self.ambiguous).cast(pl.Float64, strict=False).to_numpy()
        if not len(bare := np.abs(np.append(self.plain, whole))):
            return False
        return bool(
            self._bare.filter(self.ambiguous).str.ends_with("0").any() or self._only_thousands_fit(bare)
        )

    def _only_thousands_fit(self, others: Floats) -> bool:
        """Tell whether the ambiguous cells are nearer to the other numbers as thousands than as decimals."""
        as_decimals = self._bare.filter(self.ambiguous).str.replace(",", ".").cast(pl.Float64).abs()
        return bool(np.median(others) > 30 * np.median(as_decimals.to_numpy()))

    def customary_mark(self, delimiter: str | None) -> str | None:
        """Choose by custom for a column such as 1,234 in a file without evidence, if custom tells."""
        example = self.texts.filter(self.ambiguous)[0]
        if "," not in example:
            if "€" in example and delimiter != ",":
                return ","
            return None if delimiter == ";" or (delimiter != "," and self.looks_grouped) else "."
        if delimiter == "," or "$" in example or "£" in example:
            return "."
        return "," if delimiter == ";" and not self.looks_grouped else None

    def values(self, decimal: str, *, strict: bool, in_percent: bool = True) -> Floats:
        """Unless `strict`, a cell that makes sense only with the other mark is read with that."""
        values = self._with(decimal, in_percent)
        if not strict and self.votes[OTHER_MARK[decimal]]:
            values = np.where(np.isnan(values), self._with(OTHER_MARK[decimal], in_percent), values)
        if not strict and self.votes[decimal]:
            # A lone 1.125 among small numbers with decimal commas is hardly a thousand, so it is left unread.
            grouped = (self.ambiguous & self._bare.str.contains(OTHER_MARK[decimal], literal=True)).to_numpy()
            others = np.abs(np.append(self.plain, values[~grouped]))
            if 0 < np.count_nonzero(grouped) < len(others) / 2:
                values[grouped & (np.abs(values) > 50 * np.fmax.reduce(others))] = np.nan
        return values

    def _with(self, decimal: str, in_percent: bool) -> Floats:
        plain = self._bare.str.replace_all(OTHER_MARK[decimal], "", literal=True)
        plain = plain.str.replace(",", ".", literal=True) if decimal == "," else plain
        values = plain.cast(pl.Float64, strict=False)
        if in_percent and (is_percent := self.dressed.units == "%").any():
            # Moving the point in the text gives the very double that 0.07 is, as 7 / 100 does not always.
            shares = (plain + "e-2").cast(pl.Float64, strict=False).fill_null(values / 100)
            values = shares.zip_with(is_percent, values)
        numbers = values.to_numpy()
        return np.where(self._fits[decimal].to_numpy() & np.isfinite(numbers), numbers, np.nan)
