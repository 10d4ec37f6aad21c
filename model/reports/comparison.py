"""The pinned fit beside the live one."""

import math

from ..analyses.comparison import nested_test, obstacle
from ..analyses.scoring import held_out_score
from ..base.formatting import p_clause, short
from ..base.messages import tr
from ..design.rows import Why
from ..methods.least_squares.fit import Fit
from ..uncertainty.inference import Inference
from .equation import equation
from .sheet import Entry, Sheet
from .summary import metric_rows

_COMPARED = ("r_squared", "adj_r_squared", "rmse", "mae", "residual_sd", "aic", "bic")


def comparison_table(pinned: Fit, live: Inference) -> Sheet:
    old, new = metric_rows(Inference.of(pinned)), metric_rows(live)
    rows: list[tuple[Entry, ...]] = [("Rows used", pinned.n, live.fit.n)]
    for key in _COMPARED:
        (old_name, old_value), (new_name, new_value) = old[key], new[key]
        rows.append((new_name if old_name == new_name else f"{old_name} | {new_name}", old_value, new_value))
    if pinned.survey.count(Why.HELD_OUT) or live.fit.survey.count(Why.HELD_OUT):
        rows.append((tr("Held-out RMSE"), held_out_score(pinned).rmse, held_out_score(live.fit).rmse))
    estimates = [dict(zip(fit.names, fit.estimates.tolist(), strict=True)) for fit in (pinned, live.fit)]
    rows += [(name, *(e.get(name, "") for e in estimates)) for name in estimates[0] | estimates[1]]
    return Sheet(
        "Comparison",
        ("Figure", "Pinned", "Live"),
        rows,
        [*_verdict(pinned, live.fit), f"Pinned: {equation(pinned)}"],
    )


def _verdict(pinned: Fit, live: Fit) -> list[str]:
    if reason := obstacle(pinned, live):
        return [reason]
    notes = []
    if pinned.formula.intercept != live.formula.intercept:
        notes.append(tr("R² cannot be compared: one is uncentred."))
    if (test := nested_test(pinned, live)) is None:
        return [
            tr("Neither model extends the other, so there is no F test; the lower AIC is better."),
            *notes,
        ]
    if not test.df:
        return [tr("The two are the same model. Change the model or the data, to compare."), *notes]
    if math.isnan(test.f):
        return [tr("The larger model fits exactly, so the F test is undefined."), *notes]
    figures = f"F({test.df}, {test.df_residual:,}) = {short(test.f)}, {p_clause(test.p)}"
    verdicts = {
        (True, True): tr("The larger, live model fits better: {figures}.", figures=figures),
        (True, False): tr("The larger, live model is not clearly better: {figures}.", figures=figures),
        (False, True): tr("The larger, pinned model fits better: {figures}.", figures=figures),
        (False, False): tr("The larger, pinned model is not clearly better: {figures}.", figures=figures),
    }
    return [verdicts[live.rank > pinned.rank, test.p < 1 - live.spec.level], *notes]
