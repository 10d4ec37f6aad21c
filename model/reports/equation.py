"""The fitted model written out, with enough digits to reproduce the line."""

import math

import numpy as np

from ..base.formatting import short
from ..data.column import Kind
from ..methods.least_squares.fit import Fit

_FEWEST_DIGITS = 4
_MOST_TERMS = 12


def needed_digits(fit: Fit) -> int:
    """Rounding the estimates must move the line by less than a thousandth of the response's range."""
    spreads = fit.survey.spreads
    reach = {v: max(abs(spread.low), abs(spread.high)) for v, spread in spreads.items()}
    sizes = [
        math.prod((reach[f.variable] for f in r.factors if f.level is None), start=abs(estimate))
        for r, estimate in zip(fit.basis.regressors, fit.estimates.tolist(), strict=True)
        if not math.isnan(estimate)
    ]
    response = spreads[fit.formula.response]
    if not (span := response.high - response.low):
        return 15
    cancellation = np.nan_to_num(sum(sizes) / span, nan=1e20).clip(1, 1e20)
    return max(_FEWEST_DIGITS, min(17, math.ceil(math.log10(cancellation) + 2.7)))


def equation(fit: Fit) -> str:
    digits, first = needed_digits(fit), int(fit.formula.intercept)
    names = [f"·({name})" if name.startswith("1/") else f"·{name}" for name in fit.names[first:]]
    parts = [*zip(fit.estimates[first:], names, strict=True)]
    parts = [part for part in parts if not math.isnan(part[0])]
    hidden = len(parts) - _MOST_TERMS
    text = ""
    for estimate, name in parts[:_MOST_TERMS] + [(fit.estimates[0], "")] * first:
        signs = (" + ", " - ") if text else ("", "-")
        text += f"{signs[bool(estimate < 0)]}{short(abs(estimate), digits)}{name}"
    return f"{fit.response_name} = {text}" + (f" + {hidden} more terms" if hidden > 0 else "")


def date_note(fit: Fit) -> str:
    dated = [fit.table[i] for i in fit.formula.predictor_columns if i not in fit.basis.levels]
    names = [column.name for column in dated if column.kind is Kind.DATE]
    return f"The slope is per day: {names[0]} counts days since 1970-01-01." if names else ""
