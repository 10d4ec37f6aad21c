"""This parses one piece of a text table into numbers, and the texts of the cells that hold none."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
import polars as pl

from ...base.arrays import Array, Floats, Ints
from ..options import ReadOptions
from ..structure.grid import Grid
from ..structure.layout import Layout
from ..values.numbers import OTHER_MARK, pattern
from ..values.spellings import Cell
from .splitting import Dialect

_SAMPLE_ROWS, _SAMPLE_CELLS = 50, 6000
_WINDOW = 120_000
_LONGEST_INTEGER = 10**15
"""Longer ones are IDs, and keep their text."""
_INTEGER = re.compile(r"[+-]?[0-9]+").fullmatch
_PADDED = re.compile(r"[+-]?0[0-9]").match
_FITS = {mark: re.compile(pattern(mark)).match for mark in OTHER_MARK}
_PLAIN = {mark: re.compile(rf"[+-]?[0-9]*[{mark}]?[0-9]*([eE][+-]?[0-9]+)?").fullmatch for mark in OTHER_MARK}


@dataclass
class Parsed:
    """The columns are keyed by their positions."""

    length: int
    numbers: dict[int, Floats]
    texts: dict[int, tuple[pl.Series, Ints | None]]
    """They come with their rows, unless there is one for each."""


class Parser:
    """Whole numbers, and decimals whose mark the first rows prove, are parsed as they are split."""

    def __init__(self, dialect: Dialect, grid: Grid, layout: Layout, options: ReadOptions) -> None:
        self._dialect = dialect
        count = min(_SAMPLE_ROWS, _SAMPLE_CELLS // max(layout.width, 1) + 2)
        rows = [(grid.texts[r], grid.kinds(r)) for r in range(layout.first, len(grid))[:count]]
        samples = {
            i: sample
            for i in layout.value_columns
            if (sample := [texts[i] for texts, kinds in rows if kinds[i] is Cell.NUMBER])
        }
        proven = {i: _proven_marks(sample) for i, sample in samples.items()}
        marks = {options.decimal} if options.decimal else set().union(*proven.values())
        self._mark = next(iter(marks)) if len(marks) == 1 and dialect.separator not in marks else None
        self._integers = {i for i, sample in samples.items() if all(map(_INTEGER, sample))}
        self._decimals = {
            i
            for i, sample in samples.items()
            if self._mark
            and i not in self._integers
            and all(map(_PLAIN[self._mark], sample))
            and (proven[i] or not any(map(_INTEGER, sample)))
            and not any(map(_PADDED, sample))
        }

    def mark_of(self, column: int) -> str | None:
        return self._mark if column in self._decimals else None

    def parsed(self, piece: bytes, width: int, *, truncate: bool) -> Parsed:
        """Any thread may call this. Unless `truncate`, a line of more than `width` fields is an error."""
        direct = self._direct_types(piece)
        types = [direct.get(i, pl.String) for i in range(width)]
        frame = self._dialect.fields(piece, types, decimal_comma=self._mark == ",", truncate=truncate)
        fields, numeric = frame.get_columns(), sorted(i for i in self._integers | self._decimals if i < width)
        if converted := [
            (_integer if i in self._integers else _comma_decimal)(pl.nth(i))
            for i in numeric
            if i not in direct
        ]:
            frame = frame.with_columns(converted)
        numbers = np.asarray(frame[:, numeric].to_numpy(order="fortran", writable=True), float).T
        limits = np.array([_LONGEST_INTEGER if i in self._integers else np.inf for i in numeric])
        gaps = {}
        for k in np.flatnonzero(
            ~(np.maximum(-numbers.min(1, initial=0), numbers.max(1, initial=0)) < limits)
        ):
            gaps[numeric[k]] = rows = np.flatnonzero(~(np.abs(numbers[k]) < limits[k]))
            numbers[k, rows] = np.nan
        parsed = Parsed(len(frame), dict(zip(numeric, numbers, strict=True)), {})
        parsed.texts |= {i: (fields[i], None) for i in range(width) if i not in parsed.numbers}
        parsed.texts |= {i: (fields[i].gather(rows), rows) for i, rows in gaps.items() if i not in direct}
        if again := {i: rows for i, rows in gaps.items() if i in direct}:
            parsed.texts |= self._texts_at(piece, frame.shape, again)
        return parsed

    def _direct_types(self, piece: bytes) -> dict[int, type[pl.DataType]]:
        """Return the columns that polars can be left to parse in this piece."""
        direct: dict[int, type[pl.DataType]] = {}
        # With a decimal comma polars would still read 1.234, which may here be a thousand.
        if not (self._mark == "," and b"." in piece):
            direct |= dict.fromkeys(self._decimals, pl.Float64)
        if self._integers and not _has_padded_field(piece, self._dialect.separator):
            direct |= dict.fromkeys(self._integers, pl.Int64)
        return direct

    def _texts_at(
        self, piece: bytes, shape: tuple[int, int], gaps: dict[int, Ints]
    ) -> dict[int, tuple[pl.Series, Ints]]:
        """Split the lines that have gaps again as text, and pick all the cells in one step."""
        records, width = shape
        wanted = np.flatnonzero(np.bincount(np.concatenate([*gaps.values()])))
        ends = np.concatenate(
            [np.flatnonzero(part == ord("\n")) + start + 1 for start, part in _windows(piece)]
        )
        if len(wanted) < records / 4 and len(ends) + (not piece.endswith(b"\n")) == records:
            bounds = np.concatenate([[0], ends, [len(piece)]])
            piece = b"".join(
                map(piece.__getitem__, map(slice, bounds[wanted].tolist(), bounds[wanted + 1].tolist()))
            )
        else:
            wanted = np.arange(records)
        frame = self._dialect.fields(piece, [pl.String] * width, only=[*gaps], truncate=True)
        places = [k * len(frame) + wanted.searchsorted(rows) for k, rows in enumerate(gaps.values())]
        texts = pl.concat(frame.get_columns()).gather(np.concatenate(places))
        starts = accumulate(map(len, places), initial=0)
        return {
            i: (texts.slice(start, len(rows)), rows)
            for (i, rows), start in zip(gaps.items(), starts, strict=False)
        }


def _proven_marks(sample: list[str]) -> set[str]:
    fitting = ([mark for mark, fits in _FITS.items() if fits(text)] for text in sample)
    return {marks[0] for marks in fitting if len(marks) == 1}


def _windows(piece: bytes, overlap: int = 0) -> Iterator[tuple[int, Array]]:
    """Passes over a piece are several times faster in parts that stay in the processor's cache."""
    characters = np.frombuffer(piece, np.uint8)
    return ((start, characters[start : start + _WINDOW + overlap]) for start in range(0, len(piece), _WINDOW))


def _has_padded_field(piece: bytes, separator: str) -> bool:
    """Look for one such as 007, whose spelling would be lost."""
    for _, characters in _windows(piece, 2):
        before, zero, after = characters[:-2], characters[1:-1], characters[2:]
        starts_field = ((before < ord("0")) | (before == ord(separator))) & (before != ord("."))
        if ((zero == ord("0")) & starts_field & (after - np.uint8(ord("0")) < 10)).any():
            return True
    return bool(_PADDED(piece[:3].decode("latin-1")))


def _comma_decimal(texts: pl.Expr) -> pl.Expr:
    numbers = texts.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    return pl.when(~texts.str.contains(".", literal=True)).then(numbers)


def _integer(texts: pl.Expr) -> pl.Expr:
    """This is null for 007 and for long IDs, which keep their text."""
    length = texts.str.len_bytes()
    plain = (length < 16) & ~(texts.str.starts_with("0") & (length > 1))
    return pl.when(plain).then(texts.cast(pl.Int64, strict=False).cast(pl.Float64))
