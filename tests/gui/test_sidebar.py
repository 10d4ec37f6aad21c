"""The sidebar and the tables of results keep a large model in sight, and Huber's line stays put."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractScrollArea, QToolButton

from model.charts.shapes import Ink, Line
from tests.gui.driver import LEFT, NONE, SHIFT
from tests.model.helpers import to_digits


def load_wide(user, names, rows=60):
    columns = dict(
        zip([*names, "y"], np.random.default_rng(0).normal(size=(len(names) + 1, rows)), strict=True)
    )
    user.load(**columns)
    (predictors := user.window.sidebar.choices.predictors).add.click()
    predictors.picker.all_numeric.click()
    predictors.picker.close()
    user.settle()
    return columns


def terms(user):
    return user.column(0, user.window.sidebar.results.coefficients)[1:]


def click_heading(user, view, column):
    header = view.horizontalHeader()
    QTest.mouseClick(header.viewport(), LEFT, NONE, QPoint(header.sectionViewportPosition(column) + 15, 8))
    user.settle()


@pytest.mark.parametrize("count", [13, 60])
def test_the_coefficients_stay_in_the_window(user, count):
    load_wide(user, [f"v{j}" for j in range(count)], 100)
    view = user.window.sidebar.results.coefficients
    assert user.window.sidebar.rect().contains(view.mapTo(user.window.sidebar, view.rect().bottomRight()))
    assert user.window.height() == 720
    assert user.window.sidebar.scroll_area.geometry().bottom() < user.window.sidebar.results.y()
    assert view.viewport().height() // view.row_height >= 14
    assert "more" not in user.equation and user.equation.count("…") == 1


def test_a_result_table_is_as_long_as_its_rows_and_can_have_the_whole_height(user):
    load_wide(user, [f"v{j}" for j in range(30)])
    panel = user.panel("Statistics")
    inner = [area for area in panel.scroll_area.findChildren(QAbstractScrollArea) if area.isVisible()]
    assert not any(
        area.verticalScrollBar().isVisible() or area.horizontalScrollBar().isVisible() for area in inner
    )
    view = panel.sections[0].view
    assert view.viewport().height() == 31 * view.row_height
    view.setFocus()
    view.setCurrentIndex(last := view.model().index(30, 0))
    assert view.viewport().visibleRegion().contains(view.visualRect(last).center())
    user.window.fit_page.expand.click()
    user.settle()
    assert user.window.fit_page.drawer.height() == user.window.fit_page.height()
    user.panel("Residuals")
    assert user.plot.isVisible()


def test_a_table_sorts_by_a_click_and_is_copied_so(user):
    load_wide(user, ["a", "b", "c", "d"])
    view = user.panel("Statistics").sections[0].view
    names, p = user.column(0, view), [*map(float, user.column(4, view))]
    rising = [names[i] for i in np.argsort(p)]
    for expected in (rising, rising[::-1], names):
        click_heading(user, view, 4)
        view.copy_table()
        user.settle()
        assert user.column(0, view) == [row[0] for row in user.copied[1:]] == expected


def test_an_entry_in_a_sorted_table_goes_to_the_row_that_is_seen(user):
    view = user.panel("Calibrate").sections[0].view
    user.click_cell(0, 0, view)
    user.paste("a\t1\nb\t3\nc\t2")
    click_heading(user, view, 1)
    user.click_cell(2, 1, view)
    user.type("0.5\t10\n")
    user.click_cell(1, 0, view)
    user.paste("x\t7\ny\t8")
    assert "cannot be pasted over" in view.refusal.text()
    assert [(u.name, u.dilution) for u in user.state.document.unknowns] == [("a", 1), ("b", 10), ("c", 1)]


def test_long_names_give_way_to_the_numbers_and_still_differ(user):
    names = [f"mean temperature of {month} at the upper station" for month in ("June", "July", "August")]
    load_wide(user, [*names, *(f"{name} in {year}" for name in names for year in (2023, 2024))])
    view = user.window.sidebar.results.coefficients
    assert view.horizontalHeader().length() <= view.viewport().width()
    assert len({view.cut_short(name, 0, view.columnWidth(0) - 12) for name in terms(user)}) == 9
    assert len({chip.button.text() for chip in user.window.sidebar.choices.predictors.chips}) == 9


def test_powers_are_ticked_for_one_predictor_at_a_time(user):
    load_wide(user, ["a", "b"])
    choices = user.window.sidebar.choices
    a, b = (chip.button.menu() for chip in choices.predictors.chips)
    user.pick(a, "a²")
    assert (terms(user), choices.shape.currentText()) == (["a", "a²", "b"], "Mixed")
    user.pick(b, "Degree", "3")
    user.pick(a, "a")
    user.pick(b, "Transform", "sqrt(b)")
    assert terms(user) == ["a²", "sqrt(b)", "sqrt(b)²", "sqrt(b)³"]
    user.choose(choices.shape, "Line")
    assert terms(user) == ["a", "sqrt(b)"]


def test_many_predictors_are_picked_in_one_go(user):
    user.load(**dict(zip("abcdey", np.random.default_rng(0).normal(size=(6, 20)), strict=True)))
    (predictors := user.window.sidebar.choices.predictors).add.click()
    view = predictors.picker.list
    for row, held in ((1, NONE), (3, SHIFT), (0, NONE)):
        QTest.mouseClick(view.viewport(), LEFT, held, view.visualItemRect(view.item(row)).center())
    QTest.keyClicks(predictors.picker.search, "E")
    QTest.keyClick(predictors.picker.search, Qt.Key.Key_Return)
    assert predictors.picker.isVisible() and terms(user) == ["b", "c", "d", "e"]
    predictors.picker.close()
    predictors.chips[1].remove.click()
    assert terms(user) == ["b", "d", "e"]


def test_other_data_starts_at_the_top(user):
    load_wide(user, [f"v{j}" for j in range(40)], 300)
    areas = (user.table, user.window.sidebar.results.coefficients, user.panel("Statistics").scroll_area)
    for area in areas:
        area.verticalScrollBar().setValue(20)
    assert [area.verticalScrollBar().value() for area in areas] == [20, 20, 20]
    load_wide(user, [f"w{j}" for j in range(40)], 300)
    user.panel("Statistics")
    assert [area.verticalScrollBar().value() for area in areas] == [0, 0, 0]


def test_hubers_line_stays_while_least_squares_chases_a_dragged_point(user):
    x = np.arange(12.0)
    y = x + np.tile([0.3, -0.2, -0.4, 0.1], 3)
    user.load(x=x, y=y)
    user.choose(user.window.sidebar.choices.fit.method, "Huber")

    def drawn_slopes():
        lines = {s.colour: s for s in user.plot.chart.shapes(user.plot.port, None) if isinstance(s, Line)}
        return [
            float(np.diff(lines[ink].y[0])[0] / np.diff(lines[ink].x)[0]) for ink in (Ink.LINE, Ink.GUIDE)
        ]

    user.press(9, y[9])
    user.move(9, 4)
    near = drawn_slopes()
    user.move(9, 1)
    far = drawn_slopes()
    user.release()
    assert far[0] == to_digits(near[0], 5) and far[1] < near[1] - 0.05
    assert far[1] == to_digits(np.polyfit(user.numbers(0), user.numbers(1), 1)[0], 9)
    picture = user.plot.viewport().grab().toImage()
    middles = [picture.pixelColor(user.pixel(*point).toPoint()).lightness() for point in ((9, 1), (0, y[0]))]
    assert middles[0] > 240 > 130 > middles[1]
    assert float(user.cell(9, 4)) < 0.1 and user.cell(0, 4) == "1.000"


def test_what_is_of_least_squares_alone_is_hidden_or_says_why(user):
    choices = user.window.sidebar.choices
    choices.more.click()
    user.choose(choices.options.error_choice.kind, "Robust, HC3")
    user.keys("Ctrl+P")
    user.choose(choices.fit.method, "Huber")
    assert user.state.fit and choices.options.error_choice.kind.findText("Robust, HC3") == -1
    assert "for least squares" in user.panel("Compare").sections[0].notes.text()
    titles = [s.title.text() for s in user.panel("Statistics").sections if s.isVisible()]
    assert titles == ["Coefficients", "Metrics", "Standardised estimates"]
    assert not user.window.context.actions["cooks_distance"].isEnabled()
    assert user.tab("Diagnostics").choices[3].findText("Leverage", Qt.MatchFlag.MatchStartsWith) == -1
    assert "least squares" in user.tab("Learn", "The working").text.toPlainText()
    user.tab("Learn", "Your line")._simplify.click()
    assert choices.fit.method.currentText() == "Least squares"


def test_a_menus_button_is_not_left_highlighted(user):
    QCursor.setPos(user.plot.mapToGlobal(user.plot.rect().center()))
    buttons = [button for button in user.window.findChildren(QToolButton) if button.isVisible()]
    with_menus = [
        (b, m) for b in buttons if (m := b.menu() or (b.defaultAction() and b.defaultAction().menu()))
    ]
    assert len(with_menus) == 5
    for button, menu in with_menus:
        button.setAttribute(Qt.WidgetAttribute.WA_UnderMouse)
        menu.popup(QPoint())
        menu.close()
        assert not button.underMouse()
