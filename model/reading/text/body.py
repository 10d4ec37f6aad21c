"""The rows below the header, split by polars piece by piece."""

from __future__ import annotations

import os
import re
from concurrent.futures import ThreadPoolExecutor
from typing import BinaryIO

import numpy as np
import polars as pl

from ... import limits
from ...arrays import Ints
from ...progress import checkpoint
from ..notes import Note, note
from ..options import ReadOptions
from ..structure.grid import Grid
from ..structure.layout import Layout
from ..values.numbers import OTHER_MARK, pattern
from ..values.raw import ColumnBuilder, RawColumn
from ..values.spellings import Cell
from . import decoding
from .splitting import Dialect

_SAMPLE_ROWS = 50
_MOST_EXTRA_COLUMNS = 50
_LONGEST_INTEGER = 10**15
_INTEGER = re.compile(r"[+-]?[0-9]+").fullmatch
_PADDED = re.compile(r"[+-]?0[0-9]").match
_FITS = {mark: re.compile(pattern(mark)).match for mark in OTHER_MARK}
_PLAIN = {mark: re.compile(rf"[+-]?[0-9]*[{mark}]?[0-9]*([eE][+-]?[0-9]+)?").fullmatch for mark in OTHER_MARK}


class Body:
    """Whole numbers, and decimals whose mark the first rows prove, are parsed as they are split."""

    def __init__(self, dialect: Dialect, grid: Grid, layout: Layout, options: ReadOptions) -> None:
        self._dialect, self._layout = dialect, layout
        self._to_skip = layout.first
        self._most = limits.ROWS.most + 1 if options.last_row is None else options.last_row - layout.first
        self._widest = layout.width + _MOST_EXTRA_COLUMNS
        self._room = self._length = 0
        self.notes: list[Note] = []
        rows = range(layout.first, min(len(grid), layout.first + _SAMPLE_ROWS))
        samples = {
            i: [grid.texts[r][i] for r in rows if grid.kinds(r)[i] is Cell.NUMBER]
            for i in layout.value_columns
        }
        samples = {i: sample for i, sample in samples.items() if sample}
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
        width = min(max([len(grid.texts[0]), *grid.lengths[layout.first :][:1]]), self._widest)
        self._builders = [ColumnBuilder(self._mark if i in self._decimals else None) for i in range(width)]

    def read(self, file: BinaryIO, encoding: str) -> None:
        size = file.seek(0, os.SEEK_END)
        # Each piece has a cost for each column, so a wide table takes longer ones.
        piece_bytes = decoding.PIECE_BYTES * min(1 + self._layout.width // 150, 16)
        pieces = self._dialect.records(decoding.pieces(file, encoding, piece_bytes))
        with ThreadPoolExecutor(1) as ahead:  # The next piece is fetched while polars parses this one.
            coming = ahead.submit(lambda: next(pieces, None))
            while self._length < self._most and (piece := coming.result()) is not None:
                share = file.tell() / size
                coming = ahead.submit(lambda: next(pieces, None))
                checkpoint(0.9 * share)
                self._add(piece, share)

    def built(self) -> list[RawColumn]:
        builders, self._builders = self._builders, []
        return [builder.built(self._length) for builder in builders]

    def _reserve(self, length: int, share: float) -> None:
        """Make room for as many rows as the part of the file that has been read suggests."""
        expected = min(int(length / share), self._most)
        # A file that is plainly too large is refused now, not after most of it has been read.
        limits.check_table(max(length, int(0.8 * expected)), len(self._builders))
        if length > self._room:
            self._room = length + int(1.05 * (expected - length))
        for i in self._integers | self._decimals:
            self._builders[i].reserve(self._room)

    def _add(self, piece: bytes, share: float) -> None:
        direct = self._direct_types(piece)
        frame = self._split(piece, direct)
        records = len(frame)
        skipped = min(self._to_skip, records)
        frame = frame.slice(skipped, max(0, min(records - skipped, self._most - self._length)))
        self._reserve(self._length + len(frame), share)
        fields = frame.get_columns()
        numbers = {
            i: fields[i] if dtype is pl.Float64 else _unless_long(fields[i]) for i, dtype in direct.items()
        }
        converted = [_comma_decimal(pl.nth(i)) for i in self._decimals - direct.keys()]
        converted += [_integer(pl.nth(i)) for i in self._integers - direct.keys()]
        numbers |= {int(column.name): column for column in frame.select(converted)}
        gaps = {i: self._builders[i].add_numbers(self._length, column) for i, column in numbers.items()}
        if again := sorted(i for i in direct if len(gaps[i])):
            lines = np.flatnonzero(np.bincount(np.concatenate([gaps[i] for i in again])))
            spelled = self._as_text(piece, records, lines + skipped, again)
            for i, texts in zip(again, spelled, strict=True):
                self._builders[i].add_texts(self._length, texts.gather(lines.searchsorted(gaps[i])), gaps[i])
        for i, builder in enumerate(self._builders):
            if i not in gaps:
                builder.add_texts(self._length, fields[i])
            elif i not in direct and len(gaps[i]):
                builder.add_texts(self._length, fields[i].gather(gaps[i]), gaps[i])
        self._to_skip -= skipped
        self._length += len(frame)

    def _direct_types(self, piece: bytes) -> dict[int, type[pl.DataType]]:
        """Return the columns that polars can be left to parse in this piece."""
        direct: dict[int, type[pl.DataType]] = {}
        # With a decimal comma polars would still read 1.234, which may here be a thousand.
        if not (self._mark == "," and b"." in piece):
            direct |= dict.fromkeys(self._decimals, pl.Float64)
        if self._integers and not _has_padded_field(piece, self._dialect.separator):
            direct |= dict.fromkeys(self._integers, pl.Int64)
        return direct

    def _split(self, piece: bytes, direct: dict[int, type[pl.DataType]]) -> pl.DataFrame:
        def split(*, truncate: bool) -> pl.DataFrame:
            types = [direct.get(i, pl.String) for i in range(len(self._builders))]
            return self._dialect.fields(piece, types, decimal_comma=self._mark == ",", truncate=truncate)

        try:
            return split(truncate=False)
        except (pl.exceptions.ComputeError, pl.exceptions.SchemaError):
            reaches = np.array(self._dialect.reaches(piece))
        reaches[: self._to_skip] = 0
        self._builders += [
            ColumnBuilder() for _ in range(len(self._builders), min(reaches.max(), self._widest))
        ]
        if reaches.max() > self._widest and not self.notes:
            line = (
                self._layout.first - self._to_skip + self._length + int((reaches > self._widest).argmax()) + 1
            )
            self.notes.append(note("far_fields", column=self._widest, line=line))
        return split(truncate=True)

    def _as_text(self, piece: bytes, records: int, rows: Ints, columns: list[int]) -> pl.DataFrame:
        """If the rows are few and each record is one line, only those lines are split again."""
        types = [pl.String] * len(self._builders)
        if len(rows) < records / 4:
            starts = np.append(0, np.flatnonzero(np.frombuffer(piece, np.uint8) == ord("\n")) + 1)
            if len(starts) == records + 1 and starts[-1] == len(piece):
                lines = map(piece.__getitem__, map(slice, starts[rows].tolist(), starts[rows + 1].tolist()))
                return self._dialect.fields(b"".join(lines), types, only=columns, truncate=True)
        return self._dialect.fields(piece, types, only=columns, truncate=True)[rows]


def _proven_marks(sample: list[str]) -> set[str]:
    fitting = ([mark for mark, fits in _FITS.items() if fits(text)] for text in sample)
    return {marks[0] for marks in fitting if len(marks) == 1}


def _has_padded_field(piece: bytes, separator: str) -> bool:
    """Look for one such as 007, whose spelling would be lost."""
    characters = np.frombuffer(piece, np.uint8)
    before, zero, after = characters[:-2], characters[1:-1], characters[2:]
    not_digit = (before < ord("0")) | (before == ord(separator))
    return bool(
        _PADDED(piece[:3].decode("latin-1"))
        or ((zero == ord("0")) & not_digit & (before != ord(".")) & (after - np.uint8(ord("0")) < 10)).any()
    )


def _unless_long(integers: pl.Series) -> pl.Series:
    """Long IDs keep their text."""
    return (
        integers.set(integers.abs() >= _LONGEST_INTEGER, None)
        if (integers.abs() >= _LONGEST_INTEGER).any()
        else integers
    )


def _comma_decimal(texts: pl.Expr) -> pl.Expr:
    numbers = texts.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    return pl.when(~texts.str.contains(".", literal=True)).then(numbers)


def _integer(texts: pl.Expr) -> pl.Expr:
    """This is null for 007 and for long IDs, which keep their text."""
    length = texts.str.len_bytes()
    plain = (length < 16) & ~(texts.str.starts_with("0") & (length > 1))
    return pl.when(plain).then(texts.cast(pl.Int64, strict=False).cast(pl.Float64))
