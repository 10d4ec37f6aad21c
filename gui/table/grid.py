"""This is a table view that paints its cells in one loop.

Qt's own asks Python ten questions for each cell.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from PySide6.QtCore import (
    QAbstractItemModel,
    QAbstractTableModel,
    QEvent,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    QRect,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QFrame,
    QHeaderView,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from gui.kit import theme
from gui.kit.widgets import label
from model.base.messages import tr

from .row_numbers import RowNumbers

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
PADDING = 6
SCROLL_BAR = 12
SORT_ARROWS = {False: "▲ ", True: "▼ "}
_REFUSAL_MS = 6000
_LEFT = int(Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft) | Qt.TextFlag.TextSingleLine.value
_RIGHT = int(Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight) | Qt.TextFlag.TextSingleLine.value


class Look(NamedTuple):
    """`ink` and `fill` name colours of the theme."""

    text: str = ""
    numeric: bool = True
    ink: str = "text"
    fill: str = ""
    struck: bool = False
    flagged: bool = False
    slanted: bool = False
    tail: str = ""
    """Room for this is left after the text, so that decimal points line up."""


class GridModel(QAbstractTableModel):
    refused = Signal(int, int, str)
    """This carries a row, a column, and why the entry was not taken."""

    def look(self, row: int, column: int) -> Look:
        raise NotImplementedError

    def entry_at(self, row: int, column: int) -> Callable[[str], None]:
        """Return what takes text for the cell that is here now, wherever it may be by then."""
        raise NotImplementedError

    def setData(self, index: Index, value: object, role: int = Qt.ItemDataRole.EditRole) -> bool:
        if editable := role == Qt.ItemDataRole.EditRole and bool(
            self.flags(index) & Qt.ItemFlag.ItemIsEditable
        ):
            self.entry_at(index.row(), index.column())(str(value))
        return editable

    def shortened(self, row: int, column: int, digits: int) -> Iterator[str]:
        """Return ever shorter forms of a number that does not fit its cell, from so many digits."""
        return iter(())

    def set_row_count(self, count: int) -> None:
        """Rows come and go at the end, so that the view keeps its place."""
        if count > self._row_count:
            self.beginInsertRows(ROOT, self._row_count, count - 1)
            self._row_count = count
            self.endInsertRows()
        elif count < self._row_count:
            self.beginRemoveRows(ROOT, count, self._row_count - 1)
            self._row_count = count
            self.endRemoveRows()

    def set_column_count(self, count: int) -> None:
        """The same goes for columns. A reset would drop the text that is being typed."""
        if count > self._column_count:
            self.beginInsertColumns(ROOT, self._column_count, count - 1)
            self._column_count = count
            self.endInsertColumns()
        elif count < self._column_count:
            self.beginRemoveColumns(ROOT, count, self._column_count - 1)
            self._column_count = count
            self.endRemoveColumns()

    _row_count = _column_count = 0

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._column_count

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._row_count


class _CellEditor(QLineEdit):
    """It is always text, as Qt's editor for numbers would round them."""

    def __init__(self, parent: QWidget, text: str, enter: Callable[[str], None]) -> None:
        super().__init__(text, parent)
        self.setAccessibleName(tr("Cell"))
        self._entered, self._enter = text, enter
        self.is_entering = False

    def enter(self) -> None:
        if self.text() != self._entered:
            self._entered, self.is_entering = self.text(), True
            try:
                self._enter(self._entered)
            finally:
                self.is_entering = False


class _TextEditing(QStyledItemDelegate):
    def createEditor(self, parent: QWidget, _option: QStyleOptionViewItem, index: Index) -> QWidget:
        model = index.model()
        assert isinstance(model, GridModel)
        text = index.data(Qt.ItemDataRole.EditRole) or ""
        return _CellEditor(parent, text, model.entry_at(index.row(), index.column()))

    def setEditorData(self, _editor: QWidget, _index: Index) -> None:
        """Do nothing, as a result that arrives meanwhile must not wipe what is being typed."""

    def setModelData(self, editor: QWidget, _model: QAbstractItemModel, _index: Index) -> None:
        if isinstance(editor, _CellEditor):
            editor.enter()


