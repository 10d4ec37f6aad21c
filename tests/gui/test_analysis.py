"""Terms, diagnostics, prediction, calibration and comparison, as a user reaches them."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from gui.dialogs.row_filter import FilterDialog
from model.charts.shapes import Marker
from model.reports.sheet import for_reading
from tests.model.test_against_r import DATA, NEW, R


def r_model(arguments):
    return next(model for model in R["models"] if model["arguments"] == arguments)


def shown(values, digits):
    return [for_reading(float(value), digits) for value in values]


@pytest.fixture
def analyst(user):
    user.open(DATA)
    user.window.sidebar.choices.more.click()
    return user


def test_a_category_its_product_and_the_comparison(analyst):
    user, predictors = analyst, analyst.window.sidebar.choices.predictors
    user.tick_predictors("g")
    user.keys("Ctrl+P")
    user.pick(predictors.chips[0].button.menu(), "Add its product with", "g")
    expected = r_model("--x a --x g --x a:g")
    assert user.column(1, user.window.sidebar.results.coefficients) == shown(
        [c[0] for c in expected["coefficients"]], 4
    )
    assert (
        f"F(2, 40) = {for_reading(expected['anova'][2][2])}" in user.panel("Compare").sections[0].notes.text()
    )
    user.pick(predictors.chips[1].button.menu(), "Reference level", "west")
    assert user.column(0, user.window.sidebar.results.coefficients)[2:4] == ["g[north]", "g[south]"]
    user.click_cell(0, 0)
    user.keys("Ctrl+D")
    assert "they use different rows" in user.panel("Compare").sections[0].notes.text()


def test_weights_robust_errors_and_influence_columns(analyst):
    user, options, expected = (
        analyst,
        analyst.window.sidebar.choices.options,
        r_model("--x a --weights 1/x^2"),
    )
    user.choose(options.weights, "1/x²")
    user.choose(options.error_choice.kind, "Robust, HC3")
    assert user.column(2, user.window.sidebar.results.coefficients) == shown(
        expected["robust"]["HC3"]["std_error"], 4
    )
    user.command("cooks_distance")
    assert user.column(8)[:11] == [*(f"{d:.4f}" for d in expected["cooks_distance"][:10]), "—"]


def test_predicting_typed_values_a_blank_row_and_a_file(analyst, answers):
    user, expected = analyst, r_model("--x a")
    panel = user.panel("Predict")
    table, blank_rows = (section.view for section in panel.sections)
    user.click_cell(0, 0, table)
    user.type("2.5\n11\n")
    rows = [[user.cell(row, column, table) for column in (1, 4, 5)] for row in (0, 1)]
    assert rows == [shown(row, 5) for row in expected["prediction"]]
    assert user.column(6, table)[:2] == ["", "outside the data"] and user.column(0, blank_rows) == ["11"]
    user.tick_predictors("g")
    assert user.cell(0, 7, table) == "needs g"
    user.click_cell(0, 1, table)
    user.type("east\n")
    assert [user.cell(0, column, table) for column in (1, 2, 7)] == ["east", "—", "unknown g"]
    answers.append(NEW)
    user.window.replacing.pick_side_table("new_rows", "Predict")
    user.settle()
    assert user.column(1, table) == ["west", "north", ""]


def test_calibration_with_pasted_unknowns(user):
    user.load(x=[0, 2, 4, 6, 8], y=[0.02, 0.21, 0.39, 0.62, 0.81])
    table = user.panel("Calibrate").sections[0].view
    user.click_cell(0, 0, table)
    QApplication.clipboard().setText("Name\tReading\tDilution\nA\t0.5\t1\nB\t0,5\t10\nC\t0.9 0.92\t\n")
    user.keys("Ctrl+V")
    assert (user.column(3, table)[:2], user.column(4, table)[:2]) == (
        ["4.9045", "49.045"],
        ["0.15571", "1.5571"],
    )
    assert user.cell(2, 7, table) == "outside the standards"
    user.press(8, 0.81)
    user.move(8, 0.7)
    assert float(user.cell(0, 3, table)) > 5.2
    user.release()
    user.keys("Ctrl+Z", "Ctrl+Z")
    assert table.model().rowCount() == 1


def test_held_out_rows_get_their_own_marker_and_score(analyst):
    panel = analyst.panel("Score")
    analyst.choose(panel.which, "the last rows")
    panel.share.setValue(25)
    held_out = next(
        layer.markers for layer in analyst.plot.cloud.layers if layer.markers.style is Marker.HELD_OUT
    )
    assert held_out.slots.tolist() == [*range(36, 48)]
    assert analyst.column(1, panel.sections[0].view)[:2] == ["35", "12"]


def test_filtering_by_level(analyst):
    analyst.pick(analyst.window.sidebar.choices.options.filters.menu(), "Add a filter…")
    dialog = analyst.window.findChild(FilterDialog)
    dialog.levels.item(2).setCheckState(Qt.CheckState.Unchecked)
    dialog.accept()
    gone = sum(level in ("west", "NA") for level in analyst.column(2))
    assert f"{gone} rows filtered out" in analyst.status


def test_diagnostics_point_at_a_row_and_share_the_selection(user):
    user.load(x=[1, 2, 3, 4, 5, 12], y=[1, 3, 2, 3, 5, 5])
    page = user.tab("Diagnostics")
    sentence, button = page.sentences[0]
    assert sentence.text().startswith("Row 6 alone changes the slope by")
    button.click()
    assert user.table.currentIndex().row() == 5
    assert all(plot.cloud.layers[-1].markers.slots.tolist() == [5] for plot in page.plots)
    points = page.plots[1].cloud.layers[0].markers
    user.click(points.x[0], points.y[0], page.plots[1])
    assert user.state.selection.slots.tolist() == [0]


def test_the_added_variable_plot_has_the_coefficient_as_its_slope(analyst):
    analyst.tick_predictors("b")
    page = analyst.tab("Diagnostics")
    analyst.choose(page.choices[0], "Added variable: b")
    _, _, x, y = page.plots[0].cloud.layers[0].markers
    assert x @ y / (x @ x) == pytest.approx(r_model("--x a --x b")["coefficients"][2][0], rel=1e-9)
    analyst.choose(page.choices[0], "Partial residual: b")
    _, _, x, y = page.plots[0].cloud.layers[0].markers
    assert (x - x.mean()) @ y / x.var() / len(x) == pytest.approx(
        r_model("--x a --x b")["coefficients"][2][0], rel=1e-9
    )
