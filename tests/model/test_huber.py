"""Huber's fit is checked against MASS::rlm, from reference/make_huber.R, and against exact fractions."""

import json
import re
import subprocess
from fractions import Fraction

import numpy as np
import pytest

from model.analyses import scoring
from model.base import distributions
from model.files.project.archive import save_project
from model.methods import huber
from model.reading.reader import read_table
from model.workspace.document import Document
from model.workspace.view import Project, View
from tests.conftest import needs_r
from tests.model.exact import solved
from tests.model.helpers import infer, spec_of, to_digits
from tests.model.test_against_r import HERE, NEW, close

WILD, HUBER = HERE / "wild.csv", ("--method", "huber")
R = json.loads((HERE / "huber.json").read_bytes())


@pytest.fixture(params=R, ids=lambda model: model["arguments"])
def model(request):
    return request.param | {"words": [*request.param["arguments"].split(), *HUBER]}


def test_coefficients_metrics_and_cross_validation(slopewise, model, monkeypatch):
    monkeypatch.setattr(scoring, "assign_folds", lambda n, folds, seed: np.arange(1, n + 1) % folds)
    result = slopewise.fit(WILD, *model["words"], "--details", "--folds", 4)
    assert np.array([[*c.values()][1:4] for c in result["coefficients"]]) == close(model["coefficients"])
    for ours, theirs in (("metrics", "metrics"), ("leave_one_out", "leave_one_out"), ("k_fold", "four_fold")):
        assert {key: result[ours][key] for key in model[theirs]} == to_digits(model[theirs], 9)


def test_predictions(slopewise, model):
    rows = slopewise.rows("predict", WILD, NEW, *model["words"])
    scale = np.log if "log(y)" in model["words"] else np.array
    fitted, line, reading = (scale([float(r[key]) for r in rows]) for key in ("fitted", "ci_high", "pi_high"))
    multiplier = distributions.t_multiplier(0.95, len(model["weights"]) - len(model["coefficients"]))
    assert fitted == close(model["fitted"])
    assert (line - fitted) / multiplier == close(model["line_error"])
    assert (reading - fitted) / multiplier == close(model["reading_error"])


def test_the_exported_rows_have_their_weights_and_no_influence(slopewise, model, tmp_path):
    slopewise.output("export", WILD, "residuals", *model["words"], "--output", tmp_path / "rows.csv")
    table = read_table(tmp_path / "rows.csv").table
    found = table.named("robust_weight").values.whole(table.size)
    assert found[~np.isnan(found)] == close(model["weights"])
    assert table.named("cooks_distance") is None


@needs_r
def test_the_r_script_repeats_the_fit(slopewise, tmp_path):
    slopewise.output("export", WILD, "r", *R[2]["arguments"].split(), *HUBER, "--output", tmp_path / "a.R")
    with (tmp_path / "a.R").open("a") as script:
        script.write('cat("\\nfound", sprintf("%.15g", c(coef(fit), se)))')
    out = subprocess.run(["Rscript", tmp_path / "a.R"], capture_output=True, text=True, check=True).stdout
    assert np.array(out.partition("found")[2].split(), float) == close(
        np.transpose(R[2]["coefficients"])[:2].ravel()
    )


def test_the_python_function_is_the_robust_line(slopewise, tmp_path):
    slopewise.output("export", WILD, "python", "--x", "a", *HUBER, "--output", tmp_path / "f.py")
    exec((tmp_path / "f.py").read_text(), scope := {})
    assert scope["predict"](2.5) == close(R[0]["fitted"][0])


def test_nothing_of_least_squares_is_reported(slopewise, qapp, tmp_path):
    result = slopewise.fit(WILD, "--x", "a", *HUBER, "--details")
    assert result["method"] == "huber" and not {"anova", "breusch_pagan", "outliers"} & result.keys()
    assert [key for key, value in result["metrics"].items() if value is None] == [
        "adj_r_squared", "f_statistic", "f_p", "log_likelihood", "aic", "bic"
    ]  # fmt: skip
    assert result["findings"][0].startswith("Rows 41, 3, 20")
    slopewise.output("export", WILD, "report", "--x", "a", *HUBER, "--output", tmp_path / "r.html")
    report = re.sub('src="[^"]*"', "", (tmp_path / "r.html").read_text("utf-8"))
    assert "Huber" in report and not re.search("AIC|ANOVA|Cook", report)
    assert slopewise.rows("fit", WILD, *HUBER, "--format", "csv")[0]["method"] == "huber"
    assert "has no HC3 errors" in slopewise.refusal("fit", WILD, *HUBER, "--robust", "HC3")
    refusal = slopewise.refusal("export", WILD, "figure", *HUBER, "--plot", "leverage", "--output", "f.png")
    assert "no plot “leverage”" in refusal


