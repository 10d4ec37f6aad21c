"""`slopewise export`. Only figures and the report start Qt, and they need no display."""

import locale
import os
import re
from argparse import Namespace
from contextlib import suppress

from model.base.errors import InputError
from model.base.formatting import listed
from model.cli import running
from model.files.writing.exports import EXPORTS
from model.workspace.state import State

_DRAWN = ("figure", "report")


def export(arguments: Namespace) -> None:
    if arguments.what not in (*EXPORTS, *_DRAWN):
        raise InputError(
            f"There is no export “{arguments.what}”; choose from {listed([*EXPORTS, *_DRAWN], 20)}."
        )
    with suppress(locale.Error):
        locale.setlocale(locale.LC_NUMERIC, "")  # A spreadsheet formula takes the user's decimal mark.
    state = running.solved(arguments)
    if arguments.what in EXPORTS:
        EXPORTS[arguments.what].run(state, arguments.output)
    else:
        _draw(state, arguments)
    running.tell_notes(state)


def _draw(state: State, arguments: Namespace) -> None:
    from PySide6.QtGui import QGuiApplication

    from .figure import Figure
    from .report import REPORT

    # Windows and macOS always have a display, and their offscreen platform lacks the fonts.
    platform = ["-platform", "offscreen"] if os.name == "posix" and os.uname().sysname != "Darwin" else []
    _app = QGuiApplication.instance() or QGuiApplication(["slopewise", *platform])
    if arguments.what == "report":
        REPORT.run(state, arguments.output)
        return
    size = re.fullmatch(r"([0-9]{2,3})x([0-9]{2,3})", arguments.size)
    if size is None or min(map(int, size.groups())) < 40:
        raise InputError("Give --size in millimetres from 40 to 999, such as 160x110.")
    figure = Figure(
        arguments.plot,
        int(size[1]),
        int(size[2]),
        arguments.dpi,
        arguments.title or "",
        arguments.x_label,
        arguments.y_label,
        equation=not arguments.no_equation,
        r_squared=not arguments.no_equation,
        slope_error=arguments.slope_error,
        confidence_band=arguments.bands or state.view.confidence_band,
        prediction_band=arguments.bands or state.view.prediction_band,
    )
    figure.save(state, arguments.output)
