"""All text, and the marks of the plots, can be enlarged together."""

from functools import cache

from PySide6.QtCore import QSettings
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QApplication

PERCENTS = (100, 115, 130, 150, 200)
_percent = 100


def scale() -> float:
    return _percent / 100


def chosen() -> int:
    return next((percent for percent in PERCENTS if str(percent) == str(QSettings().value("text size"))), 100)


def choose(percent: int) -> None:
    QSettings().setValue("text size", percent)
    apply(percent)


def apply(percent: int) -> None:
    global _percent
    usual, app = _usual_font(), QApplication.instance()
    if percent != _percent and isinstance(app, QApplication):
        _percent, font = percent, QFont(usual)
        font.setPointSizeF(usual.pointSizeF() * scale())
        app.setFont(font)
        app.setStyleSheet(app.styleSheet())  # Styled widgets take a new font only then.


def enlarged(factor: float) -> QFont:
    """Return the application's font as it is now, at another size."""
    font = QApplication.font()
    font.setPointSizeF(font.pointSizeF() * factor)
    return font


@cache
def _usual_font() -> QFont:
    return QApplication.font()
