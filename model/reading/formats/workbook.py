"""Sheets of xlsx, xls and ods workbooks."""

import zipfile
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

import fastexcel
import polars as pl

from ... import limits
from ...data.column import Kind
from ...errors import InputError
from ...formatting import listed
from ...progress import checkpoint
from ..assembly import assemble
from ..notes import as_notes
from ..options import Reading, ReadOptions
from ..structure.grid import Grid
from ..structure.layout import find_layout
from ..values.numbers import IDENTIFIER
from ..values.raw import ColumnBuilder

_MAYBE_TYPED = r"^-?[0-9.]+,[0-9]+$|^-?[0-9]+\.[0-9]{2}0$"
_HEAD_ROWS = 1000
_HEAD_CELLS = 100_000
_DURATION_DAYS = {f"{date(1899, 12, 31) + timedelta(days)} ": 24 * days for days in range(59)} | {
    "1899-12-30 ": 0
}
"""A time or a duration comes as a moment in the first days of the spreadsheet's calendar."""


def read_workbook(path: Path, options: ReadOptions) -> Reading:
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                limits.UNPACKED_BYTES.check(sum(m.file_size for m in archive.infolist()), "The workbook")
        book = fastexcel.read_excel(path.read_bytes())
        sheets = tuple(book.sheet_names)
        shown = (
            name for name in sheets if book.load_sheet(name, n_rows=0, header_row=None).visible == "visible"
        )
        readings, problem = [], InputError("The workbook is empty.")
        for sheet in (
            [_chosen(sheets, options.sheet)] if options.sheet else sheets if len(sheets) == 1 else shown
        ):
            checkpoint(0.1)
            try:
                readings.append(_read_sheet(book, sheet, replace(options, sheet=sheet)))
            except InputError as error:
                problem = error
            if readings and _can_be_fitted(readings[-1]):
                break
        if not readings:
            raise problem
        reading = readings[-1] if _can_be_fitted(readings[-1]) else readings[0]
        others = [f"“{name}”" for name in sheets if name != reading.found.sheet and not options.sheet]
        notes = (f"Read the sheet “{reading.found.sheet}”, and not {listed(others)}.",) if others else ()
        return replace(reading, sheets=sheets, notes=as_notes(*notes) + reading.notes)
    except (fastexcel.FastExcelError, zipfile.BadZipFile) as error:
        raise InputError("This workbook is damaged, cut short or locked with a password.") from error


def _can_be_fitted(reading: Reading) -> bool:
    """A cover sheet cannot."""
    return (
        reading.table.size > 1 and sum(column.kind is not Kind.TEXT for column in reading.table.columns) > 1
    )


def _chosen(sheets: tuple[str, ...], wanted: str) -> str:
    if wanted in sheets:
        return wanted
    if wanted.isdecimal() and 0 < int(wanted) <= len(sheets):
        return sheets[int(wanted) - 1]
    raise InputError(f"There is no sheet “{wanted}”; the sheets are {listed([*sheets])}.")


def _read_sheet(book: fastexcel.ExcelReader, name: str, options: ReadOptions) -> Reading:
    sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
    limits.check_table(sheet.height, sheet.width)
    if not sheet.width:
        raise InputError(f"The sheet “{name}” is empty.")
    blank = [pl.repeat(None, sheet.height, dtype=pl.String, eager=True)] * sheet.selected_columns[
        0
    ].absolute_index
    texts = blank + [_with_durations(column) for column in sheet.to_polars()]
    checkpoint(0.5)
    # As text, fastexcel keeps only nine decimals, so the numbers are read a second time.
    numbers = [*blank, *book.load_sheet(name, header_row=None, skip_rows=0, dtypes="float").to_polars()]
    checkpoint(0.9)
    head_rows = max(min(_HEAD_ROWS, _HEAD_CELLS // len(texts)), 12) + (
        options.first_row or options.header_row or 0
    )
    head = zip(*(column.head(head_rows).to_list() for column in texts), strict=True)
    grid = Grid([[(cell or "").strip() for cell in row] for row in head])
    layout = find_layout(grid, options)
    length = max(0, min(sheet.height, options.last_row or sheet.height) - layout.first)
    raws = []
    for i, (text, number) in enumerate(zip(texts, numbers, strict=True)):
        values = _numbers(text, number.cast(pl.Float64))
        if values.count() and text.str.contains(_MAYBE_TYPED).any():
            # A typed 1.200 need not be 1.2. Only real numbers load as booleans.
            real = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="boolean").to_polars()
            values = values.set(real.to_series(i - len(blank)).is_null(), None)
        builder, gaps = ColumnBuilder(length), None
        if i in layout.value_columns or values.count() > text.count() / 2:
            gaps = builder.add_numbers(0, values.slice(layout.first, length))
        cells = text.slice(layout.first, length)
        builder.add_texts(0, cells if gaps is None else cells.gather(gaps), gaps)
        raws.append(builder.built(length))
    return assemble(raws, grid, layout, options)


def _numbers(texts: pl.Series, numbers: pl.Series) -> pl.Series:
    """fastexcel also makes numbers of booleans and of identifiers such as 007."""
    spelled = texts.str.contains(IDENTIFIER) | texts.is_in(["true", "false"])
    return pl.select(pl.when(numbers.is_finite() & ~spelled).then(numbers)).to_series()


def _with_durations(texts: pl.Series) -> pl.Series:
    """As hours, minutes and seconds, from xlsx's early dates and from ods's PT01H02M03S."""
    if not texts.str.contains("^(1899-12-3|1900-0[12]-|PT[0-9]+H)").any():
        return texts
    texts = texts.str.replace("^PT([0-9]+)H([0-9]+)M([0-9.]+)S$", "${1}:${2}:${3}")
    whole_days = texts.str.slice(0, 11).replace_strict(_DURATION_DAYS, default=None, return_dtype=pl.Int64)
    hours = whole_days + texts.str.slice(11, 2).cast(pl.Int64, strict=False)
    early = whole_days.is_not_null()
    is_calendar = (texts.str.contains("^[0-9]{4}-") & ~early).any()
    return texts if is_calendar else (hours.cast(pl.String) + texts.str.slice(13)).zip_with(early, texts)
