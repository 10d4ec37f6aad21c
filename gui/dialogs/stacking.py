"""This dialog chooses the columns to stack."""

from collections.abc import Collection
from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget

from gui.kit.check_list import CheckList
from gui.kit.widgets import column, label
from model.base.messages import tr
from model.data.column import Kind
from model.editing.stacking import stacked
from model.workspace.session import Session

from .base import Dialog


class StackDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, chosen: Collection[int]) -> None:
        super().__init__(parent, tr("Stack columns"), tr("Stack"))
        self._session, self._seen = session, session.state
        self._numbers = [c for c in session.state.table.columns if c.kind is Kind.NUMBER and not c.has_levels]
        self.columns = CheckList(tr("Columns to stack"), self._count)
        self.columns.offer([c.name for c in self._numbers], [c.id in chosen for c in self._numbers])
        self.each = QCheckBox(tr("Give each column its own line"))
        self.each.setAccessibleName(self.each.text())
        sentence = tr(
            "The ticked columns go one under another into “value”, which becomes the response. "
            "“series” says where each came from."
        )
        self.setLayout(column(label(sentence, wrap=True), self.columns, self.each, self.buttons, margin=12))
        self._count()

    def _count(self) -> None:
        self.accept_button.setEnabled(len(self.columns.ticked) > 1)

    def accept(self) -> None:
        ids, table = [self._numbers[i].id for i in self.columns.ticked], self._seen.table
        change = partial(stacked, column_ids=ids, line_for_each=self.each.isChecked())
        self._session.edit(
            tr("Stack columns"), change, table.size * len(table.columns) * len(ids), seen=self._seen
        )
        super().accept()
