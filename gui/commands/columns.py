"""These are commands on columns: inserting, deleting, renaming and sorting."""

from functools import partial

from PySide6.QtCore import QItemSelectionModel, QPoint, Qt
from PySide6.QtWidgets import QInputDialog, QMenu

from gui.table.data_view import DataView
from gui.table.display_order import DisplayOrder
from model.base.arrays import Ints
from model.base.errors import InputError
from model.base.messages import tr
from model.data.column import Column, Kind
from model.editing import column_edits
from model.reports.sorting import sorted_slots

from .context import Context


class ColumnCommands:
    def __init__(self, context: Context, table: DataView) -> None:
        self._context, self._session, self._table = context, context.session, table
        context.action("sort_up", tr("Sort &ascending"), lambda: self._sort(self._position(), False))
        context.action("sort_down", tr("Sort &descending"), lambda: self._sort(self._position(), True))
        context.action("unsort", tr("&Original order"), self._unsort)
        context.action("rename_column", tr("&Rename column…"), self._rename)
        context.action("insert_column", tr("&Insert column"), partial(self._insert, Kind.NUMBER))
        context.action("insert_text_column", tr("Insert &text column"), partial(self._insert, Kind.TEXT))
        context.action("delete_column", tr("De&lete column"), self._delete)
        header = table.horizontalHeader()
        header.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        header.customContextMenuRequested.connect(self._offer)
        header.sectionDoubleClicked.connect(context.actions["rename_column"].trigger)

    def _position(self) -> int:
        return max(self._table.currentIndex().column(), 0)

    def _column(self) -> Column:
        columns = self._session.state.table.columns
        if self._position() >= len(columns):
            raise InputError(tr("That column is worked out from the fit; pick a column of the data."))
        return columns[self._position()]

    def _offer(self, place: QPoint) -> None:
        view = self._table
        if (position := view.horizontalHeader().logicalIndexAt(place)) >= 0:
            view.selectionModel().setCurrentIndex(
                view.rows.index(max(view.rowAt(0), 0), position), QItemSelectionModel.SelectionFlag.NoUpdate
            )
        if isinstance(offer := self._context.actions["columns"].menu(), QMenu):
            offer.popup(view.horizontalHeader().mapToGlobal(place))

    def _insert(self, kind: Kind) -> None:
        count = len(self._session.state.table.columns)
        position = self._position() + 1 if self._table.currentIndex().isValid() else count
        self._session.edit(
            tr("Insert column"), partial(column_edits.insert_column, position=position, kind=kind)
        )

    def _delete(self) -> None:
        self._session.edit(
            tr("Delete column"), partial(column_edits.delete_column, column_id=self._column().id)
        )

    def _rename(self) -> None:
        column, seen = self._column(), self._session.state
        name, accepted = QInputDialog.getText(
            self._context.window, tr("Rename column"), tr("Name:"), text=column.name
        )
        if accepted:
            rename = partial(column_edits.rename_column, column_id=column.id, name=name)
            self._session.edit(tr("Rename column"), rename, seen=seen)

    def _sort(self, position: int, descending: bool) -> None:
        session, model = self._session, self._table.rows
        if not 0 <= position < model.columnCount():
            self._unsort()
            return
        count = len(model.columns)
        by = model.columns[position].id if position < count else model.keys[position - count]

        def in_turn() -> None:
            state = session.state

            def ranking() -> Ints:
                return sorted_slots(
                    state.completed() if isinstance(by, str) else state, by, descending=descending
                )

            def done(ranking: Ints) -> None:
                if session.state.scene == state.scene:
                    self._show_order(DisplayOrder(state.table, ranking), (by, descending))

            session.work_on_file(tr("Sorting"), ranking, done, kind=self)

        session.after_edits(in_turn, session.state)

    def _unsort(self) -> None:
        def in_turn() -> None:
            self._session.file_worker.withdraw(self)
            self._show_order(DisplayOrder(self._session.state.table), None)

        self._session.after_edits(in_turn)

    def _show_order(self, order: DisplayOrder, by: tuple[int | str, bool] | None) -> None:
        self._table.rows.set_order(order, by)
        self._table.show_selection()
