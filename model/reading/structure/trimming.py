"""The rows below the header that are not data: blanks, comments, totals, footers, other tables."""

from __future__ import annotations

import re
from collections.abc import Iterator

import numpy as np

from ...arrays import Ints, Mask
from ..values.raw import RawColumn, grid_of
from ..values.spellings import LOOKS_LIKE_A_VALUE, MISSING, VALUES, Cell
from .grid import Grid
from .layout import Layout
from .totals import Totals

_NOTE = re.compile(r"^[#*(`\[]|^//|[:：©]|\S+ \S+ \S+ \S+")


class Trimmer:
    """Finds them without visiting the ordinary rows, which have a value where values belong."""

    def __init__(self, columns: list[RawColumn], layout: Layout, headings: list[list[str]]) -> None:
        self._columns = columns
        self._value_columns = layout.value_columns
        self._width = layout.width
        self._headings = [[cell for cell in row if cell] for row in headings]
        self._length = len(columns[0].values)
        self.kept = np.ones(self._length, bool)
        self.blank = ~self.kept
        self.passed_over: list[tuple[int, int, str]] = []
        """First row, last row and first text of each stretch, other than blank rows."""
        self.labelled_total: list[int] = []
        """Rows that are called a total but do not add up, and so were kept."""

    def trim(self, *, find_end: bool) -> Mask:
        odd = self._without_values()
        blank = odd
        for column in self._columns if len(odd) else ():
            blank = blank[~column.filled()[blank]]
        self.kept[blank] = False
        self.blank = ~self.kept
        self._pass_over_comments()
        odd = odd[self.kept[odd]] if self._value_columns else odd[:0]
        end = self._pass_over_interruptions(odd, find_end)
        if find_end:
            totals = Totals(self._columns, self._value_columns, self.kept)
            end = totals.footer_start(end)
            if len(rest := end + np.flatnonzero(~self.blank[end:])):
                self.passed_over = [stretch for stretch in self.passed_over if stretch[0] < end]
                self._pass_over(int(rest[0]), int(rest[-1]))
            sums, self.labelled_total = totals.among_the_data(end)
            for row in sums:
                self._pass_over(row, row)
        self.passed_over.sort()
        return self.kept

    def _without_values(self) -> Ints:
        rows = None
        for column in (self._columns[i] for i in self._value_columns):
            gaps = np.isnan(column.values if rows is None else column.values[rows])
            rows = np.flatnonzero(gaps) if rows is None else rows[gaps]
            if not len(rows):
                return rows
        rows = np.arange(self._length) if rows is None else rows
        for column in (self._columns[i] for i in self._value_columns):
            if len(rows) and len(column.texts):
                rows = rows[~column.texts_at(rows).str.contains(LOOKS_LIKE_A_VALUE).to_numpy()]
        return rows

    def _rows(self, rows: Ints) -> Iterator[tuple[int, Grid, int]]:
        for start in range(0, len(rows), 4096):
            grid = grid_of(self._columns, some := rows[start : start + 4096])
            yield from ((row, grid, i) for i, row in enumerate(some.tolist()))

    def _pass_over(self, first: int, last: int, text: str = "") -> None:
        self.kept[first : last + 1] = False
        text = text or grid_of(self._columns, np.array([first])).first_text(0)
        self.passed_over.append((first, last, text))

    def _pass_over_comments(self) -> None:
        """Unless so many rows start with # that it is how they are named."""
        first = self._columns[0]
        if not len(first.texts):
            return
        marked = (first.texts.str.starts_with("#") | first.texts.str.starts_with("//")).arg_true()
        if 0 < len(marked) <= np.count_nonzero(self.kept) / 2:
            texts = first.texts.gather(marked)
            is_gap = (texts.str.contains(f"^{MISSING}$") & (texts != "#")).to_list()
            for row, text, gap in zip(first.places[marked.to_numpy()].tolist(), texts, is_gap, strict=True):
                if not gap:
                    self._pass_over(row, row, text)

    def _is_note(self, grid: Grid, i: int, row: int) -> bool:
        """One text on its own, which is not just the name of a row that lacks its values."""
        if grid.filled(i) != 1 or Cell.TEXT not in grid.kinds(i) or len(self._columns) == 1:
            return False
        misplaced = grid.count(i, self._value_columns, Cell.TEXT) > 0 and grid.reach(i) == 1
        return misplaced or not self.kept[row - 1] or bool(_NOTE.search(grid.first_text(i)))

    def _pass_over_interruptions(self, odd: Ints, find_end: bool) -> int:
        """Returns where another table begins, or else the length."""
        for row, grid, i in self._rows(odd):
            if grid.count(i, self._value_columns, *VALUES):
                continue
            words = grid.count(i, self._value_columns, Cell.TEXT)
            apart = find_end and row > 0 and not self.kept[row - 1] and self.kept[:row].any()
            if [cell for cell in grid.texts[i] if cell] in self._headings or grid.is_comment(i):
                self._pass_over(row, row, grid.first_text(i))
            elif self._is_note(grid, i, row):
                if apart and self._changes_shape(row + 1):
                    return row
                self._pass_over(row, row, grid.first_text(i))
            elif apart and grid.filled(i) > 1 and 2 * words >= len(self._value_columns):
                return row
        return self._length

    def _changes_shape(self, start: int) -> bool:
        grid = grid_of(self._columns, start + np.flatnonzero(self.kept[start : start + 20])[:3])
        return not any(self._value_columns[-1] < grid.reach(i) <= self._width for i in range(len(grid)))
