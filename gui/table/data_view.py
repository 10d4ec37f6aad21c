"""This is the data table on screen: its selection is the session's, and a drag repaints only what moved."""

from __future__ import annotations

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence

from gui.kit import theme
from model.base.arrays import NO_SLOTS
from model.base.messages import tr
from model.data.column import Column, Kind
from model.data.edits import why_not_editable
from model.data.selection import NOTHING, Selection
from model.workspace.session import Session
from model.workspace.state import State

from .data_model import DataModel
from .grid import PADDING, SCROLL_BAR, Grid
from .row_numbers import RowNumbers

_MOST_RANGES = 100
"""A more scattered selection is shown by the rows' colour alone."""
_MEASURED_ROWS = 20
_MEASURED_COLUMNS = 60


class DataView(Grid):
    requested = Signal(str)
    """This carries the name of an editing command: copy, paste or delete."""

    def __init__(self, session: Session) -> None:
        self.rows = DataModel(session)
        self._following = True
        super().__init__(self.rows, tr("Data"), theme.DATA_ROW_PADDING)
        self.setObjectName("dataTable")
        self.session = session
        self._selection = NOTHING
        self._plotted: object = None
        self._shape: object = None
        self._figures = (session.state.scene, session.state.view.row_figures)
        self._following = False
        self.horizontalHeader().setDefaultSectionSize(84)
        self.rows.modelReset.connect(self.fit_columns)
        self.rows.modelReset.connect(self.scrollToTop)
        self.rows.headerDataChanged.connect(self.fit_columns)
        self.rows.dataChanged.connect(self._repaint_headers)
        self.doubleClicked.connect(lambda: self._open_formula())
        self.rows.dragged.connect(self._repaint_dragged)
        session.changed.connect(self._follow)
        self.fit_columns()
        self._repaint_headers()

    def _follow(self, state: State) -> None:
        self._following = True
        count = self.rows.rowCount()
        self._make_room_for_marks(bool(state.document.hold_out.share))
        self.rows.follow(state)
        if state.selection is not self._selection:
            self.show_selection()
        elif state.on_canvas and self.rows.rowCount() == count + 1:
            self.scrollTo(self.rows.index(count - 1, max(self.columnAt(0), 0)))
        self._following = False
        self._keep_columns_in_sight(state)
        if (plotted := (state.scene, state.axis, state.document.spec.response)) != self._plotted:
            self._plotted = plotted
            QTimer.singleShot(0, self, lambda: self._show_model_columns(self.session.state))

    def _keep_columns_in_sight(self, state: State) -> None:
        """Another type or another model needs other widths, and a figure that was asked for must be seen."""
        if state.before_gesture is not None:
            return
        spec = state.document.spec
        kinds = [column.kind for column in state.table.columns[:_MEASURED_COLUMNS]]
        if state.fit_is_current and (shape := (kinds, spec.response, spec.curve)) != self._shape:
            self._shape = shape
            self.fit_columns()
        (scene, earlier), self._figures = self._figures, (state.scene, state.view.row_figures)
        if scene == state.scene and len(state.view.row_figures) > len(earlier):
            self.updateGeometries()
            self.horizontalScrollBar().setValue(self.horizontalScrollBar().maximum())

    def _make_room_for_marks(self, has_marks: bool) -> None:
        if isinstance(numbers := self.verticalHeader(), RowNumbers) and numbers.has_marks != has_marks:
            numbers.has_marks = has_marks
            self.updateGeometries()

    def fit_columns(self) -> None:
        """If a little squeezing shows every column, long names and long numbers are shortened."""
        model, advance = self.rows, self.fontMetrics().horizontalAdvance
        self._repaint_headers()
        rows, count = range(min(model.order.count, _MEASURED_ROWS)), len(model.columns)
        least, widths, floors = advance("-0.0000") + 2 * PADDING + 2, {}, {}
        for position in sorted({*range(min(count, _MEASURED_COLUMNS)), *range(count, model.columnCount())}):
            texts = [model.look(row, position).text for row in rows]
            is_number = position >= count or model.columns[position].kind is Kind.NUMBER
            widest = advance("0" * (10 if is_number else 21))
            name = min(advance(model.headerData(position, Qt.Orientation.Horizontal)), 140)
            cells = min(max(map(advance, texts), default=0), widest)
            if position >= count:  # The fit may not be there yet, and its figures change in a drag.
                cells = max(cells, advance("-0.000"))
            widths[position] = max(max(name, cells) + 2 * PADDING + 2, least)
            # Short numbers keep all their decimals, and short texts their letters.
            floors[position] = min(cells, advance("-000.000" if is_number else "0" * 9)) + 2 * PADDING + 2
        room = self.width() - self.verticalHeader().sizeHint().width() - SCROLL_BAR
        floors = {position: max(floor, least - advance("-00")) for position, floor in floors.items()}
        slack, excess = sum(widths.values()) - sum(floors.values()), sum(widths.values()) - room
        dated = any(column.kind is Kind.DATE for column in model.columns)
        squeeze = excess / slack if 0 < excess <= max(0.75 * slack, min(slack, 60)) and not dated else 0
        for position, width in widths.items():
            self.setColumnWidth(position, int(width - (width - floors[position]) * squeeze))

    def _show_model_columns(self, state: State) -> None:
        ids = [column.id for column in state.table.columns]
        self.horizontalScrollBar().setValue(0)
        if state.formula and state.axis is not None:
            plotted = sorted(map(ids.index, (state.axis, state.formula.response.column)))
            if (
                self.columnViewportPosition(plotted[1]) + self.columnWidth(plotted[1])
                > self.viewport().width()
            ):
                self.updateGeometries()
                self.horizontalScrollBar().setValue(self.horizontalHeader().sectionPosition(plotted[0]))

    def _repaint_headers(self) -> None:
        self.verticalHeader().setFixedWidth(self.verticalHeader().sizeHint().width())
        for header in (self.verticalHeader(), self.horizontalHeader()):
            header.viewport().update()

    def _repaint_dragged(self) -> None:
        model, port, touched = self.rows, self.viewport(), self.rows.state.touched
        figures = self.columnViewportPosition(len(model.columns))
        port.update(QRect(figures, 0, port.width() - figures, port.height()))
        first = max(self.rowAt(0), 0)
        for line in np.flatnonzero(
            np.isin(model.order.slots(first, first + port.height() // self.row_height + 1), touched)
        ):
            port.update(QRect(0, int(line) * self.row_height, port.width(), self.row_height))

    def show_selection(self) -> None:
        following, self._following = self._following, True
        self._selection = selection = self.session.state.selection
        model, ranges = self.rows, QItemSelection()
        if selection.count == model.order.count > 0:
            edges = np.array([[0, selection.count - 1]])
        elif 0 < selection.count <= 100_000:
            lines = model.order.lines_of(selection.slots)
            breaks = np.flatnonzero(np.diff(lines) > 1)
            edges = np.column_stack([lines[np.append(0, breaks + 1)], lines[np.append(breaks, -1)]])
            first = model.index(int(lines[0]), max(self.columnAt(0), 0))
            self.selectionModel().setCurrentIndex(first, QItemSelectionModel.SelectionFlag.NoUpdate)
            self.scrollTo(first)
        else:
            edges = np.empty((0, 2), int)
        for top, bottom in edges.tolist() if len(edges) <= _MOST_RANGES else ():
            ranges.select(model.index(top, 0), model.index(bottom, model.columnCount() - 1))
        self.selectionModel().select(ranges, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._following = following

    def selectionChanged(self, _selected: QItemSelection, _deselected: QItemSelection) -> None:
        self.viewport().update()
        if not self._following:
            ranges, order = self.selected_ranges(), self.rows.order
            if any(top == 0 and bottom >= order.count - 1 for top, bottom, _, _ in ranges):
                self._selection = Selection(self.session.state.table.live())
            else:
                self._selection = Selection.of(
                    np.concatenate([NO_SLOTS, *(order.slots(r[0], r[1] + 1) for r in ranges)])
                )
            self.session.select(self._selection)
            self._selection = self.session.state.selection

    def focus_first_cell(self) -> None:
        self.setCurrentIndex(self.rows.index(0, 0))
        self.setFocus()

    def go_to(self, line: int, position: int) -> None:
        self.setCurrentIndex(index := self.rows.index(line, position))
        self.scrollTo(index)

    @property
    def current_column(self) -> Column | None:
        position = self.currentIndex().column()
        return self.rows.columns[position] if 0 <= position < len(self.rows.columns) else None

    def _open_formula(self) -> bool:
        """Open the current column's formula, and tell whether it has one."""
        if (column := self.current_column) and column.formula:
            self.rows.formulaRequested.emit(column, "")
        return bool(column and column.formula)

    def selected_positions(self) -> list[int]:
        """A selection that was made on a plot has every column."""
        columns = {c for _, _, left, right in self.selected_ranges() for c in range(left, right + 1)}
        return sorted(columns) or [*range(self.rows.columnCount())]

    def keyPressEvent(self, event: QKeyEvent) -> None:
        keys, editing = QKeySequence.StandardKey, self.state() == Grid.State.EditingState
        for key, command in ((keys.Copy, "copy"), (keys.Paste, "paste")):
            if event.matches(key):
                return self.requested.emit(command)
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and not editing:
            return self.requested.emit("delete")
        if event.text() == "=" and not editing:
            column = self.current_column  # A second formula must not take the place of the one just made.
            return self.rows.formulaRequested.emit(None if column and column.formula else column, "")
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_F2) and self._open_formula():
            return None
        if (
            event.text().strip()
            and event.text().isprintable()
            and (column := self.current_column)
            and column.formula
        ):
            index = self.currentIndex()
            return self.rows.refused.emit(index.row(), index.column(), why_not_editable(column))
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not editing:
            return (
                self.edit(self.currentIndex())
                if self.rows.flags(self.currentIndex()) & Qt.ItemFlag.ItemIsEditable
                else None
            )
        if event.key() == Qt.Key.Key_Escape and not editing:
            return self.clearSelection()
        return super().keyPressEvent(event)
