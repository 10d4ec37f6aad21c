"""Each statistic from a finished fit, beside statsmodels and R where they have it."""

import subprocess

import numpy as np
import statsmodels.api as sm

from model.analyses import scoring
from model.analyses.anova import anova
from model.analyses.calibration import Calibration, Unknown
from model.analyses.checks import Checks
from model.analyses.collinearity import variance_inflation
from model.analyses.comparison import nested_test
from model.data.table import Table
from model.design.terms import Category
from model.fitting.outcome import refit
from model.methods.residuals import Influence
from model.reports.predictions import Predictor
from model.uncertainty.inference import Inference
from model.uncertainty.robust import Robust
from tests.model.helpers import spec_of

from .measuring import MILLION, has_r, heading, make_columns, median_ms, row

R_SCRIPT = """
n <- as.integer(commandArgs(TRUE))
X <- matrix(rnorm(10 * n), n); y <- rowSums(X) + rnorm(n); fit <- lm(y ~ X)
times <- if (n < 1000) 200 else 1
clock <- function(work) 1000 * median(replicate(3, system.time(for (i in 1:times) work())[[3]])) / times
cat(clock(function() { i <- lm.influence(fit, FALSE); rstudent(fit, i); cooks.distance(fit, i) }),
    clock(function() sandwich::vcovHC(fit, "HC3")))
"""


def influence(fit):
    return [(rows.leverage, rows.studentised, rows.cooks_distance) for rows in Influence.of_used_rows(fit)]


def ours(columns):
    names, rows = [name for name in columns if name != "y"], len(columns["y"])
    table = Table.of(columns | {"g": np.arange(rows) % 5, "w": 1 + np.arange(rows) % 3})

    def fitted(*terms, **options):
        return refit(table, spec_of(table, *terms, **options)).required()

    fit, small, robust = fitted(*names), fitted(names[0]), Robust("HC3")
    inference, line, category = Inference(fit), Inference(small), (Category(table.named("g").id),)
    return {
        "influence measures": lambda: influence(fit),
        "HC3 errors": lambda: Inference(fit, robust).completed().std_errors,
        "fit": lambda: fitted(*names),
        "fit with a category, a log, a product and weights": lambda: fitted(
            "log(x0)", "g", "log(x0):g", weights="w", categories=category
        ),
        "ANOVA and VIF": lambda: (anova(fit), variance_inflation(fit)),
        "Breusch-Pagan, Durbin-Watson, findings": lambda: Checks.of(fit),
        "predictions for every row": lambda: Predictor(inference, table).figures(np.arange(rows)),
        "10-fold cross-validation": lambda: scoring.k_fold(fit, 10),
        "leave-one-out": lambda: scoring.leave_one_out(fit),
        "one unknown": lambda: Calibration(line, [Unknown("", (20.0,))]).estimates,
        "nested F test": lambda: nested_test(Inference(small), inference),
    }


def peers(columns):
    """The faster of statsmodels and R."""
    *predictors, y = columns.values()
    result = sm.OLS(y, sm.add_constant(np.column_stack(predictors))).fit()

    def measures():
        found = result.get_influence()
        return found.hat_matrix_diag, found.resid_studentized_internal, found.cooks_distance

    def errors():
        result._cache.pop("cov_HC3", None)
        return result.cov_HC3

    times = [median_ms(measures), median_ms(errors)]
    if has_r("sandwich"):
        out = subprocess.run(
            ["Rscript", "-e", R_SCRIPT.strip().replace("\n    ", " ").replace("\n", ";"), str(len(y))],
            capture_output=True,
            text=True,
            check=True,
        )
        times = np.minimum(times, [*map(float, out.stdout.split())]).tolist()
    return dict(zip(("influence measures", "HC3 errors"), times, strict=True))


def main():
    results = {}
    for rows in (100, MILLION):
        columns = make_columns(rows, 10)
        theirs = peers(columns)
        for name, work in ours(columns).items():
            results.setdefault(name, []).extend(
                [f"{median_ms(work):.3g}", f"{theirs[name]:.3g}" if name in theirs else ""]
            )
    heading("10 predictors", "100 rows ms", "Peer ms", "1M rows ms", "Peer ms")
    for name, times in results.items():
        row(name, *times)


main()
