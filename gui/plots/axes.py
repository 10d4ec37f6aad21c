"""This is pyqtgraph's axis, with the chart's own ticks and with its label shown as plain text."""

from html import escape

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontMetrics
from PySide6.QtWidgets import QGraphicsItem

from gui.kit.theme import Theme
from model.charts.ticks import Ticks


class PlainAxis(pg.AxisItem):
    def __init__(self, side: str) -> None:
        super().__init__(side, maxTickLength=4)
        # Straight away: done later, the note "x0.001" goes but the factor stays.
        self.enableAutoSIPrefix(False)
        self.setStyle(tickTextOffset=3, tickAlpha=255, hideOverlappingLabels=False)
        self.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self.marks: Ticks = []
        self._title = ("", 0)

    def dress(self, theme: Theme, font: QFont) -> None:
        self.setPen(theme.faint)
        self.setTextPen(theme.muted)
        self.setTickFont(font)
        self.label.setFont(font)
        self._colour, self._metrics = theme.text, QFontMetrics(font)
        title, self._title = self._title, ("", -1)
        self.entitle(*title)

    def entitle(self, text: str, room: int) -> None:
        if (text, room) != self._title:
            self._title = (text, room)
            shown = self._metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, room)
            self.setLabel(escape(shown), color=self._colour)
            self.resizeEvent()  # pyqtgraph centres the label only then.

    def mark(self, marks: Ticks) -> None:
        if marks != self.marks:
            self.marks = marks
            self.setTicks([marks])

    def needed_width(self) -> int:
        widest = max((self._metrics.horizontalAdvance(text) for _, text in self.marks), default=0)
        return max(widest + self._metrics.height() + 14, 56)
