"""Each gesture on the plot, made with real events and checked by what is on screen."""

import numpy as np
import pytest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QComboBox,
    QLabel,
    QLineEdit,
    QTableView,
    QWidget,
)

from gui.kit import theme
from gui.plots.plot import Plot
from model.data.table import Table
from tests.gui.driver import CTRL, SHIFT
from tests.gui.screen import assert_shows_line_through, is_painted
from tests.model.helpers import bits, spec_of

X, Y = [1, 2, 3, 4, 5], [1, 3, 2, 3, 5]
POINT, LINE = theme.LIGHT.series[0], theme.LIGHT.line


def test_the_first_screen(user):
    assert user.window.findChild(QLabel, "equation").text() == "y = 0.8·x + 0.4"
    assert user.metrics == {"r_squared": "0.7273", "rmse": "0.6928", "mse": "0.48", "mae": "0.64"}
    assert user.column(3, user.window.findChild(QTableView, "dataTable"))[:5] == [
        "-0.200",
        "1.000",
        "-0.800",
        "-0.600",
        "0.600",
    ]
    fit_plot, residual_plot = (user.window.findChild(Plot, name) for name in ("fitPlot", "residualPlot"))
    assert all(is_painted(user, x, y, POINT, fit_plot) for x, y in zip(X, Y, strict=True))
    assert is_painted(user, 4.5, 4, LINE) and is_painted(user, 2, 2.5, theme.LIGHT.muted)
    assert is_painted(user, 2, 1, POINT, residual_plot) and not is_painted(user, 2.5, 5, POINT)
    assert "Example" in user.window.notice.label.text()


def test_click_click_click_gives_three_points_at_pixel_precision(user):
    user.command("clear")
    assert user.equation == "Add two points to get a line."
    axes = user.plot.viewRange()
    user.click(2.3, 1.1)
    assert user.equation == "Add a second point to get a line."
    user.click(4.1, 5.2)
    user.click(5.7, 3.9)
    assert user.numbers(0) == pytest.approx([2.3, 4.1, 5.7], abs=0.03)
    assert all(len(text) <= 5 for text in user.column(0) + user.column(1))
    assert_shows_line_through(user, user.numbers(0), user.numbers(1))
    assert user.plot.viewRange() == axes and not user.state.selection


def test_everything_follows_during_a_drag_which_is_one_undo_step(user):
    before, axes = bits(user.state.table), (user.plot.viewRange(), user.residuals.viewRange())
    user.press(5, 5)
    for y in (4, 2, 1):
        user.move(5, y)
        assert user.numbers(1)[4] == y
        assert_shows_line_through(user, X, [*Y[:4], y])
        assert (user.plot.viewRange(), user.residuals.viewRange()) == axes
    assert (user.cell(4, 3), user.cell(1, 0, user.window.sidebar.results.coefficients)) == ("-1.000", "x")
    assert (
        is_painted(user, 3.5, 2, LINE) and is_painted(user, 5, 1, POINT) and not is_painted(user, 5, 5, POINT)
    )
    assert is_painted(user, 5, -1, POINT, user.residuals)
    user.release()
    assert not user.state.selection
    user.keys("Ctrl+Z")
    assert bits(user.state.table) == before and user.session.history.undo_label is None
    user.keys("Ctrl+Shift+Z")
    assert user.equation == "y = 0·x + 2"


@pytest.mark.parametrize("key", ["Esc", "Ctrl+Z"])
def test_escape_or_undo_cancels_a_drag(user, key):
    user.press(5, 5)
    user.move(2, 1)
    user.keys(key)
    user.move(3, 1)
    user.release()
    assert (user.equation, user.session.unsaved) == ("y = 0.8·x + 0.4", False)


def test_ctrl_keeps_a_drag_to_one_axis_and_the_other_value_whole(user):
    user.load(x=[1, 2.123456789, 3], y=[1, 2, 4])
    user.drag((2.123456789, 2), (2.2, 3.5), modifiers=CTRL)
    assert (user.cell(1, 0), user.cell(1, 1)) == ("2.123456789", "3.5")


def test_select_nudge_and_delete(user):
    user.click(2, 3)
    assert [index.row() for index in user.table.selectionModel().selectedRows()] == [1]
    user.keys("Up", "Up", "Shift+Left")
    assert (user.cell(1, 0), user.cell(1, 1)) == ("1.8", "3.04")
    user.click(4, 3, modifiers=CTRL)
    user.keys("Delete")
    assert user.equation == "y = 1·x - 0.3333"


def test_a_click_that_clears_a_selection_or_closes_an_editor_adds_nothing(user):
    user.click(2, 3)
    user.click(1, 5)
    assert not user.state.selection
    user.click_cell(5, 0)
    user.keys("F2")
    user.click(1, 5)
    assert user.state.table.size == 5
    user.click(1, 5)
    assert user.state.table.size == 6


def test_a_click_that_raises_the_window_adds_nothing(user, qtbot):
    qtbot.addWidget(other := QWidget())
    with qtbot.waitActive(other):
        other.show()
        other.activateWindow()
    user.click(1, 5)
    assert user.state.table.size == 5


def test_a_box_selects_and_the_selection_moves_as_one(user):
    user.drag((1.5, 3.5), (4.5, 1.5), modifiers=SHIFT)
    assert user.state.selection.slots.tolist() == [1, 2, 3]
    user.drag((3, 2), (3, 3))
    assert user.numbers(1) == [1, 4, 3, 4, 5]
    user.click(1, -0.8, user.residuals)
    assert user.state.selection.slots.tolist() == [0]


