"""NIST's certified values, R's results on classic data, and files as their owners saved them."""

import math

import numpy as np
import pytest

from model.reading.reader import read_table
from tests.conftest import OUTSIDE_DATA, needs_outside_data, outside_json
from tests.model.helpers import infer, to_digits

pytestmark = needs_outside_data
NIST = outside_json("nist/certified.json", {})
AWKWARD = outside_json("awkward/expected.json", {})
AS_SAVED = outside_json("as-saved/expected.json", {})


def assert_certified(found, certified):
    assert found == to_digits([float(value) for value in certified], 13)


@pytest.mark.parametrize("name", NIST)
def test_nist_to_13_digits(slopewise, name):
    case = NIST[name]
    model = [word for x in case["predictors"] for word in ("--x", x)] + ["--degree", case["degree"]]
    result = slopewise.fit(
        OUTSIDE_DATA / "nist" / case["file"], *model, *["--no-intercept"] * (not case["intercept"])
    )
    assert_certified([c["estimate"] for c in result["coefficients"]], case["estimates"])
    assert_certified([c["std_error"] for c in result["coefficients"]], case["std_errors"])
    keys = ("residual_sd", "r_squared")
    assert_certified([result["metrics"][key] for key in keys], [case[key] for key in keys])


@pytest.mark.parametrize("name", NIST)
def test_nist_repeated_to_a_million_rows(name):
    case = NIST[name]
    data = np.loadtxt(OUTSIDE_DATA / "nist" / case["file"], delimiter=",", skiprows=1)
    n, count = len(data), len(case["estimates"])
    copies = -(-(10**6) // n)
    columns = dict(zip(["y", *case["predictors"]], np.tile(data, (copies, 1)).T, strict=True))
    inference = infer(columns, *case["predictors"], degree=case["degree"], intercept=case["intercept"])
    shrink = math.sqrt((n * copies - count) / (n - count))
    assert_certified([*inference.fit.estimates], case["estimates"])
    assert_certified([*inference.std_errors * shrink], case["std_errors"])
    assert_certified([inference.fit.residual_sd * shrink / math.sqrt(copies)], [case["residual_sd"]])
    assert_certified([inference.fit.r_squared], [case["r_squared"]])


@pytest.mark.parametrize("case", outside_json("real/r-results.json", []), ids=lambda case: case["r_formula"])
def test_r_results_to_9_digits(slopewise, case):
    result = slopewise.fit(OUTSIDE_DATA / "real" / case["file"], *case["arguments"])
    assert result["n"] == case["n"]
    pairs = zip(
        [result["metrics"], *result["coefficients"]], [case["metrics"], *case["coefficients"]], strict=True
    )
    for found, expected in pairs:
        assert {key: found[key] for key in expected} == to_digits(expected, 9)


@pytest.mark.parametrize("name", AS_SAVED)
def test_files_as_saved(slopewise, name):
    case = AS_SAVED[name]
    result = slopewise.fit(
        OUTSIDE_DATA / "as-saved" / name, "--x", case["x_position"], "--y", case["y_position"]
    )
    assert result["n"] == case["n"]
    assert [c["estimate"] for c in result["coefficients"]] == to_digits([case["intercept"], case["slope"]], 9)


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_files(slopewise, name):
    case, path = AWKWARD[name], OUTSIDE_DATA / "awkward" / name
    if word := case.get("refusal_names"):
        assert word in slopewise.refusal("fit", path, *case["arguments"])
        return
    if name == "long-durations.xlsx" and read_table(path).table.size == 3:
        pytest.xfail("this copy of the file holds three rows of another table, with no durations")
    code, _, err = slopewise("fit", path, *case["arguments"])
    if code and case.get("may_ask"):
        assert "Say which with" in err
        return
    result = slopewise.fit(path, *case["arguments"])
    assert result["n"] == case["n"]
    assert [c["estimate"] for c in result["coefficients"]] == to_digits([case["intercept"], case["slope"]], 9)
