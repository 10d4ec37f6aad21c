"""A user at the window: real mouse and key events, and reading what is on screen."""

import threading
import time
from contextlib import contextmanager

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QKeySequence, QMouseEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from model.data.table import Table
from model.fitting.guess import guess_spec
from model.workspace.document import Document

LEFT, NO_BUTTON = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton
NONE, CTRL, SHIFT = (
    Qt.KeyboardModifier.NoModifier,
    Qt.KeyboardModifier.ControlModifier,
    Qt.KeyboardModifier.ShiftModifier,
)


def key_of(tabs, title):
    return next(key for key, page in tabs.listed.items() if page.title == title)


class User:
    def __init__(self, window):
        self.window = window
        self.session = window.session
        self.table = window.table
        self.plot = window.fit_page.plot
        self.residuals = window.fit_page.residuals
        self.hurried = False
        """A hurried user does not wait for the window to catch up."""

    @property
    def state(self):
        return self.session.state

    def settle(self):
        if self.hurried:
            QApplication.processEvents()
        else:
            self.wait()

    def do_all_in_background(self):
        self.session.budget.fit = self.session.budget.rows = self.session.budget.panel = -1

    @contextmanager
    def held_up(self, *workers):
        """These workers, or all, start nothing until the end. Meanwhile the user hurries."""
        gate, self.hurried = threading.Event(), True
        for worker in workers or self.session.workers:
            worker._executor.submit(gate.wait, 60)
        try:
            yield
        finally:
            gate.set()
            self.hurried = False
        self.wait()

    def wait(self):
        deadline = time.monotonic() + 50
        QApplication.processEvents()
        while self.session.busy:
            assert time.monotonic() < deadline, "the window never became idle"
            time.sleep(0.0005)
            QApplication.processEvents()
        QApplication.processEvents()

    def load(self, spec=None, *, measured=True, **columns):
        table = Table.of(columns, measured=measured)
        self.session.load(Document(table, spec or guess_spec(table)))
        self.settle()

    def open(self, path):
        self.window.opening.open(path)
        self.settle()

    def command(self, name):
        self.window.context.actions[name].trigger()
        self.settle()

    def tab(self, title, inner=None):
        page = self._turn_to("tab", self.window.tabs, title)
        if inner:
            page.open(key := key_of(page, inner))
            self.settle()
            return page.pages[key]
        return page

    def panel(self, title):
        return self._turn_to("panel", self.window.fit_page.drawer, title)

    def _turn_to(self, kind, tabs, title):
        self.command(f"{kind} {key_of(tabs, title)}")
        return tabs.pages[key_of(tabs, title)]

    def pixel(self, x, y, plot=None):
        """By pyqtgraph's own mapping, not ours."""
        plot = plot or self.plot
        return plot.viewportTransform().map(plot.getViewBox().mapViewToScene(QPointF(x, y)))

    def send(self, kind, position, plot=None, modifiers=NONE):
        target = (plot or self.plot).viewport()
        button = NO_BUTTON if kind == QEvent.Type.MouseMove else LEFT
        held = NO_BUTTON if kind == QEvent.Type.MouseButtonRelease else LEFT
        event = QMouseEvent(kind, position, target.mapToGlobal(position), button, held, modifiers)
        QApplication.sendEvent(target, event)

    def press(self, x, y, plot=None, modifiers=NONE):
        (plot or self.plot).setFocus()
        self.send(QEvent.Type.MouseButtonPress, self.pixel(x, y, plot), plot, modifiers)

    def move(self, x, y, plot=None, modifiers=NONE):
        self._last = self.pixel(x, y, plot)
        self.send(QEvent.Type.MouseMove, self._last, plot, modifiers)

    def release(self, plot=None):
        self.send(QEvent.Type.MouseButtonRelease, self._last, plot)
        self.settle()

    def click(self, x, y, plot=None, modifiers=NONE):
        QTest.mouseClick((plot or self.plot).viewport(), LEFT, modifiers, self.pixel(x, y, plot).toPoint())
        self.settle()

    def drag(self, start, end, plot=None, modifiers=NONE):
        self.press(*start, plot, modifiers)
        self.move(*end, plot, modifiers)
        self.release(plot)

    def turn_wheel(self, x, y, notches, plot=None):
        target, place = (plot or self.plot).viewport(), self.pixel(x, y, plot)
        turn, phase = QPoint(0, 120 * notches), Qt.ScrollPhase.NoScrollPhase
        event = QWheelEvent(place, target.mapToGlobal(place), QPoint(), turn, NO_BUTTON, NONE, phase, False)
        QApplication.sendEvent(target, event)

    def strike(self, sequence):
        combination = QKeySequence(sequence)[0]
        QTest.keyClick(self._focused(), combination.key(), combination.keyboardModifiers())

    def keys(self, *sequences):
        for sequence in sequences:
            self.strike(sequence)
            self.settle()

    def type(self, text):
        """A tab or a newline in `text` presses that key."""
        for character in text:
            if character in "\t\n":
                self.keys("Tab" if character == "\t" else "Return")
            else:
                QTest.keyClicks(self._focused(), character)

    def _focused(self):
        return QApplication.focusWidget() or self.window

    def click_cell(self, row, column, view=None, modifiers=NONE):
        view = view or self.table
        view.scrollTo(index := view.model().index(row, column))
        QTest.mouseClick(view.viewport(), LEFT, modifiers, view.visualRect(index).center())
        self.settle()

    def cell(self, row, column, view=None):
        return (view or self.table).model().index(row, column).data()

    def column(self, position, view=None):
        rows = (view or self.table).model().rowCount() - (view is None)
        return [self.cell(row, position, view) for row in range(rows)]

    def numbers(self, position):
        return [float(text) for text in self.column(position)]

    def choose(self, choice, text):
        index = choice.findText(text, Qt.MatchFlag.MatchStartsWith)
        assert index >= 0, text
        choice.setCurrentIndex(index)
        self.settle()

    def pick(self, menu, *texts):
        for text in texts:
            menu.aboutToShow.emit()
            action = next(action for action in menu.actions() if action.text().split("\t")[0] == text)
            if (menu := action.menu()) is None:
                action.trigger()
        self.settle()

    def tick_predictors(self, *names):
        """Click these columns in the list that the button beside the predictors opens."""
        (predictors := self.window.sidebar.choices.predictors).add.click()
        view = predictors.picker.list
        for name in names:
            view.scrollToItem(entry := view.findItems(name, Qt.MatchFlag.MatchExactly)[0])
            QTest.mouseClick(view.viewport(), LEFT, NONE, view.visualItemRect(entry).center())
            self.settle()
        predictors.picker.close()
        self.settle()

    @property
    def equation(self):
        return (
            self.window.sidebar.results.card.equation.text().replace("−\u00a0", "- ").replace("\u00a0", " ")
        )

    @property
    def metrics(self):
        return {key: label.text() for key, label in self.window.sidebar.results.card.values.items()}

    def accept_offer(self, banner, title):
        next(button for button in banner._offers if button.text() == title).click()
        self.settle()

    def paste(self, text):
        QApplication.clipboard().setText(text)
        self.keys("Ctrl+V")

    @property
    def copied(self):
        return [line.split("\t") for line in QApplication.clipboard().text().splitlines()]

    @property
    def status(self):
        return self.window.status.account.text()

    @property
    def error(self):
        return self.window.errors.label.text() if self.window.errors.isVisible() else ""
