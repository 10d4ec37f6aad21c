"""These find the rows that summarise the data and must not be fitted, and the notes after them.

A label alone is never enough: the row's values or its place must say so too.
"""

from __future__ import annotations

import re
from collections.abc import Callable

import numpy as np

from ...base.arrays import Floats, Mask
from ...base.formatting import exact
from ...base.lazy import lazy
from ..values.numbers import OTHER_MARK, Numerals
from ..values.raw import RawColumn, grid_of
from ..values.spellings import VALUES, Cell
from .grid import Grid

_TOTAL = (
    r"totals?|sums?|summe|(?:ins)?gesamt(?:summe)?|totale|totaal|totalt|i alt|suma|итого|всего|Σ"
    r"|合 *[计計]|总 *计|總 *計"
)
_MEAN = r"means?|averages?|avg|mittelwert|durchschnitt|moyenne|promedio|media|平均值?"
_FigureOf = Callable[[Floats], float]
_SUMMARIES: dict[str, tuple[_FigureOf, ...]] = {
    rf"(?:grand |sub-?)?(?:{_TOTAL}|overall)\.?(?:[\s:(].*)?|all(?: [a-z]+s)?|.* total": (np.sum, np.mean),
    rf"(?:{_MEAN})\.?(?:[\s:(].*)?": (np.mean,),
    "median": (np.median,),
    "min(?:imum)?": (np.min,),
    "max(?:imum)?": (np.max,),
    "count|n": (len,),
    r"s\.?d|st(?:d|andard|\.)? ?dev\w*|std": (np.std, lambda values: float(np.std(values, ddof=1))),
    r"s\.?e\.?m?|st(?:d|andard|\.)? ?err\w*": (lambda values: np.std(values, ddof=1) / len(values) ** 0.5,),
    "var(?:iance)?": (np.var, lambda values: float(np.var(values, ddof=1))),
    "range": (np.ptp,),
    "cv|rsd": (lambda values: 100 * np.std(values, ddof=1) / np.mean(values),),
}
_SUBTOTAL = rf"(?i)^(?:sub-?)?(?:{_TOTAL})\b|\b(?:sub-?)?total$"
_TAIL = 30
_FEWEST_FOR_HALF = 5
_MOST_SUBTOTALS = 2000


def _figures_named(label: str) -> tuple[_FigureOf, ...]:
    return next(
        (figures for names, figures in _SUMMARIES.items() if re.fullmatch(rf"(?i)%? ?(?:{names})\W*", label)),
        (),
    )


def _readings(column: RawColumn) -> list[Floats]:
    """Read a column with each decimal mark that it may have, as that is not known yet."""
    if not len(column.texts):
        return [column.values]
    numerals, readings = Numerals(column.texts, column.values), [column.values.copy() for _ in OTHER_MARK]
    for values, mark in zip(readings, OTHER_MARK, strict=True):
        values[column.places] = numerals.values(mark, strict=True)
    return readings


def _is_towering_sum(total: float, values: Floats, among: Mask) -> bool:
    with np.errstate(all="ignore"):
        towers = abs(total) > 2.5 * np.fmax.reduce(values, where=among, initial=0)
        return bool(towers and np.isclose(np.nansum(values, where=among), total, 1e-4, 0))


