"""This list of columns stays open, so that many predictors can be ticked in one go."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication, QHideEvent, QKeyEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QListWidget, QListWidgetItem, QWidget

from gui.kit.changes import change_spec
from gui.kit.live import Live
from gui.kit.widgets import STRETCH, column, label, link, row, unhighlight
from model.base.messages import tr
from model.data.column import Column, Kind
from model.editing import spec_edits
from model.workspace.session import Session
from model.workspace.state import State

_MOST_ROWS = 16


class _List(QListWidget):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentRow() >= 0:
            self.itemClicked.emit(self.currentItem())
        else:
            super().keyPressEvent(event)


class PredictorPicker(Live):
    def __init__(self, session: Session, button: QWidget) -> None:
        super().__init__(session)
        self._button = button
        self.setParent(button.parentWidget(), Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMouseReplay)
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.setAccessibleName(tr("Choose predictors"))
        self.search = QLineEdit(placeholderText=tr("Find a column"))
        self.search.setAccessibleName(tr("Find a column"))
        self.search.textChanged.connect(lambda: self.refresh(session.state))
        self.search.returnPressed.connect(self._tick_first)
        self.list = _List()
        self.list.setUniformItemSizes(True)
        self.list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.list.setAccessibleName(tr("Columns"))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.itemClicked.connect(self._toggle)
        self.all_numeric = link(tr("All numeric columns"), self._tick_numeric)
        self.only_first = link(tr("Only the first"), self._keep_first)
        self._columns: list[Column] = []
        self._last_row = 0
        hint = label(tr("Shift+click ticks a run of columns."), "muted")
        links = row(self.all_numeric, STRETCH, self.only_first)
        self.setLayout(column(self.search, self.list, hint, links, margin=6, spacing=4))

    def open(self) -> None:
        anchor = self._button
        self.search.clear()
        self.refresh(self.session.state)
        rows = max(min(len(self._columns), _MOST_ROWS), 2)
        self.list.setFixedHeight(rows * max(self.list.sizeHintForRow(0), self.fontMetrics().height()) + 6)
        self.adjustSize()
        corner, screen = anchor.mapToGlobal(anchor.rect().bottomRight()), anchor.screen().availableGeometry()
        left = max(corner.x() - self.width(), screen.left())
        self.move(QPoint(left, min(corner.y(), screen.bottom() - self.height())))
        self.show()
        self.search.setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        unhighlight(self._button)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Down:
            self.list.setCurrentRow(0)
            self.list.setFocus()
        else:
            super().keyPressEvent(event)

    def refresh(self, state: State) -> None:
        spec, wanted = state.document.spec, self.search.text().casefold()
        self._seen, response = state, spec.response.column if spec.response else None
        columns = [c for c in state.table.columns if c.id != response and wanted in c.name.casefold()]
        if columns != self._columns:
            self._columns, self._last_row = columns, 0
            self.list.clear()
            for entry in (QListWidgetItem(shown.name, self.list) for shown in columns):
                entry.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable)
        used = set(spec.predictor_columns)
        for index, shown in enumerate(columns):
            self.list.item(index).setCheckState(
                Qt.CheckState.Checked if shown.id in used else Qt.CheckState.Unchecked
            )

    def _toggle(self, entry: QListWidgetItem) -> None:
        first = last = self.list.row(entry)
        if QGuiApplication.keyboardModifiers() & Qt.KeyboardModifier.ShiftModifier:
            first = self._last_row
        self._last_row = last
        run = self._columns[min(first, last) : max(first, last) + 1]
        self._use(run, used=entry.checkState() != Qt.CheckState.Checked)

    def _tick_first(self) -> None:
        self._use(self._columns[:1], used=True)
        self.search.selectAll()

    def _tick_numeric(self) -> None:
        spec = self.session.document.spec
        taken = spec_edits.with_other_roles(spec, self.session.state.table) if spec.response else set()
        self._use([c for c in self._columns if c.kind is Kind.NUMBER and c.id not in taken], used=True)

    def _use(self, columns: list[Column], *, used: bool) -> None:
        ids = [shown.id for shown in columns]
        change_spec(
            self.session,
            tr("Add predictor") if used else tr("Remove predictor"),
            lambda spec, _: spec_edits.with_predictor_columns(spec, ids, used=used),
            self._seen,
        )

    def _keep_first(self) -> None:
        change_spec(
            self.session,
            tr("Remove predictor"),
            lambda spec, _: spec_edits.with_predictor_columns(spec, spec.predictor_columns[1:], used=False),
        )
