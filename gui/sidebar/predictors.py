"""The predictors are shown as chips, each with a menu. A lone one is a plain box to choose from."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QMenu, QSizePolicy, QWidget

from gui.kit.flow import Flow
from gui.kit.names import told_apart
from gui.kit.widgets import Choice, link, literal, menu_button, put_in_tab_order, row, tooltip
from model.base.messages import tr, trn
from model.design.naming import term_name
from model.design.terms import Term
from model.editing import spec_edits
from model.workspace.session import Session
from model.workspace.state import State

from .picker import PredictorPicker
from .term_menus import PredictorMenu

_MOST_CHIPS = 30
_WIDEST_NAME = 230


def _name(state: State, group: list[Term]) -> str:
    table, powers = state.table, sorted(map(len, group))
    if len(group) > 1 and powers[-1] == len(group):
        return tr("{name} (degree {degree})", name=term_name(table, group[0][:1]), degree=len(group))
    names = ", ".join(term_name(table, term) for term in group)
    is_coded = len(group[0]) == 1 and not table[group[0][0].column].has_levels
    if is_coded and state.document.spec.is_category(table, group[0][0].column):
        return tr("{name} (category)", name=names)
    return names


class _Chip(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setProperty("role", "chip")
        self.group: list[Term] = []
        self.button = menu_button(
            "", tr("Predictor"), lambda offer: PredictorMenu(session, self.group).fill(offer)
        )
        self.remove = link("✕", lambda: PredictorMenu(session, self.group).remove(), tr("Remove predictor"))
        self.setLayout(row(self.button, self.remove, spacing=0))

    def show_group(self, group: list[Term], name: str, short_name: str) -> None:
        self.group = group
        self.button.setText(literal(short_name))
        self.button.setToolTip(tooltip(name))
        self.button.setAccessibleName(tr("Transform or combine {name}", name=name))
        self.remove.setAccessibleName(tr("Remove {name}", name=name))


class Predictors(QWidget):
    """This stands beside the label. `chip_area` goes beneath, across the whole width."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._lone: list[Term] = []
        self.choice = Choice(tr("Predictor"), lambda column_id: self._lone_menu().replace(column_id))
        self.options = menu_button("f( )", tr("Transform the predictor"), self._fill_lone_menu)
        self.add = link("", self._pick, tr("Add or remove predictors"))
        self.add.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.setLayout(layout := row(self.choice, self.options, self.add, spacing=0))
        layout.setAlignment(self.add, Qt.AlignmentFlag.AlignRight)
        self.picker: PredictorPicker | None = None
        self.chips: list[_Chip] = []
        self.chip_area = QWidget()
        self._flow = Flow(spacing=3)
        self.chip_area.setLayout(self._flow)

    def _lone_menu(self) -> PredictorMenu:
        return PredictorMenu(self._session, self._lone)

    def _fill_lone_menu(self, offer: QMenu) -> None:
        self._lone_menu().fill(offer)

    def _pick(self) -> None:
        self.picker = self.picker or PredictorPicker(self._session, self.add)
        self.picker.open()

    def refresh(self, state: State) -> None:
        groups = spec_edits.grouped_terms(state.document.spec)
        is_lone = len(groups) == 1 and len(set(groups[0][0])) == 1
        for widget in (self.choice, self.options):
            widget.setVisible(is_lone)
        if is_lone:
            self._lone, own = groups[0], groups[0][0][0].column
            names = [(_name(state, self._lone) if c.id == own else c.name, c.id) for c in state.table.columns]
            self.choice.offer(names, own)
        self._show_chips(state, [] if is_lone else groups[:_MOST_CHIPS])
        if (more := len(groups) - _MOST_CHIPS) > 0:
            self.add.setText(trn("{count} more…", "{count:,} more…", more))
        else:
            self.add.setText("+" if is_lone else tr("+ Add or remove"))

    def _show_chips(self, state: State, groups: list[list[Term]]) -> None:
        while len(self.chips) < len(groups):
            last = self.chips[-1].remove if self.chips else self.add
            self.chips.append(chip := _Chip(self._session))
            self._flow.addWidget(chip)
            put_in_tab_order(last, chip)
        names = [_name(state, group) for group in groups]
        short_names = told_apart(names, self.fontMetrics(), _WIDEST_NAME)
        for index, chip in enumerate(self.chips):
            if index < len(groups):
                chip.show_group(groups[index], names[index], short_names[names[index]])
            chip.setVisible(index < len(groups))
        self.chip_area.setVisible(bool(groups))
