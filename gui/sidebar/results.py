"""These are the equation, the four metrics and the coefficients."""

import math

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QSizePolicy, QWidget

from gui.kit import clipboard, text_size
from gui.kit.widgets import STRETCH, column, label, link, row, say, tooltip
from gui.table.sheet_view import Excerpt, SheetView
from model.base import distributions
from model.base.formatting import DASH
from model.base.messages import tr
from model.methods.groups.fit import GroupedFit
from model.methods.model import Model
from model.reports.coefficients import brief_coefficients, coefficient_export
from model.reports.groups import groups_table
from model.reports.metrics import metric_rows
from model.reports.sheet import Sheet, for_reading
from model.reports.summary import model_notes
from model.uncertainty.grouped import GroupedInference
from model.uncertainty.inference import Inference
from model.workspace.document import Document
from model.workspace.session import Session
from model.workspace.state import State

from .derived import DerivedValues

_METRICS = {"r_squared": "R²", "rmse": tr("RMSE"), "mse": tr("MSE"), "mae": tr("MAE")}
_WITH_SDS = ("r_squared", "chi_squared", "reduced_chi_squared", "chi_squared_p")
"""With known uncertainties these take the four places."""
_SHORT_EQUATION, _ONE_LINE = 30, 40
_FEW_ESTIMATES, _LONG_EQUATION = 8, 110
"""Past either, the card shrinks to leave room for the table, which has them all."""
_TERMS_WHEN_SHRUNK, _SHORT_NAME = 3, 7
_AFTER_FIRST_PAINT_MS = 60


def _enlarged(widget: QLabel, factor: float) -> QLabel:
    font = text_size.enlarged(factor)
    font.setWeight(QFont.Weight.DemiBold)
    widget.setFont(font)
    widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return widget


def _equation(fit: Model, is_long: bool) -> str:
    """The table has the estimates of groups, so the card has only their common form."""
    if isinstance(fit, GroupedFit):
        return tr("{form}, for each {name}", form=fit.example.form, name=fit.column.name)
    return fit.equation(_TERMS_WHEN_SHRUNK if is_long else None)


def _brief_table(inference: Inference, document: Document, *, with_p: bool) -> Sheet:
    if isinstance(inference, GroupedInference):
        return groups_table(inference, document.derived if with_p else (), brief=True)
    return brief_coefficients(inference, with_p=with_p)


def copy_coefficients(session: Session) -> None:
    clipboard.copy(
        session, lambda s: coefficient_export(s.shown(), s.document.derived), tr("Copied the coefficients.")
    )


