"""Commands draw figures here. Qt is started only when one is drawn, and needs no display."""

import os

from model.charts.figure import Figure
from model.workspace.state import State


def draw(figure: Figure, state: State, suffix: str) -> bytes:
    from PySide6.QtGui import QGuiApplication

    from . import drawing

    if QGuiApplication.instance() is None:
        # Windows and macOS always have a display, and their offscreen platform lacks the fonts.
        platform = ["-platform", "offscreen"] if os.name == "posix" and os.uname().sysname != "Darwin" else []
        QGuiApplication(["slopewise", *platform])
    return drawing.draw(figure, state, suffix)
