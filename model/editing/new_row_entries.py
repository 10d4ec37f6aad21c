"""These take in the rows to predict, as they are typed or pasted."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from ..analyses.periods import Schedule
from ..base import limits
from ..base.errors import InputError
from ..base.messages import tr
from ..data import edits
from ..data.column import Cells, Column, Kind
from ..data.entry import typed_cell
from ..data.names import match_name
from ..data.table import Flag, Table
from ..design.design import Design
from ..design.effort import Effort
from ..workspace.document import Document, SideTable

_NOTHING_YET = SideTable("", Table((), 0, ()))


def rows_to_predict(document: Document, inputs: Sequence[Column]) -> SideTable:
    """Typed rows gain a blank column for each of the model's inputs. A file must bring its own."""
    side = document.new_rows or _NOTHING_YET
    table = side.table
    for column in inputs:
        if not side.name and match_name(table, column.name) is None:
            table = edits.insert_like(table, len(table.columns), column, column.name)
    return replace(side, table=table)


def type_new_row(
    document: Document, inputs: Sequence[Column], row: int, position: int, text: str
) -> Document:
    side = rows_to_predict(document, inputs)
    table, _ = edits.add_rows(side.table, max(row + 1 - side.table.order.count, 0))
    column, slots = _own_column(table, inputs[position]), table.order.slots_at(np.array([row]))
    try:
        table = edits.set_cells(table, slots, {column.id: typed_cell(column, text)})
    except InputError:
        if column.kind is not Kind.DATE:
            raise
        from .pasting import paste_into, split_block

        table = paste_into(table, split_block(text), slots, [column], document.source.date_order)
    return replace(document, new_rows=replace(side, table=table))


def paste_new_rows(
    document: Document, inputs: Sequence[Column], row: int, position: int, text: str
) -> Document:
    """With the columns' names above them, values go to those columns in whatever order they come."""
    from .pasting import names_columns, paste_into, split_block

    side, block = rows_to_predict(document, inputs), split_block(text)
    targets: list[Column | str] = [_own_column(side.table, column) for column in inputs[position:]]
    if names_columns(block, side.table):
        targets, block = [match_name(side.table, name) or name for name in block.row(0)], block.slice(1)
    elif block.width > len(targets):
        raise InputError(tr("That is more columns than there are predictors; copy them with their names."))
    table = paste_into(
        side.table, block, side.table.order.slots()[row:], targets[: block.width], document.source.date_order
    )
    return replace(document, new_rows=replace(side, table=table))


def with_next_periods(document: Document, inputs: Sequence[Column], count: int) -> Document:
    """Put rows to predict that carry on the dates, or else the first column of numbers."""
    limits.PERIODS.check(count)
    table, spec = document.table, document.spec
    numeric = [column for column in inputs if not spec.is_category(table, column.id)]
    if (clock := min(numeric, key=lambda column: column.kind is not Kind.DATE, default=None)) is None:
        raise InputError(tr("A forecast needs a date or a number among the predictors."))
    design = Design.of(table, spec.formula(table), None, Effort())
    values = np.concatenate(
        [np.empty(0), *(table[clock.id].values.take(rows.slots) for rows in design.used_rows())]
    )
    future = Schedule.of(table[clock.id], values).at(np.arange(1, count + 1))
    side = rows_to_predict(replace(document, new_rows=None), inputs)
    rows, slots = edits.add_rows(side.table, count)
    rows = edits.set_cells(rows, slots, {_own_column(rows, clock).id: Cells(future)})
    return replace(document, new_rows=replace(side, table=rows))


def with_forecast_renewed(document: Document, earlier: Document) -> Document:
    """Rows that were the next periods of the earlier data become those of the present data."""
    if (side := earlier.new_rows) is None or side.name:
        return document
    inputs = [column for own in side.table.columns if (column := earlier.table.named(own.name))]
    with suppress(InputError):
        count = side.table.order.count
        forecast = with_next_periods(earlier, inputs, count).new_rows
        assert forecast
        ours, theirs = ([c.values.whole(count) for c in rows.table.columns] for rows in (side, forecast))
        if np.array_equal(ours, theirs, equal_nan=True) and all(c.id in document.table.by_id for c in inputs):
            return with_next_periods(document, inputs, count)
    return document


def remove_new_rows(document: Document, rows: Sequence[int]) -> Document:
    if (side := document.new_rows) is None:
        return document
    slots = side.table.order.slots_at(np.array([row for row in rows if row < side.table.order.count], int))
    table = edits.set_flag(side.table, slots, Flag.DELETED, True)
    return replace(document, new_rows=replace(side, table=table) if table.order.count else None)


def _own_column(table: Table, wanted: Column) -> Column:
    if (column := match_name(table, wanted.name)) is None:
        raise InputError(tr("The file has no column “{name}”.", name=wanted.name))
    return column
