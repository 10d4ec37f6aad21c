"""These write xlsx files. XlsxWriter is a long Python loop, so large ones are written by a child process."""

from __future__ import annotations

import errno
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, timedelta
from itertools import chain
from multiprocessing.connection import Connection
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...base.child import child_process, next_from
from ...base.errors import InputError
from ...base.messages import tr
from ...reports.sheet import Sheet, is_undefined
from ..atomic import replacing

if TYPE_CHECKING:
    from .data import Part, RowExport

_MOST_ROWS = 1_048_575
_MOST_COLUMNS = 16_384
_MOST_CHARACTERS = 32_767
_MOST_CELLS_IN_PROCESS = 5000
Rows = Iterable[Sequence[Any]]


class _Exact(float):
    """XlsxWriter formats numbers with 16 digits, and a double needs 17."""

    def __format__(self, _specification: str) -> str:
        return float.__repr__(self).upper()


def _check_length(text: str, row: int, column: int) -> None:
    """XlsxWriter would cut the text short. Excel counts UTF-16 units."""
    if len(text) > _MOST_CHARACTERS // 2 and len(text.encode("utf-16-le")) // 2 > _MOST_CHARACTERS:
        raise InputError(
            tr(
                "Row {row:,} of column {column:,} has more than the {most:,} characters that a workbook's "
                "cell holds; save this as CSV.",
                row=row,
                column=column + 1,
                most=_MOST_CHARACTERS,
            )
        )


def _write(path: Path, sheets: Iterable[tuple[str, Rows]]) -> None:
    import xlsxwriter

    book = xlsxwriter.Workbook(
        str(path), {"constant_memory": True, "tmpdir": str(path.parent), "use_zip64": True}
    )
    formats = {
        str: book.add_format({"bold": True}),
        timedelta: book.add_format({"num_format": "[h]:mm:ss"}),
        date: book.add_format({"num_format": "yyyy-mm-dd"}),
        datetime: book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"}),
    }
    try:
        for title, rows in sheets:
            _fill(book.add_worksheet(re.sub(r"[\[\]:*?/\\]", " ", title)[:31]), rows, formats)
    finally:
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None


def _fill(page: Any, rows: Rows, formats: dict[type, Any]) -> None:
    """The format for `str` is that of the names in the first row."""
    page.freeze_panes(1, 0)
    for r, row in enumerate(rows):
        if r == 0:
            page.set_column(0, len(row) - 1, 19)
        for c, cell in enumerate(row):
            if isinstance(cell, str):
                # In this mode XlsxWriter would pass text between <r> and </r> on as markup.
                text = f"{cell} " if cell.startswith("<r>") and cell.endswith("</r>") else cell
                _check_length(text, r, c)
                page.write_string(r, c, text, None if r else formats[str])
            elif isinstance(cell, date) and cell.year <= 1900:  # Before Excel's calendar.
                page.write_string(r, c, str(cell))
            elif isinstance(cell, date):
                page.write_datetime(r, c, cell, formats[type(cell)])
            elif isinstance(cell, timedelta):
                page.write_number(r, c, _Exact(cell / timedelta(days=1)), formats[timedelta])
            elif cell is not None and not is_undefined(cell):
                page.write_number(r, c, _Exact(cell))


def write_sheets(path: Path, sheets: Sequence[Sheet]) -> None:
    pages = [
        (s.title, [s.headers, *s.rows, *([[], *([note] for note in s.notes)] if s.notes else [])])
        for s in sheets
    ]
    with replacing(path) as draft:
        _write(draft, pages)


def _rows(chunks: Iterable[list[Part]]) -> Iterator[Sequence[Any]]:
    for number, parts in enumerate(chunks):
        if number == 0:
            yield [part.name for part in parts]
        columns = []
        for part in parts:
            layers = [series.to_list() for series in (part.texts, part.values) if series is not None]
            columns.append(layers[0] if len(layers) == 1 else [t or v for t, v in zip(*layers, strict=True)])
        yield from zip(*columns, strict=True)


def _child(path: Path, parent: Connection) -> None:
    def chunks() -> Iterator[list[Part]]:
        while (parts := parent.recv()) is not None:
            yield parts
            parent.send(None)

    try:
        _write(path, [(tr("Data"), _rows(chunks()))])
        parent.send(None)
    except (OSError, InputError) as error:
        parent.send(error)


def write_rows(path: Path, export: RowExport) -> None:
    if len(export.slots) > _MOST_ROWS or len(export.columns) + 6 > _MOST_COLUMNS:
        raise InputError(
            tr(
                "A workbook holds {rows:,} rows and {columns:,} columns; save this as CSV.",
                rows=_MOST_ROWS,
                columns=_MOST_COLUMNS,
            )
        )
    with replacing(path) as draft:
        if len(export.slots) * len(export.columns) <= _MOST_CELLS_IN_PROCESS:
            _write(draft, [(tr("Data"), _rows(export.chunks()))])
        else:
            _write_in_child(draft, export)


def _write_in_child(path: Path, export: RowExport) -> None:
    with child_process(_child, path) as child:
        try:
            for parts in chain(export.chunks(), [None]):
                child.send(parts)
                if (error := next_from(child)) is not None:
                    raise error
        except EOFError:
            raise OSError(errno.EIO, tr("the writing process stopped")) from None
