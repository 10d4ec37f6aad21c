"""For a projector, the plots take the whole screen in large type, with the equation on a line above them."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QMainWindow, QToolBar, QWidget

from gui.commands.context import Context
from gui.kit import text_size
from gui.kit.widgets import label, link, row
from model.base.formatting import share
from model.base.messages import tr
from model.reports.metrics import r_squared_name
from model.workspace.state import State

_LEAST_PERCENT = 150
_MOST_TERMS, _MOST_EQUATIONS = 4, 3


class Presentation(QFrame):
    def __init__(self, context: Context, window: QMainWindow, folded: list[QWidget]) -> None:
        super().__init__()
        self.setProperty("role", "bar")
        self.setAccessibleName(tr("Presentation"))
        self._window, self._folded, self._session = window, folded, context.session
        self._was = Qt.WindowState.WindowNoState
        self.action = context.action("present", tr("P&resentation"), self._switch, "F11", checkable=True)
        self.equation = label(role="result", wrap=True)
        self.panes = link(tr("Table and model"), self._unfold)
        self.panes.setCheckable(True)
        self.setLayout(
            line := row(self.equation, self.panes, link(tr("Leave"), self.action.trigger), margin=(14, 6))
        )
        line.setStretch(0, 1)
        self.hide()
        context.session.changed.connect(self._follow)

    def _switch(self) -> None:
        window, is_on = self._window, self.action.isChecked()
        self.setVisible(is_on)
        self.panes.setChecked(False)
        for part in (*self._folded, window.menuBar(), *window.findChildren(QToolBar)):
            part.setHidden(is_on)
        text_size.apply(max(text_size.chosen(), _LEAST_PERCENT) if is_on else text_size.chosen())
        self._was, before = window.windowState(), self._was
        window.setWindowState(Qt.WindowState.WindowFullScreen if is_on else before)
        self._follow(self._session.state)

    def _unfold(self) -> None:
        for part in self._folded:
            part.setVisible(self.panes.isChecked())

    def _follow(self, state: State) -> None:
        if self.isHidden():
            return
        text = state.problem
        if fit := state.shown_fit:
            equations = fit.equations(_MOST_TERMS)
            parts = equations if len(equations) <= _MOST_EQUATIONS else [fit.example.form]
            text = "      ".join([*parts, f"{r_squared_name(fit)} = {share(fit.r_squared)}"])
        self.equation.setText(text)
        self.equation.setEnabled(state.fit_is_current)
