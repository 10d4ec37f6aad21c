"""This table describes each column of the data."""

from model.reports.column_summary import column_summary
from model.reports.sheet import Sheet
from model.workspace.state import State

from .sheet_panel import SheetPanel


class ColumnsPanel(SheetPanel):
    needs_fit = False

    def work(self, state: State) -> int:
        return 20 * state.table.size * len(state.table.columns)

    def sheets(self, state: State) -> list[Sheet]:
        return [column_summary(state.table)]