def test_a_project_keeps_the_method(slopewise, tmp_path):
    table = read_table(WILD).table
    document = Document(table, spec_of(table, "a", method="huber"))
    save_project(path := tmp_path / "a.slopewise", Project(document, View()))
    assert slopewise.fit(path)["coefficients"][1]["estimate"] == close(R[0]["coefficients"][1][0])
    assert slopewise.fit(path, "--method", "least-squares")["metrics"]["aic"]


def exact_huber(columns, y, residuals, scale):
    """Solve Huber's equations in fractions, given which rows are beyond the bend and at the median.

    The rows come from the fit under test, so the exact residuals must put the same rows there.
    """
    bend, quartile = Fraction(1.345), Fraction(0.6745)
    rows, y = [[*map(Fraction, row)] for row in zip(*columns, strict=True)], [*map(Fraction, y)]
    signs, beyond = np.sign(residuals).astype(int).tolist(), (abs(residuals) > 1.345 * scale).tolist()
    inner = [i for i in range(len(y)) if not beyond[i]]
    equations = [
        [
            *(sum(rows[i][j] * rows[i][k] for i in inner) for k in range(len(columns))),
            -bend * sum(signs[i] * rows[i][j] for i in range(len(y)) if beyond[i]),
            sum(rows[i][j] * y[i] for i in inner),
        ]
        for j in range(len(columns))
    ]
    middle = int(np.argsort(abs(residuals))[len(y) // 2])
    *estimates, exact_scale = (
        row[0] for row in solved([*equations, [*rows[middle], signs[middle] * quartile, y[middle]]])
    )
    sizes = [abs(v - sum(map(Fraction.__mul__, estimates, row))) for row, v in zip(rows, y, strict=True)]
    assert [size > bend * exact_scale for size in sizes] == beyond
    assert sorted(sizes)[len(y) // 2] == quartile * exact_scale
    return [*map(float, estimates), float(exact_scale)]


@pytest.mark.parametrize("wild", [30, 1e9, 9.99e37, -1e200])
@pytest.mark.parametrize(("offset", "noise", "apart"), [(0, 1, 1), (1.7e9, 1, 1), (0, 1e-9, 1), (0, 1, 1e-3)])
def test_wild_values_offsets_and_close_fits_cost_no_digits(wild, offset, noise, apart):
    a, b, errors = np.random.default_rng(3).normal(size=(3, 41))
    b, y = a + apart * b, offset + 3 + 2 * a - b + noise * errors
    y[[4, 17]] = offset + wild, offset + wild / 2
    fit = infer({"a": a + offset, "b": b, "y": y}, "a", "b", method="huber").fit
    residuals = fit.scaled_residuals(next(fit.design.used_rows())) * fit.unit
    expected = exact_huber(
        [[1] * 41, (a + offset).tolist(), b.tolist()], y.tolist(), residuals, fit.residual_sd
    )
    assert [*fit.estimates, fit.residual_sd] == to_digits(expected, 11)


@pytest.mark.parametrize("step", [1, 0.1])
def test_a_line_that_most_rows_follow_exactly_has_no_errors(slopewise, columns_file, step):
    x = [round(step * i, 1) for i in range(1, 10)]
    result = slopewise.fit(
        columns_file(x=x, y=[*(2 * v for v in x[:4]), 50, *(2 * v for v in x[5:])]), *HUBER
    )
    intercept, slope = result["coefficients"]
    assert (intercept["estimate"], slope["estimate"], slope["std_error"]) == (0, to_digits(2, 14), None)
    assert "counts 1 row for less" in result["notes"][0] and "exactly on the fit" in result["notes"][1]


def test_an_exact_fit_and_a_redundant_term_are_as_in_least_squares():
    x, y = [1, 2, 3, 4, 5, 6, 7], [1, 3, 2, 30, 5, 7, 6]
    assert infer({"x": x, "y": x}, method="huber").fit.equation() == "y = 1·x + 0"
    alone, twice = (infer({"x": x, "z": x, "y": y}, *terms, method="huber") for terms in ("x", "xz"))
    assert [*twice.fit.estimates, *twice.std_errors] == to_digits(
        [*alone.fit.estimates, np.nan, *alone.std_errors, np.nan], 12
    )


@pytest.mark.parametrize("cached", [True, False])
def test_copies_of_a_table_over_many_blocks_have_its_estimates(cached, monkeypatch):
    if not cached:
        monkeypatch.setattr(huber, "_CACHED_VALUES", 0)
    table = read_table(WILD).table
    columns = {name: np.tile(table.named(name).values.whole(table.size), 1500) for name in "abwy"}
    fit = infer(columns, "a", "b", weights="w", method="huber").fit
    assert fit.estimates == close(np.transpose(R[2]["coefficients"])[0])


def test_leaving_one_out_of_many_rows_is_not_offered(slopewise, columns_file):
    x, y = np.random.default_rng(0).normal(size=(2, scoring.MOST_REFITS + 1))
    result = slopewise.fit(columns_file(x=x, y=y), *HUBER, "--details")
    assert "k_fold" in result and "leave_one_out" not in result
