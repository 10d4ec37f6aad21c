"""Rounded tables, LaTeX, ticks and the smoother."""

import math
import shutil
import subprocess

import numpy as np
import pytest

from model import fit
from model.analyses.findings import findings
from model.analyses.smoothing import lowess
from model.base.markup import plain
from model.charts.chart import Axis
from model.charts.figure import Figure
from model.charts.ticks import ticks
from model.files.samples import open_sample
from model.files.writing.latex import latex
from model.files.writing.sheets import delimited, plain_text
from model.reports.rounding import rounded
from model.reports.sheet import Bracketed, PValue, Share, Sheet, Starred
from model.workspace.looks import AxisLook
from model.workspace.state import State


def column(*entries):
    return Sheet("", ["c"], [[entry] for entry in entries])


@pytest.mark.parametrize(
    ("entries", "texts"),
    [
        ([0.0039, 6.7e-4, 1.23456e-5], "0.003900 0.0006700 0.00001235"),
        ([0.0039, 6.7e-14], "3.900e-3 6.700e-14"),
        ([0.8, 0.4], "0.8 0.4"),
        ([62.1, 66.923, 82912.4, 99.996, 0.0, math.nan], "62.10 66.92 82912 100.0 0 —"),
        ([PValue(0.0039), PValue(6.7e-4), PValue(1e-30)], "0.0039 0.0007 <0.0001"),
        ([Share(0.9999987), Share(0.5)], "0.9999987 0.5000"),
    ],
)
def test_a_column_has_one_notation(entries, texts):
    assert [entry.text.replace(" ", "") for (entry,) in rounded(column(*entries), 4).rows] == texts.split()


def test_decimal_points_line_up():
    lines = plain_text(column(1234.5, Starred(-0.0123, 0.001), Bracketed(12.5))).splitlines()[2:]
    assert len({line.index(".") for line in lines}) == 1


def test_a_spreadsheet_takes_a_rounded_figure_for_what_it_is():
    sheet = rounded(column(Starred(-5.5, 0.02), Bracketed(1.5), 12345), 4)
    assert delimited(sheet, "\t", ",").split() == ["c", "−5,5*", "[1,5]", "12345"]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
@pytest.mark.parametrize(
    ("name", "package"),
    [("ΔT_max (°C) x² ȳ CO₂ µΩ √λ ± 5% & é", ""), ("Δ温度（℃）", r"\usepackage{CJKutf8}"), ("Δ温度", None)],
)
def test_the_latex_table_compiles(tmp_path, name, package):
    """Without a package named, the file is compiled by itself."""
    if (
        package != ""
        and subprocess.run(["kpsewhich", "gbsnu4e.tfm"], capture_output=True, check=False).returncode
    ):
        pytest.skip("LaTeX lacks Chinese")
    rows = [["[a]", Starred(1.5e-12, 0.001), PValue(1e-9)], [name, Bracketed(-2.25), 12345]]
    (tmp_path / "table.tex").write_text(
        latex(Sheet("", [name, "χ²", "p"], rows, [name, "* p < 0.05"])), "utf-8"
    )
    paper = rf"\documentclass{{article}}{package}\begin{{document}}\input{{table}}\end{{document}}"
    (tmp_path / "paper.tex").write_text(paper)
    command = ["pdflatex", "-interaction=nonstopmode", "table" if package is None else "paper"]
    done = subprocess.run(
        command, cwd=tmp_path, capture_output=True, text=True, errors="replace", check=False
    )
    assert done.returncode == 0, done.stdout[-900:]


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_the_smoother_is_rs():
    x = np.sort(np.random.default_rng(0).uniform(0, 9, 40).round(1))
    y = np.sin(x) + np.random.default_rng(1).normal(0, 0.3, 40)
    vectors = ", ".join(f"c({', '.join(map(str, values.tolist()))})" for values in (x, y))
    command = ["Rscript", "-e", f"cat(sprintf('%.15g', lowess({vectors}, iter = 0, delta = 0)$y))"]
    found = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert lowess(x, y, x) == pytest.approx([*map(float, found)], abs=1e-7)


@pytest.mark.parametrize(
    ("ends", "labels"),
    [
        ((-2.1, 2.1), "0.01 0.1 1 10 100"),
        ((0, 1.4), "1 2 5 10 20"),
        ((-9.5, -5.5), "10⁻⁹ 10⁻⁸ 10⁻⁷ 10⁻⁶"),
        ((2, 2.2), "100 110 120 130 140 150"),
    ],
)
def test_log_ticks(ends, labels):
    found = ticks(Axis(may_be_log=True, look=AxisLook("", log=True)), *ends, 500, across=True)
    assert [text for _, text in found if text] == labels.split()


def test_the_equation_follows_the_titles_and_spares_other_names():
    data = {"t (s)": [1, 2, 3, 4, 5, 7], "g": [*"tutuut"], "y": [1, 3, 2, 3, 5, 9]}
    state, figure = (
        fit(data, "y", ["t (s)", "t (s)^2", "g"], category="g=u")._state,
        Figure(x_label="τ (ms)", y_label="a - b"),
    )
    equation = figure.captions(state)[0]
    assert equation.startswith("(a - b) = ") and all(part in equation for part in ("·τ ", "·τ² ", "·g[t] "))


@pytest.mark.parametrize(
    ("term", "labels", "caption"),
    [
        ("x", ("ln (speed)", "浓度（mg/L）"), "浓度 = 2e−9·ln (speed)"),
        ("x", ("c (A)", "c (B)"), "c (B) = 2e−9·c (A)"),
        ("x^2", ("v^{2}", ""), "·(v2)²"),
        ("x", ("^{}", " "), "y = 2e−9·x"),
        ("log(x)", (None, None), "·ln(x)"),
        ("day", ("Year", None), "Year counts from 1970-01-01 (unit: day)"),
    ],
)
def test_a_caption_stays_true_under_other_titles(term, labels, caption):
    data = {"x": [1, 2, 3], "day": np.arange(20_000, 20_003).astype("M8[D]"), "y": [2e-9, 4e-9, 6e-9]}
    found = Figure(x_label=labels[0], y_label=labels[1]).captions(
        fit(data, "y", term, per="day" if term == "day" else None)._state
    )
    assert caption in plain(" ".join(found)).replace(" × 10", "e")


def test_a_tiny_metric_leaves_the_others_plain():
    assert "0.72727" in repr(fit({"x": [1, 2, 3, 4, 5], "y": [1e-19, 3e-19, 2e-19, 3e-19, 5e-19]}))


def test_the_sample_of_two_predictors_raises_no_finding():
    (finding,) = findings(State.solved(open_sample("two-predictors")).required())
    assert finding.sentence.startswith("No single row")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--x-log --x-range 0..5", "above 0"),
        ("--y-range 5..1", "lower value"),
        ("--x-range 5", "LOW..HIGH"),
        ("--linearised", "needs a transform"),
        ("--plot residuals --y-log", "cannot be set"),
    ],
)
def test_what_an_axis_cannot_do_is_refused(slopewise, columns_file, tmp_path, options, words):
    path = columns_file(x=[1, 2, 3], y=[1, 3, 4])
    assert words in slopewise.refusal(
        "export", path, "figure", "--output", tmp_path / "f.png", *options.split()
    )
