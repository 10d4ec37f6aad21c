"""Axes with a range, a title or a scale, and the figures that take them."""

import math

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from gui.dialogs.axis import AxisDialog
from gui.dialogs.figure import FigureDialog
from gui.kit import theme
from model.charts.shapes import Label, Line
from model.data.selection import Selection
from model.files.project.archive import open_project
from tests.gui.screen import is_painted
from tests.model.helpers import spec_of

X = np.array([0.001, 0.01, 0.1, 1, 10])


def axis_dialog(user, side):
    place = QPoint(10, 150) if side else QPoint(300, user.plot.height() - 10)
    QTest.mouseDClick(user.plot.viewport(), Qt.MouseButton.LeftButton, pos=place)
    return next(dialog for dialog in user.window.findChildren(AxisDialog) if dialog.isVisible())


def make_log(user):
    for side in (0, 1):
        (dialog := axis_dialog(user, side)).log.click()
        dialog.accept()
        user.settle()
    user.window.activateWindow()
    QTest.qWait(250)  # A click that only raises the window adds no point.


def use(user, *terms, y="y"):
    user.session.edit("Model", lambda d: d.with_spec(spec_of(d.table, *terms, y=y)))
    user.settle()


def shapes(plot, kind):
    return [shape for shape in plot.chart.shapes(plot.port, None) if isinstance(shape, kind)]


@pytest.mark.parametrize("more", [0, 60_000])
def test_points_are_added_dragged_and_nudged_on_log_axes(user, more):
    others = np.random.default_rng(0).uniform(1, 10, more)
    user.load(x=np.append(X, others), y=np.append(100 * X, 100 * others))
    make_log(user)
    assert is_painted(user, -2, 0, theme.current().series[0], user.plot)
    assert user.residuals.port.extent[:2] == user.plot.port.extent[:2]
    user.drag((-2, 0), (-2.5, 2))
    assert [float(user.cell(1, i)) for i in (0, 1)] == pytest.approx([10**-2.5, 100], rel=0.04)
    user.click(-1, -0.5)
    added = [user.cell(5 + more, i) for i in (0, 1)]
    assert [*map(float, added)] == pytest.approx([0.1, 10**-0.5], rel=0.04) and max(map(len, added)) < 7
    user.session.select(Selection.of(np.array([0, 4])))
    user.plot.arrow(0, 1, 10)
    user.settle()
    low, high = float(user.cell(0, 1)) / 0.1, float(user.cell(4, 1)) / 1000
    assert low > 1.05 and low == pytest.approx(high, rel=0.03)


def test_what_a_log_axis_cannot_show_is_counted_and_still_fitted(user):
    user.load(x=[0, 1, 10, 100], y=[1, 2, -3, 4])
    make_log(user)
    assert user.plot.cloud.off_screen == (1, 0, 1, 0) and user.state.fit.n == 4
    assert -1 < user.plot.port.extent.left < 0


def test_a_range_is_checked_kept_and_given_up_by_fit_view(user):
    dialog = axis_dialog(user, 0)
    dialog.ends[0].setText("9")
    dialog.ends[1].setText("2.5")
    dialog.accept()
    assert "lower value" in dialog.problem.text() and dialog.isVisible()
    dialog.ends[0].setText("-1")
    dialog.accept()
    user.click(0, 3)
    assert user.plot.port.extent[:2] == (-1, 2.5) and user.session.unsaved
    user.command("fit_view")
    assert user.plot.port.extent.right > 5 and not user.state.view.axes


@pytest.mark.parametrize(
    ("term", "y", "across", "up"),
    [
        ("log(x)", "log(y)", np.log, np.log),
        ("1/x", "1/y", np.reciprocal, np.reciprocal),
        ("x^2", "y", np.square, np.abs),
    ],
)
def test_a_linearised_fit_is_straight_and_can_be_dragged(user, term, y, across, up):
    x, heights = np.array([1.0, 2, 3, 5]), np.array([2, 3.5, 4, 6])
    user.load(x=x, y=heights)
    use(user, term, y=y)
    user.command("linearised")
    (line,), port = shapes(user.plot, Line), user.plot.port
    places = port.scales[0].apply(line.x), port.scales[1].apply(line.y[0])
    known = (np.abs(places) < 100).all(axis=0)
    wanted = np.polyval(np.polyfit(across(x), up(heights), 1), places[0][known])
    assert places[1][known] == pytest.approx(wanted, abs=1e-9) and known.sum() > 100
    user.drag((across(2.0), up(3.5)), (across(2.5), up(5.0)))
    assert [float(user.cell(1, i)) for i in (0, 1)] == pytest.approx([2.5, 5], rel=0.02)


