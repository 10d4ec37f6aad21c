"""The user may make one style of figure the default for all new work."""

from dataclasses import replace

import msgspec
from PySide6.QtCore import QSettings

from model.files.project import schema
from model.workspace.looks import FigureStyle
from model.workspace.view import View


def default_style() -> FigureStyle | None:
    """Return None unless one has been made, and is still of use."""
    try:
        saved = msgspec.json.decode(str(QSettings().value("figure style", "")), type=schema.FigureStyle)
    except msgspec.DecodeError:
        return None
    return msgspec.convert(saved, FigureStyle, from_attributes=True)


def make_default(style: FigureStyle) -> None:
    QSettings().setValue("figure style", msgspec.json.encode(replace(style, title="")).decode())


def style_of(view: View) -> FigureStyle:
    return view.figure or default_style() or FigureStyle()
