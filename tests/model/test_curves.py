"""Curves: NIST's certified values, the search for starts, and what is said where there is no answer."""

import csv
import math
import random
import sys

import numpy as np
import pytest
import xlsxwriter

from model.data.blocks import BLOCK
from model.data.table import Table
from model.fitting.outcome import refit
from model.formulas.differentiate import derivative
from model.formulas.parse import Parameters, parse
from model.formulas.program import Program
from model.formulas.tree import Parameter
from tests.conftest import OUTSIDE_DATA, converted_by_libreoffice, needs_libreoffice, outside_json
from tests.model import random_curves
from tests.model.helpers import infer, project_of, spec_of, to_digits
from tests.model.test_lab_against_r import LAB

NIST = outside_json("nist-curves/certified.json", {})
X = np.arange(1.0, 13)


def estimates(result, key="estimate"):
    return {c["term"]: c[key] for c in result["coefficients"]}


@pytest.mark.parametrize("start", [0, 1])
@pytest.mark.parametrize("name", NIST)
def test_nist_to_ten_digits_from_both_starts(slopewise, name, start):
    case = NIST[name]
    starts = [f"--start={parameter}={value}" for parameter, value in case["starts"][start].items()]
    result = slopewise.fit(
        OUTSIDE_DATA / f"nist-curves/{name}.csv", "--y", case.get("y", "y"), "--curve", case["curve"], *starts
    )
    assert estimates(result) == to_digits(case["estimates"], 10)
    # Lanczos1's residuals are 9e-14, and its values up to 2.5. So one last bit of exp(), in which Windows
    # differs, is 5e-3 of a residual.
    digits = 9 if name != "Lanczos1" else 2 if sys.platform == "win32" else 3
    assert estimates(result, "std_error") == to_digits(case["std_errors"], digits)


@pytest.mark.parametrize("key", random_curves.SHAPES)
def test_a_named_curve_finds_the_best_fit_without_a_start(key):
    missed = []
    for seed in range(100):
        x, y, truth = random_curves.problem(key, seed)
        fit = refit(table := Table.of({"x": x, "y": y}), spec_of(table, "x", curve=key)).fit
        if fit is None or fit.rmse > random_curves.least_rmse_near(key, x, y, truth) * (1 + 1e-6):
            missed.append(seed)
    assert len(missed) <= 1, missed


@pytest.mark.parametrize(
    ("curve", "y", "wanted"),
    [
        ("y = A * e^(-t/T) * cos(w*t)", 3 * np.exp(-X / 8) * np.cos(0.9 * X), {"A": 3, "T": 8, "w": 0.9}),
        ("V * x / (K + x + x^2 / Ki)", 7 * X / (2 + X + X**2 / 5), {"V": 7, "K": 2, "Ki": 5}),
        ("a + b * max(t - knot, 0)", 1 + 2 * np.maximum(X - 4.5, 0), {"a": 1, "b": 2, "knot": 4.5}),
    ],
)
def test_a_typed_curve_needs_no_start(curve, y, wanted):
    fit = infer({"t": X, "y": y}, "t", curve=curve).fit
    assert dict(zip(fit.names, np.abs(fit.estimates), strict=True)) == to_digits(wanted, 12) and fit.sse == 0


@pytest.mark.parametrize("noise", [1e-9, 0.1])
@pytest.mark.parametrize("curve", ["decay", "a + b * x + c * x^2 + d * exp(-x / tau)"])
def test_many_rows_give_the_fit_of_their_distinct_ones(curve, noise):
    x = np.linspace(0, 5, 50)
    y, times = 1 + 4 * np.exp(-x / 2) + noise * np.random.default_rng(0).normal(size=50), 3 * BLOCK // 50
    few, many = (infer({"x": x.repeat(n), "y": y.repeat(n)}, "x", curve=curve) for n in (1, times))
    assert (
        np.abs(many.fit.estimates - few.fit.estimates)
        < 1e-9 * np.abs(few.fit.estimates) + 1e-4 * few.std_errors * (noise < 0.1)
    ).all()
    shrinking = math.sqrt(few.fit.df_residual / many.fit.df_residual)
    assert many.std_errors == to_digits(few.std_errors * shrinking, 8 if noise == 0.1 else 5)


def test_a_wave_in_timestamps_is_that_of_the_same_wave_from_0():
    y = 3 + np.sin(0.9 * X) + 0.05 * np.random.default_rng(1).normal(size=12)
    near, far = (infer({"x": 600 * X + origin, "y": y}, "x", curve="sine") for origin in (0, 1.7e9))
    assert [*far.fit.estimates[:3], *far.std_errors[:3]] == to_digits(
        [*near.fit.estimates[:3], *near.std_errors[:3]], 6
    )


