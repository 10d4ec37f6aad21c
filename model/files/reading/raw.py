"""A column part-way read: the numbers that are beyond doubt, and the text of every other cell."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from ...arrays import NO_SLOTS, Floats, Ints, Mask
from ...formatting import exact
from .grid import Grid


@dataclass
class RawColumn:
    values: Floats
    """NaN where the cell is empty or has a text."""
    places: Ints
    texts: pl.Series
    """Stripped and never empty, one for each of the rising `places`."""
    mark: str | None = None
    """The decimal mark with which `values` were read."""

    def texts_at(self, rows: Ints) -> pl.Series:
        """Empty where a cell has no text."""
        texts = pl.repeat("", len(rows), eager=True)
        if not len(self.places):
            return texts
        index = self.places.searchsorted(rows).clip(max=len(self.places) - 1)
        return self.texts.gather(index).zip_with(pl.Series(self.places[index] == rows), texts)

    def cells_at(self, rows: Ints) -> list[str]:
        pairs = zip(self.texts_at(rows).to_list(), self.values[rows].tolist(), strict=True)
        return [text or ("" if math.isnan(value) else exact(value)) for text, value in pairs]

    def filled(self) -> Mask:
        filled = ~np.isnan(self.values)
        filled[self.places] = True
        return filled

    def keep(self, kept: Mask) -> None:
        count = int(np.count_nonzero(kept))
        inside = kept[self.places]
        if not inside.all():
            self.places, self.texts = self.places[inside], self.texts.filter(inside)
        if kept[:count].all():
            self.values = self.values[:count]
        else:
            self.values = self.values[kept]
            self.places = self.places - np.flatnonzero(~kept).searchsorted(self.places)


def grid_of(columns: list[RawColumn], rows: Ints) -> Grid:
    return Grid([[*row] for row in zip(*(column.cells_at(rows) for column in columns), strict=True)])


@dataclass
class ColumnBuilder:
    mark: str | None = None
    _values: list[tuple[int, Floats]] = field(default_factory=list)
    _places: list[Ints] = field(default_factory=list)
    _texts: list[pl.Series] = field(default_factory=list)

    def add(self, start: int, numbers: pl.Series | None, texts: pl.Series | None) -> None:
        """`texts` is needed only if some of `numbers` are null."""
        if numbers is not None:
            self._values.append((start, numbers.to_numpy(writable=True)))
        if texts is not None:
            places = np.arange(len(texts)) if numbers is None else numbers.is_null().arg_true().to_numpy()
            texts = (texts if numbers is None else texts.gather(places)).str.strip_chars()
            filled = (texts.str.len_bytes() > 0).fill_null(False)
            self._places.append(start + places[filled.to_numpy()].astype(np.intp))
            self._texts.append(texts.filter(filled))

    def built(self, length: int) -> RawColumn:
        whole = sum(len(part) for _, part in self._values) >= length
        values = np.empty(length) if whole else np.full(length, np.nan)
        while self._values:
            start, part = self._values.pop()
            values[start : start + len(part)] = part
        texts = pl.concat(self._texts) if self._texts else _NO_TEXTS
        return RawColumn(values, np.concatenate([NO_SLOTS, *self._places]), texts, self.mark)


_NO_TEXTS = pl.Series(dtype=pl.String)
