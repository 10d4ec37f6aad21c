"""In delimited text, the table is found in the first lines, and polars then reads it by pieces."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from typing import BinaryIO

from ...base import limits
from ...base.errors import InputError
from ...base.messages import tr
from ..assembly import assemble
from ..notes import note
from ..options import LEGACY_ENCODINGS, Reading, ReadOptions
from ..structure.grid import Grid
from ..structure.layout import Layout, find_layout
from ..values.spellings import Cell
from . import decoding
from .body import Body
from .splitting import Dialect, find_dialect

_HEADS = ((120, 100_000), (3000, 1_000_000))
"""So many lines and bytes are looked at. The second is for when no table runs on past the first."""
_FEWEST_LINES = 12
_INTEGER = re.compile(r"[+-]?[0-9]+")
_MARKUP = re.compile(rb"(?is)\s*(?:<\?xml|<!doctype|<html|MIME-Version:|<[a-z!][^>]*>.*</[\w:]+>)")


def read_text(file: BinaryIO, options: ReadOptions) -> Reading:
    encoding = options.encoding or decoding.find_encoding(file)
    dialect, grid, layout = _find_table(file, encoding, options)
    found = replace(options, encoding=encoding, delimiter=dialect.delimiter)
    if options.transpose:
        reading = _read_sideways(file, dialect, found)
    else:
        _check_commas(dialect, grid, layout, options)
        body = Body(dialect, grid, layout, options)
        body.read(file, encoding)
        reading = assemble(body.built(), grid, layout, found).after(*body.notes)
    if encoding in LEGACY_ENCODINGS and not options.encoding:
        return reading.after(note("encoding", encoding=LEGACY_ENCODINGS[encoding]))
    return reading


def _read_sideways(file: BinaryIO, dialect: Dialect, options: ReadOptions) -> Reading:
    from ..formats.cells import read_cells

    most_lines = options.last_row or limits.COLUMNS.most + (options.first_row or 1)
    text, _ = _head(decoding.pieces(file, options.encoding or ""), most_lines, sys.maxsize)
    return read_cells(dialect.grid(text).texts, options)


def _refuse_markup(head: bytes) -> None:
    if not _MARKUP.match(head):
        return
    if re.search(rb"(?i)<(?:html|!doctype html|body|tr[ >])", head) and b"<Workbook" not in head:
        raise InputError(tr("This is an HTML page; open it in a spreadsheet, and save it as xlsx or CSV."))
    raise InputError(
        tr("This is an XML file; open it in the program that made it, and save it as xlsx or CSV.")
    )


def _head(pieces: Iterator[bytes], most_lines: int, most_bytes: int) -> tuple[bytes, bool]:
    """Return the first lines, and whether they are all there is."""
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
            raise InputError(tr("The file is empty."))
        _refuse_markup(head)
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
            tr(
                "Line {line} has more cells than there are names, as if commas were both separator "
                "and decimal mark; save it with semicolons, or set the delimiter to comma.",
                line=long[0] + 1,
            )
        )
