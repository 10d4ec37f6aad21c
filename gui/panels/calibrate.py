"""This shows unknowns read off the fit, with the limits and the back-calculated standards."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from gui.kit.widgets import Choice, label, link, row
from gui.table.sheet_model import Entries
from model.analyses.calibration import needs_weight
from model.base.errors import InputError
from model.base.messages import tr
from model.editing.unknown_entries import ReplicatesOrDilution, UnknownsPaste, remove_unknowns, type_unknown
from model.reports.sheet import Sheet
from model.reports.unknowns import LIMIT_SDS, calibration_of, calibration_tables
from model.workspace.session import IN_BACKGROUND, Refused, Session
from model.workspace.state import State

from .sheet_panel import SheetPanel


class CalibratePanel(SheetPanel):
    def __init__(self, session: Session, export: Callable[[], None]) -> None:
        self.limit_sd = Choice(
            tr("σ of the limits"),
            lambda source: session.edit(tr("Choose σ"), partial(replace, limit_sd=source)),
        )
        self.limit_sd.setFixedWidth(165)
        controls = row(
            label(tr("Type or paste unknowns, with spaces between replicates."), wrap=True),
            label(tr("Limits from"), "muted"),
            self.limit_sd,
            link(tr("Export…"), export),
        )
        controls.setStretch(0, 1)
        super().__init__(session, controls)

    def refresh(self, state: State) -> None:
        if not state.edits_waiting:
            self.limit_sd.offer(
                [(title, source) for source, title in LIMIT_SDS.items()], state.document.limit_sd
            )
        super().refresh(state)

    def work(self, state: State) -> int:
        return 200 * len(state.document.unknowns) + 40 * state.table.size

    def sheets(self, state: State) -> list[Sheet]:
        return calibration_tables(calibration_of(state.required(), state.document))

    def entries(self, state: State) -> Entries:
        session, weighted = self.session, needs_weight(state.required().fit.formula)

        def type_in(row: int, position: int, text: str, refused: Refused) -> None:
            session.edit(
                tr("Type"), partial(type_unknown, row=row, position=position, text=text), refused=refused
            )

        def paste(row: int, position: int, text: str, refused: Refused) -> None:
            self._paste(UnknownsPaste(row, position, text, weighted), refused, session.state)

        def remove(rows: list[int]) -> None:
            session.edit(tr("Delete unknowns"), partial(remove_unknowns, rows=rows))

        return Entries(3 + weighted, type_in, paste, remove)

    def _paste(self, paste: UnknownsPaste, refused: Refused, seen: State) -> None:
        def tell() -> None:
            if paste.unread:
                sentence = tr(
                    "Readings that are not numbers, such as “{text}”, were left blank.", text=paste.unread
                )
                self.session.announced.emit(sentence)

        def ask(error: InputError) -> None:
            if not isinstance(error, ReplicatesOrDilution):
                refused(error)
                return
            answers = {
                title: partial(self._paste, replace(paste, as_replicates=answer), refused, seen)
                for title, answer in ((tr("Another reading"), True), (tr("A dilution"), False))
            }
            self.session.asked.emit(str(error), answers)

        self.session.edit(tr("Paste"), paste.applied_to, IN_BACKGROUND, seen=seen, then=tell, refused=ask)
