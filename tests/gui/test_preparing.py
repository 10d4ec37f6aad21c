"""Formulas, filters, cleaning, stacking, forecasts and other data, as a user does them."""

from datetime import date

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from gui.dialogs.base import Dialog
from model.charts.shapes import Area, Ink, Line
from model.data.collation import in_natural_order
from model.data.column import Kind
from model.data.table import Table
from model.design.new_rows import aligned
from model.editing import column_edits, formula_edits
from model.editing.column_types import with_kind
from model.editing.unknown_entries import parse_readings
from model.workspace.looks import AxisLook
from tests.gui.driver import SHIFT
from tests.model.helpers import spec_of

SITES = "site,x,y\nNorth,1,3\nnorth,2,5\nSouth,3,-999\nSouth,4,9\nEast,5,30\n"


def dialog(user, command=None):
    if command:
        user.command(command)
    return next(found for found in user.window.findChildren(Dialog) if found.isVisible())


def names(user):
    return [column.name for column in user.state.table.columns]


@pytest.fixture
def pendulum(user):
    user.load(**{"L": [1, 4, 9], "t10 (s)": [20, 40, 60]})
    user.click_cell(0, 1)
    return user


@pytest.fixture
def period(pendulum):
    pendulum.type("=(t1\t/10)^2\n")
    pendulum.choose(pendulum.window.sidebar.choices.response, "([t10")
    return pendulum


def test_typing_an_equals_sign_completes_previews_and_adds_a_column(pendulum):
    bar = pendulum.window.preparing.formula_bar
    pendulum.type("=t1")
    assert bar.field.options.isVisible() and bar.field.options.currentItem().text() == "[t10 (s)]"
    pendulum.type("\n/10")
    assert bar.field.remark.text().split() == ["First", "values:", "2", "4", "6"]
    bar.name.setText("t")
    pendulum.type("\n")
    assert (names(pendulum), pendulum.numbers(2), bar.isVisible()) == (
        ["L", "t10 (s)", "t"],
        [2, 4, 6],
        False,
    )
    pendulum.click_cell(0, 1)
    pendulum.type("25\n")
    assert pendulum.numbers(2) == [2.5, 4, 6]
    pendulum.keys("Ctrl+Z", "Ctrl+Z")
    assert names(pendulum) == ["L", "t10 (s)"]


def test_two_formulas_in_a_row_make_two_columns_named_either_way(pendulum):
    pendulum.type("=L*100\tL (cm)\n=t (s) = [t10 (s)]/10\n=L = 4\n")
    assert (names(pendulum)[2:], pendulum.numbers(3)) == (["L (cm)", "t (s)", "L = 4"], [2, 4, 6])


def test_a_fault_is_marked_and_nothing_is_lost(pendulum):
    bar = pendulum.window.preparing.formula_bar
    pendulum.type("=2*B1/10\n")
    assert (bar.field.fault, bar.field.text()) == ((2, 4), "2*B1/10")
    assert bar.field.problem.isVisible() and "write [t10 (s)]" in bar.field.problem.text()
    pendulum.keys("Esc")
    assert (bar.isVisible(), pendulum.numbers(1), pendulum.session.history.undo_label) == (
        False,
        [20, 40, 60],
        None,
    )


def test_an_inserted_column_takes_the_formula_itself_and_entry_skips_it(pendulum):
    pendulum.click_cell(0, 0)
    pendulum.command("insert_column")
    pendulum.click_cell(0, 1)
    pendulum.type("=sqrt(L)\n")
    pendulum.click_cell(3, 0)
    pendulum.type("16\t80\n")
    assert (pendulum.numbers(1), pendulum.numbers(2)) == ([1, 2, 3, 4], [20, 40, 60, 80])


def test_a_computed_cell_is_changed_only_by_its_formula(period):
    period.click_cell(0, 2)
    period.type("5")
    assert "is computed" in period.table.refusal.text()
    period.type("\n")
    assert period.window.preparing.formula_bar.field.text() == "([t10 (s)] / 10)^2"
    period.type("2*L+1\n")
    assert period.numbers(2) == [3, 9, 19]
    period.command("as_values")
    period.type("5\n")
    assert period.numbers(2) == [5, 9, 19]


