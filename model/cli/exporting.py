"""This runs the export command."""

import locale
from argparse import Namespace
from contextlib import suppress

from ..base.errors import InputError
from ..base.formatting import listed
from ..base.messages import tr
from ..charts.figure import Draw
from ..files.writing.contents import Request
from ..files.writing.exports import EXPORTS
from . import running, solving
from .figure_options import figure_of, with_view


def export(arguments: Namespace, draw: Draw) -> None:
    if arguments.what not in EXPORTS:
        sentence = tr("There is no export “{name}”; choose from {names}.")
        raise InputError(sentence.format(name=arguments.what, names=listed([*EXPORTS], len(EXPORTS))))
    with suppress(locale.Error):
        locale.setlocale(locale.LC_NUMERIC, "")  # A spreadsheet formula takes the user's decimal mark.
    state = with_view(solving.solved(arguments), arguments)
    EXPORTS[arguments.what].run(Request(state, arguments.output, draw, figure_of(arguments, state)))
    running.tell_notes(state)
