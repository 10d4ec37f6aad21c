"""These find and turn tables that have a variable in each row."""

from collections.abc import Sequence
from typing import TypeVar

from ...base import limits
from ...data.column import Kind
from ...data.table import Table
from ..options import ReadOptions
from ..values.spellings import VALUES, classify

T = TypeVar("T")
_FEWEST_CASES = 4


def may_lie_sideways(table: Table, names: Sequence[str]) -> bool:
    """Such a table is wide, has names down its first column, and values or nothing along its top."""
    first, *others = table.columns
    cases = [column for column in others if column.kind is not Kind.TEXT]
    is_wide = len(cases) >= max(_FEWEST_CASES, table.size + 1, len(others) - 2)
    has_names = first.kind is Kind.TEXT and len(first.labels) >= table.size
    valued = sum(classify(name) in VALUES for name in names[1:]) if is_wide else 0
    return is_wide and has_names and (not any(names) or 2 * valued > len(others))


def turned(rows: Sequence[Sequence[T | str]], options: ReadOptions) -> list[list[T | str]]:
    """Return the columns as rows. Titles and notes, which fill few cells, are left out first."""
    rows = rows[(options.header_row or options.first_row or 1) - 1 : options.last_row]
    filled = [sum(cell != "" for cell in row) for row in rows]
    least = max(2, max(filled, default=0) / 4)
    kept = [row for row, count in zip(rows, filled, strict=True) if count >= least]
    limits.COLUMNS.check(len(kept))
    return [[*column] for column in zip(*kept, strict=True)]
