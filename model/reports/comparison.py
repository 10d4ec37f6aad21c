"""The kept models, the pinned fit and the live one are set side by side, as papers print them."""

import math
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from ..analyses.comparison import nested_test, obstacle
from ..analyses.scoring import held_out_score, k_fold
from ..base.errors import InputError
from ..base.formatting import clauses, exact, listed
from ..base.messages import is_for_programs, tr, trn
from ..design.reasons import Why
from ..fitting.outcome import Outcome
from ..methods.linear import LinearModel
from ..methods.model import HasInfluence, Method, Model
from ..uncertainty.f_test import FTest
from ..uncertainty.inference import Inference
from ..workspace.state import State
from .metrics import metric_rows
from .scores import own_choice_note
from .sheet import Bracketed, Entry, PValue, Sheet, Starred

_COMPARED = ("r_squared", "adj_r_squared", "rmse", "mae", "residual_sd", "reduced_chi_squared", "aic", "bic")
_MOST_TERMS = 12


class Compared(NamedTuple):
    name: str
    inference: Inference
    outcome: Outcome

    @property
    def fit(self) -> Model:
        return self.inference.fit


def _outcomes(state: State) -> list[tuple[str, Outcome | None]]:
    pinned = [(tr("Pinned"), state.pinned_outcome)] if state.document.pinned else []
    kept = [(name or tr("Live"), outcome) for name, outcome in state.side_by_side.outcomes.items()]
    return [*pinned, *kept] if kept else [*pinned, (tr("Live"), state.outcome)]


def compared_models(state: State) -> list[Compared]:
    """Return those that have a fit. Any thread may call this."""
    return [
        Compared(name, state.required() if outcome is state.outcome else outcome.completed, outcome)
        for name, outcome in _outcomes(state)
        if outcome and outcome.fit
    ]


def problems(state: State) -> list[str]:
    sentence = tr("{name} has no fit on the rows that the models share. {problem}")
    return [
        sentence.format(name=name, problem=outcome.problem) if state.document.kept else outcome.problem
        for name, outcome in _outcomes(state)
        if outcome and outcome.problem
    ]


def comparison_table(state: State) -> Sheet:
    models = compared_models(state)
    notes = problems(state)
    if not models:
        return Sheet(tr("Comparison"), (tr("Term"),), [], notes)
    tests, verdicts = _tests(models)
    rows = [
        *_estimate_rows(models),
        *_account_rows(models),
        *_metric_rows(models),
        *_score_rows(models),
        *tests,
    ]
    notes += [*dict.fromkeys(verdicts), *_notes(state, models)]
    return Sheet(
        tr("Comparison"), (tr("Term"), *(model.name for model in models)), rows, notes, is_mixed=True
    )


def _estimate_rows(models: list[Compared]) -> Iterator[tuple[Entry, ...]]:
    places = [{name: i for i, name in enumerate(model.fit.names)} for model in models]
    for name in dict.fromkeys(name for own in places for name in own):
        estimates: list[Entry] = [name]
        errors: list[Entry] = [f"std_error of {name}" if is_for_programs() else ""]
        for (_, inference, _), own in zip(models, places, strict=True):
            i = own.get(name)
            estimates.append("" if i is None else Starred(inference.fit.estimates[i], inference.p[i]))
            errors.append(
                "" if i is None or not inference.fit.has_errors else Bracketed(inference.std_errors[i])
            )
        yield from ((*estimates,), (*errors,))


def _account_rows(models: list[Compared]) -> Iterator[tuple[Entry, ...]]:
    """What all the models share goes without saying, unless it is their number of rows."""
    for title, values in (
        (tr("Response"), [model.fit.response_name for model in models]),
        (tr("Method"), [_method(model.fit.method) for model in models]),
        (tr("Std. errors"), [_errors(model.inference) for model in models]),
    ):
        if len(set(values)) > 1:
            yield title, *values
    if any(penalties := [model.fit.chosen_settings.get("penalty") for model in models]):
        yield "λ", *(penalty or "" for penalty in penalties)
    yield tr("Rows used"), *(model.fit.n for model in models)


def _method(method: Method) -> str:
    settings = (exact(value) for value in method.settings.values() if value is not None)
    return " ".join([method.key, *settings]) if is_for_programs() else method.label


def _errors(inference: Inference) -> str:
    errors, table = inference.errors, inference.fit.table
    if not inference.fit.has_errors:
        return ""
    return errors.title if errors.clusters is None else f"{errors.title} ({table[errors.clusters].name})"


