"""The response and the list of predictors, each with a menu of what can be done with it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QInputDialog, QMenu, QWidget

from gui.kit.widgets import (
    STRETCH,
    Choice,
    column,
    filled_on_demand,
    item,
    label,
    link,
    menu,
    menu_button,
    put_in_tab_order,
    row,
)
from model.base.messages import tr
from model.data.column import Kind
from model.design.naming import term_name, transformed_name
from model.editing import spec_edits
from model.fitting.spec import LOG, Category, Spec, Term, Variable, power_term
from model.workspace.document import Document
from model.workspace.session import Session
from model.workspace.state import State

_POWERS = (1.0, LOG, 0.5, -1.0, 2.0, 3.0)
_MOST_ROWS = 30
_MENU_LENGTH = 30


def change_model(
    session: Session, label: str, spec: Callable[[Document], Spec], seen: State | None = None
) -> None:
    session.edit(label, lambda document: document.with_spec(spec(document)), seen=seen)


def _column_items(parent: QMenu, options: list[tuple[str, Callable[[], object]]]) -> None:
    """A wide table's columns go into submenus, by position."""
    if len(options) <= _MENU_LENGTH:
        for text, act in options:
            item(parent, text, act)
        return
    size = max(_MENU_LENGTH, -(-len(options) // _MENU_LENGTH))
    for start in range(0, len(options), size):
        part = options[start : start + size]
        title = f"{part[0][0][:20]} … {part[-1][0][:20]}".replace("&", "&&")
        parent.addMenu(filled_on_demand(menu(parent, title), partial(_column_items, options=part)))


def _power_items(parent: QMenu, name: str, present: float, choose: Callable[[float], object]) -> None:
    def ask() -> None:
        power, accepted = QInputDialog.getDouble(
            parent.parentWidget(), "Power", "Raise to the power:", 1.5, -12, 12, 3
        )
        if accepted and power:
            choose(power)

    for power in dict.fromkeys((*_POWERS, present)):
        item(
            parent,
            transformed_name(name, power) + "\tnatural" * (power == LOG),
            partial(choose, power),
            checked=power == present,
        )
    item(parent, "Other power…", ask)


class _TermRow(QWidget):
    def __init__(self, session: Session, number: int) -> None:
        super().__init__()
        self._session = session
        self.term: Term = ()
        self.choice = Choice(tr("Predictor {number}", number=number), self._choose)
        self.options = menu_button(
            "f( )", tr("Transform or combine predictor {number}", number=number), self._fill
        )
        self.remove = link(
            "✕",
            lambda: self._set(session.state, self.term, None),
            tr("Remove predictor {number}", number=number),
        )
        self.setLayout(row(self.choice, self.options, self.remove, spacing=0))

    def _choose(self, column_id: int | None) -> None:
        if column_id is not None:
            choose = partial(spec_edits.with_predictor, old=self.term, column_id=column_id)
            change_model(self._session, tr("Choose predictor"), choose)

    def _set(self, seen: State, old: Term, new: Term | None) -> None:
        change_model(
            self._session, tr("Change predictor"), lambda d: spec_edits.with_term(d.spec, old, new), seen
        )

    def _fill(self, offer: QMenu) -> None:
        state, term = self._session.state, self.term
        if len(set(term)) == 1:
            self._offer_forms(offer, state, term)

        def add_product(other: Term) -> None:
            change_model(
                self._session,
                tr("Add product"),
                lambda d: spec_edits.with_more_terms(d.spec, [term + other]),
                state,
            )

        if others := [other for other in state.document.spec.terms if not set(other) & set(term)]:
            offer.addMenu(products := menu(offer, tr("Add its product with")))
            _column_items(products, [(term_name(state.table, t), partial(add_product, t)) for t in others])
        item(offer, tr("Remove"), partial(self._set, state, term, None))

    def _offer_forms(self, offer: QMenu, state: State, term: Term) -> None:
        source = state.table[term[0].column]
        is_category = spec_edits.is_category(state.document, source.id)

        def toggle_category() -> None:
            toggled = partial(spec_edits.as_category, column_id=source.id, on=not is_category)
            change_model(self._session, tr("Change predictor"), lambda d: toggled(d.spec), state)

        def choose_reference(level: float) -> None:
            category = Category(source.id, level)
            change_model(
                self._session,
                tr("Choose reference"),
                lambda d: d.spec.with_category(source.id, category),
                state,
            )

        if not is_category:
            power = term[0].power * len(term)
            _power_items(
                offer, source.name, power, lambda p: self._set(state, term, power_term(source.id, p))
            )
            offer.addSeparator()
        if not source.has_levels:
            item(offer, tr("Treat as a category"), toggle_category, checked=is_category)
        if levels := state.fit.basis.levels.get(source.id) if state.fit else None:
            offer.addMenu(references := menu(offer, tr("Reference level")))
            for level in source.in_order(levels):
                item(
                    references,
                    source.name_of(level),
                    partial(choose_reference, level),
                    checked=level == levels[0],
                )


class Predictors(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.response = Choice("Response", self._choose_response)
        self._transform = menu_button("f( )", "Transform the response", self._fill_response)
        self.swap = link("⇅", self._swap, "Swap x and y")
        self.rows: list[_TermRow] = []
        self._list = column(spacing=3)
        self._more = label(role="muted")
        self.add = menu_button("+ Add", "Add a predictor", self._fill_additions)
        self._guess = QWidget()
        self._guess.setLayout(
            row(
                label("These columns are a guess.", "muted"),
                link("Swap x and y", self._swap),
                STRETCH,
                spacing=0,
            )
        )
        self.setLayout(
            column(
                label("Response", "heading"),
                row(self.response, self._transform, self.swap, spacing=0),
                row(label("Predictors", "heading"), STRETCH, self.add),
                self._list,
                self._more,
                self._guess,
                spacing=3,
            )
        )

    def refresh(self, state: State) -> None:
        table, spec = state.table, state.document.spec
        response = spec.response
        numeric = [c for c in table.columns if c.kind is not Kind.TEXT]
        options = [
            (transformed_name(c.name, response.power if response and c.id == response.column else 1), c.id)
            for c in numeric
        ]
        self.response.offer(options, response and response.column)
        self._transform.setEnabled(response is not None)
        self.swap.setEnabled(spec_edits.swapped(state.document) != spec)
        self._guess.setVisible(state.document.source.guessed)
        shown = spec.terms[:_MOST_ROWS]
        while len(self.rows) < len(shown):
            self.rows.append(_TermRow(self._session, len(self.rows) + 1))
            self._list.addWidget(self.rows[-1])
            put_in_tab_order(self.rows[-2].remove if len(self.rows) > 1 else self.add, self.rows[-1])
        for index, line in enumerate(self.rows):
            line.setVisible(index < len(shown))
        for line, term in zip(self.rows, shown, strict=False):
            line.term = term
            own = term[0].column if len({variable.column for variable in term}) == 1 else None
            name = term_name(table, term) + " (category)" * (
                own is not None and spec_edits.is_category(state.document, own)
            )
            columns = [(name if c.id == own else c.name, c.id) for c in table.columns]
            line.choice.offer([(name, None)] * (own is None) + columns, own)
            line.remove.setEnabled(len(spec.terms) > 1)
        self._more.setText(f"and {len(spec.terms) - len(shown):,} more")
        self._more.setVisible(len(spec.terms) > len(shown))

    def _choose_response(self, column_id: int) -> None:
        change_model(
            self._session, tr("Choose response"), partial(spec_edits.with_response, column_id=column_id)
        )

    def _swap(self) -> None:
        change_model(self._session, tr("Swap x and y"), spec_edits.swapped)

    def _fill_response(self, offer: QMenu) -> None:
        state = self._session.state
        if (response := state.document.spec.response) is None:
            return

        def transform(power: float) -> None:
            variable = replace(response, power=power)
            change_model(
                self._session, tr("Transform response"), lambda d: replace(d.spec, response=variable), state
            )

        _power_items(offer, state.table[response.column].name, response.power, transform)

    def _fill_additions(self, offer: QMenu) -> None:
        state = self._session.state
        unused = spec_edits.unused_columns(state.document)

        def add(*column_ids: int) -> None:
            terms = [(Variable(column_id),) for column_id in column_ids]
            change_model(
                self._session, tr("Add predictor"), lambda d: spec_edits.with_more_terms(d.spec, terms), state
            )

        def keep_first() -> None:
            change_model(
                self._session, tr("Remove predictors"), lambda d: replace(d.spec, terms=d.spec.terms[:1])
            )

        _column_items(offer, [(c.name, partial(add, c.id)) for c in unused])
        if len(numbers := [c.id for c in unused if c.kind is Kind.NUMBER]) > 1:
            offer.addSeparator()
            item(offer, tr("All numeric columns"), partial(add, *numbers))
        if not unused:
            offer.addAction(tr("Every column is in use")).setEnabled(False)
        if len(state.document.spec.terms) > 1:
            offer.addSeparator()
            item(offer, tr("Keep only the first"), keep_first)