class Totals:
    def __init__(self, columns: list[RawColumn], value_columns: tuple[int, ...], kept: Mask) -> None:
        self._columns, self._value_columns, self._kept = columns, value_columns, kept
        self._only_named: list[int] = []
        self._read: dict[int, list[Floats]] = {}

    def footer_start(self, end: int) -> int:
        """Other statistics and rows without values go with a footer, but only below one."""
        rows = np.flatnonzero(self._kept[max(end - 100_000, 0) : end])[-_TAIL:] + max(end - 100_000, 0)
        first, last = len(rows), rows[-1:]
        # Most tables end in a row that starts with a number, and so has no label.
        if len(last) and not np.isnan(self._columns[0].values[last]).any():
            return int(rows[-2 if self._is_bare_total(int(last[0])) else -1]) + 1
        grid = grid_of(self._columns, rows)
        for i in range(len(rows) - 1, 0, -1):
            if self._is_footer(grid, i, int(rows[i])):
                first = i
            elif _figures_named(self._label(grid, i)):
                self._only_named.append(int(rows[i]))
            elif grid.count(i, self._value_columns, *VALUES) and not self._is_wordy_key(grid, i):
                break
        return int(rows[first - 1]) + 1 if first else end

    def among_the_data(self, end: int) -> tuple[list[int], list[int]]:
        """Return the totals that add up the rows beside them, and the rows that are only called so."""
        rows: list[int] = np.flatnonzero((self._kept & ~self._ordinary)[:end]).tolist()
        sums = []
        if len(rows) <= _MOST_SUBTOTALS:
            for before, row, after in zip([-1, *rows], rows, [*rows[1:], end], strict=False):
                if any(
                    self._sums_up(row, beside, (np.sum,))
                    for beside in (slice(before + 1, row), slice(row + 1, after))
                ):
                    sums.append(row)
        if (top := int(self._kept.argmax())) not in sums and self._is_bare_total(top, end):
            sums.append(top)
        return sums, sorted({*rows, *(row for row in self._only_named if row < end)} - {*sums})

    def _label(self, grid: Grid, i: int) -> str:
        """Return the text ahead of the row's values. Text after them is a remark."""
        for text, kind in zip(grid.texts[i], grid.kinds(i), strict=True):
            if kind is Cell.TEXT or kind in VALUES:
                return text if kind is Cell.TEXT else ""
        return ""

    def _is_wordy_key(self, grid: Grid, i: int) -> bool:
        """Tell whether the row has words in a first column of numbers or dates."""
        wordy = grid.kinds(i)[0] is Cell.TEXT and not re.search("[0-9]", grid.texts[i][0])
        return wordy and 0 in self._value_columns

    def _is_footer(self, grid: Grid, i: int, row: int) -> bool:
        label, apart = self._label(grid, i), not self._kept[row - 1]
        if not grid.count(i, self._value_columns, *VALUES):
            has_words = grid.count(i, self._value_columns, Cell.TEXT) > 0 and not grid.is_remark(
                i, self._value_columns
            )
            return has_words and (apart or grid.kinds(i)[0] is Cell.TEXT)
        figures = _figures_named(label)
        is_set_off = label.endswith(":") and not self._label(grid, 0).endswith(":")
        if label and self._columns[grid.texts[i].index(label)].texts.eq(label).sum() > 1:
            return False
        if is_set_off or (
            self._is_wordy_key(grid, i) and (figures or apart or grid.kinds(0)[0] is Cell.DATE)
        ):
            return True
        if figures:
            return apart or self._sums_up(row, slice(0, row), figures)
        if grid.kinds(i)[0] in VALUES:
            return self._is_bare_total(row)
        if np.count_nonzero(self._kept[: min(row, 100)]) < 3:
            return False
        unlabelled = not grid.texts[i][0]
        if unlabelled and apart and all(grid.texts[j][0] for j in range(i)):
            return True
        return self._adds_up_exactly(row, 1 if unlabelled or self._is_wordy_key(grid, i) else 2)

    @lazy
    def _ordinary(self) -> Mask:
        """These rows are kept, and are not called a total."""
        ordinary, hints = self._kept.copy(), ["tot", "sum", "gesamt", "计", "計"]
        for column in self._columns[:2]:
            if len(column.texts) and column.texts.str.contains_any(hints, ascii_case_insensitive=True).any():
                ordinary[column.places[column.texts.str.contains(_SUBTOTAL).to_numpy()]] = False
        return ordinary

    def _numbers(self, i: int) -> list[Floats]:
        if i not in self._read:
            self._read[i] = _readings(self._columns[i])
        return self._read[i]

    def _sums_up(self, row: int, beside: slice, figures: tuple[_FigureOf, ...]) -> bool:
        """Tell whether at least half of the row's numbers are such figures of the rows beside it."""

        def agrees(values: Floats) -> bool:
            others = values[beside][self._ordinary[beside] & ~np.isnan(values[beside])]
            rounding = 0.5 * 10.0 ** -len(exact(values[row]).partition(".")[2])
            within = max(min(rounding, 0.05 * abs(values[row])), 0.005 * abs(values[row]))
            return len(others) > 1 and any(abs(figure(others) - values[row]) <= within for figure in figures)

        with np.errstate(all="ignore"):
            filled = [
                readings
                for readings in map(self._numbers, self._value_columns)
                if any(abs(values[row]) > 0 for values in readings)
            ]
            agreeing = sum(any(map(agrees, readings)) for readings in filled)
            # In a short table, one column of two agrees by chance too easily.
            is_short = int(np.count_nonzero(self._ordinary[beside])) < _FEWEST_FOR_HALF
            return 2 * agreeing >= len(filled) + is_short and agreeing > 0

    def _is_bare_total(self, row: int, end: int | None = None) -> bool:
        """Tell whether, whatever its label, each of a row's numbers is the sum of all the others.

        Doubling series and very short tables do that by themselves, so it must also tower over them.
        """
        others, count = self._kept[: end or row].copy(), 0
        others[row : row + 1] = False
        # Columns that are numbers already go first, as one of them nearly always settles it.
        for i in sorted(self._value_columns, key=lambda i: len(self._columns[i].texts)):
            column = self._columns[i]
            if not re.search("[0-9]", column.cells_at(np.array([row]))[0]):
                continue
            readings = [column.values] if abs(column.values[row]) >= 0 else self._numbers(i)
            if not any(_is_towering_sum(values[row], values[: len(others)], others) for values in readings):
                return False
            count += 1
        return count > 1 and int(np.count_nonzero(others)) >= _FEWEST_FOR_HALF

    def _adds_up_exactly(self, row: int, fewest: int) -> bool:
        """Without a label, each of at least `fewest` numbers must be the sum of its column."""
        columns = [column.values for column in self._columns if abs(column.values[row]) > 0]
        with np.errstate(all="ignore"):
            return len(columns) >= fewest and all(
                np.isclose(np.nansum(values[:row], where=self._kept[:row]), values[row], 1e-4, 0)
                for values in columns
            )
