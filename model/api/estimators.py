"""Classes for scripts: thin fronts that hand arrays to the same solver as the window."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import reduce
from operator import add
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ..base import limits
from ..base.arrays import Floats
from ..base.errors import InputError
from ..base.pairs import Pair, total
from ..data.blocks import BLOCK
from ..data.table import Table
from ..design.products import plain_products, precise_products
from ..design.scaling import Scale
from ..design.survey import Spread
from ..fitting.outcome import ALWAYS_PRECISE_VALUES, MANY_COEFFICIENTS, refit
from ..fitting.spec import Spec, Variable
from ..methods.least_squares.far_values import Bulk
from ..methods.least_squares.solver import Centring, Demand, Solution, solve
from .metrics import check_finite, check_lengths, numbers, r2_score, vector

_SAMPLE_ROWS = 256
_SUSPECT_CANCELLATION = 1e10
_FEW_BLOCKS = 16
"""So few add up without a rounding error that matters."""
_CACHED_VALUES = 1 << 16


class NotFittedError(InputError, AttributeError):
    """An estimator was asked for a result before `fit`."""


@dataclass(frozen=True)
class _Plane:
    """Predictions start from the centre of the data, where a large offset costs no digits."""

    slopes: Floats
    intercept: float
    centre: Floats
    height: float

    def at(self, x: Floats) -> Floats:
        check_finite(x, "X")
        if x.shape[1] != len(self.slopes):
            raise InputError(f"X has {x.shape[1]} columns, but the fit had {len(self.slopes)}.")
        return (x - self.centre) @ np.nan_to_num(self.slopes) + self.height


def _fit(x: Floats, y: Floats, intercept: bool) -> _Plane:
    check_lengths(x, y, "X and y")
    limits.COEFFICIENTS.check(x.shape[1] + intercept, "The model")
    if len(y) < 1 + intercept:
        raise InputError("A line needs at least two points.")
    small = x.size + len(y) <= ALWAYS_PRECISE_VALUES and x.shape[1] < MANY_COEFFICIENTS
    solved = None if small else _solve_plainly(x, y, intercept)
    scales, solution = solved or _solve_precisely(x, y, intercept)
    if solution.cancellation > _SUSPECT_CANCELLATION and _has_far_values(x, y):
        scales, solution = _solve_as_table(x, y, intercept)
    if not solution.kept[int(intercept) :].any():
        raise InputError("X does not vary, so there is no line.")
    *x_scales, y_scale = scales
    exponents = [y_scale.exponent - scale.exponent for scale in [Scale()] * intercept + x_scales]
    estimates = np.where(solution.kept, np.ldexp(solution.estimates, exponents), np.nan)
    return _Plane(
        estimates[int(intercept) :],
        float(estimates[0]) if intercept else 0.0,
        np.array([scale.centre for scale in x_scales]),
        float(y_scale.undo(solution.coefficients.high[0])) if intercept else 0.0,
    )


def _has_far_values(x: Floats, y: Floats) -> bool:
    step = len(y) // _SAMPLE_ROWS + 1
    return any(Bulk.of(v[::step], v.min(), v.max()).has_far_values for v in (*x.T, y))


def _solve_as_table(x: Floats, y: Floats, intercept: bool) -> tuple[list[Scale], Solution]:
    table = Table.of({f"X[:, {j}]": column for j, column in enumerate(x.T)} | {"y": y})
    *predictors, response = variables = [Variable(column.id) for column in table.columns]
    fit = refit(table, Spec(response, tuple((v,) for v in predictors), intercept=intercept)).required()
    return [fit.basis.scales[variable] for variable in variables], fit.solution


def _centring(scales: list[Scale], whole: list[bool], intercept: bool) -> Centring:
    places = list(enumerate(scales, start=intercept))
    shifts = [(0, j, Decimal(-scale.scaled_centre)) for j, scale in places if scale.centre]
    rounded = [place for place, exact in zip(places, whole, strict=True) if not exact]
    roundings = [(j, i, m) for j, scale in rounded for i, m in ((j, 1.0), (0, abs(scale.scaled_centre)))]
    return Centring(tuple(shifts), tuple(roundings))


def _solve_plainly(x: Floats, y: Floats, intercept: bool) -> tuple[list[Scale], Solution] | None:
    """One pass, centred on a sample. Whatever is unusual spoils the sums, and is turned down."""
    step = max(1, len(y) // _SAMPLE_ROWS) | 1
    with np.errstate(all="ignore"):
        centre = np.append(x[::step].mean(axis=0), y[::step].mean()) * intercept
        blocks = np.array([*_plain_blocks(x, y, centre, intercept)])
        gram = total(blocks) if len(blocks) > _FEW_BLOCKS else Pair(blocks.sum(axis=0))
    squares = gram.high.diagonal()
    if not ((squares < 1e150) & (squares > 1e-150)).all():
        return None
    scales = [Scale(value) for value in centre.tolist()]
    solution = solve(gram, _centring(scales, [False] * len(scales), intercept), Demand.LINE_ONLY)
    return None if solution is None else (scales, solution)


def _plain_blocks(x: Floats, y: Floats, centre: Floats, intercept: bool) -> Iterator[Floats]:
    """The buffers are reused and fit the cache, and keep the layout in which `x` came."""
    length = min(len(y), max(_CACHED_VALUES // (x.shape[1] + 1), 2048))
    centres, x_buffer = np.empty_like(x[:length]), np.empty_like(x[:length])
    centres[:] = centre[:-1]
    ones, y_buffer = np.ones(length), np.empty(length)
    for start in range(0, len(y), length):
        rows, count = slice(start, start + length), min(length, len(y) - start)
        offsets = centre[0] if x.shape[1] == 1 else centres[:count]
        predictors = np.subtract(x[rows], offsets, out=x_buffer[:count]).T
        response = np.subtract(y[rows], centre[-1], out=y_buffer[:count])
        group = predictors[0] if len(predictors) == 1 else predictors
        yield plain_products([ones[:count]] * intercept + [group, response])


def _solve_precisely(x: Floats, y: Floats, intercept: bool) -> tuple[list[Scale], Solution]:
    check_finite(x, "X")
    check_finite(y, "y")

    def blocks() -> Iterator[list[Floats]]:
        for start in range(0, len(y), BLOCK):
            yield [*np.ascontiguousarray(x[start : start + BLOCK].T), y[start : start + BLOCK]]

    by_block = ([Spread.of(column) for column in block] for block in blocks())
    spreads = [reduce(Spread.merged, column) for column in zip(*by_block, strict=True)]
    scales = [Scale.of(spread, len(y), centred=intercept) for spread in spreads]

    def products(block: list[Floats]) -> Pair:
        columns = [scale.precise(column) for scale, column in zip(scales, block, strict=True)]
        return precise_products([Pair(np.ones(len(block[0])))] * intercept + columns)

    centring = _centring(scales, [spread.whole for spread in spreads], intercept)
    solution = solve(reduce(add, map(products, blocks())), centring, None)
    assert solution is not None
    return scales, solution


class _Estimator:
    def __init__(self, *, fit_intercept: bool = True) -> None:
        self.fit_intercept = fit_intercept
        self._fitted: _Plane | None = None

    def _matrix(self, x: ArrayLike) -> Floats:
        raise NotImplementedError

    @property
    def _plane(self) -> _Plane:
        if self._fitted is None:
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet; call fit first.")
        return self._fitted

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:  # noqa: N803 - the customary name
        """Find the least-squares coefficients. `y` has shape (n,)."""
        self._fitted = _fit(self._matrix(X), vector(y, "y"), bool(self.fit_intercept))
        return self

    def predict(self, X: ArrayLike) -> Floats:  # noqa: N803
        """The fitted values, shape (n,)."""
        return self._plane.at(self._matrix(X))

    def score(self, X: ArrayLike, y: ArrayLike) -> float:  # noqa: N803
        """R² of the predictions, about the mean of this `y`."""
        return r2_score(y, self.predict(X))


class SimpleLinearRegression(_Estimator):
    """y = a·x + b, for x of shape (n,)."""

    def _matrix(self, x: ArrayLike) -> Floats:
        return vector(np.atleast_1d(numbers(x, "x")), "x")[:, None]

    @property
    def a_(self) -> float:
        return float(self._plane.slopes[0])

    @property
    def b_(self) -> float:
        return self._plane.intercept


class LinearRegression(_Estimator):
    """y = X·coef + intercept, for X of shape (n, predictors)."""

    def _matrix(self, x: ArrayLike) -> Floats:
        matrix = numbers(x, "X")
        if matrix.ndim != 2 or not matrix.shape[1]:
            raise InputError(
                f"X must have shape (n, predictors), not {matrix.shape}; "
                "for one predictor use X.reshape(-1, 1)."
            )
        return matrix

    fit_normal = _Estimator.fit

    @property
    def coef_(self) -> Floats:
        """Shape (predictors,). NaN for a column that repeats earlier ones and was left out."""
        return self._plane.slopes.copy()

    @property
    def intercept_(self) -> float:
        return self._plane.intercept

    @property
    def theta_(self) -> Floats:
        """The intercept and then `coef_`."""
        return np.append(self.intercept_, self.coef_)
