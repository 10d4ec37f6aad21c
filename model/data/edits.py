"""These change a table. Each returns a new one, and marks whatever departs from a measurement."""

import math
from collections.abc import Container, Iterable, Mapping
from dataclasses import replace

import numpy as np

from ..base import limits
from ..base.arrays import NO_SLOTS, Ints
from ..base.errors import InputError
from ..base.messages import tr
from ..formulas.tree import columns_in
from .column import UNEDITED, Cells, Cleaning, Column, Kind, Notation
from .entry import typed_number
from .labels import Labels
from .order import with_run
from .table import Flag, Table


def set_cells(table: Table, slots: Ints, cells: Mapping[int, Cells], *, on_canvas: bool = False) -> Table:
    """Give new cells to some columns, by id. Typing is measuring, unless it overwrites a file."""
    real = table.flags.take(slots) & Flag.ADDED == 0

    def edited(column: Column) -> Column:
        check_not_computed(column)
        tracked = table.measured if on_canvas else column.from_file
        return column.with_cells(slots, cells[column.id], real & tracked)

    columns = tuple(edited(column) if column.id in cells else column for column in table.columns)
    if columns == table.columns:
        return table
    return replace(table, columns=columns, measured=table.measured or not on_canvas)


def with_decimals_of(table: Table, column_id: int, texts: Iterable[str]) -> Table:
    if (new := table[column_id].written_as(texts)) is table[column_id]:
        return table
    return table.with_column(new)


def why_not_editable(column: Column) -> str:
    return tr(
        "“{name}” is computed; change its sources, or double-click it for its formula.", name=column.name
    )


def check_not_computed(column: Column) -> None:
    if column.formula:
        raise InputError(why_not_editable(column))


def add_rows(
    table: Table, count: int, before: int | None = None, *, on_canvas: bool = False
) -> tuple[Table, Ints]:
    """Add blank rows ahead of the slot `before`, or at the end. Also returns their slots."""
    size = table.size + count
    limits.check_table(size, len(table.columns))
    slots = np.arange(table.size, size)
    grown = replace(table, size=size, runs=with_run(table.runs, (table.size, size), before))
    made_up = table.measured if on_canvas else table.from_file
    return set_flag(grown, slots, Flag.ADDED, made_up), slots


def delete_rows(table: Table, slots: Ints, *, on_canvas: bool = False) -> Table:
    flags = table.flags.take(slots) | Flag.DELETED
    if table.measured if on_canvas else table.from_file:
        flags[flags & Flag.ADDED == 0] |= Flag.WITHDRAWN
    return replace(table, flags=table.flags.put(slots, flags))


def set_flag(table: Table, slots: Ints, flag: int, on: bool) -> Table:
    old = table.flags.take(slots)
    flags = table.flags.put(slots, old | flag if on else old & ~np.uint8(flag))
    return table if flags is table.flags else replace(table, flags=flags)


def revert(table: Table, slots: Ints | None = None) -> Table:
    """Put these rows, or all, back as they were measured."""
    if slots is None:
        changed = table.flags.whole(table.size) & (Flag.ADDED | Flag.WITHDRAWN) > 0
        for column in table.edited_columns:
            changed |= column.old_codes.whole(table.size) != UNEDITED
        slots = np.flatnonzero(changed)
    flags = table.flags.take(slots)
    flags[flags & Flag.WITHDRAWN > 0] &= ~np.uint8(Flag.WITHDRAWN | Flag.DELETED)
    flags[flags & Flag.ADDED > 0] |= Flag.DELETED
    columns = tuple(c.reverted(slots) if c.old_codes.parts else c for c in table.columns)
    return replace(table, columns=columns, flags=table.flags.put(slots, flags))


def free_name(table: Table, wanted: str) -> str:
    name, number = wanted, len(table.columns) + 1
    while not name or table.named(name):
        name, number = f"Column {number}", number + 1
    return name


def insert_column(table: Table, position: int, kind: Kind = Kind.NUMBER, name: str = "") -> Table:
    limits.check_table(table.size, len(table.columns) + 1)
    column = Column(table.next_id, free_name(table, name), kind)
    return replace(table, columns=(*table.columns[:position], column, *table.columns[position:]))


def insert_like(table: Table, position: int, model: Column, name: str) -> Table:
    """Insert a blank column that takes the same kind of entries as `model`."""
    table = insert_column(table, position, model.kind, name)
    return table.with_column(
        replace(table.columns[position], notation=model.notation, value_labels=model.value_labels)
    )


def delete_column(table: Table, column_id: int) -> Table:
    columns = tuple(column for column in table.columns if column.id != column_id)
    return replace(table, columns=columns, retired_ids=table.next_id)


def rename_column(table: Table, column_id: int, name: str) -> Table:
    name = " ".join(name.split())
    if not name:
        raise InputError(tr("A column needs a name."))
    if table.named(name) not in (None, table[column_id]):
        raise InputError(tr("Another column is already called “{name}”.", name=name))
    column = table[column_id]
    first = column.cleaning.name_in_file or (column.name if column.from_file else "")
    return table.with_column(
        replace(column, name=name, cleaning=replace(column.cleaning, name_in_file=first))
    )


def with_gaps_for(table: Table, code: str, only: Container[int] | None = None) -> Table:
    """Empty the cells that hold a code for "missing", such as -999. They keep its text, and are no edit."""
    try:
        value = typed_number(code)
    except InputError:
        value = math.nan

    def marked(column: Column) -> Column:
        if column.formula or (only is not None and column.id not in only):
            return column
        if column.kind is Kind.TEXT:
            wanted = math.nan if (level := column.labels.find(code)) is None else level
        else:
            wanted = value if (column.kind, column.notation) == (Kind.NUMBER, Notation.PLAIN) else math.nan
        if code not in column.cleaning.missing_codes and (only is not None or not math.isnan(wanted)):
            cleaning = replace(column.cleaning, missing_codes=(*column.cleaning.missing_codes, code))
            column = replace(column, cleaning=cleaning)
        found = [start + np.flatnonzero(part == wanted) for start, part in column.values.stored()]
        if not len(slots := np.concatenate([NO_SLOTS, *found])):
            return column
        codes = column.codes.put(slots, column.labels.code_of(code))
        return replace(column, values=column.values.put(slots, math.nan), codes=codes)

    columns = tuple(map(marked, table.columns))
    return table if columns == table.columns else replace(table, columns=columns)


def cleared(table: Table) -> Table:
    """Return the same columns without any rows, and without any text that was in them."""

    def bare(column: Column) -> Column:
        return replace(
            column.emptied(),
            labels=Labels(),
            value_labels=column.value_labels if column.formula or column.id in quoted else {},
            from_file=False,
            cleaning=Cleaning(),
        )

    quoted = {source for column in table.computed if column.formula for source in columns_in(column.formula)}
    return Table(tuple(map(bare, table.columns)), 0, (), retired_ids=table.retired_ids)
