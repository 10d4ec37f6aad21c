"""These commands prepare the data: formulas, filters, finding, cleaning and stacking."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu

from gui.kit.widgets import item
from gui.table.data_view import DataView
from gui.table.find_bar import FindBar
from gui.table.formula_bar import FormulaBar
from model.base.errors import InputError
from model.base.messages import tr
from model.data.column import Column, Kind
from model.editing import formula_edits
from model.editing.column_types import with_kind
from model.fitting.replicates import likely_replicates
from model.workspace.session import IN_BACKGROUND

from .context import Context

_KINDS = {Kind.NUMBER: tr("Number"), Kind.DATE: tr("Date"), Kind.TEXT: tr("Text")}


class Preparing:
    def __init__(self, context: Context, table: DataView) -> None:
        self._context, self._session, self._table = context, context.session, table
        self.formula_bar, self.find_bar = formulas, finder = FormulaBar(table), FindBar(table)
        table.rows.formulaRequested.connect(formulas.open)
        for name, text, act, keys in (
            ("new_formula", tr("New column from a &formula…"), formulas.open, None),
            ("edit_formula", tr("&Edit its formula…"), lambda: formulas.open(self._computed()), None),
            ("as_values", tr("Turn it into &values"), self._as_values, None),
            ("filter_rows", tr("Filter &rows…"), self._filter, "Ctrl+Shift+L"),
            ("stack", tr("&Stack columns…"), self._stack, None),
            ("missing_code", tr("Treat a code as &missing…"), self._missing_code, None),
            ("levels", tr("Rename or merge &levels…"), self._levels, None),
            ("find", tr("&Find…"), partial(finder.open, finder.wanted), "Ctrl+F"),
            ("replace", tr("R&eplace…"), self._replace, "Ctrl+H"),
            ("go_to_row", tr("&Go to row…"), partial(finder.open, finder.row), "Ctrl+G"),
        ):
            context.action(name, text, partial(self._in_turn, act), keys)

    def _in_turn(self, act: Callable[[], object]) -> None:
        """Dialogs list the columns and levels that there are after the edits that still wait."""
        self._session.after_edits(act)

    def _computed(self) -> Column:
        if (column := self._table.current_column) is None or column.formula is None:
            raise InputError(tr("That column has no formula."))
        return column

    def _as_values(self) -> None:
        self._session.edit(
            tr("Turn into values"), partial(formula_edits.as_values, column_id=self._computed().id)
        )

    def _replace(self) -> None:
        finder = self.find_bar
        finder.open(finder.new if finder.wanted.text() else finder.wanted)

    def _filter(self) -> None:
        from gui.dialogs.row_filter import FilterDialog

        FilterDialog(self._context.window, self._session).open_about(self._session)

    def _stack(self) -> None:
        from gui.dialogs.stacking import StackDialog

        document, positions = self._session.document, self._table.selected_positions()
        chosen = likely_replicates(document.table, document.spec)
        if 1 < len(positions) < self._table.rows.columnCount():
            chosen = [c for position, c in enumerate(document.table.columns) if position in positions]
        StackDialog(self._context.window, self._session, {c.id for c in chosen}).open_about(self._session)

    def _missing_code(self) -> None:
        from gui.dialogs.missing_code import MissingCodeDialog

        column = self._table.current_column
        column_id = column.id if column and not column.formula else None
        MissingCodeDialog(self._context.window, self._session, column_id).open_about(self._session)

    def _levels(self) -> None:
        from gui.dialogs.levels import LevelsDialog

        data, current = (
            [c for c in self._session.state.table.columns if not c.formula],
            self._table.current_column,
        )
        if data:
            column = min(data, key=lambda c: (not c.has_levels, c is not current))
            LevelsDialog(self._context.window, self._session, column.id).open_about(self._session)

    def fill_types(self, offer: QMenu) -> None:
        column, seen = self._table.current_column, self._session.state
        if column is None or column.formula:
            offer.addAction(tr("Click on a column of data first")).setEnabled(False)
            return
        for kind, text in _KINDS.items():
            change = partial(with_kind, column_id=column.id, kind=kind)
            edit = partial(self._session.edit, tr("Change type"), change, IN_BACKGROUND, seen=seen)
            item(offer, text, edit, checked=kind is column.kind)

    def offer_for_column(self) -> None:
        """Show only those of the column's commands that apply to it."""
        column = self._table.current_column
        for name in ("edit_formula", "as_values"):
            self._context.actions[name].setVisible(bool(column and column.formula))
