"""This dialog keeps the rows where a condition holds. Ticking levels or typing a range writes one."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtWidgets import QLineEdit, QWidget

from gui.kit.check_list import CheckList
from gui.kit.formula_field import FormulaField
from gui.kit.widgets import STRETCH, Choice, column, label, row
from model.base import limits
from model.base.arrays import Floats
from model.base.errors import InputError
from model.base.messages import tr
from model.data import conditions
from model.data.column import Kind
from model.data.description import levels_of
from model.data.formula_inputs import GivenRows, written
from model.editing import formula_edits
from model.editing.other_data import analysis_of
from model.formulas.evaluate import evaluate
from model.formulas.tree import Lag, Node, columns_in, has
from model.reports.formula_preview import rows_kept
from model.workspace.session import Session

from .base import Dialog


class FilterDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, present: Node | None = None) -> None:
        super().__init__(parent, tr("Filter rows"), tr("Filter"))
        self._session, self._seen, self._present = session, session.state, present
        self._table = table = session.state.table
        self.column = Choice(tr("Column"), self._show_column)
        self.levels = CheckList(tr("Levels to keep"), partial(self._write, self._of_levels))
        self.ends = [QLineEdit(placeholderText=tr("no limit")) for _ in range(2)]
        for end, name in zip(self.ends, (tr("Lowest"), tr("Highest")), strict=True):
            end.setAccessibleName(name)
            end.textEdited.connect(lambda: self._write(self._of_range))
        self._range = QWidget()
        self._range.setLayout(row(label(tr("From")), self.ends[0], label(tr("to")), self.ends[1]))
        self.field = FormulaField(session, tr("Condition"))
        self.field.setPlaceholderText(tr("such as Month != 6 and Wind < 15"))
        self.field.textChanged.connect(lambda: self._check(is_final=False))
        self._keys: list[float] = []
        writing = (label(tr("Keep the rows where")), self.field, self.field.remark, self.field.problem)
        picking = (row(label(tr("Or choose by")), self.column), self.levels, self._range)
        self.setLayout(column(*writing, *picking, STRETCH, self.buttons, margin=12))
        self.setMinimumWidth(440)
        texts = [c.id for c in table.columns if c.kind is Kind.TEXT]
        chosen = next(iter((present and columns_in(present)) or texts or table.by_id), None)
        self.column.offer([(c.name, c.id) for c in table.columns], chosen)
        if chosen is not None:
            self._show_column(chosen)
        self.field.setText(written(present, table) if present else "")

    def _show_column(self, column_id: int) -> None:
        source, present = self._table[column_id], self._present
        by_level = self._session.document.spec.is_category(self._table, column_id)
        keys = levels_of(self._table, source) if by_level else []
        self._keys = keys if len(keys) <= limits.LEVELS.most else []
        kept: Floats = np.ones(len(self._keys))
        if present and columns_in(present) == [column_id] and not has(present, Lag):
            kept = evaluate(present, GivenRows(self._table, {column_id: np.array(self._keys)}))
        self.levels.offer([*map(source.name_of, self._keys)], (kept == 1).tolist())
        self.levels.setVisible(bool(self._keys))
        self._range.setVisible(not self._keys and source.kind is not Kind.TEXT)
        for end in self.ends:
            end.clear()
        self.adjustSize()

    def _of_levels(self) -> str:
        kept = [self._keys[i] for i in self.levels.ticked]
        dropped = [key for key in self._keys if key not in kept]
        if not kept:
            raise InputError(tr("Keep at least one level."))
        negated = len(dropped) < len(kept)
        return conditions.among(self._table[self.column.value], dropped if negated else kept, negated=negated)

    def _of_range(self) -> str:
        low, high = (end.text().strip() for end in self.ends)
        return conditions.between_typed(self._table[self.column.value], low, high) if low or high else ""

    def _write(self, condition: Callable[[], str]) -> None:
        try:
            self.field.setText(condition())
            self._check(is_final=False)
        except InputError as error:
            self.field.refuse(error)
            self.accept_button.setEnabled(False)

    def _check(self, *, is_final: bool) -> bool:
        self.accept_button.setEnabled(True)
        if not self.field.text().strip():
            self.field.tell(
                lambda: tr("With no condition, this filter is left out.") if self._present else ""
            )
            return True
        try:
            condition = formula_edits.condition(self.field.text(), analysis_of(self._seen.document).table)
        except InputError as error:
            self.field.refuse(error, is_final=is_final)
            return False
        self.field.tell(partial(rows_kept, condition, self._table), 4 * self._table.size)
        return True

    def accept(self) -> None:
        if self.accept_button.isEnabled() and self._check(is_final=True):
            change = partial(formula_edits.with_condition, text=self.field.text(), instead_of=self._present)
            self._session.edit(tr("Filter rows"), change, self._table.size, seen=self._seen)
            super().accept()
