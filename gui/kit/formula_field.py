"""This is a line for a formula. It completes names, underlines a fault, and says what the formula gives."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QRect, QStringListModel, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QCompleter, QLineEdit, QListView

from model.base.errors import InputError
from model.formulas.completion import completions
from model.formulas.tokens import FormulaError
from model.workspace.session import Session

from . import theme
from .live import Latest
from .widgets import label, say

_TAKING_KEYS = (Qt.Key.Key_Tab, Qt.Key.Key_Return, Qt.Key.Key_Enter)
_LEAST_UNDERLINE = 8


class FormulaField(QLineEdit):
    """Its owner lays out `remark` and `problem`, of which one shows at a time."""

    def __init__(self, session: Session, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.remark, self.problem = label(role="muted", wrap=True), label(role="error", wrap=True)
        self.problem.hide()
        self.fault: tuple[int, int] | None = None
        self._session, self._start = session, 0
        self._latest = Latest(session.slow_worker, lambda: session.budget.rows)
        self.destroyed.connect(lambda _=None, latest=self._latest: session.slow_worker.withdraw(latest))
        self.options = QStringListModel(self)
        self._completer = QCompleter(self.options, self)
        self._completer.setWidget(self)
        self._completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self._completer.activated.connect(self._complete)
        self.popup = QListView()
        self.popup.setAccessibleName(name)
        self._completer.setPopup(self.popup)
        self.textEdited.connect(self._offer)

    def tell(self, job: Callable[[], str], work: int = 0) -> None:
        """Show what a job says, which runs in the background if it touches many values."""
        self.fault = None
        self.problem.hide()
        self.remark.show()
        self._latest.run(work, job, self.remark.setText)
        self.update()

    def refuse(self, error: InputError, *, is_final: bool = True) -> None:
        """While a formula is being typed its fault is told quietly, and its last word is not marked."""
        self.tell(lambda: str(error))
        if isinstance(error, FormulaError) and (is_final or error.stop < len(self.text())):
            self.fault = (error.start, error.stop)
        if is_final:
            self.remark.hide()
            say(self.problem, str(error))

    def _around_cursor(self) -> tuple[str, str]:
        """Qt counts places in UTF-16."""
        units, place = self.text().encode("utf-16-le"), 2 * self.cursorPosition()
        return units[:place].decode("utf-16-le"), units[place:].decode("utf-16-le")

    def _offer(self) -> None:
        names = [column.name for column in self._session.state.table.columns]
        self._start, options = completions(self._around_cursor()[0], names)
        self.options.setStringList(options)
        if not options:
            self.popup.hide()
            return
        width = max(map(self.fontMetrics().horizontalAdvance, options)) + 40
        self._completer.complete(QRect(self.cursorRect().left(), 0, width, self.height() + 2))
        self.popup.setCurrentIndex(self._completer.completionModel().index(0, 0))

    def _complete(self, option: str) -> None:
        before, after = self._around_cursor()
        typed = before[self._start :]
        if typed.startswith("[") and after.startswith("]"):
            self.del_()
        self.cursorBackward(True, len(typed))
        self.insert(option)
        self.popup.hide()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent) and self.popup.isVisible():
            if event.key() in _TAKING_KEYS:
                self._complete(self.options.stringList()[max(self.popup.currentIndex().row(), 0)])
                return True
            if event.key() == Qt.Key.Key_Escape:
                self.popup.hide()
                return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.fault:
            advance, cursor = self.fontMetrics().horizontalAdvance, self.cursorRect()
            origin = cursor.center().x() + 1 - advance(self._around_cursor()[0])
            left, right = (origin + advance(self.text()[:place]) for place in self.fault)
            with QPainter(self) as painter:
                width = max(right - left, _LEAST_UNDERLINE)
                painter.fillRect(left, cursor.bottom() - 1, width, 2, QColor(theme.current().error))
