"""These controls choose the shape of the fit and its method, each with its settings."""

from dataclasses import fields, replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QWidget

from gui.kit.changes import change_spec
from gui.kit.widgets import STRETCH, Choice, label, link, row, tooltip
from model.base import limits
from model.base.errors import InputError
from model.base.formatting import exact, short
from model.base.messages import tr
from model.data.entry import typed_number
from model.design.named_curves import NAMED_CURVES
from model.editing import spec_edits
from model.editing.document_edits import with_penalty
from model.fitting.spec import Spec
from model.methods.catalogue import METHODS
from model.methods.model import Method
from model.methods.penalised.method import Penalised
from model.workspace.session import Session
from model.workspace.state import State

from .penalty_slider import PenaltySlider

_TYPED = ""
"""A shape is a degree, the key of a named curve, or this."""
_POLYNOMIALS = {1: tr("Line"), 2: tr("Quadratic"), 3: tr("Cubic")}


def _shapes() -> list[tuple[str, int | str | None]]:
    degrees = range(len(_POLYNOMIALS) + 1, limits.DEGREE.most + 1)
    return [
        *((title, degree) for degree, title in _POLYNOMIALS.items()),
        *((named.title, key) for key, named in NAMED_CURVES.items()),
        (tr("Formula…"), _TYPED),
        *((tr("Degree {degree}", degree=degree), degree) for degree in degrees),
    ]


class FitChoice:
    """The sidebar lays out `line`, and beneath it `settings`."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.shape = Choice(tr("Shape of the fit"), self._choose_shape)
        self.shape.setMaxVisibleItems(13)
        self.method = Choice(tr("Method"), self._choose_method)
        self.line = row(self.shape, self.method, spacing=3)
        self.line.setStretch(0, 2)
        self.line.setStretch(1, 3)
        self.parameters = link(tr("Formula and parameters…"), self._edit_curve)
        self._setting_name, self.setting = label(role="muted"), QLineEdit()
        self.setting.setAccessibleName(tr("Setting of the method"))
        self.setting.editingFinished.connect(self._take_setting)
        self.setting.setMaximumWidth(80)
        self.slider = PenaltySlider(session)
        self.automatic = link(tr("Best"), self._validate, tr("Let cross-validation choose λ"))
        self.settings = QWidget()
        self.settings.setLayout(
            line := row(
                self.parameters, self._setting_name, self.setting, self.slider, self.automatic, STRETCH
            )
        )
        line.setStretch(3, 1000)

    def _choose_shape(self, shape: int | str | None) -> None:
        if shape == _TYPED:
            self.refresh(self._session.state)  # The dialog may be cancelled.
            self._edit_curve()
        elif isinstance(shape, str):
            change_spec(self._session, tr("Choose curve"), partial(spec_edits.with_typed_curve, text=shape))
        elif shape is not None:
            change_spec(self._session, tr("Change powers"), partial(spec_edits.with_degree, degree=shape))

    def _edit_curve(self) -> None:
        from gui.dialogs.curve import CurveDialog

        self._session.after_edits(
            lambda: CurveDialog(self.settings.window(), self._session).open_about(self._session)
        )

    def _choose_method(self, method: Method) -> None:
        if not (errors := self._session.document.spec.errors).suits(method):
            sentence = tr("This method has no {errors} errors, so they are now the classical ones.")
            self._session.announced.emit(sentence.format(errors=errors.label))
        change_spec(self._session, tr("Choose method"), lambda spec, _: spec.with_method(method))

    def _validate(self) -> None:
        self._session.edit(tr("Change λ"), partial(with_penalty, penalty=None))

    def _take_setting(self) -> None:
        if not self.setting.isModified():
            return
        self.setting.setModified(False)
        method, text = self._session.document.spec.method, self.setting.text()
        try:
            is_blank = isinstance(method, Penalised) and not text.strip()
            method = replace(
                method, **dict.fromkeys(method.settings, None if is_blank else typed_number(text))
            )
        except InputError as error:
            self._session.refused.emit(str(error))
            self.follow(self._session.state)
        else:
            change_spec(self._session, tr("Change method"), lambda spec, _: spec.with_method(method))

    def follow(self, state: State) -> None:
        """The setting also changes in a gesture, and with the data if cross-validation chooses it."""
        method = state.document.spec.method
        for name, value in method.settings.items() if not state.edits_waiting else ():
            chosen = state.fit.chosen_settings.get(name) if state.fit else None
            self.setting.setPlaceholderText(short(chosen, 3) if chosen else "")
            if not self.setting.isModified():
                self.setting.setText("" if value is None else exact(value))
            self.automatic.setEnabled(value is not None)
            if state.before_gesture is None:
                self.slider.refresh(state)

    def refresh(self, state: State) -> None:
        spec = state.document.spec
        shape = spec.curve.key if spec.curve else spec_edits.common_degree(spec, state.table)
        self.shape.offer([(tr("Mixed"), None), *_shapes()] if shape is None else _shapes(), shape)
        self.shape.setEnabled(bool(spec.curve or spec_edits.numeric_powers(spec, state.table)))
        methods = (METHODS | {spec.method.key: spec.method}).values()
        self.method.offer([(method.title, method) for method in methods], spec.method)
        self.method.setVisible(not spec.curve)
        self.method.setToolTip(tooltip(spec.method.description))
        for index, method in enumerate(methods):
            self.method.setItemData(index, tooltip(method.description), Qt.ItemDataRole.ToolTipRole)
        self._show_settings(
            spec, is_york=bool(state.formula and state.formula.x_sd is not None and state.fit)
        )

    def _show_settings(self, spec: Spec, *, is_york: bool) -> None:
        settings = () if is_york else [known for known in fields(spec.method) if known.metadata]
        for setting in settings:
            self._setting_name.setText(setting.metadata["title"])
            self.setting.setToolTip(tooltip(setting.metadata["description"]))
        for widget in (self._setting_name, self.setting):
            widget.setVisible(bool(settings))
        for control in (self.slider, self.automatic):
            control.setVisible(isinstance(spec.method, Penalised))
        self.parameters.setVisible(bool(spec.curve))
        self.settings.setVisible(bool(spec.curve or settings))
