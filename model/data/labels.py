"""The texts of a column, numbered. They only grow, so every version of the column shares them."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import polars as pl

MISSING_LEVELS = ("", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "?")
"""Texts that mark a gap in a category. "None" and "-" are not here: they can be real levels."""


class Labels:
    def __init__(self, texts: list[str] | None = None, bulk: pl.Series | None = None) -> None:
        """`bulk` holds the first labels of an ID column, too many to make Python strings of."""
        self._bulk = bulk
        self._first = 0 if bulk is None else len(bulk)
        self._texts = texts or []
        self._codes: dict[str, int] = {}

    def __len__(self) -> int:
        return self._first + len(self._texts)

    def __getitem__(self, code: int) -> str:
        if self._bulk is not None and code < self._first:
            return str(self._bulk[code])
        return self._texts[code - self._first]

    def code_of(self, text: str) -> int:
        """The number of `text`, which is added if it is new."""
        if not self._codes:
            self._codes = {known: self._first + i for i, known in enumerate(self._texts)}
        if text not in self._codes:
            self._codes[text] = len(self)
            self._texts.append(text)
        return self._codes[text]

    def between(self, start: int, stop: int) -> list[str]:
        early = [] if self._bulk is None else self._bulk[start:stop].to_list()
        return early + self._texts[max(start - self._first, 0) : max(stop - self._first, 0)]

    def series(self) -> pl.Series:
        import polars as pl

        late = pl.Series(self._texts[:], dtype=pl.String)
        return late if self._bulk is None else pl.concat([self._bulk.alias(""), late])
