"""The data before any fit: a histogram and a box plot for each column, and their correlations."""

from __future__ import annotations

import math

import numpy as np

from ..arrays import Floats
from ..data.column import Column, Kind
from ..data.description import Distribution, correlations
from ..formatting import DASH, counted, date_text, short
from ..lazy import lazy
from ..regression.rows import Rows
from ..state import State
from .chart import Chart, Notice
from .geometry import Extent, Viewport
from .shapes import Boxes, Ink, Label, Marker, Marks, Segments, Shape

PAGE = 12


class _ColumnsChart(Chart):
    """Laid out on a square from 0 to 1."""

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
    present = counted(d.levels, "level") if column.kind is Kind.TEXT else counted(d.n, "value")
    counts = f"{present}, {d.missing:,} missing"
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
        *[Label(cell.left + cell.width / 2, cell.bottom, f"median {texts[1]}", anchor=(0.5, 1))]
        * (room > 8 * (sum(map(len, texts)) + 9)),
    ]


class CorrelationsChart(_ColumnsChart):
    _NAMES = 0.22
    """The share of the width, and of the height, that the names take."""

    def __init__(self, state: State, columns: list[Column]) -> None:
        super().__init__(state, columns)
        response = state.document.spec.response
        self._chosen = (state.axis, response and response.column)
        self.key = (self.key, self._chosen)
        self._cell = (0.99 - self._NAMES) / len(columns)

    @lazy
    def matrix(self) -> Floats:
        return correlations(self.table, self.columns)

    def prepare(self) -> None:
        _ = self.matrix

    def pair_at(self, x: float, y: float) -> tuple[Column, Column] | None:
        """The columns for x and for y."""
        across, down = (math.floor(v / self._cell) for v in (x - self._NAMES, 0.99 - y))
        inside = 0 <= across < len(self.columns) and 0 <= down < len(self.columns)
        return (self.columns[across], self.columns[down]) if inside and across != down else None

    def shapes(self, viewport: Viewport, rows: Rows | None) -> list[Shape]:
        cell, (x_pixel, y_pixel) = self._cell, viewport.pixel
        shapes: list[Shape] = []
        for down, row in enumerate(self.columns):
            top, middle = 0.99 - down * cell, (down + 0.5) * cell
            shapes += [
                Label(
                    self._NAMES - 6 * x_pixel,
                    0.99 - middle,
                    row.name,
                    Ink.TEXT,
                    (1, 0.5),
                    self._NAMES / x_pixel - 10,
                ),
                Label(
                    self._NAMES + middle,
                    self._NAMES - 6 * y_pixel,
                    row.name,
                    Ink.TEXT,
                    (1, 0.5),
                    self._NAMES / y_pixel * 1.15,
                    -50,
                ),
            ]
            for across, column in enumerate(self.columns):
                r, left = float(self.matrix[down, across]), self._NAMES + across * cell
                box = (left + x_pixel, top - y_pixel, left + cell - x_pixel, top - cell + y_pixel)
                if across == down or math.isnan(r):
                    shapes.append(Boxes(*box, Ink.FAINT, 0.15, outlined=False))
                else:
                    shapes.append(Boxes(*box, 0 if r > 0 else Ink.LINE, 0.04 + 0.6 * abs(r), outlined=False))
                if (column.id, row.id) == self._chosen:
                    shapes.append(Boxes(*box, Ink.TEXT, 0))
                if across != down:
                    shapes.append(Label(left + cell / 2, top - cell / 2, _spelled(r), Ink.TEXT))
        return shapes


def _spelled(r: float) -> str:
    if math.isnan(r):
        return DASH
    return "≈0" if 0 < abs(r) < 0.005 else f"{r:.2f}"


def page_count(state: State, *, numeric: bool) -> int:
    return max(math.ceil(len(_columns(state, numeric)) / PAGE), 1)


def _columns(state: State, numeric: bool) -> list[Column]:
    return [column for column in state.table.columns if not numeric or column.kind is not Kind.TEXT]


def distributions_chart(state: State, page: int = 0) -> Chart:
    columns = _columns(state, False)[page * PAGE : (page + 1) * PAGE]
    return (
        DistributionsChart(state, columns)
        if columns and state.table.order.count
        else Notice("There is no data yet.")
    )


def correlations_chart(state: State, page: int = 0) -> Chart:
    """The response is on every page, so that each column of a wide table can be set against it."""
    columns = _columns(state, True)[page * PAGE : (page + 1) * PAGE]
    if (response := state.document.spec.response) and state.table[response.column] not in columns:
        columns.append(state.table[response.column])
    return (
        CorrelationsChart(state, columns)
        if len(columns) > 1
        else Notice("Correlations need two columns of numbers.")
    )
