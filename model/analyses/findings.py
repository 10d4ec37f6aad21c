"""These are a few plain sentences on what matters in the diagnostics."""

import math
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from ..base.arrays import NO_SLOTS, Ints, ratio
from ..base.errors import InputError
from ..base.formatting import listed, p_clause, short
from ..base.messages import tr, trn
from ..design.naming import term_name
from ..methods.groups.fit import GroupedFit
from ..methods.linear import LinearModel
from ..methods.model import HasInfluence, Model
from ..methods.residuals import Influence
from ..uncertainty.classical import Classical
from ..uncertainty.inference import Inference
from ..uncertainty.known import Known
from ..uncertainty.newey_west import NeweyWest
from .checks import Checks, Standouts
from .collinearity import variance_inflation

_NOTABLE_P = 0.01
_NOTABLE_VIF = 10
_NOTABLE_SHARE = 0.5
_MOST_NAMED = 20


class Trouble(Enum):
    """Each has its own remedies."""

    WILD_ROWS = auto()
    BEND = auto()
    UNEVEN_SCATTER = auto()
    DEPENDENCE = auto()
    SCATTER_BEYOND_SDS = auto()
    OVERLAP = auto()


class Finding(NamedTuple):
    sentence: str
    slots: Ints = NO_SLOTS
    trouble: Trouble | None = None


def findings(inference: Inference, checks: Checks | None = None) -> list[Finding]:
    """A caller that has the fit's checks already passes them, to save a pass over the rows."""
    fit = inference.fit
    if not fit.sse:
        return [Finding(fit.why_undefined)]
    general = [*_about_collinearity(fit)] if isinstance(fit, LinearModel) and fit.has_errors else []
    general += _about_chi_squared(inference)
    if not isinstance(fit, HasInfluence):
        found = [*_about_shares(fit), *general] if fit.has_shares else general
        return found or [Finding(tr("This method has no tests of its residuals; judge them by the plots."))]
    checks = checks or Checks.of(fit)
    found = [*_about_rows(fit, checks), *_about_residuals(inference, checks), *general]
    return found or [
        Finding(tr("No single row drives the fit, and the tests find no pattern in the residuals."))
    ]


def _about_shares(fit: Model) -> Iterator[Finding]:
    parts = []
    for rows in fit.design.used_rows():
        shares = fit.shares(rows)
        parts.append((rows.slots[shares < _NOTABLE_SHARE], 1 - shares[shares < _NOTABLE_SHARE]))
    if not len(slots := Standouts.of(parts).slots):
        yield Finding(tr("No row lies so far from the fit that it counts for less than half."))
        return
    sentence = trn(
        "Row {rows} lies so far from the fit that it counts for less than half.",
        "Rows {rows} lie so far from the fit that each counts for less than half.",
        len(slots),
        rows=_row_numbers(fit, slots),
    )
    yield Finding(sentence, slots)


def _row_numbers(fit: Model, slots: Ints) -> str:
    return listed([str(row + 1) for row in fit.table.order.rows_of(slots).tolist()], _MOST_NAMED)


def _about_rows(fit: HasInfluence, checks: Checks) -> Iterator[Finding]:
    if len(slots := checks.influential.slots):
        yield Finding(_its_effect(fit, int(slots[0])), slots[:1], Trouble.WILD_ROWS)
    if len(slots := slots[1:]):
        sentence = trn(
            "Row {rows} also moves the fit on its own.",
            "Rows {rows} also move the fit, each on its own.",
            len(slots),
            rows=_row_numbers(fit, slots),
        )
        yield Finding(sentence, slots)
    if len(slots := checks.deciding.slots):
        sentence = trn(
            "Row {rows} decides a coefficient alone, so the fit passes through it whatever its value.",
            "Rows {rows} each decide a coefficient alone, "
            "so the fit passes through them whatever their values.",
            len(slots),
            rows=_row_numbers(fit, slots),
        )
        yield Finding(sentence, slots)
    if len(slots := checks.outliers.slots):
        yield Finding(_too_far(fit, checks.outliers), slots, Trouble.WILD_ROWS)


def _too_far(fit: Model, outliers: Standouts) -> str:
    rows, least = _row_numbers(fit, outliers.slots), abs(float(outliers.sizes[-1]))
    if math.isnan(least):
        return tr("Row {rows} is far from a fit that the other rows follow almost exactly.", rows=rows)
    sentence = tr(
        "Row {rows} lies {size} standard deviations from the fit, too far for chance among {n:,} rows."
    )
    if len(outliers.slots) > 1:
        sentence = tr(
            "Rows {rows} lie {size} or more standard deviations from the fit, "
            "too far for chance among {n:,} rows."
        )
    return sentence.format(rows=rows, size=short(least, 2), n=fit.n)


def _without(fit: Model, slots: Ints) -> Model:
    if (others := fit.refitted(fit.design.without(slots))).rank < fit.rank:
        raise InputError
    return others


