"""These are the choices of what to fit, and how. The rarer ones are folded away."""

from functools import partial

from PySide6.QtWidgets import QFormLayout, QWidget

from gui.kit.changes import change_spec
from gui.kit.widgets import STRETCH, Choice, column, form, label, link, menu_button, row
from model.base.formatting import listed
from model.base.messages import tr
from model.data.column import Kind
from model.design.naming import transformed_name
from model.editing import spec_edits
from model.editing.uncertainty_edits import likely_sds, with_likely_sds
from model.fitting.roles import group_columns
from model.workspace.session import Session
from model.workspace.state import State

from .fit_choice import FitChoice
from .options import Options
from .predictors import Predictors
from .term_menus import fill_response_menu


class Choices(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.response = Choice(tr("Response"), self._choose_response)
        self.transform = menu_button(
            "f( )", tr("Transform the response"), partial(fill_response_menu, session)
        )
        self.swap = link("⇅", self._swap, tr("Swap x and y"))
        self.predictors = Predictors(session)
        self._guess = QWidget()
        guess = label(tr("These columns are a guess."), "muted")
        self._guess.setLayout(row(guess, link(tr("Swap x and y"), self._swap), STRETCH, spacing=0))
        self.fit = FitChoice(session)
        self.shape = self.fit.shape
        self._sds, self._sd_names = QWidget(), label(role="muted", wrap=True)
        self.use_sds = link(tr("Use them"), self._use_sds)
        self._sds.setLayout(offer := row(self._sd_names, self.use_sds, spacing=0))
        offer.setStretch(0, 1)
        self.by = Choice(tr("Category with a fit for each level"), self._choose_groups)
        self.axis = Choice(tr("Predictor on the x axis"), lambda column_id: session.show(axis=column_id))
        self.group = Choice(
            tr("Category with a line for each level"), lambda column_id: session.show(group=column_id)
        )
        self.more, self.options = link("", name=tr("More options")), Options(session)
        self.more.setCheckable(True)
        self.more.toggled.connect(self._unfold)
        self._form = self._lay_out()
        self._shown: object = None
        self._offered: object = None
        self._unfold(False)

    def _lay_out(self) -> QFormLayout:
        lines = form(
            (tr("Response"), row(self.response, self.transform, self.swap, spacing=0)),
            (tr("Predictors"), self.predictors),
            self.predictors.chip_area,
            self._guess,
            (tr("Fit"), self.fit.line),
            self.fit.settings,
            self._sds,
            (tr("For each"), self.by),
            (tr("x axis"), self.axis),
            (tr("Lines by"), self.group),
        )
        self.setLayout(layout := column(lines, row(self.more, STRETCH), self.options, STRETCH, spacing=2))
        layout.setContentsMargins(12, 8, 12, 0)
        return lines

    def _unfold(self, unfolded: bool) -> None:
        self.more.setText(f"{'▾' if unfolded else '▸'} {tr('More options')}")
        self.options.setVisible(unfolded)

    def _choose_response(self, column_id: int) -> None:
        change_spec(
            self._session, tr("Choose response"), partial(spec_edits.with_response, column_id=column_id)
        )

    def _choose_groups(self, column_id: int | None) -> None:
        change_spec(self._session, tr("Choose groups"), partial(spec_edits.with_groups, column_id=column_id))

    def _swap(self) -> None:
        change_spec(self._session, tr("Swap x and y"), spec_edits.swapped)

    def _use_sds(self) -> None:
        self._session.edit(tr("Use uncertainties"), with_likely_sds, 10 * self._session.state.table.size)

    def refresh(self, state: State) -> None:
        document = state.document
        if not state.edits_waiting and (state.table, document.spec) != self._offered:
            self._offered = (state.table, document.spec)
            self._offer_groups(state)
        model = (document.spec, document.source.guessed, state.axis, state.group, state.table.headings)
        if (model, state.edits_waiting) == self._shown:
            return
        self._shown = (model, state.edits_waiting)
        self._offer_response(state)
        self.predictors.refresh(state)
        self._guess.setVisible(document.source.guessed)
        self._offer_axes(state)
        self._offer_sds(state)
        if not state.edits_waiting:  # Or else these controls are ahead of the document.
            self.fit.refresh(state)

    def _offer_response(self, state: State) -> None:
        spec = state.document.spec
        chosen, power = spec.response[:2] if spec.response else (None, 1)
        numeric = (c for c in state.table.columns if c.kind is not Kind.TEXT)
        self.response.offer(
            [(transformed_name(c.name, power if c.id == chosen else 1), c.id) for c in numeric], chosen
        )
        self.transform.setEnabled(
            chosen is not None and (power != 1 or state.table[chosen].kind is not Kind.DATE)
        )
        self.swap.setEnabled(spec_edits.swapped(spec, state.table) != spec)

    def _offer_groups(self, state: State) -> None:
        columns = group_columns(state.table, state.document.spec)
        self.by.offer(
            [(tr("One fit for all"), None), *((c.name, c.id) for c in columns)], state.document.spec.by
        )
        self._form.setRowVisible(self.by, bool(columns))

    def _offer_sds(self, state: State) -> None:
        names = [state.table[i].name for i in likely_sds(state.document).values()]
        self._sds.setVisible(bool(names))
        self._sd_names.setText(tr("Uncertainties found: {names}.", names=listed(names)))

    def _offer_axes(self, state: State) -> None:
        formula = state.formula
        predictors = [i for i in formula.predictor_columns if i != formula.by] if formula else []
        for choice, columns, chosen in (
            (self.axis, predictors, state.axis),
            (self.group, state.groups, state.group),
        ):
            choice.offer([(state.table[i].name, i) for i in columns], chosen)
            self._form.setRowVisible(choice, len(columns) > 1)
