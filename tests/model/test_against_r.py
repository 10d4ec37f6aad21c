"""Every statistic against R, from the values that reference/make.R wrote."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

from model.analyses import scoring
from model.analyses.checks import Checks
from model.analyses.comparison import nested_test, obstacle
from model.base import distributions
from model.cli.arguments import parse
from model.cli.solving import solved
from model.fitting.outcome import refit
from model.reading.reader import read_table
from model.uncertainty.inference import Inference
from tests.model.helpers import spec_of, to_digits

HERE = Path(__file__).parent / "reference"
DATA, NEW = HERE / "data.csv", HERE / "new.csv"
R = json.loads((HERE / "values.json").read_bytes())


@pytest.fixture(params=R["models"], ids=lambda model: model["arguments"])
def model(request):
    return request.param | {"words": request.param["arguments"].split()}


def close(expected):
    return to_digits(np.array(expected, float), 9)


def test_coefficients_and_metrics(slopewise, model):
    result = slopewise.fit(DATA, *model["words"])
    assert result["n"] == model["n"]
    assert np.array([[*c.values()][1:] for c in result["coefficients"]]) == close(model["coefficients"])
    assert {key: result["metrics"][key] for key in model["metrics"]} == to_digits(model["metrics"], 9)


@pytest.mark.parametrize("kind", ["HC0", "HC1", "HC2", "HC3"])
def test_robust_errors_drive_t_f_and_the_confidence_band(slopewise, model, kind):
    expected, arguments = model["robust"][kind], [*model["words"], "--robust", kind]
    result = slopewise.fit(DATA, *arguments)
    for key in ("std_error", "p"):
        assert np.array([c[key] for c in result["coefficients"]]) == close(expected[key])
    assert result["metrics"]["f_statistic"] == close(expected["f"])
    scale = np.log if "log(y)" in arguments else np.array
    rows = slopewise.rows("predict", DATA, NEW, *arguments)
    reach = scale([float(row["ci_high"]) for row in rows]) - scale([float(row["fitted"]) for row in rows])
    assert reach / distributions.t_multiplier(0.95, result["metrics"]["df_residual"]) == close(
        expected["line_error"]
    )


def test_predictions(slopewise, model):
    rows = slopewise.rows("predict", DATA, NEW, *model["words"])
    back = np.exp if "log(y)" in model["words"] else np.array
    for kind, name in (("ci", "confidence"), ("pi", "prediction")):
        found = [[float(row[key]) for key in ("fitted", f"{kind}_low", f"{kind}_high")] for row in rows]
        assert np.array(found) == close(back(model[name]))


def test_influence(slopewise, model, tmp_path):
    slopewise.output("export", DATA, "residuals", *model["words"], "--output", tmp_path / "rows.csv")
    table = read_table(tmp_path / "rows.csv").table
    for key in ("leverage", "studentised", "cooks_distance"):
        found = table.named(key).values.whole(table.size)
        assert found[~np.isnan(found)] == close(model[key])


def test_details(slopewise, model, monkeypatch):
    monkeypatch.setattr(scoring, "assign_folds", lambda n, folds, seed: np.arange(1, n + 1) % folds)
    result = slopewise.fit(DATA, *model["words"], "--details", "--folds", 4)
    assert result["breusch_pagan"]["statistic"] == close(model["breusch_pagan"])
    assert result["durbin_watson"] == close(model["durbin_watson"])
    for ours, theirs in (("leave_one_out", "leave_one_out"), ("k_fold", "four_fold")):
        assert {key: result[ours][key] for key in model[theirs]} == to_digits(model[theirs], 9)
    if model["standardised"]:
        assert np.array([term["standardised"] for term in result["terms"]]) == close(model["standardised"])
    if model["vif"]:
        by_term = {re.sub(r"\[.*?\]", "", term["term"]): term["vif"] for term in result["terms"]}
        assert np.array([*by_term.values()]) == close(model["vif"])
    if model["anova"]:
        # R does not know that a^3 contains a, so only the highest power is tested in the same way.
        terms = slice(-1, None) if "--degree" in model["words"] else slice(None)
        found = [[s["sum_of_squares"], s["df"], s["f"], s["p"]] for s in result["anova"][1:-2]]
        assert np.array(found[terms]) == close(model["anova"][:-1][terms])


def test_curvature(model):
    fit = solved(parse(["fit", str(DATA), *model["words"]])).outcome.required()
    assert Checks.of(fit).curvature_p == close(model["curvature_p"])


def test_nested_models():
    table = read_table(DATA).table

    def fit(*terms, **options):
        return refit(table, spec_of(table, *terms, **{"weights": "w"} | options)).required()

    small, large = fit("a", "b", "g"), fit("a", "b", "g", "a:g")
    assert obstacle(small, large) == ""
    test = nested_test(Inference(large), Inference(small))
    assert {"f": test.f, "p": test.p} == to_digits(R["nested"], 9)
    assert nested_test(Inference(fit("a", "b", "g", "k")), Inference(large)) is None
    assert obstacle(fit("a"), large).endswith("they use different rows.")
    assert obstacle(fit("a", "b", "g", y="log(y)"), large).endswith("they explain different responses.")
    assert obstacle(fit("a", "b", "g", weights=None), large).endswith("they have different weights.")
