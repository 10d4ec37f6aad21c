"""A least-squares fit has figures and shortcuts that hold for no other model."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from ...base.arrays import Array, Floats, ratio
from ...design.basis import Basis
from ...design.design import Design
from ...design.rows import Rows
from ..linear import LinearModel
from ..model import HasInfluence, Method, Misses
from ..residuals import Residuals
from .far_values import exact_residuals
from .solver import Solution

_BEYOND_PAIRS = 1e12


@dataclass(frozen=True, eq=False)
class LeastSquaresFit(LinearModel, HasInfluence):
    solution: Solution

    @staticmethod
    def of(method: Method, design: Design, basis: Basis, solution: Solution) -> LeastSquaresFit:
        df = design.survey.n - len(solution.effects)
        sse, slopes = solution.sse if df else 0.0, solution.effects[int(design.formula.intercept) :]
        noise = math.sqrt(ratio(sse, df))
        return LeastSquaresFit(
            method=method,
            design=design,
            basis=basis,
            sse=sse,
            explained=float(slopes @ slopes),
            noise=noise,
            error_scale=noise,
            space=solution.space,
            coefficients=solution.coefficients,
            scaled_estimates=solution.estimates,
            solution=solution,
        )

    @property
    def cancellation(self) -> float:
        return self.solution.size / math.sqrt(self.sse) if self.sse else 0

    @property
    def effects(self) -> Floats:
        return self.solution.effects

    @property
    def has_shortcuts(self) -> bool:
        return not self.is_tuned

    def scaled_residuals(self, rows: Rows) -> Floats:
        residuals = super().scaled_residuals(rows)
        return residuals if self.sse else np.where(rows.is_used, 0.0, residuals)

    def precise_residuals(self, rows: Rows) -> Floats:
        residuals = super().precise_residuals(rows)
        if (all_digits := self.solution.all_digits) is not None:
            sizes = np.abs(self.coefficients.high) @ np.abs(self.basis.matrix(rows))
            far = (sizes > _BEYOND_PAIRS * math.sqrt(self.sse)) & np.isfinite(residuals)
            residuals[far] = exact_residuals(self.basis.precise_columns(rows.only(far)), all_digits)
        return residuals

    def cross_validated(self, fold_by_slot: Array, folds: int) -> Misses:
        """Take each fold out of the orthonormal sums, so that nothing is fitted again."""
        rest = np.tile(np.eye(self.rank), (folds, 1, 1))
        pulls = np.zeros((folds, self.rank))
        for rows in Residuals.of_used_rows(self):
            which = fold_by_slot[rows.rows.slots]
            for fold in range(folds):
                members = np.flatnonzero(which == fold)
                gradients = rows.weighted_gradients.take(members, axis=1)
                rest[fold] -= gradients @ gradients.T
                pulls[fold] += gradients @ rows.weighted[members]
        determined = np.linalg.eigvalsh(rest)[:, 0] > 1e-10
        shifts = np.full((folds, self.rank), np.nan)
        shifts[determined] = np.linalg.solve(rest[determined], pulls[determined, :, None])[..., 0]
        for rows in Residuals.of_used_rows(self):
            moved = np.einsum("ij,ji->j", rows.gradients, shifts[fold_by_slot[rows.rows.slots]])
            yield rows.rows, rows.residuals + moved * self.unit

    @property
    def df_model(self) -> int:
        return self.rank - self.formula.intercept
