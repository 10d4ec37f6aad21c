"""This shows every figure of the fit."""

from model.reports.results import statistics_sheets
from model.reports.sheet import Sheet
from model.workspace.state import State

from .sheet_panel import SheetPanel


class StatisticsPanel(SheetPanel):
    def sheets(self, state: State) -> list[Sheet]:
        return statistics_sheets(state)
