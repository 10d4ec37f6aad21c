"""This helps to choose predictors: by a ranked list of models, or for ridge and the lasso by λ."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from gui.kit.changes import change_spec
from gui.kit.live import Live
from gui.kit.widgets import STRETCH, Choice, column, link, row
from gui.plots.penalty_plot import PenaltyPlot
from model.base import limits
from model.base.errors import InputError
from model.base.messages import tr
from model.charts.penalty import PathChart, ValidationChart, penalty_chart
from model.design.selection import CRITERIA, SEARCHES, Selection
from model.editing import kept_edits, spec_edits
from model.methods.catalogue import USUAL_METHOD
from model.methods.model import Method
from model.methods.penalised.method import Lasso, Penalised, Ridge
from model.reports.selection import ranked_models, selection_table
from model.reports.sheet import Entry, Sheet
from model.workspace.document import Document
from model.workspace.session import IN_BACKGROUND, Session
from model.workspace.state import State

from .sheet_panel import SheetPanel


class _RankedList(SheetPanel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.wanted = Selection(())

    def inputs(self, state: State) -> object:
        return super().inputs(state), self.wanted

    def work(self, state: State) -> int:
        return sys.maxsize

    def sheets(self, state: State) -> list[Sheet]:
        if len((selection := self.wanted).candidates) < 2:
            raise InputError(tr("Add the predictors to choose from, and the best models are listed here."))
        sheet = selection_table(state.table, state.document.spec, selection)
        return [replace(sheet, notes=[tr("Click a model to fit it."), *sheet.notes])]

    def row_clicked(self, row: Sequence[Entry]) -> None:
        selection = self.wanted

        def applied(document: Document) -> Document:
            ranked = ranked_models(document.table, document.spec, selection)
            chosen = next((one for one in ranked if one.size == row[1]), ranked[0])
            spec = kept_edits.with_ranked(document.spec, selection, chosen, is_first=chosen is ranked[0])
            return document.with_spec(spec)

        self.session.edit(tr("Select predictors"), applied, IN_BACKGROUND)


class SelectPanel(Live):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.way = Choice(tr("Way to choose"), self._choose_way)
        self.criterion = Choice(tr("Criterion"), partial(self._want, "criterion"))
        self.add_all = link(tr("Add all columns"), self._add_all)
        self.list = _RankedList(session)
        self.path, self.validation = (
            PenaltyPlot(session, tr("Path plot")),
            PenaltyPlot(session, tr("Validation plot")),
        )
        self.path.export_name, self.validation.export_name = "path", "validation"
        self._plots = QWidget()
        self._known: object = None
        self._plots.setLayout(row(self.path, self.validation))
        controls = row(self.way, self.criterion, STRETCH, self.add_all, margin=(10, 4))
        self.way.setMinimumWidth(140)
        self.setLayout(layout := column(controls, self.list, self._plots, spacing=0))
        layout.setStretch(1, 1)
        layout.setStretch(2, 1)

    def _want(self, field: str, value: Any) -> None:
        self.list.wanted = replace(self.list.wanted, **{field: value})
        self.refresh(self.session.state)

    def _choose_way(self, way: str | Method) -> None:
        """A penalty works on all the candidates."""

        def changed(document: Document) -> Document:
            spec, method = document.spec, way if isinstance(way, Method) else USUAL_METHOD
            terms = spec.selection.candidates if spec.selection and method != USUAL_METHOD else spec.terms
            return document.with_spec(replace(spec, terms=terms).with_method(method))

        if isinstance(way, str):
            self._want("search", way)
        self.session.edit(tr("Choose method"), changed)

    def _add_all(self) -> None:
        change_spec(self.session, tr("Add predictors"), spec_edits.with_all_columns)

    def refresh(self, state: State) -> None:
        spec = state.document.spec
        if (spec.selection, spec.terms) != self._known:
            self._known, wanted = (
                (spec.selection, spec.terms),
                spec.selection or replace(self.list.wanted, candidates=spec.terms),
            )
            is_too_large = len(wanted.candidates) > limits.SUBSET_TERMS.most
            self.list.wanted = replace(
                wanted, size=None, search="stepwise" if is_too_large else wanted.search
            )
        penalised = spec.method if isinstance(spec.method, Penalised) else None
        if not state.edits_waiting and state.before_gesture is None:
            methods = [penalised if penalised and penalised.key == m.key else m for m in (Lasso(), Ridge())]
            ways = [*((title, key) for key, title in SEARCHES.items()), *((m.title, m) for m in methods)]
            self.way.offer(ways, penalised or self.list.wanted.search)
            self.criterion.offer(
                [(title, key) for key, title in CRITERIA.items()], self.list.wanted.criterion
            )
            self.add_all.setVisible(spec.response is not None and not spec.curve and not spec.selection)
        for part, is_shown in (
            (self.list, not penalised),
            (self.criterion, not penalised),
            (self._plots, penalised),
        ):
            part.setVisible(bool(is_shown))
        if penalised:
            self.path.show_chart(penalty_chart(PathChart, state))
            self.validation.show_chart(penalty_chart(ValidationChart, state))
        else:
            self.list.refresh(state)
