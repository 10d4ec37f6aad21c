"""The coefficients, the metrics, and the account of which rows were used."""

import math

from ..base.formatting import counted, listed, percent, short
from ..base.messages import tr
from ..data.table import Changes, Table
from ..design.naming import variable_name
from ..design.rows import Why
from ..design.survey import Survey
from ..fitting.spec import Filter
from ..methods.least_squares.fit import Fit
from ..uncertainty.inference import Inference
from .equation import date_note
from .sheet import Entry, PValue, Share, Sheet

COEFFICIENT_KEYS = ("term", "estimate", "std_error", "t", "p", "ci_low", "ci_high")


def r_squared_name(fit: Fit) -> str:
    return "R²" if fit.formula.intercept else "R² (uncentred)"


def slope_with_error(inference: Inference) -> str:
    """The first term's, with the error to two digits and the estimate to the same place."""
    fit = inference.fit
    first = int(fit.formula.intercept)
    estimate, error = float(fit.estimates[first]), float(inference.std_errors[first])
    name = "slope" if len(fit.names) == first + 1 else f"coefficient of {fit.names[first]}"
    if not 1e-7 < error < 1e9:
        return f"{name} = {short(estimate, 6)} ± {short(error, 2)} (SE)"
    places = 1 - math.floor(math.log10(error))
    value, spread = (f"{round(v, places):.{max(places, 0)}f}" for v in (estimate, error))
    return f"{name} = {value if float(value) else short(estimate, 1)} ± {spread} (SE)"


def scale_note(fit: Fit) -> str:
    if fit.formula.response.power == 1:
        return ""
    name = fit.table[fit.formula.response.column].name
    return (
        f"Metrics and residuals are of {fit.response_name}; the curve and predictions are medians of {name}."
    )


def coefficient_rows(inference: Inference) -> list[tuple[Entry, ...]]:
    i, fit = inference, inference.fit
    figures = (fit.estimates, i.std_errors, i.t, i.p, i.ci_low, i.ci_high)
    return [
        (name, estimate, error, t, PValue(p), low, high)
        for name, estimate, error, t, p, low, high in zip(
            fit.names, *(f.tolist() for f in figures), strict=True
        )
    ]


def _headers(fit: Fit) -> tuple[str, ...]:
    return "Term", "Estimate", f"SE ({fit.spec.robust})" if fit.spec.robust else "SE"


def coefficients(inference: Inference) -> Sheet:
    level = percent(inference.fit.spec.level)
    headers = (*_headers(inference.fit), "t", "p", f"{level} low", f"{level} high")
    return Sheet("Coefficients", headers, coefficient_rows(inference))


def brief_coefficients(inference: Inference, *, with_p: bool) -> Sheet:
    fit = inference.fit
    p: list[Entry] = [*map(PValue, inference.p)] if with_p else [""] * len(fit.names)
    rows = zip(fit.names, fit.estimates.tolist(), inference.std_errors.tolist(), p, strict=True)
    return Sheet("Coefficients", (*_headers(fit), "p"), [*rows])


def coefficient_export(inference: Inference) -> Sheet:
    """For programs: fixed names, and on every row what the estimates rest on."""
    fit = inference.fit
    account = (fit.response_name, fit.n, fit.table.changes.rows, fit.survey.count(Why.EXCLUDED))
    headers = (*COEFFICIENT_KEYS, "response", "n", "rows_edited", "rows_excluded")
    return Sheet("Coefficients", headers, [(*row, *account) for row in coefficient_rows(inference)])


def _qualifiers(fit: Fit) -> tuple[str, str]:
    of = "" if fit.formula.response.power == 1 else f" of {fit.scale_name}"
    return of, "" if fit.formula.intercept else " (uncentred)"


def headline_metrics(inference: Inference) -> dict[str, tuple[str, Entry]]:
    """By JSON key: the name for people, and the value."""
    fit = inference.fit
    of, uncentred = _qualifiers(fit)
    return {
        "mse": (f"MSE{of}", fit.mse),
        "rmse": (f"RMSE{of}", fit.rmse),
        "mae": (f"MAE{of}", inference.mae),
        "r_squared": (f"R²{uncentred}{of}", Share(fit.r_squared)),
    }


def metric_rows(inference: Inference) -> dict[str, tuple[str, Entry]]:
    fit = inference.fit
    of, uncentred = _qualifiers(fit)
    robust = f" ({fit.spec.robust})" if fit.spec.robust else ""
    return headline_metrics(inference) | {
        "adj_r_squared": (f"Adjusted R²{uncentred}{of}", Share(fit.adj_r_squared)),
        "residual_sd": (f"Residual SD{of}", fit.residual_sd),
        "df_residual": ("Residual df", fit.df_residual),
        "f_statistic": (f"F{uncentred}{robust}", inference.f_statistic),
        "f_p": ("p of F", PValue(inference.f_p)),
        "log_likelihood": ("Log-likelihood", fit.log_likelihood),
        "aic": ("AIC", fit.aic),
        "bic": ("BIC", fit.bic),
    }


def metrics(inference: Inference) -> Sheet:
    return Sheet("Metrics", ("Metric", "Value"), [*metric_rows(inference).values()])


def _filter_note(row_filter: Filter, table: Table) -> str:
    column = table[row_filter.column]
    if row_filter.levels is not None:
        return f"Only rows where {column.name} is {listed([*map(column.name_of, row_filter.levels)])}."
    low, high = row_filter.ends_as_text(column)
    sentences = {
        (True, True): tr(
            "Only rows where {name} is at least {low} and at most {high}.",
            name=column.name,
            low=low,
            high=high,
        ),
        (True, False): tr("Only rows where {name} is at least {low}.", name=column.name, low=low),
        (False, True): tr("Only rows where {name} is at most {high}.", name=column.name, high=high),
        (False, False): tr("Only rows where {name} is given.", name=column.name),
    }
    return sentences[bool(low), bool(high)]


def model_notes(inference: Inference) -> list[str]:
    fit = inference.fit
    redundant = fit.redundant
    verb = "repeats" if len(redundant) == 1 else "repeat"
    weights = fit.formula.weights and variable_name(fit.table, fit.formula.weights)
    notes = [
        f"Left out {listed(redundant)}, which only {verb} earlier terms." if redundant else "",
        inference.why_undefined,
        date_note(fit),
        scale_note(fit),
        f"Weighted by {weights}." if weights else "",
        *(_filter_note(row_filter, fit.table) for row_filter in fit.formula.filters),
    ]
    return [note for note in notes if note]


def unused_rows(survey: Survey, table: Table) -> list[str]:
    reasons = sorted((r for r in survey.unused if r.why is not Why.DELETED), key=lambda r: r.why.value)
    return [f"{counted(survey.unused[reason], 'row')} {reason.wording(table)}" for reason in reasons]


def changed_rows(changes: Changes) -> list[str]:
    parts = (
        (changes.values, "value", "edited"),
        (changes.added, "row", "added"),
        (changes.deleted, "row", "deleted"),
        (changes.edited_before, "row", "edited before saving"),
    )
    return [f"{counted(count, noun)} {verb}" for count, noun, verb in parts if count]


def rows_used(survey: Survey, table: Table) -> str:
    return f"{survey.n:,} of {counted(table.order.count, 'row')} used"


def departures(fit: Fit) -> list[str]:
    return [*unused_rows(fit.survey, fit.table), *changed_rows(fit.table.changes)]


def account(fit: Fit) -> str:
    """One line that goes with every export."""
    return "; ".join([rows_used(fit.survey, fit.table), *departures(fit)]) + "."
