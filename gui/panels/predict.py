"""This shows predictions for values that are typed here, for a file, and for rows that lack a response."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from gui.kit.widgets import STRETCH, Count, label, link, row
from gui.table.sheet_model import Entries
from model.base import limits
from model.base.messages import tr
from model.data.column import Column, Kind
from model.editing.new_row_entries import (
    paste_new_rows,
    remove_new_rows,
    rows_to_predict,
    type_new_row,
    with_next_periods,
)
from model.reports import predictions
from model.reports.sheet import Sheet
from model.workspace.document import SideTable
from model.workspace.session import IN_BACKGROUND, Refused, Session
from model.workspace.state import State

from .sheet_panel import SheetPanel


class PredictPanel(SheetPanel):
    def __init__(self, session: Session, pick_file: Callable[[], None], export: Callable[[], None]) -> None:
        self._source = label()
        self._clear = link(
            tr("Clear"), lambda: session.edit(tr("Clear predictions"), partial(replace, new_rows=None))
        )
        self.periods = Count(
            tr("Periods to forecast"), 1, limits.PERIODS.most, lambda _: self._forecast(), tr(" periods")
        )
        self.periods.offer(12)
        self._last_forecast: SideTable | None = None
        self.forecast = link(tr("Forecast"), self._forecast)
        super().__init__(
            session,
            row(
                self._source,
                link(tr("From a file…"), pick_file),
                self.forecast,
                self.periods,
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
        inputs = _inputs(state) if state.fit else []
        has_clock = any(column.kind is Kind.DATE for column in inputs) or (
            len(inputs) == 1 and not inputs[0].has_levels
        )
        for control in (self.forecast, self.periods):
            control.setVisible(has_clock)
        super().refresh(state)

    def _forecast(self) -> None:
        session = self.session

        def done(earlier: SideTable | None) -> None:
            if earlier is not None and earlier is not self._last_forecast:
                session.announced.emit(
                    tr("The forecast took the place of other rows. Undo brings them back.")
                )
            self._last_forecast = session.document.new_rows

        if (state := session.state).fit:
            change = partial(with_next_periods, inputs=_inputs(state), count=self.periods.typed())
            then = partial(done, state.document.new_rows)
            session.edit(tr("Forecast"), change, 10 * state.fit.design.work, then=then)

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
