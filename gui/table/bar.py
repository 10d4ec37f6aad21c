"""A bar is a strip of controls across the window that works on the table, and takes the keyboard at once."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from gui.kit.live import Live
from gui.kit.widgets import link
from model.base.messages import tr

from .data_view import DataView


class Bar(Live):
    def __init__(self, table: DataView, name: str) -> None:
        super().__init__(table.session)
        self.table = table
        self.setProperty("role", "bar")
        self.setAccessibleName(name)
        self.closer = link("✕", self.leave, tr("Close"))
        self.hide()

    def leave(self) -> None:
        self.table.setFocus()
        self.hide()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.leave()
