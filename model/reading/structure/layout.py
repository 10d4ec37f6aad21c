"""This finds where the table starts among a file's first rows, and which row names its columns."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import groupby

from ..options import NO_HEADER, ReadOptions
from ..values.spellings import VALUES
from .grid import Grid
from .headings import Headings

_PROFILED_ROWS = 40
_LONE_VALUE = 0.03
"""A row's first value counts for this much, as a row with only one is more often a setting."""


@dataclass(frozen=True)
class Layout:
    """Rows count from 0."""

    header: int | None
    first: int
    width: int
    value_columns: tuple[int, ...]
    name_offset: int = 0
    """This is 1 where the header has no field for a first column of row names, as R writes it."""
    open_ended: bool = True
    """This says whether the table runs on to the last of the rows that were looked at."""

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
    finder = Headings(grid, body[len(body) // 2 :][:_PROFILED_ROWS])
    found, first = finder.top()
    if options.header_row is not None:
        chosen = None if options.header_row == NO_HEADER else options.header_row - 1
        if chosen is None:
            first = first if found is None else found
        elif chosen != found:
            first = finder.below(chosen)
        found = chosen if chosen is not None and chosen < len(grid) else None
    if options.first_row:
        first = options.first_row - 1
        found = found if found is not None and found < first else None
    offset = found is not None and finder.lacks_first_name(found)
    width = max(finder.width, 0 if found is None else grid.reach(found))
    return Layout(found, first, width, finder.columns, offset, body[-1] >= len(grid) - 2)


def _body(grid: Grid, rows: range) -> list[int]:
    """Return the first stretch of rows with values that is not dwarfed by another, as settings would be."""
    counts = {
        r: sum(map(grid.kinds(r).count, VALUES))
        for r in rows
        if grid.filled(r) and not (grid.is_comment(r) and not grid.texts[r][0][1:].isdecimal())
    }
    stretches = [[*run] for valued, run in groupby(counts, lambda r: counts[r] > 0) if valued]
    weights = [sum(counts[r] - 1 + _LONE_VALUE for r in stretch) for stretch in stretches]
    sizeable = (
        stretch
        for stretch, weight in zip(stretches, weights, strict=True)
        if weight == max(weights) or (weight >= max(weights) / 2 and len(stretch) >= 3)
    )
    stretch = next(sizeable, [])
    fullest = sorted(counts[r] for r in stretch)[-min(3, len(stretch))] if stretch else 0
    return [r for r in stretch if counts[r] > fullest / 4]
