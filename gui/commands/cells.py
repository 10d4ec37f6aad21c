"""Copy, paste, delete and select all. They go to the widget with the focus, or else to the data."""

import io
import math
from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtWidgets import QAbstractSpinBox, QLineEdit

from gui.kit import clipboard
from gui.table.data_view import DataView
from model.base.arrays import Floats, Ints
from model.base.errors import InputError
from model.base.messages import tr, trn
from model.data import edits
from model.data.column import NO_TEXT, Cells, Column
from model.data.table import Flag
from model.editing import column_edits
from model.reports.row_figures import figure_name, row_figures
from model.reports.sheet import Entry, Sheet
from model.workspace.document import Document
from model.workspace.session import IN_BACKGROUND
from model.workspace.state import State

from .context import Context, Keys

_COPIED_AT_ONCE = 5000


class CellCommands:
    def __init__(self, context: Context, table: DataView, paste_table: Callable[[str], None]) -> None:
        self._context, self._session, self._table = context, context.session, table
        self._paste_table = paste_table
        own = {"copy": self.copy, "paste": self.paste, "delete": self.delete, "selectAll": table.selectAll}
        texts: tuple[tuple[str, Keys | str], ...] = (
            (tr("&Copy"), Keys.Copy),
            (tr("&Paste"), Keys.Paste),
            (tr("&Delete"), "Del"),
            (tr("&Select all"), Keys.SelectAll),
        )
        for (name, act), (text, keys) in zip(own.items(), texts, strict=True):
            context.action(name, text, partial(self._dispatch, name, act), keys, finishes_input=False)
        table.requested.connect(lambda name: context.attempt(own[name]))

    def _dispatch(self, name: str, otherwise: Callable[[], None]) -> None:
        focused = self._context.focused()
        if isinstance(focused, QAbstractSpinBox):
            focused = focused.findChild(QLineEdit)
        if isinstance(focused, QLineEdit):
            getattr(focused, "del_" if name == "delete" else name)()
        elif self._session.finish_input():
            getattr(focused, name, otherwise)()

    def delete(self) -> None:
        """Delete the rows if they are selected whole, and otherwise empty the cells."""
        ranges, model = self._table.selected_ranges(), self._table.rows
        if len(self._table.selected_positions()) == model.columnCount():
            self._context.actions["delete_rows"].trigger()
            return
        order = model.order
        blocks = [(top, bottom + 1, model.columns[left : right + 1]) for top, bottom, left, right in ranges]

        def emptied(document: Document) -> Document:
            table = document.table
            for start, stop, columns in blocks:
                data = [column for column in columns if not column.formula] or columns
                blank = {column.id: Cells(math.nan, NO_TEXT) for column in data}
                table = edits.set_cells(table, order.slots(start, stop), blank)
            return document.with_table(table)

        cells = sum((stop - start) * len(columns) for start, stop, columns in blocks)
        self._session.edit(tr("Empty cells"), emptied, 5 * cells)

    def copy(self) -> None:
        seen, model, positions = self._session.state, self._table.rows, self._table.selected_positions()
        selection, order, count = seen.selection, model.order, len(model.columns)
        ids = [model.columns[position].id for position in positions if position < count]
        keys = [model.keys[position - count] for position in positions if position >= count]
        few = selection.count * len(positions) <= _COPIED_AT_ONCE

        def content(state: State) -> clipboard.Content:
            slots = order.arranged(selection)
            slots = slots[state.table.flags.take(slots) & Flag.DELETED == 0]
            copied = _as_sheet if few else _as_text
            return copied(
                state, slots, [state.table[i] for i in ids], keys, selection.count == order.count > 1
            )

        if selection:
            clipboard.copy(
                self._session,
                content,
                is_quick=lambda state: few and (state.fit_is_current or not keys),
                needs_fit=bool(keys),
                seen=seen,
            )

    def paste(self) -> None:
        view = self._table
        corners = [(top, left) for top, _, left, _ in view.selected_ranges()]
        line, position = min(corners, default=(view.currentIndex().row(), view.currentIndex().column()))
        in_cells = self._context.focused() is view and view.currentIndex().isValid()
        column_id = view.rows.columns[position].id if 0 <= position < len(view.rows.columns) else None
        paste = partial(self._paste_at, view.rows.slot(line), column_id, line >= 0, in_cells)
        self._session.after_edits(paste, self._session.state)

    def _paste_at(self, slot: int | None, column_id: int | None, has_cursor: bool, in_cells: bool) -> None:
        """Without a slot the paste goes below the rows, and without a column to the right of them."""
        session, model, text = self._session, self._table.rows, clipboard.text()
        table = session.document.table
        several_rows = "\n" in text.strip().replace("\r", "\n")
        untouched_example = session.document.source.example and session.history.undo_label is None
        if several_rows and (untouched_example or not table.order.count or not in_cells):
            self._paste_table(text)
            return
        if not text.strip():
            raise InputError(tr("There is nothing on the clipboard to paste."))
        if slot is not None and not table.is_live(slot):
            raise InputError(tr("The row to paste into has been deleted; choose another."))
        line = model.order.count if slot is None else int(model.order.lines_of(np.array([slot]))[0])
        position = [*table.by_id, None].index(column_id) if has_cursor else 0
        slots = model.order.slots(line, line + text.count("\n") + text.count("\r") + 1)
        counts: list[int] = []

        def pasted(document: Document) -> Document:
            from model.editing.pasting import paste_at

            table, count = paste_at(document.table, text, slots, position, document.source.date_order)
            counts.append(count)
            return column_edits.with_roles_filled(document, table)

        session.edit(
            tr("Paste"),
            pasted,
            IN_BACKGROUND,
            touched=slots,
            then=lambda: session.announced.emit(
                trn("Pasted {count} row.", "Pasted {count:,} rows.", *counts)
            ),
            refused=lambda error: model.refused.emit(line, position, str(error)),
        )


def _figures(state: State, keys: list[str], slots: Ints) -> dict[str, Floats]:
    fit = state.shown_fit
    found = row_figures(fit, state.table, slots, keys) if fit and keys else {}
    return {figure_name(key, fit): values for key, values in found.items()}


def _as_sheet(state: State, slots: Ints, columns: list[Column], keys: list[str], with_names: bool) -> Sheet:
    figures = _figures(state, keys, slots)
    entries = [[_entry(column, slot) for slot in slots.tolist()] for column in columns]
    rows = [*zip(*entries, *(values.tolist() for values in figures.values()), strict=True)]
    return Sheet("", [*(column.name for column in columns), *figures] if with_names else [], rows)


def _as_text(state: State, slots: Ints, columns: list[Column], keys: list[str], with_names: bool) -> str:
    from model.files.writing.data import RowExport, write_delimited

    export, text = RowExport(state.table, slots, columns, partial(_figures, state, keys)), io.BytesIO()
    write_delimited(text, export, delimiter="\t", decimal=clipboard.decimal_mark(), header=with_names)
    return text.getvalue().decode()


def _entry(column: Column, slot: int) -> Entry:
    return column.values.at(slot) if column.is_plain_number(slot) else column.text(slot)
