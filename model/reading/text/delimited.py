"""Delimited text: find the table in the first lines, then let polars read it piece by piece."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import BinaryIO

import numpy as np
import polars as pl

from ... import limits
from ...arrays import Ints
from ...errors import InputError
from ...progress import checkpoint
from ..assembly import assemble
from ..options import Reading, ReadOptions
from ..structure.grid import Grid
from ..structure.layout import Layout, find_layout
from ..values.numbers import OTHER_MARK, pattern
from ..values.raw import ColumnBuilder, RawColumn
from ..values.spellings import Cell
from . import decoding
from .splitting import Dialect, find_dialect

_HEADS = ((120, 100_000), (3000, 1_000_000))
"""Lines and bytes to look at. The second is for when no table runs on past the first."""
_FEWEST_LINES = 12
_SAMPLE_ROWS = 50
_INTEGER = re.compile(r"[+-]?[0-9]+")
_FITS = {mark: re.compile(pattern(mark)).match for mark in OTHER_MARK}


def read_text(file: BinaryIO, options: ReadOptions) -> Reading:
    size = file.seek(0, os.SEEK_END)
    encoding = options.encoding or decoding.find_encoding(file)
    dialect, grid, layout = _find_table(file, encoding, options)
    _check_commas(dialect, grid, layout, options)
    line_bytes = max(sum(len(text) + 1 for text in grid.texts[-1]), layout.width, 4)
    body = _Body(dialect, grid, layout, options, min(int(1.3 * size / line_bytes), limits.ROWS.most))
    # Each piece has a cost for each column, so a wide table takes longer ones.
    piece_bytes = decoding.PIECE_BYTES * min(1 + layout.width // 150, 16)
    pieces = dialect.records(decoding.pieces(file, encoding, piece_bytes))
    with ThreadPoolExecutor(1) as ahead:  # The next piece is fetched while polars parses this one.
        coming = ahead.submit(lambda: next(pieces, None))
        while (piece := coming.result()) is not None:
            share = file.tell() / size
            coming = ahead.submit(lambda: next(pieces, None))
            checkpoint(0.9 * share)
            if not body.add(piece):
                break
            if share < 1 and not options.last_row:
                # Refuse a file that is plainly too large now, not after reading most of it.
                limits.check_table(int(0.8 * body.length / share), layout.width)
    found = replace(options, encoding=encoding, delimiter=dialect.delimiter)
    return assemble(body.built(), grid, layout, found)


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

    def __init__(
        self, dialect: Dialect, grid: Grid, layout: Layout, options: ReadOptions, expected_rows: int
    ) -> None:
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
            ColumnBuilder(expected_rows, self._mark if i in self._decimals else None)
            for i in range(len(grid.texts[0]))
        ]

    def _is_plain(self, sample: list[str]) -> bool:
        plain = re.compile(rf"[+-]?[0-9]*[{self._mark}]?[0-9]*([eE][+-]?[0-9]+)?")
        return bool(self._mark and sample) and all(map(plain.fullmatch, sample))

    def built(self) -> list[RawColumn]:
        builders, self.builders = self.builders, []
        return [builder.built(self.length) for builder in builders]

    def add(self, piece: bytes) -> bool:
        """Returns whether more rows are wanted."""
        # With a decimal comma polars would still read 1.234, which may here be a thousand.
        direct = set() if self._mark == "," and b"." in piece else self._decimals
        try:
            frame = self._split(piece, direct)
        except (pl.exceptions.ComputeError, pl.exceptions.SchemaError):
            self.builders += [
                ColumnBuilder() for _ in range(self._dialect.widest(piece) - len(self.builders))
            ]
            frame = self._split(piece, direct)
        records = len(frame)
        skipped = min(self._to_skip, records)
        frame = frame.slice(skipped, max(0, min(records - skipped, self._most - self.length)))
        fields = frame.get_columns()
        numbers = {i: fields[i] for i in direct}
        converted = [_comma_decimal(pl.nth(i)) for i in self._decimals - direct]
        converted += [_integer(pl.nth(i)) for i in self._integers]
        numbers |= {int(column.name): column for column in frame.select(converted)}
        gaps = {i: self.builders[i].add_numbers(self.length, column) for i, column in numbers.items()}
        if again := sorted(i for i in direct if len(gaps[i])):
            lines = np.flatnonzero(np.bincount(np.concatenate([gaps[i] for i in again])))
            spelled = self._as_text(piece, records, lines + skipped, again)
            for i, texts in zip(again, spelled, strict=True):
                self.builders[i].add_texts(self.length, texts.gather(lines.searchsorted(gaps[i])), gaps[i])
        for i, builder in enumerate(self.builders):
            if i not in gaps:
                builder.add_texts(self.length, fields[i])
            elif i not in direct and len(gaps[i]):
                builder.add_texts(self.length, fields[i].gather(gaps[i]), gaps[i])
        self._to_skip -= skipped
        self.length += len(frame)
        limits.check_table(self.length, len(self.builders))
        return self.length < self._most

    def _as_text(self, piece: bytes, records: int, rows: Ints, columns: list[int]) -> pl.DataFrame:
        """If the rows are few and each record is one line, only those lines are split again."""
        types = [pl.String] * len(self.builders)
        if len(rows) < records / 4:
            starts = np.append(0, np.flatnonzero(np.frombuffer(piece, np.uint8) == ord("\n")) + 1)
            if len(starts) == records + 1 and starts[-1] == len(piece):
                bounds = zip(starts[rows].tolist(), starts[rows + 1].tolist(), strict=True)
                return self._dialect.fields(b"".join(piece[a:b] for a, b in bounds), types, only=columns)
        return self._dialect.fields(piece, types, only=columns)[rows]

    def _split(self, piece: bytes, direct: set[int]) -> pl.DataFrame:
        types = [pl.Float64 if i in direct else pl.String for i in range(len(self.builders))]
        return self._dialect.fields(piece, types, decimal_comma=self._mark == ",")


def _proven_marks(sample: list[str]) -> set[str]:
    fitting = ([mark for mark, fits in _FITS.items() if fits(text)] for text in sample)
    return {marks[0] for marks in fitting if len(marks) == 1}


def _comma_decimal(texts: pl.Expr) -> pl.Expr:
    numbers = texts.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    return pl.when(~texts.str.contains(".", literal=True)).then(numbers)


def _integer(texts: pl.Expr) -> pl.Expr:
    """Null for 007 and for long IDs, which keep their text."""
    length = texts.str.len_bytes()
    plain = (length < 16) & ~(texts.str.starts_with("0") & (length > 1))
    return pl.when(plain).then(texts.cast(pl.Int64, strict=False).cast(pl.Float64))
