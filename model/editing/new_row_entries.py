"""These take in the rows to predict, as they are typed or pasted."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..base.errors import InputError
from ..base.messages import tr
from ..data import edits
from ..data.column import Column
from ..data.entry import typed_cell
from ..data.table import Flag, Table
from ..design.parsing import match_name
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
    column = _own_column(table, inputs[position])
    table = edits.set_cells(
        table, table.order.slots_at(np.array([row])), {column.id: typed_cell(column, text)}
    )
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
    table = paste_into(side.table, block, side.table.order.slots()[row:], targets[: block.width])
    return replace(document, new_rows=replace(side, table=table))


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
