"""This is a column part-way read: the numbers that are beyond doubt, and the text of every other cell."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
import polars as pl

from ...base.arrays import NO_SLOTS, Floats, Ints, Mask
from ...base.formatting import exact
from ..structure.grid import Grid


@dataclass
class RawColumn:
    values: Floats
    """These are NaN where the cell is empty or has a text."""
    places: Ints
    texts: pl.Series
    """There is one for each of the rising `places`, stripped and never empty."""
    mark: str | None = None
    """This is the decimal mark with which `values` were read."""

    def texts_at(self, rows: Ints) -> pl.Series:
        """Return the cells' texts, which are empty where a cell has none."""
        texts = pl.repeat("", len(rows), eager=True)
        if not len(self.places):
            return texts
        index = self.places.searchsorted(rows).clip(max=len(self.places) - 1)
        return self.texts.gather(index).zip_with(pl.Series(self.places[index] == rows), texts)

    def cells_at(self, rows: Ints) -> list[str]:
        numbers = ["" if math.isnan(value) else exact(value) for value in self.values[rows].tolist()]
        if not len(self.places):
            return numbers
        return [text or number for text, number in zip(self.texts_at(rows), numbers, strict=True)]

    def spell_numbers(self) -> None:
        """Among dates or times a number is a stray like any other, and must not count as days or seconds."""
        if len(numbered := np.flatnonzero(~np.isnan(self.values))):
            places = np.append(self.places, numbered)
            texts = pl.concat([self.texts, pl.Series(self.cells_at(numbered))])
            self.places, self.texts = np.sort(places), texts.gather(places.argsort())
            self.values[numbered] = np.nan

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


class ColumnBuilder:
    """This gathers a column piece by piece."""

    def __init__(self, mark: str | None = None) -> None:
        self._mark = mark
        self._values = np.empty(0)
        self._length = 0
        self._places: list[Ints] = []
        self._texts: list[pl.Series] = []

    def add_numbers(self, start: int, numbers: Floats, room: int = 0) -> None:
        """`room` is the length that the column is expected to reach."""
        stop = start + len(numbers)
        if stop > len(self._values):
            grown = np.empty(max(stop, room))
            grown[: self._length] = self._values[: self._length]
            self._values = grown
        self._values[self._length : start] = np.nan
        self._values[start:stop] = numbers
        self._length = stop

    def add_texts(self, start: int, texts: pl.Series, offsets: Ints | None = None) -> None:
        """There is one text for each of `offsets`, or for each row."""
        places = start + (np.arange(len(texts)) if offsets is None else offsets)
        if texts.null_count():
            places, texts = places[texts.is_not_null().to_numpy()], texts.drop_nulls()
        self._places.append(places)
        self._texts.append(texts)

    def built(self, length: int) -> RawColumn:
        self.add_numbers(length, np.empty(0))
        self._values.resize(length, refcheck=False)  # What was reserved and not needed is given back.
        if not self._texts:
            return RawColumn(self._values, NO_SLOTS, _NO_TEXTS, self._mark)
        places, texts = np.concatenate(self._places), pl.concat(self._texts).str.strip_chars()
        self._places, self._texts = [], []
        if not (kept := (texts.str.len_bytes() > 0).to_numpy() & (places < length)).all():
            places, texts = places[kept], texts.filter(kept)
        return RawColumn(self._values, places, texts, self._mark)


def raw_texts(texts: pl.Series) -> RawColumn:
    builder = ColumnBuilder()
    builder.add_texts(0, texts)
    return builder.built(len(texts))


_NO_TEXTS = pl.Series(dtype=pl.String)
