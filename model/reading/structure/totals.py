"""Rows that summarise the data and must not be fitted with it, and the notes that follow them."""

from __future__ import annotations

import math
import re

import numpy as np

from ...arrays import Mask
from ..values.raw import RawColumn, grid_of
from ..values.spellings import VALUES, Cell
from .grid import Grid

_TOTAL = (
    r"totals?|sums?|summe|(?:ins)?gesamt(?:summe)?|totale|totaal|totalt|i alt|suma|итого|всего|Σ"
    r"|合 *[计計]|总 *计|總 *計"
)
_MEAN = r"means?|averages?|avg|median|overall|mittelwert|durchschnitt|moyenne|promedio|media|平均值?"
_SUMMARY = re.compile(rf"(?i)(?:grand |sub-?)?(?:{_TOTAL}|{_MEAN})\.?(?:[\s:(].*)?|all(?: [a-z]+s)?")
_STATISTIC = re.compile(
    r"(?i)%? ?(?:min(?:imum)?|max(?:imum)?|count|n|s\.?[de]\.?m?|st(?:d|andard|\.)? ?(?:dev|err)\w*|std"
    r"|var(?:iance)?|range|cv|rsd)\W*"
)
_SUBTOTAL = rf"(?i)^(?:sub-?)?(?:{_TOTAL})\b|\b(?:sub-?)?total$"
_TAIL = 30
_MOST_SUBTOTALS = 2000


class Totals:
    def __init__(self, columns: list[RawColumn], value_columns: tuple[int, ...], kept: Mask) -> None:
        self._columns, self._value_columns, self._kept = columns, value_columns, kept

    def footer_start(self, end: int) -> int:
        """Other statistics and rows without values go with a footer, but only below one."""
        rows = np.flatnonzero(self._kept[max(end - 100_000, 0) : end])[-_TAIL:] + max(end - 100_000, 0)
        grid = grid_of(self._columns, rows)
        first, statistics = len(rows), 0
        for i in range(len(rows) - 1, 0, -1):
            row, label = int(rows[i]), self._label(grid, i)
            is_statistic = bool(_STATISTIC.fullmatch(label))
            statistics += is_statistic
            apart = not self._kept[row - 1]
            if self._is_footer(grid, i, row) or (is_statistic and (statistics > 1 or apart or label == "n")):
                first = i
            elif grid.count(i, self._value_columns, *VALUES) and not (
                is_statistic or self._is_wordy_key(grid, i)
            ):
                break
        return int(rows[first - 1]) + 1 if first else end

    def among_the_data(self, end: int) -> tuple[list[int], list[int]]:
        """Rows labelled as totals: those that add up the rows beside them, and those that do not."""
        labelled = np.empty(0, np.intp)
        for column in self._columns[:2]:
            if (
                len(column.texts)
                and column.texts.str.contains_any(
                    ["tot", "sum", "gesamt", "计", "計"], ascii_case_insensitive=True
                ).any()
            ):
                labelled = np.union1d(
                    labelled, column.places[column.texts.str.contains(_SUBTOTAL).to_numpy()]
                )
        rows: list[int] = labelled[(labelled < end) & self._kept[labelled]].tolist()
        if len(rows) > _MOST_SUBTOTALS:
            return [], rows
        sums: list[int] = []
        others: list[int] = []
        for before, row, after in zip([-1, *rows], rows, [*rows[1:], end], strict=False):
            adds_up = self._adds_up(row, slice(before + 1, row)) or self._adds_up(row, slice(row + 1, after))
            named = "sub" in self._label(grid_of(self._columns, np.array([row])), 0).lower()
            (sums if adds_up or named else others).append(row)
        return sums, others

    def _label(self, grid: Grid, i: int) -> str:
        """Text ahead of the row's values. Text after them is a remark."""
        for text, kind in zip(grid.texts[i], grid.kinds(i), strict=True):
            if kind is Cell.TEXT or kind in VALUES:
                return text if kind is Cell.TEXT else ""
        return ""

    def _is_wordy_key(self, grid: Grid, i: int) -> bool:
        """Words in a first column of numbers or dates."""
        wordy = grid.kinds(i)[0] is Cell.TEXT and not re.search("[0-9]", grid.texts[i][0])
        return wordy and 0 in self._value_columns

    def _is_footer(self, grid: Grid, i: int, row: int) -> bool:
        label, apart = self._label(grid, i), not self._kept[row - 1]
        if not grid.count(i, self._value_columns, *VALUES):
            return (apart or grid.kinds(i)[0] is Cell.TEXT) and grid.count(
                i, self._value_columns, Cell.TEXT
            ) > 0
        if label and self._columns[grid.texts[i].index(label)].texts.eq(label).sum() > 1:
            return False
        if _SUMMARY.fullmatch(label) or (label.endswith(":") and not self._label(grid, 0).endswith(":")):
            return True
        if self._is_wordy_key(grid, i) and (apart or grid.kinds(0)[0] is Cell.DATE):
            return True
        if grid.kinds(i)[0] in VALUES or np.count_nonzero(self._kept[: min(row, 100)]) < 3:
            return False
        unlabelled = not grid.texts[i][0]
        if unlabelled and apart and all(grid.texts[j][0] for j in range(i)):
            return True
        return self._adds_up(row, slice(0, row), 1 if unlabelled or self._is_wordy_key(grid, i) else 2)

    def _adds_up(self, row: int, others: slice, fewest: int = 1) -> bool:
        """Whether the row's numbers are the sums of the others', in at least `fewest` columns."""
        columns = [column for column in self._columns if abs(column.values[row]) > 0]
        kept = self._kept[others]
        if len(columns) < fewest or np.count_nonzero(kept[:100]) < 2:
            return False
        with np.errstate(over="ignore", invalid="ignore"):
            sums = (float(np.nansum(column.values[others], where=kept)) for column in columns)
            return all(
                math.isclose(s, c.values[row], rel_tol=1e-4) for s, c in zip(sums, columns, strict=True)
            )
