"""These lay out the estimates with their errors, for people and for programs."""

import math

from ..base.formatting import percent, short
from ..base.messages import tr
from ..design.rows import Why
from ..methods.catalogue import USUAL_METHOD
from ..uncertainty.inference import Inference
from .metrics import with_errors
from .sheet import Entry, PValue, Sheet
from .summary import date_units

COEFFICIENT_KEYS = ("term", "estimate", "std_error", "t", "p", "ci_low", "ci_high")


def coefficient_rows(inference: Inference) -> list[tuple[Entry, ...]]:
    figures = (inference.fit.estimates, inference.std_errors, inference.t, inference.p)
    columns = (figure.tolist() for figure in (*figures, inference.ci_low, inference.ci_high))
    return [
        (name, estimate, error, t, PValue(p), low, high)
        for name, estimate, error, t, p, low, high in zip(inference.fit.names, *columns, strict=True)
    ]


def interval_headers(inference: Inference) -> tuple[str, str]:
    level = percent(inference.level)
    return tr("{level} low", level=level), tr("{level} high", level=level)


def _headers(inference: Inference) -> tuple[str, ...]:
    return tr("Term"), tr("Estimate"), with_errors(tr("SE"), inference)


def coefficients_table(inference: Inference) -> Sheet:
    headers = (*_headers(inference), "t", "p", *interval_headers(inference))
    return Sheet(tr("Coefficients"), headers, coefficient_rows(inference))


def brief_coefficients(inference: Inference, *, with_p: bool) -> Sheet:
    fit = inference.fit
    p: list[Entry] = [*map(PValue, inference.p.tolist())] if with_p else [""] * len(fit.names)
    rows = zip(fit.names, fit.estimates.tolist(), inference.std_errors.tolist(), p, strict=True)
    return Sheet(tr("Coefficients"), (*_headers(inference), "p"), [*rows])


def coefficient_export(inference: Inference) -> Sheet:
    """This is for programs. Its headers are fixed, and every row says what the estimates rest on."""
    fit = inference.fit
    account: dict[str, Entry] = {
        "response": fit.response_name,
        "n": fit.n,
        "rows_edited": fit.table.changes.rows,
        "rows_excluded": fit.survey.count(Why.EXCLUDED),
    }
    if fit.method != USUAL_METHOD:
        account["method"] = fit.method.key
    if (units := date_units(fit)) not in ("", "day"):
        account["per"] = units
    rows = [(*row, *account.values()) for row in coefficient_rows(inference)]
    return Sheet(tr("Coefficients"), (*COEFFICIENT_KEYS, *account), rows)


def slope_with_error(inference: Inference) -> str:
    """Give the first term's error to two digits, and its estimate to the same place."""
    fit = inference.fit
    first = int(fit.formula.intercept)
    estimate, error = float(fit.estimates[first]), float(inference.std_errors[first])
    value, spread = short(estimate, 6), short(error, 2)
    if 1e-7 < error < 1e9:
        places = 1 - math.floor(math.log10(error))
        value, spread = (f"{round(v, places):.{max(places, 0)}f}" for v in (estimate, error))
        value = value if float(value) else short(estimate, 1)
    if len(fit.names) == first + 1:
        return tr("slope = {value} ± {error} (SE)", value=value, error=spread)
    return tr(
        "coefficient of {term} = {value} ± {error} (SE)", term=fit.names[first], value=value, error=spread
    )
