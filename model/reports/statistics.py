"""These tables go beyond the first screen: ANOVA, collinearity and the tests of assumptions."""

import math

import numpy as np

from ..analyses.anova import anova
from ..analyses.checks import Checks
from ..analyses.collinearity import standardised_estimates, variance_inflation
from ..base import distributions
from ..base.messages import tr
from ..methods.least_squares.fit import LeastSquaresFit
from ..methods.linear import LinearModel
from ..methods.model import Model
from ..uncertainty.classical import Classical
from ..uncertainty.kind import Uncertainty
from ..uncertainty.known import Known
from .sheet import Entry, PValue, Sheet


def anova_table(fit: LeastSquaresFit, errors: Uncertainty) -> Sheet:
    rows = [(*source[:-1], PValue(source.p)) for source in anova(fit)]
    notes = []
    if len(fit.formula.terms) > 1:
        notes.append(tr("Each term is tested against all others, bar those that contain it."))
    if not fit.formula.intercept:
        notes.append(tr("Without an intercept, the sums and F are uncentred."))
    if fit.redundant:
        notes.append(tr("What other terms repeat cannot be tested, and counts for no df."))
    if isinstance(errors, Known):
        notes.append(tr("These tests take the scatter from the residuals, and not from the uncertainties."))
    elif errors != Classical():
        notes.append(tr("These tests are classical, not robust."))
    headers = (tr("Source"), tr("df"), tr("Sum of squares"), tr("Mean square"), "F", "p")
    return Sheet(tr("ANOVA"), headers, rows, notes)


def collinearity(fit: LinearModel) -> Sheet:
    factors, standardised = variance_inflation(fit), standardised_estimates(fit).tolist()
    rows = [
        (name, estimate, factors[regressor.term])
        for name, estimate, regressor in zip(fit.names, standardised, fit.basis.regressors, strict=True)
        if regressor.term
    ]
    notes = [] if fit.formula.intercept else [tr("Both need an intercept.")]
    if fit.formula.categories:
        notes.append(tr("The levels of a category share its generalised VIF."))
    return Sheet(tr("Standardised estimates"), (tr("Term"), tr("Standardised"), tr("VIF")), rows, notes)


def assumptions(checks: Checks) -> Sheet:
    df, p = checks.breusch_pagan_df or math.nan, PValue(checks.breusch_pagan_p)
    rows: list[tuple[Entry, ...]] = [
        (tr("Breusch-Pagan"), checks.breusch_pagan, df, p),
        (tr("Durbin-Watson"), checks.durbin_watson, "", ""),
    ]
    if test := checks.lack_of_fit:
        rows.append((tr("Lack of fit"), test.f, f"{test.df:,}, {test.df_residual:,}", PValue(test.p)))
    return Sheet(tr("Assumptions"), (tr("Test"), tr("Statistic"), tr("df"), "p"), rows)


def assumptions_record(checks: Checks) -> dict[str, object]:
    test = {"statistic": checks.breusch_pagan, "df": checks.breusch_pagan_df, "p": checks.breusch_pagan_p}
    lack = checks.lack_of_fit and checks.lack_of_fit._asdict()
    return {"breusch_pagan": test, "durbin_watson": checks.durbin_watson, "lack_of_fit": lack}


def outliers(fit: Model, checks: Checks) -> Sheet:
    slots, studentised = checks.outliers
    numbers = fit.table.order.rows_of(slots) + 1
    p = np.minimum(np.nan_to_num(distributions.two_sided_t(studentised, fit.df_residual - 1)) * fit.n, 1)
    rows = [*zip(numbers.tolist(), studentised.tolist(), map(PValue, p), strict=True)]
    return Sheet(tr("Outliers"), (tr("Row"), tr("Studentised residual"), tr("Bonferroni p")), rows)
