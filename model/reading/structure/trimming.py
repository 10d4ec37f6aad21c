"""This finds the rows below the header that are not data: blanks, comments, totals and footers."""

from __future__ import annotations

import re
from collections.abc import Iterator

import numpy as np

from ...base.arrays import Ints, Mask
from ..notes import Note, note, start_of
from ..options import Doubt
from ..values.raw import RawColumn, grid_of
from ..values.spellings import LOOKS_LIKE_A_VALUE, MISSING, VALUES, Cell
from .grid import Grid
from .layout import Layout
from .totals import Totals

_FEWEST_SIZED = 10
_NOTE = re.compile(r"^[#*(`\[]|^//|[:：©]|\S+ \S+ \S+ \S+")


class Trimmer:
    """This finds them without visiting the ordinary rows, which have a value where values belong."""

    def __init__(self, columns: list[RawColumn], grid: Grid, layout: Layout) -> None:
        self._columns = columns
        self._value_columns = layout.value_columns
        self._width, self._first_line = layout.width, layout.first + 1
        header = layout.first if layout.header is None else layout.header
        filled = [[cell for cell in row if cell] for row in grid.texts[: layout.first]]
        self._titles, self._headings = filled[:header], filled[header:]
        self._has_comments = any(grid.is_comment(row) for row in range(min(layout.first, len(grid))))
        self._length = len(columns[0].values)
        self.kept = np.ones(self._length, bool)
        self.blank = ~self.kept
        self.passed_over: list[tuple[int, int, str]] = []
        """This holds first row, last row and first text of each stretch, other than blank rows."""
        self.notes: list[Note] = []
        self.doubts: list[Doubt] = []

    def trim(self, *, find_end: bool, every_row: bool) -> Mask:
        """With `every_row`, only what follows the last row with a value may go."""
        odd = self._without_values()
        blank = odd
        for column in self._columns if len(odd) else ():
            blank = blank[~column.filled()[blank]]
        self.kept[blank] = False
        self.blank = ~self.kept
        if not self._value_columns:
            odd = odd[:0]
        if every_row:
            inside = int(np.setdiff1d(np.arange(self._length), np.union1d(odd, blank)).max(initial=-1)) + 1
            self._pass_over_interruptions(odd[self.kept[odd] & (odd >= inside)], find_end=False)
            self.kept[: self._length - int(self.kept[::-1].argmax())] = self.kept.any()
            self.passed_over = [stretch for stretch in self.passed_over if not self.kept[stretch[0]]]
            return self.kept
        if not self._headings and self._states_the_size():
            self._pass_over(0, 0)
        self._pass_over_comments(odd)
        end = self._pass_over_interruptions(odd[self.kept[odd]], find_end)
        if find_end:
            self._pass_over_summaries(end)
        self.passed_over.sort()
        return self.kept

    def _pass_over_summaries(self, end: int) -> None:
        totals = Totals(self._columns, self._value_columns, self.kept)
        end = totals.footer_start(end)
        if len(rest := end + np.flatnonzero(~self.blank[end:])):
            self.passed_over = [stretch for stretch in self.passed_over if stretch[0] < end]
            self._pass_over(int(rest[0]), int(rest[-1]))
        sums, only_named = totals.among_the_data(end)
        for row in sums:
            self._pass_over(row, row)
        self._tell_of_kept("kept_summary", only_named)

    def _states_the_size(self) -> bool:
        """Some programs start a file with its counts of rows and columns."""
        first = grid_of(self._columns[:2], np.array([0])).texts[0]
        return (
            first == [str(np.count_nonzero(self.kept) - 1), str(self._width)] and self._length > _FEWEST_SIZED
        )

    def _tell_of_kept(self, key: str, rows: list[int]) -> None:
        if rows:
            text = start_of(grid_of(self._columns, np.array(rows[:1])).first_text(0))
            self.notes.append(note(key, count=len(rows), line=self._first_line + rows[0], text=text))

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

    def _pass_over_comments(self, without_values: Ints) -> None:
        """A full row whose name starts with # is a comment only if something else says so too."""
        first = self._columns[0]
        if (
            not len(first.texts)
            or not (first.texts.str.starts_with("#") | first.texts.str.starts_with("//")).any()
        ):
            return
        marked = first.texts.str.contains("^(#|//)") & (
            ~first.texts.str.contains(f"^{MISSING}$") | (first.texts == "#")
        )
        if not 0 < marked.sum() <= np.count_nonzero(self.kept) / 2:
            return
        rows, texts = first.places[marked.to_numpy()], first.texts.filter(marked)
        is_comment = np.isin(rows, without_values) | texts.str.contains(r"^(#+|//)(\s|$)").to_numpy()
        if 0 in self._value_columns or self._has_comments or is_comment.any():
            is_comment[:] = True
        for row, text in zip(rows[is_comment].tolist(), texts.filter(is_comment), strict=True):
            self._pass_over(row, row, text)
        self._tell_of_kept("kept_hash", rows[~is_comment].tolist())

    def _is_note(self, grid: Grid, i: int, row: int) -> bool:
        """Tell whether a row is one text on its own, and not just the name of a row without values."""
        if grid.filled(i) != 1 or Cell.TEXT not in grid.kinds(i) or len(self._columns) == 1:
            return False
        misplaced = grid.count(i, self._value_columns, Cell.TEXT) > 0 and grid.reach(i) == 1
        return misplaced or not self.kept[row - 1] or bool(_NOTE.search(grid.first_text(i)))

    def _pass_over_interruptions(self, odd: Ints, find_end: bool) -> int:
        """Return where another table begins, or else the length."""
        title = None  # This is the first of the notes since a blank row, which may head another table.
        for row, grid, i in self._rows(odd):
            if grid.count(i, self._value_columns, *VALUES):
                continue
            cells, words = (
                [cell for cell in grid.texts[i] if cell],
                grid.count(i, self._value_columns, Cell.TEXT),
            )
            follows_data = find_end and row > 0 and self.kept[:row].any()
            apart = follows_data and not self.kept[row - 1]
            title = title if title is not None and not self.kept[title:row].any() else None
            if cells in self._headings and title is not None:
                return title
            if cells in self._headings or cells in self._titles or (grid.is_comment(i) and len(cells) == 1):
                self._pass_over(row, row, grid.first_text(i))
            elif self._is_note(grid, i, row):
                if apart and self._changes_shape(row + 1):
                    return row
                title = row if apart and title is None else title
                self._pass_over(row, row, grid.first_text(i))
            elif follows_data and len(cells) > 1 and 2 * words >= len(self._value_columns):
                if grid.is_remark(i, self._value_columns):
                    continue
                if (apart and (words > 1 or title is not None)) or (
                    words == len(self._value_columns)
                    and self._changes_shape(row + 1)
                    and (apart or words > 1)
                ):
                    return row if title is None else title
                if (apart or 1 < words == len(self._value_columns)) and not self.doubts:
                    question = note(
                        "second_table", line=self._first_line + row, text=start_of(", ".join(cells))
                    )
                    self.doubts.append(Doubt(question, "last_row"))
        return self._length

    def _changes_shape(self, start: int) -> bool:
        grid = grid_of(self._columns, start + np.flatnonzero(self.kept[start : start + 20])[:3])
        return not any(self._value_columns[-1] < grid.reach(i) <= self._width for i in range(len(grid)))
