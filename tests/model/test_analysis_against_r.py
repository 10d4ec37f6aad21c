"""Groups, errors for dependent rows, means, selection and the other methods, against R's figures."""

import json
from pathlib import Path

import numpy as np
import pytest

from model.cli.arguments import parse
from model.cli.solving import solved
from model.methods.penalised import tuning
from tests.model.helpers import to_digits

FOLDER = Path(__file__).parent / "reference"
DATA, R = FOLDER / "analysis.csv", json.loads((FOLDER / "analysis.json").read_text())
ALL_X = ["--y", "y", *(f"--x=x{j}" for j in range(1, 9))]


def flat(records, *keys):
    keys = keys or ("estimate", "std_error", "t", "p", "ci_low", "ci_high")
    return [record[key] for record in records for key in keys]


def digits_for(options):
    """R's nls stops early, and rq takes a fixed 1.5e-8 off the gaps that its errors rest on."""
    return 4.5 if "--curve" in options or "quantile" in options else 9


@pytest.mark.parametrize("options", R["coefficients"])
def test_coefficients(slopewise, options):
    result, wanted = (
        slopewise.fit(DATA, *options.split())["coefficients"],
        np.array(R["coefficients"][options]),
    )
    assert flat(result, "estimate") == to_digits(wanted[:, 0], 7 if "--curve" in options else 10)
    assert flat(result) == to_digits(wanted.ravel(), digits_for(options))


@pytest.mark.parametrize("options", R["groups"])
def test_groups(slopewise, options):
    result, wanted = slopewise.fit(DATA, *options.split()), R["groups"][options]
    each = [row for group in result["groups"] for row in group["coefficients"]]
    assert (
        flat(each)
        == flat(result["coefficients"])
        == to_digits(np.ravel(wanted["groups"]), digits_for(options))
    )
    for test in ("same_slopes", "same_lines"):
        found = result[test] and flat([result[test]], "f", "p")
        assert found == (to_digits(wanted[test], digits_for(options)) if test in wanted else None)
    metrics = wanted.get("metrics", {})
    assert {key: result["metrics"][key] for key in metrics} == to_digits(metrics, 10)


def test_each_group_predicts_with_its_own_scatter(slopewise, columns_file):
    rows = slopewise.rows("predict", DATA, columns_file(x1=[1, 6], g=["d", "a"]), "--y=y", "--x=x1", "--by=g")
    found = map(float, flat(rows, "fitted", "ci_low", "ci_high", "pi_low", "pi_high"))
    assert [*found] == to_digits(np.ravel(R["predicted"]), 10)


@pytest.mark.parametrize("options", R["means"])
def test_adjusted_means_and_tukeys_differences(slopewise, options):
    result, wanted = slopewise.fit(DATA, *options.split(), "--details"), R["means"][options]
    means, differences = (
        [row for row in result[key] if row["term"] == "g"] for key in ("means", "differences")
    )
    assert flat(means, "estimate", "std_error", "ci_low", "ci_high") == to_digits(
        np.ravel(wanted["means"]), 9
    )
    assert flat(differences, "estimate", "std_error") == to_digits(
        np.array(wanted["differences"])[:, :2].ravel(), 9
    )
    assert flat(differences, "p") == pytest.approx(np.array(wanted["differences"])[:, 2], abs=2e-8)
    ends = np.array(wanted["differences"])[:, 3:].ravel()
    assert flat(differences, "ci_low", "ci_high") == pytest.approx(
        ends, abs=1e-4 * np.ptp(ends)
    )  # As qtukey.
    assert flat(differences, "levels")[:2] == [["a", "b"], ["a", "c"]]


@pytest.mark.parametrize("options", R["penalised"])
def test_ridge_and_the_lasso(slopewise, options):
    result = slopewise.fit(DATA, *options.split())
    assert flat(result["coefficients"], "estimate") == to_digits(R["penalised"][options], 7)
    assert set(flat(result["coefficients"], "std_error", "p", "ci_low")) == {None}


def test_the_lassos_cross_validation(monkeypatch):
    monkeypatch.setattr(tuning, "assign_folds", lambda n, folds, _seed: np.arange(n) % folds)
    options = [*ALL_X, "--weights=w", "--method=lasso", "--penalty=1", "--folds=5"]
    own, wanted = solved(parse(["fit", str(DATA), *options])).fit.tuning, R["validation"]
    vars(own)["penalties"] = np.array(wanted["penalties"])
    assert np.ravel(own.validation) == to_digits(wanted["errors"] + wanted["spreads"], 7)


def test_best_subsets(slopewise):
    result = slopewise.fit(DATA, *ALL_X, "--select", "best")
    models = sorted(result["selection"]["models"], key=lambda model: model["size"])[1:]
    assert flat(models, "terms") == flat(R["best"], "terms")
    assert flat(models, "bic", "adj_r_squared") == to_digits(flat(R["best"], "bic", "adj_r_squared"), 10)
    winner = min(R["best"], key=lambda model: model["bic"])
    assert flat(result["coefficients"], "term")[1:] == winner["terms"]
    assert result["metrics"]["bic"] == to_digits(winner["bic"], 10)


@pytest.mark.parametrize("criterion", ["aic", "bic"])
def test_stepwise(slopewise, criterion):
    more = [f"--x={term}" for term in ("g", "h", "x1:g", "x2:h")]
    result = slopewise.fit(DATA, *ALL_X, *more, "--select=stepwise", "--criterion", criterion)
    assert result["selection"]["models"][0]["terms"] == R["stepwise"][criterion]


@pytest.mark.parametrize(("kind", "errors"), [("classical", []), ("clustered", ["--cluster=subject"])])
def test_kept_models_are_tested_with_the_chosen_errors(slopewise, tmp_path, kind, errors):
    options = ["--y=y", "--x=x1", "--x=x2", "--x=x4", "--x=x5", "--keep=small=x1+x2", *errors]
    slopewise.output("export", DATA, "models", "--output", path := tmp_path / "models.csv", *options)
    rows = {line.split(",")[0]: line.split(",")[-1] for line in path.read_text().splitlines()}
    assert [float(rows["F"]), float(rows["p of F"])] == to_digits(R["nested"][kind], 9)


@pytest.mark.parametrize(("kind", "units"), [("rows", []), ("clusters", ["--cluster=subject"])])
def test_the_bootstrap_is_within_chance_of_rs(slopewise, kind, units):
    result = slopewise.fit(DATA, "--y=y", "--x=x1", "--x=x2", "--bootstrap=20000", *units)
    assert flat(result["coefficients"], "std_error") == pytest.approx(R["bootstrap"][kind], rel=0.025)
