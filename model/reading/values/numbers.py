"""Numbers from text. Which mark is the decimal one is decided by the evidence of the whole file."""

from __future__ import annotations

from collections import Counter

import numpy as np
import polars as pl

from ...arrays import Floats
from .spellings import CURRENCY, GROUP_MARK, WIDE_CHARACTERS, WRAPPING

OTHER_MARK = {".": ",", ",": "."}
IDENTIFIER = r"^[+-]?(0[0-9]+|[0-9]{16,})$"
"""Whole numbers whose spelling a double would lose."""


def pattern(decimal: str) -> str:
    """A number with this decimal mark, and perhaps the other between its thousands."""
    grouped = rf"[1-9][0-9]{{0,2}}(?:(?:[{OTHER_MARK[decimal]}][0-9]{{3}})+|(?:,[0-9]{{2}})+,[0-9]{{3}})"
    return rf"^[+-]?(?:(?:[0-9]+|{grouped})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][+-]?[0-9]+)?$"


def _undecorated(texts: pl.Series) -> pl.Series:
    if not texts.str.contains(r"[^0-9.,eE+-]|[0-9]-$").any():
        return texts
    texts = texts.str.replace_many(WIDE_CHARACTERS).str.replace_all(
        rf"\s?(?:{CURRENCY}|[%°])\s?|{WRAPPING}", ""
    )
    texts = texts.str.replace(r"^(?:\((.*)\)|(.*[0-9])-|- (.*))$", "-${1}${2}${3}")
    texts = texts.str.replace(r"([0-9.,])[dD]([+-]?[0-9]{2,3})$", "${1}e${2}")
    spaced = texts.str.contains(rf"^[+-]?[0-9]{{1,3}}(?:{GROUP_MARK}[0-9]{{3}})+(?:[.,][0-9]*)?$")
    return texts.str.replace_all(GROUP_MARK, "").zip_with(spaced, texts) if spaced.any() else texts


class Numerals:
    """The texts of one column, tried with each decimal mark."""

    def __init__(self, texts: pl.Series) -> None:
        self.texts = texts
        self._bare = _undecorated(texts)
        self._fits = {mark: self._bare.str.contains(pattern(mark)) for mark in OTHER_MARK}
        self._either = self._fits["."] & self._fits[","]
        self.ambiguous = self._either & self._bare.str.contains("[.,]")
        self.count = int((self._fits["."] | self._fits[","]).sum())
        both = int(self._either.sum())
        self.votes = +Counter({mark: int(fits.sum()) - both for mark, fits in self._fits.items()})
        """Cells that make sense with only this decimal mark."""

    def looks_grouped(self, has_bare_integers: bool) -> bool:
        """As in 950 beside 2.500: fixed decimals would be everywhere, and free ones would not end in 0."""
        mixed = has_bare_integers or (self._either & ~self.ambiguous).any()
        return bool(mixed and self._bare.filter(self.ambiguous).str.ends_with("0").any())

    def customary_mark(self, delimiter: str | None, *, grouped: bool, continental: bool) -> str | None:
        """For a column such as 1,234 in a file without any evidence; None if custom does not tell."""
        example = self.texts.filter(self.ambiguous)[0]
        if "," not in example:
            if "€" in example and delimiter != ",":
                return ","
            return None if delimiter != "," and (grouped or continental) else "."
        if delimiter == "," or "$" in example or "£" in example:
            return "."
        return "," if delimiter == ";" and not grouped else None

    def values(self, decimal: str, *, strict: bool) -> Floats:
        """Unless `strict`, a cell that makes sense only with the other mark is read with that."""
        values = self._with(decimal)
        if not strict and self.votes[OTHER_MARK[decimal]]:
            values = np.where(np.isnan(values), self._with(OTHER_MARK[decimal]), values)
        return values

    def _with(self, decimal: str) -> Floats:
        plain = self._bare.str.replace_all(OTHER_MARK[decimal], "", literal=True)
        plain = plain.str.replace(",", ".", literal=True) if decimal == "," else plain
        values = plain.cast(pl.Float64, strict=False).to_numpy()
        return np.where(self._fits[decimal].to_numpy() & np.isfinite(values), values, np.nan)
