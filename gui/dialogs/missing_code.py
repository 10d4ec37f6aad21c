"""This dialog makes gaps of a code, such as -999."""

from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from gui.kit.widgets import Choice, column, form
from model.base.messages import tr
from model.editing.column_edits import with_missing_code
from model.workspace.session import Session

from .base import Dialog


class MissingCodeDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, column_id: int | None) -> None:
        super().__init__(parent, tr("Treat a code as missing"), tr("Make gaps"))
        self._session, self._seen = session, session.state
        self.code = QLineEdit(placeholderText=tr("such as -999"))
        self.code.setAccessibleName(tr("Code"))
        self.code.textChanged.connect(lambda text: self.accept_button.setEnabled(bool(text.strip())))
        self.accept_button.setEnabled(False)
        self.scope = Choice(tr("Column"), lambda _: None)
        columns = ((c.name, c.id) for c in session.state.table.columns if not c.formula)
        self.scope.offer([(tr("All columns"), None), *columns], column_id)
        self.setLayout(column(form((tr("Code"), self.code), (tr("In"), self.scope)), self.buttons, margin=12))
        self.setMinimumWidth(320)

    def accept(self) -> None:
        table = self._seen.table
        ids = [i for i in table.by_id if self.scope.value in (None, i)]
        change = partial(with_missing_code, code=self.code.text(), column_ids=ids)
        self._session.edit(tr("Treat as missing"), change, 3 * table.size * len(ids), seen=self._seen)
        super().accept()
