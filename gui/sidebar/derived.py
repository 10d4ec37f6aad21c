"""Derived values are listed under the coefficients, and are written there too."""

from functools import partial
from itertools import takewhile

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from gui.kit.flow import Flow
from gui.kit.formula_field import FormulaField
from gui.kit.widgets import column, label, link, row, tooltip
from model.analyses.derived import (
    Derived,
    DerivedValue,
    check_last,
    derived_values,
    names_of_estimates,
    often_wanted,
)
from model.base import distributions
from model.base.errors import InputError
from model.base.messages import tr
from model.editing.derived_edits import with_derived
from model.formulas.tokens import FormulaError
from model.formulas.write import bracketed
from model.reports.coefficients import interval_and_test
from model.uncertainty.grouped import GroupedInference
from model.uncertainty.inference import Inference
from model.workspace.session import Session
from model.workspace.state import State


class _Entry(QWidget):
    def __init__(self, owner: "DerivedValues") -> None:
        super().__init__()
        self.definition = Derived("", "")
        self.result, self.details = label(role="result"), label(role="muted")
        self.result.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        for line in (self.result, self.details):
            line.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.change = link("✎", lambda: owner.open(self.definition), tr("Change the formula"))
        self.remove = link("✕", lambda: owner.apply(None, self.definition), tr("Remove this value"))
        self.setLayout(
            column(heading := row(self.result, self.change, self.remove, spacing=0), self.details, spacing=0)
        )
        heading.setStretch(0, 1)

    def show_value(self, definition: Derived, value: DerivedValue, inference: Inference) -> None:
        self.definition = definition
        self.result.setText(definition.name if value.problem else value.statement)
        self.details.setText(value.problem or interval_and_test(value, inference))
        if isinstance(inference, GroupedInference) and not value.problem:
            self.result.setText(definition.text)
            self.details.setText(tr("The table has it for each group."))
        self.setToolTip(tooltip("\n".join([definition.text, self.result.text(), self.details.text()])))


class DerivedValues(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._changed: Derived | None = None
        self.entries: list[_Entry] = []
        self.field = FormulaField(session, tr("Derived value"))
        self.field.names = lambda: [*names_of_estimates(fit)] if (fit := session.state.fit) else []
        self.field.textChanged.connect(lambda: self._check(is_final=False))
        self.field.returnPressed.connect(self._take)
        self.offers: list[QToolButton] = []
        self._list, self._offer_area, self.editor = column(spacing=2), Flow(spacing=2), QWidget()
        self.editor.setLayout(
            column(self.field, self.field.remark, self.field.problem, self._offer_area, spacing=2)
        )
        self.editor.hide()
        self.setLayout(column(self._list, self.editor, spacing=3))

    def toggle(self) -> None:
        if self.editor.isHidden():
            self.open(None)
        else:
            self.editor.hide()

    def open(self, definition: Derived | None) -> None:
        if (fit := self._session.state.fit) is None:
            return
        self._changed, first = definition, next(iter(names_of_estimates(fit)))
        for button in self.offers:
            button.hide()
            button.deleteLater()
        self.offers = [link(wanted.name, partial(self.apply, wanted, None)) for wanted in often_wanted(fit)]
        if first == "slope":
            self.offers.append(link(tr("test the slope against…"), self._begin_test))
        for button in self.offers:
            self._offer_area.addWidget(button)
        self.field.setPlaceholderText(
            tr(
                "such as {formula}",
                formula="g = 4*pi^2/slope" if first == "slope" else f"r = 1/{bracketed(first)}",
            )
        )
        self.field.setText(definition.text if definition else "")
        self._check(is_final=False)
        self.editor.show()
        self.field.setFocus()

    def _begin_test(self) -> None:
        self.field.setText("slope - 1")
        self.field.cursorBackward(True)
        self.field.setFocus()

    def _check(self, *, is_final: bool) -> bool:
        text, state = self.field.text(), self._session.state
        if not text.strip() or state.fit is None or state.inference is None:
            self.field.tell(lambda: tr("A formula of the estimates. Its p tests it against 0."))
            return False
        new, known = Derived.of(text), state.document.derived
        definitions = [*takewhile(lambda d: d != self._changed and d.name != new.name, known), new]
        try:
            check_last(state.fit, definitions)
        except InputError as error:
            if isinstance(error, FormulaError):
                shift = text.rindex(new.formula)
                error = FormulaError(str(error), error.start + shift, error.stop + shift)
            self.field.refuse(error, is_final=is_final)
            return False
        value = derived_values(state.inference.example, definitions)[-1]
        self.field.tell(lambda: value.problem or value.result)
        return True

    def _take(self) -> None:
        if self._check(is_final=True):
            self.apply(Derived.of(self.field.text()), self._changed)

    def apply(self, new: Derived | None, old: Derived | None) -> None:
        self.editor.hide()
        self._session.edit(
            tr("Derive a value") if new else tr("Remove a value"),
            partial(with_derived, new=new, instead_of=old),
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.editor.hide()

    def refresh(self, state: State, inference: Inference | None) -> None:
        definitions = state.document.derived if inference and distributions.is_loaded() else ()
        while len(self.entries) < len(definitions):
            self.entries.append(_Entry(self))
            self._list.addWidget(self.entries[-1])
        for index, entry in enumerate(self.entries):
            entry.setVisible(index < len(definitions))
        if inference is None:
            self.editor.hide()
            return
        for entry, definition, value in zip(
            self.entries, definitions, derived_values(inference.example, definitions), strict=False
        ):
            entry.show_value(definition, value, inference)
            entry.result.setEnabled(state.fit_is_current)
