"""This is the Help menu."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

from gui.kit import theme
from model.base.keys import CONTROL, shortcut_name
from model.base.messages import tr
from model.base.version import __version__

from .context import Context, Keys

_GESTURES = {
    tr("Click on empty canvas"): tr("add a point"),
    tr("Click on a point"): tr("select it; with {control} or Shift, select more", control=CONTROL),
    tr("Drag a point"): tr("move it; with {control}, along one axis", control=CONTROL),
    tr("Drag on empty canvas"): tr("pan; with Shift, select a box"),
    tr("Wheel, + and -"): tr("zoom; over an axis, that axis alone"),
    tr("Double-click an axis"): tr("set its title, range and scale"),
    tr("Arrow keys"): tr("nudge the selected points; with Shift, further"),
    "Delete": tr("remove the selected points"),
    "Esc": tr("cancel a drag, or clear the selection"),
    tr("= in the table"): tr("compute a column from a formula"),
    tr("Right-click"): tr("exclude, revert, export; on a column's name, sort, rename and clean"),
    "F6": tr("go to the next part of the window"),
    shortcut_name("F11"): tr("start or leave a presentation"),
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
    purpose = tr("Linear regression in which the data can be touched.")
    credit = tr("Built on numpy, SciPy, Qt for Python, pyqtgraph and polars.")
    licence = tr("It is free software under the MIT licence, by the Slopewise contributors.")
    translation = tr("The Chinese translations were made by a language model.")
    about = (
        f"<h3>Slopewise {__version__}</h3><p>{purpose}</p><p>{credit}</p><p>{licence}</p><p>{translation}</p>"
    )
    context.action(
        "gestures",
        tr("&Gestures and keys"),
        lambda: show(tr("Gestures and keys"), f"<table cellpadding=3>{rows}</table>"),
        Keys.HelpContents,
    )
    context.action("about", tr("&About Slopewise"), lambda: show(tr("About Slopewise"), about))
