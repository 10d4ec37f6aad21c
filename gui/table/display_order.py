"""This says which slot each line of the table shows: the rows' own order, or a sorted one."""

from __future__ import annotations

import numpy as np

from model.base.arrays import Ints
from model.data.selection import Selection
from model.data.table import Table


class DisplayOrder:
    def __init__(self, table: Table, ranking: Ints | None = None) -> None:
        """`ranking` holds each of the table's rows once."""
        self._order, self.ranking, self._sorted = table.order, ranking, ranking
        self._size, self.count = table.size, table.order.count

    def following(self, table: Table) -> DisplayOrder:
        """Return the order after an edit, in which deleted rows drop out and new ones go last."""
        order = DisplayOrder(table, self.ranking)
        order._sorted = self._sorted
        if self.ranking is not None and (table.size != self._size or not table.order.deletes_as(self._order)):
            live = np.zeros(max(table.size, self.ranking.max(initial=-1) + 1), bool)
            live[: table.size] = table.live()
            order._sorted = self.ranking[live[self.ranking]]
            if len(order._sorted) < order.count:
                live[self.ranking] = False
                order._sorted = np.append(order._sorted, np.flatnonzero(live))
        return order

    def slots(self, start: int, stop: int) -> Ints:
        stop = min(stop, self.count)
        return (
            self._order.slots_at(np.arange(start, stop)) if self._sorted is None else self._sorted[start:stop]
        )

    def arranged(self, selection: Selection) -> Ints:
        """Return the selected slots in the order in which they are shown."""
        if self._sorted is None:
            return selection.slots[np.argsort(self._order.rows_of(selection.slots), kind="stable")]
        return self._sorted[selection.among(self._sorted)]

    def lines_of(self, slots: Ints) -> Ints:
        """Return the lines that show these slots, in rising order."""
        if self._sorted is None:
            return np.sort(self._order.rows_of(slots))
        return np.flatnonzero(
            self._sorted == slots[0] if len(slots) == 1 else np.isin(self._sorted, slots, kind="table")
        )
