"""This shows sums of squares as bars, large enough to read from the back of a room."""

import math

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from gui.kit import text_size, theme
from model.base.formatting import short
from model.base.messages import tr
from model.charts.shapes import Ink

Bar = tuple[str, float, Ink]
_LARGE, _BREAK = 1.3, 0.55


class Bars(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Sums of squares"))
        self.bars: list[Bar] = []
        self._usual = 1.0
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    @property
    def _line(self) -> int:
        return QFontMetrics(text_size.enlarged(_LARGE)).height() + 6

    def sizeHint(self) -> QSize:
        return QSize(200, 2 * self._line)

    def show_bars(self, bars: list[Bar], usual_most: float) -> None:
        self.bars, self._usual = bars, usual_most or 1
        self.setAccessibleDescription("; ".join(f"{name} {short(value)}" for name, value, _ in bars))
        self.update()

    def share_of(self, value: float) -> float:
        """The scale never moves. Past a break it is squeezed, so that any improvement shortens the bar."""
        if not math.isfinite(times := value / self._usual):
            return 1 if math.isfinite(self._usual) else 0
        return _BREAK * times if times <= 1 else 1 - (1 - _BREAK) / (1 + 0.6 * math.log(times))

    def paintEvent(self, _event: QPaintEvent) -> None:
        colours, advance = theme.current(), QFontMetrics(font := text_size.enlarged(_LARGE)).horizontalAdvance
        left, right = (
            max((advance(f"{name}  ") for name, _, _ in self.bars), default=0),
            advance(" Σ = 0.0000e-00"),
        )
        with QPainter(self) as painter:
            painter.setOpacity(1 if self.isEnabled() else theme.DIMMED)
            painter.setPen(colours.text)
            painter.setFont(font)
            for i, (name, value, ink) in enumerate(self.bars):
                top = i * self._line
                length = (room := self.width() - left - right) * self.share_of(value)
                painter.drawText(QRectF(0, top, left, self._line), Qt.AlignmentFlag.AlignVCenter, name)
                painter.fillRect(QRectF(left, top + 4, max(length, 1), self._line - 8), colours.colour(ink))
                for gap in (-3, 3) if length > _BREAK * room + 6 else ():
                    painter.fillRect(
                        QRectF(left + _BREAK * room + gap, top, 2, self._line), QColor(colours.canvas)
                    )
                text = f" Σ = {short(value)}"
                painter.drawText(
                    QRectF(left + length, top, right, self._line), Qt.AlignmentFlag.AlignVCenter, text
                )
