"""The fit's own metrics beside its scores on rows that it has not seen."""

import math

from ..analyses import scoring
from ..api.metrics import Score
from ..base.errors import InputError
from ..base.messages import trn
from ..design.rows import Why
from ..uncertainty.inference import Inference
from ..workspace.document import Document
from .sheet import Share, Sheet
from .summary import scale_note


def unseen_scores(inference: Inference, document: Document, *, cross_validate: bool) -> dict[str, Score]:
    """By JSON key."""
    fit, scores = inference.fit, {}
    if document.test:
        scores["test"] = scoring.score_on(fit, document.test.table)
    if fit.survey.count(Why.HELD_OUT):
        scores["held_out"] = scoring.held_out_score(fit)
    if cross_validate:
        scores["k_fold"] = scoring.k_fold(fit, document.folds, document.hold_out.seed)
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
    return [*test.sentences, sentence] if unscored else test.sentences


def scores_table(inference: Inference, document: Document, *, cross_validate: bool = True) -> Sheet:
    fit = inference.fit
    own = "Rows in the fit" if fit.formula.intercept else "Rows in the fit (R² uncentred)"
    names = {
        "own": own,
        "test": f"Test: {document.test.name}" if document.test else "",
        "held_out": "Held-out rows",
        "k_fold": f"{min(document.folds, fit.n)}-fold cross-validation",
        "leave_one_out": "Leave-one-out",
    }
    scores = {"own": Score(fit.n, fit.mse, fit.rmse, inference.mae, fit.r_squared)}
    notes = [scale_note(fit), *test_notes(inference, document)]
    try:
        scores |= unseen_scores(inference, document, cross_validate=cross_validate)
    except InputError as error:
        notes.append(str(error))
    if any(math.isnan(score.mse) for score in scores.values()):
        notes.append("A score is undefined when its rows cannot be predicted from the others.")
    rows = [(names[key], s.n, s.mse, s.rmse, s.mae, Share(s.r_squared)) for key, s in scores.items()]
    return Sheet("Scores", ("Rows", "n", "MSE", "RMSE", "MAE", "R²"), rows, [note for note in notes if note])
