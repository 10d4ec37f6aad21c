"""These sentences say what a fit rests on: its rows, its weights and its scale."""

from collections.abc import Callable, Collection

from ..base.formatting import clauses, listed
from ..base.messages import later, tr, trn
from ..data import computed
from ..data.column import Kind
from ..data.formula_inputs import written
from ..data.table import Changes, Table
from ..design.naming import time_unit, variable_name
from ..design.reasons import Why
from ..design.survey import Survey
from ..design.terms import Variable
from ..formulas.tree import columns_in
from ..methods.model import Model
from ..uncertainty.grouped import GroupedInference
from ..uncertainty.inference import Inference
from ..uncertainty.known import Known

_SLOPE_NOTES = {
    "year": later("The slope is per year: {name} counts years of 365.25 days since 1970-01-01."),
    "month": later("The slope is per month: {name} counts twelfths of a year since 1970-01-01."),
    "week": later("The slope is per week: {name} counts weeks since 1970-01-01."),
    "day": later("The slope is per day: {name} counts days since 1970-01-01."),
    "hour": later("The slope is per hour: {name} counts hours since 1970-01-01."),
    "minute": later("The slope is per minute: {name} counts minutes since 1970-01-01."),
    "second": later("The slope is per second: {name} counts seconds since 1970-01-01."),
}
_CHANGES = (
    later("{count} value edited", "{count:,} values edited"),
    later("{count} row added", "{count:,} rows added"),
    later("{count} row deleted", "{count:,} rows deleted"),
    later("{count} row edited before saving", "{count:,} rows edited before saving"),
)


def scale_notes(fit: Model) -> list[str]:
    if fit.formula.response.power == 1:
        return []
    sentence = tr(
        "Metrics and residuals are of {scale}; the curve and predictions are typical values of {name}, "
        "with half above and half below.",
        scale=fit.response_name,
        name=fit.table[fit.formula.response.column].name,
    )
    return [sentence]


def _dates(fit: Model) -> list[Variable]:
    dates = (v for v in fit.formula.predictors if fit.table[v.column].kind is Kind.DATE)
    return [variable for variable in dates if variable.column not in fit.basis.levels]


def date_units(fit: Model) -> str:
    """Name the unit that the slope on each date is per, for programs."""
    return " ".join(dict.fromkeys(variable.per for variable in _dates(fit)))


def date_origins(fit: Model, spell: Callable[[str], str]) -> list[str]:
    """An equation in a date means nothing without this."""
    sentence = tr("{name} counts from 1970-01-01 (unit: {unit})")
    return [sentence.format(name=spell(fit.table[v.column].name), unit=time_unit(v.per)) for v in _dates(fit)]


def _date_notes(fit: Model) -> list[str]:
    if fit.formula.curve:
        sentence = tr("In the curve, {name} counts from 1970-01-01. Its unit: {unit}.")
        return [sentence.format(name=fit.table[v.column].name, unit=time_unit(v.per)) for v in _dates(fit)]
    return [trn(*_SLOPE_NOTES[v.per], 1, name=fit.table[v.column].name) for v in _dates(fit)]


def columns_beneath(fit: Model) -> Collection[int]:
    """These are the columns of the model and of its conditions, and those that they are computed from."""
    named = (i for condition in fit.formula.conditions for i in columns_in(condition))
    return computed.with_sources(fit.table, [*fit.formula.columns, *named])


def _formula_notes(fit: Model) -> list[str]:
    """Give the formula of each computed column that the fit rests on, and each condition."""
    table, conditions = fit.table, fit.formula.conditions
    used = columns_beneath(fit)
    formulas = ((c.name, written(c.formula, table)) for c in table.computed if c.formula and c.id in used)
    return [
        *(f"{name} = {text}" for name, text in formulas if name != text),
        *(tr("Only rows where {condition}.", condition=written(c, table)) for c in conditions),
    ]


def _uncertainty_note(inference: Inference, name: str) -> str:
    fit = inference.fit
    names = listed([name, *([] if fit.formula.x_sd is None else [fit.table[fit.formula.x_sd].name])])
    if isinstance(inference.errors, Known):
        return tr("The errors follow from {names} alone.", names=names)
    if fit.has_chi_squared and not inference.errors.label:
        return tr("The errors follow from {names}, scaled by √(χ²/df).", names=names)
    return tr("The weights follow from {names}.", names=names)


def model_notes(inference: Inference) -> list[str]:
    fit = inference.fit
    notes = [*inference.verdicts] if isinstance(inference, GroupedInference) else []
    notes += [*fit.notes, *inference.notes]
    if inference.why_undefined not in " ".join(notes):
        notes.append(inference.why_undefined)
    if fit.formula.selection:
        notes.append(
            tr("The terms were selected from this data, so the p-values and intervals flatter them.")
        )
    notes += [*_date_notes(fit), *scale_notes(fit)]
    if fit.formula.sd is not None:
        notes.append(_uncertainty_note(inference, fit.table[fit.formula.sd].name))
    elif fit.formula.weights:
        notes.append(tr("Weighted by {weights}.", weights=variable_name(fit.table, fit.formula.weights)))
    notes += _formula_notes(fit)
    return [note for note in notes if note]


def unused_rows(survey: Survey, table: Table) -> list[str]:
    reasons = sorted((r for r in survey.unused if r.why is not Why.DELETED), key=lambda r: r.why.value)
    return [reason.tally(table, survey.unused[reason]) for reason in reasons]


def changed_rows(changes: Changes) -> list[str]:
    counts = (changes.values, changes.added, changes.deleted, changes.edited_before)
    return [trn(*forms, count) for forms, count in zip(_CHANGES, counts, strict=True) if count]


def rows_used(survey: Survey, table: Table) -> str:
    return trn(
        "{used:,} of {count} row used", "{used:,} of {count:,} rows used", table.order.count, used=survey.n
    )


def departures(fit: Model) -> list[str]:
    return [*unused_rows(fit.survey, fit.table), *changed_rows(fit.table.changes)]


def account(fit: Model) -> str:
    """Count the rows that were used and changed, in one line that goes with every export."""
    return clauses([rows_used(fit.survey, fit.table), *departures(fit)])
