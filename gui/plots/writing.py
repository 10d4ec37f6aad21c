"""This writes a plot's text, and sees to it that none overprints another or leaves the plot."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF, QRegion, QTransform

from gui.kit.theme import Theme
from model.charts.crowding import Crowd
from model.charts.shapes import Label

from .lettering import Lettering

_USUAL_HEIGHT = 14
_SIDES = ((1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (1, 1), (-1, -1), (-1, 1))
_DISTANCES = (0.5, 1.5, 2.7, 4)
"""These are in lines of text. Past one, a label is tied to its place by a line."""
_PER_LINE, _GOOD_ENOUGH = 5, 1.5
"""A place costs the ink that it hides, and so much for each line of distance."""


class Writing:
    def __init__(self, painter: QPainter, letters: Lettering, theme: Theme, area: QRectF) -> None:
        self.painter, self.letters, self.theme, self.area = painter, letters, theme, area
        self.scale = max(letters.height / _USUAL_HEIGHT, 1)
        """Charts count their pixels as if the text had its usual size."""
        self.taken = QRegion()
        self.named: list[QPointF] = []
        """These places have labels that move. Each keeps nearer to its own than to the others, if it can."""

    def reserve(self, box: QRectF) -> None:
        self.taken += box.toAlignedRect()

    def plate(self, box: QRectF) -> None:
        colour = QColor(self.theme.canvas)
        colour.setAlphaF(0.88)
        self.painter.fillRect(box, colour)

    def write(self, column: float, row: float, label: Label) -> None:
        """Put a label just here, and whole."""
        letters, painter = self.letters.bold if label.bold else self.letters, self.painter
        box = self._box(label)
        painter.save()
        painter.setPen(self.theme.colour(label.colour))
        painter.translate(column, row)
        painter.rotate(label.angle)
        if label.plated:
            self.plate(box.adjusted(-1, 1, 1, -1))
        letters.draw(painter, box.left(), box.top(), label.text)
        painter.restore()

    def _box(self, label: Label) -> QRectF:
        letters = self.letters.bold if label.bold else self.letters
        width = letters.width(label.text)
        return QRectF(-label.anchor[0] * width, -label.anchor[1] * letters.height, width, letters.height)

    def place(
        self, column: float, row: float, label: Label, crowd: Callable[[], Crowd] | None = None
    ) -> None:
        """Put a label here if there is room, or else nearby if it moves."""
        letters, wanted = self.letters.bold if label.bold else self.letters, QPointF(column, row)
        room = min(
            label.room * self.scale, self.area.height() if abs(label.angle) == 90 else self.area.width()
        )
        if not (text := letters.fitted(label.text, room - 2)) or (
            label.moves and not self.area.contains(wanted)
        ):
            return
        label = replace(label, text=text)
        outline = QTransform().rotate(label.angle).map(QPolygonF(self._box(label)))
        box, cost, spot, region = outline.boundingRect(), math.inf, wanted, QRegion()
        for distance, near in self._around(wanted, box) if label.moves else [(0, wanted)]:
            if cost <= _GOOD_ENOUGH + _PER_LINE * distance:  # No place further off could be much better.
                break
            here = box.translated(near := self._inside(near, box))
            own = QRegion(outline.translated(near).toPolygon()) if label.angle else QRegion(here.toRect())
            is_free = self.area.contains(here) and not self.taken.intersects(own)
            if is_free and (price := self._cost(wanted, here, crowd) if label.moves else 0) < cost:
                cost, spot, region = price, near, own
        if cost < math.inf:
            self.taken += region
            if label.moves and (tie := _tie(wanted, box.translated(spot))).length() > self.letters.height:
                self.painter.setPen(QPen(self.theme.colour(label.colour, 0.7), 0.7))
                self.painter.drawLine(tie)
            self.write(spot.x(), spot.y(), label)

    def _cost(self, spot: QPointF, box: QRectF, crowd: Callable[[], Crowd] | None) -> float:
        tie, line = _tie(spot, box), self.letters.height
        crosses = tie.length() > line and any(
            self.taken.contains(tie.pointAt(t / 6).toPoint()) for t in range(1, 6)
        )
        if crosses or tie.length() < 0.3 * line:
            return math.inf
        misleads = any(_tie(other, box).length() < line + 2 for other in self.named if other != spot)
        ink = crowd().within(box.x() + 4, box.y() + 4, box.width() - 8, box.height() - 8) if crowd else 0
        return ink + 12 * misleads + _PER_LINE * tie.length() / line

    def _inside(self, spot: QPointF, box: QRectF) -> QPointF:
        """Nudge a label that only pokes out. One that is out of sight stays so."""
        here, area = box.translated(spot), self.area.adjusted(0.5, 0.5, -0.5, -0.5)
        across = max(area.left() - here.left(), 0) + min(area.right() - here.right(), 0)
        down = max(area.top() - here.top(), 0) + min(area.bottom() - here.bottom(), 0)
        return spot + QPointF(across, down) if area.intersects(here) else spot

    def _around(self, spot: QPointF, box: QRectF) -> Iterator[tuple[float, QPointF]]:
        for distance in _DISTANCES:
            for across, down in _SIDES:
                gap = distance * self.letters.height / math.hypot(across, down)
                offset = QPointF(across * (gap + box.width() / 2), down * (gap + box.height() / 2))
                yield distance, spot + offset - box.center()


def _tie(spot: QPointF, box: QRectF) -> QLineF:
    nearest = QPointF(
        min(max(spot.x(), box.left()), box.right()), min(max(spot.y(), box.top()), box.bottom())
    )
    return QLineF(spot, nearest)
