"""Uncertainties, derived values, the way that results are written, and calibration."""

import math
import statistics
from datetime import datetime, timedelta

import numpy as np
import pytest

from model.base.formatting import with_error
from model.cli.arguments import parse
from model.cli.loading import load
from model.data.table import Table
from model.design.naming import transformed_name
from model.editing import column_edits, document_edits, formula_edits
from model.editing.spec_edits import swapped
from model.fitting.outcome import refit
from model.fitting.uncertainties import likely_sd
from model.methods.errors_in_x.deming import Deming
from model.reports.comparison import comparison_table
from model.workspace.document import Document
from model.workspace.state import State
from tests.model.helpers import infer, project_of, spec_of, to_digits, values

PENDULUM = {
    "L (m)": [0.2, 0.4, 0.6, 0.8, 1.0],
    "t10 (s)": [9.1, 12.6, 15.6, 17.9, 20.1],
    "u(t10) (s)": [0.1, 0.1, 0.2, 0.1, 0.2],
}


@pytest.mark.parametrize(
    ("value", "error", "text"),
    [
        (9.8412, 0.0871, "9.84 ± 0.09"), (9.8412, 0.0234, "9.841 ± 0.023"), (9.8412, 0.0961, "9.84 ± 0.10"),
        (-0.001, 0.4, "0.0 ± 0.4"), (1234.5, 46, "1230 ± 50"), (6.626e-34, 2e-36, "(6.626 ± 0.020) × 10⁻³⁴"),
        (2.998e8, 4e5, "(2.998 ± 0.004) × 10⁸"), (2.5, 0, "2.5"), (2.5, math.nan, "2.5"),
    ],
)  # fmt: skip
def test_a_result_is_rounded_to_its_error(value, error, text):
    assert with_error(value, error) == text


@pytest.mark.parametrize(
    ("name", "power", "text"),
    [
        ("t", 2, "t²"),
        ("T (s)", 2, "T² (s²)"),
        ("v (m/s)", -2, "1/v² (s²/m²)"),
        ("t / 10", 3, "(t / 10)³"),
        ("x", 1.5, "x^1.5"),
    ],
)
def test_people_get_powers_in_superscript(name, power, text):
    assert transformed_name(name, power) == text


def test_programs_keep_the_caret(slopewise, columns_file):
    path = columns_file(x=[1, 2, 3, 4], y=[1, 4, 8, 17])
    assert slopewise.fit(path, "--x", "x²")["coefficients"][1]["term"] == "x^2"
    assert slopewise.rows("fit", path, "--y", "y^2", "--format", "csv")[0]["response"] == "y^2"
    assert "·x²" in slopewise.output("fit", path, "--degree", 2)


@pytest.mark.parametrize(
    ("formula", "unit"),
    [
        ("4*pi^2/slope", " m/s²"),
        ("-intercept/slope", " m"),
        ("slope - 400", " s²/m"),
        ("sqrt(intercept^2)", " s²"),
        ("100/slope", ""),
        ("slope + intercept", ""),
    ],
)
def test_a_derived_value_has_a_unit_only_where_that_is_certain(slopewise, columns_file, formula, unit):
    text = slopewise.output("fit", columns_file(**PENDULUM), "--y", "t10 (s)^2", "--derive", f"g = {formula}")
    (line,) = (line.split(", from")[0] for line in text.splitlines() if line.startswith("g = "))
    assert line.split(" ± ")[1].lstrip("0123456789.") == unit


def test_derived_values_build_on_each_other_follow_a_rename_and_reach_the_csv(slopewise, columns_file):
    def renamed(document):
        return column_edits.rename_column(document, 0, "dose (g)")

    options = ["--degree", 2, "--derive", "top = -[x] / (2 * [x^2])", "--derive", "2 * top"]
    project = project_of(columns_file(x=[0, 1, 2, 3], y=[0, 5, 8, 9]), *options, change=renamed)
    rows = slopewise.rows("fit", project, "--format", "csv")
    assert [(row["term"], float(row["estimate"])) for row in rows[3:]] == [("top", 3), ("2 * top", 6)]


@pytest.mark.parametrize(
    ("names", "owner", "found"),
    [
        (["t (s)", "u(t) (s)", "x"], "t (s)", "u(t) (s)"),
        (["x", "y", "σ"], "y", "σ"),
        (["x", "y", "σ"], "x", None),
        (["x", "± (m)", "y", "± (s)"], "x", "± (m)"),
        (["x", "y", "xerr", "dy"], "y", "dy"),
        (["T", "t", "σ_t", "T error"], "T", "T error"),
        (["m", "L (m)", "error (m)"], "m", None),
        (["y", "error (%)"], "y", None),
        (["L (m)", "u(L) (mm)"], "L (m)", None),
        (["y", "95% CI"], "y", None),
    ],
)
def test_a_column_of_uncertainties_is_known_by_its_name(names, owner, found):
    table = Table.of({name: [1] for name in names})
    assert likely_sd(table, table.named(owner)) is table.named(found or "")


