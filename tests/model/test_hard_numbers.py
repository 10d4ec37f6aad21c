"""Figures that are easy to get plausibly wrong. Expected values come from exact fractions and from R."""

import itertools
import math
import subprocess
from dataclasses import replace

import numpy as np
import pytest

from model import LinearRegression, SimpleLinearRegression
from model.analyses.scoring import HoldOut
from model.base.errors import InputError
from model.charts.catalogue import chart_named
from model.data import edits
from model.data.column import Cells
from model.data.entry import typed_cell
from model.data.table import Table
from model.editing import column_edits, document_edits
from model.reading.reader import read_pasted
from model.reports.comparison import comparison_table
from model.workspace.document import Document
from model.workspace.state import State
from tests.conftest import needs_r
from tests.model.exact import least_squares
from tests.model.helpers import infer, spec_of, to_digits


@pytest.mark.parametrize("waves", [1, 3])
def test_equal_text_is_one_level_however_rarely_it_repeats(slopewise, columns_file, waves):
    ids = [f"U{i}" for _ in range(waves) for i in range(7000)]
    path = columns_file(id=ids, x=range(len(ids)), y=[i * i % 11 for i in range(len(ids))])
    assert slopewise.fit(path, "--filter", "id=U1,U2")["n"] == 2 * waves
    column = read_pasted(path.read_text()).table.columns[0]
    assert typed_cell(column, "U6999").values == [column.values.at(6999)]


def test_an_accent_is_the_same_however_it_is_encoded(slopewise, file):
    path = file("g,y\nZu\u0308rich,1\nZürich,3\nBern,5\nBern,7\n")
    assert [c["estimate"] for c in slopewise.fit(path, "--x", "g")["coefficients"]] == [6, -4]


@needs_r
def test_anova_of_nested_categories_is_drop1_in_any_order(slopewise, tmp_path):
    script = (
        "d <- transform(ChickWeight, Chick = as.character(Chick));"
        "write.csv(d, 'chicks.csv', row.names = FALSE);"
        "a <- drop1(lm(weight ~ Time + Diet + Chick, d), test = 'F');"
        "cat(format(c(a[c('Time', 'Chick'), 'F value'], a[-1, 'Df']), digits = 15))"
    )
    out = subprocess.run(["Rscript", "-e", script], cwd=tmp_path, capture_output=True, text=True, check=True)
    time_f, chick_f, *dfs = map(float, out.stdout.split())
    assert dfs == [1, 0, 46]
    for order, diet in itertools.product(itertools.permutations(["Time", "Diet", "Chick"]), "13"):
        model = [f"--x={name}" for name in order] + ["--category", f"Diet={diet}", "--category", "Chick"]
        result = slopewise.fit(tmp_path / "chicks.csv", "--y", "weight", *model, "--details")
        rows = {row["name"]: row for row in result["anova"]}
        assert [rows[name]["df"] for name in ("Time", "Diet", "Chick")] == dfs and rows["Diet"]["f"] is None
        assert [rows["Time"]["f"], rows["Chick"]["f"]] == to_digits([time_f, chick_f], 10)
        assert all((term["vif"] is None) == (term["term"] != "Time") for term in result["terms"])


def test_a_product_with_an_empty_cell_is_tested_the_same_from_any_reference(slopewise, columns_file):
    cells = [(g, h) for g in "abc" for h in "pqr" if (g, h) != ("a", "p")] * 3
    y = np.random.default_rng(0).normal(size=len(cells)).tolist()
    g, h = zip(*cells, strict=True)

    def sse(*names):
        keys = [tuple(cell["gh".index(part)] for part in name) for cell in cells for name in names]
        dummies = [
            [key == wanted for key in keys[i :: len(names)]] for i in range(len(names)) for wanted in {*keys}
        ]
        x = np.array(dummies, float).T
        return np.sum((y - x @ np.linalg.lstsq(x, y)[0]) ** 2)

    for reference in "abc":
        model = (
            "--y",
            "y",
            "--x",
            "g",
            "--x",
            "h",
            "--x",
            "g:h",
            "--category",
            f"g={reference}",
            "--details",
        )
        rows = slopewise.fit(columns_file(g=g, h=h, y=y), *model)["anova"][1:4]
        assert [row["df"] for row in rows] == [2, 2, 3]
        expected = [sse("h") - sse("g", "h"), sse("g") - sse("g", "h"), sse("g", "h") - sse("gh")]
        assert [row["sum_of_squares"] for row in rows] == to_digits(expected, 9)


