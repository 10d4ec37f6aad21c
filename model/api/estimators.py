"""These classes fit least squares to arrays, in the manner of scikit-learn."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Floats
from ..base.errors import InputError
from ..base.messages import tr
from .array_fit import fit_arrays
from .arrays import check_finite, numbers, vector
from .metrics import r2_score


class NotFittedError(InputError, AttributeError):
    """An estimator was asked for a result before `fit`."""


@dataclass(frozen=True)
class _Plane:
    """Predictions start from the centre of the data, where a large offset costs no digits."""

    slopes: Floats
    intercept: float
    centre: Floats
    height: float

    @staticmethod
    def through(x: Floats, y: Floats, intercept: bool) -> _Plane:
        basis, solution = fit_arrays(x, y, intercept=intercept)
        estimates = np.where(solution.space.kept, np.ldexp(solution.estimates, basis.exponents), np.nan)
        centre = np.array([basis.scales[variable].centre for variable in basis.formula.predictors])
        if not intercept:
            return _Plane(estimates, 0.0, centre, 0.0)
        height = basis.response_scale.undo(solution.coefficients.high[0])
        return _Plane(estimates[1:], float(estimates[0]), centre, float(height))

    def at(self, x: Floats) -> Floats:
        check_finite(x, "X")
        if x.shape[1] != len(self.slopes):
            raise InputError(
                tr(
                    "X has {given} columns, but the fit had {known}.",
                    given=x.shape[1],
                    known=len(self.slopes),
                )
            )
        return (x - self.centre) @ np.nan_to_num(self.slopes) + self.height


class _Estimator:
    def __init__(self, *, fit_intercept: bool = True) -> None:
        self.fit_intercept = fit_intercept
        self._fitted: _Plane | None = None

    def _matrix(self, x: ArrayLike) -> Floats:
        raise NotImplementedError

    @property
    def _plane(self) -> _Plane:
        if self._fitted is None:
            raise NotFittedError(
                tr("This {name} is not fitted yet; call fit first.", name=type(self).__name__)
            )
        return self._fitted

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:  # noqa: N803 - the customary name
        """Find the least-squares coefficients. `y` has shape (n,)."""
        self._fitted = _Plane.through(self._matrix(X), vector(y, "y"), bool(self.fit_intercept))
        return self

    def predict(self, X: ArrayLike) -> Floats:  # noqa: N803
        """Return the fitted values, shape (n,)."""
        return self._plane.at(self._matrix(X))

    def score(self, X: ArrayLike, y: ArrayLike) -> float:  # noqa: N803
        """Return R² of the predictions, about the mean of this `y`."""
        return r2_score(y, self.predict(X))


class SimpleLinearRegression(_Estimator):
    """This fits y = a·x + b, for x of shape (n,)."""

    def _matrix(self, x: ArrayLike) -> Floats:
        return vector(np.atleast_1d(numbers(x, "x")), "x")[:, None]

    @property
    def a_(self) -> float:
        return float(self._plane.slopes[0])

    @property
    def b_(self) -> float:
        return self._plane.intercept


class LinearRegression(_Estimator):
    """This fits y = X·coef + intercept, for X of shape (n, predictors)."""

    def _matrix(self, x: ArrayLike) -> Floats:
        matrix = numbers(x, "X")
        if matrix.ndim != 2 or not matrix.shape[1]:
            raise InputError(
                tr(
                    "X must have shape (n, predictors), not {shape}; for one predictor use X.reshape(-1, 1).",
                    shape=matrix.shape,
                )
            )
        return matrix

    fit_normal = _Estimator.fit

    @property
    def coef_(self) -> Floats:
        """These have shape (predictors,). NaN for a column that repeats earlier ones and was left out."""
        return self._plane.slopes.copy()

    @property
    def intercept_(self) -> float:
        return self._plane.intercept

    @property
    def theta_(self) -> Floats:
        """This is the intercept and then `coef_`."""
        return np.append(self.intercept_, self.coef_)
