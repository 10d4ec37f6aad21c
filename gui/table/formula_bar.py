"""In this bar a column's formula is written."""

from functools import partial

from PySide6.QtWidgets import QLineEdit, QPushButton

from gui.kit.formula_field import FormulaField
from gui.kit.widgets import column, label, row
from model.base.errors import InputError
from model.base.messages import tr
from model.data.column import Column
from model.data.formula_inputs import TableScope, written
from model.data.table import Table
from model.editing import formula_edits
from model.editing.other_data import analysis_of
from model.formulas.functions import NAMES
from model.formulas.parse import parse
from model.formulas.tokens import split_definition
from model.formulas.tree import Summary, has
from model.reports.formula_preview import first_values
from model.workspace.document import Document
from model.workspace.state import State

from .bar import Bar
from .data_view import DataView

_WORK_PER_ROW = 4


class FormulaBar(Bar):
    def __init__(self, table: DataView) -> None:
        super().__init__(table, tr("Formula"))
        self.name = QLineEdit(placeholderText=tr("name of the column"))
        self.name.setMaximumWidth(190)
        self.name.setAccessibleName(tr("Name of the column"))
        self.field = FormulaField(self.session, tr("Formula"))
        self.field.setPlaceholderText(tr("a formula such as (Temp - 32) * 5 / 9, or [t10 (s)] / 10"))
        self.button = QPushButton()
        self.button.setAccessibleName(tr("Compute"))
        self.button.clicked.connect(self._apply)
        for line in (self.name, self.field):
            line.textChanged.connect(lambda: self._check(is_final=False))
            line.returnPressed.connect(self._apply)
        controls = row(self.name, label("="), self.field, self.button, self.closer)
        self.setLayout(column(controls, self.field.remark, self.field.problem, margin=(10, 5), spacing=3))
        self.button.setAutoDefault(True)
        self.setTabOrder(self.field, self.name)
        self.setTabOrder(self.name, self.button)
        self._column_id: int | None = None
        self._seen = self.session.state

    def open(self, target: Column | None = None, text: str = "") -> None:
        """The formula goes to this column if it is empty or computed, and otherwise to a new one."""
        self._seen = state = self.session.state
        own = target if target and formula_edits.can_take_formula(target) else None
        self._column_id = own.id if own else None
        self.name.setText(own.name if own else "")
        self.field.setText(text or (written(own.formula, state.table) if own and own.formula else ""))
        self.button.setText(tr("Compute") if own else tr("Add column"))
        self.show()
        self.field.setFocus()
        if not text:
            self.field.selectAll()

    def refresh(self, state: State) -> None:
        if state.scene != self._seen.scene or self._column_id not in (None, *state.table.by_id):
            self.hide()
        elif state.before_gesture is None:
            self._check(is_final=False)

    def _change(self) -> partial[Document]:
        """A new name may also be typed ahead of the formula, with =. Blanks keep the places of faults."""
        text, (name, formula) = self.field.text(), split_definition(self.field.text())
        is_named = name and not _is_formula(name, self.session.state.table) and not self.name.text().strip()
        name, text = (name, formula.rjust(len(text))) if is_named else (self.name.text(), text)
        return partial(formula_edits.with_formula, column_id=self._column_id, name=name, text=text)

    def _check(self, *, is_final: bool) -> bool:
        """Try the formula on the columns without their rows, which finds every fault at no cost."""
        document = self.session.document
        if not self.field.text().strip() and not is_final:
            self.field.tell(lambda: tr("Functions: {names}.", names=", ".join(NAMES)))
            return False
        try:
            formula = self._own(self._change()(analysis_of(document))).formula
        except InputError as error:
            self.field.refuse(error, is_final=is_final)
            return False
        assert formula
        work = _WORK_PER_ROW * document.table.size if has(formula, Summary) else 0
        self.field.tell(partial(first_values, formula, document.table), work)
        return True

    def _own(self, document: Document) -> Column:
        return document.table.columns[-1] if self._column_id is None else document.table[self._column_id]

    def _apply(self) -> None:
        if not self._check(is_final=True):
            return
        session, change, wanted = self.session, self._change(), self._column_id
        made: list[int] = []
        notes: list[str] = []

        def computed(document: Document) -> Document:
            table = (document := change(document)).table
            made.append(table.columns[-1].id if wanted is None else wanted)
            notes.extend(map(str, formula_edits.gap_notes(table, table[made[0]])))
            return document

        def show() -> None:
            self.table.go_to(max(self.table.rowAt(0), 0), [*session.state.table.by_id].index(made[0]))
            for note in notes:
                session.announced.emit(note)

        self.leave()
        session.edit(tr("Compute column"), computed, _WORK_PER_ROW * session.state.table.size, then=show)


def _is_formula(text: str, table: Table) -> bool:
    try:
        return bool(parse(text, TableScope(table, is_strict=True)))
    except InputError:
        return False
