"""Predictions for values that are typed here, for a file, and for rows that lack a response."""

from collections.abc import Callable
from dataclasses import replace

from gui.table.sheet_view import Entries
from gui.widgets import STRETCH, label, link, row
from model import worksheets
from model.reports import predictions
from model.reports.sheet import Sheet
from model.session import Session
from model.state import State

from .sheet_panel import SheetPanel


class PredictPanel(SheetPanel):
    def __init__(self, session: Session, pick_file: Callable[[], None], export: Callable[[], None]) -> None:
        self._source = label()
        self._clear = link(
            "Clear", lambda: session.apply("Clear predictions", replace(session.document, new_rows=None))
        )
        super().__init__(
            session,
            row(self._source, link("From a file…", pick_file), self._clear, STRETCH, link("Export…", export)),
        )

    def refresh(self, state: State) -> None:
        side = state.document.new_rows
        self._source.setText(
            f"Rows of {side.name[:30]}" if side and side.name else "Type or paste new values."
        )
        self._clear.setEnabled(side is not None)
        super().refresh(state)

    def work(self, state: State) -> int:
        side, fit = state.document.new_rows, state.fit
        return (side.table.size if side else 0) + (fit.work if fit and fit.survey.left_out else 0)

    def sheets(self, state: State) -> list[Sheet]:
        inference = state.required()
        typed = predictions.new_rows_table(
            inference, worksheets.rows_to_predict(state.document, inference.fit)
        )
        blank = predictions.blank_rows_table(inference)
        return [typed, blank] if blank.rows else [typed]

    def entries(self, state: State) -> Entries:
        session = self.session

        def enter(line: int, position: int, texts: list[list[str]]) -> None:
            fit = session.state.required().fit
            session.apply("Type", worksheets.enter_new_rows(session.document, fit, line, position, texts))

        def remove(lines: list[int]) -> None:
            session.apply("Delete rows", worksheets.remove_new_rows(session.document, lines))

        return Entries(len(predictions.input_columns(state.required().fit)), enter, remove)
