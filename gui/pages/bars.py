"""This shows sums of squares as bars, large enough to read from the back of a room."""

import math

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from gui.kit import theme
from model.base.formatting import short
from model.base.messages import tr
from model.charts.shapes import Ink

Bar = tuple[str, float, Ink]


class Bars(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Sums of squares"))
        font = QFont(self.font())
        font.setPointSizeF(font.pointSizeF() * 1.3)
        self.setFont(font)
        self._line = self.fontMetrics().height() + 6
        self.setFixedHeight(2 * self._line)
        self.bars: list[Bar] = []
        self._full = 1.0

    def show_bars(self, bars: list[Bar], usual_most: float) -> None:
        """The scale stays put below `usual_most`, so that a bar visibly shrinks as the line improves."""
        self.bars = bars
        self._full = max([usual_most, *(value for _, value, _ in bars)]) or 1
        self.setAccessibleDescription("; ".join(f"{name} {short(value)}" for name, value, _ in bars))
        self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        colours, advance = theme.current(), self.fontMetrics().horizontalAdvance
        left, right = (
            max((advance(f"{name}  ") for name, _, _ in self.bars), default=0),
            advance(" Σ = 0.0000e-00"),
        )
        with QPainter(self) as painter:
            painter.setOpacity(1 if self.isEnabled() else theme.DIMMED)
            painter.setPen(colours.text)
            for i, (name, value, ink) in enumerate(self.bars):
                top = i * self._line
                length = (
                    (self.width() - left - right) * value / self._full if math.isfinite(self._full) else 0
                )
                painter.drawText(QRectF(0, top, left, self._line), Qt.AlignmentFlag.AlignVCenter, name)
                painter.fillRect(QRectF(left, top + 4, max(length, 1), self._line - 8), colours.colour(ink))
                text = f" Σ = {short(value)}"
                painter.drawText(
                    QRectF(left + length, top, right, self._line), Qt.AlignmentFlag.AlignVCenter, text
                )
