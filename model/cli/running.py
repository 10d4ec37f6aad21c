"""These run fit and predict. Results go to standard output, and notes to standard error."""

import errno
import io
import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import numpy as np

from ..base.errors import InputError, about_file
from ..base.formatting import printable
from ..base.messages import in_english, tr, trn
from ..files.atomic import writing
from ..files.writing import sheets
from ..reports.coefficients import coefficient_export
from ..reports.predictions import Predictor
from ..reports.record import as_json
from ..workspace.state import State
from .loading import side_table
from .solving import as_text, notes_of, solved

_CLOSED_PIPE = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)


def note(text: str) -> None:
    with suppress(OSError):  # There is nowhere left to say that this failed.
        print(printable(text), file=sys.stderr or io.StringIO())


@contextmanager
def _output(path: Path | None) -> Iterator[BinaryIO]:
    if path is not None:
        with writing(path) as file:
            yield file
        return
    try:
        if sys.stdout is None:
            raise OSError(errno.EBADF, os.strerror(errno.EBADF))
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    except OSError as error:
        if sys.stdout:  # Or else Python would try the rest again when it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno not in _CLOSED_PIPE:
            raise InputError(
                tr("The results could not be written ({reason}).", reason=error.strerror)
            ) from error


def tell_notes(state: State) -> None:
    for text in notes_of(state):
        note(text)


def fit(arguments: Namespace) -> None:
    state = solved(arguments)
    inference = state.required()
    if arguments.format == "json":
        text = as_json(state, details=arguments.details)
    elif arguments.format == "csv":
        with in_english():
            text = sheets.delimited(coefficient_export(inference, state.document.derived))
    else:
        text = as_text(state, details=arguments.details)
    with _output(arguments.output) as file:
        file.write(text.encode())
    tell_notes(state)


def predict(arguments: Namespace) -> None:
    from ..files.writing.data import RowExport, write_delimited

    state = solved(arguments)
    side = state.document.new_rows
    if arguments.new or side is None:
        side = side_table(arguments.new, arguments, state.document, every_row=True)
    table = side.table
    with about_file((arguments.new or arguments.file).name):
        predictor = Predictor(state.required(), table)
    slots = table.order.slots()
    with _output(arguments.output) as file:
        write_delimited(file, RowExport(table, slots, table.columns, predictor.figures))
    tell_notes(state)
    for sentence in side.sentences:
        note(sentence)
    if arguments.new and len(outside := np.flatnonzero(predictor.at(slots).outside())):
        sentence = trn(
            "{count} new row is outside the data's range: row {row:,}.",
            "{count:,} new rows are outside the data's range, first row {row:,}.",
            len(outside),
            row=outside[0] + 1,
        )
        note(sentence)
