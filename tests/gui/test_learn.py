"""The teaching views."""

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

from gui.kit import theme
from model.charts.shapes import Area, Boxes, Line, Marks
from model.data.table import Table
from tests.gui.screen import is_painted
from tests.model.helpers import spec_of

X, Y = [1, 2, 3, 4, 5], [2, 4, 5, 4, 5]


@pytest.fixture
def student(user):
    user.load(measured=False, x=X, y=Y)
    user.session.show(own_line=(1, 1))
    return user


def shapes(plot, kind):
    return [shape for shape in plot.chart.shapes(plot.port, plot.cloud.rows) if isinstance(shape, kind)]


def sums(lesson):
    return [value for _, value, _ in lesson.bars.bars]


def test_sliding_and_tilting_your_line(student):
    lesson = student.tab("Learn")
    lesson = lesson.pages["line"]
    assert sums(lesson) == pytest.approx([4, 2.4])
    x, y = lesson.plot.chart.handles(lesson.plot.port)[1]
    student.drag((x, y), (x, y + 1), lesson.plot)
    assert student.state.view.own_line == (1, 2) and sums(lesson) == pytest.approx([9, 2.4])
    left, _, right = lesson.plot.chart.handles(lesson.plot.port)
    student.drag(right, (right[0], left[1]), lesson.plot)
    assert (
        student.state.view.own_line == (0, pytest.approx(left[1], abs=0.02)) and not student.session.unsaved
    )


def test_hiding_the_best_fit_hides_all_that_gives_it_away(student):
    lesson = student.tab("Learn", "Loss surface")
    assert is_painted(student, 0.6, 2.2, theme.LIGHT.line, lesson.surface)
    lesson.hide_fit.click()
    assert "hidden" in student.equation and set(student.metrics.values()) == {"—"}
    assert (
        student.column(3) == [""] * 5 and student.window.sidebar.results.coefficients.model().rowCount() == 0
    )
    assert len(shapes(lesson.plot, Line)) == len(sums(lesson)) == 1
    assert not is_painted(student, 0.6, 2.2, theme.LIGHT.line, lesson.surface)


@pytest.mark.parametrize("notches", [0, 3, -4])
def test_squares_are_square_in_pixels(student, notches):
    plot = student.tab("Learn", "Your line").plot
    student.turn_wheel(3, 4, notches, plot)
    for boxes in shapes(plot, Boxes):
        for corners in zip(boxes.x0, boxes.y0, boxes.x1, boxes.y1, strict=True):
            side = student.pixel(*corners[:2], plot) - student.pixel(*corners[2:], plot)
            assert abs(side.x()) == pytest.approx(abs(side.y()), abs=0.01)
    assert len(shapes(plot, Boxes)) == 2


def test_r_squared_is_the_share_of_the_squares_removed(student):
    lesson = student.tab("Learn", "R²")
    assert sums(lesson) == pytest.approx([6, 2.4]) and "removes 60%" in lesson.verdict.text()


def test_the_loss_surface_and_your_line_move_together(student):
    lesson = student.tab("Learn", "Loss surface")
    student.drag((1, 1), (0.5, 3), lesson.surface)
    assert lesson.plot.chart.line == (0.5, 3) and sums(lesson)[0] == pytest.approx(3.75)
    for contour in shapes(lesson.surface, Line):
        losses = ((np.array(Y) - contour.x[:, None] * X - contour.y[:, None]) ** 2).sum(axis=1)
        assert losses == pytest.approx(losses[0])
    student.drag((1, 2), (1, 4.5), lesson.plot)
    minimum = shapes(lesson.surface, Marks)[0]
    assert (minimum.x, minimum.y) == pytest.approx((0.1, 4.2))


def test_the_working_reaches_the_solvers_line(student):
    view = student.tab("Learn", "The working")
    view.copy()
    text = QApplication.clipboard().text()
    assert "1\t1\t2\t-2\t-2\t4\t4\n" in text and "Σ\t\t\t\t\t6\t10\n" in text
    assert "= 6 / 10 = 0.6\n" in text and "b = ȳ − a·x̄ = 4 − 0.6 · 3 = 2.2\n" in text
    assert student.equation == "y = 0.6·x + 2.2" and "4 − 0.6 · 3 = 2.2" in view.text.toPlainText()
    student.window.sidebar.choices.more.click()
    student.window.sidebar.choices.options.intercept.click()
    view.copy()
    assert "= 66 / 55 = 1.2\n" in QApplication.clipboard().text()
    student.window.sidebar.choices.shape.setCurrentIndex(1)
    view.copy()
    assert "x\t55\t225\nx²\t225\t979\n" in QApplication.clipboard().text()


def test_the_plane_passes_through_the_fitted_values_at_any_angle(user):
    a, b, y = np.random.default_rng(0).normal(size=(3, 12))
    user.load(spec_of(Table.of({"a": a, "b": b, "y": y}), "a", "b"), a=a, b=b, y=y)
    design = np.column_stack([a, b, np.ones(12)])
    fitted = design @ np.linalg.lstsq(design, y)[0]
    plot = user.tab("3-D").plot
    angles = {plot.angle}
    for _ in range(2):
        user.drag((1.5, 1.5), (1.0, 1.3), plot)
        angles.add(plot.angle)
        rim, feet = shapes(plot, Area)[0], shapes(plot, Marks)[0]
        origin, along_a, along_b = (np.array([rim.x[i], rim.y[i]]) for i in (0, 10, -11))
        s, t = ((v - low) / (high - low) for v, (low, high) in zip((a, b), plot.chart.ranges, strict=False))
        on_plane = origin[:, None] + np.outer(along_a - origin, s) + np.outer(along_b - origin, t)
        assert np.array([feet.x, feet.y]) == pytest.approx(on_plane)
        assert np.array(plot.chart.project(a, b, fitted)) == pytest.approx(on_plane)
    user.click(*(float(v) for v in plot.chart.project(a[3], b[3], y[3])), plot)
    assert len(angles) == 3 and user.state.selection.slots.tolist() == [3]


def test_explore_describes_columns_and_a_click_picks_a_pair(user):
    columns = {"a": [1, 2, 3, 4, 50, np.nan], "b": [2, 1, 5, 3, 9, 4], "c": [6, 5, 4, 3, 2, 0]}
    user.load(**columns)
    first = user.tab("Explore", "Distributions").plot.chart.distributions[0]
    assert (first.n, first.missing, first.five, first.outliers) == (5, 1, (1, 2, 3, 4, 50), (50,))
    plot = user.tab("Explore", "Correlations").plot
    assert plot.chart.matrix[0, 1] == pytest.approx(np.corrcoef(columns["a"][:5], columns["b"][:5])[0, 1])
    user.click(0.6, 0.9, plot)
    assert user.equation.startswith("a = ") and "·b" in user.equation
