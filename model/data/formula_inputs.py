"""These let a formula see a table: its names, its rows, and values that are made up for its columns."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..base.arrays import Floats, Ints, Mask
from ..base.errors import InputError
from ..base.lazy import lazy
from ..base.messages import tr
from ..base.progress import checkpoint
from ..formulas.evaluate import evaluate
from ..formulas.parse import parse
from ..formulas.tree import Node, Reference, Summary, Type, rebuilt
from ..formulas.write import Writer, bracketed
from .blocks import BLOCK
from .column import Column, Kind, Notation
from .entry import is_whole_day, typed_value
from .names import match_name
from .table import Table

_TYPES = {Kind.NUMBER: Type.NUMBER, Kind.DATE: Type.DATE, Kind.TEXT: Type.TEXT}


def type_of(column: Column) -> Type:
    return Type.TRUTH if column.notation is Notation.BOOLEAN else _TYPES[column.kind]


class TableScope:
    def __init__(self, table: Table, *, is_strict: bool) -> None:
        self._table, self.is_strict = table, is_strict
        self.names = [column.name for column in table.columns]

    def find(self, name: str, *, is_bare: bool) -> Node | None:
        column = match_name(self._table, name)
        return Reference(column.id, type_of(column)) if column else None

    def value_of(self, text: str, beside: Node) -> tuple[float, bool]:
        column = Column(0, "", Kind.DATE if beside.type is Type.DATE else Kind.NUMBER)
        if isinstance(beside, Reference):
            column = self._table[beside.column]
        if not text.strip():
            raise InputError(tr("A gap equals nothing, so it cannot be compared."))
        return typed_value(column, text), is_whole_day(column, text)


def parsed(text: str, table: Table, *, is_typed: bool = True) -> Node:
    return with_summaries(parse(text, TableScope(table, is_strict=is_typed), is_typed=is_typed), table)


def written(node: Node, table: Table) -> str:
    return Writer(lambda column: bracketed(table[column].name))(node)


def with_summaries(node: Node, table: Table) -> Node:
    """Work out each mean and SD afresh, over the rows that are not deleted and have a value."""

    def summarised(part: Node) -> Node:
        if not isinstance(part, Summary):
            return part
        blocks = (evaluate(part.operand, TableRows(table, index)) for index in table.blocks)
        values = np.concatenate([np.empty(0), *blocks])
        values = values[table.live() & ~np.isnan(values)]
        if len(values) < (1 if part.name == "mean" else 2):
            return replace(part, value=None)
        with np.errstate(all="ignore"):
            value = float(values.mean() if part.name == "mean" else values.std(ddof=1))
        return replace(part, value=value if np.isfinite(value) else None)

    return rebuilt(node, summarised)


class TableRows:
    def __init__(self, table: Table, place: int | Ints) -> None:
        """`place` is a block's index, or slots."""
        checkpoint()
        self._table, self._place = table, place

    def __len__(self) -> int:
        return self._table.block_length(self._place) if isinstance(self._place, int) else len(self._place)

    @lazy
    def slots(self) -> Ints:
        return np.arange(len(self)) + self._place * BLOCK if isinstance(self._place, int) else self._place

    def values(self, column: int) -> Floats:
        values = self._table[column].values
        return (
            values.read(self._place, len(self)) if isinstance(self._place, int) else values.take(self._place)
        )

    def label(self, column: int, code: int) -> str:
        return self._table[column].labels[code]

    def code(self, column: int, label: str) -> int | None:
        return self._table[column].labels.find(label)

    def earlier(self, rows: int) -> tuple[TableRows, Mask]:
        order = self._table.order
        wanted = order.rows_of(self.slots) - rows
        exists = (wanted >= 0) & (wanted < order.count)
        slots = order.slots_at(wanted.clip(0, order.count - 1)) if order.count else self.slots
        return TableRows(self._table, slots), exists


class GivenRows(TableRows):
    """These rows are not in the table. They have only the given columns, and no order."""

    def __init__(self, table: Table, columns: dict[int, Floats]) -> None:
        super().__init__(table, np.arange(len(next(iter(columns.values())))))
        self._columns = columns

    def values(self, column: int) -> Floats:
        return self._columns[column]


def unknown_level(column: Column, name: str) -> InputError:
    return InputError(
        tr("“{column}” has no level “{name}”; check its spelling.", column=column.name, name=name)
    )
