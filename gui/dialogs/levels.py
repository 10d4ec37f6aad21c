"""In this dialog levels get new names. Those that get the same name are merged."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget
from shiboken6 import isValid

from gui.kit.widgets import STRETCH, Choice, column, form, label, put_in_tab_order, say, scrolling
from model.base import limits
from model.base.messages import tr
from model.data.description import levels_of
from model.editing.levels import with_level_names
from model.workspace.session import Session

from .base import Dialog


class LevelsDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, column_id: int) -> None:
        super().__init__(parent, tr("Rename or merge levels"), tr("Rename"))
        self._session, self._seen = session, session.state
        self.column = Choice(tr("Column"), self._show_column)
        self.column.offer([(c.name, c.id) for c in session.state.table.columns if not c.formula], column_id)
        self.names: dict[str, QLineEdit] = {}
        self._area, self._problem = scrolling(QWidget(), tr("Levels")), label(role="error", wrap=True)
        sentence = label(tr("Levels that get the same name are merged."), "muted", wrap=True)
        self.setLayout(column(self.column, sentence, self._area, self._problem, self.buttons, margin=12))
        self.resize(380, 340)
        self._show_column(column_id)

    def _show_column(self, column_id: int) -> None:
        source = self._seen.table[column_id]
        keys = levels_of(self._seen.table, source)
        too_many = len(keys) > limits.LEVELS.most
        refusal = tr(
            "“{name}” has too many different values to list; use Find and replace.", name=source.name
        )
        say(self._problem, refusal if too_many else "")
        self.names = {} if too_many else {name: QLineEdit(name) for name in map(source.name_of, keys)}
        for name, line in self.names.items():
            line.setAccessibleName(tr("New name of {level}", level=name))
        content = QWidget()
        content.setLayout(column(form(*((name[:30], line) for name, line in self.names.items())), STRETCH))
        self._area.setWidget(content)
        put_in_tab_order(self.column, content)

    def accept(self) -> None:
        """It stays open until the edit is made, so that a refusal loses no typing."""
        names = {name: line.text() for name, line in self.names.items()}
        self._session.edit(
            tr("Rename levels"),
            partial(with_level_names, column_id=self.column.value, names=names),
            10 * self._seen.table.size,
            seen=self._seen,
            then=lambda: self._if_open(partial(self.done, Dialog.DialogCode.Accepted)),
            refused=lambda error: self._if_open(partial(say, self._problem, str(error))),
        )

    def _if_open(self, act: Callable[[], None]) -> None:
        if isValid(self):
            act()
