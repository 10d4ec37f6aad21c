"""The tables beyond the first screen: ANOVA, collinearity and the tests of assumptions."""

import math

import numpy as np

from ..analyses.anova import anova, standardised_estimates, variance_inflation
from ..analyses.checks import Checks
from ..base import distributions
from ..base.messages import tr
from ..methods.least_squares.fit import Fit
from .sheet import Entry, PValue, Sheet


def anova_table(fit: Fit) -> Sheet:
    rows = [(*source[:-1], PValue(source.p)) for source in anova(fit)]
    notes = ["Each term is tested against all others, bar those that contain it."] * (
        len(fit.formula.terms) > 1
    )
    if not fit.formula.intercept:
        notes.append("Without an intercept, the sums and F are uncentred.")
    if fit.redundant:
        notes.append(tr("What other terms repeat cannot be tested, and counts for no df."))
    if fit.spec.robust:
        notes.append("These tests are classical, not robust.")
    return Sheet("ANOVA", ("Source", "df", "Sum of squares", "Mean square", "F", "p"), rows, notes)


def collinearity(fit: Fit) -> Sheet:
    factors, standardised = variance_inflation(fit), standardised_estimates(fit).tolist()
    rows = [
        (name, estimate, factors[regressor.term])
        for name, estimate, regressor in zip(fit.names, standardised, fit.basis.regressors, strict=True)
        if regressor.term
    ]
    notes = [] if fit.formula.intercept else ["Both need an intercept."]
    if fit.formula.categories:
        notes.append("The levels of a category share its generalised VIF.")
    return Sheet("Standardised estimates", ("Term", "Standardised", "VIF"), rows, notes)


def assumptions(checks: Checks) -> Sheet:
    rows: list[tuple[Entry, ...]] = [
        (
            "Breusch-Pagan",
            checks.breusch_pagan,
            checks.breusch_pagan_df or math.nan,
            PValue(checks.breusch_pagan_p),
        ),
        ("Durbin-Watson", checks.durbin_watson, "", ""),
    ]
    return Sheet("Assumptions", ("Test", "Statistic", "df", "p"), rows)


def outliers(fit: Fit, checks: Checks) -> Sheet:
    slots, studentised = checks.outliers
    numbers = fit.table.order.rows_of(slots) + 1
    p = np.minimum(np.nan_to_num(distributions.two_sided_t(studentised, fit.df_residual - 1)) * fit.n, 1)
    rows = [*zip(numbers.tolist(), studentised.tolist(), map(PValue, p), strict=True)]
    return Sheet(tr("Outliers"), (tr("Row"), tr("Studentised residual"), tr("Bonferroni p")), rows)