def test_dragging_and_clicking_on_a_computed_axis_set_the_source(period):
    period.drag((4, 16), (4, 25))
    period.keys("Esc")
    period.click(6, 9)
    assert period.numbers(1) == pytest.approx([20, 50, 60, 30], abs=0.2)


def test_a_formula_of_two_columns_holds_its_axis_still(pendulum):
    pendulum.type("=L*[t10 (s)]\n")
    pendulum.choose(pendulum.window.sidebar.choices.response, "L *")
    pendulum.drag((4, 160), (5, 400))
    pendulum.keys("Esc")
    pendulum.click(2, 500)
    assert pendulum.numbers(0) == pytest.approx([1, 5, 9], abs=0.02) and pendulum.numbers(1) == [20, 40, 60]


def test_ticking_levels_and_typing_a_range_write_the_condition(user, file):
    user.open(file(SITES))
    form = dialog(user, "filter_rows")
    form.levels.item(0).setCheckState(Qt.CheckState.Unchecked)
    assert (form.field.text(), form.field.remark.text()) == ('site != "East"', "It holds in 4 of 5 rows.")
    form.accept()
    user.pick(user.window.sidebar.choices.options.filters.menu(), 'Change site != "East"…')
    form = dialog(user)
    assert form.levels.ticked == [1, 2, 3]
    user.choose(form.column, "y")
    form.ends[0].insert("4")
    form.accept()
    assert (
        user.status.startswith("3 of 5")
        and "Only rows where y >= 4." in user.window.sidebar.results.notes.text()
    )


def test_a_condition_follows_its_level_to_a_new_name(user, file):
    user.open(file(SITES))
    (form := dialog(user, "levels")).names["north"].setText("North")
    form.accept()
    (form := dialog(user, "filter_rows")).field.setText('site = "North"')
    form.accept()
    (form := dialog(user, "levels")).names["North"].setText("N")
    form.accept()
    assert (user.column(0)[:2], user.equation) == (["N", "N"], "y = 2·x + 1")
    assert "edited" not in user.status


def test_a_code_is_marked_as_missing(user, file):
    user.open(file(SITES.replace("-999", "77")))
    (form := dialog(user, "missing_code")).code.setText("77")
    form.accept()
    assert user.status.startswith("4 of 5")


def test_a_type_changes_and_a_wrong_one_loses_nothing(user, file):
    user.open(file(SITES))
    for position, kind in ((1, "Text"), (0, "Number")):
        user.click_cell(0, position)
        user.pick(user.window.context.actions["types"].menu(), kind)
    assert [column.kind for column in user.state.table.columns] == ["text", "text", "number"]
    assert (user.error, user.cell(0, 0)) == ("“site” does not hold numbers.", "North")


def test_find_replace_and_go_to_a_row(user, file):
    user.open(file(SITES))
    bar, at = (
        user.window.preparing.find_bar,
        lambda: (user.table.currentIndex().row(), user.table.currentIndex().column()),
    )
    user.keys("Ctrl+F")
    user.type("5\n")
    assert (at(), bar.count.text()) == ((1, 2), "1 of 2")
    user.keys("Ctrl+H")
    user.type("6\n")
    assert (user.numbers(2)[1], user.numbers(1)[4], at()) == (6, 5, (4, 1))
    bar.wanted.setText("TH")
    bar.new.setText(".")
    bar.replace_all()
    user.keys("Ctrl+G")
    user.type("3\n")
    assert (user.column(0), at()[0]) == (["Nor.", "nor.", "Sou.", "Sou.", "East"], 2)


def test_the_summary_needs_no_fit_and_is_copied(user):
    user.load(a=[1, 2, 3, 10, np.nan])
    user.tab("Explore", "Summary").sections[0].view.copy_table()
    user.settle()
    assert user.copied[1][:4] + user.copied[1][5:] == ["a", "4", "1", "4", "1", "1.75", "2.5", "4.75", "10"]


def test_pasted_replicates_are_stacked_in_one_step(user):
    user.paste("Conc\tRep 1\tRep 2\tRep 3\n0\t0\t1\t2\n1\t2\t3\t4\n")
    user.accept_offer(user.window.notice, "Stack them")
    assert (user.equation, user.status, user.window.notice.isVisible()) == (
        "value = 2·Conc + 1",
        "6 of 6 rows used",
        False,
    )
    user.keys("Ctrl+Z")
    assert names(user) == ["Conc", "Rep 1", "Rep 2", "Rep 3"] and not user.window.other_data.isVisible()


