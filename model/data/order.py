"""This translates between slots and row numbers, without an index as long as the table."""

import numpy as np

from ..base.arrays import NO_SLOTS, Ints

Runs = tuple[tuple[int, int], ...]
"""These are ranges of slots, in the order of their rows. A table without inserted rows has one."""


def with_run(runs: Runs, new: tuple[int, int], before: int | None) -> Runs:
    """Place the slots `new` ahead of the slot `before`, or at the end."""
    pieces: list[tuple[int, int]] = []
    for start, stop in runs:
        inside = before is not None and start <= before < stop
        pieces += [(start, before), new, (before, stop)] if inside and before is not None else [(start, stop)]
    joined: list[tuple[int, int]] = []
    for start, stop in [*pieces, new] if before is None else pieces:
        if joined and joined[-1][1] == start:
            joined[-1] = (joined[-1][0], stop)
        elif start < stop:
            joined.append((start, stop))
    return tuple(joined)


class RowOrder:
    """Rows count from 0 and pass over deleted slots. A slot's rank counts live slots below it."""

    def __init__(self, runs: Runs, deleted: Ints) -> None:
        self._runs = runs
        self._deleted = deleted
        self._live_before_deleted = deleted - np.arange(len(deleted))
        bounds = np.array(runs or [(0, 0)], np.intp)
        self._starts = bounds[:, 0]
        self._first_ranks = self._rank(self._starts)
        lengths = self._rank(bounds[:, 1]) - self._first_ranks
        self._first_rows = np.cumsum(lengths) - lengths
        self.count = int(lengths.sum())

    def deletes_as(self, other: "RowOrder") -> bool:
        return np.array_equal(self._deleted, other._deleted)

    def _rank(self, slots: Ints) -> Ints:
        return slots - self._deleted.searchsorted(slots) if len(self._deleted) else slots

    def slots_at(self, rows: Ints) -> Ints:
        ranks = rows
        if len(self._runs) > 1:
            run = self._first_rows.searchsorted(rows, "right") - 1
            ranks = rows - self._first_rows[run] + self._first_ranks[run]
        if not len(self._deleted):
            return ranks
        return ranks + self._live_before_deleted.searchsorted(ranks, "right")

    def rows_of(self, slots: Ints) -> Ints:
        if len(self._runs) <= 1:
            return self._rank(slots)
        by_start = np.argsort(self._starts)
        run = by_start[self._starts[by_start].searchsorted(slots, "right") - 1]
        return np.asarray(self._rank(slots) - self._first_ranks[run] + self._first_rows[run])

    def number_of(self, slot: int) -> int:
        """Return the row's number as the user sees it, from 1."""
        return int(self.rows_of(np.array([slot]))[0]) + 1

    def slots(self) -> Ints:
        """Every live slot, in the order of the rows."""
        pieces = [NO_SLOTS]
        for start, stop in self._runs:
            low, high = self._deleted.searchsorted([start, stop])
            run = np.arange(start, stop)
            pieces.append(np.delete(run, self._deleted[low:high] - start) if low < high else run)
        return np.concatenate(pieces)