@pytest.mark.parametrize(
    ("x", "y", "options", "words"),
    [
        (X, 2 * X + 1, ["decay"], "cannot determine c, a"),
        (X, (X > 6) * 1.0, ["logistic"], "cannot determine k, x0"),
        (X, 0 * X + 5, ["gaussian"], "mu, sigma"),
        (X, X**2, ["a * b * x^n"], "cannot determine a, b."),
        (X[:3], X[:3], ["4pl"], "at least 4 points"),
        (X - 6, X, ["4pl"], "where x is negative"),
        (X + 1e9, 2**X, ["exponential"], "counts x from its start"),
        (X, X, ["a * log(-x^2)"], "a value in every row"),
        (X, X, ["a * y"], "is the response"),
        (X, X, ["a * time"], "must use x"),
        (X, X, ["2 * x"], "nothing to fit"),
        (X, X, ["a * [time]"], "no column “time”"),
        (X, X, ["power", "--start", "c=1"], "it has a, b"),
        (X, X, ["power", "--fix", "a=1", "--fix", "b=1"], "leave one free"),
        (X, X, ["power", "--method", "huber"], "by least squares"),
        (X, X, ["power", "--degree", "2"], "no degree"),
    ],
)
def test_what_has_no_answer_is_said_and_not_shown(slopewise, columns_file, x, y, options, words):
    assert words in slopewise.refusal("fit", columns_file(x=x, y=y), "--curve", *options)


def test_a_falling_dose_response_keeps_its_top_on_top(slopewise, columns_file):
    doses = np.array([0, 1, 2, 4, 8, 16, 32])
    path = columns_file(x=doses, y=10 + 90 / (1 + (doses / 5) ** 2))
    wanted = to_digits({"bottom": 10, "top": 100, "EC50": 5, "hill": -2}, 12)
    assert estimates(slopewise.fit(path, "--curve", "4pl")) == wanted
    assert estimates(slopewise.fit(path, "--curve", "4pl", "--fix", "top=100")) == wanted
    assert slopewise.output("fit", path, "--curve", "4pl").startswith("y = 10 + (100 - 10)/(1 + (5/x)^(-2))")


def test_a_typed_curve_of_two_columns_is_saved_and_runs_on_other_data(slopewise, columns_file):
    def data(name, power):
        return columns_file(name, S=X, y=2 * X**power / (1 + X % 3), I=X % 3)

    project = project_of(data("a.csv", 2), "--y", "y", "--curve", "k * S^n / (c + I)", "--fix", "c=1")
    assert estimates(slopewise.fit(project, "--data", data("b.csv", 0.5))) == to_digits(
        {"k": 2, "n": 0.5, "c": 1}, 12
    )


EXPORTED = [
    ["--y", "signal", "--x", "dose", "--curve", "4pl"],
    ["--y", "signal", "--x", "dose", "--curve", "michaelis-menten", "--fix", "Km=4"],
    ["--y", "log(fall)", "--x", "sqrt(x)", "--curve", "gaussian"],
    ["--y", "fall", "--column", "u=x/2", "--curve", "a - b * ln(u) + c * dose"],
]


@pytest.mark.parametrize("options", EXPORTED)
def test_the_python_function(slopewise, options, tmp_path):
    slopewise.output("export", LAB, "python", *options, "--output", path := tmp_path / "f.py")
    exec(path.read_text("utf-8"), scope := {})
    code = scope["predict"].__code__
    for row in slopewise.rows("predict", LAB, LAB, *options)[:3]:
        found = scope["predict"](*(float(row[name]) for name in code.co_varnames[: code.co_argcount]))
        assert found == to_digits(float(row["fitted"]), 12)


@needs_libreoffice
def test_the_spreadsheet_formula(slopewise, tmp_path):
    names, first = [*csv.reader(LAB.read_text().splitlines())][:2]
    with xlsxwriter.Workbook(path := tmp_path / "book.xlsx") as book:
        (sheet := book.add_worksheet()).write_row(0, 0, names)
        sheet.write_row(1, 0, [*map(float, first)])
        for place, options in enumerate(EXPORTED, len(names)):
            slopewise.output("export", LAB, "formula", *options, "--output", text := tmp_path / "f.txt")
            sheet.write_formula(1, place, text.read_text("utf-8").strip(), None, "")
    _, found = csv.reader(converted_by_libreoffice(path, "csv").read_text("utf-8").splitlines())
    wanted = [float(slopewise.rows("predict", LAB, LAB, *options)[0]["fitted"]) for options in EXPORTED]
    assert [*map(float, found[len(names) :])] == to_digits(wanted, 9)


def test_derivatives_agree_with_differences():
    chance, u, checked = random.Random(0), Parameter("u"), 0
    functions = "exp ln log10 log2 sqrt abs sin cos tan asin acos atan -".split()  # noqa: SIM905
    pairs = [
        "({} + {})",
        "({} - {})",
        "({} * {})",
        "({} / {})",
        "({})^({})",
        "min({}, {})",
        "max(0.3, {}, {})",
        "if(u > 0.5, {}, {})",
    ]

    def text(depth):
        if not depth:
            return chance.choice(["u", "u", "2", "0.7"])
        if chance.random() < 0.5:
            return f"{chance.choice(functions)}({text(depth - 1)})"
        return chance.choice(pairs).format(text(depth - 1), text(chance.randrange(depth)))

    for _ in range(400):
        formula, at = parse(written := text(3), Parameters()), chance.uniform(0.1, 0.9)
        above, below = Program(formula, [u]).value([np.array([at + 1e-6, at - 1e-6])]) + np.zeros(2)
        slope = Program(derivative(formula, u), [u]).value([at])
        if np.isfinite([above, below, slope]).all():
            checked += slope != 0
            assert slope == pytest.approx((above - below) / 2e-6, rel=1e-5, abs=1e-7 * max(abs(above), 1)), (
                written
            )
    assert checked > 150
