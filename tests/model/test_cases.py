"""What the numbers mean at the edges: one test for each case in docs/statistics.md."""

import math
from fractions import Fraction

import pytest

from model.base.formatting import share, short
from tests.model.exact import least_squares
from tests.model.helpers import infer, to_digits

X, Y = [1, 2, 3, 4, 5], [1, 3, 2, 3, 5]


def estimates(result):
    return [c["estimate"] for c in result["coefficients"]]


def test_line_and_metrics(slopewise, columns_file):
    result = slopewise.fit(columns_file(x=X, y=Y))
    assert estimates(result) == [0.4, 0.8]
    expected = {"mse": 0.48, "rmse": 0.48**0.5, "mae": 0.64, "r_squared": 8 / 11, "residual_sd": 0.8**0.5}
    assert {key: result["metrics"][key] for key in expected} == to_digits(expected, 14)


def test_test_data_has_its_own_mean_and_may_score_below_zero(slopewise, columns_file):
    result = slopewise.fit(columns_file(x=X, y=Y), "--test", columns_file("test.csv", y=[5, 3], x=[2, 7]))
    assert result["test"] == to_digits({"n": 2, "mse": 9, "rmse": 3, "mae": 3, "r_squared": -8}, 14)


def test_no_intercept_is_uncentred_and_says_so(slopewise, columns_file):
    path = columns_file(x=X, y=Y)
    assert slopewise.fit(path, "--no-intercept")["metrics"]["r_squared"] == to_digits(50**2 / 55 / 48, 14)
    text = slopewise.output("fit", path, "--no-intercept")
    assert "R² (uncentred)" in text and "F (uncentred)" in text


def test_weight_zero_is_removal_and_unit_weights_are_none(slopewise, columns_file):
    weighted = slopewise.fit(columns_file(x=[*X, 9], y=[*Y, 0], w=[1] * 5 + [0]), "--weights", "w")
    plain = slopewise.fit(columns_file(x=X, y=Y))
    assert (weighted["n"], weighted["rows_left_out"]) == (5, 1)
    assert weighted["metrics"] == to_digits(plain["metrics"], 14)


@pytest.mark.parametrize("weights", ["w", "1/w^2"])
def test_a_negative_weight_names_its_row(slopewise, columns_file, weights):
    path = columns_file(x=X, y=Y, w=[1, 1, -2, 1, 1])
    assert "Row 3 has a negative weight" in slopewise.refusal("fit", path, "--weights", weights)


def test_weighted_intervals_need_a_weight_and_ignore_its_scale(slopewise, columns_file):
    def predicted(scale, **new):
        data = columns_file(x=X, y=Y, w=[scale * w for w in (1, 2, 1, 4, 1)])
        return slopewise.rows("predict", data, columns_file("new.csv", x=[2.5], **new), "--weights", "w")[0]

    assert predicted(1)["pi_low"] == "" and predicted(1)["ci_low"] != ""
    assert float(predicted(1e9, w=[2e9])["pi_low"]) == to_digits(float(predicted(1, w=[2])["pi_low"]), 13)


def test_a_transformed_response_comes_back_in_the_datas_units(slopewise, columns_file):
    data = columns_file(x=[1, 2, 3, 4], y=[1, 4, 9, 16.5])
    rows = slopewise.rows("predict", data, columns_file("new.csv", x=[3, -9]), "--y", "sqrt(y)")
    (b, a), _, _ = least_squares([[1] * 4, [1, 2, 3, 4]], [1, 2, 3, math.sqrt(16.5)])
    assert float(rows[0]["fitted"]) == to_digits(float(3 * a + b) ** 2, 14)
    assert rows[1]["fitted"] == ""
    assert "RMSE of sqrt(y)" in slopewise.output("fit", data, "--y", "sqrt(y)")


def test_a_reciprocal_response_keeps_its_interval_in_order(slopewise, columns_file):
    data = columns_file(x=X, y=[0.5, 0.34, 0.25, 0.19, 0.17])
    (row,) = slopewise.rows("predict", data, columns_file("new.csv", x=[3]), "--y", "1/y")
    ends = [float(row[key]) for key in ("pi_low", "ci_low", "fitted", "ci_high", "pi_high")]
    assert ends == sorted(ends)


def test_anova_does_not_depend_on_order(slopewise, columns_file):
    path = columns_file(a=[1, 2, 3, 4, 5, 7], b=[2, 1, 5, 3, 9, 8], y=[1, 3, 2, 3, 5, 9])
    tables = [slopewise.fit(path, "--details", "--x", p, "--x", q)["anova"] for p, q in ("ab", "ba")]
    first, second = ({s["name"]: s["sum_of_squares"] for s in table} for table in tables)
    assert [*first] == ["Regression", "a", "b", "Residual", "Total"]
    assert first == to_digits(second, 13)


