"""This is the session's table as Qt sees it. It keeps no copy, only the few lines that are on screen."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, QTimer, Signal

from gui.kit.widgets import tooltip
from model.base.arrays import Ints
from model.base.errors import InputError
from model.base.formatting import ever_shorter, short
from model.base.messages import tr
from model.data import edits
from model.data.column import Column, Kind
from model.data.computed import why_gap
from model.data.entry import check_typed, typed_cell
from model.data.formula_inputs import written
from model.data.table import Flag
from model.design.reasons import Why
from model.design.rows import Rows
from model.reports.cell_texts import CellTexts, FigureTexts
from model.reports.row_figures import figure_keys, figure_name, row_figures
from model.workspace.document import Document
from model.workspace.session import Session
from model.workspace.state import State

from .display_order import DisplayOrder
from .grid import SORT_ARROWS, GridModel, Index, Look
from .row_numbers import HELD_OUT_MARK

_PAGE = 64
_ROLE = Qt.ItemDataRole
_READ_ONLY = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _READ_ONLY | Qt.ItemFlag.ItemIsEditable


class _Page:
    """This is what is known of some consecutive lines."""

    def __init__(self, state: State, slots: Ints, keys: tuple[str, ...]) -> None:
        self._state, self._slots, self._keys = state, slots, keys
        self.slots: list[int] = slots.tolist()
        self.flags: list[int] = state.table.flags.take(slots).tolist()
        self.filtered = [False] * len(slots)
        if state.formula and state.formula.conditions:
            self.filtered = Rows.at(state.table, state.formula, slots).because(Why.FILTERED).tolist()
        self._figures: dict[str, list[float]] = {}

    def figure(self, key: str, line: int) -> float:
        if (fit := self._state.shown_fit) is None:
            return math.nan
        if not self._figures:
            found = row_figures(fit, self._state.table, self._slots, self._keys)
            self._figures = {name: values.tolist() for name, values in found.items()}
        return self._figures[key][line]


class DataModel(GridModel):
    formulaRequested = Signal(object, str)
    """This carries the column in which a formula was begun, and its text so far."""
    dragged = Signal()
    """This replaces `dataChanged` within a gesture, when only the touched rows and figures change."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.state = session.state
        self.order = DisplayOrder(self.state.table)
        self.sorted_by: tuple[int | str, bool] | None = None
        self.keys: tuple[str, ...] = ()
        self._headers: list[str] = []
        self._pages: dict[int, _Page] = {}
        self._cell_texts: dict[int, CellTexts] = {}
        self._promised: dict[int, list[int]] = {}
        """These are new rows that were typed while other edits were waiting, by line."""
        self.follow(self.state)

    @property
    def columns(self) -> tuple[Column, ...]:
        return self.state.table.columns

    def follow(self, state: State) -> None:
        earlier, self.state, self._pages = self.state, state, {}
        table, old = state.table, earlier.table
        self._figure_texts: FigureTexts | None = None
        if state.before_gesture is None:
            self._cell_texts = {}
        if state.scene != earlier.scene:
            self.order, self.sorted_by = DisplayOrder(table), None
        elif table.flags is not old.flags or table.runs != old.runs:
            self.order = self.order.following(table)
        keys = figure_keys(state.fit, state.view.row_figures)
        headers = [column.name for column in table.columns] + [figure_name(key, state.fit) for key in keys]
        if state.scene != earlier.scene:
            self.beginResetModel()
            self.keys, self._headers = keys, headers
            self._row_count, self._column_count = self.order.count + 1, len(headers)
            self.endResetModel()
        elif headers != self._headers:
            self.keys, self._headers = keys, headers
            self.set_column_count(len(headers))
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(headers) - 1)
        self._count_rows()
        if state.before_gesture is None or earlier.before_gesture is None:
            self._all_changed()
        else:
            self.dragged.emit()

    def _all_changed(self) -> None:
        self.dataChanged.emit(self.index(0, 0), self.index(self.rowCount() - 1, self.columnCount() - 1))

    def set_order(self, order: DisplayOrder, by: tuple[int | str, bool] | None) -> None:
        self.order, self.sorted_by, self._pages = order.following(self.state.table), by, {}
        self._all_changed()

    def _page(self, row: int) -> _Page:
        if (number := row // _PAGE) not in self._pages:
            if len(self._pages) > 8:
                self._pages.clear()
            self._pages[number] = _Page(
                self.state, self.order.slots(number * _PAGE, (number + 1) * _PAGE), self.keys
            )
        return self._pages[number]

    def slot(self, row: int) -> int | None:
        """Return the slot on a line, or None for the blank last line."""
        return self._page(row).slots[row % _PAGE] if 0 <= row < self.order.count else None

    def _figure(self, row: int, position: int) -> float:
        return self._page(row).figure(self.keys[position - len(self.columns)], row % _PAGE)

    def _figure_text(self, row: int, position: int) -> str:
        if (fit := self.state.shown_fit) is None:
            return ""
        self._figure_texts = self._figure_texts or FigureTexts(fit)
        return self._figure_texts(self.keys[position - len(self.columns)], self._figure(row, position))

    def _cell_text(self, column: Column, slot: int) -> str:
        if column.id not in self._cell_texts:
            self._cell_texts[column.id] = CellTexts(column, self.state.table.size)
        return self._cell_texts[column.id](column, slot)

    def look(self, row: int, column: int) -> Look:
        state = self.state
        if (slot := self.slot(row)) is None:
            return Look(fill="window" if column >= len(self.columns) else "")
        fill = "selected" if slot in state.selection else ""
        if column >= len(self.columns):
            return Look(
                self._figure_text(row, column),
                True,
                "muted" if state.fit_is_current else "faint",
                fill or "window",
            )
        flags, source = self._page(row).flags[row % _PAGE], self.columns[column]
        changed = bool(flags & (Flag.ADDED | Flag.EDITED_BEFORE)) or source.original_text(slot) is not None
        excluded = bool(flags & Flag.EXCLUDED)
        ink = "muted" if excluded or math.isnan(source.values.at(slot)) else "edited" if changed else "text"
        ink = "faint" if self._page(row).filtered[row % _PAGE] else ink
        return Look(
            self._cell_text(source, slot),
            source.kind is not Kind.TEXT,
            ink,
            fill or ("edited_fill" if changed else "window" if source.formula else ""),
            excluded,
            changed,
            bool(flags & Flag.HELD_OUT),
        )

    def shortened(self, row: int, column: int, digits: int) -> Iterator[str]:
        slot = self.slot(row)
        if column >= len(self.columns):
            value = self._figure(row, column)
        elif slot is not None and self.columns[column].kind is Kind.NUMBER:
            value = self.columns[column].values.at(slot)
        else:
            value = math.nan
        return ever_shorter(value, digits)

    def data(self, index: Index, role: int = _ROLE.DisplayRole) -> Any:
        row, position = index.row(), index.column()
        if role in (_ROLE.DisplayRole, _ROLE.EditRole):
            return self.look(row, position).text
        if role == _ROLE.ToolTipRole and (slot := self.slot(row)) is not None:
            return tooltip("\n".join(filter(None, self._remarks(row, position, slot))))
        return None

    def _remarks(self, row: int, position: int, slot: int) -> Iterator[str]:
        state = self.state
        if position >= len(self.columns):
            yield short(self._figure(row, position), 15) if state.shown_fit else ""
        else:
            yield self.columns[position].text(slot)
            if (formula := self.columns[position].formula) and not self.columns[position].text(slot):
                yield why_gap(state.table, formula, slot)
            if (original := self.columns[position].original_text(slot)) is not None:
                yield tr("Edited; it was {text}.", text=original) if original else tr("Edited; it was blank.")
        if int(state.table.flags.at(slot)) & Flag.ADDED:
            yield tr("This row was added.")
        if state.formula:
            for reason, _ in Rows.at(state.table, state.formula, self.order.slots(row, row + 1)).reasons:
                yield reason.remark(state.table)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _ROLE.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            if role != _ROLE.DisplayRole:
                return None
            if (slot := self.slot(section)) is None:
                return "+"
            number = self.state.table.order.number_of(slot) if self.sorted_by else section + 1
            return (
                f"{HELD_OUT_MARK}{number}"
                if self._page(section).flags[section % _PAGE] & Flag.HELD_OUT
                else str(number)
            )
        if section >= len(self._headers):
            return None
        column = self.columns[section] if section < len(self.columns) else None
        if role == _ROLE.DisplayRole:
            key = column.id if column else self.keys[section - len(self.columns)]
            arrow = SORT_ARROWS[self.sorted_by[1]] if self.sorted_by and self.sorted_by[0] == key else ""
            return arrow + ("ƒ " if column and column.formula else "") + self._headers[section]
        if role == _ROLE.TextAlignmentRole and column and column.kind is Kind.TEXT:
            return Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        if role != _ROLE.ToolTipRole:
            return None
        formula = f" = {written(column.formula, self.state.table)}" if column and column.formula else ""
        return tooltip(self._headers[section] + formula)

    def flags(self, index: Index) -> Qt.ItemFlag:
        is_data = 0 <= index.column() < len(self.columns) and not self.columns[index.column()].formula
        return _EDITABLE if is_data else _READ_ONLY

    def entry_at(self, row: int, column: int) -> Callable[[str], None]:
        seen, source, slot = self.state, self.columns[column], self.slot(row)

        def enter(text: str) -> None:
            if text.startswith("=") and source.kind is not Kind.TEXT:
                QTimer.singleShot(0, self, lambda: self.formulaRequested.emit(source, text[1:]))
                return
            try:
                check_typed(source, text)
            except InputError as error:
                self.refused.emit(row, column, str(error))
                return
            if slot is not None:
                self._type([slot], source.id, text, seen)
            elif text.strip() or row in self._promised:
                self._type(self._promised.setdefault(row, []), source.id, text, seen)

        return enter

    def _type(self, slots: list[int], column_id: int, text: str, seen: State) -> None:
        """`slots` has the row's slot, or is given it by the first entry that reaches a new row."""

        def typed(document: Document) -> Document:
            table = document.table
            if not slots:
                table, added = edits.add_rows(table, 1)
                slots.append(int(added[0]))
            if not table.is_live(slots[0]):
                raise InputError(tr("“{text}” was not entered, as its row has been deleted.", text=text))
            cells = {column_id: typed_cell(table[column_id], text)}
            table = edits.set_cells(table, np.array(slots), cells)
            return document.with_table(edits.with_decimals_of(table, column_id, [text]))

        self.session.edit(tr("Type"), typed, touched=np.array(slots, np.intp), seen=seen)
        self._count_rows()

    def _count_rows(self) -> None:
        if not self.state.edits_waiting:
            self._promised = {}
        self.set_row_count(max(self.order.count, max(self._promised, default=-1) + 1) + 1)
