"""All the dialogs share these parts."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QMessageBox, QPushButton, QWidget

from gui.kit.widgets import tooltip
from model.base.messages import tr
from model.files.writing.exports import FORMAT_NAMES
from model.workspace.session import Session
from model.workspace.state import State

Button = QMessageBox.StandardButton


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


def _folder() -> Path:
    return Path(str(QSettings().value("folder", str(Path.cwd()))))


def _remember(path: Path) -> Path:
    QSettings().setValue("folder", str(path.parent))
    return path


def ask_file(parent: QWidget, title: str, patterns: str, then: Callable[[Path], object]) -> None:
    name, _ = QFileDialog.getOpenFileName(parent, title, str(_folder()), f"{patterns};;{tr('All files')} (*)")
    if name:
        then(_remember(Path(name)))


def ask_target(
    parent: QWidget, title: str, stem: str, suffixes: tuple[str, ...], then: Callable[[Path], object]
) -> None:
    filters = {
        f"{FORMAT_NAMES.get(suffix, tr('Slopewise project'))} (*{suffix})": suffix for suffix in suffixes
    }
    name, chosen = QFileDialog.getSaveFileName(parent, title, str(_folder() / stem), ";;".join(filters))
    if not name:
        return
    path = Path(name)
    if path.suffix.lower() not in map(str.lower, suffixes):
        path = path.with_name(path.name + filters.get(chosen, suffixes[0]))
        # The dialog has asked about replacing only the name that was typed.
        if path.exists() and not _may_replace(parent, path):
            return
    then(_remember(path))


def _may_replace(parent: QWidget, path: Path) -> bool:
    return (
        ask(
            parent,
            tr("{name} already exists. Replace it?", name=path.name),
            Button.Yes | Button.Cancel,
            Button.Cancel,
        )
        == Button.Yes
    )


def ask(parent: QWidget, question: str, buttons: Button, default: Button) -> Button:
    # Qt guesses whether the text is HTML, and a file may be called anything.
    return QMessageBox.question(parent, "Slopewise", tooltip(question), buttons, default)
