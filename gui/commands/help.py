"""The Help menu."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

from gui.kit import theme
from model.base.version import __version__

from .context import Context, Keys

_GESTURES = {
    "Click on empty canvas": "add a point",
    "Click on a point": "select it; with Ctrl or Shift, select more",
    "Drag a point": "move it; with Ctrl, along one axis",
    "Drag on empty canvas": "pan; with Shift, select a box",
    "Wheel, + and -": "zoom; over an axis, that axis alone",
    "Arrow keys": "nudge the selected points; with Shift, further",
    "Delete": "remove the selected points",
    "Escape": "cancel a drag, or clear the selection",
    "Right-click": "exclude, revert, export; on a column's name, sort and rename",
    "F6": "go to the next part of the window",
}


def add_help(context: Context) -> None:
    def show(title: str, text: str) -> None:
        box = QMessageBox(
            QMessageBox.Icon.NoIcon, title, text, QMessageBox.StandardButton.Close, context.window
        )
        box.setIconPixmap(theme.icon("slopewise").pixmap(64))
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.open()

    rows = "".join(
        f"<tr><td><nobr><b>{how}</b></nobr></td><td>{what}</td></tr>" for how, what in _GESTURES.items()
    )
    about = (
        f"<h3>Slopewise {__version__}</h3><p>Linear regression in which the data can be touched.</p>"
        "<p>Built on numpy, SciPy, Qt for Python, pyqtgraph and polars.</p>"
    )
    context.action(
        "gestures",
        "&Gestures and keys",
        lambda: show("Gestures and keys", f"<table cellpadding=3>{rows}</table>"),
        Keys.HelpContents,
    )
    context.action("about", "&About Slopewise", lambda: show("About Slopewise", about))
