"""The rest of the model, folded away until it is wanted."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox, QFormLayout, QMenu

from gui.kit.live import Live
from gui.kit.widgets import Choice, Count, item, menu_button
from model.base import limits
from model.base.formatting import counted, percent
from model.base.messages import tr
from model.data.column import Kind
from model.design.naming import variable_name
from model.fitting.spec import ROBUST_KINDS, Variable
from model.workspace.session import Session
from model.workspace.state import State

from .predictors import change_model

_LEVELS = (0.5, 0.68, 0.8, 0.9, 0.95, 0.98, 0.99, 0.999)


class Options(Live):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._shown: object = None
        self.intercept = QCheckBox("Fit an intercept")
        self.intercept.setAccessibleName("Intercept")
        self.intercept.toggled.connect(partial(self._set, "intercept"))
        self.degree = Count("Polynomial degree", 1, limits.DEGREE.most, partial(self._set, "degree"))
        self.weights = Choice("Weights", partial(self._set, "weights"))
        self.robust = Choice("Standard errors", partial(self._set, "robust"))
        self.level = Choice("Confidence level", partial(self._set, "level"))
        self.filters = menu_button("", "Filter rows", self._fill_filters)
        form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        form.setVerticalSpacing(3)
        form.addRow(self.intercept)
        fields = {
            "Degree": self.degree,
            "Weights": self.weights,
            "Std. errors": self.robust,
            "Confidence": self.level,
            "Rows": self.filters,
        }
        for title, field in fields.items():
            form.addRow(title, field)

    def _set(self, field: str, value: Any) -> None:
        change_model(self.session, tr("Change model"), lambda d: replace(d.spec, **{field: value}))

    def refresh(self, state: State) -> None:
        spec = state.document.spec
        if state.edits_waiting:  # The controls are ahead of the document.
            self._shown = None
            return
        if (
            state.before_gesture is not None
            or (shown := (spec, state.axis, state.table.headings)) == self._shown
        ):
            return
        self._shown = shown
        self.intercept.blockSignals(True)
        self.intercept.setChecked(spec.intercept)
        self.intercept.blockSignals(False)
        self.degree.offer(spec.degree)
        self.weights.offer(_weightings(state), spec.weights)
        self.robust.offer(
            [("Classical", None), *((f"Robust, {kind}", kind) for kind in ROBUST_KINDS)], spec.robust
        )
        self.level.offer([(percent(level), level) for level in sorted({*_LEVELS, spec.level})], spec.level)
        self.filters.setText(counted(len(spec.filters), "filter") if spec.filters else "All rows ▾")

    def _fill_filters(self, offer: QMenu) -> None:
        document = self.session.document
        for row_filter in document.spec.filters:
            item(
                offer,
                f"Change the filter on {document.table[row_filter.column].name}…",
                partial(self._edit_filter, row_filter.column),
            )
        item(offer, "Add a filter…", partial(self._edit_filter, None))
        if document.spec.filters:
            item(offer, "Use all rows", partial(self._set, "filters", ()))

    def _edit_filter(self, column_id: int | None) -> None:
        from gui.dialogs.row_filter import FilterDialog

        FilterDialog(self, self.session, column_id).open_about(self.session)


def _weightings(state: State) -> list[tuple[str, Variable | None]]:
    spec, table = state.document.spec, state.table
    options: dict[Variable | None, str] = {None: "None"}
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
            options |= {
                Variable(column.id): f"Weights in {column.name}",
                Variable(column.id, -2): f"Standard deviations in {column.name}",
            }
    if spec.weights not in options and spec.weights:
        options[spec.weights] = variable_name(table, spec.weights)
    return [(text, variable) for variable, text in options.items()]