@pytest.mark.parametrize(
    ("first", "arguments", "reason"),
    [
        ("", [], "no value for x"),
        (0, ["--x", "log(x)"], "log(x) is undefined"),
        (0, ["--weights", "1/x"], "1/x is undefined"),
    ],
)
def test_unusable_rows_are_counted_with_their_reason(slopewise, columns_file, first, arguments, reason):
    result = slopewise.fit(columns_file(x=[first, *X], y=[7, *Y]), *arguments)
    assert (result["n"], result["rows_left_out"]) == (5, 1)
    assert f"1 row left out: {reason}." in result["notes"]


@pytest.mark.parametrize(
    ("x", "sentence"),
    [
        ([], "no rows of data"),
        ([1], "Add a second point"),
        ([2, 2, 2], "x does not vary"),
        ([0.1] * 3, "x does not vary"),
    ],
)
def test_no_line(slopewise, columns_file, x, sentence):
    assert sentence in slopewise.refusal("fit", columns_file(x=x, y=Y[: len(x)]))


def test_an_exact_fit_even_of_rounded_decimals(slopewise, columns_file):
    result = slopewise.fit(columns_file(x=[0.1, 0.2, 0.3, 0.7], y=[0.3, 0.6, 0.9, 2.1]))
    assert estimates(result) == [0, to_digits(3, 15)]
    assert [(c["std_error"], c["t"], c["p"]) for c in result["coefficients"]] == [(0, None, None)] * 2
    assert [result["metrics"][key] for key in ("residual_sd", "mae", "r_squared", "f_statistic")] == [
        0,
        0,
        1,
        None,
    ]


def test_an_estimate_that_only_the_rounding_of_decimals_keeps_from_zero_is_zero():
    assert infer({"x": [2, 4, 6, 8], "y": [0.21, 0.39, 0.62, 0.81]}).fit.equation() == "y = 0.1015·x + 0"


def test_an_empty_column_is_named(slopewise, columns_file):
    assert "5 rows left out: no value for y" in slopewise.refusal("fit", columns_file(x=X, y=[""] * 5))


def test_as_many_rows_as_coefficients(slopewise, columns_file):
    result = slopewise.fit(columns_file(x=[1, 3], y=[2, 8]))
    assert estimates(result) == [-1, 3]
    assert {c[key] for c in result["coefficients"] for key in ("std_error", "p", "ci_low")} == {None}


def test_constant_y(slopewise, columns_file):
    result = slopewise.fit(columns_file(x=[1, 2, 4], y=[0.1] * 3))
    assert estimates(result) == [0.1, 0]
    assert (result["metrics"]["r_squared"], result["coefficients"][1]["p"]) == (None, None)


@pytest.mark.parametrize("offset", [0, 1e6])
def test_the_later_of_redundant_terms_is_named_and_left_out(slopewise, columns_file, offset):
    a, b = [offset + v for v in (0.1, 0.7, 0.2, 0.9, 0.4)], [offset + v for v in (0.3, 0.1, 0.8, 0.6, 0.7)]
    path = columns_file(a=a, b=b, c=[round(p - q, 6) for p, q in zip(a, b, strict=True)], y=Y)
    result = slopewise.fit(path, "--x", "a", "--x", "b", "--x", "c")
    assert estimates(result) == [*map(float, least_squares([[1] * 5, a, b], Y)[0]), None]
    assert "Left out c" in result["notes"][0]


def test_a_product_of_a_dropped_term_keeps_its_meaning():
    z, x, y = [1, 2, 3, 5, 8, 9], [2, 4, 6, 10, 16, 18], [3, 1, 4, 1, 5, 9]
    fit = infer({"z": z, "x": x, "y": y}, "z", "x", "x^2").fit
    first, second, third = map(float, least_squares([[1] * 6, z, [v * v for v in x]], y)[0])
    assert [*fit.estimates] == to_digits([first, second, math.nan, third], 14)


@pytest.mark.parametrize(
    ("unit", "offset", "y_unit"),
    [(1e-9, 0, 1), (1, 1.7e12, 1), (1e200, 0, 1e200), (1e-200, 0, 1), (1, 1e15, 1e-170)],
)
def test_units_and_offsets_change_no_r_squared_t_or_p(slopewise, columns_file, unit, offset, y_unit):
    result = slopewise.fit(columns_file(x=[offset + unit * x for x in X], y=[y_unit * y for y in Y]))
    slope = result["coefficients"][1]
    assert (result["metrics"]["r_squared"], slope["t"]) == to_digits((8 / 11, math.sqrt(8)), 13)
    assert (slope["estimate"], result["metrics"]["rmse"]) == to_digits(
        (0.8 * y_unit / unit, 0.48**0.5 * y_unit), 13
    )


def test_a_cubic_in_timestamps():
    x, y = [1_700_000_000_000 + 7 * i for i in range(8)], [3, 1, 4, 1, 5, 9, 2, 6]
    expected, sse, _ = least_squares([[Fraction(v) ** k for v in x] for k in range(4)], y)
    fit = infer({"x": x, "y": y}, degree=3).fit
    assert [*fit.estimates, fit.mse] == to_digits([*map(float, expected), float(sse / 8)], 14)


