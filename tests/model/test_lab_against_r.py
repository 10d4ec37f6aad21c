"""Uncertainties, curves, derived values and calibration, against what reference/make_lab.R wrote."""

import csv
import json
import subprocess
from pathlib import Path

import numpy as np
import pytest

from model.analyses.comparison import nested_test
from model.cli.arguments import parse
from model.cli.solving import solved
from tests.conftest import needs_r
from tests.model.helpers import project_of, to_digits

LAB = Path(__file__).parent / "reference" / "lab.csv"
R = json.loads(LAB.with_suffix(".json").read_bytes())
DECAY = ["--y", "fall", "--x", "x", "--curve", "decay"]
FOUR = ["--y", "signal", "--x", "dose", "--curve", "4pl"]


def close(expected, digits=6):
    """R's own curves stop at about eight digits, and a tiny p magnifies that."""
    return to_digits(np.array(expected, float), digits)


def table(entries):
    return np.array([[*entry.values()][1:] for entry in entries], float)


def assert_same_table(found, expected):
    found, expected = np.array(found, ndmin=2), np.array(expected, ndmin=2)
    assert np.delete(found, 3, axis=1) == close(np.delete(expected, 3, axis=1))
    assert found[:, 3] == close(expected[:, 3], 4)


@pytest.mark.parametrize("options", R["models"])
def test_estimates_and_metrics_also_from_a_project(slopewise, options, tmp_path):
    result, expected = slopewise.fit(LAB, *options.split()), R["models"][options]
    assert_same_table(table(result["coefficients"]), expected["coefficients"])
    metrics = expected.get("metrics", {})
    assert {key: result["metrics"][key] for key in metrics} == to_digits(metrics, 6)
    assert slopewise.fit(project_of(LAB, *options.split(), folder=tmp_path)) == result


@pytest.mark.parametrize("options", R["derived"])
def test_derived_values(slopewise, options):
    assert_same_table(table(slopewise.fit(LAB, *options.split())["derived"]), R["derived"][options])


@pytest.mark.parametrize("options", R["unknowns"])
def test_unknowns(slopewise, options):
    (found,) = slopewise.fit(LAB, *options.split(), "--unknown", "1.9 2")["calibration"]["unknowns"]
    assert np.array([found[key] for key in ("x", "std_error", "low", "high")]) == close(
        R["unknowns"][options]
    )


@pytest.mark.parametrize("source", R["limits"])
def test_a_curves_detection_limit(slopewise, source):
    found = slopewise.fit(LAB, *FOUR, "--unknown", 1, "--limit-sd", source)["calibration"]
    assert found["detection_limit"] == to_digits(R["limits"][source], 6)


@pytest.mark.parametrize("options", R["lack_of_fit"])
def test_lack_of_fit(slopewise, options):
    found = slopewise.fit(LAB, *FOUR[:4], *options.split(), "--details")["lack_of_fit"]
    assert {key: found[key] for key in "fp"} == to_digits(R["lack_of_fit"][options], 8)


def test_a_curves_bands_influence_and_scores(slopewise, tmp_path):
    expected, rows = R["decay"], slopewise.rows("predict", LAB, LAB, *DECAY)
    fitted, line, reading = (
        np.array([float(row[key]) for row in rows]) for key in ("fitted", "ci_high", "pi_high")
    )
    assert np.array([fitted, line - fitted, reading - fitted]) == close(
        [expected[key] for key in ("fitted", "confidence", "prediction")]
    )
    slopewise.output("export", LAB, "residuals", *DECAY, "--output", path := tmp_path / "rows.csv")
    rows = [*csv.DictReader(path.read_text("utf-8-sig").splitlines())]
    for key in ("leverage", "studentised", "cooks_distance"):
        assert np.array([float(row[key]) for row in rows]) == close(expected[key], 5)
    result = slopewise.fit(LAB, *DECAY, "--details")
    assert result["leave_one_out"]["mse"] == to_digits(expected["leave_one_out"], 6)
    assert result["metrics"]["r_squared"] == to_digits(expected["r_squared"], 10)


def test_a_fixed_parameter_has_no_error_and_can_be_tested(slopewise):
    held, *free = table(slopewise.fit(LAB, *DECAY, "--fix", "c=0.5")["coefficients"])
    assert held[0] == 0.5 and np.isnan(held[1:]).all()
    assert_same_table(free, R["fixed"]["coefficients"])
    fits = [
        solved(parse(["fit", str(LAB), *DECAY, *more])).inference
        for more in ([], ["--fix", "c=0.5"], ["--curve", "exponential"])
    ]
    assert (nested_test(*fits[:2]).f, nested_test(*fits[::2])) == (to_digits(R["fixed"]["f"], 8), None)


@needs_r
def test_the_r_script_repeats_each_fit(slopewise, tmp_path):
    models = [options.split() for options in R["models"] if "--robust" not in options]
    models += [
        [*DECAY, "--fix", "c=-0.5"],
        ["--y", "line", "--x", "x", "--no-intercept", "--method", "deming"],
    ]
    models += [["--y", "line", "--x", "x", "--no-intercept", "--sd", "sy", "--x-sd", "sx", "--scale-errors"]]
    with (script := tmp_path / "all.R").open("w", encoding="utf-8") as file:
        for options in models:
            slopewise.output("export", LAB, "r", *options, "--output", path := tmp_path / "one.R")
            file.write(path.read_text("utf-8"))
            file.write(r'cat("\nfound", sprintf("%.17g", rbind(coef(fit), ends[, 2] - coef(fit))), "\n");')
    out = subprocess.run(["Rscript", script], capture_output=True, text=True, check=True).stdout
    lines = [line.split()[1:] for line in out.splitlines() if line.startswith("found ")]
    for options, line in zip(models, lines, strict=True):
        ours = [
            (c["estimate"], c["ci_high"] - c["estimate"])
            for c in slopewise.fit(LAB, *options)["coefficients"]
            if c["ci_high"]
        ]
        assert np.array(line, float) == close(np.ravel(ours)), options