class Grid(QTableView):
    def __init__(self, model: GridModel, name: str, row_padding: int) -> None:
        super().__init__()
        self.source = model
        self.refusal = label(role="error", wrap=True)
        self.refusal.setParent(self)
        self.refusal.hide()
        self.setVerticalHeader(RowNumbers())
        model.setParent(self)
        self.setModel(model)
        self.setAccessibleName(name)
        self.setItemDelegate(_TextEditing(self))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerItem)
        self.setTabKeyNavigation(False)
        self._row_padding = row_padding
        for header, title in ((self.horizontalHeader(), tr("Columns")), (self.verticalHeader(), tr("Rows"))):
            # With the view's own selection, a header asks about every cell after Select all.
            header.setSelectionModel(QItemSelectionModel(model, header))
            header.setAccessibleName(title)
            header.setDefaultAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.verticalHeader().setMinimumSectionSize(1)
        self._size_rows()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self._refusal_timer = QTimer(self, singleShot=True, interval=_REFUSAL_MS)
        self._refusal_timer.timeout.connect(self.refusal.hide)
        self._just_refused = False
        self._entry_column: int | None = None
        model.refused.connect(self._refuse)

    def _size_rows(self) -> None:
        self.row_height = self.fontMetrics().height() + self._row_padding
        self.verticalHeader().setDefaultSectionSize(self.row_height)

    def fit_columns(self) -> None:
        """Give the columns the widths that their contents call for."""

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange and hasattr(self, "row_height"):
            self._size_rows()
            QTimer.singleShot(0, self, self.fit_columns)

    def _refuse(self, row: int, column: int, why: str) -> None:
        self._just_refused = self.state() == QTableView.State.EditingState
        self.refusal.setText(why)
        width = min(self.fontMetrics().horizontalAdvance(why) + 24, self.width() - 8)
        self.refusal.resize(width, self.refusal.heightForWidth(width))
        cell = self.visualRect(self.source.index(row, column)).translated(self.viewport().pos())
        below = cell.bottom() + 2 + self.refusal.height() <= self.height()
        top = cell.bottom() + 2 if below else cell.top() - self.refusal.height() - 2
        self.refusal.move(max(min(cell.left(), self.width() - width - 4), 4), max(top, 0))
        self.refusal.show()
        self.refusal.raise_()
        self._refusal_timer.start()

    def finish_typing(self) -> bool:
        """Take in the cell that is being typed, if there is one, and tell whether it was valid."""
        editor = self.indexWidget(self.currentIndex())
        if not isinstance(editor, _CellEditor) or editor.is_entering:
            return True
        editor.enter()
        accepted = not self._just_refused
        self.closeEditor(editor, QAbstractItemDelegate.EndEditHint.NoHint)
        return accepted

    def currentChanged(self, current: Index, previous: Index) -> None:
        self.refusal.hide()
        super().currentChanged(current, previous)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        """As in a spreadsheet: Tab goes right, and Enter goes down to where the row's entries began."""
        hints = QAbstractItemDelegate.EndEditHint
        refused, self._just_refused = self._just_refused, False
        super().closeEditor(editor, hints.NoHint)
        row, column = self.currentIndex().row(), self.currentIndex().column()
        if refused or hint in (hints.NoHint, hints.RevertModelCache):
            return
        self.refusal.hide()
        if hint == hints.EditPreviousItem:
            column = next(self._editable(row, range(column - 1, -1, -1)), column)
        elif hint == hints.EditNextItem and (
            right := next(self._editable(row, range(column + 1, self.source.columnCount())), None)
        ):
            self._entry_column = column if self._entry_column is None else min(self._entry_column, column)
            column = right
        else:
            row, column = row + 1, column if self._entry_column is None else min(self._entry_column, column)
            self._entry_column = None
        self.setCurrentIndex(self.source.index(min(row, self.source.rowCount() - 1), column))

    def _editable(self, row: int, columns: range) -> Iterator[int]:
        return (
            c for c in columns if self.source.flags(self.source.index(row, c)) & Qt.ItemFlag.ItemIsEditable
        )

    def selected_ranges(self) -> list[tuple[int, int, int, int]]:
        """Return top, bottom, left and right of each, inclusive."""
        selection = self.selectionModel().selection()
        return [
            (r.top(), r.bottom(), r.left(), r.right()) for r in map(selection.at, range(selection.count()))
        ]

    def paintEvent(self, event: QPaintEvent) -> None:
        model, colours, height, area = self.source, theme.current(), self.row_height, event.rect()
        first_row, first_column = self.rowAt(area.top()), self.columnAt(area.left())
        if first_row < 0 or first_column < 0:
            return
        top = self.rowViewportPosition(first_row)
        rows = range(first_row, min(first_row + (area.bottom() - top) // height + 1, model.rowCount()))
        ranges = [r for r in self.selected_ranges() if r[0] < rows.stop and r[1] >= rows.start]
        inks = {name: QColor(value) for name, value in vars(colours).items() if isinstance(value, str)}
        with QPainter(self.viewport()) as painter:
            for column in range(first_column, model.columnCount()):
                if (left := self.columnViewportPosition(column)) > area.right():
                    break
                width = self.columnWidth(column)
                chosen = [r for r in ranges if r[2] <= column <= r[3]]
                for row in rows:
                    look = model.look(row, column)
                    if chosen and any(r[0] <= row <= r[1] for r in chosen):
                        look = look._replace(fill="selected")
                    self._paint_cell(
                        painter,
                        QRect(left, top + (row - first_row) * height, width, height),
                        look,
                        inks,
                        row,
                        column,
                    )
                painter.fillRect(left + width - 1, top, 1, len(rows) * height, inks["grid"])
                right = left + width
            for i in range(len(rows)):
                painter.fillRect(0, top + (i + 1) * height - 1, right, 1, inks["grid"])
            if self.hasFocus() and self.currentIndex().isValid():
                painter.setPen(QPen(inks["accent"], 2, j=Qt.PenJoinStyle.MiterJoin))
                painter.drawRect(self.visualRect(self.currentIndex()).adjusted(1, 1, -1, -1))

    def cut_short(self, text: str, column: int, width: int) -> str:
        return self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, width)

    def _paint_cell(
        self, painter: QPainter, cell: QRect, look: Look, inks: dict[str, QColor], row: int, column: int
    ) -> None:
        if look.fill:
            painter.fillRect(cell, inks[look.fill])
        if look.flagged:
            corner = cell.topLeft()
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(inks["edited"])
            painter.drawPolygon([corner, corner + QPoint(8, 0), corner + QPoint(0, 8)])
            painter.setBrush(Qt.BrushStyle.NoBrush)
        if not (text := look.text):
            return
        cell.adjust(PADDING, 0, -PADDING, 0)
        if (
            len(text) * self.row_height > 2 * cell.width()
            and (metrics := painter.fontMetrics()).horizontalAdvance(text) > cell.width()
        ):
            digits = cell.width() // metrics.horizontalAdvance("0")
            fitting = (
                t
                for t in self.source.shortened(row, column, digits)
                if metrics.horizontalAdvance(t) <= cell.width()
            )
            text = next(fitting, "") or self.cut_short(text, column, cell.width())
        elif look.tail:
            advance = painter.fontMetrics().horizontalAdvance
            cell.adjust(0, 0, -min(advance(look.tail), max(cell.width() - advance(text), 0)), 0)
        painter.setPen(inks[look.ink])
        if look.struck or look.slanted:
            font = QFont(self.font())
            font.setStrikeOut(look.struck)
            font.setItalic(look.slanted)
            painter.setFont(font)
        painter.drawText(cell, _RIGHT if look.numeric else _LEFT, text)
        if look.struck or look.slanted:
            painter.setFont(self.font())
