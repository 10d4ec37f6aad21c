"""Errors for dependent rows, against their definitions on more rows than one block has."""

import math
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import studentized_range

from model.analyses.derived import Derived, derived_values
from model.base.tukey import tukey_p
from model.data import edits
from model.data.column import Cells
from model.data.table import Table
from model.fitting.outcome import refit
from model.uncertainty.bootstrap import Bootstrap
from model.uncertainty.cluster import Cluster
from model.uncertainty.newey_west import NeweyWest
from model.uncertainty.resamples import whole_counts
from tests.model.helpers import spec_of, to_digits


def made(n, step=1.0):
    chance = np.random.default_rng(n)
    x, c = chance.uniform(0, 5, n), chance.integers(n // 4, size=n) * step
    return {"x": x, "y": 1 + 4 * np.exp(-x / 2) + 0.1 * np.sin(c) + chance.normal(0, 0.1, n), "c": c}


def inferred(table, errors, **options):
    return refit(table, replace(spec_of(table, "x", **options), errors=errors)).completed


def scores_of(x, y):
    """Return how much each row moves the two estimates."""
    matrix = np.array([np.ones(len(x)), x])
    return np.linalg.pinv(matrix.T) * (y - np.linalg.lstsq(matrix.T, y)[0] @ matrix)


@pytest.mark.parametrize("step", [1.0, 3.0, 1e9, 0.1])
def test_clusters_of_any_numbering_with_gaps(step):
    x, y, c = (columns := made(40_000, step)).values()
    c[::50], known = np.nan, np.arange(40_000) % 50 > 0
    keys, which = np.unique(c[known], return_inverse=True)
    totals = np.array([np.bincount(which, own) for own in scores_of(x[known], y[known])])
    factor = len(keys) / (len(keys) - 1) * (known.sum() - 1) / (known.sum() - 2)
    inference = inferred(Table.of(columns), Cluster(2))
    assert inference.std_errors == to_digits(np.sqrt(factor * (totals**2).sum(axis=1)), 10)
    assert (inference.df, inference.fit.survey.left_out) == (len(keys) - 1, 800)


@pytest.mark.parametrize("lag", [1, 30])
def test_newey_west_follows_the_order_of_the_rows(lag):
    x, y, _ = (columns := made(40_000)).values()
    table, slots = edits.add_rows(Table.of(columns), 1, 5)
    table = edits.set_cells(table, slots, {0: Cells(2), 1: Cells(30)})
    scores = scores_of(np.insert(x, 5, 2), np.insert(y, 5, 30))
    lagged = sum(
        2 * (1 - k / (lag + 1)) * (scores[:, k:] * scores[:, :-k]).sum(axis=1) for k in range(1, lag + 1)
    )
    variances = ((scores**2).sum(axis=1) + lagged) * 40_001 / 39_999
    assert inferred(table, NeweyWest(lag)).std_errors == to_digits(np.sqrt(variances), 9)


@pytest.mark.parametrize(
    ("n", "clusters", "options"),
    [
        (30, None, {}),
        (9000, None, {}),
        (20_000, 2, {}),
        (60, 2, {"weights": "1/x"}),
        (41, None, {"method": "huber"}),
        (41, 2, {"method": "deming"}),
        (60, None, {"curve": "decay"}),
    ],
)
def test_the_bootstrap_is_the_spread_of_fits_to_its_resamples(n, clusters, options):
    columns = made(n)
    keys, which = np.unique(columns["c"] if clusters else np.arange(n), return_inverse=True)
    estimates = []
    for counts in whole_counts(len(keys), 30, 1):
        assert counts.sum() == len(keys)
        table = Table.of({name: values.repeat(counts[which].astype(int)) for name, values in columns.items()})
        estimates.append(refit(table, spec_of(table, "x", **options)).fit.estimates)
    inference = inferred(Table.of(columns), Bootstrap(30, clusters), **options)
    assert inference.std_errors == to_digits(np.std(estimates, axis=0, ddof=1), 7)
    assert inference.intervals == to_digits(np.quantile(estimates, [0.025, 0.975], axis=0), 7)
    (inverse,) = derived_values(inference, [Derived.of("1/tau" if "curve" in options else "1/slope")])
    assert inverse.ci_low == to_digits(np.quantile(1 / np.array(estimates)[:, -1], 0.025), 7)


def test_every_row_is_drawn_as_often_as_any_other():
    totals = sum(whole_counts(5000, 400, 7))
    assert totals[4096:].mean() == pytest.approx(400, rel=0.01) and totals.var() == pytest.approx(
        400, rel=0.1
    )


def test_the_seed_fixes_the_resamples(slopewise, columns_file):
    path = columns_file(**made(30))
    first, again, other = (
        slopewise.fit(path, "--bootstrap=50", "--seed", seed)["coefficients"] for seed in (3, 3, 4)
    )
    assert first == again != other


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--cluster one", "All the rows have the same one"),
        ("--newey-west 6", "less than the number of rows"),
        ("--x g --category g --cluster g", "follows each g exactly"),
        ("--x x --degree 4 --bootstrap 100", "Most resamples cannot be fitted"),
    ],
)
def test_errors_that_cannot_be_had_say_why(slopewise, columns_file, options, words):
    path = columns_file(x=[1, 2, 3, 4, 5, 6], y=[1, 3, 2, 5, 4, 7], one=[1] * 6, g=[1, 1, 2, 2, 3, 3])
    result = slopewise.fit(path, *options.split())
    assert result["coefficients"][0]["std_error"] is None and words in " ".join(result["notes"])


def test_one_kind_of_errors_at_a_time(slopewise, columns_file):
    assert "one kind" in slopewise.refusal("fit", columns_file(**made(9)), "--robust=HC1", "--cluster=c")


@pytest.mark.parametrize(
    ("count", "df"), [(3, 1), (3, 2), (4, 7), (10, 30), (30, 3), (30, 5000), (5, math.inf)]
)
def test_tukeys_p_is_that_of_the_studentised_range(count, df):
    t = np.array([0, 0.3, 1, 2.5, 4, 6])
    assert tukey_p(t, count, df) == pytest.approx(
        studentized_range.sf(t * 2**0.5, count, df), rel=1e-7, abs=1e-10
    )