def test_selected_columns_are_stacked_with_a_line_for_each(user):
    user.load(x=[0, 1, 2], up=[1, 2, 3], down=[5, 3, 1])
    user.click_cell(0, 1)
    user.click_cell(0, 2, modifiers=SHIFT)
    (form := dialog(user, "stack")).each.setChecked(True)
    form.accept()
    fit = user.state.fit
    assert dict(zip(fit.names, fit.estimates, strict=True)) == {
        "series[down]:Intercept": 5,
        "series[down]:x": -2,
        "series[up]:Intercept": 1,
        "series[up]:x": 1,
    }


@pytest.fixture
def seasonal(user, file):
    days = [date(2020 + i // 12, i % 12 + 1, 1) for i in range(36)]
    user.open(
        file(
            "t,y\n"
            + "".join(
                f"{d:%d/%m/%Y},{d.year + d.month % 3 + i % 5 / 9}\n"
                for i, d in enumerate(d.replace(day=15) for d in days)
            )
        )
    )
    user.pick(user.window.sidebar.choices.predictors.options.menu(), "Month, as a category")
    return user


def shapes(user, kind):
    return [shape for shape in user.plot.chart.shapes(user.plot.port, None) if isinstance(shape, kind)]


def test_trend_plus_season_is_one_line_through_the_fitted_values(seasonal):
    (line,) = shapes(seasonal, Line)
    days = seasonal.state.table.columns[0].values.whole(36)
    assert (
        np.interp(days, line.x, line.y[0]) == pytest.approx(seasonal.numbers(3), abs=0.006)
        and not line.dashed
    )
    assert "per year" in seasonal.window.sidebar.results.notes.text()


def test_a_forecast_is_drawn_with_its_band_within_the_axes(seasonal):
    panel = seasonal.panel("Predict")
    panel.periods.setValue(30)
    seasonal.settle()
    (band,) = shapes(seasonal, Area)
    assert seasonal.column(0, panel.sections[0].view)[29] == "2025-06-15" and band.colour is Ink.OWN
    assert band.x.max() < seasonal.plot.port.extent.right and band.y.max() < seasonal.plot.port.extent.top


@pytest.mark.parametrize("typed", ["02/03/2024", "2 March 2024", "Mar 2, 2024", "2024-03-02"])
def test_predict_takes_dates_as_the_reader_does(seasonal, typed):
    view = seasonal.panel("Predict").sections[0].view
    seasonal.click_cell(0, 0, view)
    seasonal.type(f"{typed}\n")
    assert seasonal.cell(0, 0, view) == "2024-03-02"


@pytest.fixture
def march(user, file):
    user.open(file("x,y\n1,3\n2,9\n3,19\n", "march.csv"))
    user.click_cell(0, 0)
    user.type("=x^2\n")
    user.choose(user.window.sidebar.choices.predictors.choice, "x^2")
    return user


APRIL = "y,x\n5,1\n14,2\n50,4\n"


def test_replacing_the_data_keeps_the_analysis_and_can_be_undone(march, file, answers):
    answers += [file("y,z\n1,2\n3,4\n", "wrong.csv"), file(APRIL, "april.csv")]
    march.command("replace_data")
    assert march.error.startswith("wrong.csv lacks the column x") and march.equation == "y = 2·x^2 + 1"
    march.command("replace_data")
    assert (march.equation, march.status, march.error) == ("y = 3·x^2 + 2", "3 of 3 rows used", "")
    assert march.window.windowTitle().startswith("april.csv")
    march.keys("Ctrl+Z")
    assert march.equation == "y = 2·x^2 + 1"


def test_a_file_that_is_saved_again_is_offered_and_the_project_stays_the_same(march, file, qtbot, tmp_path):
    march.window.saving.save_to(tmp_path / "work.slopewise")
    for text, equation in ((APRIL, "y = 3·x^2 + 2"), ("x,y\n1,1\n2,4\n", "y = 1·x^2 + 0")):
        file(text, "new.tmp").replace(tmp_path / "march.csv")
        qtbot.waitUntil(march.window.other_data.isVisible)
        march.accept_offer(march.window.other_data, "Reload")
        assert march.equation == equation and march.window.windowTitle().startswith("work.slopewise")


def test_opening_a_file_with_the_same_columns_offers_the_analysis(march, file):
    march.session.mark_saved(march.session.history.revision)
    march.open(file(APRIL, "april.csv"))
    march.accept_offer(march.window.other_data, "Use that analysis")
    assert march.equation == "y = 3·x^2 + 2" and not march.window.other_data.isVisible()
    march.session.mark_saved(march.session.history.revision)
    march.open(file("a,y\n1,2\n3,5\n", "other.csv"))
    assert not march.window.other_data.isVisible()


def test_a_renamed_column_keeps_its_axis_and_still_decides_predictions(user, file):
    user.open(file("a,y\n1,2\n2,4\n3,6\n4,8\n"))
    user.session.edit("", lambda d: formula_edits.with_formula(d, None, "c", "2 * a"))
    user.session.edit("", lambda d: d.with_spec(spec_of(d.table, "c")))
    user.session.show(axes=(AxisLook("y", log=True),))
    user.session.edit("", lambda d: column_edits.rename_column(column_edits.rename_column(d, 1, "v"), 0, "b"))
    user.settle()
    assert user.window.fit_page.plot.chart.y.is_log
    fit = user.state.fit
    assert aligned(fit.design, Table.of({"a": [10], "c": [999]}), (2,))[2].values.whole(1).tolist() == [20]
    user.command("undo")
    assert user.state.view.axes == (AxisLook("y", log=True),)


def test_pasted_dates_follow_the_order_of_the_file(user, file):
    user.open(file("d,y\n13/01/2024,1\n14/01/2024,2\n15/01/2024,4\n"))
    user.click_cell(0, 0)
    user.paste("03/04/2024")
    assert (user.error, user.cell(0, 0)) == ("", "2024-04-03")


def test_the_table_sorts_levels_as_the_results_do(user, file):
    user.open(file("m,x,y\nApr,1,1\nJan,2,3\n,3,3\nFeb,4,2\n"))
    user.click_cell(0, 0)
    user.command("sort_up")
    assert user.column(0)[:4] == ["Jan", "Feb", "Apr", ""]


def test_unknowns_with_chinese_headings_and_commas():
    assert parse_readings("0.35，0.36、0.37") == (0.35, 0.36, 0.37)


def test_levels_that_a_filter_names_are_not_merged_and_the_typing_stays(user, file):
    user.open(file("g,x,y\na,1,1\nb,2,3\nc,3,2\na,4,5\nc,5,5\n"))
    user.session.edit("", lambda d: formula_edits.with_condition(d, 'g != "b"'))
    user.click_cell(0, 0)
    user.command("levels")
    dialog = QApplication.activeModalWidget()
    dialog.names["a"].setText("b")
    dialog.accept()
    user.settle()
    assert dialog.isVisible() and "change the meaning" in dialog._problem.text() and user.state.fit.n == 4
    dialog.names["a"].setText("c")
    dialog.accept()
    user.settle()
    assert QApplication.activeModalWidget() is None and user.column(0)[:3] == ["c", "b", "c"]


def test_a_forecast_takes_the_number_that_is_being_typed(user):
    panel = user.panel("Predict")
    panel.periods.setFocus()
    panel.periods.selectAll()
    user.type("24")
    panel.forecast.click()
    user.settle()
    assert user.state.document.new_rows.table.order.count == 24


def test_a_column_widens_when_it_becomes_dates(user):
    user.load(t=[1959, 1959.25, 1959.5], y=[1, 3, 2])
    user.session.edit("", lambda d: with_kind(d, 0, Kind.DATE))
    user.settle()
    assert user.table.columnWidth(0) > user.table.fontMetrics().horizontalAdvance("1959-01-01") + 8


def test_chinese_series_sort_in_their_own_order():
    assert in_natural_order(["丁组", "乙组", "甲组", "丙组"]) == ["甲组", "乙组", "丙组", "丁组"]
    assert in_natural_order(["高", "低", "中"]) == ["低", "中", "高"]
