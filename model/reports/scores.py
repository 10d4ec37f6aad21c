"""The fit's own metrics are set beside its scores on rows that it has not seen."""

import math

from ..analyses import scoring
from ..analyses.score import Score
from ..base.errors import InputError
from ..base.messages import tr, trn
from ..design.reasons import Why
from ..uncertainty.inference import Inference
from ..workspace.document import Document
from .sheet import Share, Sheet
from .summary import scale_notes


def unseen_scores(inference: Inference, document: Document, *, cross_validate: bool) -> dict[str, Score]:
    """Return the scores by their JSON keys."""
    fit, scores = inference.fit, {}
    if document.test:
        scores["test"] = scoring.score_on(fit, document.test.table)
    if fit.survey.count(Why.HELD_OUT):
        scores["held_out"] = scoring.held_out_score(fit)
    if cross_validate:
        scores["k_fold"] = scoring.k_fold(fit, document.spec.folds, document.spec.seed)
    if cross_validate and scoring.can_leave_one_out(fit):
        scores["leave_one_out"] = scoring.leave_one_out(fit)
    return scores


def test_notes(inference: Inference, document: Document) -> list[str]:
    """Tell what the reader made of the test file, and how many of its rows have no score."""
    if (test := document.test) is None:
        return []
    try:
        unscored = test.table.order.count - scoring.score_on(inference.fit, test.table).n
    except InputError:
        unscored = 0  # The scores say what is wrong.
    sentence = trn(
        "{name}: {count} row is not scored, as it lacks a value or is excluded.",
        "{name}: {count:,} rows are not scored, as they lack a value or are excluded.",
        unscored,
        name=test.name,
    )
    unfiltered = [tr("Filters do not apply to {name}.", name=test.name)] if document.spec.conditions else []
    return [*test.sentences, *unfiltered, *([sentence] if unscored else [])]


def scores_table(inference: Inference, document: Document, *, cross_validate: bool = True) -> Sheet:
    fit = inference.fit
    names = {
        "own": tr("Rows in the fit") if fit.formula.intercept else tr("Rows in the fit (R² uncentred)"),
        "test": tr("Test: {name}", name=document.test.name) if document.test else "",
        "held_out": tr("Held-out rows"),
        "k_fold": tr("{folds}-fold cross-validation", folds=min(document.spec.folds, fit.n)),
        "leave_one_out": tr("Leave-one-out"),
    }
    scores = {"own": Score(fit.n, fit.mse, fit.rmse, inference.mae, fit.r_squared)}
    notes = [*scale_notes(fit), *test_notes(inference, document)]
    try:
        scores |= unseen_scores(inference, document, cross_validate=cross_validate)
    except InputError as error:
        notes.append(str(error))
    if cross_validate and fit.is_tuned:
        notes.append(own_choice_note())
    elif cross_validate and not scoring.can_leave_one_out(fit):
        sentence = tr("With this fit, leave-one-out takes a fit for each row, so it stops at {most} rows.")
        notes.append(sentence.format(most=scoring.MOST_REFITS))
    if any(math.isnan(score.mse) for score in scores.values()):
        notes.append(tr("A score is undefined when its rows cannot be predicted from the others."))
    rows = [(names[key], s.n, s.mse, s.rmse, s.mae, Share(s.r_squared)) for key, s in scores.items()]
    return Sheet(tr("Scores"), (tr("Rows"), "n", tr("MSE"), tr("RMSE"), tr("MAE"), "R²"), rows, notes)


def own_choice_note() -> str:
    return tr("Each fold makes its own choice of the terms or of λ, so that the score is honest.")
