"""This keeps models by name, and shows them beside the live one and a pinned fit."""

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QLineEdit, QToolButton, QWidget

from gui.kit.flow import Flow
from gui.kit.widgets import STRETCH, column, label, link, literal, row
from gui.plots.plot import Plot
from model.base.messages import tr
from model.charts.coefficients import CoefficientChart, coefficient_chart
from model.editing import document_edits, kept_edits
from model.reports.comparison import comparison_table
from model.reports.sheet import Sheet
from model.workspace.session import Session
from model.workspace.state import State

from .sheet_panel import SheetPanel

_HINT = tr(
    "Keep a model, then change it: kept ones follow the data. A pinned fit stays as it is, even under edits."
)


class _CoefficientPlot(Plot):
    navigable = False


class ComparePanel(SheetPanel):
    def __init__(self, session: Session, export: Callable[[], None]) -> None:
        self.name = QLineEdit(placeholderText=tr("name"), maxLength=60)
        self.name.setAccessibleName(tr("Name of the model"))
        self.name.setMaximumWidth(130)
        self.name.returnPressed.connect(self._keep)
        self.keep = link(tr("Keep this model"), self._keep)
        self.pin = link(tr("Pin this fit"), lambda: session.edit(tr("Pin fit"), document_edits.pin))
        self.unpin = link(tr("Unpin"), lambda: session.edit(tr("Unpin fit"), partial(replace, pinned=None)))
        self.export = link(tr("Export…"), export, tr("Export the table of models"))
        self.models: dict[str, tuple[QToolButton, QToolButton]] = {}
        self._chips, self._hint, self._holders = (
            Flow(spacing=6),
            label(_HINT, "muted", wrap=True),
            list[QWidget](),
        )
        self.plot = _CoefficientPlot(session, tr("Coefficient plot"))
        self.plot.export_name = "coefficients"
        buttons = row(self.name, self.keep, self.pin, self.unpin, STRETCH, self.export)
        super().__init__(session, column(buttons, self._chips, self._hint, spacing=2), self.plot)

    def _keep(self) -> None:
        """A model that is kept already takes the new name."""
        name, old = self.name.text(), self.session.document.live_name
        if old is None:
            self.session.edit(tr("Keep model"), partial(kept_edits.keep, name=name), then=self.name.clear)
        else:
            self.session.edit(
                tr("Rename model"), partial(kept_edits.renamed, old=old, new=name), then=self.name.clear
            )

    def _go_back(self, name: str) -> None:
        was_kept = self.session.document.live_name is not None
        self.session.edit(tr("Go back to a model"), partial(kept_edits.back_to, name=name))
        if not was_kept:
            self.session.announced.emit(tr("The model that you had was not kept. Undo brings it back."))

    def _remove(self, name: str) -> None:
        self.session.edit(tr("Remove model"), partial(kept_edits.without, name=name))

    def _offer_models(self, state: State) -> None:
        if (names := [kept.name for kept in state.document.kept]) != [*self.models]:
            for holder in self._holders:
                holder.hide()
                holder.deleteLater()
            self.models, self._holders = {}, [QWidget() for _ in names]
            for name, holder in zip(names, self._holders, strict=True):
                back = link(name, partial(self._go_back, name), tr("Go back to this model"))
                self.models[name] = (back, link("✕", partial(self._remove, name), tr("Remove this model")))
                holder.setLayout(row(*self.models[name], spacing=0))
                self._chips.addWidget(holder)
        live = state.document.live_name
        for name, (back, _) in self.models.items():
            back.setText(literal(f"{'●' if name == live else '○'} {name}"))
        self.keep.setText(tr("Keep this model") if live is None else tr("Rename this model"))

    def refresh(self, state: State) -> None:
        chart = coefficient_chart(state)
        if state.before_gesture is None:
            self._offer_models(state)
            for button in (self.keep, self.pin, self.export):
                button.setEnabled(state.fit is not None)
            self.unpin.setVisible(state.document.pinned is not None)
            self._hint.setVisible(not (state.document.kept or state.document.pinned))
            terms = len(chart.terms) if isinstance(chart, CoefficientChart) else 0
            self.plot.setVisible(bool(terms))
            self.plot.setFixedHeight(130 + 38 * terms)
        self.plot.show_chart(chart)
        super().refresh(state)

    def work(self, state: State) -> int:
        return sys.maxsize  # Each model is cross-validated.

    def sheets(self, state: State) -> list[Sheet]:
        return [comparison_table(state)]
