"""This is pyqtgraph's axis, with the chart's own ticks, and with a title that wraps before it is cut."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QGraphicsItem

from gui.kit.theme import Theme
from model.charts.chart import Axis
from model.charts.ticks import Ticks, ticks

from .lettering import Lettering

OVERHANG = 12
"""Labels may reach so far past the right end of the plot."""


def marks_for(axis: Axis, ends: tuple[float, float], pixels: float, letters: Lettering) -> Ticks:
    """Return the ticks of a horizontal axis. One at either end loses a label that would be cut."""
    low, high = ends

    def fits(place: float, text: str) -> bool:
        middle, reach = (place - low) / (high - low) * pixels, letters.width(text) / 2
        return middle + reach <= pixels + OVERHANG and middle - reach >= -2.5 * letters.height

    found = ticks(axis, low, high, pixels, across=True, font=letters.for_ticks, widest=pixels / 2)
    return [(place, text if fits(place, text) else "") for place, text in found]


class PlainAxis(pg.AxisItem):
    def __init__(self, side: str) -> None:
        super().__init__(side, maxTickLength=4)
        # Straight away: done later, the note "x0.001" goes but the factor stays.
        self.enableAutoSIPrefix(False)
        self.setStyle(tickTextOffset=3, tickAlpha=255, hideOverlappingLabels=False, textFillLimits=[])
        self.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self.marks: Ticks = []
        self.title: list[str] = []

    def dress(self, theme: Theme, letters: Lettering) -> None:
        self.setPen(theme.faint)
        self.setTextPen(theme.muted)
        self.setTickFont(letters.font)
        self._colour, self._letters = QColor(theme.text), letters

    def entitle(self, text: str, room: float) -> None:
        if (lines := self._letters.wrapped(text, room)) != self.title:
            self.title = lines
            self.update()

    def mark(self, marks: Ticks) -> None:
        if marks != self.marks:
            self.marks = marks
            self.setTicks([[mark for mark in marks if mark[1]], [mark for mark in marks if not mark[1]]])

    def needed_width(self) -> int:
        letters = self._letters
        widest = max((letters.width(text) for _, text in self.marks), default=0)
        return round(max(widest, 2 * letters.height) + len(self.title) * letters.height + 14)

    def needed_height(self) -> int:
        return round((1 + len(self.title)) * self._letters.height + 10)

    def paint(self, painter: QPainter, *others: Any) -> None:
        super().paint(painter, *others)
        size, letters = self.size(), self._letters
        painter.setPen(self._colour)
        if self.orientation == "left":
            painter.translate(0, size.height() / 2)
            painter.rotate(-90)
        else:
            painter.translate(size.width() / 2, size.height() - len(self.title) * letters.height)
        for place, line in enumerate(self.title):
            letters.draw(painter, -letters.width(line) / 2, place * letters.height, line)
