"""These take cells that come as Python values, from a workbook or from any table that is turned."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta

import numpy as np
import polars as pl

from ...base import limits
from ...base.formatting import duration_text, exact
from ...base.progress import checkpoint
from ..assembly import assemble, check_rows
from ..options import Reading, ReadOptions
from ..structure.grid import Grid
from ..structure.layout import find_layout
from ..structure.sideways import turned
from ..values.raw import ColumnBuilder, RawColumn

_HEAD_ROWS = 1000
_HEAD_CELLS = 100_000
_DAY_ZERO = {1900: datetime(1899, 12, 31), 1904: datetime(1904, 1, 1)}
_NUMBERS = (float, int)


def read_cells(rows: Sequence[Sequence[object]], options: ReadOptions) -> Reading:
    """The rows are equally long, with an empty text for each blank cell."""
    if options.transpose:
        rows, options = (
            turned(rows, options),
            replace(options, header_row=None, first_row=None, last_row=None),
        )
    check_rows(len(rows))
    limits.check_table(len(rows), width := len(rows[0]))
    head_rows = max(min(_HEAD_ROWS, _HEAD_CELLS // width), 12) + (
        options.first_row or options.header_row or 0
    )
    grid = Grid([[_as_text(cell).strip() for cell in row] for row in rows[:head_rows]])
    layout = find_layout(grid, options)
    body = rows[layout.first : options.last_row]
    raws = [_raw([row[i] for row in body], i in layout.value_columns) for i in range(width)]
    reading = assemble(raws, grid, layout, options)
    return (
        replace(reading, found=replace(reading.found, header_row=None, first_row=None, last_row=None))
        if options.transpose
        else reading
    )


def _raw(cells: list[object], holds_values: bool) -> RawColumn:
    """Numbers among words or dates become text, like their neighbours."""
    checkpoint()
    builder = ColumnBuilder()
    if time in map(type, cells):
        cells = [*map(_as_elapsed, cells)]
    numbers = np.array([cell if type(cell) in _NUMBERS else np.nan for cell in cells], float)
    others = np.flatnonzero(~np.isfinite(numbers))
    count, filled = len(cells) - len(others), [cells[i] for i in others.tolist() if cells[i] != ""]
    if count > len(filled) or (count and holds_values and all(isinstance(cell, str) for cell in filled)):
        builder.add_numbers(0, np.where(np.isfinite(numbers), numbers, np.nan))
    else:
        others = np.arange(len(cells))
    builder.add_texts(0, pl.Series([_as_text(cells[i]) for i in others.tolist()], dtype=pl.String), others)
    return builder.built(len(cells))


def _as_elapsed(cell: object) -> object:
    """Among times of day, 25:00 comes as 1:00 on the first day of the spreadsheet's calendar."""
    if isinstance(cell, date) and cell.year in _DAY_ZERO:
        return (cell if isinstance(cell, datetime) else datetime.combine(cell, time())) - _DAY_ZERO[cell.year]
    return cell


def _as_text(cell: object) -> str:
    match cell:
        case str():
            return cell
        case bool():
            return str(cell).upper()
        case float():
            return exact(cell)
        case datetime():
            return cell.isoformat(" ")
        case date():
            return f"{cell} 00:00:00"
        case time():
            return cell.isoformat()
        case timedelta():
            return duration_text(cell.total_seconds())
    return str(cell)
