"""The rows below the header are gathered piece by piece, from threads that parse them."""

from __future__ import annotations

import os
import re
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import BinaryIO

import numpy as np
import polars as pl

from ...base import limits
from ...base.progress import checkpoint
from ..notes import Note, note
from ..options import ReadOptions
from ..structure.grid import Grid
from ..structure.layout import Layout
from ..values.raw import ColumnBuilder, RawColumn
from . import decoding
from .parser import Parsed, Parser
from .splitting import Dialect

_THREADS = 2
_MOST_EXTRA_COLUMNS = 50
_RECORD = re.compile(rb'(?:[^"\n]++|"[^"]*+")*+\n')


class Body:
    def __init__(self, dialect: Dialect, grid: Grid, layout: Layout, options: ReadOptions) -> None:
        self._dialect, self._layout, self._parser = dialect, layout, Parser(dialect, grid, layout, options)
        self._most = limits.ROWS.most + 1 if options.last_row is None else options.last_row - layout.first
        # What follows a given last row is not looked at, as it may be damaged.
        self._ahead = _THREADS + 1 if options.last_row is None else 1
        self._widest = layout.width + _MOST_EXTRA_COLUMNS
        self._room = self._length = 0
        self.notes: list[Note] = []
        self._builders: list[ColumnBuilder] = []
        self._widen_to(max([layout.width, len(grid.texts[0]), *grid.lengths[layout.first :][:1]]))

    def read(self, file: BinaryIO, encoding: str) -> None:
        size = file.seek(0, os.SEEK_END)
        # Each piece has a cost for each column, so a wide table takes longer ones.
        piece_bytes = decoding.PIECE_BYTES * min(1 + self._layout.width // 500, 16)
        records = self._dialect.records(decoding.pieces(file, encoding, piece_bytes))
        pieces = _without_first(records, self._layout.first)
        waiting: deque[tuple[bytes, float, Future[Parsed]]] = deque()
        with ThreadPoolExecutor(_THREADS) as threads:
            while self._length < self._most:
                for piece in islice(pieces, self._ahead - len(waiting)):
                    parsing = threads.submit(self._parser.parsed, piece, len(self._builders), truncate=False)
                    waiting.append((piece, file.tell() / size, parsing))
                if not waiting:
                    break
                piece, share, parsing = waiting.popleft()
                checkpoint(0.9 * share)
                try:
                    parsed = parsing.result()
                except (pl.exceptions.ComputeError, pl.exceptions.SchemaError):
                    parsed = self._parse_ragged(piece)
                self._add(parsed, share)

    def built(self) -> list[RawColumn]:
        builders, self._builders = self._builders, []
        return [builder.built(min(self._length, max(self._most, 0))) for builder in builders]

    def _widen_to(self, width: int) -> None:
        added = range(len(self._builders), min(width, self._widest))
        self._builders += [ColumnBuilder(self._parser.mark_of(i)) for i in added]

    def _parse_ragged(self, piece: bytes) -> Parsed:
        reaches = np.array(self._dialect.reaches(piece))
        self._widen_to(reaches.max())
        if reaches.max() > self._widest and not self.notes:
            line = self._layout.first + self._length + int((reaches > self._widest).argmax()) + 1
            self.notes.append(note("far_fields", column=self._widest, line=line))
        return self._parser.parsed(piece, len(self._builders), truncate=True)

    def _add(self, parsed: Parsed, share: float) -> None:
        """Make room for as many rows as the part of the file that has been read suggests."""
        length = self._length + parsed.length
        expected = min(int(length / share), self._most)
        # A file that is plainly too large is refused now, not after most of it has been read.
        limits.check_table(max(min(length, self._most), int(0.8 * expected)), len(self._builders))
        if length > self._room:
            self._room = length + int(1.05 * max(expected - length, 0))
        for i, numbers in parsed.numbers.items():
            self._builders[i].add_numbers(self._length, numbers, self._room)
        for i, (texts, rows) in parsed.texts.items():
            self._builders[i].add_texts(self._length, texts, rows)
        self._length = length


def _without_first(pieces: Iterable[bytes], count: int) -> Iterator[bytes]:
    """Leave out so many records."""
    for piece in pieces:
        start = 0
        while count and (record := _RECORD.match(piece, start)):
            start, count = record.end(), count - 1
        if not count and start < len(piece):
            yield piece[start:]