def test_a_sources_uncertainty_is_carried_through_a_formula_and_follows_its_change(slopewise, columns_file):
    path = columns_file(**PENDULUM)
    options = [
        "--column",
        "T=[t10 (s)]/10",
        "--column",
        "T2=T^2",
        "--y",
        "T2",
        "--x",
        "L (m)",
        "--sd",
        "u(t10) (s)",
    ]
    t, u = np.array(PENDULUM["t10 (s)"]), np.array(PENDULUM["u(t10) (s)"])
    document = load(parse(["fit", str(path), *options])).document
    assert np.array(values(document.table, -1)) == to_digits(2 * t * u / 100, 14)
    document = formula_edits.with_formula(document, 3, "", "[t10 (s)] / 20")
    assert np.array(values(document.table, -1)) == to_digits(2 * t * u / 400, 14)
    direct = slopewise.fit(path, "--y", "t10 (s)^2", "--sd", "u(t10) (s)")
    assert slopewise.fit(path, *options)["metrics"]["chi_squared"] == to_digits(
        direct["metrics"]["chi_squared"], 11
    )


def test_known_uncertainties_give_errors_even_to_two_points():
    inference = infer({"x": [0, 2], "y": [1, 5], "s": [0.3, 0.4]}, "x", sd="s")
    assert ([*inference.std_errors], inference.why_undefined) == (to_digits([0.3, 0.25], 14), "")


def test_a_new_readings_uncertainty_goes_through_the_transform(slopewise, columns_file):
    path = columns_file(x=[1, 4, 9], y=[1, 2, 3], s=[1e-9] * 3)
    (row,) = slopewise.rows(
        "predict", path, columns_file("n.csv", x=[25], s=[0.1]), "--y", "y^2", "--sd", "s"
    )
    assert float(row["pi_high"]) ** 2 == to_digits(
        25 + 2 * 5 * 0.1 * statistics.NormalDist().inv_cdf(0.975), 9
    )


@pytest.mark.parametrize("unit", [1e-100, 1, 1e100])
def test_yorks_and_demings_lines_are_the_same_from_either_side(unit):
    x, e, f, sx, sy = np.random.default_rng(2).uniform(0.5, 1.5, (5, 30))
    columns = {"x": (1e6 + 5 * x + e) * unit, "y": 9 - 8 * x + f, "sx": sx * unit, "sy": sy}
    ours, theirs = infer(columns, "x", sd="sy", x_sd="sx"), infer(columns, "y", y="x", sd="sx", x_sd="sy")
    assert ours.fit.estimates[1] * theirs.fit.estimates[1] == to_digits(1, 12)
    assert (ours.fit.chi_squared, ours.t[1]) == to_digits((theirs.fit.chi_squared, theirs.t[1]), 9)
    even = infer(columns | {"sx": 0 * sx + 1, "sy": 0 * sy + 1}, "x", sd="sy", x_sd="sx")
    assert infer(columns, "x", method="deming").fit.estimates == to_digits(even.fit.estimates, 11)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--sd", "bad"], "Row 2 has a negative uncertainty"),
        (["--sd", "s", "--x-sd", "bad"], "Row 2 has a negative uncertainty"),
        (["--sd", "s", "--weights", "s"], "one or the other"),
        (["--x-sd", "s"], "in y too"),
        (["--sd", "s", "--x-sd", "s", "--degree", 2], "one slope"),
        (["--sd", "s", "--x-sd", "s", "--robust", "HC3"], "has no HC3"),
        (["--sd", "u(y) (mm)"], "different units"),
        (["--scale-errors"], "--sd"),
        (["--sd", "s", "--x-sd", "s", "--method", "deming", "--ratio", 2], "cannot use uncertainties in x"),
        (["--ratio", 2], "not a setting"),
        (["--method", "deming", "--ratio", 0], "above 0"),
        (["--derive", "r = 1/slop"], "it has slope, intercept"),
        (["--derive", "r = ln(-slope)"], "undefined"),
    ],
)
def test_refusals(slopewise, columns_file, options, words):
    path = columns_file(
        **{"x": [1, 2, 3], "y (m)": [1, 3, 4], "s": [1, 1, 2], "bad": [1, -1, 1], "u(y) (mm)": [1] * 3}
    )
    assert words in slopewise.refusal("fit", path, "--y", "y (m)", "--x", "x", *options)


@pytest.mark.parametrize(
    ("reading", "x", "flags"),
    [(5, None, ["two solutions, 1 and 5"]), (10, None, ["no solution: the fit never gives this reading"]),
     (2.75, 0.5, []), (-7, None, ["two solutions, -1 and 7"])],
)  # fmt: skip
def test_a_reading_on_a_fit_that_turns(slopewise, columns_file, reading, x, flags):
    path = columns_file(x=[0, 1, 2, 3, 4, 5], y=[0, 5, 8, 9, 8, 5])
    (found,) = slopewise.fit(path, "--degree", 2, f"--unknown={reading}")["calibration"]["unknowns"]
    assert (found["x"], found["flags"]) == (x and to_digits(x, 14), flags)


