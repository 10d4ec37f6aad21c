"""This shows a `Sheet` of results. It is as long as its rows, and sorts by a click on a heading."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint, QSize, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QScrollArea, QSizePolicy

from gui.kit import clipboard, theme
from gui.kit.names import told_apart
from gui.kit.widgets import item, menu
from model.base.messages import tr
from model.reports.rounding import rounded
from model.reports.sheet import Sheet, Sorting

from .grid import PADDING, SCROLL_BAR, Grid, Index
from .sheet_model import SheetModel

_MEASURED_ROWS = 30
_NAMED_ROWS = 600
_WIDEST, _SHORT_NAME, _SHORT_HEADER = 280, 96, 58
_ALWAYS_FITTED = 4
"""So few columns never scroll sideways. Their numbers lose digits instead."""
_TALLEST = 16_000_000
"""Qt's widgets end a little past this many pixels."""

Excerpt = Callable[[Sheet], Sheet]
"""This makes of a sheet what is to be copied."""


class SheetView(Grid):
    rowChosen = Signal(object)
    """This carries the entries of a row that was clicked, or chosen with Enter."""

    def __init__(self, name: str, digits: int = 6, *, scrolls: bool = False) -> None:
        """Only a table that stands in nothing else that scrolls may be asked to scroll."""
        self.sheets = SheetModel(digits)
        super().__init__(self.sheets, name, theme.RESULT_ROW_PADDING)
        self._scrolls = scrolls
        self._short_names: dict[int, dict[str, str]] = {}
        self._widths: list[tuple[int, int]] = []
        """For each column, this has the least width that will do, and the width that shows all."""
        self._aligned: list[int] = []
        """With these widths, the decimal points line up."""
        self.copier: Callable[[Excerpt], None] = lambda excerpt: clipboard.put(excerpt(self.sheets.sheet))
        """This copies an excerpt. Tables of results put one here that waits for the fit."""
        self.verticalHeader().hide()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.horizontalHeader().sectionPressed.disconnect()
        self.horizontalHeader().sectionClicked.connect(self.sort_next_way)
        self.clicked.connect(self._choose_row)
        if not scrolls:
            self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def _choose_row(self, index: Index) -> None:
        if 0 <= index.row() < len(self.sheets.order):
            self.rowChosen.emit(self.sheets.sheet.rows[self.sheets.order[index.row()]])

    def show_sheet(self, sheet: Sheet, why_undefined: str = "", *, steady: bool = False) -> None:
        """While `steady`, as in a drag, the columns keep their widths."""
        earlier, self.sheets.why_undefined = self.sheets.sheet, why_undefined
        self.sheets.show(sheet, steady=steady)
        if not steady or sheet.headers != earlier.headers or len(sheet.rows) != len(earlier.rows):
            self.fit_columns()
        self.viewport().update()

    def dim(self, from_column: int | None) -> None:
        if from_column != self.sheets.dimmed_from:
            self.sheets.dimmed_from = from_column
            self.viewport().update()

    def sort_next_way(self, column: int) -> None:
        """Go from ascending to descending, and from there back to the original order."""
        up, down = Sorting(column, descending=False), Sorting(column, descending=True)
        present = self.sheets.sorting
        self._sort(down if present == up else None if present == down else up)

    def _sort(self, sorting: Sorting | None) -> None:
        if self.finish_typing():
            self.clearSelection()
            self.sheets.sort_by(sorting)
            self.fit_columns()
            self.viewport().update()

    def start_afresh(self) -> None:
        """Forget the order and the place, as other data has come."""
        self.sheets.sort_by(None)
        self.scrollToTop()
        self.horizontalScrollBar().setValue(0)

    def fit_columns(self) -> None:
        model, advance = self.sheets, self.fontMetrics().horizontalAdvance
        self._widths, self._aligned, model.ragged = [], [], set()
        for column in range(model.columnCount()):
            header = advance(model.headerData(column, Qt.Orientation.Horizontal))
            looks = [model.look(row, column) for row in range(min(model.rowCount(), _MEASURED_ROWS))]
            cells = max((advance(look.text) for look in looks), default=0)
            least = min(cells, _WIDEST) if any(look.numeric for look in looks) else min(cells, _SHORT_NAME)
            least = max(least, min(header, _SHORT_HEADER))
            cells = max((advance(look.text + look.tail) for look in looks), default=0)
            self._aligned.append(cells + 2 * PADDING)
            is_last = column == model.columnCount() - 1
            whole = max(least, min(max(cells, header), 3 * _WIDEST if is_last else _WIDEST))
            self._widths.append((least + 2 * PADDING + 1, whole + 2 * PADDING + 1))
        self._spread()

    def _spread(self) -> None:
        """Share out the spare room. If there is too little, names and headers give way first."""
        widths = [
            (max(low, a), max(high, a)) for (low, high), a in zip(self._widths, self._aligned, strict=True)
        ]
        if sum(low for low, _ in widths) > self.width() - (0 if self._scrolls else 2 * PADDING):
            widths = self._widths
        least, whole = (sum(pair[i] for pair in widths) for i in (0, 1))
        room, area = self.width(), self._scroll_area()
        if area is not None:  # A wider table beside this one must not stretch it out of sight.
            room = min(
                room,
                max(least, area.viewport().width() - 2 * self.mapTo(area.widget() or self, QPoint()).x()),
            )
        elif self.height() < self._full_height():
            room -= SCROLL_BAR
        overflows = least > room and len(self._widths) > _ALWAYS_FITTED
        for column, (low, high) in enumerate(widths):
            if whole <= room:
                width = high + (room - whole) // len(self._widths)
            elif least < room:
                width = low + (high - low) * (room - least) // (whole - least)
            else:
                width = low if overflows else low * room // least
            self.setColumnWidth(column, width)
        self.sheets.ragged = {i for i, width in enumerate(self._aligned) if self.columnWidth(i) < width}
        self._short_names.clear()
        if self._scrolls:
            self.setMaximumHeight(self._full_height() + (SCROLL_BAR if overflows else 0))
        else:
            self.setFixedHeight(self._full_height())
            self.setMinimumWidth(sum(low for low, _ in self._widths))

    def cut_short(self, text: str, column: int, width: int) -> str:
        if text not in self._short_names.get(column, ()):
            names = {str(row[column]) for row in self.sheets.sheet.rows[:_NAMED_ROWS]}
            self._short_names[column] = told_apart({text, *names}, self.fontMetrics(), width)
        return self._short_names[column][text]

    def _scroll_area(self) -> QScrollArea | None:
        area = self.parentWidget()
        while area is not None and not isinstance(area, QScrollArea):
            area = area.parentWidget()
        return area

    def _full_height(self) -> int:
        return min(
            self.horizontalHeader().sizeHint().height() + self.sheets.rowCount() * self.row_height, _TALLEST
        )

    def sizeHint(self) -> QSize:
        return QSize(self.minimumWidth(), self.maximumHeight())

    def minimumSizeHint(self) -> QSize:
        return QSize(1, min(self.maximumHeight(), 4 * self.row_height))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._spread()

    def currentChanged(self, current: Index, previous: Index) -> None:
        """The area around the table does its scrolling, and so must follow the keyboard."""
        super().currentChanged(current, previous)
        area = self._scroll_area()
        if area is not None and current.isValid() and (content := area.widget()) is not None:
            cell = self.visualRect(current)
            middle = self.viewport().mapTo(content, cell.center())
            area.ensureVisible(middle.x(), middle.y(), cell.width() // 2, cell.height() // 2)

    def _selected_rows(self) -> list[int]:
        """Return their places in the sheet, in the order in which they are shown."""
        lines = {line for top, bottom, _, _ in self.selected_ranges() for line in range(top, bottom + 1)}
        return [row for line, row in enumerate(self.sheets.order) if line in lines]

    def copy(self, *, every_digit: bool = False) -> None:
        sheet, rows = self.sheets.sheet, self._selected_rows()
        columns = sorted({c for _, _, left, right in self.selected_ranges() for c in range(left, right + 1)})

        def excerpt(fresh: Sheet) -> Sheet:
            fresh = fresh if every_digit else rounded(fresh, self.sheets.digits)
            picked = (fresh.rows[r] for r in rows if r < len(fresh.rows))
            return replace(
                fresh, headers=(), rows=[[row[c] for c in columns if c < len(row)] for row in picked]
            )

        if not rows or (len(rows), len(columns)) == (len(sheet.rows), len(sheet.headers)):
            self.copy_table(every_digit=every_digit)
        else:
            self.copier(excerpt)

    def copy_table(self, *, every_digit: bool = False) -> None:
        sorting = self.sheets.sorting

        def in_order(fresh: Sheet) -> Sheet:
            still_there = sorting is not None and sorting.column < len(fresh.headers)
            rows = (fresh if every_digit else rounded(fresh, self.sheets.digits)).rows
            return replace(fresh, rows=[rows[row] for row in fresh.order(sorting if still_there else None)])

        self.copier(in_order)

    def paste(self) -> None:
        index = self.currentIndex()
        row = index.row() if index.isValid() else len(self.sheets.sheet.rows)
        if (text := clipboard.text()).strip():
            self.sheets.paste(row, max(index.column(), 0), text)

    def delete(self) -> None:
        if self.sheets.entries and (rows := self._selected_rows()):
            self.sheets.entries.remove(sorted(rows))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        keys = QKeySequence.StandardKey
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._choose_row(self.currentIndex())
        for key, act in ((keys.Copy, self.copy), (keys.Paste, self.paste)):
            if event.matches(key):
                return act()
        deletes = event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)
        return self.delete() if deletes else super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        offer = menu(self, tr("Table"))
        offer.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        item(offer, tr("Copy table"), self.copy_table)
        item(offer, tr("Copy with every digit"), partial(self.copy, every_digit=True))
        if self.sheets.entries:
            item(offer, tr("Paste"), self.paste)
            item(offer, tr("Delete rows"), self.delete)
        offer.addSeparator()
        column = max(self.currentIndex().column(), 0)
        item(offer, tr("Sort ascending"), partial(self._sort, Sorting(column, descending=False)))
        item(offer, tr("Sort descending"), partial(self._sort, Sorting(column, descending=True)))
        item(offer, tr("Original order"), partial(self._sort, None))
        offer.popup(event.globalPos())
