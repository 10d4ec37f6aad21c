"""These show the data before any fit: a histogram and a box plot for each column, and their correlations."""

from __future__ import annotations

import math
from functools import partial

import numpy as np

from ..base.arrays import Floats
from ..base.formatting import DASH, date_text, short
from ..base.lazy import lazy
from ..base.messages import tr, trn
from ..data.column import Column, Kind
from ..data.description import Distribution, correlations
from ..design.rows import Rows
from ..workspace.state import State
from .chart import Chart, Notice
from .geometry import Extent, Viewport
from .shapes import Boxes, Ink, Label, Marker, Marks, Segments, Shape

DISTRIBUTIONS_PAGE = 12
CORRELATIONS_PAGE = 16
_WHOLE_LABEL_PIXELS = 38


class _ColumnsChart(Chart):
    """It is laid out on a square from 0 to 1."""

    framed = False
    quick_shapes = False
    follows_fit = True

    def __init__(self, state: State, columns: list[Column]) -> None:
        self.table, self.columns = state.table, columns
        self.key = (type(self), state.table, [column.id for column in columns])
        self.subject = type(self)
        self.work = 8 * state.table.size * len(columns)

    def frame(self, bounds: Extent | None) -> Extent:
        return Extent(0, 1, 0, 1)


class DistributionsChart(_ColumnsChart):
    @lazy
    def distributions(self) -> list[Distribution]:
        return [Distribution.of(self.table, column) for column in self.columns]

    def prepare(self) -> None:
        _ = self.distributions

    def shapes(self, viewport: Viewport, rows: Rows | None) -> list[Shape]:
        across = min(len(self.columns), 2 if len(self.columns) <= 6 else 3)
        down = max(math.ceil(len(self.columns) / across), 2)
        x_pixel, y_pixel = viewport.pixel
        shapes = []
        for i, (column, distribution) in enumerate(zip(self.columns, self.distributions, strict=True)):
            left, top = i % across / across, 1 - i // across / down
            cell = Extent(
                left + 14 * x_pixel,
                left + 1 / across - 14 * x_pixel,
                top - 1 / down + 8 * y_pixel,
                top - 6 * y_pixel,
            )
            shapes += _described(column, distribution, cell, viewport.pixel)
        return shapes


def _described(column: Column, d: Distribution, cell: Extent, pixel: tuple[float, float]) -> list[Shape]:
    room, up = cell.width / pixel[0], pixel[1]
    if column.kind is Kind.TEXT:
        counts = trn(
            "{count} level, {gaps:,} missing", "{count:,} levels, {gaps:,} missing", d.levels, gaps=d.missing
        )
    else:
        counts = trn(
            "{count} value, {gaps:,} missing", "{count:,} values, {gaps:,} missing", d.n, gaps=d.missing
        )
    shapes: list[Shape] = [
        Label(cell.left, cell.top, column.name, Ink.TEXT, (0, 0), room, bold=True),
        Label(cell.left, cell.top - 17 * up, counts, Ink.LINE if d.missing else Ink.GUIDE, (0, 0), room),
    ]
    if not d.n:
        return shapes
    floor, edges = cell.bottom + 34 * up, np.linspace(cell.left, cell.right, len(d.counts) + 1)
    heights = d.counts / d.counts.max() * (cell.top - 38 * up - floor)
    heights = np.where(d.counts > 0, heights.clip(up), 0)
    shapes.append(Boxes(edges[:-1], floor, edges[1:] - pixel[0], floor + heights, 0, 0.6, outlined=False))
    if not d.five:
        return [*shapes, Label(cell.left, cell.bottom, ", ".join(d.commonest), anchor=(0, 1), room=room)]
    low, high = d.five[0], d.five[-1]

    def place(values: tuple[float, ...]) -> Floats:
        shares = (np.array(values) - low) / (high - low) if high > low else np.full(len(values), 0.5)
        return np.asarray(cell.left + shares * cell.width)

    (_, q1, median, q3, _), (first, last), middle = place(d.five), place(d.whiskers), cell.bottom + 24 * up
    texts = [date_text(value)[:10] if column.kind is Kind.DATE else short(value) for value in d.five[::2]]
    if room > 8 * (sum(map(len, texts)) + 9):
        caption = tr("median {value}", value=texts[1])
        shapes.append(Label(cell.left + cell.width / 2, cell.bottom, caption, anchor=(0.5, 1)))
    return [
        *shapes,
        Segments(
            (first, q3, median),
            (middle, middle, middle - 5 * up),
            (q1, last, median),
            (middle, middle, middle + 5 * up),
            Ink.TEXT,
        ),
        Boxes(q1, middle - 5 * up, q3, middle + 5 * up, Ink.TEXT, 0.08),
        Marks(place(d.outliers), middle, Marker.FITTED),
        Label(cell.left, cell.bottom, texts[0], anchor=(0, 1)),
        Label(cell.right, cell.bottom, texts[2], anchor=(1, 1)),
    ]


