"""The pinned fit beside the live one."""

import math

from ..formatting import p_clause, short
from ..regression.comparison import nested_test, obstacle
from ..regression.equation import equation
from ..regression.fit import Fit
from ..regression.inference import Inference
from .sheet import Entry, Sheet
from .summary import metric_rows

_COMPARED = ("r_squared", "adj_r_squared", "rmse", "mae", "residual_sd", "aic", "bic")


def comparison_table(pinned: Fit, live: Inference) -> Sheet:
    old, new = metric_rows(Inference.of(pinned)), metric_rows(live)
    rows: list[tuple[Entry, ...]] = [("Rows used", pinned.n, live.fit.n)]
    for key in _COMPARED:
        (old_name, old_value), (new_name, new_value) = old[key], new[key]
        rows.append((new_name if old_name == new_name else f"{old_name} | {new_name}", old_value, new_value))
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
        return [f"R², the errors, AIC and BIC cannot be compared, and there is no F test: {reason}."]
    if pinned.formula == live.formula and pinned.table is live.table:
        return ["Now change the model or the data, to compare."]
    notes = ["R² cannot be compared: one is uncentred."] * (
        pinned.formula.intercept != live.formula.intercept
    )
    if (test := nested_test(pinned, live)) is None:
        return ["Neither model extends the other, so there is no F test; the lower AIC is better.", *notes]
    if math.isnan(test.f):
        return ["The larger model fits exactly, so the F test is undefined.", *notes]
    larger = "live" if live.rank > pinned.rank else "pinned"
    verdict = "fits better" if test.p < 1 - live.spec.level else "is not clearly better"
    figures = f"F({test.df}, {test.df_residual:,}) = {short(test.f)}, {p_clause(test.p)}"
    return [f"The larger, {larger} model {verdict}: {figures}.", *notes]
