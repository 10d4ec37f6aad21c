"""A few plain sentences on what matters in the diagnostics."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..formatting import p_clause, short
from . import distributions
from .anova import variance_inflation
from .checks import Checks
from .fit import Fit
from .naming import term_name
from .residuals import Residuals

_NOTABLE_COOKS_DISTANCE = 0.5
_NOTABLE_P = 0.01
_NOTABLE_VIF = 10


class Finding(NamedTuple):
    sentence: str
    slot: int | None = None


def findings(fit: Fit, checks: Checks) -> list[Finding]:
    if not fit.sse:
        return [Finding(fit.why_undefined)]
    found = [*_about_rows(fit, checks), *map(Finding, _about_the_model(fit, checks))]
    return found or [Finding("No single row drives the fit, and the tests find no pattern in the residuals.")]


def _about_rows(fit: Fit, checks: Checks) -> Iterator[Finding]:
    distance, slot = checks.most_influential
    if distance > _NOTABLE_COOKS_DISTANCE:
        yield Finding(f"Row {fit.table.order.number_of(slot):,} alone {_its_effect(fit, slot)}.", slot)
    size, slot = checks.furthest
    if size and fit.n * distributions.two_sided_t(size, fit.df_residual - 1) < 0.05:
        yield Finding(
            f"Row {fit.table.order.number_of(slot):,} lies {short(size, 2)} standard deviations "
            f"from the fit, too far for chance among {fit.n:,} rows.",
            slot,
        )


def _its_effect(fit: Fit, slot: int) -> str:
    """On the slope that it moves by the most standard errors, against the fit without it."""
    row, root = Residuals.at(fit, np.array([slot])), fit.solution.raw_root
    shifts = (root @ (row.weighted_orthonormal * row.weighted / row.slack))[:, 0]
    first = int(fit.formula.intercept)
    in_errors = np.abs(shifts) / np.hypot.reduce(root, axis=1, initial=1e-300)
    j = first + int(in_errors[first:].argmax())
    name = "the slope" if len(fit.names) - first == 1 else f"the coefficient of {fit.names[j]}"
    with_it, change = fit.estimates[j], fit.in_user_units(shifts)[j]
    without = with_it - change
    if abs(change) >= abs(without):
        shown = 0 if abs(without) < 1e-12 * abs(with_it) else without
        return f"changes {name} from {short(shown)} to {short(with_it)}"
    return f"changes {name} by {short(100 * abs(change / without), 2)}%"


def _about_the_model(fit: Fit, checks: Checks) -> Iterator[str]:
    if checks.curvature_p < _NOTABLE_P:
        p = p_clause(checks.curvature_p)
        yield f"The residuals bend ({p}): try a higher degree or a transform."
    if checks.breusch_pagan_p < _NOTABLE_P and not fit.spec.robust:
        p = p_clause(checks.breusch_pagan_p)
        yield f"The scatter is uneven (Breusch-Pagan {p}): try weights or robust errors."
    if fit.n >= 15 and checks.durbin_watson < min(1.5, 2 - 5 / fit.n**0.5):
        value = short(checks.durbin_watson, 3)
        yield f"Neighbouring rows have similar residuals (Durbin-Watson {value}): errors may be too small."
    if all(len(term) == 1 for term in fit.formula.terms):
        factors = {
            term: factor
            for term, factor in variance_inflation(fit).items()
            if factor > _NOTABLE_VIF and term[0].column not in fit.basis.levels
        }
        if factors:
            term = max(factors, key=factors.__getitem__)
            name, factor = term_name(fit.table, term), short(factors[term], 3)
            yield f"{name} nearly repeats other predictors (VIF {factor}), so its own effect is hard to tell."
