"""These lay out the estimates with their errors, for people and for programs."""

import math
from collections.abc import Sequence

from ..analyses.derived import Derived, DerivedValue, derived_values, estimates_as_results
from ..base.formatting import p_clause, percent, short
from ..base.messages import in_english, tr
from ..design.reasons import Why
from ..methods.catalogue import USUAL_METHOD
from ..uncertainty.grouped import GroupedInference
from ..uncertainty.inference import Inference
from ..uncertainty.robust import Robust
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


def _all_headers(inference: Inference) -> tuple[str, ...]:
    return *_headers(inference), "z" if inference.df == math.inf else "t", "p", *interval_headers(inference)


def derived_rows(inference: Inference, derived: Sequence[Derived]) -> list[tuple[Entry, ...]]:
    return [(*v[:4], PValue(v.p), v.ci_low, v.ci_high) for v in derived_values(inference, derived)]


def coefficients_table(inference: Inference, derived: Sequence[Derived] = ()) -> Sheet:
    rows = coefficient_rows(inference) + derived_rows(inference, derived)
    return Sheet(tr("Coefficients"), _all_headers(inference), rows)


def derived_table(inference: Inference, derived: Sequence[Derived]) -> Sheet:
    values = derived_values(inference, derived)
    notes = [
        f"{value.name}: {value.problem}"
        if value.problem
        else tr("{result}, from {formula}.", result=value.statement, formula=definition.formula)
        for value, definition in zip(
            values, (d for d in derived for _ in range(len(values) // len(derived))), strict=True
        )
    ]
    headers = (tr("Name"), *_all_headers(inference)[1:])
    return Sheet(tr("Derived values"), headers, derived_rows(inference, derived), notes)


def brief_coefficients(inference: Inference, *, with_p: bool) -> Sheet:
    fit = inference.fit
    if not fit.has_errors:
        return Sheet(
            tr("Coefficients"),
            _headers(inference)[:2],
            [*zip(fit.names, fit.estimates.tolist(), strict=True)],
        )
    p: list[Entry] = [*map(PValue, inference.p.tolist())] if with_p else [""] * len(fit.names)
    rows = zip(fit.names, fit.estimates.tolist(), inference.std_errors.tolist(), p, strict=True)
    return Sheet(tr("Coefficients"), (*_headers(inference), "p"), [*rows])


def coefficient_export(inference: Inference, derived: Sequence[Derived] = ()) -> Sheet:
    """This is for programs. Its headers are fixed, and every row says what the estimates rest on."""
    with in_english():
        fit, response = inference.fit, inference.fit.response_name
        figures = coefficient_rows(inference) + derived_rows(inference, derived)
    account: dict[str, Entry] = {
        "response": response,
        "n": fit.n,
        "rows_edited": fit.table.changes.rows,
        "rows_excluded": fit.survey.count(Why.EXCLUDED),
    }
    if fit.method.key != USUAL_METHOD.key:
        account["method"] = fit.method.key
    if inference.errors.label and not isinstance(inference.errors, Robust):
        with in_english():
            account["errors"] = inference.errors.label
    if (units := date_units(fit)) not in ("", "day"):
        account["per"] = units
    rows = [(*row, *account.values()) for row in figures]
    return Sheet(tr("Coefficients"), (*COEFFICIENT_KEYS, *account), rows)


def interval_and_test(value: DerivedValue, inference: Inference) -> str:
    if not value.std_error > 0:
        return inference.why_undefined
    place = math.floor(math.log10(value.ci_high - value.ci_low or value.std_error)) - 1
    low, high = (
        short(end, min(max(math.floor(math.log10(abs(end) or 1)) - place + 1, 2), 15))
        for end in (value.ci_low, value.ci_high)
    )
    return tr(
        "{level}: {low} to {high}; {p}",
        level=percent(inference.level),
        low=low,
        high=high,
        p=p_clause(value.p),
    )


def results_with_errors(inference: Inference) -> list[str]:
    """Give a curve's parameters, or else the first term's coefficient, as a lab writes them."""
    fit, results = inference.fit, estimates_as_results(inference)
    if isinstance(inference, GroupedInference):
        each = inference.parts.items()
        return [
            f"{inference.fit.column.name_of(level)}: {', '.join(results_with_errors(part))}"
            for level, part in each
        ]
    if fit.formula.curve:
        return [result.statement for result in results]
    first = results[int(fit.formula.intercept)]
    if first is results[-1]:
        return [tr("slope = {result} (SE)", result=first.result)]
    return [tr("coefficient of {term} = {result} (SE)", term=first.name, result=first.result)]


def coefficient_records(inference: Inference) -> list[dict[str, Entry]]:
    return [dict(zip(COEFFICIENT_KEYS, row, strict=True)) for row in coefficient_rows(inference)]
