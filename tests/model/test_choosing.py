"""Selection against a search of every subset, and the penalties against the conditions for their optimum."""

import math
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from model.analyses.scoring import k_fold
from model.analyses.selection.ranking import ranking
from model.data.table import Table
from model.design.folds import assign_folds
from model.design.selection import Selection
from model.design.terms import Category
from model.editing.kept_edits import selected
from model.fitting.outcome import refit
from model.methods.penalised.method import Lasso, Ridge
from tests.model.helpers import spec_of, to_digits


def correlated(seed, n, count):
    chance = np.random.default_rng(seed)
    x = chance.normal(size=(count, n)) + chance.choice([0, 1, 30]) * chance.normal(size=n)
    y = (chance.normal(size=count) * (chance.random(count) < 0.5)) @ x + chance.normal(size=n)
    return {f"x{j}": values for j, values in enumerate(x)} | {"y": y}


@pytest.mark.parametrize("seed", range(12))
def test_best_subsets_are_the_best_of_all_that_keep_their_lower_terms(seed):
    columns = correlated(seed, 45, 4) | {"g": np.arange(45) % 3}
    columns["x3"] = columns["x0"] - 2 * columns["x2"] if seed % 3 == 0 else columns["x3"]
    table = Table.of(columns)
    terms = ["x0", "x1", "x2", "x3", "g", "x1^2", "x1:g" if seed % 2 else "x1^3"]
    spec = spec_of(table, *terms, categories=(Category(5),), intercept=seed % 4 != 1)
    best = {}
    for chosen in (own for size in range(1, 8) for own in combinations(spec.terms, size)):
        if all(term[:i] + term[i + 1 :] in ((), *chosen) for term in chosen for i in range(len(term))):
            fit = refit(table, replace(spec, terms=chosen)).fit
            best[fit.df_model] = min(best.get(fit.df_model, math.inf), fit.bic)
    found = {
        one.size: one.criterion for one in ranking(table, spec.formula(table), "best", "bic") if one.size
    }
    assert found == to_digits({size: best[size] for size in found}, 9)
    assert min(found.values()) == to_digits(min(best.values()), 9) and len(found) >= 4


def test_best_subsets_of_noise_are_exact_though_little_can_be_ruled_out():
    x, y = np.random.default_rng(1).normal(size=(13, 30)), np.random.default_rng(2).normal(size=30)
    x, y = x - x.mean(axis=1, keepdims=True), y - y.mean()
    table = Table.of({f"x{j}": values for j, values in enumerate(x)} | {"y": y})
    for one in ranking(table, spec_of(table, *(f"x{j}" for j in range(13))).formula(table), "best", "aic"):
        if 0 < one.size < 7:
            best = min(combinations(range(13), one.size), key=lambda s: np.linalg.lstsq(x[[*s]].T, y)[1][0])
            assert best == tuple(term[0].column for term in one.terms)


def cross_validated_by_hand(columns, fit_to):
    folds, misses = assign_folds(len(columns["y"]), 5, 1), []
    for fold in range(5):
        fit = fit_to(Table.of({name: values[folds != fold] for name, values in columns.items()}))
        x = np.array([np.ones(len(folds)), *(columns[name] for name in fit.names[1:])])
        misses += [*(columns["y"] - fit.estimates @ x)[folds == fold]]
    return np.mean(np.square(misses))


@pytest.mark.parametrize("way", ["best", "stepwise", Lasso(), Ridge()])
def test_cross_validation_repeats_the_choice_in_each_fold(way):
    columns = correlated(4, 40, 8)

    def fit_to(table):
        spec = spec_of(table, *[*columns][:-1], folds=5)
        spec = (
            selected(spec, table, Selection(spec.terms, way, "aic"))
            if isinstance(way, str)
            else spec.with_method(way)
        )
        return refit(table, spec).fit

    assert k_fold(fit_to(Table.of(columns)), 5).mse == to_digits(cross_validated_by_hand(columns, fit_to), 9)


def test_all_candidates_are_fitted_to_the_same_rows(slopewise, columns_file):
    columns = correlated(1, 30, 2)
    path = columns_file(
        a=columns["x0"], junk=["", "", *columns["x1"][2:]], y=9 * columns["x0"] + np.sin(range(30))
    )
    result = slopewise.fit(path, "--y=y", "--x=.", "--select=best")
    assert (result["n"], len(result["coefficients"])) == (28, 2)
    assert any("flatter" in note for note in result["notes"])
    assert len(slopewise.rows("predict", path, columns_file("new.csv", a=[1]), "--x=.", "--select=best")) == 1


@pytest.mark.parametrize("seed", range(30))
def test_the_slopes_meet_the_conditions_for_the_optimum(seed):
    columns = correlated(seed, 12 if seed % 3 == 0 else 60, 20 if seed % 2 else 5)
    columns["x1"] = columns["x0"] if seed % 5 == 0 else np.round(columns["x1"]) + 1e6
    columns["x2"] = columns["x2"] * (seed % 7 > 0) * 1e-9
    table, (*x, y) = Table.of(columns), columns.values()
    x, y = np.array(x) - np.mean(x, axis=1, keepdims=True), y - y.mean()
    sds, spec = np.where(x.any(axis=1), x.std(axis=1), 1), spec_of(table, *[*columns][:-1])
    for method in (Lasso(), Lasso(0.003), Lasso(1e3), Ridge(), Ridge(0.01)):
        fit = refit(table, spec.with_method(method)).fit
        slopes, residuals = fit.estimates[1:] * sds, y - fit.estimates[1:] @ x
        pulls = x @ residuals / sds / len(y) / fit.penalty
        wanted = (
            slopes if method.key == "ridge" else np.where(slopes == 0, pulls.clip(-1, 1), np.sign(slopes))
        )
        assert pulls == pytest.approx(wanted, abs=1e-6 * max(1, 1e-3 / fit.penalty), rel=1e-6)
        assert fit.mse == to_digits(np.mean(residuals**2), 6)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--select best --method huber", "least squares"),
        ("--criterion aic", "--select"),
        ("--method lasso --penalty -1", "0 or more"),
        ("--method ridge --no-intercept", "intercept"),
        ("--method lasso --bootstrap 100", "no bootstrap errors"),
        ("--penalty 1", "not a setting"),
        ("--select best --x .", "stop at 30 terms"),
    ],
)
def test_refusals(slopewise, columns_file, options, words):
    assert words in slopewise.refusal("fit", columns_file(**correlated(0, 40, 31)), *options.split())
