"""What leaves the window is what the user did last, however far behind the background work is."""

import csv
import threading
from dataclasses import replace

import pytest
from PySide6.QtWidgets import QApplication

from gui.dialogs.files import Button
from gui.dialogs.import_options import ImportOptionsDialog
from gui.dialogs.row_filter import FilterDialog
from gui.export.drawing import Drawing
from model.base.progress import checkpoint
from model.charts.figure import Figure
from model.data.table import Flag
from model.files.project.archive import open_project
from model.workspace import refitter
from tests.model.helpers import texts, values
from tests.model.test_against_r import DATA


@pytest.fixture
def slow(user):
    """Five points, whose every edit and fit goes to the background as those of millions would."""
    user.load(x=[1, 2, 3, 4, 5], y=[1, 3, 2, 3, 5])
    user.do_all_in_background()
    return user


@pytest.fixture
def endless_fit(monkeypatch):
    """Fits in the background go on until they are cancelled, or this is set."""
    done, refit = threading.Event(), refitter.refit

    def endless(*arguments, **options):
        while "budget" not in options and not done.wait(0.001):
            checkpoint()
        return refit(*arguments, **options)

    monkeypatch.setattr(refitter, "refit", endless)
    yield done
    done.set()


def slope_in(path):
    return float([*csv.DictReader(path.read_text("utf-8-sig").splitlines())][1]["estimate"])


@pytest.mark.parametrize("save", [lambda user: user.keys("Ctrl+S"), lambda user: user.command("save")])
def test_saving_takes_in_the_cell_that_is_being_typed(user, answers, tmp_path, save):
    user.click_cell(4, 1)
    user.type("999")
    answers.append(path := tmp_path / "work.slopewise")
    save(user)
    assert values(open_project(path).document.table, 1)[4] == 999 and not user.session.unsaved


def test_a_cell_that_is_refused_stops_the_command(user):
    user.click_cell(4, 1)
    user.type("9o9")
    user.keys("Ctrl+S")
    assert user.table.refusal.isVisible() and "Saved" not in user.window.status.message.text()


def test_copying_takes_in_a_cell_and_a_number_box(user):
    user.click_cell(4, 1)
    user.type("1")
    user.window.sidebar.results._copy.click()
    assert user.copied[2][:2] == ["x", "0"]
    (share := user.panel("Score").share).setFocus()
    share.selectAll()
    user.type("40")
    user.keys("Ctrl+Shift+C")
    assert user.copied[1][8] == "3"


def test_closing_asks_about_the_cell_that_is_being_typed(user, answers):
    user.click_cell(4, 1)
    user.type("999")
    answers.append(Button.Cancel)
    assert not user.window.close() and user.cell(4, 1) == "999"


def test_the_edit_menu_acts_on_the_text_that_is_being_typed(user):
    user.table.selectRow(1)
    user.table.setFocus()
    user.type("789")
    user.keys("Home")
    user.command("delete")
    user.type("\n")
    assert user.column(0) == ["1", "89", "3", "4", "5"]


def test_a_command_on_rows_does_not_move_the_typed_value_to_another(user):
    user.click_cell(1, 1)
    user.type("7")
    user.command("insert_row")
    assert user.column(1) == ["1", "", "7", "2", "3", "5"]


def test_typing_survives_a_change_of_the_columns_that_was_waiting(slow):
    with slow.held_up():
        slow.click_cell(0, 1)
        slow.command("insert_column")
        slow.click_cell(2, 1)
        slow.type("7")
    slow.keys("Return")
    assert slow.column(1) == ["1", "3", "7", "3", "5"]


def test_rows_typed_while_edits_wait_stay_rows(slow):
    with slow.held_up():
        slow.click_cell(5, 0)
        slow.type("6\t60\n7\t70\n")
    assert (slow.column(0)[5:], slow.column(1)[5:]) == (["6", "7"], ["60", "70"])


def test_export_save_and_copy_wait_for_a_queued_edit(slow, answers, tmp_path):
    answers += [table := tmp_path / "c.csv", project := tmp_path / "work.slopewise"]
    with slow.held_up():
        slow.click_cell(4, 0)
        slow.keys("Ctrl+D", "Ctrl+E", "Ctrl+S", "Ctrl+Shift+C")
        slow.click_cell(0, 0)
        slow.keys("Ctrl+D")
    assert slope_in(table) == float(slow.copied[2][1]) == 0.5
    assert open_project(project).document.table.flagged(Flag.EXCLUDED).tolist() == [4]
    assert slow.state.table.flagged(Flag.EXCLUDED).tolist() == [0, 4] and slow.session.unsaved


def test_undo_takes_back_the_queued_edit_and_not_the_one_before(slow):
    slow.click_cell(4, 1)
    slow.type("1\n")
    with slow.held_up():
        slow.click_cell(0, 0)
        slow.keys("Ctrl+D", "Ctrl+Z")
    assert (slow.equation, slow.session.history.redo_label) == ("y = 0·x + 2", "Exclude")


def test_changes_of_the_model_build_on_those_that_wait(slow):
    options = slow.window.sidebar.choices.options
    slow.window.sidebar.choices.more.click()
    with slow.held_up():
        slow.choose(slow.window.sidebar.choices.shape, "Quadratic")
        slow.choose(options.error_choice.kind, "Robust, HC1")
        slow.choose(slow.window.sidebar.choices.shape, "Cubic")
    assert (len(slow.state.document.spec.terms), slow.state.document.spec.errors.label) == (3, "HC1")


def test_stepping_the_held_out_share_ends_at_the_last_step(slow):
    share = slow.panel("Score").share
    slow.hurried = True
    for _ in range(4):
        share.stepUp()
        slow.settle()
    slow.wait()
    assert (share.value(), slow.state.document.hold_out.share, slow.state.fit.n) == (20, 0.2, 4)


