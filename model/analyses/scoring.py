"""These measure how well a fit predicts rows that it has not seen. All scores are on the model's scale."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..base.arrays import Array, Floats, Ints
from ..base.errors import InputError
from ..base.messages import tr
from ..data import edits
from ..data.table import Flag, Table
from ..design.folds import assign_folds
from ..design.new_rows import aligned
from ..design.reasons import Why
from ..design.rows import Rows
from ..methods.model import HasInfluence, Model
from ..methods.residuals import Influence, Residuals
from .score import Score
from .selection.ranking import selected_in_each_fold

MOST_REFITS = 500
"""Leaving out one row at a time takes a fit for each, except for least squares on a linear model."""


@dataclass(frozen=True)
class HoldOut:
    share: float = 0.0
    last: bool = False
    """This takes the last rows in place of a random choice."""

    def applied_to(self, table: Table, seed: int) -> Table:
        """The choice is made once and flagged, so that later edits move no row in or out."""
        slots = table.order.slots()
        count = round(self.share * len(slots))
        if not self.last:
            slots = np.random.default_rng(seed).permutation(slots)
        return with_held_out(table, np.sort(slots[len(slots) - count :]))


def with_held_out(table: Table, slots: Ints) -> Table:
    table = edits.set_flag(table, table.flagged(Flag.HELD_OUT), Flag.HELD_OUT, False)
    return edits.set_flag(table, slots, Flag.HELD_OUT, True)


def _score(fit: Model, errors: Iterable[tuple[Rows, Floats]]) -> Score:
    formula = fit.formula
    nothing: Floats = np.empty(0)
    observed, missed, weights = [nothing], [nothing], [nothing]
    for rows, error in errors:
        observed.append(rows[formula.response])
        missed.append(error)
        if formula.weights is not None:
            weights.append(rows[formula.weights])
    weighting = None if formula.weights is None else np.concatenate(weights)
    return Score.of(np.concatenate(observed), np.concatenate(missed), weighting)


def _score_unseen(fit: Model, blocks: Iterable[Rows]) -> Score:
    """Rows of a level that the fit never saw have no prediction, and are not counted."""

    def errors(rows: Rows) -> tuple[Rows, Floats]:
        held_out = Rows(rows.formula, rows.columns, np.full(len(rows), Flag.HELD_OUT), rows.slots)
        residuals = Residuals(fit, held_out).residuals
        return rows.only(np.isfinite(residuals)), residuals[np.isfinite(residuals)]

    return _score(fit, map(errors, blocks))


def held_out_score(fit: Model) -> Score:
    return _score_unseen(fit, (rows.only(rows.because(Why.HELD_OUT)) for rows in fit.design.blocks()))


def score_on(fit: Model, test: Table) -> Score:
    formula = fit.formula.for_new_rows
    table = aligned(fit.design, test, formula.columns)
    blocks = [Rows.of_block(table, formula, index).used() for index in table.blocks]
    for rows in blocks:
        if (negative := rows.first_negative_weight()) is not None:
            row = table.order.number_of(negative)
            raise InputError(tr("Row {row:,} of the test data has a negative weight.", row=row))
    return _score_unseen(fit, blocks)


def can_leave_one_out(fit: Model) -> bool:
    return fit.has_shortcuts or (fit.n <= MOST_REFITS and not fit.is_tuned)


def leave_one_out(fit: Model) -> Score:
    """The score is undefined if some row decides a coefficient alone."""
    if fit.has_shortcuts and isinstance(fit, HasInfluence):
        return _score(fit, ((r.rows, r.residuals / r.slack) for r in Influence.of_used_rows(fit)))
    return _cross_validated(fit, np.arange(fit.n), fit.n)


def k_fold(fit: Model, folds: int, seed: int = 1) -> Score:
    if folds >= fit.n and can_leave_one_out(fit):
        return leave_one_out(fit)
    folds = min(folds, fit.n)
    return _cross_validated(fit, assign_folds(fit.n, folds, seed), folds)


def _cross_validated(fit: Model, fold_by_row: Array, folds: int) -> Score:
    fold_by_slot = np.full(fit.table.size, -1, np.int16)
    fold_by_slot[np.concatenate([rows.slots for rows in fit.design.used_rows()])] = fold_by_row
    misses = partial(selected_in_each_fold, fit) if fit.formula.selection else fit.cross_validated
    return _score(fit, misses(fold_by_slot, folds))


def cross_validation_work(fit: Model) -> int:
    """Count it in values passed over. Fitting again and again is never quick."""
    return 4 * fit.design.work if fit.has_shortcuts else sys.maxsize
