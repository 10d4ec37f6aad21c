"""These are commands on rows and on the whole document: history, deleting, excluding, reverting, clearing."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtGui import QKeySequence

from gui.kit.widgets import literal
from gui.table.data_view import DataView
from model.base.arrays import Ints
from model.base.messages import tr
from model.data import edits
from model.data.selection import Selection
from model.data.table import Flag, Table
from model.editing import document_edits, kept_edits
from model.workspace.state import State

from .context import Context, Keys


class RowCommands:
    def __init__(self, context: Context, table: DataView) -> None:
        self._session = session = context.session
        self._table, self._actions = table, context.actions
        context.action("undo", tr("&Undo"), session.undo, Keys.Undo, finishes_input=False)
        redo = context.action("redo", tr("&Redo"), session.redo, Keys.Redo)
        redo.setShortcuts(
            [
                *map(
                    QKeySequence,
                    dict.fromkeys([*map(QKeySequence.toString, redo.shortcuts()), "Ctrl+Shift+Z", "Ctrl+Y"]),
                )
            ]
        )
        context.action("insert_row", tr("&Insert row above"), self._insert, "Ctrl+Shift+I")
        context.action(
            "delete_rows",
            tr("Delete ro&ws"),
            partial(self._on_selection, tr("Delete rows"), edits.delete_rows),
            "Ctrl+Delete",
        )
        context.action("exclude", tr("E&xclude from the fit"), self._exclude, "Ctrl+D")
        context.action(
            "revert_rows", tr("Re&vert these rows"), partial(self._on_selection, tr("Revert"), edits.revert)
        )
        context.action("revert", tr("Revert &all edits"), self._revert)
        context.action("clear", tr("C&lear"), lambda: session.edit(tr("Clear"), document_edits.clear))
        context.action("keep", tr("&Keep this model"), self._keep, "Ctrl+K")
        context.action("pin", tr("Pi&n this fit"), self._pin, "Ctrl+P")
        session.changed.connect(self._follow)
        self._follow(session.state)

    def _on_selection(self, label: str, change: Callable[[Table, Ints], Table]) -> None:
        if selection := self._session.state.selection:
            self._session.edit(
                label, lambda d: d.with_table(change(d.table, selection.slots)), selection.count
            )

    def _revert(self) -> None:
        work = self._session.state.table.changes.rows * 5
        self._session.edit(tr("Revert"), lambda d: d.with_table(edits.revert(d.table)), work)

    def _insert(self) -> None:
        view, session = self._table, self._session
        before, position = view.rows.slot(view.currentIndex().row()), max(view.currentIndex().column(), 0)

        def go_to_it() -> None:
            line = int(view.rows.order.lines_of(session.state.touched)[0])
            view.setCurrentIndex(view.rows.index(line, position))
            view.setFocus()

        session.edit(
            tr("Insert row"), lambda d: d.with_table(edits.add_rows(d.table, 1, before)[0]), then=go_to_it
        )

    def _exclude(self) -> None:
        """Which way it goes is decided in its turn, so that pressing twice always gets back."""
        session, selection = self._session, self._session.state.selection

        def in_turn() -> None:
            on = not _all_excluded(session.state.table, selection)
            session.edit(
                tr("Exclude") if on else tr("Include"),
                lambda d: d.with_table(edits.set_flag(d.table, selection.slots, Flag.EXCLUDED, on)),
                selection.count,
            )

        session.after_edits(in_turn, session.state)

    def _keep(self) -> None:
        self._session.edit(tr("Keep model"), kept_edits.keep)
        if self._session.state.view.panel == "select":  # Someone who is picking models has more to pick.
            self._session.announced.emit(tr("Kept the model. Compare shows it beside the others."))
        else:
            self._session.show(tab="fit", panel="compare")

    def _pin(self) -> None:
        self._session.edit(tr("Pin fit"), document_edits.pin)
        self._session.show(tab="fit", panel="compare")

    def _follow(self, state: State) -> None:
        if state.before_gesture is not None:
            self._actions["undo"].setEnabled(True)  # It cancels the drag.
            return
        actions, history, changed = self._actions, self._session.history, state.table.changes
        for name, label, alone, with_step in (
            ("undo", history.undo_label, tr("&Undo"), tr("&Undo: {step}")),
            ("redo", history.redo_label, tr("&Redo"), tr("&Redo: {step}")),
        ):
            actions[name].setEnabled(label is not None or state.edits_waiting)
            actions[name].setText(with_step.format(step=literal(label)) if label else alone)
        revertible = changed.rows > changed.edited_before or changed.values > 0
        enabled = {
            "delete_rows": state.selection,
            "exclude": state.selection,
            "revert_rows": state.selection and (revertible or state.edits_waiting),
            "revert": revertible,
            "clear": state.table.order.count,
            "keep": state.fit,
            "pin": state.fit,
        }
        for name, condition in enabled.items():
            actions[name].setEnabled(bool(condition))
        actions["exclude"].setText(
            tr("In&clude in the fit")
            if _all_excluded(state.table, state.selection)
            else tr("E&xclude from the fit")
        )


def _all_excluded(table: Table, selection: Selection) -> bool:
    """A large selection is judged by its first row."""
    slots = selection.slots if selection.count <= 1000 else np.array([selection.mask.argmax()])
    return bool(len(slots) and (table.flags.take(slots) & Flag.EXCLUDED).all())
