"""This dialog chooses rows by level or by range."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from gui.kit.widgets import Choice, column, label, row, say
from model.base import limits
from model.base.errors import InputError
from model.base.messages import tr
from model.data.column import Kind
from model.data.description import levels_of
from model.design.terms import Filter
from model.workspace.document import Document
from model.workspace.session import Session

from .base import Dialog


class FilterDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, column_id: int | None) -> None:
        super().__init__(parent, tr("Filter rows"), tr("Filter"))
        self._session, self._seen = session, session.state
        self._table = table = session.state.table
        self.column = Choice(tr("Column"), self._show_column)
        self.levels = QListWidget()
        self.levels.setAccessibleName(tr("Levels to keep"))
        self.ends = [QLineEdit(), QLineEdit()]
        for end, name in zip(self.ends, (tr("Lowest"), tr("Highest")), strict=True):
            end.setAccessibleName(name)
            end.setPlaceholderText(tr("no limit"))
        self._range = QWidget()
        self._range.setLayout(row(label(tr("From")), self.ends[0], label(tr("to")), self.ends[1]))
        self._problem = label(role="error", wrap=True)
        self._keys: list[float] = []
        self.setLayout(
            column(
                row(label(tr("Keep rows by")), self.column),
                self.levels,
                self._range,
                self._problem,
                self.buttons,
                margin=12,
            )
        )
        texts = [c.id for c in table.columns if c.kind is Kind.TEXT]
        chosen = next(iter(texts or table.by_id), None) if column_id is None else column_id
        self.column.offer([(c.name, c.id) for c in table.columns], chosen)
        self.setMinimumWidth(340)
        if chosen is not None:
            self._show_column(chosen)

    def _show_column(self, column_id: int) -> None:
        source = self._table[column_id]
        present = next(
            (f for f in self._session.document.spec.filters if f.column == column_id), Filter(column_id)
        )
        by_level = (
            self._session.document.spec.is_category(self._table, column_id) or present.levels is not None
        )
        self._keys = levels_of(self._table, source) if by_level else []
        too_many = len(self._keys) > limits.LEVELS.most
        refusal = tr("“{name}” has too many different values to choose from.", name=source.name)
        say(self._problem, refusal if too_many else "")
        self.accept_button.setEnabled(not too_many)
        self.levels.clear()
        for key in [] if too_many else self._keys:
            entry = QListWidgetItem(source.name_of(key), self.levels)
            kept = present.levels is None or key in present.levels
            entry.setCheckState(Qt.CheckState.Checked if kept else Qt.CheckState.Unchecked)
        for end, text in zip(self.ends, present.ends_as_text(source), strict=True):
            end.setText(text)
        self.levels.setVisible(by_level)
        self._range.setVisible(not by_level)
        self.adjustSize()

    def _chosen(self) -> Filter | None:
        source = self._table[self.column.value]
        if not self.levels.isHidden():
            kept = [
                key
                for i, key in enumerate(self._keys)
                if self.levels.item(i).checkState() == Qt.CheckState.Checked
            ]
            if not kept:
                raise InputError(tr("Keep at least one level."))
            return Filter(source.id, tuple(kept)) if len(kept) < len(self._keys) else None
        low, high = (end.text().strip() for end in self.ends)
        return Filter.between(source, low, high) if low or high else None

    def accept(self) -> None:
        try:
            chosen = self._chosen()
        except InputError as error:
            say(self._problem, str(error))
            return
        column_id = self.column.value

        def filtered(document: Document) -> Document:
            others = tuple(f for f in document.spec.filters if f.column != column_id)
            return document.with_spec(replace(document.spec, filters=(*others, chosen) if chosen else others))

        self._session.edit(tr("Filter rows"), filtered, seen=self._seen)
        super().accept()
