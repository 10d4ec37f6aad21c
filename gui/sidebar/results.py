"""The equation, the four metrics and the coefficients."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QSizePolicy, QWidget

from gui.kit import clipboard
from gui.kit.widgets import STRETCH, column, label, link, row, say, tooltip
from gui.table.sheet_view import Excerpt, SheetView
from model.base import distributions
from model.base.formatting import DASH
from model.base.messages import tr
from model.reports import summary
from model.reports.equation import equation
from model.reports.sheet import Sheet, for_reading
from model.workspace.session import Session
from model.workspace.state import State

_METRICS = {"r_squared": "R²", "rmse": "RMSE", "mse": "MSE", "mae": "MAE"}
_SHORT_EQUATION, _ONE_LINE = 30, 40
_AFTER_FIRST_PAINT_MS = 60


def _enlarged(widget: QLabel, factor: float) -> QLabel:
    font = QFont()
    font.setPointSizeF(font.pointSizeF() * factor)
    font.setWeight(QFont.Weight.DemiBold)
    widget.setFont(font)
    widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return widget


def copy_coefficients(session: Session) -> None:
    clipboard.copy(session, lambda s: summary.coefficient_export(s.shown()), tr("Copied the coefficients."))


class Results(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.equation = _enlarged(label(wrap=True), 1.3)
        self.equation.setObjectName("equation")
        self.equation.setAccessibleName("Equation")
        self.equation.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.names = {key: label(title, "muted") for key, title in _METRICS.items()}
        self.values = {key: _enlarged(label(), 1.1) for key in _METRICS}
        grid = QGridLayout()
        grid.setVerticalSpacing(0)
        for i, (key, title) in enumerate(_METRICS.items()):
            self.values[key].setAccessibleName(title)
            for line, widget in enumerate((self.names[key], self.values[key])):
                widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
                grid.addWidget(widget, 3 * (i // 2) + line, i % 2)
        grid.setRowMinimumHeight(2, 6)
        card = QFrame()
        card.setProperty("role", "card")
        card.setLayout(column(self.equation, grid, margin=11, spacing=10))
        self.coefficients = SheetView("Coefficients", digits=4, most_rows=13)
        self.coefficients.copier = self._copy_cells
        self.notes = label(role="muted", wrap=True)
        self.notes.setAccessibleName("Notes on the fit")
        self._copy = link("Copy", partial(copy_coefficients, session), "Copy the coefficients")
        heading = row(label("Coefficients", "heading"), STRETCH, self._copy)
        self.setLayout(column(card, heading, self.coefficients, self.notes, spacing=5))
        if not distributions.is_loaded():
            QTimer.singleShot(_AFTER_FIRST_PAINT_MS, self, self._load_distributions)

    def _load_distributions(self) -> None:
        """The p-values wait for scipy, so that the window need not."""
        self._session.slow_worker.request(
            "scipy", distributions.load, lambda _: self.refresh(self._session.state)
        )

    def _copy_cells(self, excerpt: Excerpt | None) -> None:
        if excerpt is None:
            copy_coefficients(self._session)
        else:
            clipboard.copy(
                self._session, lambda s: excerpt(summary.brief_coefficients(s.shown(), with_p=True))
            )

    def refresh(self, state: State) -> None:
        fit, inference = state.shown_fit, state.inference
        self._copy.setEnabled(fit is not None)
        self.equation.setEnabled(state.fit_is_current)
        text = equation(fit) if fit else state.problem
        if len(text) > _ONE_LINE:  # It will wrap, and each sign must stay with its term.
            text = text.replace(" + ", " +\u00a0").replace(" - ", " −\u00a0")
        self.equation.setText(text)
        if state.before_gesture is None:
            _enlarged(self.equation, 1.3 if len(text) <= _SHORT_EQUATION else 1.05)
        if fit is None or inference is None:
            for value in self.values.values():
                value.setText(DASH)
            self.coefficients.show_sheet(Sheet("", ("Term", "Estimate", "SE", "p"), ()))
            say(self.notes, "")
            return
        for key, (name, figure) in summary.headline_metrics(inference).items():
            waiting = not (state.rows_are_current if key == "mae" else state.fit_is_current)
            self.names[key].setText(name)
            self.values[key].setText(
                "…" if key == "mae" and inference.row_sums is None else for_reading(figure)
            )
            self.values[key].setEnabled(not waiting)
            if state.before_gesture is None:
                self.values[key].setToolTip(tooltip(f"{name}: {for_reading(figure, 15)} {fit.why_undefined}"))
        sheet = summary.brief_coefficients(inference, with_p=distributions.is_loaded())
        self.coefficients.show_sheet(sheet, inference.why_undefined, steady=state.before_gesture is not None)
        self.coefficients.dim(
            1 if not state.fit_is_current else 2 if fit.spec.robust and not state.rows_are_current else None
        )
        say(self.notes, "\n".join(summary.model_notes(inference)))
