"""These read sheets of xlsx, xls and ods workbooks."""

import io
import re
import zipfile
import zlib
from dataclasses import replace
from typing import Any
from xml.etree.ElementTree import ParseError

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from ...base.errors import InputError
from ...base.formatting import listed
from ...base.messages import tr
from ...base.progress import checkpoint
from ...data.column import Kind
from ...data.labels import MISSING_LEVELS
from ..notes import note
from ..options import Reading, ReadOptions
from .cells import read_cells
from .sheet_parts import Parts

_ISO_DURATION = re.compile(r"(-?)PT([0-9]+)H([0-9]+)M([0-9.]+)S")


def read_workbook(content: bytes, options: ReadOptions) -> Reading:
    try:
        parts = Parts(content)
        strays, mended = parts.ods_without_far_rows()
        book = CalamineWorkbook.from_filelike(io.BytesIO(mended or content))
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        names = tuple(sheet.name for sheet in sheets)
        shown = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible] or names
        readings, problem = [], InputError(tr("The workbook is empty."))
        for name in [_chosen(tuple(book.sheet_names), names, options.sheet)] if options.sheet else shown:
            try:
                readings.append(_read_sheet(book, parts, name, replace(options, sheet=name)))
            except InputError as error:
                problem = error
            if readings and _can_be_fitted(readings[-1]):
                break
    except (CalamineError, zipfile.BadZipFile, zlib.error, ParseError, KeyError, EOFError) as error:
        raise InputError(tr("This workbook is damaged, cut short or locked with a password.")) from error
    if not readings:
        raise problem
    reading = replace(readings[-1] if _can_be_fitted(readings[-1]) else readings[0], sheets=names)
    if strays:
        reading = reading.after(note("far_rows", count=strays))
    others = [f"“{name}”" for name in names if name != reading.found.sheet]
    if others and not options.sheet:
        return reading.after(note("sheet", sheet=reading.found.sheet or "", others=listed(others)))
    return reading


def _can_be_fitted(reading: Reading) -> bool:
    """A cover sheet cannot."""
    return (
        reading.table.size > 1 and sum(column.kind is not Kind.TEXT for column in reading.table.columns) > 1
    )


def _chosen(tabs: tuple[str, ...], sheets: tuple[str, ...], wanted: str) -> str:
    """Positions count every tab, charts too."""
    if wanted not in tabs and wanted.isdecimal() and 0 < int(wanted) <= len(tabs):
        wanted = tabs[int(wanted) - 1]
    if wanted not in sheets:
        raise InputError(
            tr(
                "There is no sheet of cells “{name}”; the sheets are {names}.",
                name=wanted,
                names=listed([*sheets]),
            )
        )
    return wanted


def _read_sheet(book: CalamineWorkbook, parts: Parts, name: str, options: ReadOptions) -> Reading:
    checkpoint(0.05)
    far_cells, mended = parts.without_far_cells(name)
    book = CalamineWorkbook.from_filelike(io.BytesIO(mended)) if far_cells else book
    checkpoint(0.2)
    sheet = book.get_sheet_by_name(name, load_merged_cells=not parts.is_ods)
    checkpoint(0.7)
    if sheet.start is None:
        raise InputError(tr("The sheet “{name}” is empty.", name=name))
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    for row in rows:
        if CellError in map(type, row):
            row[:] = [_as_gap(cell) if isinstance(cell, CellError) else cell for cell in row]
        if parts.is_ods:
            row[:] = map(_as_duration, row)
    # A value that is merged over its replicates belongs to each. Across columns it is a title.
    for (top, left), (bottom, _) in parts.merged_in_ods(name) if parts.is_ods else sheet.merged_cell_ranges:
        for row in rows[top + 1 : bottom + 1] if left < len(rows[0]) else ():
            row[left] = rows[top][left]
    reading = read_cells(rows, options)
    return reading.after(note("far_cells", count=len(far_cells), cell=far_cells[0])) if far_cells else reading


def _as_gap(error: CellError) -> str:
    return error.value if error.value in MISSING_LEVELS else "#N/A"


def _as_duration(cell: object) -> object:
    """calamine leaves a time in an ods file as its text when it is negative, or a day or more."""
    if isinstance(cell, str) and (match := _ISO_DURATION.fullmatch(cell)):
        return "{}{}:{}:{}".format(*match.groups())
    return cell
