"""This shows predictions for values that are typed here, for a file, and for rows that lack a response."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from gui.kit.widgets import STRETCH, label, link, row
from gui.table.sheet_model import Entries
from model.base.messages import tr
from model.data.column import Column
from model.editing.new_row_entries import paste_new_rows, remove_new_rows, rows_to_predict, type_new_row
from model.reports import predictions
from model.reports.sheet import Sheet
from model.workspace.session import IN_BACKGROUND, Refused, Session
from model.workspace.state import State

from .sheet_panel import SheetPanel


class PredictPanel(SheetPanel):
    def __init__(self, session: Session, pick_file: Callable[[], None], export: Callable[[], None]) -> None:
        self._source = label()
        self._clear = link(
            tr("Clear"), lambda: session.edit(tr("Clear predictions"), partial(replace, new_rows=None))
        )
        super().__init__(
            session,
            row(
                self._source,
                link(tr("From a file…"), pick_file),
                self._clear,
                STRETCH,
                link(tr("Export…"), export),
            ),
        )

    def refresh(self, state: State) -> None:
        side = state.document.new_rows
        self._source.setText(
            tr("Rows of {name}", name=side.name[:30])
            if side and side.name
            else tr("Type or paste new values.")
        )
        self._clear.setEnabled(side is not None)
        super().refresh(state)

    def work(self, state: State) -> int:
        side, fit = state.document.new_rows, state.fit
        return (20 * side.table.size if side else 0) + (fit.design.work if fit and fit.survey.left_out else 0)

    def sheets(self, state: State) -> list[Sheet]:
        inference = state.required()
        typed = predictions.new_rows_table(inference, rows_to_predict(state.document, _inputs(state)))
        return [typed, *predictions.blank_rows_tables(inference)]

    def entries(self, state: State) -> Entries:
        session, inputs = self.session, _inputs(state)

        def type_in(row: int, position: int, text: str, refused: Refused) -> None:
            session.edit(tr("Type"), lambda d: type_new_row(d, inputs, row, position, text), refused=refused)

        def paste(row: int, position: int, text: str, refused: Refused) -> None:
            session.edit(
                tr("Paste"),
                lambda d: paste_new_rows(d, inputs, row, position, text),
                IN_BACKGROUND,
                refused=refused,
            )

        def remove(rows: list[int]) -> None:
            session.edit(tr("Delete rows"), partial(remove_new_rows, rows=rows))

        return Entries(len(inputs), type_in, paste, remove)


def _inputs(state: State) -> list[Column]:
    fit = state.required().fit
    return [fit.table[i] for i in predictions.input_columns(fit)]
