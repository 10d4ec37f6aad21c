"""These menus hold what can be done with the response, and with each predictor."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QInputDialog, QMenu

from gui.kit.changes import SpecEdit, change_spec
from gui.kit.widgets import filled_on_demand, item, literal, menu
from model.base import limits
from model.base.messages import tr
from model.data.column import Kind
from model.design.naming import TIME_UNITS, power_name, term_name, transformed_name
from model.design.terms import LOG, LOG10, Category, Term
from model.editing import calendar_edits, spec_edits
from model.workspace.session import Session

_TRANSFORMS = (1.0, LOG, LOG10, 0.5, -1.0)
_USUAL_POWERS = (1, 2, 3)
_MENU_LENGTH = 30
_SEASONS = {
    "month": tr("Month, as a category"),
    "weekday": tr("Weekday, as a category"),
    "hour": tr("Hour, as a category"),
}


def fill_response_menu(session: Session, offer: QMenu) -> None:
    state = session.state
    if (response := state.document.spec.response) is None:
        return

    def transform(power: float) -> None:
        variable = response._replace(power=power)
        change_spec(
            session, tr("Transform response"), lambda spec, _: replace(spec, response=variable), state
        )

    _transform_items(
        offer, state.table[response.column].name, (*_TRANSFORMS, 2, 3), response.power, transform
    )


class PredictorMenu:
    """It acts on a group of terms: the powers of one variable, or one product."""

    def __init__(self, session: Session, group: list[Term]) -> None:
        self._session, self._seen, self._group = session, session.state, group
        self._table, self._spec = session.state.table, session.document.spec
        self._variable = group[0][0]
        self._column = self._table[self._variable.column]

    def fill(self, offer: QMenu) -> None:
        if len(set(self._group[0])) == 1:
            is_category = self._spec.is_category(self._table, self._column.id)
            if not is_category and self._column.kind is Kind.DATE:
                self._offer_calendar(offer)
            if not is_category:
                self._offer_powers(offer)
            self._offer_levels(offer, is_category)
            columns = [(column.name, partial(self.replace, column.id)) for column in self._table.columns]
            _submenu(offer, tr("Replace with"), columns)
        self._offer_products(offer)
        item(offer, tr("Remove"), self.remove).setEnabled(len(self._spec.terms) > len(self._group))

    def replace(self, column_id: int) -> None:
        choose = partial(spec_edits.with_predictor, old=self._variable, column_id=column_id)
        self._change(tr("Choose predictor"), choose)

    def remove(self) -> None:
        self._change(tr("Remove predictor"), lambda spec, _: spec_edits.without_terms(spec, self._group))

    def _change(self, label: str, edit: SpecEdit) -> None:
        change_spec(self._session, label, edit, self._seen)

    def _offer_calendar(self, offer: QMenu) -> None:
        def count_in(unit: str | None) -> None:
            self._change(tr("Change the slope's unit"), lambda spec, _: replace(spec, per=unit))

        for part, text in _SEASONS.items():
            known = calendar_edits.calendar_column(self._table, part, self._column.id)
            used = known is not None and known.id in self._spec.predictor_columns
            toggle = partial(
                calendar_edits.with_calendar_term, part=part, dates=self._column.id, used=not used
            )
            edit = partial(
                self._session.edit, tr("Change season"), toggle, 10 * self._table.size, seen=self._seen
            )
            item(offer, text, edit, checked=used)
        offer.addMenu(units := menu(offer, tr("Slope per")))
        is_held = self._spec.curve or self._seen.document.derived
        for unit, text in [*([] if is_held else [(None, tr("As the span suggests"))]), *TIME_UNITS.items()]:
            item(units, text, partial(count_in, unit), checked=unit == self._spec.per)
        offer.addSeparator()

    def _offer_powers(self, offer: QMenu) -> None:
        variable, powers = self._variable, {len(term) for term in self._group}

        def set_powers(chosen: set[int]) -> None:
            self._change(
                tr("Change powers"), lambda spec, _: spec_edits.with_powers(spec, {variable: chosen})
            )

        def transform(power: float) -> None:
            self._change(
                tr("Transform predictor"), lambda spec, _: spec_edits.with_transform(spec, variable, power)
            )

        for power in () if self._spec.curve else sorted({*_USUAL_POWERS, *powers}):
            name = power_name(self._table, variable, power)
            tick = item(offer, name, partial(set_powers, powers ^ {power}), checked=power in powers)
            tick.setEnabled(powers != {power})
        offer.addMenu(degrees := menu(offer, tr("Degree"))).setVisible(not self._spec.curve)
        for degree in range(1, limits.DEGREE.most + 1):
            wanted = set(range(1, degree + 1))
            item(degrees, str(degree), partial(set_powers, wanted), checked=wanted == powers)
        if self._column.kind is not Kind.DATE or variable.power != 1:
            offer.addMenu(transforms := menu(offer, tr("Transform")))
            _transform_items(transforms, self._column.name, _TRANSFORMS, variable.power, transform)
        offer.addSeparator()

    def _offer_levels(self, offer: QMenu, is_category: bool) -> None:
        column, fit = self._column, self._seen.fit

        def toggle() -> None:
            self._change(
                tr("Change predictor"),
                lambda spec, _: spec_edits.as_category(spec, column.id, on=not is_category),
            )

        def refer_to(level: float) -> None:
            self._change(
                tr("Choose reference"),
                lambda spec, _: spec.with_category(column.id, Category(column.id, level)),
            )

        if not column.has_levels:
            item(offer, tr("Treat as a category"), toggle, checked=is_category)
        if fit and (levels := fit.basis.levels.get(column.id)):
            offer.addMenu(references := menu(offer, tr("Reference level")))
            for level in column.in_order(levels):
                item(references, column.name_of(level), partial(refer_to, level), checked=level == levels[0])

    def _offer_products(self, offer: QMenu) -> None:
        def add(other: Term) -> None:
            product = self._group[0] + other
            self._change(tr("Add product"), lambda spec, _: spec_edits.with_more_terms(spec, [product]))

        if others := [term for term in self._spec.terms if set(term).isdisjoint(self._group[0])]:
            options = [(term_name(self._table, term), partial(add, term)) for term in others]
            _submenu(offer, tr("Add its product with"), options)


def _submenu(parent: QMenu, title: str, options: list[tuple[str, partial[None]]]) -> None:
    """A wide table's columns go into further submenus, by position."""

    def fill(offer: QMenu) -> None:
        if len(options) <= _MENU_LENGTH:
            for text, act in options:
                item(offer, text, act)
            return
        size = max(_MENU_LENGTH, -(-len(options) // _MENU_LENGTH))
        for start in range(0, len(options), size):
            part = options[start : start + size]
            _submenu(offer, literal(f"{part[0][0][:20]} … {part[-1][0][:20]}"), part)

    parent.addMenu(filled_on_demand(menu(parent, title), fill))


def _transform_items(
    parent: QMenu, name: str, powers: tuple[float, ...], present: float, choose: Callable[[float], object]
) -> None:
    def ask() -> None:
        most = limits.DEGREE.most
        power, accepted = QInputDialog.getDouble(
            parent.parentWidget(), tr("Exponent"), tr("Raise to the power:"), 1.5, -most, most, 3
        )
        if accepted and power:
            choose(power)

    for power in dict.fromkeys((*powers, present)):
        text = transformed_name(name, power) + (f"\t{tr('natural')}" if power == LOG else "")
        item(parent, text, partial(choose, power), checked=power == present)
    item(parent, tr("Other power…"), ask)
