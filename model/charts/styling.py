"""This says which marker each row gets, the same in every plot."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator

import numpy as np

from ..base.arrays import NO_SLOTS, Floats, Ints, Mask
from ..base.messages import tr
from ..data.blocks import BLOCK, BLOCK_BITS
from ..data.table import Table
from ..design.reasons import Why
from ..design.rows import Rows
from ..design.survey import NO_ROWS
from ..workspace.state import State
from .shapes import SERIES, Key, Marker, Points, Style

MOST_LIVE_POINTS = 500
_SET_ASIDE = {
    Marker.EXCLUDED: (Why.EXCLUDED,),
    Marker.HELD_OUT: (Why.HELD_OUT,),
    Marker.UNUSED: (Why.MISSING, Why.UNDEFINED, Why.ZERO_WEIGHT),
}


class Styling:
    def __init__(self, state: State, table: Table, without: Ints = NO_SLOTS) -> None:
        """The rows `without` are drawn apart, because they are moving."""
        self._state = state
        self._table = table
        self._without = without
        self.group = state.group if state.fit else None
        self.levels = (
            sorted(state.fit.basis.levels[self.group]) if state.fit and self.group is not None else []
        )

        # A level keeps its colour when others are filtered out, as far as the colours go round.
        few_codes = all(level in range(SERIES) for level in self.levels)
        self._series = np.array(self.levels if few_codes else range(len(self.levels)), int) % SERIES

    @property
    def key(self) -> object:
        return self._table, self._state.selection, self.group, self.levels, self._without.tobytes()

    def points(self, rows: Rows, x: Floats, y: Floats) -> Iterator[Points]:
        """Style rows that all lie in one block, or a few from anywhere."""
        if not len(rows):
            return
        slots = rows.slots
        shown = np.isfinite(x) & np.isfinite(y)
        if rows.reasons:
            shown &= ~rows.because(Why.DELETED, Why.FILTERED)
        if len(self._without) and slots[0] <= self._without[-1] and self._without[0] <= slots[-1]:
            shown &= ~np.isin(slots, self._without)
        for style, mask in self._masks(rows):
            chosen = shown if mask is None else shown & mask
            if chosen.all():
                yield Points(style, slots, x, y)
            elif len(where := np.flatnonzero(chosen)):
                yield Points(style, slots[where], x[where], y[where])

    def _masks(self, rows: Rows) -> Iterator[tuple[Style, Mask | None]]:
        used = rows.is_used if rows.reasons else None
        if self.group is None:
            yield 0, used
        else:
            series = self._series.take(np.searchsorted(self.levels, rows.columns[self.group]), mode="clip")
            for index in sorted({*self._series.tolist()}):
                yield index, series == index if used is None else used & (series == index)
        if rows.reasons:
            yield from ((marker, rows.because(*whys)) for marker, whys in _SET_ASIDE.items())
        if (marked := self._marked(rows.slots)) is not None:
            yield Marker.EDITED, marked
        if self._state.selection:
            yield Marker.SELECTED, self._state.selection.among(rows.slots)

    def _marked(self, slots: Ints) -> Mask | None:
        index = int(slots[0]) >> BLOCK_BITS
        if len(slots) <= MOST_LIVE_POINTS or slots[-1] >> BLOCK_BITS != index:
            return self._table.marked_at(slots)
        marked = self._table.marked_in(index)
        return None if marked is None else marked[slots - index * BLOCK]

    def discounted(self, groups: list[Points]) -> list[tuple[Points, Floats]]:
        fit, found = self._state.shown_fit, []
        if fit is None or not fit.has_shares:
            return []
        for style, slots, x, y in groups:
            if isinstance(style, int) and len(slots):
                shares = fit.shares(Rows.at(self._state.table, fit.formula, slots))
                less = shares < 1
                found.append((Points(style, slots[less], x[less], y[less]), shares[less]))
        return found

    def series_of(self, level: float) -> int:
        return int(self._series[bisect_left(self.levels, level)])

    def legend(self, *, with_lines: bool = False) -> list[Key]:
        state, keys = self._state, []
        if self.group is not None and len(self.levels) <= SERIES:
            column = state.table[self.group]
            keys.append(Key(column.name, heading=True))
            for level in column.in_order(self.levels):
                series = self.series_of(level)
                keys.append(Key(column.name_of(level), series, series if with_lines else None))
        elif self.group is not None:
            name = state.table[self.group].name
            keys.append(Key(tr("{count} levels of {name}", count=len(self.levels), name=name)))
        if state.shown_fit and state.shown_fit.has_shares:
            keys.append(Key(tr("counts for less"), 0, hollow=True))
        count, changes = (state.survey or NO_ROWS).count, state.table.changes
        tallies = (
            (count(Why.EXCLUDED), tr("{count:,} excluded"), Marker.EXCLUDED),
            (count(Why.HELD_OUT), tr("{count:,} held out"), Marker.HELD_OUT),
            (count(Why.FILTERED), tr("{count:,} filtered out"), None),
            (changes.rows - changes.deleted, tr("{count:,} edited"), Marker.EDITED),
            (changes.deleted, tr("{count:,} deleted"), None),
        )
        return keys + [Key(text.format(count=rows), marker) for rows, text, marker in tallies if rows]
