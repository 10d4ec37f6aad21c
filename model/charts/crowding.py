"""This knows where a plot has ink, so that legends and labels can keep clear of it."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Floats
from .cloud import Cloud
from .geometry import Viewport
from .shapes import Area, Boxes, Label, Line, Marks, Segments, Shape

_CELL = 4
_ALONG_A_LINE, _ALONG_A_SEGMENT, _MOST_SEGMENTS = 300, 12, 300
_BAND = 0.1
"""The edge of a band matters less than a point or a line, which count as 1."""


class Crowd:
    @np.errstate(all="ignore")
    def __init__(self, viewport: Viewport, cloud: Cloud | None, shapes: Iterable[Shape]) -> None:
        self._viewport = viewport
        self._ink = np.zeros((math.ceil(viewport.height / _CELL), math.ceil(viewport.width / _CELL)))
        for shape in shapes:
            if not isinstance(shape, Label):
                self._add(shape)
        for layer in cloud.layers if cloud else ():
            self._dot(viewport.flat.column(layer.markers.x), viewport.flat.row(layer.markers.y), 3)
            if cloud and layer.shades is not None:
                rows, columns = np.nonzero(layer.shades[::3, ::3])
                x, y = cloud.viewport.x(3.0 * columns), cloud.viewport.y(3.0 * rows)
                self._dot(viewport.flat.column(x), viewport.flat.row(y))

    def _pixels(self, x: ArrayLike, y: ArrayLike) -> Floats:
        x, y = np.broadcast_arrays(np.atleast_1d(x).astype(float), y)
        return np.array([self._viewport.column(x), self._viewport.row(y)])

    def _add(self, shape: Line | Area | Segments | Boxes | Marks) -> None:
        if isinstance(shape, Segments | Boxes):
            x0, y0, x1, y1 = (
                np.ravel(v)[:_MOST_SEGMENTS]
                for v in np.broadcast_arrays(shape.x0, shape.y0, shape.x1, shape.y1)
            )
            self._join(self._pixels(x0, y0), self._pixels(x1, y1), _ALONG_A_SEGMENT, 0.5)
        elif isinstance(shape, Marks):
            columns, rows = self._pixels(shape.x, shape.y)
            self._dot(columns, rows, 3)
        elif (count := (path := self._pixels(shape.x, shape.y)).shape[-1]) > 1:
            steps = min(2 * _ALONG_A_LINE // count + 2, 30_000 // path[0].size + 1)
            self._join(path[..., :-1], path[..., 1:], steps, _BAND if isinstance(shape, Area) else 1)

    def _join(self, starts: Floats, ends: Floats, steps: int, weight: float) -> None:
        columns, rows = starts[..., None] + (ends - starts)[..., None] * np.linspace(0, 1, steps)
        self._dot(columns, rows, weight)

    def _dot(self, columns: Floats, rows: Floats, weight: float = 1) -> None:
        inside = (
            (columns >= 0) & (columns < self._viewport.width) & (rows >= 0) & (rows < self._viewport.height)
        )
        cells = (rows[inside] / _CELL).astype(np.intp), (columns[inside] / _CELL).astype(np.intp)
        self._ink[cells] = np.maximum(self._ink[cells], weight)

    def within(self, left: float, top: float, width: float, height: float) -> float:
        """Return how much ink a box would cover, or come close to."""
        rows = slice(max(int(top / _CELL) - 1, 0), max(int((top + height) / _CELL) + 2, 0))
        columns = slice(max(int(left / _CELL) - 1, 0), max(int((left + width) / _CELL) + 2, 0))
        return float(self._ink[rows, columns].sum())
