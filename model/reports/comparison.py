"""The pinned fit is set beside the live one."""

import math

from ..analyses.comparison import nested_test, obstacle
from ..analyses.scoring import held_out_score
from ..base import distributions
from ..base.formatting import p_clause, short
from ..base.messages import tr
from ..design.rows import Why
from ..methods.model import HasInfluence, Model
from ..uncertainty.inference import Inference
from ..uncertainty.known import Known
from .metrics import metric_rows
from .sheet import Entry, Sheet

_COMPARED = ("r_squared", "adj_r_squared", "rmse", "mae", "residual_sd", "reduced_chi_squared", "aic", "bic")
_MOST_TERMS = 12


def comparison_table(pinned: Model, live: Inference) -> Sheet:
    fits = (pinned, live.fit)
    old, new = metric_rows(Inference(pinned).completed(), _COMPARED), metric_rows(live, _COMPARED)
    rows: list[tuple[Entry, ...]] = [(tr("Rows used"), pinned.n, live.fit.n)]
    if pinned.method != live.fit.method:
        rows.insert(0, (tr("Method"), *(fit.method.title for fit in fits)))
    for key in filter(new.__contains__, old):
        (old_name, old_value), (new_name, new_value) = old[key], new[key]
        rows.append((new_name if old_name == new_name else f"{old_name} | {new_name}", old_value, new_value))
    if any(fit.survey.count(Why.HELD_OUT) for fit in fits):
        rows.append((tr("Held-out RMSE"), *(held_out_score(fit).rmse for fit in fits)))
    estimates = [dict(zip(fit.names, fit.estimates.tolist(), strict=True)) for fit in fits]
    rows += [(name, *(e.get(name, "") for e in estimates)) for name in estimates[0] | estimates[1]]
    notes = [*_verdict(pinned, live), tr("Pinned: {equation}", equation=pinned.equation(_MOST_TERMS))]
    return Sheet(tr("Comparison"), (tr("Figure"), tr("Pinned"), tr("Live")), rows, notes)


def _verdict(pinned: Model, live: Inference) -> list[str]:
    if reason := obstacle(pinned, live.fit):
        return [reason]
    if isinstance(pinned, HasInfluence) and isinstance(live.fit, HasInfluence):
        verdict = [_nested(pinned, live.fit, live)]
    else:
        verdict = [
            tr("The F test and AIC are for least squares; hold out some rows to see which fit is better.")
        ]
    if pinned.formula.intercept != live.fit.formula.intercept:
        verdict.append(tr("R² cannot be compared: one is uncentred."))
    return verdict


def _nested(pinned: HasInfluence, live: HasInfluence, inference: Inference) -> str:
    if (test := nested_test(pinned, live)) is None:
        return tr("Neither model extends the other, so there is no F test; the lower AIC is better.")
    if not test.df:
        return tr("The two are the same model. Change the model or the data, to compare.")
    figures, p = f"F({test.df}, {test.df_residual:,}) = {short(test.f)}", test.p
    if isinstance(inference.errors, Known) and pinned.formula.sd is not None:
        gain = abs(pinned.chi_squared - live.chi_squared)
        figures, p = f"Δχ²({test.df}) = {short(gain)}", distributions.upper_chi_squared(gain, test.df)
    if math.isnan(p):
        return tr("The larger model fits exactly, so the F test is undefined.")
    verdicts = {
        (True, True): tr("The larger, live model fits better: {figures}."),
        (True, False): tr("The larger, live model is not clearly better: {figures}."),
        (False, True): tr("The larger, pinned model fits better: {figures}."),
        (False, False): tr("The larger, pinned model is not clearly better: {figures}."),
    }
    return verdicts[live.rank > pinned.rank, p < 1 - inference.level].format(
        figures=f"{figures}, {p_clause(p)}"
    )
