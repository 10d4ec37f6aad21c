"""A pinned fit beside the live one."""

from dataclasses import replace

from gui.widgets import STRETCH, link, row
from model import operations
from model.errors import InputError
from model.reports.comparison import comparison_table
from model.reports.sheet import Sheet
from model.session import Session
from model.state import State

from .sheet_panel import SheetPanel


class ComparePanel(SheetPanel):
    def __init__(self, session: Session) -> None:
        self.pin = link("Pin this fit", lambda: session.apply("Pin fit", operations.pin(session.document)))
        self.unpin = link("Unpin", lambda: session.apply("Unpin fit", replace(session.document, pinned=None)))
        super().__init__(session, row(self.pin, self.unpin, STRETCH))

    def refresh(self, state: State) -> None:
        self.pin.setEnabled(state.fit is not None)
        self.unpin.setEnabled(state.document.pinned is not None)
        super().refresh(state)

    def work(self, state: State) -> int:
        return super().work(state) + state.pinned_fit.work if state.pinned_fit else 0

    def sheets(self, state: State) -> list[Sheet]:
        if state.pinned_fit is None:
            raise InputError(
                "Pin the fit, then change the model or the data: the pinned line stays, with its figures."
            )
        return [comparison_table(state.pinned_fit, state.required())]
