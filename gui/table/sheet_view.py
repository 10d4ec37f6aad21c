"""A `Sheet` of results on screen. Its first columns may take entries."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from gui.kit import clipboard
from gui.kit.widgets import item, menu, tooltip
from model.base.formatting import ever_shorter
from model.reports.sheet import Entry, Sheet, for_reading, in_full, is_undefined
from model.workspace.session import Refused

from .grid import PADDING, SCROLL_BAR, Grid, GridModel, Index, Look

_EMPTY = Sheet("", (), ())
_MEASURED_ROWS = 30
_WIDEST, _SHORT_TEXT = 280, 58
_ALWAYS_FITTED = 4
"""So few columns never scroll: their numbers are shortened instead."""


Excerpt = Callable[[Sheet], Sheet]
"""Picks the selected cells out of a sheet."""


@dataclass(frozen=True)
class Entries:
    """How a sheet takes entries. It gets a blank last row. Both kinds come as row, column and text."""

    columns: int
    type: Callable[[int, int, str, Refused], None]
    paste: Callable[[int, int, str, Refused], None]
    remove: Callable[[list[int]], None]


class SheetModel(GridModel):
    def __init__(self, digits: int) -> None:
        super().__init__()
        self.sheet, self.digits = _EMPTY, digits
        self.entries: Entries | None = None
        self.dimmed_from: int | None = None
        self.why_undefined = ""

    def show(self, sheet: Sheet) -> None:
        renamed, self.sheet = sheet.headers != self.sheet.headers, sheet
        self.set_column_count(len(sheet.headers))
        self.set_row_count(len(sheet.rows) + bool(self.entries))
        if renamed and sheet.headers:
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(sheet.headers) - 1)

    def entry(self, row: int, column: int) -> Entry:
        return (
            self.sheet.rows[row][column]
            if row < len(self.sheet.rows) and column < len(self.sheet.headers)
            else ""
        )

    def is_editable(self, column: int) -> bool:
        return self.entries is not None and 0 <= column < self.entries.columns

    def look(self, row: int, column: int) -> Look:
        entry = self.entry(row, column)
        dimmed = self.dimmed_from is not None and column >= self.dimmed_from and not self.is_editable(column)
        fill = "window" if self.entries and not self.is_editable(column) else ""
        if self.entries and row == len(self.sheet.rows) and column == 0:
            return Look("type here", False, "faint")
        return Look(
            for_reading(entry, self.digits), not isinstance(entry, str), "faint" if dimmed else "text", fill
        )

    def shortened(self, row: int, column: int) -> Iterator[str]:
        entry = self.entry(row, column)
        return ever_shorter(entry) if isinstance(entry, float) and entry else iter(())

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        entry = self.entry(index.row(), index.column())
        if role == Qt.ItemDataRole.DisplayRole:
            return for_reading(entry, self.digits)
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip((self.why_undefined or "Undefined") if is_undefined(entry) else in_full(entry))
        return in_full(entry) if role == Qt.ItemDataRole.EditRole else None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.sheet.headers):
            return None
        if role == Qt.ItemDataRole.TextAlignmentRole and isinstance(self.entry(0, section), str):
            return Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        return self.sheet.headers[section] if role == Qt.ItemDataRole.DisplayRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        return flags | Qt.ItemFlag.ItemIsEditable if self.is_editable(index.column()) else flags

    def entry_at(self, row: int, column: int) -> Callable[[str], None]:
        return partial(self.enter, row, column)

    def enter(self, row: int, column: int, text: str, *, pasted: bool = False) -> None:
        if self.entries and self.is_editable(column):
            take = self.entries.paste if pasted else self.entries.type
            take(row, column, text, lambda error: self.refused.emit(row, column, str(error)))


class SheetView(Grid):
    def __init__(self, name: str, digits: int = 6, most_rows: int = 12) -> None:
        """It is as tall as its rows, up to `most_rows`."""
        self.sheets = SheetModel(digits)
        super().__init__(self.sheets, name)
        self._most_rows = most_rows
        self._widths: list[tuple[int, int]] = []
        self.copier: Callable[[Excerpt | None], None] = self._copy_as_shown
        """Copies an excerpt, or the whole. A table of results replaces it with one that waits for the fit."""
        self.verticalHeader().hide()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def show_sheet(self, sheet: Sheet, why_undefined: str = "", *, steady: bool = False) -> None:
        """While `steady`, as in a drag, the columns keep their widths."""
        same_shape = sheet.headers == self.sheets.sheet.headers and len(sheet.rows) == len(
            self.sheets.sheet.rows
        )
        self.sheets.why_undefined = why_undefined
        self.sheets.show(sheet)
        if not (steady and same_shape):
            self._measure()
        self.viewport().update()

    def dim(self, from_column: int | None) -> None:
        self.sheets.dimmed_from = from_column
        self.viewport().update()

    def _measure(self) -> None:
        model, advance = self.sheets, self.fontMetrics().horizontalAdvance
        rows, self._widths = range(min(model.rowCount(), _MEASURED_ROWS)), []
        for c, header in enumerate(model.sheet.headers):
            looks = [model.look(r, c) for r in rows]
            cells = max((advance(look.text) for look in looks), default=0)
            is_text = not any(look.numeric for look in looks)
            whole = min(max(cells, advance(header)), _WIDEST)
            least = min(whole, _SHORT_TEXT) if is_text else max(cells, min(advance(header), _SHORT_TEXT))
            self._widths.append((least + 2 * PADDING + 1, whole + 2 * PADDING + 1))
        self._spread()

    def _spread(self) -> None:
        """Spare room is shared out. If there is too little, names and headers give way first."""
        count = self.sheets.rowCount()
        room = self.width() - SCROLL_BAR * (count > self._most_rows)
        least, whole = (sum(pair[i] for pair in self._widths) for i in (0, 1))
        scrolls = least > room and len(self._widths) > _ALWAYS_FITTED
        for column, (low, high) in enumerate(self._widths):
            if whole <= room:
                width = high + (room - whole) // len(self._widths)
            elif least < room:
                width = low + (high - low) * (room - least) // (whole - least)
            else:
                width = low if scrolls else low * room // least
            self.setColumnWidth(column, width)
        height = self.horizontalHeader().sizeHint().height() + min(count, self._most_rows) * self.row_height
        self.setFixedHeight(height + SCROLL_BAR * scrolls)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._spread()

    def copy(self) -> None:
        sheet, ranges = self.sheets.sheet, self.selected_ranges()
        rows = sorted(
            {r for top, bottom, _, _ in ranges for r in range(top, min(bottom + 1, len(sheet.rows)))}
        )
        columns = sorted({c for _, _, left, right in ranges for c in range(left, right + 1)})

        def excerpt(fresh: Sheet) -> Sheet:
            picked = (fresh.rows[r] for r in rows if r < len(fresh.rows))
            return replace(
                fresh, headers=(), rows=[[row[c] for c in columns if c < len(row)] for row in picked]
            )

        whole = not rows or (len(rows), len(columns)) == (len(sheet.rows), len(sheet.headers))
        self.copier(None if whole else excerpt)

    def _copy_as_shown(self, excerpt: Excerpt | None) -> None:
        clipboard.put(excerpt(self.sheets.sheet) if excerpt else self.sheets.sheet)

    def paste(self) -> None:
        index = self.currentIndex()
        row = index.row() if index.isValid() else len(self.sheets.sheet.rows)
        if (text := clipboard.text()).strip():
            self.sheets.enter(row, max(index.column(), 0), text, pasted=True)

    def delete(self) -> None:
        rows = {r for top, bottom, _, _ in self.selected_ranges() for r in range(top, bottom + 1)}
        if self.sheets.entries and (rows := rows & set(range(len(self.sheets.sheet.rows)))):
            self.sheets.entries.remove(sorted(rows))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        keys = QKeySequence.StandardKey
        for key, act in ((keys.Copy, self.copy), (keys.Paste, self.paste)):
            if event.matches(key):
                return act()
        return self.delete() if event.key() == Qt.Key.Key_Delete else super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        offer = menu(self, "Table")
        offer.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        item(offer, "Copy table", lambda: self.copier(None))
        if self.sheets.entries:
            item(offer, "Paste", self.paste)
            item(offer, "Delete rows", self.delete)
        offer.popup(event.globalPos())
