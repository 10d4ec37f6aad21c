"""This bar finds cells, replaces them, and goes to a row."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QCheckBox, QLineEdit

from gui.kit.live import Latest
from gui.kit.widgets import Choice, label, link, row
from model.base.arrays import NO_SLOTS, Ints
from model.base.messages import tr, trn
from model.data.column import Column
from model.editing.finding import Search, replaced, replaced_everywhere
from model.workspace.document import Document
from model.workspace.session import IN_BACKGROUND
from model.workspace.state import State

from .bar import Bar
from .data_view import DataView


class FindBar(Bar):
    def __init__(self, table: DataView) -> None:
        super().__init__(table, tr("Find and replace"))
        self.wanted = _line(tr("Find"), 170, self._step_by_key)
        self.new = _line(tr("Replace with"), 150, self.replace_one)
        self.row = _line(tr("Go to row"), 90, self._go_to_row)
        self.scope = Choice(tr("Where to look"), lambda _: self._search())
        self.scope.setMaximumWidth(150)
        self.whole = QCheckBox(tr("Whole cell"))
        self.whole.setAccessibleName(self.whole.text())
        self.count = label(role="muted")
        self.wanted.textChanged.connect(lambda: self._search())
        self.whole.toggled.connect(lambda: self._search())
        steps = (link("▲", partial(self.step, -1), tr("Previous")), link("▼", self.step, tr("Next")))
        replacing = (
            self.new,
            link(tr("Replace"), self.replace_one),
            link(tr("Replace all"), self.replace_all),
        )
        finding = (self.wanted, self.scope, self.whole, *steps, self.count)
        self.setLayout(layout := row(*finding, *replacing, self.row, self.closer, margin=(10, 4)))
        layout.setStretchFactor(self.count, 1)
        self._latest = Latest(self.session.slow_worker, lambda: self.session.budget.rows)
        self._places = NO_SLOTS
        """Each cell that was found has a number, which counts the cells in reading order."""
        self._searched: object = None

    def open(self, line: QLineEdit) -> None:
        self.show()
        line.setFocus()
        line.selectAll()

    def refresh(self, state: State) -> None:
        if state.before_gesture is None and (state.table, self.table.rows.order) != self._searched:
            chosen = self.scope.value if self.scope.value in state.table.by_id else None
            self.scope.offer(
                [(tr("All columns"), None), *((c.name, c.id) for c in state.table.columns)], chosen
            )
            self._search()

    def _looking(self) -> tuple[Search, list[Column]]:
        columns = [c for c in self.session.state.table.columns if self.scope.value in (None, c.id)]
        return Search(self.wanted.text().strip(), self.whole.isChecked()), columns

    def _search(self, then: Callable[[], None] = lambda: None) -> None:
        (search, columns), table, order = self._looking(), self.session.state.table, self.table.rows.order
        self._searched = (table, order)

        def places() -> Ints:
            found = [
                order.lines_of(search.slots_in(table, column)) * len(table.columns) + position
                for position, column in enumerate(table.columns)
                if search.text and column in columns
            ]
            return np.sort(np.concatenate([NO_SLOTS, *found]))

        def show(found: Ints) -> None:
            self._places = found
            self.count.setText(trn("{count} cell", "{count:,} cells", len(found)) if search.text else "")
            then()

        self._latest.run(IN_BACKGROUND if search.text else 0, places, show)

    def _here(self) -> int:
        index, width = self.table.currentIndex(), len(self.session.state.table.columns)
        return index.row() * width + min(index.column(), width - 1) if index.isValid() else -1

    def _step_by_key(self) -> None:
        self.step(-1 if QApplication.keyboardModifiers() & Qt.KeyboardModifier.ShiftModifier else 1)

    def step(self, direction: int = 1) -> None:
        if self._latest.waiting or self._searched != (self.session.state.table, self.table.rows.order):
            self._search(partial(self.step, direction))
        elif count := len(self._places):
            index = int(self._places.searchsorted(self._here() + (direction > 0)) - (direction < 0)) % count
            self.table.go_to(*divmod(int(self._places[index]), len(self.session.state.table.columns)))
            self.count.setText(tr("{index:,} of {count:,}", index=index + 1, count=count))

    def replace_one(self) -> None:
        """Replace the cell at the cursor if it is one that was found, and go on to the next."""
        index, rows, new = self.table.currentIndex(), self.table.rows, self.new.text()
        is_found = not self._latest.waiting and self._here() in self._places
        if not is_found or index.column() >= len(rows.columns) or (slot := rows.slot(index.row())) is None:
            self.step()
            return
        search, found = self._looking()[0], [(rows.columns[index.column()].id, np.array([slot]))]
        self.session.edit(
            tr("Replace"), lambda d: d.with_table(replaced(d.table, search, new, found)), then=self.step
        )

    def replace_all(self) -> None:
        (search, columns), new, session = self._looking(), self.new.text(), self.session
        counts: list[int] = []

        def change(document: Document) -> Document:
            table, count = replaced_everywhere(document.table, search, new, [column.id for column in columns])
            counts.append(count)
            return document.with_table(table)

        def tell() -> None:
            session.announced.emit(trn("Replaced {count} cell.", "Replaced {count:,} cells.", *counts))

        if search.text:
            session.edit(tr("Replace all"), change, IN_BACKGROUND, then=tell)

    def _go_to_row(self) -> None:
        digits, order = "".join(filter(str.isdecimal, self.row.text())), self.session.state.table.order
        if not 0 < int(digits or 0) <= order.count:
            self.count.setText(tr("The rows run from 1 to {last:,}.", last=order.count))
            return
        line = self.table.rows.order.lines_of(order.slots_at(np.array([int(digits) - 1])))[0]
        self.table.go_to(int(line), max(self.table.currentIndex().column(), 0))
        self.leave()


def _line(name: str, width: int, entered: Callable[[], None]) -> QLineEdit:
    line = QLineEdit(placeholderText=name, maxLength=1000)
    line.setMaximumWidth(width)
    line.setAccessibleName(name)
    line.returnPressed.connect(entered)
    return line
