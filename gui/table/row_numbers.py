"""This shows the row numbers beside the data, painted in one loop like the cells."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView

from gui.kit import theme

HELD_OUT_MARK = "□"
_PADDING = 7
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class RowNumbers(QHeaderView):
    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self.setSectionsClickable(True)
        self.has_marks = False

    def sizeHint(self) -> QSize:
        """Qt's own asks the model about two hundred rows."""
        digits = (HELD_OUT_MARK if self.has_marks else "") + "0" * max(len(str(self.count())), 2)
        return QSize(self.fontMetrics().horizontalAdvance(digits) + 2 * _PADDING, 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        if (first := self.logicalIndexAt(event.rect().top())) < 0:
            return
        height, top, model = self.defaultSectionSize(), self.sectionViewportPosition(first), self.model()
        with QPainter(self.viewport()) as painter:
            painter.setPen(theme.current().muted)
            for row in range(first, min(first + (event.rect().bottom() - top) // height + 1, self.count())):
                cell = QRect(0, top + (row - first) * height, self.width() - _PADDING, height)
                painter.drawText(cell, _RIGHT, model.headerData(row, Qt.Orientation.Vertical) or "")