class _Card(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.equation = _enlarged(label(wrap=True), 1.3)
        self.equation.setObjectName("equation")
        self.equation.setAccessibleName(tr("Equation"))
        self.equation.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.names = {key: label(title, "muted") for key, title in _METRICS.items()}
        self.values = {key: _enlarged(label(), 1.1) for key in _METRICS}
        for key, title in _METRICS.items():
            self.values[key].setAccessibleName(title)
            for widget in (self.names[key], self.values[key]):
                widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._grid = QGridLayout()
        self._grid.setVerticalSpacing(0)
        self._is_long = False
        self._is_flat: bool | None = None
        self.setLayout(column(self.equation, self._grid, margin=(11, 9), spacing=8))

    def _arrange(self, *, flat: bool) -> None:
        """Put each metric's name beside its value, or else above it."""
        if flat == self._is_flat:
            return
        self._is_flat = flat
        for i, key in enumerate(_METRICS):
            down, across = divmod(i, 2)
            for j, widget in enumerate((self.names[key], self.values[key])):
                self._grid.removeWidget(widget)
                place = (down, 3 * across + j, 1, 1 + j) if flat else (3 * down + j, 3 * across, 1, 3)
                self._grid.addWidget(widget, *place)
        self._grid.setRowMinimumHeight(2, 0 if flat else 6)
        for across in range(6):
            self._grid.setColumnStretch(across, 1)

    def refresh(self, state: State, inference: Inference | None) -> None:
        fit = inference.fit if inference else None
        if state.before_gesture is None:
            self._is_long = fit is not None and (
                fit.rank > _FEW_ESTIMATES or len(fit.equation()) > _LONG_EQUATION or fit.example is not fit
            )
        is_long = self._is_long
        text = _equation(fit, is_long) if fit else state.problem
        if len(text) > _ONE_LINE:  # It will wrap, and each sign must stay with its term.
            text = text.replace(" + ", " +\u00a0").replace(" - ", " −\u00a0")
        self.equation.setText(text)
        self.equation.setEnabled(state.fit_is_current)
        keys = (*_METRICS,) if fit is None or math.isnan(fit.chi_squared) else _WITH_SDS
        rows = [*metric_rows(inference, keys).values()] if inference else []
        if state.before_gesture is None:
            _enlarged(self.equation, 1.3 if len(text) <= _SHORT_EQUATION else 1 if is_long else 1.05)
            self.equation.setToolTip(tooltip(fit.equation(60)) if fit and is_long else "")
            self._arrange(flat=is_long and all(len(name) <= _SHORT_NAME for name, _ in rows))
        for place, (key, value, name_label) in enumerate(
            zip(keys, self.values.values(), self.names.values(), strict=True)
        ):
            if inference is None:
                value.setText(DASH)
                continue
            name, figure = rows[place]
            name_label.setText(name)
            if state.before_gesture is None:
                _enlarged(value, 1.1)
            value.setText("…" if key == "mae" and inference.row_sums is None else for_reading(figure))
            value.setEnabled(state.rows_are_current if key == "mae" else state.fit_is_current)
            if state.before_gesture is None:
                value.setAccessibleName(name)
                value.setToolTip(tooltip(f"{name}: {for_reading(figure, 15)} {inference.fit.why_undefined}"))


class Results(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._shown: object = None
        self.card = _Card()
        self.coefficients = SheetView(tr("Coefficients"), digits=4, scrolls=True)
        self.coefficients.copier = self._copy_cells
        self.notes = label(role="muted", wrap=True)
        self.notes.setAccessibleName(tr("Notes on the fit"))
        self.notes.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._copy = link(tr("Copy"), self.coefficients.copy_table, tr("Copy the coefficients"))
        self.derived = DerivedValues(session)
        self.derive = link(tr("Derive"), self.derived.toggle, tr("Work out a value from the estimates"))
        heading = row(label(tr("Coefficients"), "heading"), STRETCH, self.derive, self._copy, spacing=0)
        self.setLayout(
            layout := column(
                self.card, heading, self.coefficients, self.derived, self.notes, STRETCH, spacing=3
            )
        )
        layout.setContentsMargins(12, 3, 12, 6)
        layout.setStretch(2, 1000)
        if not distributions.is_loaded():
            QTimer.singleShot(_AFTER_FIRST_PAINT_MS, self, self._load_distributions)

    def _load_distributions(self) -> None:
        """The p-values wait for scipy, so that the window need not."""
        self._session.slow_worker.request(
            "scipy", distributions.load, lambda _: self.refresh(self._session.state)
        )

    def changeEvent(self, event: QEvent) -> None:
        """A new theme takes the equation's font back to the one that it began with."""
        if event.type() == QEvent.Type.StyleChange:
            self._shown = None
            QTimer.singleShot(0, self, lambda: self.refresh(self._session.state))

    def _copy_cells(self, excerpt: Excerpt) -> None:
        clipboard.copy(
            self._session,
            lambda state: excerpt(_brief_table(state.shown(), state.document, with_p=True)),
            tr("Copied the coefficients."),
        )

    def refresh(self, state: State) -> None:
        inference = state.inference if state.shown_fit else None
        with_p, in_gesture = distributions.is_loaded(), state.before_gesture is not None
        shown = (inference, state.problem, state.fit_is_current, state.rows_are_current, with_p, in_gesture)
        if (shown, state.document.derived) == self._shown:
            return
        self._shown = (shown, state.document.derived)
        self.derived.refresh(state, inference)
        self.derive.setEnabled(inference is not None)
        self.card.refresh(state, inference)
        self._copy.setEnabled(inference is not None)
        say(self.notes, "\n".join(model_notes(inference)) if inference else "")
        if not in_gesture:  # Where room is short, the last ones are cut off.
            self.notes.setToolTip(tooltip(self.notes.text()))
        if inference is None:
            self.coefficients.show_sheet(Sheet("", (tr("Term"), tr("Estimate"), tr("SE"), "p"), ()))
            return
        sheet = _brief_table(inference, state.document, with_p=with_p)
        self.coefficients.show_sheet(sheet, inference.why_undefined, steady=in_gesture)
        errors_lag = inference.errors.passes_over_rows and not state.rows_are_current
        self.notes.setEnabled(state.rows_are_current or not isinstance(inference, GroupedInference))
        self.coefficients.dim(1 if not state.fit_is_current else 2 if errors_lag else None)
