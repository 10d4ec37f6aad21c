"""This shows a pinned fit beside the live one."""

from dataclasses import replace
from functools import partial

from gui.kit.widgets import STRETCH, link, row
from model.base.errors import InputError
from model.base.messages import tr
from model.editing import document_edits
from model.reports.comparison import comparison_table
from model.reports.sheet import Sheet
from model.workspace.session import Session
from model.workspace.state import State

from .sheet_panel import SheetPanel


class ComparePanel(SheetPanel):
    def __init__(self, session: Session) -> None:
        self.pin = link(tr("Pin this fit"), lambda: session.edit(tr("Pin fit"), document_edits.pin))
        self.unpin = link(tr("Unpin"), lambda: session.edit(tr("Unpin fit"), partial(replace, pinned=None)))
        super().__init__(session, row(self.pin, self.unpin, STRETCH))

    def refresh(self, state: State) -> None:
        self.pin.setEnabled(state.fit is not None)
        self.unpin.setEnabled(state.document.pinned is not None)
        super().refresh(state)

    def work(self, state: State) -> int:
        return super().work(state) + state.pinned_fit.design.work if state.pinned_fit else 0

    def sheets(self, state: State) -> list[Sheet]:
        if state.document.pinned and state.pinned_fit is None:
            raise InputError(state.pinned_outcome.problem if state.pinned_outcome else state.waiting_text)
        if state.pinned_fit is None:
            raise InputError(
                tr("Pin the fit, then change the model or the data: the pinned line stays, with its figures.")
            )
        return [comparison_table(state.pinned_fit, state.required())]
