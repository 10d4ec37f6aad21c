"""Every table that applies to a document, in the order of a report."""

from ..analyses.calibration import Calibration
from ..analyses.checks import Checks
from ..analyses.findings import findings
from ..base.errors import InputError
from ..design.rows import Why
from ..workspace.state import State
from . import predictions, statistics, summary
from .comparison import comparison_table
from .scores import scores_table
from .sheet import Sheet
from .unknowns import calibration_tables


def all_sheets(state: State, *, details: bool) -> list[Sheet]:
    inference, document = state.required(), state.document
    fit = inference.fit
    sheets = [summary.coefficients(inference), summary.metrics(inference)]
    if details:
        checks = Checks.of(fit)
        sheets += [statistics.anova_table(fit), statistics.collinearity(fit), statistics.assumptions(checks)]
        sheets.append(Sheet("Findings", (), (), [finding.sentence for finding in findings(fit, checks)]))
        if (outliers := statistics.outliers(fit, checks)).rows:
            sheets.append(outliers)
        if (blank := predictions.blank_rows_table(inference)).rows:
            sheets.append(blank)
    if details or document.test or fit.survey.count(Why.HELD_OUT):
        sheets.append(scores_table(inference, document, cross_validate=details))
    if state.pinned_fit:
        sheets.append(comparison_table(state.pinned_fit, inference))
    try:
        if document.new_rows:
            sheets.append(predictions.new_rows_table(inference, document.new_rows))
    except InputError as error:
        sheets.append(Sheet("Predictions", (), (), [str(error)]))
    try:
        if document.unknowns:
            sheets += calibration_tables(Calibration(inference), document.unknowns)
    except InputError as error:
        sheets.append(Sheet("Unknowns", (), (), [str(error)]))
    return sheets
