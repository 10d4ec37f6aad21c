"""Opening, saving and recovering, through the window."""

import logging
import os
import subprocess
import sys

from PySide6.QtCore import QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from gui.commands.recent import recent_files
from gui.dialogs.files import Button
from gui.dialogs.import_options import ImportOptionsDialog
from gui.shell.surprises import report_surprises
from model.workspace.sample_list import SAMPLES
from tests.conftest import ROOT
from tests.gui.driver import LEFT, NONE

LINE = "t,v\n1,3\n2,5\n3,7\n"


def test_open_by_menu_and_by_dropping(user, file, answers):
    answers.append(first := file(LINE))
    user.keys("Ctrl+O")
    assert user.equation == "v = 2·t + 1" and user.window.sidebar.choices._guess.isVisible()
    user.window.sidebar.choices.swap.click()
    assert user.equation == "t = 0.5·v - 0.5"
    answers.append(Button.Discard)
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(second := file("A title\nx;y\n1;1,5\n2;2\n", "b.csv"))])
    what = (Qt.DropAction.CopyAction, dropped, LEFT, NONE)
    QApplication.sendEvent(user.window, QDragEnterEvent(QPointF(500, 300), *what))
    QApplication.sendEvent(user.window, QDropEvent(QPointF(500, 300), *what))
    user.settle()
    assert (user.equation, recent_files()) == ("y = 0.5·x + 1", [second, first])
    assert user.window.notice.label.text() == "Passed over line 1 (“A title”)."


def test_a_bad_file_leaves_the_data_as_it_was(user, file):
    user.click(1, 5)
    document = user.state.document
    user.open(file(bytes(range(256)) * 9))
    assert "not a text file" in user.error and user.state.document is document


def test_import_options_open_on_doubt_and_preview_the_choice(user, file, qtbot):
    user.open(file("day,v\n01/02/2024,1\n01/03/2024,3\n"))
    dialog = user.window.findChild(ImportOptionsDialog)
    qtbot.waitUntil(lambda: dialog.reading is not None)
    assert "day or the month first" in dialog.problem.text() and not dialog.accept_button.isEnabled()
    user.choose(dialog.choices["date_order"], "month first")
    qtbot.waitUntil(dialog.accept_button.isEnabled)
    assert user.column(0, dialog.table) == ["2024-01-02", "2024-01-03"]
    dialog.accept_button.click()
    assert user.equation.startswith("v = 2·day") and "per day" in user.window.sidebar.results.notes.text()


def test_closing_asks_and_the_project_keeps_model_and_view(user, start, answers, tmp_path):
    user.click(1, 5)
    user.window.sidebar.choices.shape.setCurrentIndex(1)
    user.turn_wheel(3, 3, 1)
    user.command("confidence_band")
    equation, axes = user.equation, user.plot.viewRange()
    answers.append(Button.Cancel)
    assert not user.window.close()
    answers += [Button.Save, tmp_path / "work"]
    user.window.close()
    user.settle()
    assert not user.window.isVisible()
    again = start()
    again.open(tmp_path / "work.slopewise")
    assert (again.equation, again.plot.viewRange(), again.state.view.confidence_band) == (
        equation,
        axes,
        True,
    )


def test_a_failed_save_says_so_and_keeps_the_window_open(user, answers, tmp_path):
    user.click(1, 5)
    answers += [Button.Save, tmp_path / "no such folder" / "work.slopewise"]
    user.window.close()
    user.settle()
    assert "could not be written" in user.error and user.window.isVisible() and user.session.unsaved


def test_exports_count_the_edits_and_spare_the_source(user, file, answers, tmp_path):
    user.open(source := file(LINE))
    user.click_cell(2, 1)
    user.type("10\n")
    answers += [tmp_path / "c.csv", tmp_path / "d.csv"]
    user.keys("Ctrl+E")
    user.command("export_data")
    assert (tmp_path / "c.csv").read_text("utf-8-sig").splitlines()[2].endswith(",v,3,1,0")
    assert (tmp_path / "d.csv").read_text("utf-8-sig") == "t,v,slopewise_status\n1,3,\n2,5,\n3,10,edited\n"
    assert source.read_text() == LINE


def test_every_sample_opens_with_a_fit_and_a_hint(user):
    for key, sample in SAMPLES.items():
        user.window.opening.open_sample(key)
        user.settle()
        assert " = " in user.equation and sample.credit in user.window.notice.label.text()
        assert not sample.name.startswith("Anscombe") or user.metrics["r_squared"].startswith("0.666")


def test_an_unexpected_exception_is_logged_and_shown(user, home, monkeypatch, qtbot):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(log := logging.getLogger("slopewise"), "handlers", [])
    report_surprises(user.window.errors)
    QTimer.singleShot(0, lambda: {}["<b>boom"])
    qtbot.waitUntil(lambda: "<b>boom" in user.error)
    log.handlers[-1].close()
    assert "KeyError" in (home / "slopewise.log").read_text() and user.equation == "y = 0.8·x + 0.4"


def test_an_edit_is_recovered_after_a_kill_and_open_windows_are_left_alone(start, home, qtbot):
    script = (
        "import sys; from pathlib import Path; from PySide6.QtWidgets import QApplication\n"
        "from gui.shell import recovery, window\n"
        "app = QApplication([]); recovery.data_folder = lambda: Path(sys.argv[1])\n"
        "model = (shown := window.MainWindow()).table.model()\n"
        "model.setData(model.index(4, 1), '1'); app.exec()"
    )
    with subprocess.Popen([sys.executable, "-c", script, home], cwd=ROOT, env=os.environ) as child:
        try:
            qtbot.waitUntil(lambda: any(home.glob("recovery/*.slopewise")), timeout=60_000)
            beside = start()
            assert not beside.window.recovered.isVisible()
            beside.window.close()
        finally:
            child.kill()
    user = start()
    assert user.window.recovered.isVisible()
    user.window.recovery.restore()
    qtbot.waitUntil(lambda: not user.window.recovered.isVisible())
    assert (user.equation, user.session.unsaved) == ("y = 0·x + 2", True)
    assert [*home.glob("recovery/*.slopewise")] == [user.window.recovery.path]


def test_starting_loads_neither_polars_nor_chardet(home):
    script = (
        "import sys; from pathlib import Path; from PySide6.QtWidgets import QApplication\n"
        "from gui.shell import recovery, window\n"
        "qt = QApplication([]); recovery.data_folder = lambda: Path(sys.argv[1])\n"
        "window.MainWindow().grab()\n"
        "print(sorted({'polars', 'chardet', 'scipy', 'gui.pages.learn'} & set(sys.modules)))"
    )
    assert (
        subprocess.run([sys.executable, "-c", script, home], cwd=ROOT, capture_output=True).stdout.strip()
        == b"[]"
    )


def test_a_sideways_table_is_turned_with_one_click(user, file):
    user.open(file("time,1,2,3,4,5,6\nheight,3,5,7,9,11,13\n"))
    user.accept_offer(user.window.notice, "Turn it")
    assert user.numbers(1) == [3, 5, 7, 9, 11, 13]


def test_a_code_for_missing_is_heeded_with_one_click(user, columns_file):
    user.open(columns_file(x=range(12), y=[-999 if i in (3, 8) else 2 * i + 1 for i in range(12)]))
    user.accept_offer(user.window.notice, "Treat -999 as missing")
    assert (user.state.required().fit.n, user.column(1)[3]) == (10, "-999")
    user.keys("Ctrl+Z")
    assert user.state.required().fit.n == 12
