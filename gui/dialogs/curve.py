"""In this dialog a curve's formula is written, and its parameters are given starts or fixed."""

from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from gui.kit.changes import change_spec
from gui.kit.formula_field import FormulaField
from gui.kit.widgets import STRETCH, column, form, label, row, scrolling
from model.base.errors import InputError
from model.base.formatting import exact, short
from model.base.messages import tr
from model.data.entry import typed_number
from model.data.table import Table
from model.editing import spec_edits
from model.fitting.spec import Spec
from model.workspace.session import Session

from .base import Dialog


class _Parameter(QWidget):
    def __init__(self, name: str, value: float | None, is_fixed: bool, estimate: float | None) -> None:
        super().__init__()
        self.value = QLineEdit("" if value is None else exact(value))
        self.value.setPlaceholderText(
            tr("found from the data") if estimate is None else tr("now {value}", value=short(estimate))
        )
        self.value.setAccessibleName(tr("Value of {name}", name=name))
        self.fixed = QCheckBox(tr("Fixed"))
        self.fixed.setAccessibleName(tr("Fix {name}", name=name))
        self.fixed.setChecked(is_fixed)
        self.setLayout(row(self.value, self.fixed))


class CurveDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, tr("Curve"), tr("Fit"))
        self._session, self._seen = session, session.state
        self.field = FormulaField(session, tr("Formula of the curve"))
        self.field.setPlaceholderText(tr("such as a * exp(-k * x) + c"))
        self.field.textChanged.connect(self._follow_formula)
        self.parameters: dict[str, _Parameter] = {}
        self._area = scrolling(QWidget(), tr("Parameters"))
        writing = (row(label("y ="), self.field), self.field.remark, self.field.problem)
        self.setLayout(column(*writing, self._area, self.buttons, margin=12))
        self.resize(500, 300)
        self.field.setText(spec_edits.curve_text(session.document.spec, session.state.table))
        self._follow_formula()

    def _follow_formula(self) -> None:
        try:
            spec = self._seen.document.spec
            curve = (
                self.field.text().strip()
                and spec_edits.with_typed_curve(spec, self._seen.table, self.field.text()).curve
            )
        except InputError as error:
            self.field.refuse(error, is_final=False)
            return
        self.field.tell(
            lambda: tr(
                "x is the predictor, and any name that is not a column is a parameter. A value is a "
                "start, unless it is fixed."
            )
        )
        if curve and curve.parameters != [*self.parameters]:
            self._list(curve.parameters)

    def _list(self, names: list[str]) -> None:
        curve, fit = self._seen.document.spec.curve, self._seen.fit
        starts, fixed = (dict(curve.starts), dict(curve.fixed)) if curve else ({}, {})
        estimates = dict(zip(fit.names, fit.estimates.tolist(), strict=True)) if fit and curve else {}
        self.parameters = {
            name: self.parameters.get(name)
            or _Parameter(name, (starts | fixed).get(name), name in fixed, estimates.get(name))
            for name in names
        }
        content = QWidget()
        content.setLayout(column(form(*self.parameters.items()), STRETCH))
        self._area.setWidget(content)

    def _values(self, *, fixed: bool) -> dict[str, float]:
        texts = {
            name: p.value.text().strip()
            for name, p in self.parameters.items()
            if p.fixed.isChecked() == fixed
        }
        if fixed and (blank := next((name for name, text in texts.items() if not text), None)):
            raise InputError(tr("Give {name} the value to fix it at.", name=blank))
        return {name: typed_number(text) for name, text in texts.items() if text}

    def accept(self) -> None:
        text = self.field.text()

        def chosen(spec: Spec, table: Table) -> Spec:
            spec = spec_edits.with_typed_curve(spec, table, text)
            assert spec.curve
            return replace(spec, curve=spec.curve.with_values(starts, fixed))

        try:
            starts, fixed = self._values(fixed=False), self._values(fixed=True)
            chosen(self._seen.document.spec, self._seen.table)
        except InputError as error:
            self.field.refuse(error)
            return
        change_spec(self._session, tr("Change curve"), chosen, self._seen)
        super().accept()
