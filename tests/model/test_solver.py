"""Seeded properties of the solver and of the estimator classes, against exact fractions."""

import math
from fractions import Fraction

import numpy as np
import pytest

import model
from model import LinearRegression, NotFittedError, SimpleLinearRegression
from model.data.table import Table
from model.fitting.outcome import refit
from tests.model.exact import least_squares
from tests.model.helpers import infer, spec_of, to_digits


def awkward_data(seed):
    random = np.random.default_rng(seed)
    n, count = random.integers(8, 25), random.integers(1, 5)
    shared = random.normal(size=(n, 1))
    x = shared + random.normal(size=(n, count)) * 10.0 ** random.integers(-5, 1)
    y = x @ random.normal(size=count) + random.normal(size=n) * 10.0 ** random.integers(-7, 1)
    x = (x + random.choice([0, 1e4], count)) * 10.0 ** random.integers(-30, 30, count)
    return x, y, random.uniform(0.1, 5, n)


@pytest.mark.parametrize("seed", range(60))
def test_the_solver_agrees_with_exact_fractions(seed):
    x, y, w = awkward_data(seed)
    intercept, weighted = seed % 3 > 0, seed % 2 > 0
    w = np.round(w * 8 + 1) ** 2  # Squares, whose roots the solver takes without rounding.
    named = {f"x{j}": column for j, column in enumerate(x.T)}
    inference = infer(
        named | {"y": y, "w": w}, *named, intercept=intercept, weights="w" if weighted else None
    )
    columns = [[1] * len(y)] * intercept + x.T.tolist()
    estimates, sse, diagonal = least_squares(columns, y.tolist(), w.tolist() if weighted else None)
    errors = [math.sqrt(sse / (len(y) - len(columns)) * v) for v in diagonal]
    assert [*inference.fit.estimates, *inference.std_errors] == to_digits(
        [*map(float, estimates), *errors], 13 if intercept else 12
    )


