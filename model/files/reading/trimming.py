"""The rows below the header that are not data: blanks, comments, totals, footers, other tables."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator

import numpy as np

from ...arrays import Ints, Mask
from .layout import Grid, Layout
from .raw import RawColumn
from .spellings import LOOKS_LIKE_A_VALUE, VALUES, Cell

_SUMMARY = re.compile(
    r"(?i)(?:grand |sub-?)?(?:totals?|sums?|means?|averages?|avg|median|std\.? ?dev|summe|gesamt|mittelwert"
    r"|moyenne|somme|totale|totaal|totalt|i alt|suma|promedio|итого|всего|合计|总计|合計|總計|平均值?)"
    r"\.?(?:\s*[:(].*| (?:of|all|général|general)\b.*)?"
)
_SUBTOTAL = r"(?i)^sub-?total\b|\bsub-?total$"
_STATISTIC = re.compile(r"(?i)(?:min|max|count|n|s[de]|std|var|range|cv|rsd)\w{0,5}\W*")
_NOTE = re.compile(r"^[#*(`\[]|^//|[:：©]|\S+ \S+ \S+ \S+")
_TAIL = 30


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

    def trim(self, *, find_end: bool) -> Mask:
        odd = self._without_values()
        blank = odd
        for column in self._columns if len(odd) else ():
            blank = blank[~column.filled()[blank]]
        self.kept[blank] = False
        self.blank = ~self.kept
        odd = odd[self.kept[odd]] if self._value_columns else odd[:0]
        end = self._pass_over_interruptions(odd, find_end)
        if find_end:
            self._pass_over_subtotals()
            end = self._before_footer(end)
            if len(rest := end + np.flatnonzero(~self.blank[end:])):
                self.passed_over = [stretch for stretch in self.passed_over if stretch[0] < end]
                self._pass_over(int(rest[0]), int(rest[-1]), self._grid(rest[:1]).texts[0])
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

    def _grid(self, rows: Ints) -> Grid:
        return Grid([[*row] for row in zip(*(c.cells_at(rows) for c in self._columns), strict=True)])

    def _rows(self, rows: Ints) -> Iterator[tuple[int, Grid, int]]:
        for start in range(0, len(rows), 4096):
            grid = self._grid(some := rows[start : start + 4096])
            yield from ((row, grid, i) for i, row in enumerate(some.tolist()))

    def _count(self, grid: Grid, i: int, *wanted: Cell) -> int:
        return sum(grid.kinds(i)[column] in wanted for column in self._value_columns)

    def _pass_over(self, first: int, last: int, cells: list[str]) -> None:
        self.kept[first : last + 1] = False
        self.passed_over.append((first, last, next(cell for cell in cells if cell)))

    def _is_note(self, grid: Grid, i: int, row: int) -> bool:
        """One text on its own, which is not just the name of a row that lacks its values."""
        if grid.filled(i) != 1 or Cell.TEXT not in grid.kinds(i) or len(self._columns) == 1:
            return False
        misplaced = self._count(grid, i, Cell.TEXT) > 0 and grid.reach(i) == 1
        return misplaced or not self.kept[row - 1] or bool(_NOTE.search("".join(grid.texts[i])))

    def _pass_over_interruptions(self, odd: Ints, find_end: bool) -> int:
        """Returns where another table begins, or else the length."""
        for row, grid, i in self._rows(odd):
            cells, words = grid.texts[i], self._count(grid, i, Cell.TEXT)
            if self._count(grid, i, *VALUES):
                continue
            apart = row > 0 and not self.kept[row - 1]
            comment = cells[0].startswith(("#", "//")) and grid.kinds(i)[0] is Cell.TEXT
            if [cell for cell in cells if cell] in self._headings or comment:
                self._pass_over(row, row, cells)
            elif self._is_note(grid, i, row):
                if find_end and apart and self._changes_shape(row + 1):
                    return row
                self._pass_over(row, row, cells)
            elif find_end and apart and grid.filled(i) > 1 and 2 * words >= len(self._value_columns):
                return row
        return self._length

    def _pass_over_subtotals(self) -> None:
        for column in self._columns[:2]:
            if column.texts.str.contains_any(["subtotal", "sub-total"], ascii_case_insensitive=True).any():
                for row in column.places[column.texts.str.contains(_SUBTOTAL).to_numpy()].tolist():
                    self._pass_over(row, row, column.cells_at(np.array([row])))

    def _changes_shape(self, start: int) -> bool:
        grid = self._grid(start + np.flatnonzero(self.kept[start : start + 20])[:3])
        return all(grid.reach(i) != self._width for i in range(len(grid)))

    def _before_footer(self, end: int) -> int:
        """Other statistics and rows without values go with a footer, but only below one."""
        rows = np.flatnonzero(self.kept[:end])[-_TAIL:]
        grid = self._grid(rows)
        first = len(rows)
        for i in range(len(rows) - 1, 0, -1):
            if self._is_footer(grid, i, int(rows[i])):
                first = i
            elif self._count(grid, i, *VALUES) and not _STATISTIC.fullmatch(_label(grid, i)):
                break
        return int(rows[first - 1]) + 1 if first else end

    def _is_footer(self, grid: Grid, i: int, row: int) -> bool:
        label = _label(grid, i)
        if not self._count(grid, i, *VALUES):
            apart = grid.kinds(i)[0] is Cell.TEXT or not self.kept[row - 1]
            return apart and self._count(grid, i, Cell.TEXT) > 0
        if label and self._columns[grid.texts[i].index(label)].texts.eq(label).sum() > 1:
            return False
        named = _SUMMARY.fullmatch(label) or label.endswith(":")
        return bool(named) or self._is_labelled_key(grid, i) or self._is_sum(grid, i, row)

    def _is_labelled_key(self, grid: Grid, i: int) -> bool:
        """Words in a first column of numbers or dates."""
        wordy = grid.kinds(i)[0] is Cell.TEXT and not re.search("[0-9]", grid.texts[i][0])
        return wordy and 0 in self._value_columns

    def _is_sum(self, grid: Grid, i: int, row: int) -> bool:
        """A row that is not all values, and whose numbers are the sums of their columns."""
        above = self.kept[:row]
        columns = [c for c in self._columns if abs(c.values[row]) > 0]
        if grid.kinds(i)[0] in VALUES or not columns or np.count_nonzero(above[:100]) < 3:
            return False
        if len(columns) < 2 and grid.texts[i][0]:
            return False
        sums = (float(np.nansum(c.values[:row], where=above)) for c in columns)
        return all(
            math.isclose(total, c.values[row], rel_tol=1e-6) for total, c in zip(sums, columns, strict=True)
        )


def _label(grid: Grid, i: int) -> str:
    cells = zip(grid.texts[i], grid.kinds(i), strict=True)
    return next((text for text, kind in cells if kind is Cell.TEXT), "")
