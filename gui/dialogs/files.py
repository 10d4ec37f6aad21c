"""These ask for a file, or a question about one, in the system's own dialogs."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from gui.kit.widgets import tooltip
from model.base.messages import tr
from model.files.project.file import SUFFIX
from model.files.writing.exports import FORMAT_NAMES
from model.reading.reader import SUFFIXES

Button = QMessageBox.StandardButton


def _folder() -> Path:
    return Path(str(QSettings().value("folder", str(Path.cwd()))))


def _remember(path: Path) -> Path:
    QSettings().setValue("folder", str(path.parent))
    return path


def ask_file(
    parent: QWidget, title: str, then: Callable[[Path], object], *, or_project: bool = False
) -> None:
    # Qt finds the patterns by their brackets, which therefore stay out of the translated text.
    tables = " ".join(f"*.{suffix} *.{suffix.upper()}" for suffix in SUFFIXES)
    usual = (
        f"{tr('Tables and projects')} ({tables} *{SUFFIX})" if or_project else f"{tr('Tables')} ({tables})"
    )
    name, _ = QFileDialog.getOpenFileName(parent, title, str(_folder()), f"{usual};;{tr('All files')} (*)")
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
