"""These classes fit least squares to arrays, in the manner of scikit-learn."""

from __future__ import annotations

from dataclasses import dataclass
from importlib import import_module
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Array, Floats
from ..base.errors import InputError
from ..base.messages import tr
from .array_fit import fit_arrays
from .arrays import check_finite, column_names, in_order_of, numbers, sample_weights, vector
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
    def through(x: Floats, y: Floats, weights: Floats | None, intercept: bool) -> _Plane:
        basis, solution = fit_arrays(x, y, weights, intercept=intercept)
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
        self._names: list[str] | None = None

    def __repr__(self) -> str:
        return f"{type(self).__name__}({'' if self.fit_intercept else 'fit_intercept=False'})"

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {"fit_intercept": self.fit_intercept}

    def set_params(self, **params: Any) -> Self:
        if unknown := params.keys() - self.get_params().keys():
            raise InputError(tr("There is no parameter “{name}”, but only fit_intercept.", name=min(unknown)))
        vars(self).update(params)
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return self._fitted is not None

    def __sklearn_tags__(self) -> Any:
        """Only scikit-learn calls this, and so it is there to import."""
        utils = import_module("sklearn.utils")
        return utils.Tags("regressor", utils.TargetTags(required=True), regressor_tags=utils.RegressorTags())

    @property
    def n_features_in_(self) -> int:
        return len(self._plane.slopes)

    @property
    def feature_names_in_(self) -> Array:
        if self._names is None:
            raise AttributeError("feature_names_in_")
        return np.array(self._names, object)

    def _matrix(self, x: ArrayLike) -> Floats:
        raise NotImplementedError

    @property
    def _plane(self) -> _Plane:
        if self._fitted is None:
            raise NotFittedError(
                tr("This {name} is not fitted yet; call fit first.", name=type(self).__name__)
            )
        return self._fitted

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:  # noqa: N803
        """Find the least-squares coefficients. `y` and the weights have shape (n,)."""
        x, response = self._matrix(X), vector(y, "y")
        self._fitted = _Plane.through(
            x, response, sample_weights(sample_weight, response), bool(self.fit_intercept)
        )
        self._names = column_names(X)
        return self

    def predict(self, X: ArrayLike) -> Floats:  # noqa: N803 - the customary name
        """Return the fitted values, shape (n,). A frame's columns are matched by name."""
        return self._plane.at(self._matrix(in_order_of(X, self._names)))

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:  # noqa: N803
        """Return R² of the predictions, about the mean of this `y`."""
        return r2_score(y, self.predict(X), sample_weight=sample_weight)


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
