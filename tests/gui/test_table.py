"""The table, by mouse, keys and clipboard."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QInputDialog

from tests.gui.driver import SHIFT
from tests.gui.screen import assert_shows_line_through


def test_typing_a_table_from_nothing(user):
    user.command("new")
    user.click_cell(0, 0)
    user.type("10\t1\n20\t3,5\n30\t0.123456789\n")
    assert user.column(1) == ["1", "3.5", "0.123456789"]
    assert_shows_line_through(user, [10, 20, 30], [1, 3.5, 0.123456789])
    assert user.plot.cloud.off_screen == (0, 0, 0, 0) and user.status.startswith("3 of 3 rows used")


def test_what_is_not_a_number_is_refused_in_place(user):
    user.click_cell(1, 1)
    user.type("abc\n")
    assert (user.cell(1, 1), user.table.currentIndex().row(), user.session.unsaved) == ("3", 1, False)
    assert user.table.refusal.isVisible() and user.table.refusal.text() == "“abc” is not a number."


def test_fitted_and_residual_are_read_only(user):
    user.click_cell(1, 2)
    user.type("7\n")
    assert not user.session.unsaved


def test_selection_is_shared_and_a_row_can_be_excluded(user):
    user.click_cell(4, 0)
    assert [layer.markers.slots.tolist() for layer in user.plot.cloud.layers][-1] == [4]
    user.keys("Ctrl+D")
    assert user.status.startswith("4 of 5 rows used · 1 row excluded") and user.table.rows.look(4, 0).struck
    assert (user.equation, user.cell(4, 3)) == ("y = 0.5·x + 1", "1.500")
    user.keys("Ctrl+D")
    assert user.equation == "y = 0.8·x + 0.4"


def test_no_two_commands_share_a_shortcut(user):
    keys = [key.toString() for action in user.window.context.actions.values() for key in action.shortcuts()]
    assert len(keys) == len(set(keys))


def test_a_calibration_by_keyboard_alone(user):
    user.keys("Ctrl+N")
    user.type("0\t0.02\n2\t0.21\n4\t0.39\n5\t0.9\n6\t0.62\n8\t0.81\n")
    user.keys("Up", "Up", "Up", "Ctrl+D", "Alt+4")
    user.type("A\t0.5\t10\nB\t0.5\n")
    unknowns = user.window.fit_page.drawer.pages["calibrate"].sections[0].view
    assert user.column(3, unknowns) == ["49.045", "4.9045", ""]
    user.keys("F6")
    assert QApplication.focusWidget() is user.window.sidebar.choices.response
    user.keys("F6")
    assert QApplication.focusWidget() is user.table


def test_rows_are_inserted_emptied_and_deleted(user):
    user.click_cell(1, 0)
    user.command("insert_row")
    user.type("9\t9\n")
    assert user.column(0) == ["1", "9", "2", "3", "4", "5"]
    user.click_cell(0, 1)
    user.keys("Delete")
    assert user.cell(0, 1) == "" and "1 row left out: no value for y" in user.status
    user.table.selectRow(1)
    user.keys("Delete")
    assert user.column(0) == ["1", "2", "3", "4", "5"]


def test_columns_are_inserted_renamed_and_deleted(user, monkeypatch):
    monkeypatch.setattr(QInputDialog, "getText", lambda *_, **__: ("=1+1", True))
    user.click_cell(0, 0)
    user.command("rename_column")
    assert user.equation == "y = 0.8·=1+1 + 0.4"
    user.command("copy_coefficients")
    assert QApplication.clipboard().text().splitlines()[2].startswith("'=1+1\t0.8\t")
    assert ">&#x27;=1+1</td>" in QApplication.clipboard().mimeData().html()
    user.command("insert_column")
    assert user.table.model().headerData(1, Qt.Orientation.Horizontal) == "Column 3"
    user.click_cell(0, 0)
    user.command("delete_column")
    assert user.equation.startswith("No row can be used")
    user.keys("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert user.equation == "y = 0.8·x + 0.4"


def test_sorting_changes_only_the_display(user):
    user.click_cell(0, 1)
    user.command("sort_down")
    numbers = [user.table.model().headerData(row, Qt.Orientation.Vertical) for row in range(5)]
    assert (user.column(1), numbers, user.session.unsaved) == ([*"53321"], [*"52431"], False)
    user.click_cell(0, 1)
    user.type("1\n")
    assert user.equation == "y = 0·x + 2"
    user.table.selectRow(1)
    user.keys("Delete")
    user.click(1, 5)
    assert user.column(0)[:4] == [*"5431"]
    user.keys("Ctrl+Z", "Ctrl+Z")
    assert user.column(0) == [*"52431"]
    user.command("unsort")
    assert user.column(1) == [*"13231"]


@pytest.mark.parametrize("rows", [5, 3000])
def test_copy(user, rows):
    user.load(x=range(rows), y=[0.1 + 0.2, *range(1, rows)])
    user.click_cell(0, 0)
    user.click_cell(1, 1, modifiers=SHIFT)
    user.keys("Ctrl+C")
    assert QApplication.clipboard().text() == "0\t0.30000000000000004\n1\t1\n"
    user.keys("Ctrl+A", "Ctrl+C")
    header, *lines = QApplication.clipboard().text().splitlines()
    assert (header, len(lines)) == ("x\ty\tfitted\tresidual", rows)


def test_a_pasted_table_replaces_the_untouched_example_in_one_step(user):
    user.click_cell(2, 0)
    user.paste("t\tv\r\n1\t2,5\r\n2\t4,5\r\n3\t6,5\r\n")
    assert user.equation == "v = 2·t + 0.5" and not user.window.notice.isVisible()
    user.keys("Ctrl+Z")
    assert user.equation == "y = 0.8·x + 0.4" and user.window.notice.isVisible()


def test_pasting_into_cells_grows_the_table_in_one_step(user):
    user.load(x=[1, 2, 3], y=[1, 2, 3])
    user.click_cell(2, 1)
    user.paste("1,234.5\tred\n\t\n7\tblue\n")
    assert (user.column(1), user.column(2)) == (["1", "2", "1234.5", "", "7"], ["", "", "red", "", "blue"])
    user.keys("Ctrl+Z")
    assert user.column(1) == ["1", "2", "3"] and user.session.history.undo_label is None
    user.click_cell(0, 0)
    user.paste("one\ntwo\n")
    assert "not a number" in user.table.refusal.text() and user.column(0) == ["1", "2", "3"]
