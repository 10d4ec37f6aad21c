"""This is a line for a formula. It completes names, underlines a fault, and says what the formula gives."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem

from model.base.errors import InputError
from model.formulas.completion import completions
from model.formulas.tokens import FormulaError
from model.workspace.session import Session

from . import theme
from .live import Latest
from .widgets import label, say

_TAKING_KEYS = (Qt.Key.Key_Tab, Qt.Key.Key_Return, Qt.Key.Key_Enter)
_STEPS: dict[int, int] = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}
_LINES = 8
_LEAST_UNDERLINE = 8


class FormulaField(QLineEdit):
    """Its owner lays out `remark` and `problem`, of which one shows at a time."""

    def __init__(self, session: Session, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.remark, self.problem = label(role="muted", wrap=True), label(role="error", wrap=True)
        self.problem.hide()
        self.names: Callable[[], list[str]] = lambda: [column.name for column in session.state.table.columns]
        """These are offered for completion."""
        self.fault: tuple[int, int] | None = None
        self._typed, self._start = "", 0
        self._latest = Latest(session.slow_worker, lambda: session.budget.rows)
        self.destroyed.connect(lambda _=None, latest=self._latest: session.slow_worker.withdraw(latest))
        # A popup window would take the keyboard away from the line.
        self.options = QListWidget(self)
        self.options.setAccessibleName(name)
        self.options.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.options.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.options.itemPressed.connect(self._complete)
        self.options.hide()
        self.cursorPositionChanged.connect(self._follow_cursor)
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
        self._typed, listing = self._around_cursor()[0], self.options
        self._start, options = completions(self._typed, self.names())
        listing.setParent(window := self.window())
        listing.clear()
        listing.addItems(options)
        listing.setCurrentRow(0)
        corner = self.mapTo(window, QPoint(self.cursorRect().left(), self.height()))
        width, height = (
            listing.sizeHintForColumn(0) + 30,
            listing.sizeHintForRow(0) * min(len(options), _LINES) + 6,
        )
        listing.resize(min(width, window.width()), min(height, window.height() - corner.y()))
        listing.move(min(corner.x(), window.width() - listing.width()), corner.y())
        listing.setVisible(bool(options))
        listing.raise_()

    def _follow_cursor(self) -> None:
        if self._typed != self._around_cursor()[0]:
            self.options.hide()

    def _complete(self, option: QListWidgetItem) -> None:
        text, begun = option.text(), self._typed[self._start :]
        closed = begun.startswith("[") and self._around_cursor()[1].startswith("]")
        self.cursorForward(False, int(closed))
        self.cursorBackward(True, len(begun) + closed)
        self.insert(text)
        self.options.hide()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FocusOut, QEvent.Type.Hide):
            self.options.hide()
        if event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent) and self.options.isVisible():
            return self._choose_by_key(event.key()) or super().event(event)
        return super().event(event)

    def _choose_by_key(self, key: int) -> bool:
        listing = self.options
        if key in _TAKING_KEYS:
            self._complete(listing.currentItem())
        elif key in _STEPS:
            listing.setCurrentRow((listing.currentRow() + _STEPS[key]) % listing.count())
        elif key == Qt.Key.Key_Escape:
            listing.hide()
        return key in (*_TAKING_KEYS, *_STEPS, Qt.Key.Key_Escape)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.fault:
            advance, cursor = self.fontMetrics().horizontalAdvance, self.cursorRect()
            origin = cursor.center().x() + 1 - advance(self._around_cursor()[0])
            left, right = (origin + advance(self.text()[:place]) for place in self.fault)
            with QPainter(self) as painter:
                width = max(right - left, _LEAST_UNDERLINE)
                painter.fillRect(left, cursor.bottom() - 1, width, 2, QColor(theme.current().error))
