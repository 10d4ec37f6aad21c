"""Commands on columns: inserting, deleting, renaming and sorting."""

from functools import partial

from PySide6.QtCore import QItemSelectionModel, QPoint, Qt
from PySide6.QtWidgets import QInputDialog

from gui.table.data_view import DataView
from gui.table.display_order import DisplayOrder
from gui.widgets import menu
from model import operations
from model.arrays import Ints
from model.data.column import Column, Kind
from model.errors import InputError
from model.sorting import sorted_slots

from .context import Context

COLUMN_ACTIONS = (
    "sort_up",
    "sort_down",
    "unsort",
    None,
    "rename_column",
    "insert_column",
    "insert_text_column",
    "delete_column",
)


class ColumnCommands:
    def __init__(self, context: Context, table: DataView) -> None:
        self._context, self._session, self._table = context, context.session, table
        context.action("sort_up", "Sort &ascending", lambda: self._sort(self._position(), False))
        context.action("sort_down", "Sort &descending", lambda: self._sort(self._position(), True))
        context.action("unsort", "&Original order", self._unsort)
        context.action("rename_column", "&Rename column…", self._rename)
        context.action("insert_column", "&Insert column", partial(self._insert, Kind.NUMBER))
        context.action("insert_text_column", "Insert &text column", partial(self._insert, Kind.TEXT))
        context.action("delete_column", "De&lete column", self._delete)
        header = table.horizontalHeader()
        header.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        header.customContextMenuRequested.connect(self._offer)
        header.sectionDoubleClicked.connect(context.actions["rename_column"].trigger)
        table.rows.sortRequested.connect(self._sort)

    def _position(self) -> int:
        return max(self._table.currentIndex().column(), 0)

    def _column(self) -> Column:
        columns = self._session.state.table.columns
        if self._position() >= len(columns):
            raise InputError("That column is worked out from the fit; pick a column of the data.")
        return columns[self._position()]

    def _offer(self, place: QPoint) -> None:
        view = self._table
        if (position := view.horizontalHeader().logicalIndexAt(place)) >= 0:
            view.selectionModel().setCurrentIndex(
                view.rows.index(max(view.rowAt(0), 0), position), QItemSelectionModel.SelectionFlag.NoUpdate
            )
        offer = self._context.filled(menu(view, "Column"), COLUMN_ACTIONS)
        offer.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        offer.popup(view.horizontalHeader().mapToGlobal(place))

    def _insert(self, kind: Kind) -> None:
        document = self._session.document
        position = (
            self._position() + 1 if self._table.currentIndex().isValid() else len(document.table.columns)
        )
        self._session.apply("Insert column", operations.insert_column(document, position, kind))

    def _delete(self) -> None:
        self._session.apply(
            "Delete column", operations.delete_column(self._session.document, self._column().id)
        )

    def _rename(self) -> None:
        column = self._column()
        name, accepted = QInputDialog.getText(
            self._context.window, "Rename column", "Name:", text=column.name
        )
        if accepted:
            self._session.apply(
                "Rename column", operations.rename_column(self._session.document, column.id, name)
            )

    def _sort(self, position: int, descending: bool) -> None:
        state, model = self._session.state, self._table.rows
        if not 0 <= position < model.columnCount():
            self._unsort()
            return
        count = len(state.table.columns)
        by = state.table.columns[position].id if position < count else model.keys[position - count]

        def done(ranking: Ints) -> None:
            if self._session.state.scene == state.scene:
                self._show_order(DisplayOrder(state.table, ranking), (by, descending))

        self._context.jobs.run("Sorting", lambda _: sorted_slots(state, by, descending=descending), done)

    def _unsort(self) -> None:
        self._show_order(DisplayOrder(self._session.state.table), None)

    def _show_order(self, order: DisplayOrder, by: tuple[int | str, bool] | None) -> None:
        self._table.rows.set_order(order, by)
        self._table.show_selection()
