"""Delimited text: find the table in the first lines, then let polars read it piece by piece."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import BinaryIO

import polars as pl

from ... import limits
from ...errors import InputError, Progress
from . import decoding
from .assembly import assemble
from .grid import Grid
from .layout import Layout, find_layout
from .numbers import OTHER_MARK, pattern
from .options import Reading, ReadOptions
from .raw import ColumnBuilder
from .spellings import Cell
from .splitting import Dialect, find_dialect

_HEADS = ((200, 100_000), (3000, 1_000_000))
"""Lines and bytes to look at. The second is for when no table runs on past the first."""
_FEWEST_LINES = 12
_SAMPLE_ROWS = 50
_INTEGER = re.compile(r"[+-]?[0-9]+")
_FITS = {mark: re.compile(pattern(mark)).match for mark in OTHER_MARK}


def read_text(file: BinaryIO, options: ReadOptions, progress: Progress) -> Reading:
    size = file.seek(0, os.SEEK_END)
    encoding = options.encoding or decoding.find_encoding(file)
    dialect, grid, layout = _find_table(file, encoding, options)
    _check_commas(dialect, grid, layout, options)
    body = _Body(dialect, grid, layout, options)
    for piece in dialect.records(decoding.pieces(file, encoding)):
        progress(0.9 * file.tell() / size)
        if not body.add(piece):
            break
        if file.tell() < size:
            # Refuse a file that is plainly too large now, not after reading most of it.
            limits.check_table(
                int(0.8 * body.length * size / file.tell()) * (not options.last_row), layout.width
            )
    raws = [builder.built(body.length) for builder in body.builders]
    return assemble(raws, grid, layout, replace(options, encoding=encoding, delimiter=dialect.delimiter))


def _head(pieces: Iterator[bytes], most_lines: int, most_bytes: int) -> tuple[bytes, bool]:
    """The first lines, and whether they are all there is."""
    lines: list[bytes] = []
    for piece in pieces:
        for line in piece.splitlines(keepends=True):
            if len(lines) >= most_lines or (most_bytes < 0 and len(lines) >= _FEWEST_LINES):
                return b"".join(lines), False
            lines.append(line)
            most_bytes -= len(line)
    return b"".join(lines), True


def _find_table(file: BinaryIO, encoding: str, options: ReadOptions) -> tuple[Dialect, Grid, Layout]:
    skipped = max(options.header_row or 0, options.first_row or 0)
    for most_lines, most_bytes in _HEADS:
        pieces = decoding.pieces(file, encoding, 1 << 16)
        head, whole = _head(pieces, most_lines + skipped, most_bytes + 1000 * skipped)
        if not head.strip():
            raise InputError("The file is empty.")
        dialect = find_dialect(head, options)
        grid = dialect.grid(head)
        layout = find_layout(grid, options)
        if whole or (layout.open_ended and (len(layout.value_columns) > 1 or layout.header == 0)):
            break
    return dialect, grid, layout


def _check_commas(dialect: Dialect, grid: Grid, layout: Layout, options: ReadOptions) -> None:
    if dialect.delimiter != "," or layout.header is None or options.delimiter:
        return
    names, rows = grid.lengths[layout.header], range(layout.first, len(grid))
    long = [row for row in rows if grid.reach(row) > names]
    numbers = (t for r in long for t, k in zip(grid.texts[r], grid.kinds(r), strict=True) if k is Cell.NUMBER)
    spilled = all(_INTEGER.fullmatch(grid.texts[row][names]) for row in long)
    row_names = layout.name_offset and 0 not in layout.value_columns
    if len(long) > len(rows) / 2 and not row_names and spilled and all(map(_INTEGER.fullmatch, numbers)):
        raise InputError(
            f"Line {long[0] + 1} has more cells than there are names, as if commas were both separator "
            "and decimal mark; save it with semicolons, or set the delimiter to comma."
        )


class _Body:
    """Columns whose decimal mark the first rows prove are parsed by polars as it splits them."""

    def __init__(self, dialect: Dialect, grid: Grid, layout: Layout, options: ReadOptions) -> None:
        self._dialect = dialect
        self._to_skip = layout.first
        self._most = limits.ROWS.most + 1 if options.last_row is None else options.last_row - layout.first
        self.length = 0
        rows = range(layout.first, min(len(grid), layout.first + _SAMPLE_ROWS))
        samples = {
            i: [grid.texts[r][i] for r in rows if grid.kinds(r)[i] is Cell.NUMBER]
            for i in layout.value_columns
        }
        proven = {i: _proven_marks(sample) for i, sample in samples.items()}
        marks = {options.decimal} if options.decimal else set().union(*proven.values())
        self._mark = next(iter(marks)) if len(marks) == 1 and dialect.separator not in marks else None
        self._integers = {i for i, s in samples.items() if s and all(map(_INTEGER.fullmatch, s))}
        self._decimals = {
            i
            for i, s in samples.items()
            if self._is_plain(s)
            and i not in self._integers
            and (proven[i] or not any(map(_INTEGER.fullmatch, s)))
        }
        self.builders = [
            ColumnBuilder(self._mark if i in self._decimals else None) for i in range(len(grid.texts[0]))
        ]

    def _is_plain(self, sample: list[str]) -> bool:
        plain = re.compile(rf"[+-]?[0-9]*[{self._mark}]?[0-9]*([eE][+-]?[0-9]+)?")
        return bool(self._mark and sample) and all(map(plain.fullmatch, sample))

    def add(self, piece: bytes) -> bool:
        """Returns whether more rows are wanted."""
        try:
            numbers, texts = self._split(piece)
        except (pl.exceptions.ComputeError, pl.exceptions.SchemaError):
            extra = self._dialect.widest(piece) - len(self.builders)
            self.builders += [ColumnBuilder() for _ in range(extra)]
            numbers, texts = self._split(piece)
        count = len(next(iter((numbers | texts).values())))
        skipped = min(self._to_skip, count)
        taken = max(0, min(count - skipped, self._most - self.length))
        for i, builder in enumerate(self.builders):
            number, text = (part[i].slice(skipped, taken) if i in part else None for part in (numbers, texts))
            builder.add(self.length, number, text)
        self._to_skip -= skipped
        self.length += taken
        limits.check_table(self.length, len(self.builders))
        return self.length < self._most

    def _split(self, piece: bytes) -> tuple[dict[int, pl.Series], dict[int, pl.Series]]:
        """By column: its numbers, and its texts if there are cells that the numbers do not cover."""
        comma = self._mark == ","
        # With a decimal comma polars would still read 1.234, which may here be a thousand.
        direct = set() if comma and b"." in piece else self._decimals
        types: list[type[pl.DataType]] = [
            pl.Float64 if i in direct else pl.String for i in range(len(self.builders))
        ]
        frame = self._dialect.fields(piece, types, decimal_comma=comma)
        texts = {int(column.name): column for column in frame if column.dtype == pl.String}
        parsed = frame.select(
            *(_finite(pl.col(str(i))) for i in direct),
            *(_finite(_comma_decimal(pl.col(str(i)))) for i in self._decimals - direct),
            *(_integer(pl.col(str(i))) for i in self._integers),
        )
        numbers = {int(column.name): column for column in parsed}
        if again := sorted(i for i in direct if numbers[i].null_count()):
            spelled = self._dialect.fields(piece, [pl.String] * len(types), only=again)
            texts |= {int(column.name): column for column in spelled}
        return numbers, {i: text for i, text in texts.items() if i not in numbers or numbers[i].null_count()}


def _proven_marks(sample: list[str]) -> set[str]:
    fitting = ([mark for mark, fits in _FITS.items() if fits(text)] for text in sample)
    return {marks[0] for marks in fitting if len(marks) == 1}


def _finite(numbers: pl.Expr) -> pl.Expr:
    return pl.when(numbers.is_finite()).then(numbers)


def _comma_decimal(texts: pl.Expr) -> pl.Expr:
    numbers = texts.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    return pl.when(~texts.str.contains(".", literal=True)).then(numbers)


def _integer(texts: pl.Expr) -> pl.Expr:
    """Null for 007 and for long IDs, which keep their text."""
    length = texts.str.len_bytes()
    plain = (length < 16) & ~(texts.str.starts_with("0") & (length > 1))
    return pl.when(plain).then(texts.cast(pl.Int64, strict=False).cast(pl.Float64))
