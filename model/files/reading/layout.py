"""Where the table starts among the first rows of a file, and which row names its columns."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from .options import NO_HEADER, ReadOptions
from .spellings import VALUES, Cell, classify

_SIMPLE_UNIT = (
    r"[nµμumcdkMG]?(?:m|g|s|[lL]|V|A|W|J|N|Pa|Hz|mol|M|bar|Wh|Ω)|°[CF]?|K|C|%|min|h|hr|sec|ppm|ppb|rpm|rad"
    r"|deg ?[CF]?|dBA?|[lL]ux|lx|psi|ft|in|lbs?|mi|mph|[aA]\.?[uU]\.?|units?|days?|years?|USD|EUR|[$€£]|-"
)
_UNIT = re.compile(rf"[(\[].*[)\]]|(?:1|{_SIMPLE_UNIT})\^?[23²³]?(?:[/·* ](?:{_SIMPLE_UNIT})\^?-?[123²³]?)*")
_YEAR = re.compile(r"(?:1[89]|20)[0-9]{2}")
_PROFILED_ROWS = 40


@dataclass
class Grid:
    """Stripped cells in rows of equal length."""

    texts: list[list[str]]
    lengths: list[int] = field(default_factory=list)
    """The fields on each line, empty ones too, where the file tells."""
    _kinds: dict[int, list[Cell]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.texts)

    def kinds(self, row: int) -> list[Cell]:
        if row not in self._kinds:
            self._kinds[row] = [classify(text) for text in self.texts[row]]
        return self._kinds[row]

    def filled(self, row: int) -> int:
        return len(self.texts[row]) - self.texts[row].count("")

    def reach(self, row: int) -> int:
        """The position of the last cell that is filled, from 1."""
        texts = self.texts[row]
        return next((i for i in range(len(texts), 0, -1) if texts[i - 1]), 0)


@dataclass(frozen=True)
class Layout:
    """Rows count from 0."""

    header: int | None
    first: int
    width: int
    value_columns: tuple[int, ...]
    name_offset: int = 0
    """1 where the header has no field for a first column of row names, as R writes it."""
    open_ended: bool = True
    """Whether the table runs on to the last of the rows that were looked at."""

    def names(self, grid: Grid) -> list[str]:
        if self.header is None:
            return []
        first, *others = grid.texts[self.header]
        return [""] * self.name_offset + [re.sub(r"^#+\s*(?=[^#\s])", "", first), *others]


def find_layout(grid: Grid, options: ReadOptions) -> Layout:
    """Find the body of values, then climb from its middle to the first row that reads as names."""
    start = options.first_row - 1 if options.first_row else options.header_row or 0
    body = _body(grid, range(min(start, len(grid)), min(options.last_row or len(grid), len(grid))))
    if not body:
        filled = [row for row in range(len(grid)) if grid.filled(row)]
        top = max(filled[:10], key=grid.filled, default=0)
        header = top if options.header_row is None else options.header_row - 1
        first = options.first_row - 1 if options.first_row else header + 1
        width = max(map(grid.reach, filled), default=0)
        return Layout(header if 0 <= header < len(grid) else None, first, width, (), open_ended=False)
    finder = _Finder(grid, body[len(body) // 2 :][:_PROFILED_ROWS])
    found, first = finder.top()
    if options.header_row is not None:
        chosen = None if options.header_row == NO_HEADER else options.header_row - 1
        if chosen is None:
            first = first if found is None else found
        elif chosen != found:
            first = finder.below_headings(chosen)
        found = chosen if chosen is not None and chosen < len(grid) else None
    if options.first_row:
        first = options.first_row - 1
        found = found if found is not None and found < first else None
    offset = found is not None and finder.lacks_first_name(found)
    width = max(finder.width, 0 if found is None else grid.reach(found))
    return Layout(found, first, width, finder.columns, offset, body[-1] >= len(grid) - 2)


def _body(grid: Grid, rows: range) -> list[int]:
    """The first stretch of rows with values that is not dwarfed by another, as settings would be."""
    counts = {r: sum(kind in VALUES for kind in grid.kinds(r)) for r in rows if grid.filled(r)}
    stretches = [[*run] for valued, run in groupby(counts, lambda r: counts[r] > 0) if valued]
    weights = [sum(counts[r] - 0.9 for r in stretch) for stretch in stretches]
    sizeable = (
        stretch
        for stretch, weight in zip(stretches, weights, strict=True)
        if weight == max(weights) or (weight >= max(weights) / 2 and len(stretch) >= 3)
    )
    stretch = next(sizeable, [])
    fullest = sorted(counts[r] for r in stretch)[-min(3, len(stretch))] if stretch else 0
    return [r for r in stretch if counts[r] > fullest / 4]


class _Finder:
    def __init__(self, grid: Grid, sample: list[int]) -> None:
        self.grid = grid
        self.sample = sample
        self.width = max(map(grid.reach, sample))
        by_column = zip(*map(grid.kinds, sample), strict=True)
        self.columns = tuple(
            i
            for i, kinds in enumerate(by_column)
            if 0 < sum(kind in VALUES for kind in kinds) >= kinds.count(Cell.TEXT)
        )

    def _count(self, row: int, *wanted: Cell) -> int:
        kinds = self.grid.kinds(row)
        return sum(kinds[i] in wanted for i in self.columns)

    def _is_data(self, row: int) -> bool:
        """Beyond doubt. Rows with stray text count only once a header is found above them."""
        enough = min(2, len(self.columns) - self._count(row, Cell.GAP))
        return not self._count(row, Cell.TEXT) and self._count(row, *VALUES) >= max(enough, 1)

    def _is_heading(self, row: int) -> bool:
        words, values = self._count(row, Cell.TEXT), self._count(row, *VALUES)
        title = self.grid.reach(row) == 1 and self.width > 1
        return words > values and 2 * words >= len(self.columns) - 1 and not title

    def _interrupts_data(self, row: int) -> bool:
        texts = self.grid.texts
        after_data = row >= 3 and all(map(self._is_data, range(row - 3, row)))
        alike = len({texts[row][i] for i in self.columns}) == 1 < len(self.columns)
        repeated = texts[row] in texts[:row]
        return after_data or repeated or (alike and row > 0 and self._is_data(row - 1))

    def top(self) -> tuple[int | None, int]:
        """The header, if there is one, and the first row of data."""
        first = self.sample[0]
        for row in range(self.sample[0], -1, -1):
            if self._is_years(row):
                return row, self.below_headings(row)
            if self._is_heading(row) and not self._interrupts_data(row):
                return self._names_among(row), self.below_headings(row)
            if self._is_data(row):
                first = row
        while first and self._is_incomplete_data(first - 1):
            first -= 1
        if first and self._count(first - 1, Cell.TEXT) and self.grid.reach(first - 1) >= self.width:
            return first - 1, first
        return (first, first + 1) if self._is_scale(first) else (None, first)

    def _is_incomplete_data(self, row: int) -> bool:
        return not self._count(row, Cell.TEXT) and self._count(row, *VALUES, Cell.GAP) > 0

    def _numbers(self, row: int) -> list[str]:
        kinds = self.grid.kinds(row)
        return [self.grid.texts[row][i] for i in self.columns if kinds[i] is Cell.NUMBER]

    def _is_years(self, row: int) -> bool:
        def years(row: int) -> bool:
            return all(map(_YEAR.fullmatch, self._numbers(row)))

        numbers = self._numbers(row)
        if not numbers or not years(row) or len(set(numbers)) < len(numbers):
            return False
        named_above = row > 0 and self._is_heading(row - 1) and self.grid.filled(row - 1) >= self.width
        if named_above or any(map(self._is_data, range(row))):
            return False
        others = [r for r in self.sample[:5] if r != row and self._numbers(r)]
        complete = self._count(row, Cell.NUMBER, Cell.TEXT) == len(self.columns)
        return complete and bool(others) and not any(map(years, others))

    def _is_scale(self, row: int) -> bool:
        """Evenly spaced numbers after a label, such as wavelengths, unlike the row below them."""

        def even(row: int) -> bool:
            numbers = [float(text) for text in self._numbers(row) if text.isdecimal()]
            steps = {b - a for a, b in pairwise(numbers)}
            return len(numbers) >= max(3, len(self.columns) - 1) and len(steps) == 1 and 0 not in steps

        labelled = self.grid.kinds(row)[0] not in VALUES
        return labelled and row + 1 < len(self.grid) and even(row) and not even(row + 1)

    def _is_units(self, row: int) -> bool:
        cells = [text for text in self.grid.texts[row] if text]
        return 2 * sum(bool(_UNIT.fullmatch(text)) for text in cells) >= len(cells) > 0

    def _names_among(self, lowest: int) -> int:
        """Of several heading rows: the one above the units, or else the lowest that is full."""
        top = lowest
        while top and lowest - top < 4 and self._is_heading(top - 1):
            top -= 1
        rows = range(lowest, top - 1, -1)
        most = max(map(self.grid.filled, rows))
        full = [row for row in rows if self.grid.filled(row) >= most - (not self.grid.texts[row][0])]
        for row in rows:
            if row - 1 in full and self._is_units(row) and not self.grid.texts[row - 1][0].endswith(":"):
                return row - 1
        return full[0]

    def below_headings(self, header: int) -> int:
        row = header + 1
        while row < len(self.grid) and (
            self._is_heading(row) or self._is_rule(row) or self._is_label_row(row)
        ):
            row += 1
        return row

    def _is_rule(self, row: int) -> bool:
        """Or a blank row."""
        return bool(re.fullmatch(r"([-=:+ ]*(---|===)[-=:+ ]*)?", "".join(self.grid.texts[row])))

    def _is_label_row(self, row: int) -> bool:
        """Units of only some columns, or whole numbers that name channels under several headings."""
        if not self._count(row, *VALUES):
            return self._count(row, Cell.TEXT) > 0 and self._is_units(row)
        stacked = row >= 2 and self._is_heading(row - 1) and self._is_heading(row - 2)
        unkeyed = self.grid.kinds(row)[0] not in VALUES and all(
            self.grid.kinds(r)[0] in VALUES for r in self.sample
        )
        fractional = any(not text.isdecimal() for text in self._numbers(self.sample[0]))
        return stacked and unkeyed and fractional and all(map(str.isdecimal, self._numbers(row)))

    def lacks_first_name(self, header: int) -> bool:
        grid = self.grid
        if grid.lengths[header : header + 1] != [self.width - 1] or any(
            grid.reach(r) < self.width for r in self.sample
        ):
            return False
        firsts = [grid.texts[row][0] for row in self.sample]
        if 0 not in self.columns:
            return self.width - 1 in self.columns and len(set(firsts)) == len(firsts)
        return firsts == [str(row - header) for row in self.sample]