def test_a_panel_copies_the_new_figures(slow):
    table = slow.panel("Statistics").sections[0].view
    with slow.held_up(slow.session.worker, slow.session.slow_worker):
        slow.table.model().setData(slow.table.model().index(4, 1), "1")
        table.copy()
    assert slow.copied[2][:2] == ["x", "0"]


def test_a_paste_gets_the_copy_before_it(slow):
    with slow.held_up():
        slow.click_cell(0, 1)
        slow.type("42\n")
        slow.click_cell(0, 1)
        slow.keys("Ctrl+C")
        slow.click_cell(3, 0)
        slow.keys("Ctrl+V")
    assert slow.cell(3, 0) == "42"


def test_a_hidden_fit_is_not_copied(user):
    QApplication.clipboard().setText("before")
    user.command("hide_fit")
    user.window.sidebar.results.coefficients.copier(None)
    assert user.copied == [["before"]] and "hidden" in user.error


def test_a_running_fit_does_not_land_on_the_next_table(slow, answers):
    shown = []
    with slow.held_up(slow.session.worker):
        slow.table.model().setData(slow.table.model().index(4, 1), "1")
        while not slow.session.unsaved:
            slow.settle()
        answers.append(Button.Discard)
        slow.command("new")
        slow.session.changed.connect(lambda state: shown.append(state.fit))
    assert not any(shown) and slow.equation == "Add two points to get a line."


def test_an_open_filter_dialog_does_not_land_on_the_next_table(user, file):
    user.open(DATA)
    with user.held_up(user.session.file_worker):
        user.open(file("t,v\n1,3\n2,5\n"))
        user.window.sidebar.choices.options._edit_filter(None)
        dialog = user.window.findChild(FilterDialog)
        dialog.finished.connect((results := []).append)
    assert (results, user.equation, user.state.document.spec.conditions) == ([0], "v = 2·t + 1", ())


def test_an_edit_for_data_that_is_gone_is_refused(slow):
    with slow.held_up():
        slow.command("clear")
        slow.click_cell(4, 1)
        slow.type("9\n")
    assert slow.state.table.size == 0 and "was not done" in slow.error


def test_new_gives_up_a_file_that_is_still_opening(user):
    with user.held_up(user.session.file_worker):
        user.open(DATA)
        user.command("new")
    assert user.state.table.size == 0


def test_import_options_reread_the_paste_that_is_shown(user, qtbot):
    for text in ("a\tb\n1\t2\n2\t4\n", "c\td\n1\t3\n2\t6\n"):
        QApplication.clipboard().setText(text)
        user.command("paste_table")
    user.keys("Ctrl+Z", "Ctrl+I")
    dialog = user.window.findChild(ImportOptionsDialog)
    qtbot.waitUntil(lambda: dialog.reading is not None)
    assert [*texts(dialog.reading.table)] == ["a", "b"]
    dialog.reject()


def test_a_long_fit_can_be_cancelled_and_taken_up_again(slow, endless_fit, qtbot):
    slow.hurried = True
    slow.window.sidebar.choices.options.intercept.toggled.emit(False)
    qtbot.waitUntil(lambda: slow.window.status.jobs.title.text() == "Fitting…")
    slow.window.status.jobs.cancel.click()
    slow.wait()
    assert slow.equation == "The fit was stopped." and slow.window.stopped.isVisible()
    endless_fit.set()
    slow.accept_offer(slow.window.stopped, "Try again")
    slow.wait()
    assert slow.equation == "y = 0.9091·x" and not slow.window.stopped.isVisible()


def test_undo_and_quit_do_not_wait_for_a_long_fit(slow, endless_fit, answers, qtbot):
    slow.hurried = True
    slow.window.sidebar.choices.options.intercept.toggled.emit(False)
    slow.keys("Ctrl+Z")
    qtbot.waitUntil(lambda: slow.session.history.redo_label is not None)
    job = slow.session.worker.job
    assert slow.window.close() and job.cancelled


def test_a_failed_job_is_reported(slow, monkeypatch):
    def exhausted(*_):
        raise MemoryError

    monkeypatch.setattr(refitter.Inference, "completed", exhausted)
    slow.click_cell(0, 1)
    slow.type("2\n")
    assert "not enough memory" in slow.window.stopped.label.text()


def test_a_cancelled_edit_changes_nothing_and_the_next_goes_on(slow):
    with slow.held_up():
        for row in (0, 4):
            slow.click_cell(row, 0)
            slow.keys("Ctrl+D")
        slow.session.workers[0].cancel()
    assert slow.state.table.flagged(Flag.EXCLUDED).tolist() == [4]


def test_an_export_that_is_cancelled_at_the_last_moment_leaves_the_old_file(user, answers, file, monkeypatch):
    encoded = Drawing.encoded
    monkeypatch.setattr(Drawing, "encoded", lambda *a: (encoded(*a), user.session.file_worker.cancel())[0])
    answers.append(old := file("precious", "figure.png"))
    user.window.exporting._save_figure(Figure())
    user.settle()
    assert old.read_text() == "precious" and "cancelled" in user.window.status.message.text()


def test_quitting_is_called_off_when_an_export_fails(user, answers, tmp_path):
    answers.append(tmp_path / "no such folder" / "c.csv")
    with user.held_up(user.session.file_worker):
        user.keys("Ctrl+E")
        user.window.close()
    assert user.window.isVisible() and "could not be written" in user.error


def test_a_choice_of_a_column_that_is_gone_is_refused(user):
    before = user.state.document
    user.session.edit("Choose", lambda d: d.with_spec(replace(d.spec, by=7)))
    assert "is gone" in user.error and user.state.document is before
