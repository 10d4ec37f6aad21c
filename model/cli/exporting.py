"""This runs the export command."""

import locale
import re
from argparse import Namespace
from contextlib import suppress
from dataclasses import replace

from ..base.errors import InputError
from ..base.formatting import listed
from ..base.messages import tr
from ..charts.figure import Draw, Figure
from ..files.writing.exports import EXPORTS, Request
from ..uncertainty.bootstrap import Bootstrap
from ..workspace.document import View
from . import running


def export(arguments: Namespace, draw: Draw) -> None:
    if arguments.what not in EXPORTS:
        sentence = tr("There is no export “{name}”; choose from {names}.")
        raise InputError(sentence.format(name=arguments.what, names=listed([*EXPORTS], len(EXPORTS))))
    with suppress(locale.Error):
        locale.setlocale(locale.LC_NUMERIC, "")  # A spreadsheet formula takes the user's decimal mark.
    state = running.solved(arguments)
    if arguments.fan and not isinstance(state.document.spec.errors, Bootstrap):
        raise InputError(tr("--fan draws the lines of --bootstrap."))
    view = replace(state.view, means=state.view.means or arguments.means, fan=state.view.fan or arguments.fan)
    state = replace(state, view=view)
    EXPORTS[arguments.what].run(Request(state, arguments.output, draw, _figure(arguments, state.view)))
    running.tell_notes(state)


def _figure(arguments: Namespace, view: View) -> Figure:
    size = re.fullmatch(r"([0-9]{2,3})x([0-9]{2,3})", arguments.size)
    if size is None or min(map(int, size.groups())) < 40:
        raise InputError(tr("Give --size in millimetres from 40 to 999, such as 160x110."))
    return Figure(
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
        confidence_band=arguments.bands or view.confidence_band,
        prediction_band=arguments.bands or view.prediction_band,
    )
