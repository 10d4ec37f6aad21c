"""Each style of point has a symbol, which is traced for figures and stamped for the screen."""

import math
from functools import lru_cache

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPainterPath, QPen, QPixmap, QPolygonF, QTransform

from gui.kit.theme import Theme
from model.base.arrays import Floats
from model.charts.shapes import Marker, Style

FULL_SIZE = 10.0
_CORNERS = (
    (0, 0, 1),
    (3, 90, 1.3),
    (4, 45, 1.2),
    (4, 0, 1.25),
    (3, 270, 1.3),
    (5, 90, 1.15),
    (3, 0, 1.3),
    (3, 180, 1.3),
)
"""Each series has corners (0 for a circle), their turn, and a radius that gives equal weight."""


def size_for(count: int) -> float:
    return FULL_SIZE if count <= 60 else 7.5 if count <= 500 else 6


def colour_of(style: Style, theme: Theme) -> QColor:
    if isinstance(style, int):
        return theme.colour(style)
    special = {
        Marker.EDITED: theme.edited,
        Marker.SELECTED: theme.text,
        Marker.HELD_OUT: theme.text,
        Marker.HANDLE: theme.own,
        Marker.TARGET: theme.line,
    }
    return QColor(special.get(style, theme.muted))


def _outline(corners: int, turn: float, radius: float) -> QPainterPath:
    path = QPainterPath()
    if corners:
        angles = (math.radians(turn + 360 * i / corners) for i in range(corners))
        path.addPolygon(QPolygonF([QPointF(radius * math.cos(a), -radius * math.sin(a)) for a in angles]))
        path.closeSubpath()
    else:
        path.addEllipse(QPointF(), radius, radius)
    return path


def _cross(radius: float) -> QPainterPath:
    path = QPainterPath()
    for side in (-radius, radius):
        path.moveTo(side, -radius)
        path.lineTo(-side, radius)
    return path


def _symbol(style: Style, size: float, theme: Theme) -> tuple[QPainterPath, QPen, QBrush]:
    path, pen, brush = _usual_symbol(style, size, theme)
    pen.setWidthF(pen.widthF() * theme.mark_scale)
    return QTransform.fromScale(theme.mark_scale, theme.mark_scale).map(path), pen, brush


def _usual_symbol(style: Style, size: float, theme: Theme) -> tuple[QPainterPath, QPen, QBrush]:
    colour, radius, canvas = colour_of(style, theme), size / 2, QColor(theme.canvas)
    if isinstance(style, int):
        corners, turn, scale = _CORNERS[(style + theme.first_symbol) % len(_CORNERS)]
        if theme.open_markers != (theme.is_monochrome and style % 2 == 1):
            return _outline(corners, turn, radius * scale - 0.6), QPen(colour, 1.2), QBrush(canvas)
        colour.setAlphaF(1 if size == FULL_SIZE else 0.8)
        return _outline(corners, turn, radius * scale), QPen(canvas, 0.6), QBrush(colour)
    if style is Marker.HOLLOW:
        return _outline(0, 0, radius), QPen(Qt.PenStyle.NoPen), QBrush(canvas)
    path, width, fill = {
        Marker.UNUSED: (_outline(0, 0, radius - 1), 1.2, None),
        Marker.EXCLUDED: (_cross(radius * 0.8), 1.8, None),
        Marker.HELD_OUT: (_outline(4, 45, radius * 1.1), 1.6, canvas),
        Marker.REPLICATE: (_outline(0, 0, 2.2), 0.8, None),
        Marker.FITTED: (_outline(0, 0, 1.4), 0.8, colour),
        Marker.HANDLE: (_outline(0, 0, 7), 3, canvas),
        Marker.TARGET: (_outline(4, 0, 6), 1.5, colour),
        Marker.EDITED: (_outline(4, 0, radius + 5), 1.5, None),
        Marker.SELECTED: (_outline(0, 0, radius + 2.5), 1.8, None),
    }[style]
    return path, QPen(colour, width), QBrush() if fill is None else QBrush(fill)


def trace(painter: QPainter, columns: Floats, rows: Floats, style: Style, size: float, theme: Theme) -> None:
    """Draw the markers as vector shapes. Any thread may call this."""
    path, pen, brush = _symbol(style, size, theme)
    painter.setPen(pen)
    painter.setBrush(brush)
    for column, row in zip(columns.tolist(), rows.tolist(), strict=True):
        painter.drawPath(path.translated(column, row))


@lru_cache(256)
def _sprite(style: Style, size: float, theme: Theme, ratio: float) -> QPixmap:
    path, pen, _ = _symbol(style, size, theme)
    box = path.boundingRect()
    reach = max(-box.left(), box.right(), -box.top(), box.bottom()) + pen.widthF() + 0.5
    side = 2 * math.ceil(reach * ratio)
    sprite = QPixmap(side, side)
    sprite.fill(Qt.GlobalColor.transparent)
    with QPainter(sprite) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(side / 2, side / 2)
        painter.scale(ratio, ratio)
        trace(painter, np.zeros(1), np.zeros(1), style, size, theme)
    return sprite


def stamp(painter: QPainter, columns: Floats, rows: Floats, style: Style, size: float, theme: Theme) -> None:
    """Draw copies of one picture in one call, which is many times faster than `trace`."""
    ratio = painter.device().devicePixelRatioF()
    sprite = _sprite(style, size, theme, ratio)
    fragments = PrimitiveArray(QPainter.PixmapFragment, 10)
    fragments.resize(len(columns))
    fields = fragments.ndarray()
    fields[:, 0], fields[:, 1] = np.round(columns * ratio) / ratio, np.round(rows * ratio) / ratio
    fields[:, 2:] = (0, 0, sprite.width(), sprite.height(), 1 / ratio, 1 / ratio, 0, 1)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    first, count = fragments.drawargs()
    painter.drawPixmapFragments(first, count, sprite)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
