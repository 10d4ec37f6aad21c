"""How well a fit predicts rows that it has not seen. All scores are on the model's scale."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from ..api.metrics import Score
from ..base import limits
from ..base.arrays import Floats, Ints
from ..base.errors import InputError
from ..data import edits
from ..data.table import Flag, Table
from ..design.new_rows import aligned
from ..design.rows import Rows, Why
from ..methods.least_squares.fit import Fit
from ..methods.least_squares.residuals import Residuals


@dataclass(frozen=True)
class HoldOut:
    share: float = 0.0
    last: bool = False
    """The last rows, in place of a random choice."""
    seed: int = 1

    def applied_to(self, table: Table) -> Table:
        """The choice is made once and flagged, so that later edits move no row in or out."""
        slots = table.order.slots()
        count = round(self.share * len(slots))
        if not self.last:
            slots = np.random.default_rng(self.seed).permutation(slots)
        return with_held_out(table, np.sort(slots[len(slots) - count :]))


def with_held_out(table: Table, slots: Ints) -> Table:
    table = edits.set_flag(table, table.flagged(Flag.HELD_OUT), Flag.HELD_OUT, False)
    return edits.set_flag(table, slots, Flag.HELD_OUT, True)


def _score(fit: Fit, errors: Iterable[tuple[Rows, Floats]]) -> Score:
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


def _score_unseen(fit: Fit, blocks: Iterable[Rows]) -> Score:
    """Rows of a level that the fit never saw have no prediction, and are not counted."""

    def errors(rows: Rows) -> tuple[Rows, Floats]:
        held_out = Rows(rows.formula, rows.columns, np.full(len(rows), Flag.HELD_OUT), rows.slots)
        residuals = Residuals(fit, held_out).residuals
        return rows.only(np.isfinite(residuals)), residuals[np.isfinite(residuals)]

    return _score(fit, map(errors, blocks))


def held_out_score(fit: Fit) -> Score:
    return _score_unseen(fit, (rows.only(rows.because(Why.HELD_OUT)) for rows in fit.blocks()))


def score_on(fit: Fit, test: Table) -> Score:
    formula = replace(fit.formula, filters=())
    table = aligned(fit, test, formula.columns)
    blocks = [Rows.of_block(table, formula, index).used() for index in table.blocks]
    for rows in blocks if formula.weights else ():
        if formula.weights and (negative := rows[formula.weights] < 0).any():
            row = table.order.number_of(rows.slots[negative][0])
            raise InputError(f"Row {row:,} of the test data has a negative weight.")
    return _score_unseen(fit, blocks)


def leave_one_out(fit: Fit) -> Score:
    """Undefined if some row decides a coefficient alone."""
    return _score(fit, ((r.rows, r.residuals / r.slack) for r in Residuals.of_used_rows(fit)))


def assign_folds(n: int, folds: int, seed: int) -> Ints:
    """The fold of each used row, in equal shares."""
    return np.random.default_rng(seed).permutation(np.arange(n) % folds)


def k_fold(fit: Fit, folds: int, seed: int = 1) -> Score:
    """Each fold is taken out of the orthonormal sums, so nothing is fitted again."""
    if folds >= fit.n:
        return leave_one_out(fit)
    limits.FOLDS.check(folds, "Cross-validation")
    fold_by_slot = np.zeros(fit.table.size, np.int16)
    fold_by_slot[np.concatenate([rows.used().slots for rows in fit.blocks()])] = assign_folds(
        fit.n, folds, seed
    )
    rest = np.tile(np.eye(fit.rank), (folds, 1, 1))
    pulls = np.zeros((folds, fit.rank))
    for rows in Residuals.of_used_rows(fit):
        which = fold_by_slot[rows.rows.slots]
        for fold in range(folds):
            members = np.flatnonzero(which == fold)
            coordinates = rows.weighted_orthonormal.take(members, axis=1)
            rest[fold] -= coordinates @ coordinates.T
            pulls[fold] += coordinates @ rows.weighted[members]
    determined = np.linalg.eigvalsh(rest)[:, 0] > 1e-10
    shifts = np.full((folds, fit.rank), np.nan)
    shifts[determined] = np.linalg.solve(rest[determined], pulls[determined, :, None])[..., 0]

    def errors(rows: Residuals) -> tuple[Rows, Floats]:
        moved = np.einsum("ij,ji->j", rows.orthonormal, shifts[fold_by_slot[rows.rows.slots]])
        return rows.rows, rows.residuals + moved * fit.unit

    return _score(fit, map(errors, Residuals.of_used_rows(fit)))
