"""This is the difference between two versions of a table, small enough to keep thousands of."""

from dataclasses import dataclass, replace

import numpy as np

from ..base.arrays import Array
from ..base.progress import checkpoint
from .blocks import BLOCK, Blocks, differ
from .column import LAYERS, Column, Layer
from .table import NO_FLAGS, Table

_OVERHEAD = 400
"""The Python objects around a stored array take this many bytes."""


class _BlocksDelta:
    """This keeps the old values themselves, not their distance from the new, so restoring is exact."""

    def __init__(self, wanted: Blocks, given: Blocks) -> None:
        self._patches: dict[int, tuple[int, Array | slice, Array]] = {}
        self.nbytes = self.work = 0
        for index in wanted.changed_since(given):
            checkpoint()
            part = wanted.part(index)
            length = 0 if part is None else len(part)
            values = wanted.read(index, length)
            where: Array | slice = slice(None)
            if given.part(index) is not None:
                differing = np.flatnonzero(differ(values, given.read(index, length)))
                where = differing.astype(np.uint16) if len(differing) < length // 4 else where
            self.work += BLOCK
            self._patches[index] = (length, where, values[where])
            self.nbytes += values[where].nbytes + _OVERHEAD

    def restore(self, given: Blocks) -> Blocks:
        parts = {}
        for index, (length, where, values) in self._patches.items():
            parts[index] = given.copy_of(index, length)
            parts[index][where] = values
        return given.replacing(parts)


@dataclass(frozen=True)
class _ColumnDelta:
    shell: Column
    layers: dict[Layer, _BlocksDelta]


class TableDelta:
    """This is what it takes to get `wanted` back from `given`. It holds on to no block that they share."""

    def __init__(self, wanted: Table, given: Table) -> None:
        self._shell = replace(wanted, columns=(), flags=NO_FLAGS)
        self._flags = _BlocksDelta(wanted.flags, given.flags)
        self._ids = np.array([column.id for column in wanted.columns], np.int32)
        self._columns: dict[int, _ColumnDelta] = {}
        self.nbytes = self._flags.nbytes + self._ids.nbytes + 16 * len(wanted.runs) + _OVERHEAD
        self.work = self._flags.work
        """Restoring passes over this many values."""
        for column in wanted.columns:
            if column is not given.by_id.get(column.id):
                other = _column_or_blank(given, column.id)
                layers = {n: _BlocksDelta(getattr(column, n), getattr(other, n)) for n in LAYERS}
                self._columns[column.id] = _ColumnDelta(column.emptied(), layers)
                self.work += sum(layer.work for layer in layers.values())
                self.nbytes += sum(layer.nbytes + _OVERHEAD for layer in layers.values())

    def restore(self, given: Table) -> Table:
        columns = tuple(self._column(i, _column_or_blank(given, i)) for i in self._ids.tolist())
        return replace(self._shell, columns=columns, flags=self._flags.restore(given.flags))

    def _column(self, column_id: int, other: Column) -> Column:
        if (delta := self._columns.get(column_id)) is None:
            return other
        values, codes, old_values, old_codes = (
            delta.layers[name].restore(getattr(other, name)) for name in LAYERS
        )
        return replace(delta.shell, values=values, codes=codes, old_values=old_values, old_codes=old_codes)


def _column_or_blank(table: Table, column_id: int) -> Column:
    return table.by_id.get(column_id) or Column(column_id, "")
