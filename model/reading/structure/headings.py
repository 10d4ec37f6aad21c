"""This tells a header from titles, settings, units and data, by the columns that hold values below it."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import pairwise

from ..values.spellings import COMPOUND_UNIT, CURRENCY, VALUES, Cell
from .grid import Grid

_UNIT = re.compile(rf"[(\[].*[)\]]|{COMPOUND_UNIT}|{CURRENCY}|[-1]|TS|RN")
_YEAR = re.compile(r"(?:1[89]|20)[0-9]{2}")
_MOST_HEADING_ROWS = 8


class Headings:
    def __init__(self, grid: Grid, sample: list[int]) -> None:
        """`sample` is some rows that are surely data."""
        if not any(Cell.MEASURE in grid.kinds(row) for row in sample):
            grid = replace(grid, measures_are_text=True)  # So 10 mg above plain numbers is a name.
        self.grid = grid
        self.sample = sample
        self.width = max(map(grid.reach, sample))
        by_column = zip(*map(grid.kinds, sample), strict=True)
        self.columns = tuple(
            i
            for i, kinds in enumerate(by_column)
            if 0 < sum(kind in VALUES for kind in kinds) >= kinds.count(Cell.TEXT)
        )

    def top(self) -> tuple[int | None, int]:
        """Return the header, if there is one, and the first row of data. It climbs from the sample."""
        first = self.sample[0]
        for row in range(self.sample[0], -1, -1):
            if self._is_years(row):
                return row, self.below(row)
            if self._is_heading(row) and not self._interrupts_data(row):
                return self._names_among(row), self.below(row)
            if self._is_data(row):
                first = row
        while first and self._is_incomplete_data(first - 1):
            first -= 1
        if first and self._count(first - 1, Cell.TEXT) and self.grid.reach(first - 1) >= self.width:
            is_data = self.grid.kinds(first - 1)[0] in VALUES
            return (None, first - 1) if is_data else (first - 1, first)
        if 2 * self.grid.reach(first) < self.width:
            return None, first + 1  # It gives the table's size, or its range of years.
        return (first, first + 1) if self._is_numbered(first) or self._is_counted(first) else (None, first)

    def below(self, header: int) -> int:
        """Return the first row after the header's units, rules and other headings."""
        row = header + 1
        while row < len(self.grid) and (
            self._is_heading(row) or self._is_rule(row) or self._is_label_row(row)
        ):
            row += 1
        return row

    def lacks_first_name(self, header: int) -> bool:
        """R writes row names without a name above them, and reads such a file back the same way."""
        grid = self.grid
        if not grid.lengths or grid.lengths[header] != self.width - 1:
            return False
        firsts = [grid.texts[row][0] for row in self.sample]
        if any(grid.reach(row) < self.width for row in self.sample) or len(set(firsts)) < len(firsts):
            return False
        named = self.width - 1 in self.columns or grid.opens_with_quote.issuperset(self.sample)
        return 0 not in self.columns or (named and all(map(str.isdecimal, firsts)))

    def _count(self, row: int, *wanted: Cell) -> int:
        return self.grid.count(row, self.columns, *wanted)

    def _numbers(self, row: int) -> list[str]:
        kinds = self.grid.kinds(row)
        return [self.grid.texts[row][i] for i in self.columns if kinds[i] is Cell.NUMBER]

    def _is_data(self, row: int) -> bool:
        """Tell whether that is beyond doubt.

        Rows with stray text count only once a header is found above them.
        """
        enough = min(2, len(self.columns) - self._count(row, Cell.GAP))
        return not self._count(row, Cell.TEXT) and self._count(row, *VALUES) >= max(enough, 1)

    def _is_incomplete_data(self, row: int) -> bool:
        return not self._count(row, Cell.TEXT) and self._count(row, *VALUES, Cell.GAP) > 0

    def _is_heading(self, row: int) -> bool:
        words, values = self._count(row, Cell.TEXT), self._count(row, *VALUES)
        title = self.grid.reach(row) == 1 and self.width > 1
        return words > values and 2 * words >= len(self.columns) - 1 and not title

    def _is_rule(self, row: int) -> bool:
        """A blank row counts as a rule too."""
        return bool(re.fullmatch(r"([-=:+ ]*(---|===)[-=:+ ]*)?", "".join(self.grid.texts[row])))

    def _is_units(self, row: int) -> bool:
        cells = [text for text in self.grid.texts[row] if text]
        return 2 * sum(bool(_UNIT.fullmatch(text)) for text in cells) >= len(cells) > 0

    def _interrupts_data(self, row: int) -> bool:
        """Tell whether a row of words is a remark within the table, with the real header further up."""
        grid = self.grid
        if grid.texts[row] in grid.texts[:row]:
            return True
        if grid.is_remark(row, self.columns) and any(
            grid.reach(above) == grid.reach(row) and (self._is_data(above) or self._is_heading(above))
            for above in [above for above in range(row) if grid.filled(above)][-1:]
        ):
            return True
        if grid.is_comment(row):
            above = next(
                (r for r in range(row - 1, -1, -1) if grid.filled(r) and not grid.is_comment(r)), None
            )
            return (
                above is not None
                and grid.reach(above) == self.width
                and (self._is_data(above) or self._is_heading(above))
            )
        start = next((r + 1 for r in range(row - 1, -1, -1) if not grid.filled(r)), 0)
        data = sum(self._is_data(r) and grid.reach(r) >= self.columns[-1] for r in range(start, row))
        alike = len({grid.texts[row][i] for i in self.columns}) == 1 < len(self.columns)
        wordy = any(" " in text for text in grid.texts[row]) and row >= 2 and self._is_heading(row - 2)
        # Settings beside a name look like data of one column, so that needs more proof.
        return (
            len(self.columns) > 1
            and data >= (1 if alike or wordy else 2)
            and self._leads_with_values(start, row)
        )

    def _leads_with_values(self, start: int, stop: int) -> bool:
        """Or has a header of its own, as settings do not."""
        return 0 in self.columns or any(map(self._is_heading, range(start, stop - 1)))

    def _names_among(self, lowest: int) -> int:
        """Of several heading rows, take the one above the units, or else the first that names every column.

        With two columns, a setting such as "Operator, Kim" looks the same, so there it is the last.
        """
        grid, top = self.grid, lowest
        while top and lowest - top < _MOST_HEADING_ROWS - 1 and self._is_part_of_head(top - 1, lowest):
            top -= 1
        if top == lowest > 0 and self._is_units(lowest) and self._numbers_channels(lowest - 1):
            return lowest - 1
        rows = [
            row for row in range(top, lowest + 1) if row == lowest or not grid.texts[row][0].endswith(":")
        ]
        rows = [row for row in rows if Cell.NUMBER not in grid.kinds(row)] or rows
        most = min(max(map(grid.filled, rows)), self.width)
        full = [row for row in rows if grid.filled(row) >= most - (not grid.texts[row][0])]
        for row in rows:
            if row - 1 in full and self._is_units(row):
                return row - 1
        distinct = [
            row
            for row in full
            if len({*grid.texts[row]} - {""}) == grid.filled(row) == self.width > 2
            and not grid.is_comment(row)
            and not self._count(row, *VALUES)
        ]
        return distinct[0] if distinct else full[-1]

    def _is_part_of_head(self, row: int, lowest: int) -> bool:
        """Above a row that leaves columns unnamed, rows that are nearly blank do not end the search."""
        reach = self.grid.reach(row)
        if reach > self.width and self.grid.texts[row][reach - 1].endswith("."):
            return False  # It is a sentence.
        is_sparse = not self._count(row, *VALUES) and reach != 1
        return self._is_heading(row) or (is_sparse and self._count(lowest, Cell.EMPTY) > 1)

    def _numbers_channels(self, row: int) -> bool:
        """An oscilloscope names its channels 1, 2 and so on, above their units."""
        names = self.grid.texts[row][: self.width]
        return (
            len({*names} - {""}) == self.width
            and self.grid.kinds(row)[0] is Cell.TEXT
            and all(map(str.isdecimal, self._numbers(row)))
        )

    def _is_label_row(self, row: int) -> bool:
        """Tell whether a row has units of only some columns, or channel numbers under other headings."""
        if not self._count(row, *VALUES):
            is_stacked = not self.grid.texts[row][0] and all(self.grid.texts[r][0] for r in self.sample)
            return self._count(row, Cell.TEXT) > 0 and (self._is_units(row) or is_stacked)
        numbers = self._numbers(row)
        if not self.grid.texts[row][0] and numbers == [str(i + 1) for i in range(max(len(numbers), 2))]:
            return row > 0 and self._count(row - 1, Cell.EMPTY) > 0  # They are trials, under one name.
        stacked = row >= 2 and self._is_heading(row - 1) and self._is_heading(row - 2)
        keyed = all(self.grid.kinds(r)[0] in VALUES for r in self.sample)
        fractional = not all(map(str.isdecimal, self._numbers(self.sample[0])))
        whole = all(map(str.isdecimal, self._numbers(row)))
        return stacked and keyed and self.grid.kinds(row)[0] not in VALUES and fractional and whole

    def _is_years(self, row: int) -> bool:
        def years(row: int) -> bool:
            return all(map(_YEAR.fullmatch, self._numbers(row)))

        grid, numbers = self.grid, self._numbers(row)
        if not numbers or not years(row) or grid.kinds(row)[0] in VALUES:
            return False
        if not all(0 < abs(int(a) - int(b)) <= 50 for a, b in pairwise(numbers)):
            return False
        names = (grid.texts[r][: self.width] for r in range(max(row - 3, 0), row) if self._is_heading(r))
        if any(
            len({*cells} - {""}) >= max(grid.filled(row), self.width - 1 + bool(cells[0])) for cells in names
        ) or any(map(self._is_data, range(row))):
            return False
        others = [r for r in self.sample[:5] if r != row and self._numbers(r)]
        complete = self._count(row, Cell.NUMBER, Cell.TEXT) == len(self.columns)
        return complete and bool(others) and not any(map(years, others))

    def _is_counted(self, row: int) -> bool:
        """pandas names columns 0, 1 and so on, and writes even whole values below them as 4.0."""
        if self.grid.texts[row][: self.width] != [str(i) for i in range(self.width)]:
            return False
        numbers = [text for r in range(row + 1, len(self.grid))[:50] for text in self._numbers(r)]
        return (
            len(numbers) > 2 * self.width
            and all("." in text for text in numbers)
            and (self.width > 2 or any(text.endswith(".0") or len(text) > 12 for text in numbers))
        )

    def _is_numbered(self, row: int) -> bool:
        """Tell whether a label and whole numbers name the columns: 0, 1, 2, or wavelengths."""

        def whole(row: int) -> list[int]:
            return [int(text) for text in self._numbers(row) if text.isdecimal() and len(text) < 16]

        def even(numbers: list[int]) -> bool:
            steps = {b - a for a, b in pairwise(numbers)}
            return len(numbers) >= 3 and len(steps) == 1 and 0 not in steps

        numbers, below = whole(row), [r for r in self.sample if r != row]
        if self.grid.kinds(row)[0] in VALUES or not below or len(numbers) < max(len(self.columns) - 1, 2):
            return False
        if not self.grid.texts[row][0] and numbers == [*range(len(numbers))]:
            return True
        longest = max(len(re.split("[.,]", text)[0]) for r in below for text in self._numbers(r) or [""])
        towering = numbers == sorted({*numbers}) and len(str(numbers[0])) > max(longest, 2)
        return towering or (even(numbers) and not even(whole(row + 1)))