@pytest.mark.parametrize("seed", range(24))
def test_large_tables_keep_twelve_digits_in_either_precision(seed):
    """Copies of a small table have its estimates, so fractions can still check them."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(23, 2)) + random.choice([0, 3, 50])
    y = 40 + x @ [2, -3] + random.normal(size=23) * random.choice([3, 0.3, 1e-3, 1e-9])
    fit = infer(
        {"a": np.tile(x[:, 0], 3000), "b": np.tile(x[:, 1], 3000), "y": np.tile(y, 3000)}, "a", "b"
    ).fit
    estimates, sse, _ = least_squares([[1] * 23, *x.T.tolist()], y.tolist())
    assert [*fit.estimates, fit.mse] == to_digits([*map(float, estimates), float(sse / 23)], 12)


def test_plain_doubles_serve_ordinary_data_but_not_a_near_perfect_fit():
    x, noise = np.random.default_rng(0).normal(size=(2, 50_000))
    for size, precise in ((1, False), (1e-6, True)):
        table = Table.of({"x": x, "y": 3 + 2 * x + size * noise})
        assert refit(table, spec_of(table)).design._sums.precise is precise


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("copies", [1, 4000])
def test_estimators_agree_with_exact_fractions(seed, copies):
    x, y, _ = awkward_data(seed)
    fitted = LinearRegression().fit(np.tile(x, (copies, 1)), np.tile(y, copies))
    estimates, sse, _ = least_squares([[1] * len(y), *x.T.tolist()], y.tolist())
    assert [*fitted.theta_] == to_digits([*map(float, estimates)], 13 if copies == 1 else 10)
    assert model.mean_squared_error(y, fitted.predict(x)) == to_digits(float(sse / len(y)), 5)


def test_the_simple_estimator_and_the_metrics():
    x, y = [1, 2, 3, 4, 5], [1, 3, 2, 3, 5]
    line = SimpleLinearRegression().fit(x, y)
    predicted = line.predict(x)
    assert (line.a_, line.b_) == (0.8, 0.4)
    found = [
        f(y, predicted)
        for f in (model.mean_squared_error, model.root_mean_squared_error, model.mean_absolute_error)
    ]
    assert [*found, line.score(x, y)] == to_digits([0.48, 0.48**0.5, 0.64, 8 / 11], 14)
    assert math.isnan(model.r2_score([0.1] * 3, [1, 2, 3]))
    assert LinearRegression(fit_intercept=False).fit_normal([[1], [2]], [2, 4]).theta_.tolist() == [0, 2]


def test_predictions_survive_a_large_offset():
    x = 1.7e15 + np.arange(1, 6)
    assert SimpleLinearRegression().fit(x, [1, 3, 2, 3, 5]).predict(x) == to_digits(
        np.arange(1, 6) * 0.8 + 0.4, 14
    )


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        ([1, 2, 3], [1, 2, 3], "reshape"),
        ([[1], [2]], [1, 2, 3], "same length"),
        ([[1], [np.nan], [3]], [1, 2, 3], r"X\[1, 0\] is nan"),
        (np.arange(70_000.0)[:, None], np.append(np.ones(69_999), np.inf), r"y\[69999\] is inf"),
        ([["a"], ["b"]], [1, 2], "real numbers"),
        ([[2], [2]], [1, 2], "does not vary"),
        ([[2]], [1], "two points"),
        (np.empty((0, 1)), [], "empty"),
    ],
)
def test_bad_arrays_are_named(x, y, message):
    with pytest.raises(ValueError, match=message):
        LinearRegression().fit(x, y)


def test_predicting_needs_a_fit_of_the_same_shape():
    with pytest.raises(NotFittedError, match="call fit first"):
        SimpleLinearRegression().predict([1])
    with pytest.raises(ValueError, match="2 columns, but the fit had 1"):
        LinearRegression().fit([[1], [2]], [1, 3]).predict([[1, 2]])


def wide_and_hard(seed, rows=70, count=44):
    """Whole numbers keep the fractions short. The columns differ only in their last few digits."""
    random = np.random.default_rng(seed)
    x = random.integers(10**9, size=(rows, 1)) + random.integers(10**seed, size=(rows, count))
    x = (x + 10**12 * (seed % 2)) * 2.0 ** random.integers(-40, 40, count)
    return x, random.integers(1000, size=rows).astype(float)


@pytest.mark.parametrize("seed", [1, 2])
def test_a_wide_ill_conditioned_fit_agrees_with_exact_fractions(seed):
    x, y = wide_and_hard(seed)
    named = {f"x{j}": column for j, column in enumerate(x.T)}
    inference = infer(named | {"y": y}, *named)
    estimates, sse, diagonal = least_squares([[1] * len(y), *x.T.tolist()], y.tolist())
    errors = [math.sqrt(sse / (len(y) - len(estimates)) * v) for v in diagonal]
    assert [*inference.fit.estimates, *inference.std_errors] == to_digits(
        [*map(float, estimates), *errors], 12
    )


@pytest.mark.parametrize("place", [3, 19, 20, 41])
def test_a_wide_fit_leaves_out_just_the_column_that_repeats_others(place):
    x, y = wide_and_hard(2)
    whole = LinearRegression().fit(x, y).coef_
    repeat = x[:, 0] / np.ldexp(1.0, np.frexp(x[0, 0])[1]) - 3 * x[:, 2] / np.ldexp(1.0, np.frexp(x[0, 2])[1])
    found = LinearRegression().fit(np.insert(x, place, repeat, axis=1), y).coef_
    assert found == to_digits(np.insert(whole, place, np.nan), 11)


HARD_POLYNOMIALS = {
    "far from the origin": (np.arange(1000.0, 1031), 6),
    "high degree": (np.arange(-40, 42) / 8 - 3, 10),
    "timestamps": (1.7e9 + 60.0 * np.arange(50), 3),
    "four decades": (np.geomspace(1e-2, 1e2, 30), 5),
}


@pytest.mark.parametrize("case", HARD_POLYNOMIALS)
@pytest.mark.parametrize("noise", [1e-9, 1, 1e6])
def test_hard_polynomials_agree_with_exact_fractions(case, noise):
    x, degree = HARD_POLYNOMIALS[case]
    y = np.polyval(np.ones(degree + 1), (x - x.mean()) / x.std())
    y += noise * np.random.default_rng(degree).normal(size=len(x))
    inference = infer({"x": x, "y": y}, degree=degree)
    powers = [[Fraction(value) ** k for value in x.tolist()] for k in range(degree + 1)]
    estimates, sse, diagonal = least_squares(powers, y.tolist())
    errors = [math.sqrt(sse / (len(y) - degree - 1) * v) for v in diagonal]
    assert [*inference.fit.estimates] == to_digits([*map(float, estimates)], 13)
    # The SSE is a difference of sums with 32 digits, and in the closest of these fits 22 of them cancel.
    assert [*inference.std_errors] == to_digits(errors, 13 if noise >= 1 else 9)