def test_a_new_row_that_breaks_a_tie_of_the_data_is_outside_it(slopewise, columns_file):
    data = columns_file(a=[1, 2, 3, 4], b=[2, 4, 6, 8], y=[1, 3, 2, 5])
    new = columns_file("new.csv", a=[2.5, 2.5], b=[5, 3])
    assert (
        "1 new row is outside the data's range: row 2" in slopewise("predict", data, new, "--x=a", "--x=b")[2]
    )


@pytest.mark.parametrize(
    ("wanted", "n"),
    [("2024-01-01..2024-01-02", 8), ("..2024-01-02 00:00", 5), ("2024-01-02", 4), ("2024-01-02 06:00..", 7)],
)
def test_a_date_filters_last_day_counts_whole(slopewise, columns_file, wanted, n):
    moments = [f"2024-01-0{day} {hour:02}:00" for day in (1, 2, 3) for hour in (0, 6, 12, 23)]
    assert slopewise.fit(columns_file(t=moments, y=range(12)), "--filter", f"t={wanted}")["n"] == n


def test_every_outlier_is_named(slopewise, columns_file):
    y = np.random.default_rng(0).uniform(-1, 1, 400)
    y[[10, 200, 333]] = 9, -8, 7
    result = slopewise.fit(columns_file(x=range(400), y=y.tolist()), "--details")
    assert [row["row"] for row in result["outliers"]] == [11, 201, 334]
    assert any(finding.startswith("Rows 11, 201, 334 lie") for finding in result["findings"])


def test_an_outlier_is_named_when_the_other_rows_fit_exactly(slopewise, columns_file):
    result = slopewise.fit(columns_file(x=range(9), y=[0, 1, 2, 3, 50, 5, 6, 7, 8]), "--details")
    assert [row["row"] for row in result["outliers"]] == [5]


@pytest.mark.parametrize("count", [14, 20])
def test_the_correlations_hold_every_pair(count):
    data = np.random.default_rng(0).normal(size=(count, 30))
    table = Table.of({f"c{i}": column for i, column in enumerate(data)})
    state = State.solved(Document(table, spec_of(table, y="c0")))
    if count <= 16:
        found = chart_named(state, "correlations").matrix
    else:
        found = np.block(
            [[chart_named(state, f"correlations:{i},{j}").matrix for j in (1, 2)] for i in (1, 2)]
        )
        with pytest.raises(InputError, match="2 pages"):
            chart_named(state, "correlations")
    assert found == pytest.approx(np.corrcoef(data), abs=1e-12)


def far_data(far, size=40):
    random = np.random.default_rng(1)
    a, b, noise = random.normal(size=(3, size)).tolist()
    y = [3 + 2 * u - v + e for u, v, e in zip(a, b, noise, strict=True)]
    a[7], b[7], y[7] = far, far / 4, 1.75 * far
    return a, b, y


