"""All the dialogs share these parts."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPushButton, QWidget

from model.workspace.session import Session
from model.workspace.state import State


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str, accept_text: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAccessibleName(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.accept_button: QPushButton = self.buttons.addButton(
            accept_text, QDialogButtonBox.ButtonRole.AcceptRole
        )
        self.accept_button.setDefault(True)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)

    def open_about(self, session: Session) -> None:
        """Open for the present data, and close if other data takes its place meanwhile."""
        self._scene = session.state.scene
        session.changed.connect(self._close_if_overtaken)
        self.open()

    def _close_if_overtaken(self, state: State) -> None:
        if state.scene != self._scene and self.isVisible():
            self.reject()
