"""All penalties are tried on the sums of one least-squares fit, and on those of each fold."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...base.arrays import Floats, norm
from ...base.errors import InputError
from ...base.lazy import lazy
from ...base.messages import tr
from ...design.folds import assign_folds
from ..least_squares.fit import LeastSquaresFit
from ..residuals import Residuals

Path = Callable[[Floats, Floats, Floats], Floats]


class Standardised(NamedTuple):
    x: Floats
    y: Floats
    sds: Floats
    """A column that does not vary has an infinite one, and so no slope."""
    means: Floats
    """These are of the predictors and then of y."""

    @staticmethod
    def of(rows: Floats, least_share: float) -> Standardised:
        """The rows are any that have the cross-products of [1 X y]."""
        weight = float(rows[:, 0] @ rows[:, 0])
        means = rows[:, 0] @ rows[:, 1:] / weight
        centred = (rows[:, 1:] - rows[:, :1] * means) / math.sqrt(weight)
        sds = norm(centred[:, :-1].T)
        sds[sds <= least_share * np.abs(means[:-1]) + 1e-290] = np.inf
        return Standardised(centred[:, :-1] / sds, centred[:, -1], sds, means)


class Validation(NamedTuple):
    """For each penalty, these are the scaled mean squared error and its standard error over the folds."""

    errors: Floats
    spreads: Floats

    @property
    def best(self) -> int:
        return int(self.errors.argmin())


class Tuning:
    """It is kept for as long as only the penalty changes. Penalties are scaled."""

    def __init__(
        self, start: LeastSquaresFit, path: Path, grid: Callable[[Tuning], Floats], folds: int, seed: int
    ) -> None:
        self.start, self._path, self._grid, self.folds, self._seed = (
            start,
            path,
            grid,
            min(folds, start.n),
            seed,
        )
        triangle, count = start.space.triangle, len(start.basis.regressors)
        self._rows = np.zeros((start.rank + 1, count + 1))
        """These are [1 X y] about their means, in orthonormal coordinates that end with the residuals."""
        self._rows[0, 0], self._rows[-1, -1] = triangle[0, 0], math.sqrt(start.sse)
        self._rows[1:-1, 1:-1] = start.own_columns
        self._rows[1:-1, -1] = start.effects[1:]
        self.whole = Standardised.of(self._rows, 0)

    @lazy
    def penalties(self) -> Floats:
        return self._grid(self)

    @lazy
    def slopes(self) -> Floats:
        """These are per standard deviation, for each of the penalties."""
        return self._path(self.whole.x, self.whole.y, self.penalties)

    @lazy
    def validation(self) -> Validation:
        """Each fold is predicted from the others, which are standardised without it."""
        if self.start.n < 3:
            raise InputError(tr("Cross-validation needs three rows; give λ a value."))
        sums, errors = self._sums_of_folds(), []
        for own in sums:
            sizes, directions = np.linalg.eigh(sums.sum(axis=0) - own)
            rest = Standardised.of(
                np.sqrt(sizes * (sizes > 1e-13))[:, None] * directions.T @ self._rows, 1e-6
            )
            slopes = self._path(rest.x, rest.y, self.penalties) / rest.sds
            mixes = np.column_stack(
                [rest.means[-1] - slopes @ rest.means[:-1], slopes, -np.ones(len(slopes))]
            )
            misses = mixes @ self._rows.T
            errors.append(np.einsum("ij,ij->i", misses @ own, misses) / (own[0, 0] * self._rows[0, 0] ** 2))
        means = np.average(errors, axis=0, weights=sums[:, 0, 0])
        variances = np.average((errors - means) ** 2, axis=0, weights=sums[:, 0, 0])
        return Validation(means.clip(0), np.sqrt(variances / (self.folds - 1)))

    def _sums_of_folds(self) -> Floats:
        fit, done = self.start, 0
        sums, folds = (
            np.zeros((self.folds, fit.rank + 1, fit.rank + 1)),
            assign_folds(fit.n, self.folds, self._seed),
        )
        for rows in Residuals.of_used_rows(fit):
            own, done = folds[done : done + len(rows.rows)], done + len(rows.rows)
            order, ends = own.argsort(kind="stable"), np.bincount(own, minlength=self.folds).cumsum()
            columns = np.empty((fit.rank + 1, len(own)))
            rows.weighted_gradients.take(order, axis=1, out=columns[:-1], mode="clip")
            columns[-1] = rows.weighted[order] / math.sqrt(fit.sse or 1)
            for total, part in zip(sums, np.split(columns, ends[:-1], axis=1), strict=True):
                total += part @ part.T
        return sums