def test_beyond_the_standards_a_curve_is_followed_as_far_as_it_goes(slopewise, columns_file):
    path = columns_file(x=[1, 2, 3, 5, 9], y=[10 * x / (2 + x) for x in (1, 2, 3, 5, 9)])
    found = slopewise.fit(path, "--curve", "michaelis-menten", "--unknown", 9.9, "--unknown", 11)[
        "calibration"
    ]["unknowns"]
    assert [(u["x"], u["flags"][0][:11]) for u in found] == [
        (to_digits(198, 11), "outside the"),
        (None, "no solution"),
    ]


def test_the_limits_sd_stays_as_chosen_under_weights(slopewise, columns_file):
    x, y = np.array([0, 0, 0, 1, 2, 4, 8]), np.array([0.02, 0.05, 0.02, 1.1, 1.9, 4.2, 7.7])
    path, options = columns_file(x=x, y=y), ["--weights", "1/x", "--unknown", 3]
    (intercept, slope), found = slopewise.fit(path, *options)["coefficients"], {}
    for source in ("residual", "intercept", "blanks"):
        limit = slopewise.fit(path, *options, "--limit-sd", source)["calibration"]["detection_limit"]
        found[source] = limit * slope["estimate"] / 3.3
    misses = (y - intercept["estimate"] - slope["estimate"] * x)[3:]
    wanted = {
        "residual": math.sqrt(misses @ misses / 2),
        "intercept": intercept["std_error"],
        "blanks": statistics.stdev(y[:3]),
    }
    assert found == to_digits(wanted, 12)
    assert slopewise.fit(path, *options)["calibration"]["limit_sd"] == "residual"


def test_numbers_typed_for_dates_keep_their_unit(slopewise, columns_file):
    def wave(name, hours):
        times = [datetime(2024, 1, 1) + timedelta(hours=hour) for hour in range(hours)]
        return columns_file(name, t=times, y=[3 * math.sin(math.tau * hour / 12.4) for hour in range(hours)])

    path, options = wave("short.csv", 40), ["--curve", "sine", "--fix", "period=12.4"]
    for given in (options, ["--derive", "slope * 24"]):
        assert "--per" in slopewise.refusal("fit", path, *given)
    result = slopewise.fit(project_of(path, "--curve", "sine"), *options[2:], "--data", wave("long.csv", 100))
    assert (result["per"], result["coefficients"][1]["estimate"]) == ("hour", to_digits(3, 8))


def test_swapping_x_and_y_keeps_demings_line():
    table = Table.of({"x": [1, 2, 3, 4, 5], "y": [1, 3, 2, 4, 5.5]})
    spec = spec_of(table, "x").with_method(Deming(4))
    slopes = [refit(table, one).fit.estimates[1] for one in (spec, swapped(spec, table))]
    assert math.prod(slopes) == to_digits(1, 14)


def test_a_relative_or_a_negative_uncertainty_is_refused_through_a_formula_too(slopewise, columns_file):
    path = columns_file(**{"x": [1, 2, 3], "t": [1, 3, 4], "u(t)": [1, -1, 1], "u(t) (%)": [2] * 3})
    options = ["fit", path, "--column", "T=-t/10", "--y", "T", "--x", "x", "--sd"]
    assert "Row 2 has a negative" in slopewise.refusal(*options, "u(t)")
    assert "t * [u(t) (%)] / 100" in slopewise.refusal(*options, "u(t) (%)")


@pytest.mark.parametrize("weights", ["1/y^2", "1/rate^2"])
def test_weights_may_follow_the_response(slopewise, columns_file, weights):
    result = slopewise.fit(columns_file(conc=[1, 2, 3], rate=[1, 3, 4]), "--weights", weights)
    assert (result["response"], result["notes"]) == ("rate", ["Weighted by 1/rate^2."])


def test_with_known_uncertainties_fits_are_compared_by_chi_squared():
    columns = {"x": [-1, 0, 1], "y": [1, 0, 1], "s": [0.5] * 3}
    table = Table.of(columns)
    line, parabola = (spec_of(table, "x", sd="s", degree=degree) for degree in (1, 2))
    state = State.solved(document_edits.pin(Document(table, line)).with_spec(parabola))
    p = 2 * statistics.NormalDist().cdf(-math.sqrt(8 / 3))
    assert f"Δχ²(1) = 2.667, p = {p:.3g}" in comparison_table(state).notes[0]


def test_yorks_line_has_a_finding_and_no_standardised_slope(slopewise, columns_file):
    path = columns_file(x=[1, 2, 3, 4], y=[1, 3, 2, 4], s=[0.5] * 4)
    result = slopewise.fit(path, "--sd", "s", "--x-sd", "s", "--details")
    assert result["findings"] and "terms" not in result
