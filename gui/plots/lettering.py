"""This measures and draws one font's text, with its raised and lowered parts."""

import re
from functools import lru_cache

from PySide6.QtCore import QPointF
from PySide6.QtGui import QFont, QFontMetricsF, QPainter

from model.base.formatting import SUPERSCRIPTS, lowered, printable
from model.base.lazy import lazy
from model.base.markup import marked_up, runs, shortened
from model.charts.ticks import Font

_SMALL = 0.75
_RISES = {1: 0.38, 0: 0, -1: -0.17}
"""These are shares of the ascent."""
_BREAKS = re.compile(r"(?<= )|(?=[\u3000-\u9fff])")


class Lettering:
    """One belongs to one thread."""

    def __init__(self, font: QFont) -> None:
        self.font, self._small = font, QFont(font)
        if font.pixelSize() > 0:
            self._small.setPixelSize(round(font.pixelSize() * _SMALL))
        else:
            self._small.setPointSizeF(font.pointSizeF() * _SMALL)
        self._metrics, self._small_metrics = QFontMetricsF(font), QFontMetricsF(self._small)
        self.height = self._metrics.height()
        self.width = lru_cache(500)(self._width)

    @lazy
    def bold(self) -> "Lettering":
        font = QFont(self.font)
        font.setBold(True)
        return Lettering(font)

    @property
    def for_ticks(self) -> Font:
        return Font(self.width, self.height)

    def _width(self, text: str) -> float:
        return sum(
            (self._small_metrics if shift else self._metrics).horizontalAdvance(piece)
            for piece, shift in runs(_prepared(text))
        )

    def fitted(self, text: str, room: float) -> str:
        return shortened(text, room, self.width)

    def wrapped(self, text: str, room: float, most: int = 2) -> list[str]:
        """Break it between words into no more than so many lines. The last is shortened if it must be."""
        lines = [""]
        for word in _BREAKS.split(text):
            if lines[-1] and len(lines) < most and self.width((lines[-1] + word).rstrip()) > room:
                lines.append("")
            lines[-1] += word
        return [self.fitted(line.strip(), room) for line in lines if line.strip()]

    def draw(self, painter: QPainter, left: float, top: float, text: str) -> None:
        for piece, shift in runs(_prepared(text)):
            painter.setFont(self._small if shift else self.font)
            painter.drawText(QPointF(left, top + self._metrics.ascent() * (1 - _RISES[shift])), piece)
            left += (self._small_metrics if shift else self._metrics).horizontalAdvance(piece)


def _prepared(text: str) -> str:
    """Many fonts have no raised digits past ³, so those are set as raised text."""

    def raised(found: re.Match[str]) -> str:
        return (
            found[0]
            if found[0] in ("¹", "²", "³")
            else marked_up(f"^{{{lowered(found[0]).replace('-', '−')}}}")
        )

    return re.sub(f"[{SUPERSCRIPTS}]+", raised, printable(" ".join(text.splitlines())))
