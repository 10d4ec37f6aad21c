"""Unknowns read off the line, with the limits and the back-calculated standards."""

from collections.abc import Callable

from gui.table.sheet_view import Entries
from gui.widgets import label, link, row
from model import worksheets
from model.regression.calibration import Calibration
from model.reports.sheet import Sheet
from model.reports.unknowns import calibration_tables
from model.session import Session
from model.state import State

from .sheet_panel import SheetPanel


class CalibratePanel(SheetPanel):
    def __init__(self, session: Session, export: Callable[[], None]) -> None:
        controls = row(
            label("Type or paste unknowns. Separate replicate readings with spaces.", wrap=True),
            link("Export…", export),
        )
        controls.setStretch(0, 1)
        super().__init__(session, controls)

    def work(self, state: State) -> int:
        return 200 * len(state.document.unknowns) + 40 * min(state.table.size, 500)

    def sheets(self, state: State) -> list[Sheet]:
        return calibration_tables(Calibration(state.required()), state.document.unknowns)

    def entries(self, state: State) -> Entries:
        session, weighted = self.session, Calibration(state.required()).needs_weight

        def enter(line: int, position: int, texts: list[list[str]]) -> None:
            session.apply(
                "Type", worksheets.enter_unknowns(session.document, line, position, texts, weighted=weighted)
            )

        def remove(lines: list[int]) -> None:
            session.apply("Delete unknowns", worksheets.remove_unknowns(session.document, lines))

        return Entries(3 + weighted, enter, remove)
