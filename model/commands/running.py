"""fit and predict. Results go to standard output, and notes to standard error."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from threading import Thread
from typing import BinaryIO

import numpy as np

from ..errors import about_file
from ..files.atomic import writing
from ..files.writing import sheets
from ..formatting import counted
from ..regression import distributions
from ..regression.calibration import Calibration
from ..regression.equation import equation
from ..regression.naming import term_name
from ..regression.new_rows import aligned
from ..reports import summary
from ..reports.full import all_sheets
from ..reports.predictions import Predictor
from ..reports.record import all_notes, as_json
from ..state import State
from .loading import load, side_table


def note(text: str) -> None:
    print(sheets.printable(text), file=sys.stderr)


@contextmanager
def _output(path: Path | None) -> Iterator[BinaryIO]:
    if path is None:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    else:
        with writing(path) as file:
            yield file


def solved(arguments: Namespace) -> State:
    loader = Thread(target=distributions.load)

    def load_scipy_meanwhile(_share: float) -> None:
        """polars is loaded by now, and needs no interpreter while it parses."""
        if loader.ident is None:
            loader.start()

    project = load(arguments, load_scipy_meanwhile)
    state, document = State.solved(project.document, replace(project.view, hide_fit=False)), project.document
    with about_file(arguments.file.name):
        inference = state.required()
        if arguments.unknown:
            Calibration(inference)
    if document.test:
        with about_file(document.test.name):
            aligned(inference.fit, document.test.table, inference.fit.formula.columns)
    return state


def tell_notes(state: State) -> None:
    inference = state.required()
    if state.document.source.guessed:
        fit = inference.fit
        note(
            f"Guessed {fit.response_name} against {term_name(fit.table, fit.formula.terms[0])}; "
            "choose with --y and --x."
        )
    for text in all_notes(inference, state.document):
        note(text)


def fit(arguments: Namespace) -> None:
    state = solved(arguments)
    inference = state.required()
    if arguments.format == "json":
        text = as_json(inference, state.document, details=arguments.details)
    elif arguments.format == "csv":
        text = sheets.delimited(summary.coefficient_export(inference))
    else:
        heading = sheets.printable(f"{equation(inference.fit)}\n{summary.account(inference.fit)}\n")
        text = "\n".join([heading, *map(sheets.plain_text, all_sheets(state, details=arguments.details))])
    with _output(arguments.output) as file:
        file.write(text.encode())
    tell_notes(state)


def predict(arguments: Namespace) -> None:
    from ..files.writing.data import RowExport, write_delimited

    state = solved(arguments)
    table = side_table(arguments.new, arguments, state.document, keep_blank_rows=True).table
    with about_file(arguments.new.name):
        predictor = Predictor(state.required(), table)
    slots = table.order.slots()
    with _output(arguments.output) as file:
        write_delimited(file, RowExport(table, slots, table.columns, predictor.figures))
    tell_notes(state)
    if len(outside := np.flatnonzero(predictor.at(slots).outside())):
        note(f"{counted(len(outside), 'new row')} outside the data's range, first row {outside[0] + 1:,}.")