@pytest.mark.parametrize("notches", [0, 12])
def test_a_curve_reaches_its_lowest_standard_and_is_smooth(user, notches):
    user.load(x=X / 10, y=np.log(X / 10))
    use(user, "log(x)")
    user.turn_wheel(0, -7, notches)
    (line,), port = shapes(user.plot, Line), user.plot.port
    x, y = (values[np.isfinite(line.y[0])] for values in (line.x, line.y[0]))
    assert x.min() <= 1e-4
    middles = (y[1:] + y[:-1]) / 2  # The chord's middle must lie on the curve, one way or the other.
    across = np.abs(port.column((x[1:] + x[:-1]) / 2) - port.column(np.exp(middles)))
    down = np.abs(port.row(middles) - port.row(np.log((x[1:] + x[:-1]) / 2)))
    assert np.minimum(across, down)[middles > port.extent.bottom].max() < 0.5


def test_diagnostics_name_their_extreme_rows_and_smooth_a_bend(user):
    x = np.arange(30.0)
    user.load(x=x, y=(x - 14.5) ** 2 + 300 * (x == 9))
    plot = user.tab("Diagnostics").plots[0]
    smoother = shapes(plot, Line)[-1]
    assert shapes(plot, Label)[0].text == "10" and len(shapes(plot, Label)) == 3
    assert smoother.y[0] > 0 > smoother.y[len(smoother.y) // 2] and smoother.y[-1] > 0


def test_a_styled_figure_is_saved_and_used_by_the_command(user, answers, slopewise, qtbot, tmp_path):
    user.command("export_figure")
    dialog = user.window.findChild(FigureDialog)
    dialog.texts["x_label"].clear()
    qtbot.keyClicks(dialog.texts["x_label"], "t_{0} (s)")
    user.choose(dialog.controls.choices["palette"], "Black")
    dialog.controls.counts["width"].setValue(85)
    dialog.default.click()
    answers.append(first := tmp_path / "first.svg")
    dialog.accept_button.click()
    user.settle()
    assert user.plot.chart.x.look.title == "t_{0} (s)" and user.session.unsaved
    user.window.saving.save_to(project := tmp_path / "p.slopewise")
    user.settle()
    slopewise.output("export", project, "figure", "--output", second := tmp_path / "second.svg")
    svg = second.read_text("utf-8")
    assert svg == first.read_text("utf-8") and ">y = 0.8·t<" in svg and theme.LIGHT.line not in svg
    user.load(a=[1, 2, 3], b=[1, 3, 4])
    user.command("copy_figure")
    assert QApplication.clipboard().image().width() == round(85 / 25.4 * 300)


def test_the_look_of_a_deleted_column_is_not_saved(user, tmp_path):
    make_log(user)
    view = user.state.view
    user.load(a=[1, 2, 3], y=[1, 3, 4])
    user.session.show(axes=view.axes)
    user.window.saving.save_to(path := tmp_path / "p.slopewise")
    user.settle()
    assert [look.name for look in open_project(path).view.axes] == ["y"]


def test_a_presentation_enlarges_and_folds_and_gives_all_back(user):
    def sizes():
        return user.plot.picture.letters.height, theme.current().mark_scale, user.table.row_height

    before = sizes()
    user.command("present")
    assert all(now > 1.25 * was for now, was in zip(sizes(), before, strict=True))
    assert user.window.isFullScreen() and not user.table.isVisible() and not user.window.sidebar.isVisible()
    user.drag((5, 5), (5, 1))
    assert math.isclose(user.state.fit.estimates[1], 0, abs_tol=0.02)
    assert user.window.presentation.equation.text().startswith(user.state.fit.equation())
    user.command("present")
    assert sizes() == before and user.table.isVisible() and not user.window.isFullScreen()


def test_every_improvement_shortens_the_learn_bar(user):
    bars = user.tab("Learn", "Your line").bars
    shares = [bars.share_of(value) for value in (2.4, 4.8, 13, 60, 600)]
    assert shares[1] == pytest.approx(2 * shares[0]) and min(np.diff(shares)) > 0.05 and shares[-1] < 1


def test_copy_gives_what_is_shown_and_a_second_command_every_digit(user):
    user.window.sidebar.results.coefficients.copy_table()
    rows = "Term\tEstimate\tSE\tp\nIntercept\t0.4\t0.9381\t0.6986\nx\t0.8\t0.2828\t0.0663\n"
    assert QApplication.clipboard().text() == rows
    user.window.sidebar.results.coefficients.copy(every_digit=True)
    assert "0.28284271247461" in QApplication.clipboard().text()


def test_zeros_that_were_typed_pasted_or_read_stay(user, file):
    user.open(file("a,b,c\n0.200,1.5,0.0039\n1.250,2,0.00006\n3.125,4,0.1\n"))
    assert [user.column(i)[:2] for i in range(3)] == [["0.200", "1.250"], ["1.5", "2"], ["0.0039", "0.00006"]]
    user.table.model().setData(user.table.model().index(0, 1), "1.50")
    user.settle()
    assert user.column(1)[0] == "1.50"
    user.session.undo()
    user.click_cell(0, 1)
    assert user.column(1)[0] == "1.5"
    user.paste("7.100")
    assert user.column(1)[0] == "7.100"