def _its_effect(fit: HasInfluence, slot: int) -> str:
    """Describe it for the slope that it moves by the most standard errors, against the fit without it."""
    row, root = Influence.at(fit, np.array([slot])), fit.estimate_gradients.T
    shifts, first = (
        (root @ (row.weighted_gradients * row.weighted / row.slack))[:, 0],
        int(fit.formula.intercept),
    )
    if fit.formula.curve:
        try:
            shifts, first = (
                fit.estimates - _without(fit, row.rows.slots).estimates,
                0,
            )
        except InputError:
            return tr("Without row {row:,}, the curve cannot be fitted.", row=fit.table.order.number_of(slot))
    in_errors = np.abs(shifts) / np.hypot.reduce(root, axis=1, initial=1e-300)
    if isinstance(fit, GroupedFit) and first:
        in_errors[[own.start for own in fit.estimate_places.values()]] = 0
    j = first + int(in_errors[first:].argmax())
    with_it, change = fit.estimates[j], fit.in_user_units(shifts)[j]
    without, only_slope = with_it - change, len(fit.names) - first == 1 and not fit.formula.curve
    fields = {"row": fit.table.order.number_of(slot), "term": fit.names[j]}
    if abs(change) >= abs(without):
        fields |= {"old": short(0 if abs(without) < 1e-12 * abs(with_it) else without), "new": short(with_it)}
        if only_slope:
            return tr("Row {row:,} alone changes the slope from {old} to {new}.", **fields)
        return tr("Row {row:,} alone changes the coefficient of {term} from {old} to {new}.", **fields)
    fields["share"] = short(100 * abs(change / without), 2)
    if only_slope:
        return tr("Row {row:,} alone changes the slope by {share}%.", **fields)
    return tr("Row {row:,} alone changes the coefficient of {term} by {share}%.", **fields)


def _about_residuals(inference: Inference, checks: Checks) -> Iterator[Finding]:
    n, errors = inference.fit.n, inference.errors
    if checks.lack_of_fit and checks.lack_of_fit.p < _NOTABLE_P:
        sentence = tr("The means of the replicates depart from the fit ({p}): try another form.")
        yield Finding(sentence.format(p=p_clause(checks.lack_of_fit.p)), trouble=Trouble.BEND)
    elif (shared := checks.shared_lack_of_fit) and shared.p < _NOTABLE_P:
        sentence = tr("The groups miss their fits in the same places ({p}): try another form.")
        yield Finding(sentence.format(p=p_clause(shared.p)), trouble=Trouble.BEND)
    elif checks.curvature_p < _NOTABLE_P:
        sentence = tr("The residuals bend ({p}): try a higher degree or a transform.")
        if inference.fit.formula.curve:
            sentence = tr("The residuals bend ({p}): try another curve.")
        yield Finding(sentence.format(p=p_clause(checks.curvature_p)), trouble=Trouble.BEND)
    if checks.breusch_pagan_p < _NOTABLE_P and errors == Classical():
        sentence = tr("The scatter is uneven (Breusch-Pagan {p}): try weights or robust errors.")
        yield Finding(sentence.format(p=p_clause(checks.breusch_pagan_p)), trouble=Trouble.UNEVEN_SCATTER)
    elif checks.breusch_pagan_p < _NOTABLE_P and isinstance(errors, Known):
        sentence = tr("The scatter is uneven (Breusch-Pagan {p}), and the uncertainties do not follow it.")
        yield Finding(sentence.format(p=p_clause(checks.breusch_pagan_p)))
    elif checks.breusch_pagan_p < _NOTABLE_P:
        sentence = tr("The scatter is uneven (Breusch-Pagan {p}), which the errors allow for.")
        yield Finding(sentence.format(p=p_clause(checks.breusch_pagan_p)))
    if n < 15 or not checks.durbin_watson < min(1.5, 2 - 5 / n**0.5):
        return
    if errors.clusters is not None or isinstance(errors, NeweyWest):
        sentence = tr(
            "Neighbouring rows have similar residuals (Durbin-Watson {value}), which the errors allow for."
        )
        yield Finding(sentence.format(value=short(checks.durbin_watson, 3)))
    else:
        sentence = tr(
            "Neighbouring rows have similar residuals (Durbin-Watson {value}): errors may be too small."
        )
        yield Finding(sentence.format(value=short(checks.durbin_watson, 3)), trouble=Trouble.DEPENDENCE)


def _about_chi_squared(inference: Inference) -> Iterator[Finding]:
    fit = inference.fit
    p, factor = fit.chi_squared_p, short(math.sqrt(ratio(fit.chi_squared, fit.df_residual)), 2)
    if p < _NOTABLE_P:
        sentence = tr(
            "The scatter is {factor} times what the uncertainties allow ({p}): they are too small, "
            "or the model is wrong."
        )
        yield Finding(sentence.format(factor=factor, p=p_clause(p)), trouble=Trouble.SCATTER_BEYOND_SDS)
    elif p > 1 - _NOTABLE_P:
        sentence = tr("The scatter is only {factor} times the uncertainties, which seem too large.")
        yield Finding(sentence.format(factor=factor), trouble=Trouble.SCATTER_BEYOND_SDS)


def _about_collinearity(fit: LinearModel) -> Iterator[Finding]:
    if all(len(term) == 1 for term in fit.formula.terms):
        factors = {
            term: factor
            for term, factor in variance_inflation(fit).items()
            if factor > _NOTABLE_VIF and term[0].column not in fit.basis.levels
        }
        if factors:
            term = max(factors, key=factors.__getitem__)
            sentence = tr(
                "{term} nearly repeats other predictors (VIF {factor}), so its own effect is hard to tell.",
                term=term_name(fit.table, term),
                factor=short(factors[term], 3),
            )
            yield Finding(sentence, trouble=Trouble.OVERLAP)
