"""Every figure of the fit."""

from model.analyses.checks import Checks
from model.reports import statistics, summary
from model.reports.sheet import Sheet
from model.workspace.state import State

from .sheet_panel import SheetPanel


class StatisticsPanel(SheetPanel):
    def sheets(self, state: State) -> list[Sheet]:
        inference = state.required()
        fit = inference.fit
        checks = Checks.of(fit)
        outliers = statistics.outliers(fit, checks)
        return [
            summary.coefficients(inference),
            statistics.anova_table(fit),
            summary.metrics(inference),
            statistics.collinearity(fit),
            statistics.assumptions(checks),
            *([outliers] if outliers.rows else []),
        ]