def _metric_rows(models: list[Compared]) -> Iterator[tuple[Entry, ...]]:
    figures = [metric_rows(model.inference, _COMPARED) for model in models]
    for key in _COMPARED:
        if names := dict.fromkeys(own[key][0] for own in figures if key in own):
            yield " | ".join(names), *(own[key][1] if key in own else "" for own in figures)


def _score_rows(models: list[Compared]) -> Iterator[tuple[Entry, ...]]:
    def cross_validated(model: Compared) -> float:
        with suppress(InputError):
            return k_fold(model.fit, models[-1].outcome.spec.folds, models[-1].outcome.spec.seed).rmse
        return math.nan

    if any(model.fit.survey.count(Why.HELD_OUT) for model in models):
        yield tr("Held-out RMSE"), *(held_out_score(model.fit).rmse for model in models)
    yield tr("Cross-validated RMSE"), *map(cross_validated, models)


def _tests(models: list[Compared]) -> tuple[list[tuple[Entry, ...]], list[str]]:
    """Test each model against the nearest one before it that it extends, or that extends it."""
    found: list[tuple[str, FTest] | None] = [None] * len(models)
    verdicts = []
    for place, model in enumerate(models):
        reasons = []
        for other in models[:place][::-1]:
            test, verdict = _verdict(other, model)
            reasons.append(verdict)
            if test:
                found[place], reasons = (other.name, test), [verdict]
                break
        verdicts += reasons[:1]
    if not any(found):
        return [], verdicts
    return [
        (tr("Tested against"), *(own[0] if own else "" for own in found)),
        ("F", *(own[1].f if own else "" for own in found)),
        (tr("p of F"), *(PValue(own[1].p) if own else "" for own in found)),
    ], verdicts


def _verdict(first: Compared, second: Compared) -> tuple[FTest | None, str]:
    pair = tr("{first} and {second}: {verdict}").format
    reason = obstacle(first.fit, second.fit)
    if not reason and not (isinstance(first.fit, HasInfluence) and isinstance(second.fit, HasInfluence)):
        return None, tr("The F test and AIC are for least squares.")
    if reason or (test := nested_test(first.inference, second.inference)) is None:
        reason = reason or tr(
            "Neither model extends the other, so there is no F test; the lower AIC is better."
        )
    elif not test.df:
        reason = tr("The two are the same model. Change the model or the data, to compare.")
    elif math.isnan(test.p):
        reason = tr("The larger model fits exactly, or has too few clusters, so the F test is undefined.")
    else:
        small, large = sorted((first, second), key=lambda model: model.fit.rank)
        sentence = tr("{large} is not clearly better than {small}, which has fewer terms: {figures}.")
        if test.p < 1 - second.inference.level:
            sentence = tr("{large} fits better than {small}, which has fewer terms: {figures}.")
        verdict = sentence.format(large=large.name, small=small.name, figures=test.text)
        if large.inference.errors.label and not isinstance(large.fit, LinearModel):
            verdict = tr("{verdict} This test is classical.", verdict=verdict)
        return test, verdict
    return None, pair(first=first.name, second=second.name, verdict=reason)


def _notes(state: State, models: list[Compared]) -> Iterator[str]:
    if len({model.fit.formula.intercept for model in models}) > 1:
        yield tr("R² cannot be compared: one is uncentred.")
    if any(model.fit.method.settings.get("quantile", 0.5) != 0.5 for model in models):
        yield tr("R² and the errors judge each quantile as if it were a middle line.")
    if state.document.kept and state.fit and (lost := state.fit.n - models[-1].fit.n) > 0:
        yield trn(
            "{count} more row is left out, as some model cannot use it.",
            "{count:,} more rows are left out, as some model cannot use them.",
            lost,
        )
    if selected := [model.name for model in models if model.fit.formula.selection]:
        yield tr("Selected from the data, so that p-values flatter: {names}.", names=listed(selected))
    if any(model.fit.is_tuned for model in models):
        yield own_choice_note()
    if (
        len(kinds := {_errors(model.inference) for model in models} - {""}) == 1
        and models[-1].inference.errors.label
    ):
        yield tr("Standard errors: {kind}.", kind=kinds.pop())
    if state.pinned_fit:
        yield clauses([tr("Pinned: {equation}", equation=state.pinned_fit.equation(_MOST_TERMS))])
    yield tr("Standard errors are in brackets. * p < 0.05, ** p < 0.01, *** p < 0.001.")
