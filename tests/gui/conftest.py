import pytest
from PySide6.QtCore import QEvent, QSettings
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from gui.kit import theme
from gui.shell import app, recovery
from gui.shell.window import MainWindow
from model.base import distributions
from tests.gui.driver import User


@pytest.fixture(autouse=True)
def home(qapp, tmp_path, monkeypatch):
    """Keeps the tests away from the real settings and snapshots."""
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "settings"))
    monkeypatch.setattr(recovery, "data_folder", lambda: tmp_path / "home")
    app.prepare(qapp)
    distributions.load()
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def answers(monkeypatch):
    """What the user will say to each modal dialog, in order. An unexpected one fails the test."""
    queue = []
    monkeypatch.setattr(QMessageBox, "question", lambda *_: queue.pop(0))
    for name in ("getOpenFileName", "getSaveFileName"):
        monkeypatch.setattr(QFileDialog, name, lambda *_: (str(queue.pop(0)), ""))
    yield queue
    assert not queue


@pytest.fixture
def start(qtbot):
    windows = []

    def start():
        with theme.held_back():
            windows.append(window := MainWindow())
        window.resize(1280, 720)
        with qtbot.waitActive(window):
            window.show()
            window.activateWindow()
        user = User(window)
        user.settle()
        return user

    yield start
    for window in windows:
        for worker in window.session.workers:
            worker.cancel()
        User(window).settle()
        window.session.mark_saved(window.session.history.revision)
        assert window.close()
        window.deleteLater()
    QApplication.clipboard().clear()  # Off screen, Qt would free its data after Python is gone, and crash.
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not [widget for widget in QApplication.topLevelWidgets() if isinstance(widget, MainWindow)]


@pytest.fixture
def user(start):
    return start()