class CorrelationsChart(_ColumnsChart):
    _NAMES = 0.22
    """The names take this share of the width, and of the height."""

    def __init__(self, state: State, down: list[Column], across: list[Column]) -> None:
        super().__init__(state, [*dict.fromkeys(down + across)])
        response = state.document.spec.response
        self._down, self._across = down, across
        self._chosen = (state.axis, response and response.column)
        self.key = (self.key, self._chosen, len(down))
        self._cell = (0.99 - self._NAMES) / max(len(down), len(across))
        self._top = self._NAMES + len(down) * self._cell

    @lazy
    def matrix(self) -> Floats:
        down, across = ([*map(self.columns.index, side)] for side in (self._down, self._across))
        return np.asarray(correlations(self.table, self.columns)[np.ix_(down, across)])

    def prepare(self) -> None:
        _ = self.matrix

    def pair_at(self, x: float, y: float) -> tuple[Column, Column] | None:
        """Return the columns for x and for y."""
        across, down = (math.floor(v / self._cell) for v in (x - self._NAMES, self._top - y))
        if 0 <= across < len(self._across) and 0 <= down < len(self._down):
            pair = self._across[across], self._down[down]
            return None if pair[0] is pair[1] else pair
        return None

    def shapes(self, viewport: Viewport, rows: Rows | None) -> list[Shape]:
        cell, (x_pixel, y_pixel) = self._cell, viewport.pixel
        shapes = self._names(x_pixel, y_pixel)
        for (down, across), value in np.ndenumerate(self.matrix):
            row, column, r = self._down[down], self._across[across], float(value)
            left, top = self._NAMES + across * cell, self._top - down * cell
            box = (left + x_pixel, top - y_pixel, left + cell - x_pixel, top - cell + y_pixel)
            if row is column or math.isnan(r):
                shapes.append(Boxes(*box, Ink.FAINT, 0.15, outlined=False))
            else:
                shapes.append(Boxes(*box, 0 if r > 0 else Ink.LINE, 0.04 + 0.6 * abs(r), outlined=False))
            if (column.id, row.id) == self._chosen:
                shapes.append(Boxes(*box, Ink.TEXT, 0))
            if row is not column:
                text = _spelled(r) if cell / x_pixel > _WHOLE_LABEL_PIXELS else _spelled(r).replace("0.", ".")
                shapes.append(Label(left + cell / 2, top - cell / 2, text, Ink.TEXT))
        return shapes

    def _names(self, x_pixel: float, y_pixel: float) -> list[Shape]:
        edge, cell = self._NAMES, self._cell
        beside = partial(
            Label, edge - 6 * x_pixel, colour=Ink.TEXT, anchor=(1, 0.5), room=edge / x_pixel - 10
        )
        below = partial(Label, colour=Ink.TEXT, anchor=(1, 0.5), room=edge / y_pixel * 1.15, angle=-50)
        return [
            *(beside(self._top - (i + 0.5) * cell, row.name) for i, row in enumerate(self._down)),
            *(below(edge + (i + 0.5) * cell, edge - 6 * y_pixel, c.name) for i, c in enumerate(self._across)),
        ]


def _spelled(r: float) -> str:
    if math.isnan(r):
        return DASH
    return "≈0" if 0 < abs(r) < 0.005 else f"{r:.2f}"


def distribution_pages(state: State) -> list[list[Column]]:
    return _paged([*state.table.columns], DISTRIBUTIONS_PAGE)


def correlation_pages(state: State) -> list[list[Column]]:
    """Any page can be set against any other, so that every pair can be reached."""
    return _paged(
        [column for column in state.table.columns if column.kind is not Kind.TEXT], CORRELATIONS_PAGE
    )


def _paged(columns: list[Column], length: int) -> list[list[Column]]:
    return [columns[start : start + length] for start in range(0, max(len(columns), 1), length)]


def distributions_chart(state: State, page: int = 1) -> Chart:
    if page > len(pages := distribution_pages(state)):
        return _no_page(len(pages))
    if not pages[0] or not state.table.order.count:
        return Notice(tr("There is no data yet."))
    return DistributionsChart(state, pages[page - 1])


def correlations_chart(state: State, down: int = 1, across: int = 1) -> Chart:
    if max(down, across) > len(pages := correlation_pages(state)):
        return _no_page(len(pages))
    if len(pages[0]) < 2:
        return Notice(tr("Correlations need two columns of numbers."))
    return CorrelationsChart(state, pages[down - 1], pages[across - 1])


def _no_page(count: int) -> Notice:
    return Notice(trn("The columns fill only {count} page.", "The columns fill only {count} pages.", count))
