"""Copy, paste, delete and select all. They go to the widget with the focus, or else to the data."""

import io
import math
from collections.abc import Callable
from functools import partial

from gui import clipboard
from gui.table.data_view import DataView
from model import operations
from model.arrays import Floats, Ints
from model.data import edits
from model.data.column import NO_TEXT, Cells, Column, Kind
from model.data.table import Table
from model.errors import InputError, Progress
from model.formatting import counted
from model.reports.row_figures import figure_name, row_figures
from model.reports.sheet import Entry, Sheet

from .context import Context, Keys

_COPIED_AT_ONCE = 5000


class CellCommands:
    def __init__(self, context: Context, table: DataView, paste_table: Callable[[str], None]) -> None:
        self._context, self._session, self._table = context, context.session, table
        self._paste_table = paste_table
        own = {"copy": self.copy, "paste": self.paste, "delete": self.delete, "selectAll": table.selectAll}
        texts: tuple[tuple[str, Keys | str], ...] = (
            ("&Copy", Keys.Copy),
            ("&Paste", Keys.Paste),
            ("&Delete", "Del"),
            ("&Select all", Keys.SelectAll),
        )
        for (name, act), (text, keys) in zip(own.items(), texts, strict=True):
            context.action(name, text, partial(self._dispatch, name, act), keys)
        table.requested.connect(lambda name: context.attempt(own[name]))

    def _dispatch(self, name: str, otherwise: Callable[[], None]) -> None:
        act = getattr(self._context.focused(), name, None)
        (act if callable(act) else otherwise)()

    def delete(self) -> None:
        """Whole rows are deleted; other cells are emptied."""
        (slots, positions), table = self._table.selected_block(), self._session.state.table
        if len(positions) == self._table.rows.columnCount():
            self._context.actions["delete_rows"].trigger()
            return
        for top, bottom, left, right in self._table.selected_ranges():
            blank = {column.id: Cells(math.nan, NO_TEXT) for column in table.columns[left : right + 1]}
            table = edits.set_cells(table, self._table.rows.order.slots(top, bottom + 1), blank)
        self._session.apply("Empty cells", self._session.document.with_table(table), slots)

    def copy(self) -> None:
        (slots, positions), state, model = self._table.selected_block(), self._session.state, self._table.rows
        count, fit = len(model.columns), state.shown_fit
        columns = [model.columns[position] for position in positions if position < count]
        keys = [model.keys[position - count] for position in positions if position >= count]
        with_names = len(slots) == model.order.count > 1

        def figures(some: Ints) -> dict[str, Floats]:
            found = row_figures(fit, state.table, some, keys) if fit else {}
            return {figure_name(key, fit): values for key, values in found.items()}

        def as_text(progress: Progress) -> str:
            from model.files.writing.data import RowExport, write_delimited

            export, text = RowExport(state.table, slots, columns, figures), io.BytesIO()
            write_delimited(
                text, export, progress, delimiter="\t", decimal=clipboard.decimal_mark(), header=with_names
            )
            return text.getvalue().decode()

        if len(slots) * len(positions) > _COPIED_AT_ONCE:
            self._context.jobs.run("Copying", as_text, clipboard.copy_text)
        elif len(slots):
            worked_out = figures(slots)
            entries = [[_entry(column, slot) for slot in slots.tolist()] for column in columns]
            rows = [*zip(*entries, *(values.tolist() for values in worked_out.values()), strict=True)]
            clipboard.copy_sheet(Sheet("", [*(c.name for c in columns), *worked_out] * with_names, rows))

    def paste(self) -> None:
        text, document, view = clipboard.text(), self._session.document, self._table
        several_rows = "\n" in text.strip().replace("\r", "\n")
        untouched_example = document.source.example and self._session.history.undo_label is None
        in_cells = self._context.focused() is view and view.currentIndex().isValid()
        if several_rows and (untouched_example or not document.table.order.count or not in_cells):
            self._paste_table(text)
        elif not text.strip():
            raise InputError("There is nothing on the clipboard to paste.")
        else:
            self._paste_cells(text)

    def _paste_cells(self, text: str) -> None:
        view, session, document = self._table, self._session, self._session.document
        corners = [(top, left) for top, _, left, _ in view.selected_ranges()]
        row, position = min(corners, default=(view.currentIndex().row(), view.currentIndex().column()))
        row, position = (
            (view.rows.order.count, 0) if row < 0 else (row, min(position, len(document.table.columns)))
        )
        slots = view.rows.order.slots(row, row + text.count("\n") + text.count("\r") + 1)

        def work(_progress: Progress) -> tuple[Table, Ints]:
            from model.pasting import paste_block, split_block

            return paste_block(document.table, split_block(text), slots, position)

        def done(result: tuple[Table, Ints]) -> None:
            if session.document is document:
                session.apply("Paste", operations.with_roles_filled(document, result[0]), result[1])
                session.announced.emit(f"Pasted {counted(len(result[1]), 'row')}.")
            else:
                self._context.errors.tell("The data changed while the paste was being read; paste again.")

        self._context.jobs.run(
            "Pasting", work, done, lambda error: view.rows.refused.emit(row, position, str(error))
        )


def _entry(column: Column, slot: int) -> Entry:
    is_plain_number = column.kind is Kind.NUMBER and column.codes.at(slot) == NO_TEXT
    return column.values.at(slot) if is_plain_number else column.text(slot)