def test_dates_count_days(slopewise, columns_file):
    result = slopewise.fit(columns_file(day=[f"1970-01-0{x + 1}" for x in X], level=Y))
    assert estimates(result) == [0.4, 0.8]
    assert "per day" in result["notes"][0]


def test_levels_are_sorted_and_the_reference_can_be_chosen(slopewise, columns_file):
    path = columns_file(g=["b", "C", "a", "b", "C", "a"], y=[2, 5, 1, 4, 7, 1])
    terms = {c["term"]: c["estimate"] for c in slopewise.fit(path, "--x", "g")["coefficients"]}
    assert [*terms.items()] == [("Intercept", 1), ("g[b]", 2), ("g[C]", 5)]
    assert estimates(slopewise.fit(path, "--x", "g", "--category", "g=C")) == [6, -5, -3]


def test_an_id_is_refused_as_a_category(slopewise, columns_file):
    path = columns_file(name=[*"abcde"], x=X, y=Y)
    assert "“name” is different in every row" in slopewise.refusal("fit", path, "--x", "name")


def test_undefined_is_an_empty_cell_or_a_dash(slopewise, columns_file):
    path = columns_file(x=[1, 3], y=[2, 8])
    assert slopewise.output("fit", path, "--format", "csv").splitlines()[2] == "x,3,,,,,,y,2,0,0"
    text = slopewise.output("fit", path)
    assert "—" in text and "nan" not in text and "inf" not in text


def test_digits_on_screen():
    assert [short(v) for v in (1e-12, -0.0, 12345.678, 0.69282)] == ["1e-12", "0", "12346", "0.6928"]
    assert share(0.9999991) == "0.9999991"
    assert infer({"x": X, "y": [-v for v in Y]}).fit.equation() == "y = -0.8·x - 0.4"


def test_the_equation_has_the_digits_to_reproduce_the_line():
    x = [1.7e12 + 3 * v for v in X]
    slope, intercept = infer({"x": x, "y": Y}).fit.equation().removeprefix("y = ").split("·x - ")
    assert float(slope) * x[0] - float(intercept) == pytest.approx(1.2, abs=0.004)


def test_calibration(slopewise, columns_file):
    path = columns_file(x=[0, 2, 4, 6, 8], y=[0.02, 0.21, 0.39, 0.62, 0.81])
    result = slopewise.fit(path, "--unknown", 0.5, "--unknown", "0.05", "--unknown", "0.9 0.92")
    first, low, high = result["calibration"]["unknowns"]
    assert (first["x"], first["std_error"]) == pytest.approx((4.904523, 0.155705), abs=5e-7)
    assert [u["flags"] for u in (first, high)] == [[], ["outside the standards"]]
    assert "below the quantitation limit" in low["flags"]
    assert result["calibration"]["detection_limit"] == to_digits(
        3.3 * result["metrics"]["residual_sd"] / 0.0995, 13
    )


def test_weighted_calibration_with_replicates(slopewise, columns_file):
    x, y = [1, 2, 5, 10, 20], [0.11, 0.19, 0.52, 0.97, 2.08]
    w = [Fraction(1, v * v) for v in x]
    (b, a), sse, _ = least_squares([[1] * 5, x], y, w)
    x0 = (Fraction(3, 4) - b) / a
    mean = sum(p * q for p, q in zip(w, x, strict=True)) / sum(w)
    sxx = sum(p * (q - mean) ** 2 for p, q in zip(w, x, strict=True))
    error = math.sqrt(sse / 3 * (x0**2 / 2 + 1 / sum(w) + (x0 - mean) ** 2 / sxx)) / a
    result = slopewise.fit(columns_file(x=x, y=y), "--weights", "1/x^2", "--unknown", "0.7 0.8")
    (found,) = result["calibration"]["unknowns"]
    assert (found["x"], found["std_error"]) == to_digits((float(x0), error), 12)


def test_a_row_that_drives_the_slope_is_named(slopewise, columns_file):
    x, y = [*X, 12], [*Y, 5]
    change = abs(float(least_squares([[1] * 6, x], y)[0][1]) / 0.8 - 1)
    findings = slopewise.fit(columns_file(x=x, y=y), "--details")["findings"]
    assert findings[0] == f"Row 6 alone changes the slope by {100 * change:.0f}%."


def test_filters_and_held_out_rows_are_counted_apart(slopewise, columns_file):
    path = columns_file(x=[*X, 6, 7, 8], y=[*Y, 5.2, 8, 0], g=[*"aaaaaaab"])
    result = slopewise.fit(path, "--filter", "g=a", "--filter", "x=..7", "--hold-out-last", 0.375)
    assert (result["n"], result["rows_filtered"], result["rows_excluded"]) == (5, 1, 0)
    assert (result["held_out"]["n"], result["held_out"]["mse"]) == (2, to_digits(2, 13))
