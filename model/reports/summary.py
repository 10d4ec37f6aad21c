"""These sentences say what a fit rests on: its rows, its weights and its scale."""

from ..base.formatting import listed
from ..base.messages import later, tr, trn
from ..data.column import Kind
from ..data.table import Changes, Table
from ..design.naming import variable_name
from ..design.rows import Why
from ..design.survey import Survey
from ..design.terms import Filter
from ..methods.model import Model
from ..uncertainty.inference import Inference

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
        "Metrics and residuals are of {scale}; the curve and predictions are medians of {name}.",
        scale=fit.response_name,
        name=fit.table[fit.formula.response.column].name,
    )
    return [sentence]


def _date_note(fit: Model) -> str:
    for column in (fit.table[i] for i in fit.formula.predictor_columns if i not in fit.basis.levels):
        if column.kind is Kind.DATE:
            return tr("The slope is per day: {name} counts days since 1970-01-01.", name=column.name)
    return ""


def _filter_note(row_filter: Filter, table: Table) -> str:
    column = table[row_filter.column]
    if row_filter.levels is not None:
        levels = listed([*map(column.name_of, row_filter.levels)])
        return tr("Only rows where {name} is {levels}.", name=column.name, levels=levels)
    low, high = row_filter.ends_as_text(column)
    sentences = {
        (True, True): tr("Only rows where {name} is at least {low} and at most {high}."),
        (True, False): tr("Only rows where {name} is at least {low}."),
        (False, True): tr("Only rows where {name} is at most {high}."),
        (False, False): tr("Only rows where {name} is given."),
    }
    return sentences[bool(low), bool(high)].format(name=column.name, low=low, high=high)


def model_notes(inference: Inference) -> list[str]:
    fit = inference.fit
    notes = [*fit.notes, inference.why_undefined, _date_note(fit), *scale_notes(fit)]
    if fit.formula.weights:
        notes.append(tr("Weighted by {weights}.", weights=variable_name(fit.table, fit.formula.weights)))
    notes += [_filter_note(row_filter, fit.table) for row_filter in fit.formula.filters]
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
    return "; ".join([rows_used(fit.survey, fit.table), *departures(fit)]) + "."
