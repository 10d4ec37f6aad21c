"""Sheets of xlsx, xls and ods workbooks."""

import zipfile
from dataclasses import replace
from pathlib import Path

import fastexcel
import polars as pl

from ... import limits
from ...errors import InputError, Progress
from ...formatting import listed
from .assembly import assemble
from .layout import Grid, find_layout
from .numbers import IDENTIFIER
from .options import Reading, ReadOptions
from .raw import ColumnBuilder

_HEAD_ROWS = 1000
_HEAD_CELLS = 100_000
_TIME_ONLY = r"^1899-12-3[01] "


def read_workbook(path: Path, options: ReadOptions, progress: Progress) -> Reading:
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                limits.UNPACKED_BYTES.check(sum(m.file_size for m in archive.infolist()), "The workbook")
        book = fastexcel.read_excel(path.read_bytes())
        sheets = tuple(book.sheet_names)
        problem = InputError("The workbook is empty.")
        for sheet in [_chosen(sheets, options.sheet)] if options.sheet else sheets:
            progress(0.1)
            try:
                reading = _read_sheet(book, sheet, replace(options, sheet=sheet), progress)
            except InputError as error:
                problem = error
                continue
            others = [f"“{name}”" for name in sheets if name != sheet and not options.sheet]
            notes = (f"Read the sheet “{sheet}”, and not {listed(others)}.",) if others else ()
            return replace(reading, sheets=sheets, notes=notes + reading.notes)
        raise problem
    except (fastexcel.FastExcelError, zipfile.BadZipFile) as error:
        raise InputError("This workbook is damaged, cut short or locked with a password.") from error


def _chosen(sheets: tuple[str, ...], wanted: str) -> str:
    if wanted in sheets:
        return wanted
    if wanted.isdecimal() and 0 < int(wanted) <= len(sheets):
        return sheets[int(wanted) - 1]
    raise InputError(f"There is no sheet “{wanted}”; the sheets are {listed([*sheets])}.")


def _read_sheet(book: fastexcel.ExcelReader, name: str, options: ReadOptions, progress: Progress) -> Reading:
    sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
    limits.check_table(sheet.height, sheet.width)
    if not sheet.width:
        raise InputError(f"The sheet “{name}” is empty.")
    blank = [pl.repeat(None, sheet.height, dtype=pl.String, eager=True)] * sheet.selected_columns[
        0
    ].absolute_index
    texts = blank + [column.str.replace(_TIME_ONLY, "") for column in sheet.to_polars()]
    progress(0.5)
    # As text, fastexcel keeps only nine decimals, so the numbers are read a second time.
    numbers = [*blank, *book.load_sheet(name, header_row=None, skip_rows=0, dtypes="float").to_polars()]
    progress(0.9)
    head_rows = max(min(_HEAD_ROWS, _HEAD_CELLS // len(texts)), 12) + (
        options.first_row or options.header_row or 0
    )
    head = zip(*(column.head(head_rows).to_list() for column in texts), strict=True)
    grid = Grid([[(cell or "").strip() for cell in row] for row in head])
    layout = find_layout(grid, options)
    if not layout.value_columns and len(book.sheet_names) > 1:
        raise InputError(f"The sheet “{name}” holds no numbers.")
    length = max(0, min(sheet.height, options.last_row or sheet.height) - layout.first)
    raws = []
    for i, (text, number) in enumerate(zip(texts, numbers, strict=True)):
        values = _numbers(text, number.cast(pl.Float64))
        builder = ColumnBuilder()
        is_values = i in layout.value_columns or values.count() > text.count() / 2
        builder.add(
            0, values.slice(layout.first, length) if is_values else None, text.slice(layout.first, length)
        )
        raws.append(builder.built(length))
    return assemble(raws, grid, layout, options)


def _numbers(texts: pl.Series, numbers: pl.Series) -> pl.Series:
    """fastexcel also makes numbers of booleans and of identifiers such as 007."""
    spelled = texts.str.contains(IDENTIFIER) | texts.is_in(["true", "false"])
    return pl.select(pl.when(numbers.is_finite() & ~spelled).then(numbers)).to_series()
