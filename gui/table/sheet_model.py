"""This is a `Sheet` as Qt sees it. It can be sorted, and its first columns may take entries."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import Qt

from gui.kit.widgets import tooltip
from model.base.formatting import ever_shorter, scientific
from model.base.messages import tr
from model.reports.rounding import LEAST_P, Rounding, rounding_of
from model.reports.sheet import Entry, PValue, Sheet, Sorting, Spelled, for_reading, in_full, is_undefined
from model.workspace.session import Refused

from .grid import SORT_ARROWS, GridModel, Index, Look

_EMPTY = Sheet("", (), ())


@dataclass(frozen=True)
class Entries:
    """This says how a sheet takes entries.

    It gets a blank last row. Both kinds come as row, column and text.
    """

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
        self.sorting: Sorting | None = None
        self.order: list[int] = []
        """These are the sheet's rows, in the order in which they are shown."""
        self.ragged: set[int] = set()
        """These columns are too narrow to line up their decimal points."""
        self._roundings: dict[int, Rounding] = {}

    def show(self, sheet: Sheet, *, steady: bool = False) -> None:
        """While `steady`, the columns keep their notation."""
        earlier, self.sheet = self.sheet, sheet
        if not steady or sheet.headers != earlier.headers:
            self._roundings = {}
        if sheet.title != earlier.title or len(sheet.headers) != len(earlier.headers):
            self.sorting = None
        if self.entries and self.sorting and len(sheet.rows) >= len(self.order):
            self.order += range(len(self.order), len(sheet.rows))  # Rows must not move under the cursor.
        else:
            self.order = sheet.order(self.sorting)
        self.set_column_count(len(sheet.headers))
        self.set_row_count(len(sheet.rows) + bool(self.entries))
        if sheet.headers and sheet.headers != earlier.headers:
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(sheet.headers) - 1)

    def sort_by(self, sorting: Sorting | None) -> None:
        self.sorting, self.order = sorting, self.sheet.order(sorting)
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, self.columnCount() - 1)

    def entry(self, row: int, column: int) -> Entry:
        return (
            self.sheet.rows[self.order[row]][column]
            if row < len(self.sheet.rows) and column < len(self.sheet.headers)
            else ""
        )

    def spelled(self, row: int, column: int) -> str | Spelled:
        if isinstance(entry := self.entry(row, column), str):
            return entry
        if column not in self._roundings:
            self._roundings[column] = rounding_of(self.sheet, column, self.digits)
        return self._roundings[column](entry)

    def is_editable(self, column: int) -> bool:
        return self.entries is not None and 0 <= column < self.entries.columns

    def look(self, row: int, column: int) -> Look:
        entry = self.spelled(row, column)
        tail = "" if isinstance(entry, str) or column in self.ragged else entry.tail
        dimmed = self.dimmed_from is not None and column >= self.dimmed_from and not self.is_editable(column)
        is_numeric = column < len(self.sheet.headers) and self.sheet.numeric[column]
        fill = "window" if self.entries and not self.is_editable(column) else ""
        if self.entries and row == len(self.sheet.rows) and column == 0:
            return Look(tr("type here"), False, "faint")
        return Look(for_reading(entry), is_numeric, "faint" if dimmed else "text", fill, tail=tail)

    def shortened(self, row: int, column: int, digits: int) -> Iterator[str]:
        entry = self.entry(row, column)
        if isinstance(entry, PValue) and entry < LEAST_P:
            return iter((f"<{LEAST_P}", f"<{scientific(LEAST_P, 1)}"))
        return ever_shorter(entry, digits) if isinstance(entry, float) and entry else iter(())

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        entry = self.entry(index.row(), index.column())
        if role == Qt.ItemDataRole.DisplayRole:
            return for_reading(self.spelled(index.row(), index.column()))
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip((self.why_undefined or tr("Undefined")) if is_undefined(entry) else in_full(entry))
        return in_full(entry) if role == Qt.ItemDataRole.EditRole else None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.sheet.headers):
            return None
        if role == Qt.ItemDataRole.TextAlignmentRole and not self.sheet.numeric[section]:
            return Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(self.sheet.headers[section])
        arrow = (
            SORT_ARROWS[self.sorting.descending] if self.sorting and self.sorting.column == section else ""
        )
        return arrow + self.sheet.headers[section] if role == Qt.ItemDataRole.DisplayRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        return flags | Qt.ItemFlag.ItemIsEditable if self.is_editable(index.column()) else flags

    def entry_at(self, row: int, column: int) -> Callable[[str], None]:
        source = self.order[row] if row < len(self.order) else row

        def enter(text: str) -> None:
            if self.entries and self.is_editable(column):
                self.entries.type(source, column, text, self._refusal_at(row, column))

        return enter

    def paste(self, row: int, column: int, text: str) -> None:
        if self.entries is None or not self.is_editable(column):
            return
        if self.sorting and row < len(self.order):
            self.refused.emit(
                row, column, tr("Sorted rows cannot be pasted over; click the heading to unsort.")
            )
        else:
            self.entries.paste(row, column, text, self._refusal_at(row, column))

    def _refusal_at(self, row: int, column: int) -> Refused:
        return lambda error: self.refused.emit(row, column, str(error))
