"""This paints a chart's shapes and points in pixels, the same for the screen and for figures."""

from collections.abc import Callable, Iterable
from functools import lru_cache

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from gui.kit.theme import Theme
from model.base.arrays import Array, Floats
from model.charts.cloud import Cloud
from model.charts.crowding import Crowd
from model.charts.geometry import Viewport
from model.charts.shapes import (
    Area,
    Boxes,
    Key,
    Label,
    Line,
    Marker,
    Marks,
    Points,
    Segments,
    Shape,
    Style,
)
from model.charts.ticks import Ticks

from . import markers
from .lettering import Lettering
from .writing import Writing

_FAR = 8000.0
"""This is in pixels. Qt slows down, and then overflows, on what reaches further."""
_HOLLOWS = (0.74, 0.64, 0.5, 0.36)
"""These are the widths of the hollow in a marker, for each quarter of its share."""
_DASHES = ([4, 2], [1, 1.5], [5, 1.5, 1, 1.5], [9, 2.5], [2, 2], [5, 1.5, 1, 1.5, 1, 1.5], [1, 4])
"""In black and white, these tell the series after the first apart."""
_SMOOTH = QPainter.RenderHint.Antialiasing


class Brushwork:
    def __init__(
        self, painter: QPainter, viewport: Viewport, theme: Theme, letters: Lettering, *, vector: bool = False
    ) -> None:
        self.painter, self.viewport, self.theme = painter, viewport, theme
        self.writing = Writing(painter, letters, theme, QRectF(0, 0, viewport.width, viewport.height))
        self._vector = vector
        painter.setRenderHint(_SMOOTH)

    def _pixels(self, *coordinates: ArrayLike, flat: bool = False) -> Floats:
        """Map coordinates that are alternately x and y. The result has a row for each."""
        port = self.viewport.flat if flat else self.viewport
        arrays = np.array(np.broadcast_arrays(*coordinates), float).reshape(len(coordinates), -1)
        with np.errstate(all="ignore"):
            arrays[::2], arrays[1::2] = port.column(arrays[::2]), port.row(arrays[1::2])
        return arrays

    def grid(self, across: Ticks, up: Ticks) -> None:
        colour, port = QColor(self.theme.grid), self.viewport.flat
        for place in (place for place, text in across if text):
            self.painter.fillRect(QRectF(int(port.column(place)), 0, 1, port.height), colour)
        for place in (place for place, text in up if text):
            self.painter.fillRect(QRectF(0, int(port.row(place)), port.width, 1), colour)

    def shapes(self, shapes: Iterable[Shape]) -> None:
        for shape in shapes:
            match shape:
                case Line():
                    self._line(shape)
                case Area():
                    path = pg.arrayToQPath(*_finite(self._pixels(shape.x, shape.y)), finiteCheck=False)
                    self.painter.fillPath(path, self.theme.colour(shape.colour, shape.opacity))
                case Segments():
                    self._segments(shape)
                case Boxes():
                    self._boxes(shape)
                case Marks():
                    self._markers(self._pixels(shape.x, shape.y), shape.style, markers.FULL_SIZE)

    def labels(self, labels: Iterable[Label], crowd: Callable[[], Crowd]) -> None:
        places = [(label, self._pixels(label.x, label.y)[:, 0].tolist()) for label in labels]
        self.writing.named = [QPointF(*place) for label, place in places if label.moves]
        for label, (column, row) in places:
            if abs(column) < _FAR and abs(row) < _FAR:
                self.writing.place(column, row, label, crowd)

    def _pen(self, line: Line) -> QPen:
        colour, width = self.theme.colour(line.colour, line.opacity), line.width * self.theme.line_scale
        pen = QPen(colour, width, c=Qt.PenCapStyle.FlatCap)
        if self.theme.is_monochrome and isinstance(line.colour, int) and line.colour and line.opacity == 1:
            pen.setDashPattern(_DASHES[line.colour - 1])
        elif line.dashed:
            pen.setDashPattern([5, 3])
        return pen

    def _line(self, line: Line) -> None:
        pixels = self._pixels(line.x, line.y).reshape(2, -1, np.size(line.x))
        if pixels.shape[2] == 2:
            # Cutting only the rows of a steep line's ends would change its slope.
            columns, rows = pixels
            cut = rows.clip(-self.viewport.height, 2 * self.viewport.height)
            with np.errstate(all="ignore"):
                along = (cut - rows[:, :1]) / (rows[:, 1:] - rows[:, :1])
                moved = columns[:, :1] + along * (columns[:, 1:] - columns[:, :1])
            pixels = np.array(
                [np.where(np.isfinite(along), moved, columns), np.where(np.isinf(rows), np.nan, cut)]
            )
        joined = np.concatenate([pixels, np.full((*pixels.shape[:2], 1), np.nan)], axis=2).reshape(2, -1)
        pen = self._pen(line)
        if line.opacity < 1:  # One path would be no darker where its lines cross.
            self.painter.setPen(pen)
            self.painter.setBrush(Qt.BrushStyle.NoBrush)
            for own in pixels.transpose(1, 0, 2).clip(-_FAR, _FAR):
                self.painter.drawPath(pg.arrayToQPath(*own, connect="finite"))
            return
        path = pg.arrayToQPath(*joined.clip(-_FAR, _FAR), connect="finite")
        self.painter.strokePath(path, pen)

    def _segments(self, shape: Segments) -> None:
        ends = _finite(self._pixels(shape.x0, shape.y0, shape.x1, shape.y1))
        few = ends.shape[1] <= 100
        width = (1.2 if few else 0.7 if self._vector else 0) * self.theme.line_scale
        self.painter.setPen(QPen(self.theme.colour(shape.colour, shape.opacity), width))
        self.painter.setRenderHint(_SMOOTH, few or self._vector)
        if ends.size:
            lines = _primitives(QLineF, ends)
            self.painter.drawLines(*lines.drawargs())
        self.painter.setRenderHint(_SMOOTH)

    def _boxes(self, shape: Boxes) -> None:
        corners = _finite(self._pixels(shape.x0, shape.y0, shape.x1, shape.y1))
        if not corners.size:
            return
        outline = QPen(self.theme.colour(shape.colour, 0.8), 1.2 if corners.shape[1] <= 100 else 0)
        self.painter.setPen(outline if shape.outlined else Qt.PenStyle.NoPen)
        self.painter.setBrush(
            self.theme.colour(shape.colour, shape.opacity)
            if corners.shape[1] <= 300
            else Qt.BrushStyle.NoBrush
        )
        self.painter.setRenderHint(_SMOOTH, corners.shape[1] <= 100)
        boxes = _primitives(
            QRectF, np.vstack([np.minimum(corners[:2], corners[2:]), np.abs(corners[2:] - corners[:2])])
        )
        self.painter.drawRects(*boxes.drawargs())
        self.painter.setRenderHint(_SMOOTH)

    def _markers(self, pixels: Floats, style: Style, size: float) -> None:
        columns, rows = pixels[:, (np.abs(pixels) < _FAR).all(axis=0)]
        if len(columns):
            (markers.trace if self._vector else markers.stamp)(
                self.painter, columns, rows, style, size, self.theme
            )

    def points(self, groups: Iterable[Points], size: float) -> None:
        """Like a cloud, these are in the plot's units."""
        for style, _, x, y in groups:
            self._markers(self._pixels(x, y, flat=True), style, size)

    def hollows(self, groups: Iterable[tuple[Points, Floats]], size: float) -> None:
        """Take ink out of the middle of each marker: the more, the smaller its share."""
        for (_, _, x, y), shares in groups:
            pixels, grades = self._pixels(x, y, flat=True), (shares * len(_HOLLOWS)).astype(int)
            for grade in set(grades.tolist()):
                self._markers(pixels[:, grades == grade], Marker.HOLLOW, size * _HOLLOWS[grade])

    def cloud(self, cloud: Cloud) -> None:
        """It may have been gathered for another viewport, and is then stretched to this one."""
        source = cloud.viewport
        for layer in cloud.layers:
            if layer.shades is not None:
                height, width = layer.shades.shape
                corners = self._pixels(
                    source.x(0.0), source.y(0.0), source.x(float(width)), source.y(float(height)), flat=True
                )[:, 0]
                if (np.abs(corners) < 30 * _FAR).all():
                    target = QRectF(QPointF(*corners[:2]), QPointF(*corners[2:]))
                    self.painter.setRenderHint(_SMOOTH, False)
                    self.painter.drawImage(
                        target, _image(layer.shades, markers.colour_of(layer.markers.style, self.theme))
                    )
                    self.painter.setRenderHint(_SMOOTH)
            self.points([layer.markers], marker_size(cloud))

    def swatch(self, key: Key, left: float, middle: float, width: float) -> None:
        """Draw the sample beside an entry of a legend."""
        if key.shaded is not None:
            box = QRectF(left, middle - width / 5, width, width / 2.5)
            self.painter.fillRect(box, self.theme.colour(key.shaded, 0.22))
        if key.line is not None:
            self.painter.setPen(self._pen(Line(0, 0, key.line, 1.6, key.dashed)))
            self.painter.drawLine(QLineF(left, middle, left + width, middle))
        if key.style is not None:
            place = np.array([[left + width / 2], [middle]])
            self._markers(place, key.style, 7.5)
            if key.hollow:
                self._markers(place, Marker.HOLLOW, 7.5 * _HOLLOWS[1])


def marker_size(cloud: Cloud | None) -> float:
    if cloud is None:
        return markers.FULL_SIZE
    return markers.size_for(cloud.marker_count if cloud.owners is None else 500)


def _finite(pixels: Floats) -> Floats:
    return np.asarray(pixels[:, ~np.isnan(pixels).any(axis=0)].clip(-_FAR, _FAR))


def _primitives(kind: type, fields: Floats) -> PrimitiveArray:
    """Return Qt's own objects in one block of memory, which saves making each in Python."""
    array = PrimitiveArray(kind, 4)
    array.resize(fields.shape[1])
    array.ndarray()[:] = fields.T
    return array


@lru_cache(64)
def _opacities(rgb: int) -> list[int]:
    return [(opacity << 24) | (rgb & 0xFFFFFF) for opacity in range(256)]


def _image(shades: Array, colour: QColor) -> QImage:
    height, width = shades.shape
    image = QImage(shades.data, width, height, width, QImage.Format.Format_Indexed8)
    image.setColorTable(_opacities(colour.rgb()))
    return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
