"""The real window, and clocks for what a user does in it."""

import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QSettings
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import main
from gui.kit import theme
from gui.shell import app, recovery
from gui.shell.window import MainWindow
from model.base import distributions
from model.data.table import Table
from tests.gui.driver import User
from tests.model.helpers import spec_of

FRAME = 1 / 60
SCRATCH = tempfile.TemporaryDirectory()


def open_window():
    main._tune_interpreter()
    qt = QApplication.instance() or QApplication([])
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, SCRATCH.name)
    recovery.data_folder = lambda: Path(SCRATCH.name)
    app.prepare(qt)
    distributions.load()
    with theme.held_back():
        window = MainWindow()
    window.resize(1280, 720)
    window.show()
    window.activateWindow()
    QTest.qWaitForWindowActive(window)
    return User(window)


def close_window(user):
    user.session.mark_saved(user.session.history.revision)
    user.window.close()


def load(user, columns, terms=None, **options):
    terms = terms or [name for name in columns if name != "y"]
    user.load(spec_of(Table.of({name: [] for name in columns}), *terms, **options), **columns)


def drag_frames(user, plot=None, start=None, frames=120):
    """Milliseconds from each mouse move, sent at 60 Hz, until all that it changed is painted."""
    plot = plot or user.plot
    if start is None:
        state = user.state
        start = [state.table[i].values.at(50) for i in (state.axis, state.formula.response.column)]
        start = [scale.apply(value) for scale, value in zip(plot.port.scales, start, strict=True)]
    origin, times = user.pixel(*start, plot), []
    user.send(QEvent.Type.MouseButtonPress, origin, plot)
    for frame in range(1, frames + 1):
        begun = time.perf_counter()
        place = origin + QPointF(60 * np.sin(frame / 9) + 5, 50 * np.sin(frame / 7) + 5)
        user.send(QEvent.Type.MouseMove, place, plot)
        QApplication.processEvents()
        times.append(1000 * (time.perf_counter() - begun))
        while time.perf_counter() - begun < FRAME:
            time.sleep(0.001)
            QApplication.processEvents()
    user.send(QEvent.Type.MouseButtonRelease, place, plot)
    user.settle()
    return float(np.median(times)), float(np.percentile(times, 95))


def response(user, act, is_done=lambda: False):
    """Milliseconds until the first paint, until all is exact or `is_done`, and of the longest stall."""
    begun = last = time.perf_counter()
    act()
    QApplication.processEvents()
    first = longest = (last := time.perf_counter()) - begun
    while user.session.busy and not is_done():
        time.sleep(0.0005)
        QApplication.processEvents()
        longest, last = max(longest, time.perf_counter() - last), time.perf_counter()
    QApplication.processEvents()
    return 1000 * first, 1000 * (time.perf_counter() - begun), 1000 * longest