def test_pan_zoom_and_fit_view(user):
    user.drag((4, 1), (1.5, 1))
    assert user.plot.viewRange()[0] == pytest.approx([2.5, 8.5]) == user.residuals.viewRange()[0]
    assert user.plot.cloud.off_screen == (2, 0, 0, 0)
    under_mouse = user.pixel(4, 3)
    user.turn_wheel(4, 3, 2)
    assert user.plot.viewRange()[1][1] < 5.5 and (user.pixel(4, 3) - under_mouse).manhattanLength() < 1
    user.keys("Ctrl+0")
    assert user.plot.viewRange() == [[0, 6], [0, 6]] and not user.session.unsaved


def test_locked_points_stay_put(user):
    user.command("locked")
    user.click(1, 5)
    user.drag((5, 5), (5, 4))
    user.click(2, 3)
    user.keys("Up", "Delete")
    assert not user.session.unsaved and user.state.selection


def test_canvas_changes_to_a_file_are_marked_counted_and_revertible(user, columns_file):
    user.open(columns_file(x=X, y=Y))
    user.drag((2, 3), (2, 4), modifiers=CTRL)
    user.click(4, 1.5)
    assert user.status == "6 of 6 rows used · 1 value edited · 1 row added"
    assert user.table.rows.look(1, 1).flagged and not user.table.rows.look(1, 0).flagged
    place = user.pixel(2, 4)
    assert is_painted(user, *user.plot.data_at(place + type(place)(10, 0)), theme.LIGHT.edited)
    user.window.status.revert.click()
    assert (user.status, user.equation) == ("5 of 5 rows used", "y = 0.8·x + 0.4")


def test_several_predictors(user):
    columns = {"a": X, "b": [2, 1, 5, 3, 9], "y": Y, "w": [1, 2, 7, 3, 9], "other": X}
    user.load(spec_of(Table.of(columns), "a", "b", weights="w"), **columns)
    assert user.plot.chart.legend()[0].text == "at b = 4"
    user.click(2.5, 4, modifiers=CTRL)
    assert [user.cell(5, column) for column in (1, 3, 4)] == ["4", "3", ""]
    user.choose(user.window.sidebar.choices.axis, "b")
    user.drag((9, 5), (8, 4))
    assert [user.cell(4, column) for column in range(3)] == ["5", "8", "4"]


def test_a_transformed_fit_is_a_curve_in_the_datas_units_and_still_drags(user):
    user.load(x=[1, 2, 3, 4], y=[2, 4, 8, 16])
    user.pick(user.window.sidebar.choices.transform.menu(), "log(y)")
    assert user.equation == "log(y) = 0.6931·x + 0" and is_painted(user, 3.5, 2**3.5, LINE)
    user.drag((4, 16), (4, 10))
    assert user.cell(3, 1) == "10" and user.window.sidebar.results.card.names["mae"].text() == "MAE of log(y)"


@pytest.mark.parametrize(("offset", "unit"), [(1.7e12, 1), (0, 1e-9), (0, 1e200)])
def test_extreme_units_draw_drag_and_tick_apart(user, offset, unit):
    user.load(x=offset + unit * np.array(X), y=Y)
    labels = [text for _, text in user.plot.getAxis("bottom").marks]
    assert len(set(labels)) == len(labels) > 1
    assert user.metrics["r_squared"] == "0.7273"
    if unit < 1e100:  # Beyond that pyqtgraph's own mapping, which the test relies on, gives up.
        assert is_painted(user, offset + 4.5 * unit, 4, LINE)
        user.drag((offset + 5 * unit, 5), (offset + 5 * unit, 1), modifiers=CTRL)
        assert user.cell(4, 1) == "1" and float(user.metrics["r_squared"]) < 1e-30


def test_names_are_text(user):
    user.load(**{"p<0.05": X, "<b>": Y})
    assert user.equation == "<b> = 0.8·p<0.05 + 0.4"
    assert [user.plot.getAxis(side).title for side in ("bottom", "left")] == [["p<0.05"], ["<b>"]]


def test_every_control_has_a_name_and_the_window_fits_a_small_screen(user):
    for title in ("Diagnostics", "3-D", "Explore", "Learn", "Fit"):
        user.tab(title)
    for title in ("Statistics", "Predict", "Calibrate", "Score", "Compare"):
        user.panel(title)
    kinds = (QAbstractButton, QAbstractSpinBox, QComboBox, QLineEdit, QTableView, Plot)
    controls = [w for w in user.window.findChildren(QWidget) if isinstance(w, kinds)]
    ours = [
        w for w in controls if not w.objectName().startswith(("qt_", "Scroll")) and w.window() is user.window
    ]
    assert len(ours) > 50
    assert [w for w in ours if not w.accessibleName() and not w.inherits("QTableCornerButton")] == []
    assert user.window.minimumSizeHint().width() <= 1280 and user.window.minimumSizeHint().height() <= 660


def test_the_dark_theme_reaches_the_plots(user):
    theme.apply("Dark")
    user.settle()
    assert is_painted(user, 1.5, 5.5, theme.DARK.canvas) and is_painted(user, 2, 3, theme.DARK.series[0])