@pytest.mark.parametrize("far", [1e8, 1e12, 1e16, 1e40, 1e200])
@pytest.mark.parametrize("terms", [("a",), ("a", "b")])
@pytest.mark.parametrize("weighted", [False, True])
def test_one_far_point_hides_nothing_of_the_others(far, terms, weighted):
    a, b, y = far_data(far)
    weights = [4.0 ** (i % 3) for i in range(len(y))] if weighted else [1] * len(y)
    columns = [[1] * len(y), a, b][: len(terms) + 1]
    estimates, sse, inverse = least_squares(columns, y, weights)
    inference = infer({"a": a, "b": b, "w": weights, "y": y}, *terms, weights="w" if weighted else None)
    variance = sse / (len(y) - len(columns))
    assert [*inference.fit.estimates] == to_digits([*map(float, estimates)], 12)
    assert inference.fit.residual_sd == to_digits(math.sqrt(variance), 12)
    assert inference.std_errors[0] == to_digits(math.sqrt(variance * inverse[0]), 12)
    fitted = [
        sum(e * type(e)(column[i]) for e, column in zip(estimates, columns, strict=True)) for i in range(40)
    ]
    mae = sum(w * abs(type(f)(v) - f) for w, v, f in zip(map(int, weights), y, fitted, strict=True)) / sum(
        weights
    )
    assert inference.mae == to_digits(float(mae), 12)


@pytest.mark.parametrize("size", [40, 40_000])
def test_the_estimators_heed_a_far_point_too(size):
    a, b, y = far_data(1e16, size)
    line = SimpleLinearRegression().fit(a, y)
    assert [line.b_, line.a_] == to_digits([*map(float, least_squares([[1] * size, a], y)[0])], 12)
    plane = LinearRegression().fit(np.transpose([a, b]), y)
    assert [*plane.theta_] == to_digits([*map(float, least_squares([[1] * size, a, b], y)[0])], 12)


def test_an_exact_line_and_a_repeated_column_stay_so_beside_a_far_point():
    x = [0.1, 0.2, 0.3, 0.7, 1.1, 1e16]
    fit = infer({"x": x, "twice": [3 * v for v in x], "y": [0.3 * v + 0.1 for v in x]}, "x", "twice").fit
    assert (fit.residual_sd, fit.redundant) == (0, ["twice"]) and [*fit.estimates[:2]] == to_digits(
        [0.1, 0.3], 14
    )


def test_a_point_too_far_for_doubles_is_refused():
    with pytest.raises(InputError, match="too far from the others"):
        infer({"x": [1, 2, 3, 4, 1e300], "y": [1, 3, 2, 5, 1e300]}, "x")


def test_a_row_that_decides_the_slope_alone_is_a_finding(slopewise, columns_file):
    result = slopewise.fit(columns_file(x=[8, 8, 8, 8, 19], y=[6, 5, 7, 8, 12]), "--details")
    assert result["findings"][0].startswith("Row 5 decides a coefficient alone")


@pytest.fixture
def pinned():
    table = Table.of(dict(zip("aby", np.random.default_rng(0).normal(size=(3, 40)), strict=True)))
    return document_edits.pin(Document(table, spec_of(table, "a", "b")))


def compared(document):
    return comparison_table(State.solved(document))


def test_identical_models_are_called_the_same(pinned):
    retyped = edits.set_cells(pinned.table, np.array([0]), {0: Cells(9)})
    retyped = edits.set_cells(retyped, np.array([0]), {0: Cells(pinned.table[0].values.at(0))})
    reordered = pinned.with_spec(spec_of(pinned.table, "b", "a"))
    for document in (
        pinned,
        replace(pinned, table=retyped),
        reordered,
        column_edits.rename_column(pinned, 0, "z"),
    ):
        sheet = compared(document)
        assert "The two are the same model" in sheet.notes[0]
        assert [row[1] for row in sheet.rows] == to_digits([row[2] for row in sheet.rows], 12)


def test_a_comparison_follows_a_new_split(pinned):
    document = document_edits.hold_out(pinned.with_spec(spec_of(pinned.table, "a")), HoldOut(0.25))
    sheet = compared(document)
    assert ("Rows used", 30, 30) in sheet.rows and "F(1, 27)" in sheet.notes[0]
