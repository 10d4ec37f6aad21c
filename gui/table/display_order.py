"""Which slot each line of the table shows: the rows' own order, or a sorted one."""

import numpy as np

from model.arrays import Ints
from model.data.table import Flag, Table


class DisplayOrder:
    def __init__(self, table: Table, ranking: Ints | None = None) -> None:
        """`ranking` may be from an earlier table: deleted rows drop out, and new ones go last."""
        self._order, self.ranking = table.order, ranking
        self._sorted = None
        if ranking is not None:
            live = table.flags.whole(max(table.size, ranking.max(initial=-1) + 1)) & Flag.DELETED == 0
            live[table.size :] = False
            kept = ranking[live[ranking]]
            if len(kept) < self._order.count:
                live[ranking] = False
                kept = np.append(kept, np.flatnonzero(live))
            self._sorted = kept
        self.count = self._order.count

    def slots(self, start: int, stop: int) -> Ints:
        stop = min(stop, self.count)
        return (
            self._order.slots_at(np.arange(start, stop)) if self._sorted is None else self._sorted[start:stop]
        )

    def lines_of(self, slots: Ints) -> Ints:
        """In rising order."""
        if self._sorted is None:
            return np.sort(self._order.rows_of(slots))
        return np.flatnonzero(
            self._sorted == slots[0] if len(slots) == 1 else np.isin(self._sorted, slots, kind="table")
        )
