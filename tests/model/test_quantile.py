"""Quantile lines against exact fractions, and against a linear program."""

from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from scipy.optimize import linprog

from model.base.errors import InputError
from model.data import edits
from model.data.column import Cells
from model.data.table import Table
from model.design.effort import Effort
from model.design.terms import Category
from model.fitting.outcome import refit
from model.methods.quantile.method import Quantile
from model.methods.quantile.simplex import Problem
from tests.model.helpers import spec_of, to_digits


def fitted(columns, quantile=0.5, **options):
    table = Table.of(columns)
    terms = [name for name in columns if name not in "yw"]
    return refit(table, spec_of(table, *terms, **options).with_method(Quantile(quantile))).required()


def loss(residuals, quantile):
    return sum(r * (quantile - (r < 0)) for r in residuals)


def best_lines(x, y, quantile):
    """Try the line through each pair of points, in fractions."""
    points, found = [(Fraction(a), Fraction(b)) for a, b in zip(x, y, strict=True)], {}
    for (a, b), (c, d) in combinations(points, 2):
        if a != c:
            slope = (d - b) / (c - a)
            found[b - slope * a, slope] = loss(
                [v - b - slope * (u - a) for u, v in points], Fraction(quantile)
            )
    return [line for line, value in found.items() if value == min(found.values())]


@pytest.mark.parametrize("seed", range(60))
def test_small_problems_have_the_exact_optimum(seed):
    chance = np.random.default_rng(seed)
    n, quantile = chance.integers(4, 14), chance.choice([0.125, 0.5, 0.5, 0.75])
    x, y = chance.normal(size=(2, n))
    if seed % 3 == 0:
        x, y = np.arange(n) % 5.0, np.round(2 * y)
    if seed % 4 == 1:
        y[0] = 10.0 ** chance.integers(6, 30)
    x, y = x + 1e9 * (seed % 5 == 0), y * 10.0 ** chance.choice([0, 0, -100, 100]) if seed % 3 else y
    fit, lines = fitted({"x": x, "y": y}, quantile), best_lines(x, y, quantile)
    assert any(fit.estimates.tolist() == to_digits([*map(float, line)], 13) for line in lines)
    assert fit.is_unique == (len(lines) == 1)


@pytest.mark.parametrize("kind", ["heavy tails", "ties", "rare level", "weights", "extreme"])
def test_many_rows_reach_the_optimum_of_the_linear_program(kind):
    chance, n, quantile = np.random.default_rng(3), 20_000, 0.995 if kind == "extreme" else 0.3
    x, g = chance.normal(size=n), 1.0 * (np.arange(n) % (7000 if kind == "rare level" else 3) == 0)
    y, w = (
        x + g + chance.standard_cauchy(n) * (1 + np.abs(x)),
        np.exp(chance.normal(0, 2 * (kind == "weights"), n)),
    )
    x, y = (np.round(x), np.round(y.clip(-3, 3))) if kind == "ties" else (x, y)
    fit = fitted({"x": x, "g": g, "y": y, "w": w}, quantile, weights="w", categories=(Category(1),))
    matrix = np.array([np.ones(n), x, g])
    dual = linprog(-w * y, A_eq=matrix * w, b_eq=[0] * 3, bounds=(quantile - 1, quantile), method="highs-ipm")
    assert loss(w * (y - fit.estimates @ matrix), quantile) == to_digits(-dual.fun, 9)


@pytest.mark.parametrize("n", [51, 30_001])
def test_a_drag_gives_the_same_line_as_a_fresh_fit(n):
    x, y = np.random.default_rng(n).normal(size=(2, n))
    table = Table.of({"x": x, "y": x + y})
    outcome = refit(table, spec := spec_of(table, "x", method="quantile"))
    for place in (3, -3, 1e3):
        table = edits.set_cells(table, np.array([7]), {0: Cells(place * 5), 1: Cells(-place)})
        outcome = refit(table, spec, outcome, in_gesture=True)
        assert outcome.fit.estimates == to_digits(refit(table, spec).fit.estimates, 10)


@pytest.mark.parametrize("quantile", [0, 1, 50, "nan"])
def test_a_quantile_is_a_share(slopewise, columns_file, quantile):
    path = columns_file(x=[1, 2, 3], y=[1, 3, 2])
    assert "between 0 and 1" in slopewise.refusal("fit", path, "--method=quantile", "--quantile", quantile)


def test_columns_that_rounding_has_made_alike_are_refused_in_words():
    problem = Problem(np.ones((2, 5)), np.arange(5.0), Effort())
    with pytest.raises(InputError, match="does not settle"):
        problem.solve(0.5)
