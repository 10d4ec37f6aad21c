"""The rest of the model, folded away until it is wanted."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QMenu

from gui.kit.changes import change_spec
from gui.kit.live import Live
from gui.kit.widgets import Choice, form, item, menu_button
from model.base.formatting import percent
from model.base.messages import tr, trn
from model.data.column import Kind
from model.data.formula_inputs import written
from model.design.naming import variable_name
from model.design.terms import Variable
from model.editing.uncertainty_edits import with_sd
from model.formulas.tree import Node
from model.workspace.session import Session
from model.workspace.state import State

from .error_choice import ErrorChoice

_LEVELS = (0.5, 0.68, 0.8, 0.9, 0.95, 0.98, 0.99, 0.999)


class Options(Live):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._shown: object = None
        self.intercept = QCheckBox(tr("Fit an intercept"))
        self.intercept.setAccessibleName(tr("Intercept"))
        self.intercept.toggled.connect(partial(self._set, "intercept"))
        self.weights = Choice(tr("Weights"), partial(self._set, "weights"))
        self.y_sd = Choice(tr("Uncertainty of the response"), self._set_sd)
        self.x_sd = Choice(tr("Uncertainty of the predictor"), self._set_sd)
        self.scaled = QCheckBox(tr("Scale the errors by √(χ²/df)"))
        self.scaled.setAccessibleName(self.scaled.text())
        self.scaled.toggled.connect(partial(self._set, "scales_errors"))
        self.error_choice = ErrorChoice(session)
        self.level = Choice(tr("Confidence level"), partial(self._set, "level"))
        self.filters = menu_button("", tr("Filter rows"), self._fill_filters)
        self._form = form(
            self.intercept,
            (tr("σ of y"), self.y_sd),
            (tr("σ of x"), self.x_sd),
            self.scaled,
            (tr("Weights"), self.weights),
            *self.error_choice.lines,
            (tr("Confidence"), self.level),
            (tr("Rows"), self.filters),
        )
        self.setLayout(self._form)

    def _set(self, field: str, value: Any) -> None:
        change_spec(self.session, tr("Change model"), lambda spec, _: replace(spec, **{field: value}))

    def refresh(self, state: State) -> None:
        spec = state.document.spec
        if state.edits_waiting:  # The controls are ahead of the document.
            self._shown = None
            return
        if (
            state.before_gesture is not None
            or (shown := (spec, state.axis, state.table.headings, state.table.size)) == self._shown
        ):
            return
        self._shown = shown
        for box, ticked in ((self.intercept, spec.intercept), (self.scaled, spec.scales_errors)):
            box.blockSignals(True)
            box.setChecked(ticked)
            box.blockSignals(False)
        self._form.setRowVisible(self.intercept, not spec.curve)
        self._offer_sds(state)
        self.weights.offer(_weightings(state), spec.weights)
        for control, applies in self.error_choice.refresh(state).items():
            self._form.setRowVisible(control, applies)
        self.level.offer([(percent(level), level) for level in sorted({*_LEVELS, spec.level})], spec.level)
        filters = trn("{count} filter", "{count} filters", len(spec.conditions))
        self.filters.setText(f"{filters if spec.conditions else tr('All rows')} ▾")

    def _set_sd(self, choice: tuple[int, int | None]) -> None:
        change = partial(with_sd, column_id=choice[0], sd=choice[1])
        self.session.edit(tr("Choose uncertainties"), change, 10 * self.session.state.table.size)

    def _offer_sds(self, state: State) -> None:
        spec, y = state.document.spec, state.document.spec.response and state.document.spec.response.column
        x = min(spec.predictor_columns, key=lambda i: spec.sd_of(i) is None, default=None)
        own = {y, *spec.predictor_columns}
        others = [
            c for c in state.table.columns if c.kind is Kind.NUMBER and c.id not in own and not c.has_levels
        ]
        for choice, owner in ((self.y_sd, y), (self.x_sd, x)):
            options = [(tr("Not known"), (owner, None)), *((c.name, (owner, c.id)) for c in others)]
            choice.offer(options, (owner, spec.sd_of(owner)))
        has_sd, is_line = spec.sd_of(y) is not None, bool(state.formula and state.formula.has_one_slope)
        self._form.setRowVisible(self.y_sd, y is not None)
        self._form.setRowVisible(self.x_sd, (has_sd and is_line) or spec.sd_of(x) is not None)
        self._form.setRowVisible(self.scaled, has_sd and not spec.method.makes.has_shares)
        self._form.setRowVisible(self.weights, not has_sd or spec.weights is not None)

    def _fill_filters(self, offer: QMenu) -> None:
        document = self.session.document
        for condition in document.spec.conditions:
            text = self.fontMetrics().elidedText(
                written(condition, document.table), Qt.TextElideMode.ElideRight, 300
            )
            item(offer, tr("Change {condition}…", condition=text), partial(self._edit_filter, condition))
        item(offer, tr("Add a filter…"), partial(self._edit_filter, None))
        if document.spec.conditions:
            item(offer, tr("Use all rows"), partial(self._set, "conditions", ()))

    def _edit_filter(self, condition: Node | None) -> None:
        from gui.dialogs.row_filter import FilterDialog

        FilterDialog(self, self.session, condition).open_about(self.session)


def _weightings(state: State) -> list[tuple[str, Variable | None]]:
    spec, table = state.document.spec, state.table
    options: dict[Variable | None, str] = {None: tr("None")}
    numbers = [column for column in table.columns if column.kind is Kind.NUMBER]
    own = {state.axis, spec.response and spec.response.column}
    for column in sorted(numbers, key=lambda column: (column.id != state.axis, column.id not in own)):
        if column.id in own:
            symbol = "x" if column.id == state.axis else "y"
            named = "" if column.name == symbol else f"  ({column.name})"
            options |= {
                Variable(column.id, -1): f"1/{symbol}{named}",
                Variable(column.id, -2): f"1/{symbol}²{named}",
            }
        else:
            options[Variable(column.id)] = tr("Weights in {name}", name=column.name)
    if spec.weights not in options and spec.weights:
        options[spec.weights] = variable_name(table, spec.weights)
    return [(text, variable) for variable, text in options.items()]
