"""Errors for dependent rows, against their definitions on more rows than one block has."""

import math
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import studentized_range

from model import fit
from model import fit as script_fit
from model.analyses.derived import Derived, derived_values
from model.analyses.findings import Trouble, findings
from model.analyses.replicates import shared_lack_of_fit
from model.base.tukey import tukey_multiplier, tukey_p
from model.data import edits
from model.data.column import Cells
from model.data.table import Table
from model.editing.remedies import remedies
from model.fitting.outcome import refit
from model.uncertainty.bootstrap import Bootstrap
from model.uncertainty.cluster import Cluster
from model.uncertainty.newey_west import NeweyWest
from model.uncertainty.resamples import whole_counts
from model.workspace.document import Document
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
        ("--cluster one", "all have the same one"),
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


@pytest.mark.parametrize(("count", "df"), [(2, 9), (3, 4), (12, 60)])
def test_tukeys_intervals(count, df):
    wanted = studentized_range.ppf(0.95, count, df) / math.sqrt(2)
    assert tukey_multiplier(0.95, count, df) == to_digits(wanted, 7)


@pytest.mark.parametrize(
    "ids", [[f"1.{i}" for i in range(12)], [10**18 + i for i in range(12)]], ids=["dotted", "long"]
)
def test_labels_that_would_be_one_number_stay_apart(ids):
    x, y, _ = made(48).values()
    given, plain = (fit({"x": x, "y": y, "c": c * 4}, "y", "x", cluster="c") for c in (ids, [*range(12)]))
    assert given.coefficients[1]["std_error"] == to_digits(plain.coefficients[1]["std_error"], 12)


def trees():
    """Five trees are measured at the same ages, and all grow in the same spurts."""
    age, tree = np.tile(np.arange(1.0, 8), 5), np.arange(5).repeat(7)
    spurts = np.tile([0, 2, -2, 0, 2, -2, 0], 5) + np.random.default_rng(1).normal(0, 0.3, 35)
    return {"tree": tree, "age": age, "y": (10 + 3 * tree) * age + spurts}


def test_groups_that_miss_their_lines_alike_are_found():
    table = Table.of(trees())
    found = shared_lack_of_fit(refit(table, replace(spec_of(table, "age"), by=0)).fit)
    tree, age, y = trees().values()
    own = [(tree == i) * part for i in range(5) for part in (1, age)]
    small, large = (
        np.sum((y - np.linalg.lstsq(x.T, y)[0] @ x) ** 2)
        for x in (np.array(own), np.array([*own, *(age == i for i in range(1, 8))]))
    )
    assert found[:3] == to_digits([(small - large) / 5 / (large / 20), 5, 20], 10)
    assert "same places" in " ".join(fit(trees(), "y", "age", by="tree", details=True).to_dict()["findings"])


def test_repeated_measures_are_offered_clusters_and_not_lags():
    table = Table.of(trees())
    document = Document(table, spec_of(table, "age"))
    inference = refit(table, document.spec).completed
    (finding,) = (one for one in findings(inference) if one.trouble is Trouble.DEPENDENCE)
    ((title, cure),) = remedies(finding, document, inference.fit)
    after = findings(refit(table, cure(document).spec).completed)
    assert title == "Cluster by tree" and "which the errors allow for" in after[-1].sentence


@pytest.mark.parametrize("method", ["huber", "quantile"])
@pytest.mark.parametrize(
    "options", [{}, {"weights": "w"}, {"cluster": "c"}, {"x": ["x", "g"]}, {"x": "tied"}]
)
def test_resamples_that_are_fitted_together_equal_those_fitted_alone(monkeypatch, method, options):
    chance = np.random.default_rng(4)
    x, levels = chance.lognormal(size=60), chance.choice([*"abc"], 60, p=[0.6, 0.35, 0.05])
    data = {
        "x": x,
        "tied": x.round(),
        "g": [*levels],
        "w": chance.uniform(0.2, 5, 60),
        "c": np.arange(60) ** 2 % 17,
    }
    data["y"] = x + chance.standard_t(3, 60)

    def fitted():
        return script_fit(data, "y", **{"x": "x", "method": method, "bootstrap": 40} | options)

    together = fitted()
    model = together._state.fit
    assert np.isfinite(model.recounting()(chance.multinomial(60, [1 / 60] * 60, 20).astype(float))).any()
    monkeypatch.setattr(type(model), "recounting", lambda _: None)
    for ours, alone in zip(together.coefficients, fitted().coefficients, strict=True):
        assert [ours[key] for key in ("std_error", "ci_low")] == pytest.approx(
            [alone["std_error"], alone["ci_low"]], 1e-7
        )
